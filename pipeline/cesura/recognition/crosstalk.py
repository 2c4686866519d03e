"""Silencing what each microphone picks up of the other speakers, which Whisper would also write down."""

from collections.abc import Iterable

import numpy as np

_FRAME_SECONDS, _SMOOTHED_FRAMES = 0.05, 5
_LOUDER_DB, _ABOVE_NOISE_DB, _LEAK_RANGE_DB, _QUIETEST_DB = 4, 10, 10, -80
_LEAST_SHARE = 0.02


def without_crosstalk(own: np.ndarray, others: Iterable[np.ndarray], rate: int) -> np.ndarray | None:
    """None if another channel has the same sound, so that the speakers cannot be told apart."""
    frame = round(_FRAME_SECONDS * rate)
    level = _levels(own, frame)
    kept = np.ones(len(level), bool)
    for samples in others:
        leaks = _leaking_frames(level, _levels(samples, frame))
        if leaks is None:
            return None
        kept &= ~leaks
    return np.where(np.repeat(kept, frame)[: len(own)], own, np.float32(0))


def _leaking_frames(own: np.ndarray, other: np.ndarray) -> np.ndarray | None:
    own_sounds, other_sounds = (level > np.percentile(level, 5) + _ABOVE_NOISE_DB for level in (own, other))
    if not other_sounds.any():
        return other_sounds
    fewest = _LEAST_SHARE * other_sounds.sum()
    # Microphones differ in gain, so each is measured against its own loudest speech.
    lead = own - other - (np.percentile(own, 99) - np.percentile(other, 99))
    if min((own_sounds & (lead > _LOUDER_DB)).sum(), (other_sounds & (lead < -_LOUDER_DB)).sum()) <= fewest:
        lead = own - other  # Only one of the two speaks.
        if (other_sounds & (abs(lead) > _LOUDER_DB)).sum() <= fewest:
            return None
    theirs = other_sounds & (lead < -_LOUDER_DB)
    # Speech that overlaps the other's is louder than the usual leak, and stays.
    return theirs & (lead < np.median(lead[theirs]) + _LEAK_RANGE_DB) if theirs.any() else theirs


def _levels(samples: np.ndarray, frame: int) -> np.ndarray:
    """In dB."""
    frames = np.pad(samples, (0, -len(samples) % frame)).reshape(-1, frame)
    power = np.convolve(frames.var(axis=1), np.ones(_SMOOTHED_FRAMES) / _SMOOTHED_FRAMES, "same")
    return 10 * np.log10(power + 10 ** (_QUIETEST_DB / 10))
