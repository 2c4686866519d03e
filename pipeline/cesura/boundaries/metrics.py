"""Precision, recall and F1 of the boundary class."""

import numpy as np
import pandas as pd

from cesura.evaluation.bootstrap import interval, ratio, resampled_sums


def outcomes(words: pd.DataFrame) -> np.ndarray:
    """For each word, whether it is a hit, a predicted boundary and a true boundary."""
    predicted, true = words["predicted"].astype(bool), words["boundary"].astype(bool)
    return np.column_stack([predicted & true, predicted, true]).astype(int)


def confusion_counts(words: pd.DataFrame) -> np.ndarray:
    """A row for each true class and a column for each predicted one, with boundaries second."""
    cells = 2 * words["boundary"].astype(int) + words["predicted"].astype(int)
    return np.bincount(cells, minlength=4).reshape(2, 2)


def f1(sums: np.ndarray) -> np.ndarray:
    return ratio(2 * sums[..., 0], sums[..., 1] + sums[..., 2])


def best_threshold(words: pd.DataFrame, scores: np.ndarray) -> tuple[float, float]:
    """The threshold with the highest F1 on these words, and that F1. Last words always count as found."""
    inside = ~words["last"].to_numpy()
    levels, level_of_word = np.unique(scores[inside], return_inverse=True)
    found = np.bincount(level_of_word, weights=words["boundary"].to_numpy()[inside])
    hits, predicted = (
        np.cumsum(at[::-1])[::-1] + (~inside).sum() for at in (found, np.bincount(level_of_word))
    )
    curve = f1(np.column_stack([hits, predicted, np.full(len(levels), words["boundary"].sum())]))
    best = int(curve.argmax())
    # Halfway to the next score down, so that the cut does not hug the lowest boundary seen.
    return float(levels[max(best - 1, 0) : best + 1].mean()), float(curve[best])


def measure(words: pd.DataFrame, seed: int) -> dict[str, float]:
    """A table's cells for words that have `boundary`, `predicted`, `last` and `document`."""
    statistics = outcomes(words)
    sums = statistics.sum(axis=0)
    resampled = resampled_sums(statistics, words["document"], np.random.default_rng(seed))
    return {
        "precision": float(ratio(sums[0], sums[1])),
        "recall": float(ratio(sums[0], sums[2])),
        "f1": float(f1(sums)),
        **interval("f1", f1(resampled)),
        "f1_inside": float(f1(statistics[~words["last"].to_numpy(dtype=bool)].sum(axis=0))),
        "documents": words["document"].nunique(),
        "words": len(words),
        "boundaries": int(sums[2]),
    }


def mean_f1_of_folds(words: pd.DataFrame) -> float:
    return float(np.mean([f1(outcomes(fold).sum(axis=0)) for _, fold in words.groupby("fold")]))
