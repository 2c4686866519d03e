"""When each cue is on the screen: one at a time, in order, and long enough to be read where there is time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from cesura.formats.caption_style import CaptionStyle
from cesura.formats.caption_tokens import Token

Lines = Sequence[Sequence[Token]]

_SHORTEST_READING_SECONDS = 0.8
# Even for words that a recogniser gives no duration.
_SHORTEST_CUE_MS = 100


@dataclass(frozen=True)
class Cue:
    lines: Lines
    start_ms: int
    end_ms: int

    @property
    def characters_a_second(self) -> float:
        return 1000 * _characters(self.lines) / (self.end_ms - self.start_ms)

    @property
    def delay(self) -> float:
        """The seconds by which it follows its speech."""
        return (self.start_ms - _ms(self.lines[0][0].start)) / 1000


def reading_seconds(characters: int, style: CaptionStyle) -> float:
    return max(characters / style.reading_speed, _SHORTEST_READING_SECONDS)


def schedule(texts: Sequence[Lines], style: CaptionStyle) -> list[Cue]:
    """A cue that needs more time stays into the silence after it, and then holds the next one back a little.

    One that is said over the cue before waits for it, and its successors catch up as they can be read.
    """
    said_starts = [_ms(lines[0][0].start) for lines in texts]
    cues, start = [], said_starts[0]
    for lines, said_start, next_said in zip(texts, said_starts, [*said_starts[1:], None], strict=True):
        last = lines[-1][-1]
        read = start + math.ceil(1000 * reading_seconds(_characters(lines), style))
        end = max(_ms(last.end), read)
        next_start = end
        if next_said is not None:
            spoken = start + _ms(last.end) - said_start
            held_back = min(read, max(next_said + math.floor(1000 * style.delay), spoken))
            next_start = max(next_said, held_back, _ms(last.start), start + _SHORTEST_CUE_MS)
        cues.append(Cue(lines, start, min(end, next_start)))
        start = next_start
    return cues


def line_length(line: Sequence[Token]) -> int:
    return sum(token.length + 1 for token in line) - 1


def _characters(lines: Lines) -> int:
    """A line break counts as the space that it replaces."""
    return sum(map(line_length, lines)) + len(lines) - 1


def _ms(seconds: float) -> int:
    return round(seconds * 1000)
