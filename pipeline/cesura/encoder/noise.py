"""Disfluencies and recognition errors, injected into fluent text."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

INSERTED = -1

# Chances for each word, at a noise of 1.
_FILLER, _RESTART, _FRAGMENT, _WRONG_WORD, _LOST_WORD, _NO_ACCENT = 0.02, 0.02, 0.005, 0.03, 0.015, 0.15
_LONGEST_RESTART, _FRAGMENT_LETTERS = 3, 3


@dataclass(frozen=True)
class Lexicon:
    """A corpus's distinct forms, then each one without accents, then each one cut short, then fillers."""

    forms: Sequence[str]
    fillers: Sequence[str]

    def entries(self) -> list[str]:
        fragments = (form[:_FRAGMENT_LETTERS] for form in self.forms)
        return [*self.forms, *map(_without_accents, self.forms), *fragments, *self.fillers]


def add_noise(
    entries: np.ndarray,
    is_boundary: np.ndarray,
    noise: np.ndarray,
    lexicon: Lexicon,
    random: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """The noisy text's entries, and for each the place of the word that it stands for, or INSERTED.

    `noise` scales the chances word by word. No word that ends a sentence is lost.
    """
    count, forms = len(entries), len(lexicon.forms)

    def happens(chance: float) -> np.ndarray:
        return random.random(count, np.float32) < chance * noise

    # Half of the wrong words are drawn as often as they are said, and half from all words alike.
    wrong = np.where(
        random.random(count) < 0.5, random.choice(entries, count), random.integers(forms, size=count)
    )
    heard = np.where(happens(_WRONG_WORD), wrong, entries) + forms * happens(_NO_ACCENT)
    kept = np.flatnonzero(~happens(_LOST_WORD) | is_boundary)

    restarts = np.flatnonzero(happens(_RESTART))
    lengths = np.minimum(random.geometric(0.6, len(restarts)), _LONGEST_RESTART)
    fillers = np.flatnonzero(happens(_FILLER if lexicon.fillers else 0))
    fragments = np.flatnonzero(happens(_FRAGMENT))
    # What is said before the word at each place, in this order.
    before = []
    for offset in range(_LONGEST_RESTART):
        restarts, lengths = (
            each[(lengths > offset) & (restarts + offset < count)] for each in (restarts, lengths)
        )
        before.append((restarts, heard[restarts + offset]))
        lengths = np.where(is_boundary[restarts + offset], 0, lengths)
    before.append((fillers, 3 * forms + random.integers(max(len(lexicon.fillers), 1), size=len(fillers))))
    before.append((fragments, 2 * forms + entries[fragments]))

    places, said = (np.concatenate(column) for column in zip(*before, (kept, heard[kept]), strict=True))
    origins = np.r_[np.full(len(places) - len(kept), INSERTED), kept]
    order = np.argsort(places, kind="stable")
    return said[order], origins[order]


def _without_accents(form: str) -> str:
    return "".join(
        letter for letter in unicodedata.normalize("NFD", form) if not unicodedata.combining(letter)
    )
