"""From a network's outputs to what users are given. The benchmarks score the same functions."""

import numpy as np

from cesura.importance.scale import EDGES
from cesura.model.description import Description
from cesura.model.outputs import COMMA, IMPORTANCE, IMPORTANCE_CLASSES, QUESTION, sigmoid

_CLASS_LIMITS = np.array([0, *EDGES, 1.01])


def mark_probabilities(description: Description, outputs: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
    """That of a comma if no sentence ends after the word, and that of a question mark if one does."""
    if not (description.comma and description.question):
        return None
    return sigmoid(description.comma(outputs[:, COMMA])), sigmoid(description.question(outputs[:, QUESTION]))


def choose_marks(
    is_boundary: np.ndarray, comma: np.ndarray, question: np.ndarray, threshold: float
) -> np.ndarray:
    return np.where(
        is_boundary, np.where(question >= threshold, "?", "."), np.where(comma >= threshold, ",", "")
    )


def importance_scores(outputs: np.ndarray) -> np.ndarray:
    """The expected score, moved into the likeliest of the paper's six classes if it lies outside."""
    likeliest = outputs[:, IMPORTANCE_CLASSES].argmax(axis=1)
    return sigmoid(outputs[:, IMPORTANCE]).clip(_CLASS_LIMITS[likeliest], _CLASS_LIMITS[likeliest + 1] - 0.01)
