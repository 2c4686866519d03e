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


class Weighed(NamedTuple):
    text: str
    weight: float
    role: str
    """Empty for an ordinary word."""
    speaker: str


def weigh_reference(words: Sequence[Word], lexicon: Lexicon, *, as_given: bool) -> list[Weighed]:
    """The words have their importance. A user's own scores are taken `as_given`, whatever a word's role."""
    weighed = []
    for word, role in zip(words, _roles(words, lexicon), strict=True):
        assert word.importance is not None
        weight = word.importance if as_given or not role else KEY if role in KEY_ROLES else SLIGHT
        weighed.append(Weighed(word.text, weight, role, word.speaker))
    return weighed


def weigh_hypothesis(words: Sequence[Word], lexicon: Lexicon, key_weight: float) -> list[Weighed]:
    """What each word costs if it was never said. No model is asked, so every system pays the same."""
    weighed = []
    for word, role in zip(words, _roles(words, lexicon), strict=True):
        is_slight = role or word.text in lexicon.function_words
        weight = key_weight if role in KEY_ROLES else SLIGHT if is_slight else ORDINARY
        weighed.append(Weighed(word.text, weight, role, word.speaker))
    return weighed


def _roles(words: Sequence[Word], lexicon: Lexicon) -> list[str]:
    roles = [_role_of_form(word.text, lexicon) for word in words]
    for place in _answers(words, roles, lexicon):
        roles[place] = ANSWER
    for place, word in enumerate(words):
        if word.typed.endswith("-") and not roles[place] and not lexicon.knows(word.text):
            roles[place] = FRAGMENT
    for place, (word, following) in enumerate(pairwise(words)):
        if not (word.mark or word.boundary):
            before, after = (word.text, roles[place]), (following.text, roles[place + 1])
            roles[place] = _role_beside(lexicon.key_before, word.text, after) or roles[place]
            roles[place + 1] = _role_beside(lexicon.key_after, following.text, before) or roles[place + 1]
    return roles


def _role_beside(contexts: Contexts, form: str, neighbour: tuple[str, str]) -> str:
    role, neighbours = contexts.get(form, ("", frozenset()))
    return "" if neighbours.isdisjoint(neighbour) else role


@lru_cache(maxsize=2**16)
def _role_of_form(form: str, lexicon: Lexicon) -> str:
    if is_number(form):
        return NUMBER
    if form in lexicon.answers or form in lexicon.backchannels:
        return BACKCHANNEL
    lemma = lexicon.lemma(form)
    role = lexicon.key_words.get(form) or lexicon.key_words.get(lemma, "")
    return role or (CLINICAL if lexicon.clinical_pattern.fullmatch(lemma) else "")


def _answers(words: Sequence[Word], roles: Sequence[str], lexicon: Lexicon) -> Iterator[int]:
    """The places of a "yes" that carries an answer alone. Any other only shows that someone listens."""
    starts = [0, *(after for after, word in enumerate(words[:-1], 1) if word.boundary), len(words)]
    for start, end in pairwise(starts):
        if start == end or any(role != BACKCHANNEL for role in roles[start:end]):
            continue
        mark_before = words[start - 1].mark if start else ""
        neighbours = [*words[max(start - 1, 0) : start], *words[end : end + 1]]
        is_whole_turn = all(word.speaker != words[start].speaker for word in neighbours)
        if mark_before == "?" or (is_whole_turn and mark_before != "."):
            yield from (place for place in range(start, end) if words[place].text in lexicon.answers)
