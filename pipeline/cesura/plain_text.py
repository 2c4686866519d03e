"""Words, sentences and speakers from a typed transcript."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from cesura.languages import LANGUAGES, Language
from cesura.transcript import Word, clean_text

_TIME_STAMP = re.compile(r"^\s*(?:\[[\d:.,]+\]|\([\d:.,]+\)|\d+:\d\d:\d\d(?:[.,]\d+)?)\s*(?:-\s+)?")
_LABEL = re.compile(
    r"""(?: \*(?P<starred>\w+) :
          | \[(?P<bracketed>[^][]+)\] \s* :(?!:)
          | \[(?P<initials>[A-Z][A-Z\d]{0,2})\]
          | (?P<named>[^\W\d_][\w.'-]* (?:\ [A-ZÀ-Ý\d][\w.'-]*){0,2}) \ ? :(?!:) (?<!\d:(?=\d))
        )\s*""",
    re.VERBOSE,
)
_NOTE = re.compile(r"\(\([^()]*\)\)|\[[^][]*\]|(?<![\w$])\((?P<parenthesised>[^()]*)\)(?!\w)")
_PAUSE = re.compile(r"\.{2,}|(?:\. ){2,}\.|…|--+|[—–]")
_LENGTHENING = re.compile(r":{2,}")
# "casa,depois" and "casa.Depois" are two words; "20,00", "U.S" and "site.com" are one.
_MISSING_SPACE = re.compile(r"(?<=[!?;,:])(?=[^\W\d_])|(?<=[a-zà-ÿ]{2}\.)(?=[A-ZÀ-Ý])")
_DOTTED_ABBREVIATION = re.compile(r"(?:[^\W\d_]\.)+[^\W\d_]|etc", re.IGNORECASE)

_SENTENCE_MARKS = frozenset(".!?:;")
_PUNCTUATION = ".!?:;,\"'“”„«»¿¡()[]{}/*_-•"
_LONGEST_TITLE_WORDS = 12


@dataclass(frozen=True)
class ParsedText:
    words: tuple[Word, ...]
    """The last word of each turn is a boundary, with or without a mark."""
    has_sentence_marks: bool
    title_lines: int
    """How many lines above the speech were left out."""


def parse_text(text: str, *, language: str) -> ParsedText:
    """The marks . ? ! : and ; end a sentence. A line break does not."""
    conventions = LANGUAGES[language]
    lines = [_TIME_STAMP.sub("", line).strip() for line in clean_text(text).splitlines()]
    first = _find_speech(lines, conventions)
    turns = _split_turns(lines[first:])
    marked = [word for speaker, speech in turns for word in _read_turn(speech, speaker, conventions)]
    # Regrouped, because a listener who only laughs does not end the speaker's turn.
    words: list[Word] = []
    for _, (*opening, last) in groupby(marked, key=lambda word: word.speaker):
        words += [*opening, replace(last, boundary=True)]
    return ParsedText(
        words=tuple(words),
        has_sentence_marks=any(word.boundary for word in marked),
        title_lines=sum(map(bool, lines[:first])),
    )


def _find_speech(lines: Sequence[str], language: Language) -> int:
    """The first line that is not a title. Only in punctuated text does a title stand out."""
    last_sentence = max((i for i, line in enumerate(lines) if re.search(r"[.!?](?!\d)", line)), default=0)
    width = max(map(len, lines), default=0)
    for index in range(last_sentence):
        if lines[index] and not _is_title(lines[index], lines[index + 1], width, language):
            return index
    return last_sentence


def _is_title(line: str, following: str, width: int, language: Language) -> bool:
    if label := _LABEL.match(line):
        is_code = re.fullmatch(r"[\d/-]+", line[label.end() :])  # As in "Participante: 007".
        return bool(is_code) or _name(label).lower() in language.header_fields
    if len(line.split()) > _LONGEST_TITLE_WORDS or re.search(r"[.!?…](?!\w)|[,;]$", line):
        return False
    was_not_wrapped = len(line) < width / 2 and not following[:1].islower()
    return not following or bool(_LABEL.match(following)) or was_not_wrapped


def _split_turns(lines: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each speaker with all that they say until another one speaks."""
    opening = _LABEL.match(lines[0]) if lines else None
    speaker, speech = "", list[str]()
    for line in lines:
        label = _LABEL.match(line)
        if label and _names_a_speaker(label, opening):
            line = line[label.end() :]
            if _name(label) != speaker:
                yield speaker, " ".join(speech)
                speaker, speech = _name(label), []
        speech.append(line)
    yield speaker, " ".join(speech)


def _names_a_speaker(label: re.Match[str], opening: re.Match[str] | None) -> bool:
    """A line that starts "Resultado:" or "disse:" is speech, unless the text opens with a label like it."""
    name = _name(label)
    if label.lastgroup != "named" or name.isupper():
        return True
    return opening is not None and (name[0].isupper() or _name(opening).islower())


def _name(label: re.Match[str]) -> str:
    return next(filter(None, label.groups()))


def _read_turn(speech: str, speaker: str, language: Language) -> list[Word]:
    speech = _NOTE.sub(lambda note: " " if _is_event(note, language) else note[0], speech)
    tokens = _MISSING_SPACE.sub(" ", _PAUSE.sub(" ", _LENGTHENING.sub("", speech))).split()
    words: list[Word] = []
    for token, following in zip(tokens, [*tokens[1:], ""], strict=False):
        if any(map(str.isalnum, token)) or token.strip(_PUNCTUATION) in {"%", "&", "$", "§"}:
            text = _strip_punctuation(token)
            marks = token.partition(text)[2]
            if _is_abbreviation(text, following, words, language):
                marks = marks.removeprefix(".")
            words.append(Word(text, speaker, boundary=not _SENTENCE_MARKS.isdisjoint(marks)))
        elif words and not _SENTENCE_MARKS.isdisjoint(token):
            words[-1] = replace(words[-1], boundary=True)
    return words


def _is_event(note: re.Match[str], language: Language) -> bool:
    """Single parentheses also hold words that were hard to hear, and those were said."""
    inside = note["parenthesised"]
    return inside is None or not any(map(str.islower, inside)) or bool(language.events.match(inside))


def _strip_punctuation(token: str) -> str:
    text = token.strip(_PUNCTUATION)
    # Brackets that pair up inside a word are part of it.
    if text.count("(") > text.count(")") and f"{text})" in token:
        return f"{text})"
    if text.count(")") > text.count("(") and f"({text}" in token:
        return f"({text}"
    return text


def _is_abbreviation(text: str, following: str, before: Sequence[Word], language: Language) -> bool:
    """Whether a full stop after this word leaves the sentence open."""
    if text.lower() in language.abbreviations:
        return True
    if _DOTTED_ABBREVIATION.fullmatch(text):
        return bool(following) and not following.lstrip(_PUNCTUATION)[:1].isupper()
    # An initial stands between names, as in "Maria J. Silva".
    after_name = bool(before) and not before[-1].boundary and before[-1].text.istitle()
    return len(text) == 1 and text.isupper() and text != "I" and after_name and following[:1].isupper()
