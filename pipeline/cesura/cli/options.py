"""The options that several commands share."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from cesura.languages import language_code


def add_command(commands: Any, name: str, run: str, summary: str) -> argparse.ArgumentParser:
    command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
    command.add_argument(
        "--lang", type=language_code, help="pt, en or your own model's (default: from the file)"
    )
    command.add_argument(
        "--model", type=Path, help="a folder from `cesura train` (default: the bundled model)"
    )
    command.set_defaults(run=run)
    return command


def add_text_options(command: argparse.ArgumentParser, more_formats: Sequence[str] = ()) -> None:
    command.add_argument(
        "file",
        metavar="FILE",
        help="plain text, CHAT, TextGrid, ELAN, SRT, VTT, CTM or Whisper's JSON; - for the standard input",
    )
    command.add_argument(
        "--tier",
        action="append",
        default=[],
        metavar="NAME|NUMBER",
        help="the TextGrid or ELAN tier to read; repeat it for each speaker",
    )
    add_format_option(command, more_formats)


def add_format_option(command: argparse.ArgumentParser, more_formats: Sequence[str] = ()) -> None:
    choices = ["text", "csv", "json", *more_formats]
    command.add_argument("--format", type=str.lower, choices=choices, default="text")


def add_speakers_option(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--other-speakers",
        nargs="*",
        metavar="LABEL",
        help="in dialogues, the labels to leave out, such as the examiner's; with none, everyone counts",
    )


def positive(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 2**31:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)
