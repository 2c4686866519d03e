"""The `cesura` command. Each subcommand imports what it needs, so that --help is instant."""

import argparse
import json
import math
import sys
from collections.abc import Sequence
from pathlib import Path

from cesura.errors import CesuraError


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="cesura", description="Sentences, prosody and important words in speech."
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    evaluate = commands.add_parser(
        "evaluate",
        help="measure how well two people's importance scores agree",
        description="Lin's concordance between two people's importance scores for the same words.",
    )
    sheet = "a CSV file with the columns word and importance, and optionally conversation and utterance"
    evaluate.add_argument("first", type=Path, help=sheet)
    evaluate.add_argument("second", type=Path, help="the other person's file")
    evaluate.add_argument("--format", choices=["text", "json"], default="text")
    evaluate.set_defaults(run=_evaluate)

    options = parser.parse_args(arguments)
    try:
        print(options.run(options))
    except CesuraError as error:
        print(f"cesura: {error}", file=sys.stderr)
        return 1
    return 0


def _evaluate(options: argparse.Namespace) -> str:
    from cesura.importance.agreement import measure_agreement

    measured = measure_agreement(options.first, options.second)
    figures = {name: None if math.isnan(value) else round(value, 4) for name, value in measured.items()}
    if options.format == "json":
        return json.dumps(figures)
    return "\n".join(
        f"{name:<22}{'undefined' if value is None else value}" for name, value in figures.items()
    )
