"""A user's own importance scores, put on the words of the references."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

import pandas as pd

from cesura.corpora.scores import read_scores
from cesura.errors import CesuraError
from cesura.transcript import Transcript, plain_form

_ADVICE = (
    "It needs a row for each word of the reference, in order, as `cesura importance --format csv` writes."
)


def with_own_scores(references: Mapping[str, Transcript], sheet: Path) -> dict[str, Transcript]:
    """With several references, the column `conversation` names each row's."""
    table = read_scores(sheet)
    by_name = {str(name).casefold(): rows for name, rows in table.groupby("conversation")}
    scored = {}
    for name, transcript in references.items():
        rows = table if len(references) == len(by_name) == 1 else by_name.get(name.casefold(), table[:0])
        if rows.empty and transcript.words:
            raise CesuraError(f"{sheet} has no row with {name} in its column `conversation`.")
        scored[name] = _scored(transcript, rows, f"{sheet} does not match {name}")
    return scored


def has_own_scores(references: Mapping[str, Transcript]) -> bool:
    words = [word for transcript in references.values() for word in transcript.words]
    scores = [word.importance for word in words if word.importance is not None]
    if scores and len(scores) < len(words):
        raise CesuraError(
            f"{len(words) - len(scores)} word(s) of the reference have no importance, and others do."
        )
    if not all(0 <= score <= 1 for score in scores):
        raise CesuraError("The importance of the reference's words must be between 0 and 1.")
    return bool(scores)


def _scored(transcript: Transcript, rows: pd.DataFrame, problem: str) -> Transcript:
    for word, row in zip_longest(transcript.words, rows.itertuples()):
        if row is None:
            raise CesuraError(f"{problem}: its rows end before the reference's {word.text!r}. {_ADVICE}")
        if word is None or word.form != plain_form(row.word):
            expected = repr(word.text) if word else "ended"
            raise CesuraError(
                f"{problem}: row {row.row} has {row.word!r}, and the reference has {expected}. {_ADVICE}"
            )
    scores = rows["importance"].tolist()
    words = (replace(word, importance=score) for word, score in zip(transcript.words, scores, strict=True))
    return replace(transcript, words=tuple(words))
