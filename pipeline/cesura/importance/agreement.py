"""How well two people's importance scores for the same words agree."""

from pathlib import Path

import pandas as pd

from cesura.corpora.problems import refuse_if_any
from cesura.corpora.scores import read_scores
from cesura.errors import CesuraError
from cesura.importance.metrics import measure
from cesura.transcript import plain_form

_UTTERANCE = ["conversation", "utterance"]


def measure_agreement(first: Path, second: Path) -> dict[str, float]:
    """Over the utterances that both sheets score, whose words must be the same and in the same order."""
    sheets = read_scores(first), read_scores(second)
    for column in _UTTERANCE:
        if (sheets[0][column] == "").all() != (sheets[1][column] == "").all():
            raise CesuraError(f"Only one of {first} and {second} has the column {column}. Give it to both.")
    ours, theirs = (dict(list(sheet.groupby(_UTTERANCE, sort=False))) for sheet in sheets)
    shared = [name for name in ours if name in theirs]
    if not shared:
        raise CesuraError(f"{first} and {second} have no conversation and utterance in common.")
    problems = [_find_difference(ours[name], theirs[name], first, second) for name in shared]
    refuse_if_any([problem for problem in problems if problem], f"{first} with {second}")

    words = pd.concat(ours[name].assign(predicted=theirs[name]["importance"].to_numpy()) for name in shared)
    cells = measure(words.assign(run=1, unit=words.groupby(_UTTERANCE).ngroup()), seed=0)
    return {
        **{
            name: cells[name]
            for name in ("concordance", "concordance_low", "concordance_high", "rms", "words")
        },
        "words_only_in_first": len(sheets[0]) - len(words),
        "words_only_in_second": len(sheets[1]) - len(words),
    }


def _find_difference(ours: pd.DataFrame, theirs: pd.DataFrame, first: Path, second: Path) -> str | None:
    for our, their in zip(ours.itertuples(), theirs.itertuples(), strict=False):
        if plain_form(our.word) != plain_form(their.word):
            there = f"row {their.row} of {second} has {their.word!r}"
            return f"Row {our.row} of {first} has {our.word!r}, but {there}."
    if len(ours) == len(theirs):
        return None
    longer, path = (ours, first) if len(ours) > len(theirs) else (theirs, second)
    row = longer["row"].iloc[min(len(ours), len(theirs))]
    return f"Row {row} of {path} has a word that the other sheet lacks."
