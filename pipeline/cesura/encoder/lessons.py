"""What a teacher says of noisy text, which is all that its student learns from."""

from collections.abc import Collection
from pathlib import Path

import numpy as np

from cesura.encoder.examples import UNKNOWN, Examples
from cesura.model.outputs import IMPORTANCE, IMPORTANCE_CLASSES, sigmoid

# A teacher is sure of the texts that it learned from. Softened, its doubts show.
_TEMPERATURE = 1.5


def write_lessons(examples: Examples, logits: np.ndarray, teaches: Collection[str], file: Path) -> None:
    targets = as_targets(logits[examples.ends_word], _TEMPERATURE)
    if "importance" not in teaches:
        targets[:, IMPORTANCE:] = UNKNOWN
    np.savez(file, pieces=examples.pieces, ends_word=examples.ends_word, targets=targets.astype(np.float16))


def as_targets(logits: np.ndarray, temperature: float) -> np.ndarray:
    targets = sigmoid(logits / temperature)
    targets[:, IMPORTANCE] = sigmoid(logits[:, IMPORTANCE])
    classes = np.exp(logits[:, IMPORTANCE_CLASSES] / temperature)
    targets[:, IMPORTANCE_CLASSES] = classes / classes.sum(axis=1, keepdims=True)
    return targets


def read_lessons(file: Path) -> Examples:
    with np.load(file) as stored:
        pieces, ends_word, of_words = stored["pieces"], stored["ends_word"], stored["targets"]
    targets = np.full((*pieces.shape, of_words.shape[1]), UNKNOWN, np.float16)
    targets[ends_word] = of_words
    return Examples(pieces, targets, ends_word)
