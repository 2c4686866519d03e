"""The options of `train` and `evaluate`."""

from pathlib import Path
from typing import Any

from cesura.cli.options import add_command, add_format_option, add_speakers_option, positive


def add_commands(commands: Any) -> None:
    _add_train(commands)
    _add_evaluate(commands)


def _add_train(commands: Any) -> None:
    command = add_command(commands, "train", "train:train", "adapt a model to your punctuated transcripts")
    command.add_argument("folder", type=Path, help="punctuated .txt transcripts, or a processed study")
    command.add_argument("--out", type=Path, required=True, help="a new folder for the model")
    command.add_argument(
        "--encoder",
        metavar="NAME",
        help="for other languages: a pretrained encoder to download from huggingface.co, or its folder",
    )
    command.add_argument(
        "--epochs", type=positive, default=4, help="passes over the transcripts (default: 4)"
    )
    command.add_argument("--seed", type=positive, default=1)
    command.add_argument(
        "--participant", metavar="REGEX", help="the part of a file's name that says who speaks"
    )
    add_speakers_option(command)


def _add_evaluate(commands: Any) -> None:
    summary = (
        "score a model against your own boundaries, or two people's importance scores against each other"
    )
    command = add_command(commands, "evaluate", "evaluate:evaluate", summary)
    command.add_argument(
        "first",
        type=Path,
        metavar="FOLDER|SHEET",
        help="punctuated .txt transcripts, a processed study, or a CSV file of word and importance",
    )
    command.add_argument("second", type=Path, nargs="?", metavar="SHEET", help="the other person's CSV file")
    command.add_argument(
        "--group",
        action="append",
        default=[],
        metavar="NAME=PATTERN",
        help="a group's files, such as 'mci=patients/*.txt' (default: each subfolder is a group)",
    )
    add_speakers_option(command)
    add_format_option(command)
