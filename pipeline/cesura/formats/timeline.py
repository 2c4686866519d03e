"""When a run of words was said, as far as that is known. No time is ever estimated."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from cesura.errors import CesuraError
from cesura.transcript import Span, Transcript, Word


class Timeline:
    """Runs of words are ranges of their places. A gap has the place of the word after it."""

    def __init__(self, transcript: Transcript) -> None:
        self._id, self._words = transcript.id, transcript.words
        self._earliest = list(_outer_edges(self._words, side=0, unknown=0))
        self._latest = list(_outer_edges(self._words[::-1], side=1, unknown=math.inf))[::-1]

    def require_times(self, kind: str) -> None:
        if not any(word.start is not None or word.span for word in self._words):
            raise CesuraError(
                f"{self._id} has no times, and {kind} needs them. Give its recording with --audio."
            )

    def exact(self, run: range) -> Span | None:
        """From the times of its outer words, or of the captions or utterances that it fills to the edge."""
        start, end = self._edge(run[0], run[0] - 1, side=0), self._edge(run[-1], run[-1] + 1, side=1)
        return None if start is None or end is None else (start, end)

    def bounds(self, run: range) -> Span:
        """The nearest known times between which it was said."""
        words = self._words[run.start : run.stop]
        start, end = min(self._earliest[run.start : run.stop]), max(self._latest[run.start : run.stop])
        if not any(word.start is not None or word.span for word in words) and not start < end < math.inf:
            raise self.untimed(run)
        if end == math.inf:
            end = max([start, *(self._latest[place] for place in run if self._latest[place] < math.inf)])
        return start, max(start, end)

    def around(self, place: int) -> Span:
        """The nearest known times on both sides of one word. After the last of them, the end is infinite."""
        return self._earliest[place], self._latest[place]

    def untimed(self, run: range) -> CesuraError:
        opening = " ".join(self._words[place].text for place in run[:5])
        return CesuraError(f'{self._id} has no times for "{opening}". Give its recording with --audio.')

    def can_cut(self, gap: int) -> bool:
        """Whether a known time lies between the two words."""
        before, after = self._words[gap - 1 : gap + 1]
        if before.speaker != after.speaker or before.span != after.span:
            return True
        return before.end is not None or after.start is not None

    def sentences(self) -> list[range]:
        """A sentence that cannot be parted in time from the next one shares its run."""
        count = len(self._words)
        gaps = (gap for gap in range(1, count) if self._ends_sentence(gap) and self.can_cut(gap))
        return [range(*edges) for edges in pairwise([0, *gaps, count])]

    def _ends_sentence(self, gap: int) -> bool:
        return self._words[gap - 1].boundary or self._words[gap - 1].speaker != self._words[gap].speaker

    def _edge(self, place: int, outside: int, side: int) -> float | None:
        word = self._words[place]
        if (own := (word.start, word.end)[side]) is not None:
            return own
        shares_span = 0 <= outside < len(self._words) and self._words[outside].span == word.span
        return word.span[side] if word.span and not shares_span else None


def _outer_edges(words: Sequence[Word], side: int, unknown: float) -> Iterator[float]:
    """Each word's start, or else the last known time before it. Side 1 is for ends, in reverse."""
    known, span = unknown, None
    for word in words:
        if word.span != span:
            known = word.span[side] if word.span else span[1 - side] if span else known
            span = word.span
        near, far = (word.start, word.end)[side], (word.start, word.end)[1 - side]
        known = known if near is None else near
        yield known
        known = known if far is None else far
