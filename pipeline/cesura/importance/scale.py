"""The paper's six classes of importance."""

import numpy as np
from numpy.typing import ArrayLike

EDGES = (0.1, 0.3, 0.5, 0.7, 0.9)
CLASSES = len(EDGES) + 1


def to_class(scores: ArrayLike) -> np.ndarray:
    # Rounding keeps a mean of 0.29999999 in the class of 0.3.
    return np.digitize(np.round(np.asarray(scores, dtype=float), 6), EDGES)


def to_score(classes: np.ndarray) -> np.ndarray:
    """Class k counts as k/5, as in the authors' code."""
    return classes / (CLASSES - 1)
