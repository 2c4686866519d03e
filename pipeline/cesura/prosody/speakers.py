"""What is fitted to each speaker: a pitch range, and the statistics that make speakers comparable."""

import numpy as np
import pandas as pd

from cesura.prosody.columns import VOWEL_MEASURES, VOWEL_SLOTS, vowel_feature
from cesura.prosody.praat import PitchRange

WIDE_RANGE = PitchRange(50, 700)
"""Holds any speaking voice, at the price of more octave errors."""

FEWEST_VOWELS = 10
"""With fewer values than this, nothing is fitted."""

_FLOOR_OVER_LOWER_QUARTILE = 0.65
_CEILING_OVER_UPPER_QUARTILE = 2.0
# A rounded range seldom moves when a speaker gains a recording, so the cached ones stay valid.
_RANGE_STEP_HZ = 5

_UNITS = {"f0": "semitones", "intensity": "db", "duration": "log_seconds"}
# Differences under these are measurement noise, which a monotonous voice would otherwise magnify.
_LEAST_SPREAD = {"f0": 0.5, "intensity": 1.0, "duration": 0.1}
_NORMAL_INTERQUARTILE_RANGE = 1.349
_LARGEST_Z = 5
# A unit is about a syllable. The limit keeps a long silence from swamping the other inputs.
_VOWELS_A_PAUSE_UNIT, _LONGEST_PAUSE_UNITS = 2, 12


def fit_pitch_ranges(vowels: pd.DataFrame) -> dict[str, PitchRange]:
    return {speaker: _fit_pitch_range(f0_hz) for speaker, f0_hz in vowels.groupby("speaker")["f0_hz"]}


def _fit_pitch_range(f0_hz: pd.Series) -> PitchRange:
    """A range around the quartiles of a first pass, which its octave errors hardly move."""
    if f0_hz.count() < FEWEST_VOWELS:
        return WIDE_RANGE
    limits = f0_hz.quantile([0.25, 0.75]) * [_FLOOR_OVER_LOWER_QUARTILE, _CEILING_OVER_UPPER_QUARTILE]
    return PitchRange(*((limits / _RANGE_STEP_HZ).round() * _RANGE_STEP_HZ))


def describe_speakers(vowels: pd.DataFrame, ranges: dict[str, PitchRange]) -> pd.DataFrame:
    """The pitch range, and the median and spread of each measure, indexed by speaker."""
    table = pd.DataFrame(list(ranges.values()), list(ranges), ["pitch_floor_hz", "pitch_ceiling_hz"])
    scaled = _on_perceptual_scales(vowels).groupby(vowels["speaker"])
    table["vowels"] = scaled.size()
    table["voiced_vowels"] = scaled["f0"].count()
    for measure in VOWEL_MEASURES:
        values = scaled[measure]
        enough = values.count() >= FEWEST_VOWELS
        spread = (values.quantile(0.75) - values.quantile(0.25)) / _NORMAL_INTERQUARTILE_RANGE
        table[_column(measure, "median")] = values.median().where(enough)
        table[_column(measure, "spread")] = spread.clip(lower=_LEAST_SPREAD[measure]).where(enough)
    return table.rename_axis("speaker")


def vowel_features(vowels: pd.DataFrame, speakers: pd.DataFrame, key: list[str]) -> pd.DataFrame:
    """The VOWEL_FEATURES of each word that has vowels, indexed by the `key` columns that name a word."""
    by_word = _normalise_vowels(vowels, speakers).join(vowels[key]).set_index(key).groupby(level=key)
    return pd.DataFrame(
        {
            vowel_feature(slot, measure): values
            for slot, index in VOWEL_SLOTS.items()
            for measure, values in by_word.nth(index).items()
        }
    )


def _normalise_vowels(vowels: pd.DataFrame, speakers: pd.DataFrame) -> pd.DataFrame:
    """Each measure as a robust z-score among its speaker's vowels."""
    scores = _on_perceptual_scales(vowels)
    for measure in VOWEL_MEASURES:
        scores[measure] -= _statistic(vowels, speakers, measure, "median")
        scores[measure] /= _statistic(vowels, speakers, measure, "spread")
    return scores.clip(-_LARGEST_Z, _LARGEST_Z)


def normalise_pauses(words: pd.DataFrame, speakers: pd.DataFrame) -> pd.Series:
    """The pause in its speaker's tempo. A logarithm would blur the lengths that tell a comma from a stop."""
    vowel_seconds = np.exp(_statistic(words, speakers, "duration", "median"))
    return (words["pause_after"] / (_VOWELS_A_PAUSE_UNIT * vowel_seconds)).clip(upper=_LONGEST_PAUSE_UNITS)


def _on_perceptual_scales(vowels: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "f0": 12 * np.log2(vowels["f0_hz"] / 100),
            "intensity": vowels["intensity_db"],
            "duration": np.log(vowels["duration_seconds"]),
        }
    )


def _statistic(rows: pd.DataFrame, speakers: pd.DataFrame, measure: str, statistic: str) -> np.ndarray:
    return speakers[_column(measure, statistic)].reindex(rows["speaker"]).to_numpy(float)


def _column(measure: str, statistic: str) -> str:
    return f"{measure}_{statistic}_{_UNITS[measure]}"
