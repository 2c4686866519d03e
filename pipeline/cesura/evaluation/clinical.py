"""What errors in boundaries mean to a study: the bias of a measure, and the gain from reviewing."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from cesura.boundaries.metrics import measure
from cesura.encoder.predict import read_test_words
from cesura.evaluation.bootstrap import interval, resampled_sums
from cesura.evaluation.report import write_results
from cesura.review.doubts import rank_doubts

_REVIEWED_SHARES = (0, 0.05, 0.1, 0.2)
_LENGTH_COLUMNS = [
    *["dataset", "documents", "people", "model", "bias", "bias_low", "bias_high"],
    *["mean_absolute_error", "correlation", "note"],
]
_REVIEW_COLUMNS = ["dataset", "reviewed_share", "f1", "f1_low", "f1_high", "documents", "words", "note"]


def write_clinical_tables(
    *, predictions: dict[str, list[Path]], threshold: float, seed: int, lengths: Path, review: Path
) -> None:
    """`predictions` has each corpus's files of held-out predictions."""
    groups: dict[str, pd.DataFrame] = {}
    for corpus, files in predictions.items():
        words = pd.concat(map(read_test_words, files), ignore_index=True)
        words["predicted"] = (words["text"] >= threshold) | words["last"]
        groups |= {f"{corpus}_{group}": rows for group, rows in words.groupby("group")}
    named = [({"dataset": name, "notes": []}, words) for name, words in groups.items()]
    write_results([row | sentence_lengths(words, seed) for row, words in named], _LENGTH_COLUMNS, lengths)
    reviewed = [row | cells for row, words in named for cells in after_review(words, threshold, seed)]
    write_results(reviewed, _REVIEW_COLUMNS, review)


def sentence_lengths(words: pd.DataFrame, seed: int) -> dict[str, float]:
    """Each narrative's mean sentence length by both boundaries. The bias is that of the group's mean."""
    lengths = 1 / words.groupby("document")[["boundary", "predicted"]].mean()
    people, model = lengths["boundary"], lengths["predicted"]
    sums = resampled_sums(lengths.to_numpy(), lengths.index.to_series(), np.random.default_rng(seed))
    return {
        "documents": len(lengths),
        "people": people.mean(),
        "model": model.mean(),
        "bias": model.mean() / people.mean() - 1,
        **interval("bias", sums[:, 1] / sums[:, 0] - 1),
        "mean_absolute_error": (model - people).abs().mean(),
        "correlation": people.corr(model),
    }


def after_review(words: pd.DataFrame, threshold: float, seed: int) -> Iterator[dict[str, Any]]:
    """In each narrative, the most doubtful gaps get the right answer, in the order of `cesura review`."""
    depth = pd.Series(np.inf, words.index)
    for _, rows in words.groupby("document"):
        ranked = rows.index[rank_doubts(rows["text"].mask(rows["last"]), threshold)]
        depth[ranked] = np.arange(1, len(ranked) + 1) / max(len(ranked), 1)
    for share in _REVIEWED_SHARES:
        corrected = words["boundary"].where(depth <= share, words["predicted"])
        yield {"reviewed_share": share} | measure(words.assign(predicted=corrected), seed)
