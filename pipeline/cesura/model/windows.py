"""Reading a text of any length through overlapping windows."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from cesura.model.outputs import NAMES
from cesura.model.vocabulary import Vocabulary

WINDOW = 128
"""Pieces that a network reads at once, the opening and closing ones included."""
TEXT_PIECES = WINDOW - 2
PADDING = -1

ReadWindows = Callable[[Sequence[np.ndarray]], Iterable[np.ndarray]]
"""A network: from the pieces of each window to their outputs."""


def read_text_in_windows(
    read: ReadWindows, vocabulary: Vocabulary, forms: Sequence[str], ends_turn: Sequence[bool], overlap: int
) -> np.ndarray:
    """Each word's outputs. Where windows overlap, the one that sees more on both sides counts more."""
    if not len(forms):
        return np.zeros((0, len(NAMES)), np.float32)
    index_of = {form: index for index, form in enumerate(dict.fromkeys(forms))}
    words = np.array([index_of[form] for form in forms])
    ids, last_pieces = vocabulary.spell(list(index_of)).join(words, np.asarray(ends_turn, bool))

    length = min(TEXT_PIECES, len(ids))
    steps = -(-(len(ids) - length) // (TEXT_PIECES - overlap))
    starts = np.linspace(0, len(ids) - length, steps + 1).round().astype(int)
    windows = [np.r_[vocabulary.opening, ids[s : s + length], vocabulary.closing] for s in starts]
    weight = np.minimum(np.arange(length) + 1, length - np.arange(length))[:, None].astype(np.float32) ** 2
    sums, weights = np.zeros((len(ids), len(NAMES)), np.float32), np.zeros((len(ids), 1), np.float32)
    for start, outputs in zip(starts, read(windows), strict=True):
        sums[start : start + length] += weight * outputs[1 : length + 1]
        weights[start : start + length] += weight
    return sums[last_pieces] / weights[last_pieces]
