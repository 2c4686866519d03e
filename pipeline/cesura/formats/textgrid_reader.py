"""Praat's TextGrid, long or short.

Both are read here as one stream of strings and numbers, since Praat (parselmouth) drops the word after an
interval of no length and reads 1,5 as 1, and praatio drops minus signs and fails on times such as 1e-05.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from cesura.formats.source import Source
from cesura.formats.tiers import Tier, from_tiers
from cesura.text_files import read_text
from cesura.transcript import Span, Transcript

_VALUE = re.compile(
    r"""  "(?P<string> [^"]* (?:""[^"]*)* )"
        | (?<![^\s=]) (?P<number> [-+]? (?:\d+\.?\d*|\.\d+) (?:[eE][-+]?\d+)? ) (?!\S)
        | ![^\n]* | \[[^]\n]*\]
    """,
    re.VERBOSE,
)


class _Values:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._matches = (match for match in _VALUE.finditer(source.text) if match.lastgroup)

    def string(self) -> str:
        return self._next("string").replace('""', '"')

    def number(self) -> float:
        return float(self._next("number"))

    def count(self) -> int:
        """Of the items that follow. The times before it are skipped, since intervals may run past them."""
        self.number(), self.number()
        return int(min(self.number(), len(self._source.text)))

    def finish(self) -> None:
        if match := next(self._matches, None):
            raise self._source.error(f"line {self._line(match)} lies past the last interval that it declares")

    def _next(self, kind: str) -> str:
        match = next(self._matches, None)
        if match is None:
            raise self._source.error("it ends before its last interval")
        if match.lastgroup != kind:
            raise self._source.error(f"a {kind} is missing at or before line {self._line(match)}")
        return match[kind]

    def _line(self, match: re.Match[str]) -> int:
        return self._source.text.count("\n", 0, match.start()) + 1


def read_textgrid(source: Source) -> Transcript:
    if not re.match(r'[^"]*"ooTextFile[^"]*"[^"]*"TextGrid"', source.text):
        raise source.error('it is not a TextGrid. In Praat, use "Save as text file"')
    return from_tiers(source, list(_interval_tiers(source)))


def read_intervals(file: Path) -> dict[str, Sequence[tuple[Span, str]]]:
    """The intervals with text of each tier, by its name."""
    source = Source(read_text(file), str(file), file.stem)
    return {tier.name: tier.intervals for tier in _interval_tiers(source)}


def _interval_tiers(source: Source) -> Iterator[Tier]:
    values = _Values(source)
    values.string(), values.string()
    for number in range(1, values.count() + 1):
        has_intervals, name = values.string() == "IntervalTier", values.string()
        entries = [
            (values.number(), values.number() if has_intervals else 0, values.string().strip())
            for _ in range(values.count())
        ]
        if has_intervals:
            place = f'an interval of the tier "{name}"'
            intervals = [(source.span(start, end, place), text) for start, end, text in entries if text]
            yield Tier(name, number, sorted(intervals, key=lambda interval: interval[0]))
    values.finish()
