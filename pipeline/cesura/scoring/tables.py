"""Scores as rows, for CSV and JSON. An unknown value is None."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from typing import Any

from cesura.scoring.intervals import Intervals
from cesura.scoring.results import MEASURES, Score

Row = dict[str, Any]

_COUNTS = ("words", "substitutions", "deletions", "insertions")
_DECIMALS = 6


def system_rows(scores: Sequence[Score], intervals: Intervals) -> Iterator[Row]:
    for score, cells in zip(scores, intervals.systems, strict=True):
        counts = {"recordings": len(score.recordings), "missing": sum(r.is_missing for r in score.recordings)}
        counts |= {name: getattr(score, name) for name in _COUNTS}
        yield _row({"system": score.system, **cells, **counts}, score)


def difference_rows(scores: Sequence[Score], intervals: Intervals) -> Iterator[Row]:
    for (later, earlier), cells in intervals.differences.items():
        yield _row({"system": scores[later].system, "minus": scores[earlier].system, **cells}, scores[later])


def recording_rows(scores: Sequence[Score]) -> Iterator[Row]:
    for score in scores:
        for recording in score.recordings:
            alone = replace(score, recordings=(recording,))
            cells = {name: getattr(alone, name) for name in (*MEASURES, *_COUNTS)}
            names = {
                "system": score.system,
                "recording": recording.id,
                "language": recording.language or None,
            }
            yield _row({**names, **cells, "missing": recording.is_missing}, score)


def error_rows(scores: Sequence[Score]) -> Iterator[Row]:
    for score in scores:
        yield from (_row({"system": score.system, **asdict(error)}, score) for error in score.errors)


def normalised_rows(scores: Sequence[Score]) -> Iterator[Row]:
    for score in scores:
        for each in score.recordings:
            yield {
                "system": score.system,
                "recording": each.id,
                "reference": each.reference,
                "hypothesis": each.hypothesis,
            }


def _row(cells: Row, score: Score) -> Row:
    known = {
        name: (None if math.isnan(value) else round(value, _DECIMALS)) if isinstance(value, float) else value
        for name, value in cells.items()
    }
    return known | {"importance": score.importance, "importance_validated": score.importance_validated}
