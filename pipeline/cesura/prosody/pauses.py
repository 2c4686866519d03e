"""The silence after each word."""

import pandas as pd

# Times that were rounded apart may overlap by this much.
_ROUNDING_SECONDS = 0.001


def measure_pauses(words: pd.DataFrame, untranscribed: pd.DataFrame) -> pd.Series:
    """Seconds from each word of one recording to the very next, or NaN where the gap is not a known pause.

    No word is skipped: adding up the gaps around a heading that is read aloud would give its boundary away.
    """
    next_start = words["start"].shift(-1)
    gap = next_start - words["end"]
    known = (words["speaker"] == words["speaker"].shift(-1)) & (gap > -_ROUNDING_SECONDS)
    for start, end in zip(untranscribed["start"], untranscribed["end"], strict=True):
        known &= (end < words["end"] + _ROUNDING_SECONDS) | (start > next_start - _ROUNDING_SECONDS)
    return gap.clip(lower=0).round(6).where(known)
