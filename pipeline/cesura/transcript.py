"""The record that passes between all stages."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise
from pathlib import Path

PERSON, TURN, MODEL = "person", "turn", "model"
CORRECTION, ACCEPTED = "correction", "accepted"

Span = tuple[float, float]
"""A start and an end, in seconds."""

_APOSTROPHES = str.maketrans("’‘ʼ´`", "'''''")
_SENTENCE_MARKS = frozenset(".!?:;")
_LENGTHENING = re.compile(r":{2,}|(?<=[^\W\d_]):")
_EDGE_MARKS = re.compile(r"^[\W_]+|[\W_]+$")


def clean_text(text: str) -> str:
    """Without the differences that nobody sees: decomposed accents, curly apostrophes and soft hyphens."""
    if text.isalnum():
        return unicodedata.normalize("NFC", text)
    visible = "".join(character for character in text if unicodedata.category(character) != "Cf")
    return unicodedata.normalize("NFC", visible.translate(_APOSTROPHES))


def plain_form(text: str) -> str:
    """A word without capitals or the marks around it, which could give a boundary away."""
    form = _LENGTHENING.sub("", clean_text(text.lower())) or text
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
    typed: str = field(default="", compare=False)
    """As typed, with the punctuation and notes around it. Empty where that is just `text`."""
    pause_after: float | None = None
    boundary_probability: float | None = None
    boundary_source: str = ""
    """Who put the boundary here: PERSON, TURN, MODEL, CORRECTION or ACCEPTED. Empty if none, or unknown.

    A CORRECTION may also have taken one away.
    """
    comma_probability: float | None = None
    question_probability: float | None = None
    span: Span | None = None
    """The times of the caption or utterance that holds the word. They are not the word's own."""
    precedes_sound: bool = False
    """Whether the gap after it holds laughter, unclear speech or another speaker, and so is no pause."""
    text_probability: float | None = None
    """Of a boundary, from the words alone."""
    is_settled: bool = False
    """Whether a person or the end of a turn, and not the model, decided if a sentence ends here."""

    @property
    def form(self) -> str:
        """The only spelling that features may be computed from."""
        return plain_form(self.text)

    @property
    def punctuated(self) -> str:
        """As typed, with its mark. A mark that was typed stays, and gets no second one."""
        typed = self.typed or self.text
        # CHAT has markup inside words too, so the text may not be found.
        before, text, after = typed.partition(self.text if self.text in typed else typed.split()[0])
        return before + text + ("" if mark_of(after) or text.endswith(self.mark) else self.mark) + after


@dataclass(frozen=True, slots=True)
class Sentence:
    words: tuple[Word, ...]

    @property
    def text(self) -> str:
        """As typed, on one line."""
        return " ".join(word.typed or word.text for word in self.words)

    @property
    def speaker(self) -> str:
        return self.words[0].speaker

    @property
    def start(self) -> float | None:
        return self.words[0].start

    @property
    def end(self) -> float | None:
        return self.words[-1].end


@dataclass(frozen=True, slots=True)
class Transcript:
    """The words of one recording, in spoken order."""

    id: str
    """Unique in its corpus, and usable as a relative path."""
    language: str
    words: tuple[Word, ...]
    participant: str = ""
    """The person or conversation recorded. Recordings that share it are never split between folds."""
    group: str = ""
    audio: Path | None = None
    notes: tuple[str, ...] = ()
    """What a reader of the results must know, such as that its importance scores are unvalidated."""
    importance_validated: bool = False
    """Whether the scores' model was tested against people's scores in this language."""
    is_segmented: bool = False
    """Whether the file's layout gives every sentence, as CHAT's utterances do."""
    is_recognised: bool = False
    """Whether a recogniser wrote the words. Recognisers drop fillers and repetitions."""
    seconds: float | None = None
    """The length of the recording."""
    phones: tuple[tuple[float, float, str], ...] = field(default=(), repr=False)
    """The start, end and symbol of each aligned phone."""
    chat_source: str = field(default="", compare=False, repr=False)
    """The CHAT file that was read, so that its headers and tiers can be written back."""

    @property
    def sentences(self) -> tuple[Sentence, ...]:
        ends = [
            after for after, word in enumerate(self.words, 1) if word.boundary or after == len(self.words)
        ]
        return tuple(Sentence(self.words[start:end]) for start, end in pairwise([0, *ends]))

    def voice(self, word: Word) -> str:
        """A name for whoever says the word that is unique in the corpus."""
        return f"{self.participant}:{word.speaker}" if word.speaker else self.participant


def with_turn_ends(words: Iterable[Word]) -> list[Word]:
    """The last word of a turn ends a sentence, with or without a mark."""
    closed: list[Word] = []
    for _, (*opening, last) in groupby(words, key=lambda word: word.speaker):
        closed += [*opening, last if last.boundary else replace(last, boundary=True, boundary_source=TURN)]
    return closed
