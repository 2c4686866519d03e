"""A user's transcript, read for analysis."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from cesura.errors import CesuraError
from cesura.formats import READERS, TIERED_SUFFIXES, read_format
from cesura.formats.source import Source, find_language
from cesura.languages import LANGUAGES, detect_language, language_code, likelier_language
from cesura.plain_text import parse_text
from cesura.text_files import read_text
from cesura.transcript import Transcript, Word

# Their markup would be read as speech.
_UNREAD_SUFFIXES = {".csv", ".tsv", ".xml", ".rtf"}
_LONGEST_SENTENCE_WORDS, _WORDS_AN_INNER_MARK, _PUNCTUATED_SHARE, _FEWEST_MARKS = 80, 60, 0.8, 3


def read(path: Path | str, lang: str | None = None, *, tier: str | Sequence[str] | None = None) -> Transcript:
    """The words of a transcript, in the format that its suffix names.

    Its language is empty if it is neither given, nor in the file's header, nor clear. `tier` chooses among
    the tiers of a TextGrid or ELAN file, by name or by number.
    """
    path = Path(path)
    suffix = path.suffix.lower()
    if suffix in _UNREAD_SUFFIXES:
        raise CesuraError(
            f"{path} is a {path.suffix} file. Cesura reads plain text (.txt) and {', '.join(READERS)}."
        )
    tiers = (tier,) if isinstance(tier, str | int) else tier or ()
    return from_source(Source(read_text(path), str(path), path.stem, lang, tuple(map(str, tiers))), suffix)


def from_source(source: Source, suffix: str) -> Transcript:
    if source.tiers and suffix not in TIERED_SUFFIXES:
        raise CesuraError(f"{source.name} has no tiers to choose from, as TextGrid and ELAN files do.")
    if suffix in READERS:
        return read_format(source, suffix)
    return from_text(source.text, source.lang, source.id)


def from_text(text: str, lang: str | None, name: str) -> Transcript:
    language = find_language(lang, text)
    parsed = parse_text(text, language=language)
    is_marked = np.array([word.mark in (".", "?") for word in parsed.words], bool)
    # Where marks are few, a line without one is speech.
    if parsed.title_lines and (
        parsed.has_doubtful_title or not punctuated_throughout(parsed.words, is_marked).any()
    ):
        parsed = parse_text(text, language=language, find_title=False)
    transcript = Transcript(name, language, parsed.words, participant=name)
    if parsed.title_lines:
        note = f"The first {parsed.title_lines} line(s) are taken for a title, and left out."
        return replace(transcript, notes=(note,))
    return transcript


def choose_language(transcript: Transcript, stated: str | None, known: list[str]) -> str:
    """The stated language, the transcript's, or that of its words. It must be one that the model knows."""
    forms = [word.form for word in transcript.words]
    only = known[0] if len(known) == 1 else None
    # Only the described languages can be detected, so a guess says nothing against another one.
    undetectable = only if only not in LANGUAGES else None
    language = stated or undetectable or transcript.language or detect_language(forms) or only
    if language is None:
        raise CesuraError(
            f"The language of {transcript.id} is not clear. Give --lang (or lang=): {_or(known)}."
        )
    language = language_code(language)
    if language not in known:
        raise CesuraError(
            f"The model knows {_or(known)}, but not {language}. `cesura train` makes one for other languages."
        )
    if other := likelier_language(forms, language):
        raise CesuraError(f"{transcript.id} reads as {other}, but its language is given as {language}.")
    return language


def punctuated_throughout(words: Sequence[Word], is_marked: np.ndarray) -> np.ndarray:
    """For each word, whether a person marked all its speaker's sentences, and not just a few of them."""
    speakers, ends_turn = np.array([word.speaker for word in words]), turn_ends(words)
    is_complete = np.zeros(len(words), bool)
    for speaker in set(speakers):
        own = speakers == speaker
        marked, ends = is_marked[own], ends_turn[own]
        lengths = np.diff(np.flatnonzero(marked | ends), prepend=-1)
        inner_marks = (marked & ~ends).sum()
        is_complete[own] = (
            inner_marks * _WORDS_AN_INNER_MARK >= own.sum()
            and lengths[lengths <= _LONGEST_SENTENCE_WORDS].sum() >= _PUNCTUATED_SHARE * own.sum()
            # One or two marks may be strays, unless the text also ends with one.
            and (inner_marks >= _FEWEST_MARKS or marked[-1])
        )
    return is_complete


def turn_ends(words: Sequence[Word]) -> np.ndarray:
    return np.array([word.speaker != following.speaker for word, following in pairwise(words)] + [True])


def _or(languages: list[str]) -> str:
    return " or ".join(languages)
