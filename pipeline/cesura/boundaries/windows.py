"""Cutting documents into the windows of one width that a network reads.

A window is a row of indices into the table of words, with BLANK where there is no word.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

BLANK = -1

# Wide enough that a convolution never reads two documents at once.
_GAP_WORDS = 4


def training_windows(documents: pd.Series, width: int, random: np.random.Generator) -> np.ndarray:
    """Every word once, with the documents in a new order and cut at new places on each call."""
    spans = list(_spans(documents))
    stream = np.concatenate(
        [
            np.pad(spans[index], (0, _GAP_WORDS), constant_values=BLANK)
            for index in random.permutation(len(spans))
        ]
    )
    offset = random.integers(width)
    stream = np.pad(stream, (offset, -(offset + len(stream)) % width), constant_values=BLANK)
    return random.permutation(stream.reshape(-1, width))


def reading_windows(documents: pd.Series, width: int) -> tuple[np.ndarray, slice]:
    """Overlapping windows, and the middle columns, which hold every word once and in order."""
    margin = width // 4
    stride = width - 2 * margin
    windows = []
    for span in _spans(documents):
        padded = np.pad(span, (margin, margin + -len(span) % stride), constant_values=BLANK)
        windows.append(np.lib.stride_tricks.sliding_window_view(padded, width)[::stride])
    return np.concatenate(windows), slice(margin, margin + stride)


def gather(columns: dict[str, np.ndarray], windows: np.ndarray) -> dict[str, np.ndarray]:
    """Each per-word column laid out in windows, with zeros for blanks."""
    batch = {name: column[windows] for name, column in columns.items()}
    for values in batch.values():
        values[windows == BLANK] = 0
    return batch


def _spans(documents: pd.Series) -> Iterator[np.ndarray]:
    starts = np.flatnonzero(~documents.duplicated())
    yield from np.split(np.arange(len(documents)), starts[1:])
