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
    gaps = np.r_[starts[1:], np.nan] - ends
    known = np.r_[speakers[:-1] == speakers[1:], False] & (gaps > -_ROUNDING_SECONDS)
    return np.where(known & ~holds_sound(starts, ends, untranscribed), gaps.clip(min=0).round(6), np.nan)


def holds_sound(starts: np.ndarray, ends: np.ndarray, sounds: Iterable[tuple[float, float]]) -> np.ndarray:
    """For each word, whether one of the `sounds` reaches into the gap between it and the very next."""
    sound_starts, sound_ends = np.array([(-np.inf, -np.inf), *sorted(map(tuple, sounds))]).T
    next_starts = np.r_[starts[1:], np.nan]
    last_begun = np.searchsorted(sound_starts, next_starts - _ROUNDING_SECONDS, "right") - 1
    reaches = np.maximum.accumulate(sound_ends)[last_begun] >= ends + _ROUNDING_SECONDS
    return reaches & (next_starts > ends)
