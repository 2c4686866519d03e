"""Forced alignment of a short stretch from the scores of its frames, for a model that is not Kaldi's."""

from collections.abc import Sequence

import numba
import numpy as np

from cesura.alignment.acoustics import STATES_A_PHONE, Placement
from cesura.alignment.viterbi import PAUSE, Chain, flatten

# Without it, the closure of a stop would pass for a pause.
_COST_OF_A_PAUSE = 8.0


def place_words(words: Sequence[Sequence[Chain]], scores: np.ndarray) -> list[Placement] | None:
    """One pronunciation of each word, with or without a pause in each gap; None if they do not fit in."""
    columns, firsts, owners = flatten(words)
    chains, entries, ends = _best_path(scores.astype(np.float32), columns, firsts, owners, _COST_OF_A_PAUSE)
    if (chains < 0).any():
        return None
    choices = chains - np.searchsorted(owners, np.arange(len(words)))
    return [
        Placement(choice, (*entries[firsts[chain] : firsts[chain + 1] : STATES_A_PHONE].tolist(), end))
        for chain, choice, end in zip(chains, choices.tolist(), ends.tolist(), strict=True)
    ]


@numba.njit(cache=True)
def _best_path(
    scores: np.ndarray, columns: np.ndarray, firsts: np.ndarray, owners: np.ndarray, pause_cost: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each word's chain or -1, the frame at which each of their states begins, and each word's end."""
    frames, gaps = len(scores), owners[-1] + 2
    inside = np.full(len(columns), -np.inf)
    ended, paused = np.full((2, gaps), -np.inf)
    ended[0] = paused[0] = 0
    is_entered = np.zeros((frames, len(columns)), np.bool_)
    ending_chain = np.full((frames + 1, gaps), -1, np.int32)
    after_pause, pause_goes_on = np.zeros((2, frames + 1, gaps), np.bool_)
    for frame in range(frames):
        ready = np.maximum(ended, paused)
        for gap in range(gaps):
            after_pause[frame, gap] = paused[gap] > ended[gap]
            begun = ended[gap] - pause_cost * (gap < gaps - 1)
            pause_goes_on[frame, gap] = paused[gap] > begun
            paused[gap] = max(paused[gap], begun) + scores[frame, PAUSE]
        ended[:] = -np.inf
        for chain, word in enumerate(owners):
            before = ready[word]
            for state in range(firsts[chain], firsts[chain + 1]):
                own = inside[state]
                is_entered[frame, state] = before > own
                inside[state] = max(own, before) + scores[frame, columns[state]]
                before = own
            if inside[firsts[chain + 1] - 1] > ended[word + 1]:
                ended[word + 1], ending_chain[frame + 1, word + 1] = inside[firsts[chain + 1] - 1], chain

    chains, ends = np.full((2, gaps - 1), -1)
    entries = np.zeros(len(columns), np.int64)
    frame = frames
    after_pause[frames, gaps - 1] = paused[-1] > ended[-1]
    for gap in range(gaps - 1, 0, -1):
        in_pause = after_pause[frame, gap]
        while in_pause:
            frame -= 1
            in_pause = pause_goes_on[frame, gap]
        chain = ending_chain[frame, gap]
        if chain < 0:
            break
        chains[gap - 1], ends[gap - 1] = chain, frame
        for state in range(firsts[chain + 1] - 1, firsts[chain] - 1, -1):
            frame -= 1
            while not is_entered[frame, state]:
                frame -= 1
            entries[state] = frame
    return chains, entries, ends
