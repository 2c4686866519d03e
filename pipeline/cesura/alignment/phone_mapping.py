"""Translates espeak's phonemes into a dictionary's phones, as learned from the words that both know."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

Phones = tuple[str, ...]

_ROUNDS = 3
_MOST_PHONES_A_PHONEME = 3
_FEWEST_EXAMPLES = 2


class PhoneMapping:
    def __init__(self, examples: Sequence[tuple[Sequence[str], Phones]]) -> None:
        """`examples` pairs espeak's phonemes for a word with the dictionary's phones."""
        self._counts: dict[Phones, Counter[Phones]] = {}
        for _ in range(_ROUNDS):
            counts: dict[Phones, Counter[Phones]] = defaultdict(Counter)
            self._costs = {
                (context[0], phones): -math.log(count / seen.total())
                for context, seen in self._counts.items()
                if len(context) == 1
                for phones, count in seen.items()
            }
            for phonemes, phones in examples:
                for contexts, share in zip(
                    _contexts(phonemes), self._share_out(phonemes, phones), strict=False
                ):
                    for context in contexts:
                        counts[context][share] += 1
            self._counts = dict(counts)
        self._inventory = sorted({phone for _, phones in examples for phone in phones})

    def translate(self, phonemes: Sequence[str]) -> Phones:
        phones = tuple(phone for contexts in _contexts(phonemes) for phone in self._likeliest(contexts))
        return phones or tuple(map(self._most_alike, phonemes))

    def _likeliest(self, contexts: list[Phones]) -> Phones:
        for context in contexts:
            if context in self._counts and self._counts[context].total() >= _FEWEST_EXAMPLES:
                return self._counts[context].most_common(1)[0][0]
        return (self._most_alike(contexts[-1][0]),)

    def _most_alike(self, phoneme: str) -> str:
        return min(self._inventory, key=lambda phone: (phone[0] != phoneme[0], len({*phone} ^ {*phoneme})))

    def _share_out(self, phonemes: Sequence[str], phones: Phones) -> tuple[Phones, ...]:
        """The cheapest way to give each phoneme the next few phones; empty if there is none."""
        best: dict[int, tuple[float, tuple[Phones, ...]]] = {0: (0.0, ())}
        for phoneme in phonemes:
            previous, best = best, {}
            for start, (cost, shares) in previous.items():
                for end in range(start, min(start + _MOST_PHONES_A_PHONEME, len(phones)) + 1):
                    share = phones[start:end]
                    total = cost + self._cost(phoneme, share)
                    if end not in best or total < best[end][0]:
                        best[end] = (total, (*shares, share))
        return best[len(phones)][1] if len(phones) in best else ()

    def _cost(self, phoneme: str, phones: Phones) -> float:
        if (phoneme, phones) not in self._costs:
            # A pair not seen yet is dear, and less so the more alike it is spelled.
            unlike = len({*phoneme} ^ {*"".join(phones)})
            self._costs[phoneme, phones] = 6.0 + unlike + 2 * abs(len(phones) - 1)
        return self._costs[phoneme, phones]


def _contexts(phonemes: Sequence[str]) -> Iterator[list[Phones]]:
    """Each phoneme with both neighbours, with the next one, and alone."""
    for before, phoneme, after in zip(["", *phonemes], phonemes, [*phonemes[1:], ""], strict=False):
        yield [(before, phoneme, after), (phoneme, after), (phoneme,)]
