"""Forced alignment of a short stretch from the scores of its frames, for a model that is not Kaldi's."""

from collections.abc import Sequence

import numba
import numpy as np

from cesura.alignment.acoustics import STATES_A_PHONE, Placement
from cesura.alignment.viterbi import PAUSE, Chain, flatten

# Without a cost, the closure of a stop would pass for a pause, and a slurred phone for other speech.
_COST_OF_A_PAUSE, _COST_OF_OTHER_SPEECH = 8.0, 25.0
_OTHER_SPEECH_SCORE = -3.0

_NO_GAP = -1


def place_words(
    words: Sequence[Sequence[Chain]], scores: np.ndarray, haste_cost: float
) -> list[Placement] | None:
    """One pronunciation of each word; None if they do not fit in.

    A gap may hold a pause, or other speech such as a repeated word that was typed once.
    """
    columns, firsts, owners = flatten(words)
    gap_scores = np.column_stack([scores[:, PAUSE], np.maximum(scores[:, PAUSE], _OTHER_SPEECH_SCORE)])
    gap_costs = np.tile([_COST_OF_A_PAUSE, _COST_OF_OTHER_SPEECH], (len(words) + 1, 1))
    gap_costs[[0, -1]] -= _COST_OF_A_PAUSE
    chains, entries, ends = _best_path(scores, columns, firsts, owners, haste_cost, gap_scores, gap_costs)
    if (chains < 0).any():
        return None
    choices = chains - np.searchsorted(owners, np.arange(len(words)))
    return [
        Placement(choice, (*entries[firsts[chain] : firsts[chain + 1] : STATES_A_PHONE].tolist(), end))
        for chain, choice, end in zip(chains, choices.tolist(), ends.tolist(), strict=True)
    ]


@numba.njit(cache=True)
def _best_path(
    scores: np.ndarray,
    columns: np.ndarray,
    firsts: np.ndarray,
    owners: np.ndarray,
    haste_cost: float,
    gap_scores: np.ndarray,
    gap_costs: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each word's chain or -1, the frame at which each of their states begins, and each word's end.

    Gap g lies before word g. Each kind of gap has a column in `gap_scores` and in `gap_costs`.
    """
    frames, (gaps, kinds) = len(scores), gap_costs.shape
    inside, in_gap = np.full(len(columns), -np.inf), np.full((gaps, kinds), -np.inf)
    ended, ready = np.full(gaps, -np.inf), np.full(gaps, -np.inf)
    ended[0] = 0
    steps = np.zeros((frames, len(columns)), np.int8)
    ending_chain, gap_kind = np.full((2, frames + 1, gaps), _NO_GAP, np.int32)
    gap_goes_on = np.zeros((frames, gaps, kinds), np.bool_)
    for frame in range(frames + 1):
        for gap in range(gaps):
            ready[gap] = ended[gap]
            for kind in range(kinds):
                own, begun = in_gap[gap, kind], ended[gap] - gap_costs[gap, kind]
                if own > ready[gap]:
                    ready[gap], gap_kind[frame, gap] = own, kind
                if frame < frames:
                    gap_goes_on[frame, gap, kind] = own > begun
                    in_gap[gap, kind] = max(own, begun) + gap_scores[frame, kind]
            ended[gap] = -np.inf
        if frame == frames:
            break
        for chain, word in enumerate(owners):
            first, last = firsts[chain], firsts[chain + 1] - 1
            for state in range(last, first - 1, -1):
                best, before = inside[state], inside[state - 1] if state > first else ready[word]
                if before > best:
                    best, steps[frame, state] = before, 1
                if state % STATES_A_PHONE == 2 and inside[state - 2] - haste_cost > best:
                    best, steps[frame, state] = inside[state - 2] - haste_cost, 2
                inside[state] = best + scores[frame, columns[state]]
            if inside[last] > ended[word + 1]:
                ended[word + 1], ending_chain[frame + 1, word + 1] = inside[last], chain

    chains, ends = np.full((2, gaps - 1), -1)
    entries = np.zeros(len(columns), np.int64)
    frame = frames
    for gap in range(gaps - 1, 0, -1):
        kind = gap_kind[frame, gap]
        goes_on = kind != _NO_GAP
        while goes_on:
            frame -= 1
            goes_on = gap_goes_on[frame, gap, kind]
        chain = ending_chain[frame, gap]
        if chain < 0:
            break
        chains[gap - 1], ends[gap - 1] = chain, frame
        state = firsts[chain + 1] - 1
        while state >= firsts[chain]:
            frame -= 1
            entries[state] = frame
            state -= steps[frame, state]
    return chains, entries, ends
