"""The silence after each word."""

from collections.abc import Iterable

import numpy as np

# Times that were rounded apart may overlap by this much.
_ROUNDING_SECONDS = 0.001


def gaps_after(
    starts: np.ndarray,
    ends: np.ndarray,
    speakers: np.ndarray,
    untranscribed: Iterable[tuple[float, float]] = (),
) -> np.ndarray:
    """Seconds from each word of one recording to the very next, or NaN where the gap is not a known pause.

    No word is skipped: adding up the gaps around a heading that is read aloud would give its boundary away.
    """
    next_starts = np.r_[starts[1:], np.nan]
    gaps = next_starts - ends
    known = np.r_[speakers[:-1] == speakers[1:], False] & (gaps > -_ROUNDING_SECONDS)
    for start, end in untranscribed:
        known &= (end < ends + _ROUNDING_SECONDS) | (start > next_starts - _ROUNDING_SECONDS)
    return np.where(known, gaps.clip(min=0).round(6), np.nan)
