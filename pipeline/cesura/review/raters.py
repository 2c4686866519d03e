"""People's importance scores, as the sheets that `cesura evaluate` compares."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import pandas as pd

from cesura.errors import CesuraError
from cesura.files import format_table
from cesura.study.layout import WORK, read_record, recording_folder, write_record
from cesura.transcript import Transcript, clean_text

_LONGEST_NAME = 40
_NOT_IN_NAMES = re.compile(r"[^\w .'-]")
_SCORES = Path(WORK, "scores.json")


@dataclass(frozen=True)
class _Scores:
    rows: dict[str, list[tuple[str, str, float]]]
    """For each person, the utterance, word and score."""


def rater_name(typed: str) -> str:
    """Without the differences that would make two people of one."""
    name = " ".join(clean_text(typed).lower().split())
    if not 0 < len(name) <= _LONGEST_NAME or _NOT_IN_NAMES.search(name):
        raise CesuraError(f"A name has 1 to {_LONGEST_NAME} letters, digits, spaces, dots or hyphens.")
    return name


def keep_scores(
    folder: Path, transcript: Transcript, scores: Mapping[str, Mapping[int, float | None]]
) -> None:
    """An utterance is a run of words in one sentence that the same people scored.

    So every score is in a sheet, and two sheets have the same words in each utterance that they share.
    """
    if not scores:
        (folder / _SCORES).unlink(missing_ok=True)
        return
    numbers = [number for number, sentence in enumerate(transcript.sentences) for _ in sentence.words]

    def sentence_and_raters(place: int) -> tuple[int, list[str]]:
        return numbers[place], [name for name in scores if scores[name].get(place) is not None]

    rows: dict[str, list[tuple[str, str, float]]] = defaultdict(list)
    for (_, raters), run in groupby(range(len(numbers)), sentence_and_raters):
        places = list(run)
        utterance = f"w{places[0]}-{places[-1]}"  # Without the letter, a spreadsheet would read a date.
        for name in raters:
            rows[name] += [(utterance, transcript.words[p].text, scores[name][p] or 0.0) for p in places]
    write_record(_Scores(dict(rows)), folder / _SCORES)


def rater_sheets(out: Path, recordings: Iterable[str]) -> dict[str, bytes]:
    """Each person's sheet by the name of its file."""
    sheets: dict[str, list[tuple[str, str, str, float]]] = defaultdict(list)
    for recording in recordings:
        if (file := recording_folder(out, recording) / _SCORES).is_file():
            for name, rows in read_record(_Scores, file).rows.items():
                sheets[f"importance-{_NOT_IN_NAMES.sub('_', name)}.csv"] += [(recording, *r) for r in rows]
    columns = ["conversation", "utterance", "word", "importance"]
    return {name: format_table(pd.DataFrame(rows, columns=columns)).encode() for name, rows in sheets.items()}
