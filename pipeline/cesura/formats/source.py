"""What every reader takes, and what every writer gives."""

import math
from dataclasses import dataclass

from cesura.errors import CesuraError
from cesura.languages import detect_language, language_code
from cesura.transcript import Span, plain_form

THREE_LETTER_CODES = {"en": "eng", "pt": "por"}
_HEADER_LANGUAGES = {long: short for short, long in THREE_LETTER_CODES.items()} | {
    "english": "en",
    "portuguese": "pt",
    "und": "",
}


@dataclass(frozen=True)
class Source:
    text: str
    name: str
    """How errors name the file."""
    id: str
    lang: str | None = None
    tiers: tuple[str, ...] = ()

    def error(self, cause: str) -> CesuraError:
        return CesuraError(f"{self.name} cannot be read: {cause}.")

    def language(self, in_header: str, speech: str) -> str:
        """The option's, else the header's, else the text's."""
        code = language_code(in_header)
        return find_language(self.lang or _HEADER_LANGUAGES.get(code, code), speech)

    def span(self, start: float, end: float, place: str) -> Span:
        if not math.isfinite(start + end):
            raise self.error(f"{place} has a time that is not a number")
        if end < start:
            raise self.error(f"{place} ends at {end:g} s, before it starts at {start:g} s")
        return start, end


@dataclass(frozen=True)
class Written:
    text: str
    notes: tuple[str, ...] = ()
    """What the format could not hold."""


def find_language(stated: str | None, text: str) -> str:
    """Empty if it is neither stated nor clear."""
    return language_code(stated or detect_language([plain_form(token) for token in text.split()]) or "")


def counted_notes(counts: dict[str, int]) -> tuple[str, ...]:
    return tuple(f"{count} {note}" for note, count in counts.items() if count)
