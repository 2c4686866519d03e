"""Translates espeak's phonemes into a dictionary's phones, as learned from the words that both know."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

Phones = tuple[str, ...]

_ROUNDS = 3
_MOST_PHONES_A_PHONEME = 3
_FEWEST_EXAMPLES = 2


@dataclass(frozen=True)
class PhoneMapping:
    rules: dict[Phones, Phones]
    """The phones for a phoneme in one of its contexts."""
    inventory: list[str]

    def translate(self, phonemes: Sequence[str]) -> Phones:
        phones = tuple(phone for contexts in _contexts(phonemes) for phone in self._likeliest(contexts))
        return phones or tuple(map(self._most_alike, phonemes))

    def save(self, path: Path) -> None:
        rules = {" ".join(context): " ".join(phones) for context, phones in self.rules.items()}
        text = json.dumps({"inventory": self.inventory, "rules": rules}, ensure_ascii=False, sort_keys=True)
        path.write_text(f"{text}\n", "utf-8")

    @classmethod
    def load(cls, path: Path) -> "PhoneMapping":
        saved = json.loads(path.read_bytes())
        rules = {
            tuple(context.split(" ")): tuple(phones.split()) for context, phones in saved["rules"].items()
        }
        return cls(rules, saved["inventory"])

    def _likeliest(self, contexts: list[Phones]) -> Phones:
        known = [self.rules[context] for context in contexts if context in self.rules]
        return known[0] if known else (self._most_alike(contexts[-1][0]),)

    def _most_alike(self, phoneme: str) -> str:
        return min(self.inventory, key=lambda phone: (phone[0] != phoneme[0], len({*phone} ^ {*phoneme})))


def learn_mapping(examples: Sequence[tuple[Sequence[str], Phones]]) -> PhoneMapping:
    """`examples` pairs espeak's phonemes for a word with the dictionary's phones."""
    counts: dict[Phones, Counter[Phones]] = {}
    for _ in range(_ROUNDS):
        costs = {
            (context[0], phones): -math.log(count / seen.total())
            for context, seen in counts.items()
            if len(context) == 1
            for phones, count in seen.items()
        }
        counts = defaultdict(Counter)
        for phonemes, phones in examples:
            for contexts, share in zip(
                _contexts(phonemes), _share_out(phonemes, phones, costs), strict=False
            ):
                for context in contexts:
                    counts[context][share] += 1
    rules = {c: seen.most_common(1)[0][0] for c, seen in counts.items() if seen.total() >= _FEWEST_EXAMPLES}
    # A rule that says the same as the one for less context adds nothing.
    needed = {c: phones for c, phones in rules.items() if len(c) == 1 or phones != rules[_shorter(c)]}
    return PhoneMapping(needed, sorted({phone for _, phones in examples for phone in phones}))


def _share_out(
    phonemes: Sequence[str], phones: Phones, costs: dict[tuple[str, Phones], float]
) -> tuple[Phones, ...]:
    """The cheapest way to give each phoneme the next few phones; empty if there is none."""
    best: dict[int, tuple[float, tuple[Phones, ...]]] = {0: (0.0, ())}
    for phoneme in phonemes:
        previous, best = best, {}
        for start, (cost, shares) in previous.items():
            for end in range(start, min(start + _MOST_PHONES_A_PHONEME, len(phones)) + 1):
                share = phones[start:end]
                if (phoneme, share) not in costs:
                    # A pair not seen yet is dear, and less so the more alike it is spelled.
                    unlike = len({*phoneme} ^ {*"".join(share)})
                    costs[phoneme, share] = 6.0 + unlike + 2 * abs(len(share) - 1)
                total = cost + costs[phoneme, share]
                if end not in best or total < best[end][0]:
                    best[end] = (total, (*shares, share))
    return best[len(phones)][1] if len(phones) in best else ()


def _contexts(phonemes: Sequence[str]) -> Iterator[list[Phones]]:
    """Each phoneme with both neighbours, with the next one, and alone."""
    for before, phoneme, after in zip(["", *phonemes], phonemes, [*phonemes[1:], ""], strict=False):
        yield [(before, phoneme, after), (phoneme, after), (phoneme,)]


def _shorter(context: Phones) -> Phones:
    return context[1:] if len(context) == 3 else context[:1]
