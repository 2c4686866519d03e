"""The best places for a sentence's cues and lines to end.

Every way to cut a sentence has a cost, mostly the negative log-likelihood of its breaks, and dynamic
programming finds the least. A cue holds a bounded number of tokens, so the time is linear.
"""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from cesura.formats.caption_style import CaptionStyle
from cesura.formats.caption_times import Lines, reading_seconds
from cesura.formats.caption_tokens import Token

_LEAST_LIKELIHOOD = 2e-4
_GAIN_OF_A_SECOND_OF_PAUSE, _PHRASE_SHARE = 5, 0.8
_CUE_COST, _EMPTY_LINE_COST, _COST_OF_A_SECOND_SHORT = 3, 3, 12
# A line's break disturbs less than a cue's, since both sides of it are in view.
_LINE_BREAK_SHARE = 0.5
# More than any gap between words costs.
_PARTING_COST = 30
_CLOSING_MARK = re.compile(r"[,.;:!?…—–-][\"'”’»)\]]*$")
_OPENING_SIGNS = (">>", "-")


def break_into_cues(tokens: Sequence[Token], style: CaptionStyle) -> Iterator[Lines]:
    openings = [place for place, token in enumerate(tokens) if place == 0 or token.opens_sentence]
    for first, after in pairwise([*openings, len(tokens)]):
        next_start = tokens[after].start if after < len(tokens) else math.inf
        yield from _Sentence(tokens[first:after], next_start, style).best_cues()


class _Sentence:
    """A gap has the place of the token after it."""

    def __init__(self, tokens: Sequence[Token], next_start: float, style: CaptionStyle) -> None:
        self._tokens, self._style = tokens, style
        self._starts = [*(token.start for token in tokens), next_start]
        self._characters = [0, *accumulate(token.length + 1 for token in tokens)]
        self._known_times = [0, *accumulate(token.has_known_start for token in tokens)]
        self._gap_costs = [0, *(_gap_cost(*pair) for pair in pairwise(tokens)), 0]
        self._lines_from = [list(self._lines(first)) for first in range(len(tokens))]

    def best_cues(self) -> list[Lines]:
        count = len(self._tokens)
        # For each gap, the least cost of all that comes before it, and the edges of the last cue's lines.
        best: list[tuple[float, tuple[int, ...]]] = [(0, ()), *[(math.inf, ())] * count]
        for first in range(count):
            for lines_cost, edges in self._layouts(first):
                cost = best[first][0] + lines_cost + self._cue_cost(first, edges[-1])
                if cost < best[edges[-1]][0]:
                    best[edges[-1]] = cost, edges
        cues: list[Lines] = []
        while count:
            edges = best[count][1]
            cues.append([self._tokens[first:after] for first, after in pairwise(edges)])
            count = edges[0]
        return cues[::-1]

    def _lines(self, first: int) -> Iterator[tuple[int, float]]:
        """Where a line can end, and what its empty part costs. A token that fits no line has its own."""
        for after in range(first + 1, len(self._tokens) + 1):
            empty = 1 - (self._characters[after] - self._characters[first] - 1) / self._style.line_length
            if empty < 0 and after > first + 1:
                return
            yield after, _EMPTY_LINE_COST * max(empty, 0) ** 2

    def _layouts(self, first: int) -> Iterator[tuple[float, tuple[int, ...]]]:
        """For each number of lines and each gap that they reach, the best cost and the lines' edges."""
        reached: dict[int, tuple[float, tuple[int, ...]]] = {first: (0, (first,))}
        for _ in range(self._style.lines):
            shorter, reached = reached, {}
            for gap, (cost, edges) in shorter.items():
                if gap == len(self._tokens):
                    continue
                cost += _LINE_BREAK_SHARE * self._gap_costs[gap] * (gap > first)
                for after, line_cost in self._lines_from[gap]:
                    if after not in reached or cost + line_cost < reached[after][0]:
                        reached[after] = cost + line_cost, (*edges, after)
            yield from reached.values()

    def _cue_cost(self, first: int, after: int) -> float:
        start, end = self._starts[first], self._tokens[after - 1].end
        # A slow caption is not cut up for its length alone, at times that are only estimates.
        if end - start > self._style.cue_seconds and self._known_times[after] > self._known_times[first + 1]:
            return math.inf
        # The space after the cue counts, or else every cut would seem to slow fast speech down.
        needed = reading_seconds(self._characters[after] - self._characters[first], self._style)
        short = max(needed - max(self._starts[after] - start, end - start, 0), 0)
        return _CUE_COST + self._gap_costs[after] + _COST_OF_A_SECOND_SHORT * short


def _gap_cost(before: Token, after: Token) -> float:
    is_title = before.text.istitle() and before.word.text.endswith(".")
    opens = before.is_label or is_title or (before.text in _OPENING_SIGNS and before.word is after.word)
    is_loose_mark = after.word is before.word and not any(map(str.isalnum, after.text))
    if opens or is_loose_mark:
        return _PARTING_COST
    word = before.word
    # Readers see the marks, whoever put them there. That of "Dr." is part of its word.
    if _CLOSING_MARK.search(before.text) and not before.text.endswith(word.text):
        return 0
    # The gaps inside a note such as "[door slams]" are no word's.
    if word is after.word:
        return -math.log(_LEAST_LIKELIHOOD)
    likelihood = (word.boundary_probability or 0) + (word.comma_probability or 0)
    cost = -math.log(max(likelihood, _LEAST_LIKELIHOOD))
    cost -= _GAIN_OF_A_SECOND_OF_PAUSE * max(after.start - before.end, 0)
    if word.importance is not None and after.word.importance is not None:
        # Phrases open with light words such as "in the", and close with weighty ones.
        cost *= 1 + _PHRASE_SHARE * (after.word.importance - word.importance)
    return max(cost, 0)
