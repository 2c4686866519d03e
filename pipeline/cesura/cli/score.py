"""The options of `score`."""

from pathlib import Path
from typing import Any

from cesura.cli.options import add_command, add_format_option, positive


def add_commands(commands: Any) -> None:
    summary = "measure recognisers by the meaning that their errors lose (unvalidated in Portuguese)"
    command = add_command(commands, "score", "score:score", summary)
    command.add_argument(
        "reference", type=Path, metavar="REFERENCE", help="a transcript, or a folder of them"
    )
    command.add_argument(
        "hypotheses",
        type=Path,
        nargs="+",
        metavar="HYPOTHESIS",
        help="for each system, its transcript or a folder whose files have the references' names",
    )
    command.add_argument(
        "--importance",
        type=Path,
        metavar="SHEET",
        help="your own scores, with the columns word and importance, in place of the model's",
    )
    add_format_option(command, ["html"])
    command.add_argument(
        "--table",
        type=str.lower,
        choices=["systems", "differences", "recordings", "errors", "normalised"],
        help="print just this table, as CSV or JSON; normalised has the words that were compared",
    )
    command.add_argument(
        "--top", type=positive, metavar="N", help="how many passages to show (default: 5, or 50 on the page)"
    )
