"""Carrying what is known of one version of a text over to another."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from rapidfuzz.distance import Levenshtein

_LONGEST_RESPELLING_WORDS = 2
_LEAST_SHARED = 0.5


def match_words(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """The new place of each old word that is still there, respelled or not. Empty for unrelated texts."""
    if list(old) == list(new):
        return {place: place for place in range(len(old))}
    blocks = Levenshtein.opcodes(list(old), list(new)).as_list()
    shared = sum(end - start for tag, start, end, _, _ in blocks if tag == "equal")
    if shared < _LEAST_SHARED * min(len(old), len(new)):
        return {}
    places: dict[int, int] = {}
    for tag, start, end, new_start, new_end in blocks:
        if tag == "equal" or (tag == "replace" and end - start <= _LONGEST_RESPELLING_WORDS):
            places.update(zip(range(start, end), range(new_start, new_end), strict=True))
    return places


def carry_gaps(gaps: Mapping[int, bool | None], places: Mapping[int, int]) -> dict[int, bool | None]:
    """A gap has the place of the word before it. One into which a word was put is not carried."""
    carried: dict[int, bool | None] = {}
    for (before, new_before), (after, new_after) in pairwise(places.items()):
        merged = [gaps[gap] for gap in range(before, after) if gap in gaps]
        if merged and new_after == new_before + 1:
            carried[new_before] = any(merged) or merged[-1]
    return carried
