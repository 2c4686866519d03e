"""Tables 3, 4 and 5, with the paper's figures beside ours."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from cesura.boundaries.decisions import read_predictions
from cesura.boundaries.metrics import confusion_counts, mean_f1_of_folds, measure
from cesura.boundaries.words import describe_poorly_timed
from cesura.corpus import WORD_KEY, read_scored_words
from cesura.evaluation.report import write_results
from cesura.files import read_table

_COLUMNS = [
    *["dataset", "system", "precision", "recall", "f1", "paper_f1", "f1_low", "f1_high", "f1_fold_mean"],
    *["f1_inside", "alpha", "documents", "words", "boundaries", "note"],
]


def write_boundary_table(*, rows: list[dict[str, Any]], seed: int, table: Path) -> list[dict[str, Any]]:
    """Scores each row's folder of `predictions`. A row without one stays empty, and its notes say why.

    Returns the rows with their cells, and the counts of each measured one as `confusion`.
    """
    scored = [row | _cells(row, seed) for row in rows]
    write_results(scored, _COLUMNS, table)
    return scored


def _cells(row: dict[str, Any], seed: int) -> dict[str, Any]:
    if row["predictions"] is None:
        return {}
    folder = Path(row["predictions"])
    words = read_predictions(folder)
    if "corpus" in row:
        words = _in_group(words, Path(row["corpus"]), row["group"])
    if reason := describe_poorly_timed(words):
        return {"notes": [f"Not measured: {reason}", *row["notes"]]}
    decided = _majority(words)
    cells: dict[str, Any] = measure(decided, seed) | {"f1_fold_mean": mean_f1_of_folds(words)}
    cells["notes"] = [*row["notes"], *_caveats(decided)]
    cells["confusion"] = confusion_counts(decided)
    if (folder / "alpha.png").exists():
        cells["alpha"] = read_table(folder / "alpha.csv").query("chosen == 1")["alpha"].mean()
    return cells


def _caveats(words: pd.DataFrame) -> Iterator[str]:
    if untimed := words["untimed"].sum():
        yield f"{untimed} of the words have no aligned audio."
    if turn_ends := words["last"].sum() - words["document"].nunique():
        yield f"{turn_ends} of the boundaries end a turn and are given; f1_inside leaves them out."


def _in_group(words: pd.DataFrame, corpus: Path, group: str) -> pd.DataFrame:
    documents = read_scored_words(corpus)
    return words[words["document"].isin(documents.loc[documents["group"] == group, "document"])]


def _majority(words: pd.DataFrame) -> pd.DataFrame:
    """One decision a word. Where several models read it, a boundary needs half of their votes."""
    votes = words.groupby(WORD_KEY)["predicted"].transform("mean")
    return words.assign(predicted=votes >= 0.5).drop_duplicates(WORD_KEY)
