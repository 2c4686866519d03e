"""The prosody of one recording, with each speaker's range and statistics taken from it alone."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import soxr

from cesura.alignment.recording import Alignment
from cesura.audio import Audio
from cesura.prosody.columns import VOWEL_FEATURES
from cesura.prosody.passes import survey_vowels, track_vowels
from cesura.prosody.praat import RATE_HZ, PitchRange
from cesura.prosody.speakers import describe_speakers, fit_pitch_ranges, vowel_features
from cesura.prosody.vowels import is_vowel
from cesura.transcript import Word

_TYPES = {"position": int, "word": str, "speaker": str, "phone": str, "start": float, "end": float}


def measure_recording(
    words: Sequence[Word],
    alignment: Alignment,
    sources: Sequence[int | None],
    audio: Mapping[int | None, Audio],
) -> tuple[pd.DataFrame, np.ndarray]:
    """The vowels, and each word's VOWEL_FEATURES. `sources` holds each word's key in `audio`."""
    tables = []
    ranges: dict[str, PitchRange] = {}
    for channel in dict.fromkeys(sources or audio):
        rows = [
            (position, words[position].text, words[position].speaker, phone, start, end)
            for position, word in alignment.words.items()
            if sources[position] == channel
            for start, end, phone in word.timed_phones
            if is_vowel(phone)
        ]
        own = Audio(soxr.resample(audio[channel].samples, audio[channel].rate, RATE_HZ), RATE_HZ)
        surveyed = survey_vowels(own, pd.DataFrame(rows, columns=list(_TYPES)).astype(_TYPES), threads=1)
        ranges |= fit_pitch_ranges(surveyed)
        tables.append(surveyed.assign(f0_hz=track_vowels(own, surveyed, ranges, threads=1)))
    vowels = pd.concat(tables).sort_values("position", kind="stable", ignore_index=True)
    features = vowel_features(vowels, describe_speakers(vowels, ranges), ["position"])
    return vowels, features.reindex(range(len(words)))[VOWEL_FEATURES].to_numpy(float)
