"""Confidence intervals for any metric that is a function of sums over words."""

import numpy as np
import pandas as pd

_RESAMPLES = 2000
_FEWEST_UNITS = 10
_BLOCK_WORDS = 100


def resampled_sums(statistics: np.ndarray, units: pd.Series, random: np.random.Generator) -> np.ndarray:
    """The sums of per-word statistics in each resample of units, or of blocks where units are few."""
    keys = [units.to_numpy()]
    if units.nunique() < _FEWEST_UNITS:
        keys.append(units.groupby(keys[0]).cumcount().to_numpy() // _BLOCK_WORDS)
    sums = pd.DataFrame(statistics).groupby(keys).sum().to_numpy(dtype=float)
    if len(sums) == 1:
        return np.full((_RESAMPLES, sums.shape[1]), np.nan)
    return np.array([sums[random.integers(len(sums), size=len(sums))].sum(axis=0) for _ in range(_RESAMPLES)])


def interval(name: str, resampled: np.ndarray) -> dict[str, float]:
    """A table's two cells for the 95% percentile interval, empty where there is none."""
    defined = resampled[~np.isnan(resampled)]
    low, high = np.percentile(defined, [2.5, 97.5]) if len(defined) else (np.nan, np.nan)
    return {f"{name}_low": low, f"{name}_high": high}


def ratio(numerator: np.ndarray, denominator: np.ndarray) -> np.ndarray:
    """A quotient that is unknown, not 0, where there is nothing to divide by."""
    return numerator / np.where(denominator > 0, denominator, np.nan)
