"""The record that passes between all stages."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

_APOSTROPHES = str.maketrans("’‘ʼ´`", "'''''")
_SENTENCE_MARKS = frozenset(".!?:;")
_EDGE_MARKS = re.compile(r"^[\W_]+|[\W_]+$")


def clean_text(text: str) -> str:
    """Without the differences that nobody sees: decomposed accents, curly apostrophes and soft hyphens."""
    visible = "".join(character for character in text if unicodedata.category(character) != "Cf")
    return unicodedata.normalize("NFC", visible.translate(_APOSTROPHES))


def plain_form(text: str) -> str:
    """A word without capitals or the marks around it, which could give a boundary away."""
    form = clean_text(text.lower())
    return _EDGE_MARKS.sub("", form) or form


def mark_of(punctuation: str) -> str:
    """What the punctuation after a word amounts to: "?", "." for any other sentence mark, "," or nothing."""
    if "?" in punctuation:
        return "?"
    return "." if not _SENTENCE_MARKS.isdisjoint(punctuation) else "," * ("," in punctuation)


@dataclass(frozen=True, slots=True)
class Word:
    """One spoken word. Times are in seconds, and None is unknown."""

    text: str
    """As typed, without the punctuation around it."""
    speaker: str = ""
    """The transcript's own label for the speaker; empty where it has none."""
    boundary: bool = False
    """Whether a sentence ends after this word."""
    document: str = ""
    """The narrative, article or utterance that models read as one sequence.

    Ids are unique in a corpus, and a document may run on into the next recording. A word with no
    document, such as a heading read aloud, is aligned but never shown to a model or scored.
    """
    start: float | None = None
    end: float | None = None
    importance: float | None = None
    mark: str = ""
    """The punctuation after it, as mark_of gives it."""

    @property
    def form(self) -> str:
        """The only spelling that features may be computed from."""
        return plain_form(self.text)


@dataclass(frozen=True, slots=True)
class Transcript:
    """The words of one recording, in spoken order."""

    id: str
    """Unique in its corpus, and usable as a relative path."""
    language: str
    words: tuple[Word, ...]
    participant: str
    """The person or conversation recorded. Recordings that share it are never split between folds."""
    group: str = ""
    audio: Path | None = None

    def voice(self, word: Word) -> str:
        """A name for whoever says the word that is unique in the corpus."""
        return f"{self.participant}:{word.speaker}" if word.speaker else self.participant


def with_turn_ends(words: Iterable[Word]) -> list[Word]:
    """The last word of a turn ends a sentence, with or without a mark."""
    closed: list[Word] = []
    for _, (*opening, last) in groupby(words, key=lambda word: word.speaker):
        closed += [*opening, replace(last, boundary=True)]
    return closed
