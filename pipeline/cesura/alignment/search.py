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

_CHANCE_SCORE = -2.4  # What the luckiest wrong words get in a frame.
# One drawn-out word can fit very well by chance, so it takes four or more to be sure.
_SURE_SURPLUS, _MOST_SURPLUS_A_WORD = 150.0, 40.0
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
    start, lost, sure = 0, False, 0

    def look(first: int, ahead: int, from_lost: bool) -> tuple[list[Match], int]:
        if first == len(words):
            return [], 0
        chains = flatten(words[first : first + ahead])
        rows, lost_frames = best_path(window, *chains, haste_cost, from_lost, end == frames)
        return [
            Match(first + w, start + a, start + b, bool(on), s) for w, a, b, on, s in rows.tolist()
        ], lost_frames

    while start < frames and _next_position(found[:sure]) < len(words):
        end = min(frames, start + _WINDOW_FRAMES)
        window = scores[start:end].astype(np.float32)
        window = np.maximum(window - np.maximum(window[:, [PAUSE]], -handicap), _WORST_SCORE)
        position = _next_position(found)
        for ahead in (_WORDS_AHEAD, _WORDS_AHEAD_WHEN_LOST):
            matches, lost_frames = look(position, ahead, lost)
            if lost_frames < min(_LOST_FRAMES, len(window) // 3) or position + ahead >= len(words):
                break
        if not _sure_part(matches, handicap).stop:
            # Long untranscribed speech draws the search on by chance, so it goes back to where it was sure.
            again, _ = look(_next_position(found[:sure]), _WORDS_AHEAD_WHEN_LOST, True)
            if (part := _sure_part(again, handicap)).stop:
                position, matches = again[part.start].position, again[part.start :]
                found = [match for match in found if match.position < position]
        if end == frames:
            return found + matches
        runs = _without_chance_runs(matches, position, _next_position(matches))
        if trusted := [match for run in runs for match in run if match.end <= start + _TRUSTED_FRAMES]:
            kept = matches[: matches.index(trusted[-1]) + 1]
            if count := min(len(kept), _sure_part(matches, handicap).stop):
                sure = len(found) + count
            found += kept
            start, lost = trusted[-1].end, False
        else:
            lost = lost or lost_frames > 0
            start += _TRUSTED_FRAMES // 2
    return found


def _next_position(matches: Sequence[Match]) -> int:
    return matches[-1].position + 1 if matches else 0


def _sure_part(matches: Sequence[Match], handicap: float) -> slice:
    """From the first to the last run that fits far too well for chance. Its stop is 0 if there is none."""
    first, after, run_first, surplus = 0, 0, 0, 0.0
    for index, match in enumerate(matches):
        if not match.follows_on:
            run_first, surplus = index, 0
        own = match.score - (handicap + _CHANCE_SCORE) * (match.end - match.start)
        surplus = max(0, min(surplus, _SURE_SURPLUS) + min(own, _MOST_SURPLUS_A_WORD))
        if surplus > _SURE_SURPLUS:
            first, after = first if after else run_first, index + 1
    return slice(first, after)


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
