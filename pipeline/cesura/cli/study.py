"""The options of `process`."""

from pathlib import Path
from typing import Any

from cesura.cli.options import add_command, positive
from cesura.study.settings import MATTR_WORDS, PAUSE_SECONDS


def add_commands(commands: Any) -> None:
    summary = "turn a folder of recordings and transcripts into sentences and measures"
    command = add_command(commands, "process", "process:process", summary)
    command.add_argument(
        "source", type=Path, metavar="FOLDER|SHEET", help="files paired by name, or a sample sheet"
    )
    command.add_argument("--out", type=Path, required=True, help="the folder for the results")
    command.add_argument("--cores", type=positive, metavar="N", help="default: all")
    command.add_argument("--speaker", metavar="LABEL", help="the participant's label in dialogues, such as P")
    command.add_argument(
        "--resegment", action="store_true", help="ignore typed sentence marks and utterances"
    )
    command.add_argument(
        "--pause-seconds",
        type=_seconds,
        metavar="S",
        help=f"the shortest silence that counts as a pause (default: the last run's, or {PAUSE_SECONDS})",
    )
    command.add_argument(
        "--mattr-words",
        type=positive,
        metavar="N",
        help=f"MATTR's window (default: the last run's, or {MATTR_WORDS})",
    )
    command.add_argument("--whisper", metavar="NAME|FOLDER", help="the model for audio without a transcript")
    command.add_argument(
        "--update-models", action="store_true", help="replace the models that the study was started with"
    )
    command.add_argument("--check", action="store_true", help="only list the problems, and write nothing")


def _seconds(text: str) -> float:
    return float(text.replace(",", "."))
