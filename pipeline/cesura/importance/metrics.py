"""RMS error, macro-F1 over six classes, and Lin's concordance."""

import numpy as np
import pandas as pd

from cesura.evaluation.bootstrap import interval, ratio, resampled_sums
from cesura.importance.scale import CLASSES, to_class

_MOMENTS = 6


def measure(words: pd.DataFrame, seed: int) -> dict[str, float]:
    """A table's cells for words that have `importance`, `predicted`, a `unit` to resample and a `run`.

    Each figure is the mean over runs. `_sd` is their standard deviation, where there are several.
    """
    random = np.random.default_rng(seed)
    runs = [(_statistics(run), run["unit"]) for _, run in words.groupby("run")]
    sums = np.array([statistics.sum(axis=0) for statistics, _ in runs])
    resampled = np.array([resampled_sums(statistics, units, random) for statistics, units in runs])
    cells: dict[str, float] = {"runs": len(runs), "words": len(words)}
    for name, metric in {"rms": _rms, "f1": _macro_f1, "concordance": _concordance}.items():
        cells |= {name: metric(sums).mean(), f"{name}_sd": pd.Series(metric(sums)).std()}
        cells |= interval(name, metric(resampled).mean(axis=0))
    return cells


def confusion(words: pd.DataFrame) -> np.ndarray:
    """For each true class, the share of its words in each predicted class."""
    counts = confusion_counts(words)
    return ratio(counts, counts.sum(axis=1, keepdims=True))


def confusion_counts(words: pd.DataFrame) -> np.ndarray:
    return _confusion_counts(_statistics(words).sum(axis=0))


def _statistics(words: pd.DataFrame) -> np.ndarray:
    true, predicted = words["importance"].to_numpy(float), words["predicted"].to_numpy(float)
    cell = np.eye(CLASSES**2)[to_class(true) * CLASSES + to_class(predicted)]
    return np.column_stack(
        [np.ones(len(true)), true, predicted, true**2, predicted**2, true * predicted, cell]
    )


def _means(sums: np.ndarray) -> np.ndarray:
    return np.moveaxis(sums[..., 1:_MOMENTS] / sums[..., :1], -1, 0)


def _confusion_counts(sums: np.ndarray) -> np.ndarray:
    return sums[..., _MOMENTS:].reshape(*sums.shape[:-1], CLASSES, CLASSES)


def _rms(sums: np.ndarray) -> np.ndarray:
    _, _, xx, yy, xy = _means(sums)
    return np.sqrt(np.maximum(xx + yy - 2 * xy, 0))


def _concordance(sums: np.ndarray) -> np.ndarray:
    x, y, xx, yy, xy = _means(sums)
    # Two equal constants have no concordance, whatever rounding leaves of the denominator.
    return ratio(2 * (xy - x * y), (xx + yy - 2 * x * y).round(12))


def _macro_f1(sums: np.ndarray) -> np.ndarray:
    """A class that is neither true nor predicted for any word is left out."""
    counts = _confusion_counts(sums)
    by_class = ratio(2 * np.diagonal(counts, axis1=-2, axis2=-1), counts.sum(axis=-1) + counts.sum(axis=-2))
    return ratio(np.nansum(by_class, axis=-1), np.isfinite(by_class).sum(axis=-1))
