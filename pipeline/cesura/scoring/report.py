"""Scores for people to read: in the terminal, and as a page."""

import math
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import jinja2

from cesura.scoring import normalise, weights
from cesura.scoring.intervals import Intervals
from cesura.scoring.passages import Passage, costliest_passages
from cesura.scoring.results import MEASURES, Error, Score
from cesura.scoring.tables import recording_rows

_TEXT_COLUMNS = 100
_COSTS = (
    "A word weighs its importance, from 0 to 1. A negation, number, unit, side, clinical word or short "
    f"answer weighs {weights.KEY:g}, unless the scores are your own. An opposite costs as much, and another "
    f"tense or person a third of that. An inserted word costs {weights.ORDINARY:g}, or {weights.SLIGHT:g} if "
    f"it is a function word. A repeat, a plural or another spelling costs at most {weights.SLIGHT:g}."
)


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: list[list[str]]


def as_text(scores: Sequence[Score], intervals: Intervals, count: int) -> str:
    lines = [*_aligned(_summary(scores, intervals)), ""]
    if intervals.differences:
        lines += [*_aligned(_differences(scores, intervals)), ""]
    lines += [intervals.method, *textwrap.wrap(f"Normalisation: {normalise.SUMMARY}", _TEXT_COLUMNS)]
    passages = costliest_passages(scores, count)
    if passages:
        lines += ["", f"Costliest errors{_caveat(scores)}: [-lost], [+added], [said > shown]"]
    width = max(len("reference"), *(len(score.system) for score in scores))
    for passage in passages:
        lines += ["", _place(passage), f"  {'reference':<{width}}         {passage.reference}"]
        for version in passage.versions:
            lines.append(
                f"  {version.system:<{width}}  {version.cost:5.2f}  {' '.join(map(_marked, version.parts))}"
            )
    # A file's name could hold a terminal's control codes.
    return "\n".join("".join(c if c.isprintable() else "?" for c in line) for line in lines)


def as_page(scores: Sequence[Score], intervals: Intervals, count: int, notes: Sequence[str]) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("page.html").render(
        scores=scores,
        notes=notes,
        caveat=_caveat(scores),
        summary=_summary(scores, intervals),
        differences=_differences(scores, intervals),
        method=intervals.method,
        passages=costliest_passages(scores, count),
        recordings=_recordings(scores),
        place=_place,
        slight=weights.SLIGHT,
        normalisation=normalise.SUMMARY,
        costs=_COSTS,
    )


def _summary(scores: Sequence[Score], intervals: Intervals) -> Table:
    rows = [
        [score.system, *(_with_interval(cells, name) for name in MEASURES)]
        + [f"{count:,}" for count in (score.words, score.substitutions, score.deletions, score.insertions)]
        for score, cells in zip(scores, intervals.systems, strict=True)
    ]
    return Table(["System", *_titles(scores), "Words", "Sub", "Del", "Ins"], rows)


def _differences(scores: Sequence[Score], intervals: Intervals) -> Table:
    rows = []
    for (later, earlier), cells in intervals.differences.items():
        first, second = scores[later].system, scores[earlier].system
        better = (
            first
            if cells["weighted_wer_high"] < 0
            else second
            if cells["weighted_wer_low"] > 0
            else "not clear"
        )
        rows.append([f"{first} − {second}", *(_with_interval(cells, name, "+") for name in MEASURES), better])
    return Table(["Difference", *_titles(scores), "Loses less"], rows)


def _recordings(scores: Sequence[Score]) -> Table:
    rows = [
        [
            row["recording"],
            row["system"] + " (no file)" * row["missing"],
            *(_figure(row[name], name) for name in MEASURES),
            f"{row['words']:,}",
        ]
        for row in sorted(recording_rows(scores), key=lambda row: row["recording"])
    ]
    return Table(["Recording", "System", *_titles(scores), "Words"], rows)


def _titles(scores: Sequence[Score]) -> list[str]:
    return ["WER %", f"Weighted %{_caveat(scores)}", "Boundary F1"]


def _caveat(scores: Sequence[Score]) -> str:
    return (
        " (own scores)"
        if scores[0].importance == "own"
        else " (unvalidated)" * (not scores[0].importance_validated)
    )


def _with_interval(cells: dict[str, float], name: str, sign: str = "") -> str:
    value, low, high = (_figure(cells[name + part], name, sign) for part in ("", "_low", "_high"))
    return value if math.isnan(cells[f"{name}_low"]) else f"{value} [{low}, {high}]"


def _figure(value: float | None, name: str, sign: str = "") -> str:
    if value is None or math.isnan(value):
        return "-"
    return f"{value:{sign}.2f}" if name == "boundary_f1" else f"{100 * value:{sign}.1f}"


def _aligned(table: Table) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(table.header, *table.rows, strict=True)]
    for row in (table.header, *table.rows):
        yield "  ".join(map(str.ljust, row, widths)).rstrip()


def _place(passage: Passage) -> str:
    if passage.start is None:
        return f"{passage.recording}, word {passage.position + 1}"
    minutes, seconds = divmod(int(passage.start), 60)
    return f"{passage.recording}, at {minutes}:{seconds:02}"


def _marked(part: str | Error) -> str:
    if isinstance(part, str):
        return part
    if part.reference and part.hypothesis:
        return f"[{part.reference} > {part.hypothesis}]"
    return f"[-{part.reference}]" if part.reference else f"[+{part.hypothesis}]"
