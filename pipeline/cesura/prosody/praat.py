"""Praat's measurements of the vowels of one recording."""

import ctypes
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
import pandas as pd
import parselmouth

from cesura.audio import Audio

RATE_HZ = 11025
"""Enough for the pitch and energy of vowels. One rate makes recordings comparable, and an hour 160 MB."""

_LONGEST_STRETCH_SECONDS = 20
_LONGEST_GAP_SECONDS = 0.5
_CONTEXT_SECONDS = 0.1
_SILENCE_THRESHOLD = 0.03  # Praat's default.
# A voiceless vowel catches a frame or two from its voiced neighbours.
_LEAST_VOICED_SHARE = 0.5


class PitchRange(NamedTuple):
    floor_hz: float
    ceiling_hz: float


def measure_f0_hz(
    audio: Audio, vowels: pd.DataFrame, ranges: Mapping[str, PitchRange], *, step_seconds: float, threads: int
) -> np.ndarray:
    """Each vowel's median F0 in its speaker's range, or NaN where it is mostly unvoiced."""
    f0 = np.full(len(vowels), np.nan)
    starts, ends, speakers = (vowels[column].to_numpy() for column in ("start", "end", "speaker"))
    for stretch in _stretches(starts, ends, speakers):
        pitch_range = ranges[speakers[stretch[0]]]
        with _held_to(threads):
            pitch = _track_pitch(audio, starts[stretch], ends[stretch], pitch_range, step_seconds)
        track = pitch.selected_array["frequency"]
        limits = np.searchsorted(pitch.xs(), [starts[stretch], ends[stretch]])
        for vowel, first, after in zip(stretch, *limits, strict=True):
            frames = track[first:after]
            voiced = frames[frames > 0]
            if len(voiced) >= max(1, _LEAST_VOICED_SHARE * len(frames)):
                f0[vowel] = np.median(voiced)
    return f0


def measure_intensity_db(audio: Audio, vowels: pd.DataFrame) -> np.ndarray:
    """The mean energy of each vowel's own samples. Praat's contour would smear its neighbours into it."""
    spans = zip(vowels["start"], vowels["end"], strict=True)
    return np.array([_excerpt(audio, start, end).get_intensity() for start, end in spans], float)


def _track_pitch(
    audio: Audio, starts: np.ndarray, ends: np.ndarray, pitch_range: PitchRange, step_seconds: float
) -> parselmouth.Pitch:
    sound = _excerpt(audio, starts[0] - _CONTEXT_SECONDS, ends[-1] + _CONTEXT_SECONDS)
    # Praat judges silence against the loudest sample, which may be a door's or another speaker's, and would
    # then call a soft voice unvoiced. Scaling the threshold judges it against the loudest vowel.
    levels = np.abs(sound.values[0])
    middles = np.searchsorted(sound.xs(), [starts + (ends - starts) / 4, ends - (ends - starts) / 4])
    loudest_vowel = max(levels[first : last + 1].max() for first, last in middles.T)
    return sound.to_pitch_ac(
        time_step=step_seconds,
        pitch_floor=pitch_range.floor_hz,
        pitch_ceiling=pitch_range.ceiling_hz,
        silence_threshold=_SILENCE_THRESHOLD * (loudest_vowel / levels.max() if loudest_vowel else 1),
    )


def _stretches(starts: np.ndarray, ends: np.ndarray, speakers: np.ndarray) -> list[np.ndarray]:
    """The indices of runs of one speaker's vowels, short enough to bound Praat's memory."""
    cut = (
        (speakers[1:] != speakers[:-1])
        | (starts[1:] - ends[:-1] > _LONGEST_GAP_SECONDS)
        | (np.diff(starts // _LONGEST_STRETCH_SECONDS) != 0)
    )
    return np.split(np.arange(len(starts)), np.flatnonzero(cut) + 1) if len(starts) else []


def _excerpt(audio: Audio, start: float, end: float) -> parselmouth.Sound:
    """The span without any DC offset, and with silence where it reaches outside the recording."""
    first = round(start * audio.rate)
    samples = np.zeros(max(1, round(end * audio.rate) - first))
    recorded = audio.samples[max(0, first) : first + len(samples)].astype(float)
    if len(recorded):
        samples[max(0, -first) :][: len(recorded)] = recorded - recorded.mean()
    return parselmouth.Sound(samples, audio.rate, first / audio.rate)


@contextmanager
def _held_to(threads: int) -> Iterator[None]:
    """Praat's pitch takes every core and has no setting for it, so the cores are limited instead."""
    if not hasattr(os, "sched_setaffinity"):  # Only Linux can.
        yield
        return
    allowed = os.sched_getaffinity(0)
    # Counting from the core that the system chose keeps parallel jobs from crowding onto the first.
    current = ctypes.CDLL(None).sched_getcpu()
    os.sched_setaffinity(0, sorted(allowed, key=lambda core: (core < current, core))[:threads])
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)
