"""Which of the model's decisions a person should check first."""

import numpy as np
from numpy.typing import ArrayLike

_DOUBTFUL_ODDS_RATIO = 5
_SMALLEST_PROBABILITY = 1e-9


def rank_doubts(probabilities: ArrayLike, threshold: float) -> np.ndarray:
    """The places of the gaps, most doubtful first. A gap with NaN is settled, and is left out."""
    distances = _distances(probabilities, threshold)
    return np.argsort(distances, kind="stable")[: np.count_nonzero(~np.isnan(distances))]


def count_doubtful(probabilities: ArrayLike, threshold: float) -> int:
    """How many gaps, from the top of the ranking, are close enough to the threshold to be marked."""
    return int(np.count_nonzero(_distances(probabilities, threshold) < np.log(_DOUBTFUL_ODDS_RATIO)))


def _distances(probabilities: ArrayLike, threshold: float) -> np.ndarray:
    """In log odds, so that a low threshold does not put every sure gap next to it."""
    return np.abs(_log_odds(probabilities) - _log_odds(threshold))


def _log_odds(probabilities: ArrayLike) -> np.ndarray:
    bounded = np.asarray(probabilities, float).clip(_SMALLEST_PROBABILITY, 1 - _SMALLEST_PROBABILITY)
    return np.log(bounded / (1 - bounded))
