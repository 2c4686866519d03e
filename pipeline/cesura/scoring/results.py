"""What scoring gives back."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from cesura.boundaries.metrics import f1
from cesura.transcript import Word

WORDS, WEIGHT, WRONG, COST, FOUND, PREDICTED, TRUE = range(7)
"""The columns of a recording's statistics. The last three count boundaries."""

MEASURES = ("wer", "weighted_wer", "boundary_f1")


@dataclass(frozen=True, slots=True)
class Error:
    kind: str
    """substitution, deletion or insertion."""
    reference: str
    hypothesis: str
    cost: float
    reason: str
    recording: str
    position: int
    """How many words of the normalised reference come before it."""
    start: float | None
    """In seconds: of the reference's word there, or else of its caption."""
    context: str
    """The reference's words around it."""


@dataclass(frozen=True)
class RecordingScore:
    id: str
    language: str
    reference_words: tuple[Word, ...] = field(repr=False)
    """Normalised, each with its importance."""
    hypothesis: str = field(repr=False)
    """Normalised."""
    substitutions: int
    deletions: int
    insertions: int
    errors: tuple[Error, ...] = field(repr=False)
    """In spoken order."""
    statistics: np.ndarray = field(repr=False, compare=False)
    """A row for each word of the reference, or one row if it has none."""
    is_missing: bool = False
    """Whether the system has no file for it."""

    @property
    def reference(self) -> str:
        """Normalised."""
        return " ".join(word.text for word in self.reference_words)


@dataclass(frozen=True, repr=False)
class Score:
    """One system's errors, pooled over its recordings."""

    system: str
    recordings: tuple[RecordingScore, ...]
    importance: str
    """Where the weights come from: "model" or "own"."""
    importance_validated: bool
    """Whether the model was tested against people's scores in every recording's language."""
    notes: tuple[str, ...] = ()

    @property
    def wer(self) -> float:
        return float(measures(self._sums)["wer"])

    @property
    def weighted_wer(self) -> float:
        return float(measures(self._sums)["weighted_wer"])

    @property
    def boundary_f1(self) -> float | None:
        """None where the reference or the hypothesis marks no sentences."""
        value = float(measures(self._sums)["boundary_f1"])
        return None if np.isnan(value) else value

    @cached_property
    def errors(self) -> tuple[Error, ...]:
        """The costliest first."""
        found = (error for recording in self.recordings for error in recording.errors)
        return tuple(sorted(found, key=lambda error: -error.cost))

    @property
    def words(self) -> int:
        return int(self._sums[WORDS])

    @property
    def substitutions(self) -> int:
        return sum(recording.substitutions for recording in self.recordings)

    @property
    def deletions(self) -> int:
        return sum(recording.deletions for recording in self.recordings)

    @property
    def insertions(self) -> int:
        return sum(recording.insertions for recording in self.recordings)

    @cached_property
    def _sums(self) -> np.ndarray:
        return sum((recording.statistics.sum(axis=0) for recording in self.recordings), np.zeros(TRUE + 1))

    def __repr__(self) -> str:
        caveat = ", unvalidated" if self.importance == "model" and not self.importance_validated else ""
        return f"<Score of {self.system}: wer {self.wer:.4f}, weighted_wer {self.weighted_wer:.4f}{caveat}>"


def measures(sums: np.ndarray) -> dict[str, np.ndarray]:
    """As in jiwer, a rate's divisor is at least one word, here of the highest importance."""
    return {
        "wer": sums[..., WRONG] / np.maximum(sums[..., WORDS], 1),
        "weighted_wer": sums[..., COST] / np.maximum(sums[..., WEIGHT], 1),
        "boundary_f1": f1(sums[..., FOUND:]),
    }
