"""The two passes over a recording's vowels: one to fit each speaker's pitch range, and one within it."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from cesura.audio import Audio
from cesura.prosody.praat import PitchRange, measure_f0_hz, measure_intensity_db
from cesura.prosody.speakers import WIDE_RANGE

_SURVEY_STEP_SECONDS = 0.04
_STEP_SECONDS = 0.01


def survey_vowels(audio: Audio, vowels: pd.DataFrame, *, threads: int) -> pd.DataFrame:
    """The vowels with their intensity and duration, and a rough F0."""
    ranges = dict.fromkeys(vowels["speaker"], WIDE_RANGE)
    return vowels.assign(
        f0_hz=measure_f0_hz(audio, vowels, ranges, step_seconds=_SURVEY_STEP_SECONDS, threads=threads),
        intensity_db=measure_intensity_db(audio, vowels),
        duration_seconds=(vowels["end"] - vowels["start"]).round(6),
    )


def track_vowels(
    audio: Audio, vowels: pd.DataFrame, ranges: Mapping[str, PitchRange], *, threads: int
) -> np.ndarray:
    """Each vowel's F0 in its speaker's range."""
    return measure_f0_hz(audio, vowels, ranges, step_seconds=_STEP_SECONDS, threads=threads)
