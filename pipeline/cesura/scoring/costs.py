"""What the errors of an alignment cost."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, product, takewhile
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from cesura.corpora.near_names import without_accents
from cesura.scoring.lexicon import Contrasts, Lexicon
from cesura.scoring.normalise import is_number
from cesura.scoring.weights import (
    ANSWER,
    CLINICAL,
    KEY,
    KEY_ROLES,
    NEGATION,
    NUMBER,
    SLIGHT,
    Weighed,
    role_of_form,
)

Column = tuple[int | None, int | None]
"""The places of a reference's word and of the hypothesis's word for it. None is no word."""

UNREADABLE_SHARE = 0.5
"""A misspelling with this share of its letters wrong is as bad as another word."""
_SHAPES = ((1, 1), (1, 0), (0, 1), (1, 2), (2, 1), (1, 3), (3, 1), (2, 2))
_MOST_COLUMNS = 8
"""Longer runs of errors are paired in pieces, so that time stays linear."""
_LONGEST_REPEAT, _SHORTEST_STEM = 4, 4
_ROUNDING = 1e-9
_OPPOSITE, _MISSPELLING, _ORDER, _SAME, _WORD = "opposite", "misspelling", "order", "same", "word"
_PERSON, _TENSE = "person", "tense"


class Step(NamedTuple):
    said: range
    shown: range
    cost: float
    reason: str


@dataclass(frozen=True)
class Aligned:
    said: Sequence[Weighed]
    shown: Sequence[Weighed]
    columns: Sequence[Column]
    is_hit: Sequence[bool]
    """For each column."""


def price_errors(aligned: Aligned, lexicon: Lexicon, key_weight: float) -> Iterator[Step]:
    """WER's alignment pairs wrong words at random, so each run of them is paired again, at the least cost."""
    prices = _Prices(aligned, lexicon, key_weight)
    said_end = shown_end = 0
    for is_hit, group in groupby(zip(aligned.columns, aligned.is_hit, strict=True), key=lambda pair: pair[1]):
        run = [column for column, _ in group]
        for first in range(0, len(run), _MOST_COLUMNS):
            piece = run[first : first + _MOST_COLUMNS]
            said = range(said_end, said_end + sum(place is not None for place, _ in piece))
            shown = range(shown_end, shown_end + sum(place is not None for _, place in piece))
            said_end, shown_end = said.stop, shown.stop
            if not is_hit:
                yield from prices.cheapest(said, shown)


class _Prices:
    def __init__(self, aligned: Aligned, lexicon: Lexicon, key_weight: float) -> None:
        self.said, self.shown, self.lexicon, self.key_weight = (
            aligned.said,
            aligned.shown,
            lexicon,
            key_weight,
        )
        hits = [column for column, is_hit in zip(aligned.columns, aligned.is_hit, strict=True) if is_hit]
        self.said_hits, self.shown_hits = {said for said, _ in hits}, {shown for _, shown in hits}
        moved = list(_moved(aligned, lexicon))
        self.said_moved, self.shown_moved = {said for said, _ in moved}, {shown for _, shown in moved}

    def cheapest(self, said: range, shown: range) -> list[Step]:
        lost = [self._alone(self.said, place, self.said_hits, self.said_moved) for place in said]
        added = [self._alone(self.shown, place, self.shown_hits, self.shown_moved) for place in shown]
        best: dict[tuple[int, int], tuple[float, list[Step]]] = {(0, 0): (0, [])}
        for i, j in product(range(len(said) + 1), range(len(shown) + 1)):
            for back_i, back_j in _SHAPES:
                if back_i > i or back_j > j:
                    continue
                left = range(said.start + i - back_i, said.start + i)
                right = range(shown.start + j - back_j, shown.start + j)
                price = (
                    self._replaced(left, right) if left and right else lost[i - 1] if left else added[j - 1]
                )
                total, steps = best[i - back_i, j - back_j]
                if price is None:
                    continue
                # Contrasts always pair up, though a deletion and an insertion would be cheaper.
                total += 0 if price[1] in (_OPPOSITE, _PERSON, _TENSE) else price[0]
                if (i, j) not in best or total < best[i, j][0] - _ROUNDING:
                    best[i, j] = total, [*steps, Step(left, right, *price)]
        return [step for step in best[len(said), len(shown)][1] if step.reason != _SAME]

    def _alone(
        self, words: Sequence[Weighed], place: int, hits: Container[int | None], moved: Container[int]
    ) -> tuple[float, str]:
        word = words[place]
        if place in moved:
            return _harmless(word.weight), _ORDER
        twins = (*_twins(words, place, self.lexicon), *_echoed(words, place, hits, self.lexicon))
        if any(twin in hits for twin in twins):
            return _harmless(word.weight), "repeat"
        return word.weight, word.role or _WORD

    def _replaced(self, left: range, right: range) -> tuple[float, str] | None:
        """None where several words are not one word in other shape."""
        said, shown = self.said[left.start : left.stop], self.shown[right.start : right.stop]
        share, reason = _difference(
            tuple(word.text for word in said), tuple(word.text for word in shown), self.lexicon
        )
        if reason == _SAME:
            return 0, reason
        share /= UNREADABLE_SHARE
        reason = _WORD if reason == _MISSPELLING and share >= 1 else reason
        if reason == _WORD and len(said) + len(shown) > 2:
            return None
        if reason == _OPPOSITE:
            return self.key_weight, reason
        weight = max(sum(word.weight for word in words) for words in (said, shown))
        if reason in (_PERSON, _TENSE):
            # The word may be light, or key for another reason. What changed is who or when.
            return self.key_weight / KEY, reason
        if reason == _WORD:
            roles = (said[0].role, shown[0].role)
            return weight, next((role for role in KEY_ROLES if role in roles), reason)
        return max(share * weight, _harmless(weight)), reason


def _harmless(weight: float) -> float:
    return SLIGHT * min(weight, 1)


def _moved(aligned: Aligned, lexicon: Lexicon) -> Iterator[tuple[int, int]]:
    """The two places of each word that only stepped over a function word, as in "a half" and "half a"."""
    columns = aligned.columns
    for before, (between, _), after, is_hit in zip(
        columns, columns[1:], columns[2:], aligned.is_hit[1:], strict=False
    ):
        if is_hit and between is not None and aligned.said[between].text in lexicon.function_words:
            for pair in ((*before, *after), (*after, *before)):
                match pair:
                    case (int(said), None, None, int(shown)) if (
                        aligned.said[said].text == aligned.shown[shown].text
                    ):
                        yield said, shown


def _twins(words: Sequence[Weighed], place: int, lexicon: Lexicon) -> Iterator[int]:
    """The places where the speaker says the same again, as in "I don't, I don't" and "no, I don't"."""
    word = words[place]
    around = words[max(place - 2, 0) : place + 3]
    # In "5 5 1", each digit counts.
    if word.role == NUMBER and sum(each.role == NUMBER for each in around) > 2:
        return
    for size in range(1, _LONGEST_REPEAT + 1):
        for twin in (place - size, place + size):
            if 0 <= twin < len(words) and words[twin].text == word.text:
                earlier = min(place, twin)
                is_run = all(_is_repeated(words, first, 1) for first in range(earlier, earlier + size))
                backs = range(min(size, earlier + 1))
                if is_run or any(_is_repeated(words, earlier - back, size) for back in backs):
                    yield twin
    if word.text in lexicon.denials:
        for twin, following in enumerate(words[place + 1 : place + 1 + _LONGEST_REPEAT], place + 1):
            if following.role == NEGATION and following.speaker == word.speaker:
                yield twin
            elif following.text not in lexicon.function_words:
                break


def _echoed(
    words: Sequence[Weighed], place: int, hits: Container[int | None], lexicon: Lexicon
) -> Iterator[int]:
    """The places that give the same answer, as in "yes, I do", "no, I don't" and "não tenho não"."""
    word = words[place]
    if word.role == ANSWER and word.text in lexicon.answers and not word.ends_sentence:
        yield place + 1
    # Without its "not", the rest of "no, I don't" would say the opposite.
    if (
        word.role == NEGATION
        and word.ends_sentence
        and (word.text in lexicon.denials or place - 1 not in hits)
    ):
        before = range(place - 1, max(place - _LONGEST_REPEAT, 0) - 1, -1)
        for twin in takewhile(lambda each: not words[each].ends_sentence, before):
            opens_sentence = twin == 0 or words[twin - 1].ends_sentence
            if opens_sentence and words[twin].text in lexicon.denials:
                yield twin


def _is_repeated(words: Sequence[Weighed], first: int, size: int) -> bool:
    spoken = [(word.text, word.speaker) for word in words[first : first + 2 * size]]
    return spoken[:size] == spoken[size:]


@lru_cache(maxsize=2**16)
def _difference(said: tuple[str, ...], shown: tuple[str, ...], lexicon: Lexicon) -> tuple[float, str]:
    """How far apart they are, from 0 to 1, and in what way."""
    one, other = "".join(said), "".join(shown)
    forms, is_pair = (*said, *shown), len(said) == len(shown) == 1
    if is_pair and one == other:
        return 0, _SAME
    if len(said) == len(shown) == 2:
        is_swapped = said == shown[::-1] and not lexicon.function_words.isdisjoint(said)
        return (0, _ORDER) if is_swapped else (1, _WORD)
    if one != other and any(one in group and other in group for group in lexicon.synonyms):
        return 0, "synonym"
    if any(map(is_number, forms)):
        if (
            is_pair
            and len({re.sub(rf"(?<=\d)(?:{lexicon.ordinal_suffix})$", "", form) for form in forms}) == 1
        ):
            return 0, "spelling"
        # "One twenty" is a way to say 120, but "one two" is no way to say 12.
        parts, whole = (said, other) if len(said) > len(shown) else (shown, one)
        digits = "".join("1" if part == lexicon.one else part for part in parts)
        is_regrouped = digits == whole and (len(parts) > 2 or len(parts[-1]) > 1)
        return (0, "compound") if is_regrouped else (1, _WORD)
    negations = [sum(lexicon.key_words.get(form) == NEGATION for form in side) for side in (said, shown)]
    if negations[0] != negations[1]:
        return 1, _WORD
    if one == other:
        return 0, "compound"
    if is_pair:
        if _are_opposites(one, other, lexicon) or _contrast(one, other, lexicon.opposites, lexicon):
            return 1, _OPPOSITE
        if _contrast(one, other, lexicon.persons, lexicon):
            return 1, _PERSON
        if _respelled(one, lexicon) == _respelled(other, lexicon):
            return 0, "spelling"
        if len({_respelled(lexicon.lemma(form), lexicon) for form in forms}) == 1:
            is_shifted = any(
                bool(tense.fullmatch(one)) != bool(tense.fullmatch(other)) for tense in lexicon.tenses
            )
            return (1, _TENSE) if is_shifted else (0, "inflection")
        # The dictionary lacks most drugs, and many differ by only a few letters.
        is_clinical = all(role_of_form(form, lexicon) == CLINICAL for form in forms)
        if is_clinical and Levenshtein.distance(*(_respelled(form, lexicon) for form in forms)) > 1:
            return 1, _WORD
    # A reader sees through a word that does not exist, but believes one that does.
    if all(map(lexicon.knows, forms)):
        return 1, _WORD
    return Levenshtein.normalized_distance(one, other), _MISSPELLING


def _contrast(one: str, other: str, contrasts: Contrasts, lexicon: Lexicon) -> bool:
    first, second = (contrasts.get(form) or contrasts.get(lexicon.lemma(form)) for form in (one, other))
    return first is not None and second is not None and first[0] == second[0] and first != second


def _are_opposites(one: str, other: str, lexicon: Lexicon) -> bool:
    shares_stem = one[:_SHORTEST_STEM] in other or one[-_SHORTEST_STEM:] in other
    return shares_stem and any(
        len(stem := _without(a, first)) >= _SHORTEST_STEM and stem == _without(b, second)
        for first, second in lexicon.opposite_affixes
        for a, b in ((one, other), (other, one))
    )


def _without(form: str, affix: str) -> str:
    """Empty where the form lacks the affix, which is written as "un-" or "-less"."""
    stem = form.removesuffix(affix[1:]) if affix.startswith("-") else form.removeprefix(affix[:-1])
    return "" if affix and stem == form else stem


@lru_cache(maxsize=2**16)
def _respelled(form: str, lexicon: Lexicon) -> str:
    form = without_accents(form) if lexicon.language else form
    for pattern, replacement in lexicon.spelling_rules:
        form = pattern.sub(replacement, form)
    return form
