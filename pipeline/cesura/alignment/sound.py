"""A recording as an acoustic model needs it, and where in it there is sound."""

from pathlib import Path

import numpy as np
from scipy import ndimage

from cesura.audio import read_usable_audio

RATE = 16000
FRAMES_A_SECOND = 100
FRAME_SAMPLES = RATE // FRAMES_A_SECOND
MARGIN_FRAMES = 20
"""How much of a pause belongs with the speech beside it, in training and in aligning alike."""

_SHORTEST_PAUSE_FRAMES = 15
_SHORTEST_SOUND_FRAMES = 4
_PEAK = 30000


def read_waveform(path: Path) -> np.ndarray:
    return to_waveform(read_usable_audio(path, RATE).samples)


def to_waveform(samples: np.ndarray) -> np.ndarray:
    """16-bit samples at a fixed peak level.

    Digital silence has no logarithm, so it is dithered here: Kaldi's own dither is not repeatable.
    """
    peak = max(samples.max(initial=0), -samples.min(initial=0)) or 1
    waveform = np.random.default_rng(0).integers(-2, 3, len(samples), dtype=np.int16)
    waveform += (samples * (_PEAK / peak)).astype(np.int16)
    return waveform


def frames_of(start: float, end: float) -> slice:
    return slice(round(start * FRAMES_A_SECOND), round(end * FRAMES_A_SECOND))


def frame_power(samples: np.ndarray) -> np.ndarray:
    """Without any DC offset."""
    frames = samples[: len(samples) // FRAME_SAMPLES * FRAME_SAMPLES].reshape(-1, FRAME_SAMPLES)
    return np.einsum("ij,ij->i", frames, frames, dtype=np.float64) / FRAME_SAMPLES - frames.mean(axis=1) ** 2


def sounding_frames(waveform: np.ndarray) -> np.ndarray:
    """For each frame, whether it lies outside a pause, judged by loudness alone."""
    decibels = 10 * np.log10(np.maximum(ndimage.uniform_filter1d(frame_power(waveform), 3), 1))
    floor, level = np.percentile(decibels, [3, 99])
    loud = decibels > max(floor + 0.25 * (level - floor), level - 38)
    return smooth(loud, _SHORTEST_SOUND_FRAMES, _SHORTEST_PAUSE_FRAMES)


def near_speech(sounding: np.ndarray) -> np.ndarray:
    """For each frame, whether it is sounding or within the margin of one that is."""
    return ndimage.maximum_filter1d(sounding, 2 * MARGIN_FRAMES + 1)


def smooth(mask: np.ndarray, shortest_run: int, shortest_hole: int) -> np.ndarray:
    """The mask without its short runs, and then with its short inner holes filled."""
    mask = mask.copy()
    for start, end in runs(mask):
        mask[start:end] = end - start >= shortest_run
    for start, end in runs(~mask):
        mask[start:end] = start > 0 and end < len(mask) and end - start < shortest_hole
    return mask


def runs(mask: np.ndarray) -> list[tuple[int, int]]:
    """The start and the end (exclusive) of each run of true values."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))
