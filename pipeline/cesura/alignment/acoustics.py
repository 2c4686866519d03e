"""What aligning needs of an acoustic model, be it MFA's or the bundled network."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from cesura.alignment.phone_mapping import Phones

STATES_A_PHONE = 3

_SCORED_AT_ONCE_FRAMES = 1000
_LOWEST_SCORE = -100.0


@dataclass(frozen=True)
class Stretch:
    """A few seconds whose words, each with its pronunciations, are all known to be said."""

    features: np.ndarray
    words: Sequence[Sequence[Phones]]


@dataclass(frozen=True)
class Placement:
    """One word: which of its pronunciations was said, and the frame at each edge of its phones."""

    pronunciation: int
    edges: tuple[int, ...]


class Acoustics(Protocol):
    phones: set[str]
    haste_cost: float
    """What a phone costs that is too short to have a middle state."""
    handicaps: tuple[float, ...]
    """What a frame of unknown speech costs the search. Each is tried if the one before finds too little."""

    def listen(self, waveform: np.ndarray, sounding: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """One row a frame of each: the features that `place` takes, and the `relative_scores`."""

    def chain(self, phones: Phones) -> list[int]:
        """The columns of the scores for a pronunciation's states, in order."""

    def place(self, stretches: Sequence[Stretch]) -> list[list[Placement] | None]:
        """The words of each of one recording's stretches, or None where they cannot be fitted in."""


def blocks_of(frames: int) -> list[slice]:
    """Scoring a block at a time keeps memory small."""
    firsts = range(0, frames, _SCORED_AT_ONCE_FRAMES)
    return [slice(first, min(frames, first + _SCORED_AT_ONCE_FRAMES)) for first in firsts]


def relative_scores(log_likelihoods: np.ndarray) -> np.ndarray:
    """By frame and column, the log-likelihood less that of the frame's best column, in half precision."""
    relative = log_likelihoods - log_likelihoods.max(axis=1, keepdims=True)
    return np.maximum(relative, _LOWEST_SCORE).astype(np.float16, order="C")
