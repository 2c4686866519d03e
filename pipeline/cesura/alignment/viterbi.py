"""A Viterbi search that may be "lost": it then passes over words, speech or both, and picks up further on.

Kaldi must place every word and explain every frame, so one departure from the transcript would derail it.
"""

from collections.abc import Sequence

import numba
import numpy as np

from cesura.alignment.acoustics import STATES_A_PHONE

PAUSE = 0
"""The column of the scores that is silence."""

# In the unit of the scores, a natural logarithm of likelihood.
COST_OF_GETTING_LOST = 80.0
_COST_OF_A_SKIPPED_WORD = 1.0

_AFTER_WORD, _AFTER_PAUSE, _AFTER_LOSS, _AFTER_SKIP = range(4)


Chain = Sequence[int]
"""One pronunciation, as the column of the scores for each of its states."""


def flatten(words: Sequence[Sequence[Chain]]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each state's column, each chain's first state, and each chain's word."""
    chains = [chain for word in words for chain in word]
    owners = np.repeat(np.arange(len(words)), [len(word) for word in words])
    return np.concatenate(chains), np.cumsum([0, *map(len, chains)]), owners


@numba.njit(cache=True)
def best_path(
    scores: np.ndarray,
    columns: np.ndarray,
    firsts: np.ndarray,
    owners: np.ndarray,
    haste_cost: float,
    starts_lost: bool,
    is_last: bool,
) -> tuple[np.ndarray, int]:
    """The best path's words, as rows of search.Match's fields, and how many frames it is lost for.

    Gap g lies before word g. A path is in a gap in one of three ways: it has just ended the word before,
    it is in a pause, or it is lost, which scores 0 a frame. For `haste_cost`, a phone skips its middle state.
    """
    frames, gaps = len(scores), owners[-1] + 2
    inside, entered = np.full(len(columns), -np.inf), np.zeros(len(columns), np.int16)
    ended, paused, lost, ready = np.full((4, gaps), -np.inf)
    word_start = np.zeros((frames + 1, gaps), np.int16)
    pause_from, lost_from, ready_from = np.zeros((3, frames + 1, gaps), np.int8)
    score_before, score_after = np.zeros((2, frames + 1, gaps), np.float32)
    if starts_lost:
        lost[0] = 0
    else:
        ended[0] = 0

    for frame in range(frames + 1):
        for gap in range(gaps):
            source = _AFTER_LOSS
            if ended[gap] - COST_OF_GETTING_LOST > lost[gap]:
                lost[gap], source = ended[gap] - COST_OF_GETTING_LOST, _AFTER_WORD
            if gap and lost[gap - 1] - _COST_OF_A_SKIPPED_WORD > lost[gap]:
                lost[gap], source = lost[gap - 1] - _COST_OF_A_SKIPPED_WORD, _AFTER_SKIP
            lost_from[frame, gap] = source
            ready[gap], source = ended[gap], _AFTER_WORD
            if paused[gap] > ready[gap]:
                ready[gap], source = paused[gap], _AFTER_PAUSE
            pause_from[frame, gap] = source
            if frame < frames:
                paused[gap] = ready[gap] + scores[frame, PAUSE]
            if lost[gap] > ready[gap]:
                ready[gap], source = lost[gap], _AFTER_LOSS
            ready_from[frame, gap] = source
            score_before[frame, gap], score_after[frame, gap] = ready[gap], ended[gap]
        if frame == frames:
            break
        ended[:] = -np.inf
        row = scores[frame]
        for chain, word in enumerate(owners):
            before, before_entered = ready[word], np.int16(frame)
            hasty, hasty_entered = -np.inf, before_entered
            for state in range(firsts[chain], firsts[chain + 1]):
                own, own_entered = inside[state], entered[state]
                if state % STATES_A_PHONE == 2 and hasty > before:
                    before, before_entered = hasty, hasty_entered
                hasty, hasty_entered = before - haste_cost, before_entered
                inside[state] = max(own, before) + row[columns[state]]
                entered[state] = before_entered if before > own else own_entered
                before, before_entered = own, own_entered
            last = firsts[chain + 1] - 1
            if inside[last] > ended[word + 1]:
                ended[word + 1], word_start[frame + 1, word + 1] = inside[last], entered[last]

    gap = gaps - 1 if is_last else int(np.argmax(ready))
    frame, way = frames, ready_from[frames, gap]
    rows, count, lost_frames = np.zeros((gaps, 5), np.int64), 0, 0
    while gap > 0 or (frame > 0 and way != _AFTER_WORD):
        if way == _AFTER_WORD:
            start = np.int64(word_start[frame, gap])
            way = ready_from[start, gap - 1]
            score = score_after[frame, gap] - score_before[start, gap - 1]
            rows[count] = gap - 1, start, frame, np.int64(way != _AFTER_LOSS), round(score)
            count, gap, frame = count + 1, gap - 1, start  # type: ignore[assignment]
        elif way == _AFTER_PAUSE:
            frame -= 1
            way = pause_from[frame, gap]
        elif lost_from[frame, gap] == _AFTER_SKIP:
            gap -= 1
        elif lost_from[frame, gap] == _AFTER_WORD:
            way = _AFTER_WORD
        else:
            frame, lost_frames = frame - 1, lost_frames + 1
    return rows[:count][::-1], lost_frames
