"""How much each word weighs, in a reference and in a hypothesis."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from cesura.scoring.lexicon import Contexts, Lexicon
from cesura.scoring.normalise import is_number
from cesura.transcript import Word

KEY = 3.0
"""A key word weighs about as much as the short clause whose meaning it decides."""
ORDINARY = 0.5
"""The middle of the scale of importance, for a hypothesis's word, which nobody has scored."""
SLIGHT = 0.1
"""The edge of the scale's lowest class."""

NEGATION, NUMBER, UNIT, SIDE, CLINICAL, ANSWER = "negation", "number", "unit", "side", "clinical", "answer"
BACKCHANNEL, FRAGMENT = "backchannel", "fragment"
KEY_ROLES = (NEGATION, NUMBER, ANSWER, UNIT, SIDE, CLINICAL)
_LONGEST_SHORT_REPLY = 2


class Weighed(NamedTuple):
    text: str
    weight: float
    role: str
    """Empty for an ordinary word."""
    speaker: str
    ends_sentence: bool


def weigh_reference(words: Sequence[Word], lexicon: Lexicon, *, as_given: bool) -> list[Weighed]:
    """The words have their importance. A user's own scores are taken `as_given`, whatever a word's role."""
    weighed = []
    for word, role in zip(words, _roles(words, lexicon), strict=True):
        assert word.importance is not None
        weight = word.importance if as_given or not role else KEY if role in KEY_ROLES else SLIGHT
        weighed.append(Weighed(word.text, weight, role, word.speaker, word.boundary))
    return weighed


def weigh_hypothesis(words: Sequence[Word], lexicon: Lexicon, key_weight: float) -> list[Weighed]:
    """What each word costs if it was never said. No model is asked, so every system pays the same."""
    weighed = []
    for word, role in zip(words, _roles(words, lexicon), strict=True):
        is_slight = role or word.text in lexicon.function_words
        weight = key_weight if role in KEY_ROLES else SLIGHT if is_slight else ORDINARY
        weighed.append(Weighed(word.text, weight, role, word.speaker, word.boundary))
    return weighed


def _roles(words: Sequence[Word], lexicon: Lexicon) -> list[str]:
    roles = [role_of_form(word.text, lexicon) for word in words]
    for place, word in enumerate(words):
        if word.typed.endswith("-") and not roles[place] and not lexicon.knows(word.text):
            roles[place] = FRAGMENT
    for place, (word, following) in enumerate(pairwise(words)):
        if not (word.mark or word.boundary):
            before, after = (word.text, roles[place]), (following.text, roles[place + 1])
            roles[place] = _role_beside(lexicon.key_before, word.text, after) or roles[place]
            roles[place + 1] = _role_beside(lexicon.key_after, following.text, before) or roles[place + 1]
            if _is_stutter(word, following):
                roles[place] = FRAGMENT
    for place in _answers(words, roles, lexicon):
        roles[place] = ANSWER
    return roles


def _is_stutter(word: Word, following: Word) -> bool:
    """As in "p-pain" and "head- headache"."""
    is_cut = f"{word.text}-" in word.typed.lower() and not is_number(word.text)
    return is_cut and following.text.startswith(word.text)


def _role_beside(contexts: Contexts, form: str, neighbour: tuple[str, str]) -> str:
    role, neighbours = contexts.get(form, ("", frozenset()))
    return "" if neighbours.isdisjoint(neighbour) else role


@lru_cache(maxsize=2**16)
def role_of_form(form: str, lexicon: Lexicon) -> str:
    if is_number(form):
        return NUMBER
    if form in lexicon.answers or form in lexicon.backchannels:
        return BACKCHANNEL
    lemma = lexicon.lemma(form)
    role = lexicon.key_words.get(form) or lexicon.key_words.get(lemma, "")
    return role or (CLINICAL if lexicon.clinical_pattern.fullmatch(lemma) else "")


def _answers(words: Sequence[Word], roles: Sequence[str], lexicon: Lexicon) -> Iterator[int]:
    """The place of the word that carries each short answer. Any other yes only shows that someone listens."""
    starts = [0, *(after for after, word in enumerate(words[:-1], 1) if word.boundary), len(words)]
    for start, end in pairwise(starts):
        yeses = [place for place in range(start, end) if words[place].text in lexicon.answers]
        others = [place for place in range(start, end) if roles[place] not in (BACKCHANNEL, FRAGMENT)]
        if start == end or len(others) > _LONGEST_SHORT_REPLY or any(roles[place] for place in others):
            continue
        mark_before = words[start - 1].mark if start else ""
        neighbours = [*words[max(start - 1, 0) : start], *words[end : end + 1]]
        is_whole_turn = all(word.speaker != words[start].speaker for word in neighbours)
        is_reply = words[end - 1].mark != "?" and (is_whole_turn or not words[start].speaker)
        if mark_before == "?" and (yeses or is_reply):
            # "Right" is no backchannel after "Which side?"
            if end - start == 1 and words[start].text in lexicon.key_before:
                others = [start]
            yield from yeses[:1] or others[-1:]
        elif is_whole_turn and mark_before != "." and not others:
            yield from yeses[:1]
