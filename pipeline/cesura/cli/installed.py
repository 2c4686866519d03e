"""The options of `models`."""

from typing import Any

from cesura.languages import LANGUAGES, language_code


def add_commands(commands: Any) -> None:
    models = commands.add_parser(
        "models",
        help="list the aligners in use, or download MFA's published ones or Whisper",
        description="List the aligners in use. Downloads go into the folder in CESURA_MODELS, if set.",
    )
    models.set_defaults(run="models:list_models")
    actions = models.add_subparsers(title="actions", metavar="ACTION")
    summaries = {
        "download": "install MFA's published aligner (about 95 MB), which is used from now on, or Whisper",
        "remove": "delete a downloaded aligner, and use the bundled one again, or delete Whisper",
    }
    for name, summary in summaries.items():
        action = actions.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        action.add_argument("language", type=language_code, choices=[*LANGUAGES, "whisper"])
        action.set_defaults(run=f"models:{name}")
    actions.choices["download"].add_argument(
        "--mirror", metavar="URL", help="what stands for https://github.com (default: CESURA_MIRROR, if set)"
    )
    actions.choices["download"].add_argument(
        "--model", metavar="NAME|FOLDER", help="another Whisper model, such as openai/whisper-small"
    )
