"""The `cesura` command. Each subcommand imports what it needs, so that --help is instant."""

import argparse
import io
import os
import pkgutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from cesura.errors import CesuraError
from cesura.formats import WRITERS
from cesura.languages import language_code


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="cesura", description="Sentences, prosody and important words in speech."
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for add in (_add_segment, _add_importance, _add_train, _add_evaluate):
        add(commands)
    options = parser.parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        print(pkgutil.resolve_name(f"cesura.commands.{options.run}")(options), flush=True)
    except BrokenPipeError:
        # The reader, such as `head`, has all that it wants.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (CesuraError, OSError) as error:
        print(f"cesura: {error}", file=sys.stderr)
        return 1
    return 0


def _add_segment(commands: Any) -> None:
    command = _add_command(commands, "segment", "text:segment", "find the sentences of a transcript")
    _add_text_options(command, list(WRITERS))
    command.add_argument("--audio", type=Path, help="the recording, to use its pauses, F0 and intensity")
    command.add_argument(
        "--resegment", action="store_true", help="ignore typed sentence marks and utterances"
    )
    command.add_argument("--punctuate", action="store_true", help="add commas, periods and question marks")


def _add_importance(commands: Any) -> None:
    summary = "score how much each word matters, from 0 to 1 (unvalidated in Portuguese)"
    _add_text_options(_add_command(commands, "importance", "text:importance", summary))


def _add_train(commands: Any) -> None:
    command = _add_command(commands, "train", "train:train", "adapt a model to your punctuated transcripts")
    command.add_argument("folder", type=Path, help="punctuated .txt transcripts of two people or more")
    command.add_argument("--out", type=Path, required=True, help="a new folder for the model")
    command.add_argument(
        "--encoder",
        metavar="NAME",
        help="for other languages: a pretrained encoder to download from huggingface.co, or its folder",
    )
    command.add_argument(
        "--epochs", type=_positive, default=4, help="passes over the transcripts (default: 4)"
    )
    command.add_argument("--seed", type=_positive, default=1)
    command.add_argument(
        "--participant", metavar="REGEX", help="the part of a file's name that says who speaks"
    )
    _add_speakers_option(command)


def _add_evaluate(commands: Any) -> None:
    summary = (
        "score a model against your own boundaries, or two people's importance scores against each other"
    )
    command = _add_command(commands, "evaluate", "evaluate:evaluate", summary)
    command.add_argument(
        "first",
        type=Path,
        metavar="FOLDER|SHEET",
        help="punctuated .txt transcripts, or a CSV file with the columns word and importance",
    )
    command.add_argument("second", type=Path, nargs="?", metavar="SHEET", help="the other person's CSV file")
    command.add_argument(
        "--group",
        action="append",
        default=[],
        metavar="NAME=PATTERN",
        help="a group's files, such as 'mci=patients/*.txt' (default: each subfolder is a group)",
    )
    _add_speakers_option(command)
    _add_format_option(command)


def _add_command(commands: Any, name: str, run: str, summary: str) -> argparse.ArgumentParser:
    command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
    command.add_argument(
        "--lang", type=language_code, help="pt, en or your own model's (default: from the file)"
    )
    command.add_argument(
        "--model", type=Path, help="a folder from `cesura train` (default: the bundled model)"
    )
    command.set_defaults(run=run)
    return command


def _add_text_options(command: argparse.ArgumentParser, more_formats: Sequence[str] = ()) -> None:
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
    _add_format_option(command, more_formats)


def _add_format_option(command: argparse.ArgumentParser, more_formats: Sequence[str] = ()) -> None:
    choices = ["text", "csv", "json", *more_formats]
    command.add_argument("--format", type=str.lower, choices=choices, default="text")


def _add_speakers_option(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--other-speakers",
        nargs="*",
        metavar="LABEL",
        help="in dialogues, the labels to leave out, such as the examiner's; with none, everyone counts",
    )


def _positive(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 2**31:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)
