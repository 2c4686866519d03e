"""Bootstrap intervals for each system's measures, and for the differences between systems."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from cesura.evaluation.bootstrap import interval, resampled_sums
from cesura.scoring.results import MEASURES, Score, measures

_FEWEST_RECORDINGS, _FEWEST_BLOCKS, _WANTED_BLOCKS = 10, 5, 20
_SHORTEST_BLOCK_WORDS, _LONGEST_BLOCK_WORDS = 10, 100
_SEED = 1


@dataclass(frozen=True)
class Intervals:
    """95% intervals. A cell is NaN where it is unknown."""

    systems: list[dict[str, float]]
    """For each system, each measure with its `_low` and `_high`."""
    differences: dict[tuple[int, int], dict[str, float]]
    """The same for each later system less each earlier one, by their places."""
    method: str


def bootstrap(scores: Sequence[Score]) -> Intervals:
    """Every system gets the same resamples of the reference, which makes the differences paired."""
    units, method = _units([len(recording.statistics) for recording in scores[0].recordings])
    statistics = np.hstack([np.vstack([each.statistics for each in score.recordings]) for score in scores])
    sums = resampled_sums(statistics, pd.Series(units), np.random.default_rng(_SEED))
    if units[-1] + 1 < _FEWEST_BLOCKS:
        sums, method = np.full_like(sums, np.nan), "The reference is too short for intervals."
    whole, resampled = (
        [measures(part) for part in np.split(each, len(scores), axis=-1)]
        for each in (statistics.sum(axis=0), sums)
    )

    def less(values: list[dict[str, np.ndarray]], later: int, earlier: int) -> dict[str, np.ndarray]:
        return {name: values[later][name] - values[earlier][name] for name in MEASURES}

    differences = {
        (later, earlier): _cells(less(whole, later, earlier), less(resampled, later, earlier))
        for earlier, later in combinations(range(len(scores)), 2)
    }
    return Intervals(list(map(_cells, whole, resampled)), differences, method)


def _units(lengths: Sequence[int]) -> tuple[np.ndarray, str]:
    """The recording or block of each word."""
    opening = "Intervals are 95%, from a paired bootstrap over"
    if len(lengths) >= _FEWEST_RECORDINGS:
        return np.repeat(np.arange(len(lengths)), lengths), f"{opening} {len(lengths)} recordings."
    size = int(np.clip(sum(lengths) // _WANTED_BLOCKS, _SHORTEST_BLOCK_WORDS, _LONGEST_BLOCK_WORDS))
    opens_block = np.concatenate([np.arange(length) % size == 0 for length in lengths])
    return np.cumsum(opens_block) - 1, f"{opening} {opens_block.sum()} blocks of {size} words."


def _cells(whole: dict[str, np.ndarray], resampled: dict[str, np.ndarray]) -> dict[str, float]:
    cells = ({name: float(whole[name]), **interval(name, resampled[name])} for name in MEASURES)
    return {name: float(value) for group in cells for name, value in group.items()}
