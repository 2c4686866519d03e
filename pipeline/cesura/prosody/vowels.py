"""Finding each word's vowels among the aligned phones."""

import re
import unicodedata
from pathlib import Path

import numpy as np
import pandas as pd
import textgrid

from cesura.errors import CesuraError

# A phone that starts with a vowel letter is one nucleus, be it "a", "aj", "ɐ̃ʊ̃" or "ɑːɹ".
_IPA_VOWEL = re.compile("[ˈˌ]?[aeiouyæøœɐɑɒɔɘəɚɛɜɝɞɤɨɪɯɵɶʉʊʌʏᵻᵿ]")
_ARPABET_VOWEL = re.compile(r"(A[AEHOWXY]|AXR|E[HLMNRY]|I[HXY]|O[WY]|U[HWX])[012]?")
_SYLLABIC, _NON_SYLLABIC = "\u0329", "\u032f"


def is_vowel(phone: str) -> bool:
    """Whether an IPA or ARPAbet phone is the nucleus of a syllable, as the n of "button" may be."""
    symbols = unicodedata.normalize("NFD", phone.strip())
    if vowel := _IPA_VOWEL.match(symbols):
        own_marks = re.split("[^\u0300-\u036f]", symbols[vowel.end() :])[0]
        return _NON_SYLLABIC not in own_marks
    return _SYLLABIC in symbols or _ARPABET_VOWEL.fullmatch(symbols) is not None


def read_vowels(grid: Path, words: pd.DataFrame) -> pd.DataFrame:
    """The vowels in the TextGrid whose middle lies in one of the recording's aligned `words`."""
    phones = [(p.mark, p.minTime, p.maxTime) for p in _read_phones(grid) if is_vowel(p.mark)]
    vowels = pd.DataFrame(phones, columns=["phone", "start", "end"]).astype({"start": float, "end": float})
    aligned = words.dropna(subset=["start", "end"])
    spans = pd.IntervalIndex.from_arrays(aligned["start"].round(4), aligned["end"].round(4), closed="left")
    if spans.is_overlapping:
        raise CesuraError(f"The words aligned in {grid} overlap. Run the alignment again.")
    owners = spans.get_indexer((vowels["start"] + vowels["end"]) / 2)
    inside = np.flatnonzero(owners >= 0)
    names = aligned[["recording", "position", "word", "speaker"]].iloc[owners[inside]]
    return names.reset_index(drop=True).join(vowels.iloc[inside].reset_index(drop=True))


def _read_phones(grid: Path) -> textgrid.IntervalTier:
    try:
        tiers = textgrid.TextGrid.fromFile(str(grid)).getList("phones")
    except Exception as error:  # The library fails on a damaged file in many ways, some quoting its text.
        raise CesuraError(f"{grid} is missing or is not a TextGrid. Run the alignment again.") from error
    if len(tiers) != 1 or not isinstance(tiers[0], textgrid.IntervalTier):
        raise CesuraError(f"{grid} needs exactly one interval tier named phones.")
    return tiers[0]
