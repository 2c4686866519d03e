"""What a network gives for each word: one logit for each of these columns."""

import numpy as np

SENTENCE = 0
"""A sentence ends here, as people punctuate."""
CLAUSE = 1
"""A sentence ends here, as clinical narratives are segmented: also before "and she"."""
COMMA = 2
"""Given that no sentence ends here, a comma follows."""
QUESTION = 3
"""Given that a sentence ends here, it is a question."""
IMPORTANCE = 4
IMPORTANCE_CLASSES = slice(5, 11)

NAMES = ["sentence", "clause", "comma", "question", "importance", *(f"class_{k}" for k in range(6))]


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(logits / 2)) / 2
