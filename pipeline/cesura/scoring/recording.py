"""One hypothesis against its reference."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

import jiwer
import numpy as np

from cesura.scoring import results
from cesura.scoring.costs import Aligned, Column, Step, price_errors
from cesura.scoring.lexicon import lexicon_of
from cesura.scoring.results import Error, RecordingScore
from cesura.scoring.weights import Weighed, weigh_hypothesis
from cesura.transcript import Word

_CONTEXT_WORDS = 5


@dataclass(frozen=True)
class Reference:
    id: str
    language: str
    words: tuple[Word, ...]
    weighed: Sequence[Weighed]
    key_weight: float
    has_marks: bool
    """Whether it has sentences to score against."""


def score_recording(
    reference: Reference, hypothesis: Sequence[Word] | None, *, has_marks: bool
) -> RecordingScore:
    """A missing hypothesis is an empty one. `has_marks` tells whether the system punctuates at all."""
    words, lexicon = hypothesis or (), lexicon_of(reference.language)
    shown = " ".join(word.text for word in words)
    counted = jiwer.process_words(" ".join(word.text for word in reference.words), shown)
    pairs = list(_columns(counted.alignments[0]))
    aligned = Aligned(
        reference.weighed,
        weigh_hypothesis(words, lexicon, reference.key_weight),
        [column for column, _ in pairs],
        [is_hit for _, is_hit in pairs],
    )
    steps = list(price_errors(aligned, lexicon, reference.key_weight))

    count = len(reference.words)
    statistics = np.zeros((max(count, 1), results.TRUE + 1))
    statistics[:count, results.WORDS] = 1
    statistics[:count, results.WEIGHT] = [word.weight for word in reference.weighed]
    rows = _rows(aligned.columns)
    np.add.at(statistics[:, results.WRONG], rows, np.logical_not(aligned.is_hit))
    for step in steps:
        statistics[min(step.said.start, len(statistics) - 1), results.COST] += step.cost
    if has_marks and reference.has_marks:
        true, predicted = ([word.boundary for word in side] for side in (reference.words, words))
        for row, column in _boundary_outcomes(aligned, rows, true, predicted):
            statistics[row, column] += 1
    return RecordingScore(
        reference.id,
        reference.language,
        reference.words,
        shown,
        counted.substitutions,
        counted.deletions,
        counted.insertions,
        tuple(_as_error(step, reference, words) for step in steps),
        statistics,
        is_missing=hypothesis is None,
    )


def _columns(chunks: Sequence[jiwer.AlignmentChunk]) -> Iterator[tuple[Column, bool]]:
    for chunk in chunks:
        said, shown = (
            range(chunk.ref_start_idx, chunk.ref_end_idx),
            range(chunk.hyp_start_idx, chunk.hyp_end_idx),
        )
        yield from ((column, chunk.type == "equal") for column in zip_longest(said, shown))


def _rows(columns: Sequence[Column]) -> np.ndarray:
    """The reference's word that each column counts for. An insertion counts for the word before it."""
    return np.maximum.accumulate(np.array([said or 0 for said, _ in columns], int))


def _boundary_outcomes(
    aligned: Aligned, rows: np.ndarray, true: Sequence[bool], predicted: Sequence[bool]
) -> Iterator[tuple[int, int]]:
    """Two boundaries agree if they lie between the same two correct words. Each is used once."""
    unmatched: Counter[int] = Counter()
    for (said, shown), is_hit, row in zip(aligned.columns, aligned.is_hit, rows.tolist(), strict=True):
        if is_hit:
            unmatched.clear()
        for place, boundaries, own, other in (
            (said, true, results.TRUE, results.PREDICTED),
            (shown, predicted, results.PREDICTED, results.TRUE),
        ):
            if place is not None and boundaries[place]:
                yield row, own
                if unmatched[other]:
                    unmatched[other] -= 1
                    yield row, results.FOUND
                else:
                    unmatched[own] += 1


def _as_error(step: Step, reference: Reference, hypothesis: Sequence[Word]) -> Error:
    words, said = reference.words, step.said
    around = words[max(said.start - _CONTEXT_WORDS, 0) : said.stop + _CONTEXT_WORDS]
    return Error(
        kind="insertion" if not said else "substitution" if step.shown else "deletion",
        reference=" ".join(words[place].text for place in said),
        hypothesis=" ".join(hypothesis[place].text for place in step.shown),
        cost=step.cost,
        reason=step.reason,
        recording=reference.id,
        position=said.start,
        start=words[min(said.start, len(words) - 1)].start if words else None,
        context=" ".join(word.text for word in around),
    )
