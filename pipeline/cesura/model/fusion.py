"""Corrects the text's boundary logits with pauses, durations, F0 and intensity.

What a pause means is estimated afresh for each speaker, from where that speaker's pauses fall in the text.
So a reader's pauses decide much, and those of someone who searches for words decide little.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from cesura.model.outputs import sigmoid
from cesura.prosody.columns import VOWEL_FEATURES, VOWEL_MEASURES, vowel_feature

_PAUSE_FLOOR_SECONDS = 0.05
_PAUSE_KNOTS = np.linspace(np.log(_PAUSE_FLOOR_SECONDS), np.log(5), 12)
_ESTIMATION_ROUNDS, _PRIOR_GAPS = 5, 4
_LARGEST_LOGIT = 8
# A word's duration grows as about this power of its letters.
_LENGTH_POWER = 0.7
_ENDING = [VOWEL_FEATURES.index(vowel_feature(s, m)) for s in ("last", "penultimate") for m in VOWEL_MEASURES]
_OPENING = [VOWEL_FEATURES.index(vowel_feature("first", measure)) for measure in VOWEL_MEASURES]


@dataclass(frozen=True)
class Speech:
    """One value for each word of a recording. Unknown ones are NaN."""

    logits: np.ndarray
    """Of a boundary, from the text alone."""
    forms: Sequence[str]
    speakers: np.ndarray
    ends_turn: np.ndarray
    pauses: np.ndarray
    durations: np.ndarray
    vowels: np.ndarray | None
    """The columns VOWEL_FEATURES, where there is audio."""

    @property
    def is_heard(self) -> np.ndarray:
        """Where the pause is unknown, the text decides alone."""
        return ~np.isnan(self.pauses) & ~self.ends_turn


def fuse(weights: Sequence[Any], speech: Speech) -> np.ndarray:
    """`weights` are the two kernels and biases of a network with one hidden layer."""
    kernel, bias, output_kernel, output_bias = map(np.asarray, weights)
    correction = np.tanh(describe_gaps(speech) @ kernel + bias) @ output_kernel + output_bias
    return speech.logits + speech.is_heard * correction[:, 0]


def describe_gaps(speech: Speech) -> np.ndarray:
    """The network's inputs for the gap after each word."""
    logits = np.where(speech.ends_turn, _LARGEST_LOGIT, speech.logits.clip(-_LARGEST_LOGIT, _LARGEST_LOGIT))
    pauses = np.log(np.nan_to_num(speech.pauses) + _PAUSE_FLOOR_SECONDS).clip(max=_PAUSE_KNOTS[-1])
    letters = np.array([max(len(form), 1) for form in speech.forms])
    drawl = np.log(speech.durations.clip(min=0.01)) - _LENGTH_POWER * np.log(letters)
    habits = np.zeros((len(logits), 7))
    for speaker in set(speech.speakers):
        own = speech.speakers == speaker
        if (heard := own & speech.is_heard).any():
            habits[heard] = _pause_habits(pauses[heard], logits[heard])
        if not np.isnan(drawl[own]).all():
            drawl[own] -= np.nanmedian(drawl[own])
    drawl = np.nan_to_num(drawl).clip(-1.5, 1.5)
    pauses = (pauses - _PAUSE_KNOTS[0]) / 2
    belief = sigmoid(logits + 2 * habits[:, 0])

    vowels = np.full((len(logits), len(VOWEL_FEATURES)), np.nan) if speech.vowels is None else speech.vowels
    voice = np.column_stack([vowels[:, _ENDING], _shifted(vowels[:, _OPENING], 1, np.nan)]) / 2
    return np.column_stack(
        [
            logits / 4,
            sigmoid(logits),
            habits,
            *(_shifted(values, step, 0) for values in (pauses, drawl) for step in (-1, 0, 1)),
            *(_shifted(belief, step, 0) for step in (-2, -1, 1, 2)),
            np.nan_to_num(voice),
            ~np.isnan(voice[:, :: len(VOWEL_MEASURES)]),
        ]
    )


def _pause_habits(pauses: np.ndarray, logits: np.ndarray) -> np.ndarray:
    """How each pause compares with this speaker's pauses at boundaries and inside sentences.

    Both distributions are estimated by expectation-maximisation, with the text as the prior.
    """
    nearness = (1 - np.abs(pauses[:, None] - _PAUSE_KNOTS) / np.diff(_PAUSE_KNOTS)[0]).clip(min=0)
    prior = _PRIOR_GAPS * nearness.mean(axis=0)
    evidence = np.zeros(len(pauses))
    for _ in range(_ESTIMATION_ROUNDS):
        belief = sigmoid(logits + evidence)
        at_boundaries, inside = (
            (share @ nearness + prior) / (share.sum() + _PRIOR_GAPS) for share in (belief, 1 - belief)
        )
        evidence = np.log(nearness @ at_boundaries / (nearness @ inside))
    shorter_at_boundaries = nearness @ (np.cumsum(at_boundaries) - at_boundaries / 2)
    longer_inside = nearness @ (np.cumsum(inside[::-1])[::-1] - inside / 2)
    overlap = np.minimum(at_boundaries, inside).sum()
    of_speaker = [overlap, at_boundaries[0], inside[0], min(np.log1p(sigmoid(logits).sum()) / 4, 1)]
    of_gap = [evidence / 2, shorter_at_boundaries, np.log(longer_inside + 1e-3) / 3]
    return np.column_stack([*of_gap, np.tile(of_speaker, (len(pauses), 1))])


def _shifted(values: np.ndarray, step: int, fill: float) -> np.ndarray:
    """For each word, the value of the word that is `step` places on."""
    places = np.arange(len(values)) + step
    shifted = values[places.clip(0, len(values) - 1)]
    shifted[(places < 0) | (places >= len(values))] = fill
    return shifted
