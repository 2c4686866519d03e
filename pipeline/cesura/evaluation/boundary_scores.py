"""The measures of a column of boundary probabilities."""

import numpy as np
import pandas as pd

from cesura.boundaries.metrics import f1, measure, outcomes
from cesura.evaluation.bootstrap import interval, resampled_sums

_CALIBRATION_BINS = 10


def score_probabilities(words: pd.DataFrame, column: str, threshold: float, seed: int) -> dict[str, float]:
    """Words have `boundary`, `last` and `document`."""
    inside = words[~words["last"]]
    return measure(_decided(words, column, threshold), seed) | {
        "calibration_error": calibration_error(inside[column], inside["boundary"])
    }


def gain_inside_turns(
    words: pd.DataFrame, column: str, over: str, threshold: float, seed: int
) -> dict[str, float]:
    """One column's f1_inside less another's, with a paired interval."""
    inside = words[~words["last"]]
    statistics = np.hstack([outcomes(_decided(inside, name, threshold)) for name in (column, over)])

    def gain(sums: np.ndarray) -> np.ndarray:
        return np.subtract(*(f1(half) for half in np.split(sums, 2, axis=-1)))

    resampled = resampled_sums(statistics, inside["document"], np.random.default_rng(seed))
    return {"gain": float(gain(statistics.sum(axis=0))), **interval("gain", gain(resampled))}


def calibration_error(probabilities: pd.Series, labels: pd.Series) -> float:
    """The mean distance between the probability and the true rate, in ten equal bins of probability."""
    bins = np.minimum(probabilities * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(int)
    return (
        float((probabilities - labels).groupby(bins).sum().abs().sum() / len(labels))
        if len(labels)
        else np.nan
    )


def _decided(words: pd.DataFrame, column: str, threshold: float) -> pd.DataFrame:
    return words.assign(predicted=(words[column] >= threshold) | words["last"])
