"""The options of `review` and `export`."""

from pathlib import Path
from typing import Any

from cesura.cli.options import positive

_OUT_HELP = "the folder that `cesura process` wrote"


def add_commands(commands: Any) -> None:
    description = "See, hear and correct a study in the browser. Only this machine can reach the page."
    command = commands.add_parser("review", help="correct a study in the browser", description=description)
    command.add_argument("out", type=Path, metavar="OUT", help=_OUT_HELP)
    command.add_argument(
        "--rater", metavar="NAME", help="start by scoring importance, with the model's scores hidden"
    )
    command.add_argument("--port", type=positive, default=0, metavar="N", help="default: any free one")
    command.add_argument("--no-browser", action="store_true", help="only print the address")
    command.set_defaults(run="review:review")

    summary = "copy a study's numbers alone, with no words, audio or names"
    command = commands.add_parser("export", help=summary, description=f"{summary.capitalize()}.")
    command.add_argument("out", type=Path, metavar="OUT", help=_OUT_HELP)
    command.add_argument("destination", type=Path, metavar="FOLDER", help="a new folder for the numbers")
    command.add_argument(
        "--keep",
        nargs="+",
        action="extend",
        default=[],
        metavar="COLUMN",
        help="columns of the sample sheet that may leave as they are, such as group or age",
    )
    command.set_defaults(run="review:export")
