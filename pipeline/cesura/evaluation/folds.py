"""Which documents each fold trains on, tunes on and is tested on."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from cesura.corpus import read_scored_words
from cesura.errors import CesuraError
from cesura.files import read_table, write_table

TRAINING, TUNING, TEST = "training", "tuning", "test"
"""The parts of a fold. Epochs, thresholds and α are chosen on the tuning part, which is not trained on."""

# The segmentation paper's Constitution S.
_LONG_DOCUMENTS, _LONG_SENTENCES = 60, 12

_PARTS_OF_RANDOM_SPLIT = 10


def assign_folds(
    *,
    corpus: Path,
    count: int,
    tuning_share: float,
    seed: int,
    folds: Path,
    group: str = "",
    split_by: str = "participant",
    long_documents_only: bool = False,
) -> None:
    """Tests each participant of `group` once. Those of other groups are always trained or tuned on."""
    random = np.random.default_rng(seed)
    documents = _documents(corpus)
    if long_documents_only:
        long = documents[documents["sentences"] > _LONG_SENTENCES]
        documents = long.sample(min(_LONG_DOCUMENTS, len(long)), random_state=random).sort_index()
    tested = documents["group"] == group if group else pd.Series(True, documents.index)
    units = documents[split_by]
    tested_units = random.permutation(sorted(set(units[tested])))
    if len(tested_units) < count:
        where = f"Group {group} of {corpus}" if group else str(corpus)
        unit = "participants or conversations" if split_by == "participant" else "documents"
        raise CesuraError(
            f"{where} has {len(tested_units)} {unit}, too few for {count} folds. "
            "Add more, or lower folds.count."
        )
    parts = [_split(units, test, tuning_share, random) for test in np.array_split(tested_units, count)]
    # A tested participant's documents in other groups are left out of that fold altogether.
    _write(documents, [part.mask((part == TEST) & ~tested) for part in parts], folds)


def hold_out(
    *, corpus: Path, participants: Sequence[str], tuning_share: float, seed: int, folds: Path
) -> None:
    """One fold, which tests the named participants."""
    documents = _documents(corpus)
    if absent := sorted(set(participants) - set(documents["participant"])):
        raise CesuraError(f"held_out names {', '.join(absent)}, which {corpus} does not have.")
    random = np.random.default_rng(seed)
    _write(documents, [_split(documents["participant"], participants, tuning_share, random)], folds)


def split_at_random(*, corpus: Path, count: int, seed: int, folds: Path) -> None:
    """80/10/10 splits of the documents, whoever said them.

    Every fold tunes on the same tenth and is tested on another, so no fold is tested on what any tuned on.
    """
    documents = _documents(corpus)
    if len(documents) < _PARTS_OF_RANDOM_SPLIT:
        raise CesuraError(f"{corpus} has {len(documents)} utterances, too few for an 80/10/10 split.")
    tenths = pd.Series(np.random.default_rng(seed).permutation(len(documents)) % _PARTS_OF_RANDOM_SPLIT)
    parts = [tenths.map({0: TUNING, fold: TEST}).fillna(TRAINING) for fold in range(1, count + 1)]
    _write(documents, parts, folds)


def fold_words(words: pd.DataFrame, folds: Path) -> Iterator[tuple[int, pd.DataFrame]]:
    """Each fold's number and its words, in their order, with the `part` that each belongs to."""
    for number, fold in read_table(folds, text=["document"]).groupby("fold"):
        parts = words["document"].map(fold.set_index("document")["part"])
        yield number, words.assign(fold=number, part=parts).dropna(subset="part")


def _documents(corpus: Path) -> pd.DataFrame:
    return (
        read_scored_words(corpus)
        .groupby("document", sort=False, as_index=False)
        .agg(participant=("participant", "first"), group=("group", "first"), sentences=("boundary", "sum"))
    )


def _split(
    units: pd.Series, test: Sequence[str] | np.ndarray, tuning_share: float, random: np.random.Generator
) -> pd.Series:
    rest = random.permutation(sorted(set(units) - set(test)))
    if len(rest) < 2:
        raise CesuraError(
            f"A fold has {len(rest)} {units.name}s left after its test part, and needs one to train on "
            "and one to tune on. Add more."
        )
    tuning = rest[: np.clip(round(tuning_share * len(rest)), 1, len(rest) - 1)]
    return units.map(dict.fromkeys(test, TEST) | dict.fromkeys(tuning, TUNING)).fillna(TRAINING)


def _write(documents: pd.DataFrame, parts: list[pd.Series], folds: Path) -> None:
    names = documents[["document", "participant", "group"]]
    table = pd.concat(names.assign(fold=number, part=part) for number, part in enumerate(parts, 1))
    write_table(table.dropna(subset="part"), folds)
