"""Finds roughly where each word is said, if it is, in a recording of any length."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cesura.alignment.viterbi import COST_OF_GETTING_LOST, PAUSE, Chain, best_path, flatten

_WINDOW_FRAMES = 3000
_TRUSTED_FRAMES = 2000  # The end of a window has not yet heard what follows.
_WORDS_AHEAD, _WORDS_AHEAD_WHEN_LOST = 160, 2000
_LOST_FRAMES = 1000

_WORST_SCORE = -10.0
_FEWEST_WORDS_A_BREAK = 30

_CHANCE_RUN_WORDS = 3
_CONVINCING_SHARE = 0.5
_CONVINCING_RUN_WORDS = 25
_TIMES_CHANCE = 2.0


@dataclass(frozen=True)
class Match:
    position: int
    start: int
    end: int
    follows_on: bool
    """Whether nothing but a pause parts it from the word before."""
    score: int
    """How much better than unknown speech it fits."""


def find_words(
    words: Sequence[Sequence[Chain]], scores: np.ndarray, handicaps: Sequence[float], haste_cost: float
) -> list[Match]:
    """The words that are said; none if the transcript is not this recording's.

    `scores` holds, by frame and state, the log-likelihood less that of the frame's best state. Unknown speech
    may take the best state in each frame, so it is handicapped against real words.
    """
    attempts = []
    for handicap in handicaps:
        matches = _search(words, scores, handicap, haste_cost)
        attempts.append(found := _convincing(matches, len(words)))
        # A transcript departs from the speech here and there; a poor fit breaks it everywhere.
        if found and _count_breaks(matches, len(words)) * _FEWEST_WORDS_A_BREAK <= len(found):
            break
    best = max(attempts, key=len)
    if best is attempts[0]:
        return best
    # So lenient a search also finds some wrong words. The same words in reverse order show how many.
    by_chance = _evidence(_search(words[::-1], scores, handicap, haste_cost))
    is_real = _evidence(matches) > _TIMES_CHANCE * max(by_chance, COST_OF_GETTING_LOST)
    return best if is_real else attempts[0]


def _convincing(matches: Sequence[Match], words: int) -> list[Match]:
    """Another recording's transcript fits here and there by chance, but never for long."""
    runs = _without_chance_runs(matches, 0, words)
    found = [match for run in runs for match in run]
    has_long_run = any(len(run) >= _CONVINCING_RUN_WORDS for run in runs)
    return found if has_long_run or len(found) > _CONVINCING_SHARE * words else []


def _count_breaks(matches: Sequence[Match], words: int) -> int:
    return sum(not match.follows_on for match in matches) + (matches[-1].position < words - 1)


def _evidence(matches: Sequence[Match]) -> float:
    return sum(match.score - COST_OF_GETTING_LOST * (not match.follows_on) for match in matches)


def _search(
    words: Sequence[Sequence[Chain]], scores: np.ndarray, handicap: float, haste_cost: float
) -> list[Match]:
    """Window by window, so that memory does not grow with the recording."""
    frames = len(scores)
    found: list[Match] = []
    start, position, lost = 0, 0, False
    while start < frames and position < len(words):
        end = min(frames, start + _WINDOW_FRAMES)
        window = scores[start:end].astype(np.float32)
        window = np.maximum(window - np.maximum(window[:, [PAUSE]], -handicap), _WORST_SCORE)
        for ahead in (_WORDS_AHEAD, _WORDS_AHEAD_WHEN_LOST):
            chains = flatten(words[position : position + ahead])
            rows, lost_frames = best_path(window, *chains, haste_cost, lost, end == frames)
            if lost_frames < min(_LOST_FRAMES, len(window) // 3) or position + ahead >= len(words):
                break
        matches = [Match(position + w, start + a, start + b, bool(on), s) for w, a, b, on, s in rows.tolist()]
        if end == frames:
            return found + matches
        # The search never goes back, so it must not move on to a word that fitted by chance.
        runs = _without_chance_runs(matches, position, matches[-1].position + 1) if matches else []
        if trusted := [match for run in runs for match in run if match.end <= start + _TRUSTED_FRAMES]:
            found += matches[: matches.index(trusted[-1]) + 1]
            start, position, lost = trusted[-1].end, trusted[-1].position + 1, False
        else:
            lost = lost or lost_frames > 0
            start += _TRUSTED_FRAMES // 2
    return found


def _without_chance_runs(matches: Sequence[Match], first: int, after: int) -> list[list[Match]]:
    """The unbroken runs among words `first` up to `after`, less those that may fit by chance.

    The more words a run skips, the more it had to choose from, and so the longer it must be.
    """
    runs: list[list[Match]] = []
    for match in matches:
        if not (runs and match.follows_on):
            runs.append([])
        runs[-1].append(match)
    kept = []
    for run, following in zip(runs, [*(run[0].position for run in runs[1:]), after], strict=False):
        skipped = following - first - len(run)
        if len(run) > min(skipped, _CHANCE_RUN_WORDS + math.log2(1 + skipped)):
            kept.append(run)
            first = run[-1].position + 1
    return kept
