"""The options of `segment` and `importance`."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from cesura.cli.options import add_command, add_text_options
from cesura.formats import WRITERS, CaptionStyle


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
    _add_caption_options(command)


def _add_caption_options(command: ArgumentParser) -> None:
    """Each has the name of a field of CaptionStyle, and is None unless it is given."""
    group = command.add_argument_group("captions (--format srt or vtt)")
    for name, kind, unit, meaning in [
        ("line_length", int, "N", "the most characters in a line"),
        ("lines", int, "N", "the most lines in a caption"),
        ("reading_speed", float, "N", "the most characters a second"),
        ("cue_seconds", float, "SECONDS", "the most speech in a caption"),
        ("delay", float, "SECONDS", "how late a caption may come, so that the one before can be read"),
        ("highlight_from", float, "SCORE", "highlight from this importance up"),
    ]:
        summary = f"{meaning} (default: {getattr(CaptionStyle, name)})"
        group.add_argument(f"--{name.replace('_', '-')}", type=kind, metavar=unit, help=summary)
    group.add_argument(
        "--highlight",
        action="store_const",
        const=True,
        help="in VTT, show important words in bold (unvalidated in Portuguese)",
    )


def _add_importance(commands: Any) -> None:
    summary = "score how much each word matters, from 0 to 1 (unvalidated in Portuguese)"
    add_text_options(add_command(commands, "importance", "text:importance", summary))
