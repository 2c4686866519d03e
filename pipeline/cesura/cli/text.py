"""The options of `segment` and `importance`."""

from pathlib import Path
from typing import Any

from cesura.cli.options import add_command, add_text_options
from cesura.formats import WRITERS


def add_commands(commands: Any) -> None:
    _add_segment(commands)
    _add_importance(commands)


def _add_segment(commands: Any) -> None:
    command = add_command(commands, "segment", "text:segment", "find the sentences of a transcript")
    add_text_options(command, list(WRITERS))
    command.add_argument("--audio", type=Path, help="the recording, to use its pauses, F0 and intensity")
    command.add_argument(
        "--resegment", action="store_true", help="ignore typed sentence marks and utterances"
    )
    command.add_argument("--punctuate", action="store_true", help="add commas, periods and question marks")


def _add_importance(commands: Any) -> None:
    summary = "score how much each word matters, from 0 to 1 (unvalidated in Portuguese)"
    add_text_options(add_command(commands, "importance", "text:importance", summary))
