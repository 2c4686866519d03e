"""Words, sentences and speakers from a typed transcript."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from cesura.languages import Language, describe
from cesura.transcript import Word, mark_of, with_turn_ends
from cesura.typed_text import TypedText

# "10:30" alone may be a word, so it is a time stamp only before a label.
_TIME_STAMP = re.compile(
    r"^\s*(?:\[[\d:.,]+\]|\([\d:.,]+\)|\d+:\d\d(?::\d\d(?:[.,]\d+)?|(?=[\s-]+\*?[A-ZÀ-Ý]\w*:)))\s*(?:-\s+)?"
)
_LABEL = re.compile(
    r"""(?: \*(?P<starred>\w+) :
          | \[(?P<bracketed>[^][]+)\] \s* :(?!:)
          | \[(?!XX)(?P<initials>[A-Z][A-Z\d]{0,2})\]
          | (?P<dashed>[A-Z][A-Z\d]{0,2}) \s+ [-–—] (?=\s)
          | (?P<named>[^\W\d_][\w.'-]* (?:\ [A-ZÀ-Ý\d][\w.'-]*){0,2}) \ ? :(?!:) (?<!\d:(?=\d))
        )\s*""",
    re.VERBOSE,
)
_NOTE = re.compile(r"\(\([^()]*\)\)|\[[^][]*\]|(?<![\w$])\((?P<parenthesised>[^()]*)\)(?!\w)")
_PAUSE = re.compile(r"\.{2,}|(?:\. ){2,}\.|…|--+|[—–]")
_LENGTHENING = re.compile(r":{2,}")
_STRETCH = "~"
"""Stands in for the colons of a lengthened sound, which end no sentence."""
# "casa,depois" and "casa.Depois" are two words; "20,00", "U.S" and "site.com" are one.
_TOKEN = re.compile(r"\S+?(?=\s|$|(?<=[!?;,:])[^\W\d_]|(?<=[a-zà-ÿ]{2}\.)[A-ZÀ-Ý])")
_DOTTED_ABBREVIATION = re.compile(r"(?:[^\W\d_]\.)+[^\W\d_]|etc", re.IGNORECASE)

_PUNCTUATION = ".!?:;,\"'“”„«»¿¡()[]{}/*_-•"
_LONGEST_TITLE_WORDS = 12
_LONGEST_FIELD_WORDS = 4
_MOST_FREE_TITLE_LINES = 2


@dataclass(frozen=True)
class ParsedText:
    words: tuple[Word, ...]
    """The last word of each turn is a boundary, with or without a mark."""
    has_sentence_marks: bool
    title_lines: int
    """How many lines above the speech were left out."""
    has_doubtful_title: bool
    """Whether so many of those lines have no label that they may be speech without its marks."""


def parse_text(text: str, *, language: str, find_title: bool = True) -> ParsedText:
    """The marks . ? ! : and ; end a sentence. A line break does not.

    Without `find_title`, only what stands above a header field or a speaker's label is left out.
    """
    conventions = describe(language)
    typed_lines = [_without_time_stamp(TypedText.of(line)) for line in text.splitlines()]
    lines = [line.clean for line in typed_lines]
    first = _find_speech(lines, conventions, find_title)
    turns = _split_turns(typed_lines[first:])
    marked = [word for speaker, speech in turns for word in _read_turn(speech, speaker, conventions)]
    return ParsedText(
        # Regrouped, because a listener who only laughs does not end the speaker's turn.
        words=tuple(with_turn_ends(marked)),
        has_sentence_marks=any(word.boundary for word in marked),
        title_lines=sum(map(bool, lines[:first])),
        has_doubtful_title=sum(bool(line) and not _LABEL.match(line) for line in lines[:first])
        > _MOST_FREE_TITLE_LINES,
    )


def _without_time_stamp(line: TypedText) -> TypedText:
    stamp = _TIME_STAMP.match(line.clean)
    return line.after(stamp.end() if stamp else 0)


def _find_speech(lines: Sequence[str], language: Language, find_title: bool) -> int:
    """The first line that is not a title. Only in punctuated text does a title stand out by itself."""
    marked = (i for i, line in enumerate(lines) if re.search(r"[.!?](?!\d)", line))
    last_sentence = max(marked, default=0) if find_title else 0
    width = max(map(len, lines), default=0)
    header = _header_lines(lines, language)
    filled = [index for index, line in enumerate(lines) if line]
    for index, following in pairwise(filled):
        may_be_title = index < last_sentence or (index == filled[0] and _LABEL.match(lines[following]))
        if index not in header and not (may_be_title and _is_title(lines[index], lines[index + 1], width)):
            return index
    return filled[-1] if filled else 0


def _header_lines(lines: Sequence[str], language: Language) -> set[int]:
    """The lines such as "Nome: Maria", and those beside them that have the same shape."""
    counts = _count_labels(lines)
    known, alike = set(), set()
    for index, line in enumerate(lines):
        if label := _LABEL.match(line):
            name, value = _name(label), line[label.end() :]
            is_code = re.fullmatch(r"[\d/-]+", value)  # As in "Participante: 007".
            following = "".join(lines[index + 1 : index + 2])
            stands_alone = counts[name] == 1 and (not following or _LABEL.match(following))
            is_short = len(value.split()) <= _LONGEST_FIELD_WORDS and not re.search(r"[.!?…,;]$", value)
            if is_code or name.lower() in language.header_fields:
                known.add(index)
            elif stands_alone and is_short and label.lastgroup == "named" and len(name) > len("INV"):
                alike.add(index)
    fields = known | alike
    blocks = (set(block) for is_field, block in groupby(range(len(lines)), fields.__contains__) if is_field)
    return set().union(*(block for block in blocks if block & known))


def _is_title(line: str, following: str, width: int) -> bool:
    if _LABEL.match(line):
        return False
    if len(line.split()) > _LONGEST_TITLE_WORDS or re.search(r"[.!?…](?!\w)|[,;]$", line):
        return False
    was_not_wrapped = len(line) < width / 2 and not following[:1].islower()
    return not following or bool(_LABEL.match(following)) or was_not_wrapped


def _split_turns(lines: Sequence[TypedText]) -> Iterator[tuple[str, TypedText]]:
    """Each speaker with all that they say until another one speaks."""
    opening = _LABEL.match(lines[0].clean) if lines else None
    counts = _count_labels([line.clean for line in lines])
    takes_turns = any(count > 1 and name[0].isupper() for name, count in counts.items())
    speaker, speech = "", list[TypedText]()
    for line in lines:
        label = _LABEL.match(line.clean)
        if label and _names_a_speaker(label, opening, counts, takes_turns):
            line = line.after(label.end())
            if _name(label) != speaker:
                yield speaker, TypedText.join(speech)
                speaker, speech = _name(label), []
        speech.append(line)
    yield speaker, TypedText.join(speech)


def _names_a_speaker(
    label: re.Match[str], opening: re.Match[str] | None, counts: Counter[str], takes_turns: bool
) -> bool:
    """A line that starts "Resultado:" or "disse:" is speech, unless the text is laid out in turns."""
    name = _name(label)
    if label.lastgroup == "dashed":  # "E - então" may be a word and a dash, but "P - então" is not.
        opens_alike = opening is not None and opening.lastgroup == "dashed" and len(counts) > 1
        return counts[name] > 1 or opens_alike or bool(re.fullmatch(r"[^AEIO]\d*", name))
    if label.lastgroup != "named" or name.isupper():
        return True
    if name[0].isupper():
        return opening is not None or takes_turns
    return opening is not None and _name(opening).islower()


def _count_labels(lines: Sequence[str]) -> Counter[str]:
    return Counter(_name(label) for line in lines if (label := _LABEL.match(line)))


def _name(label: re.Match[str]) -> str:
    return next(filter(None, label.groups()))


def _read_turn(speech: TypedText, speaker: str, language: Language) -> list[Word]:
    # Whatever is not speech is blanked, not removed, so that every word keeps its place in the source.
    spoken = _NOTE.sub(lambda note: _blank(note) if _is_event(note, language) else note[0], speech.clean)
    spoken = _LENGTHENING.sub(lambda colons: _STRETCH * len(colons[0]), _PAUSE.sub(_blank, spoken))
    tokens = list(_TOKEN.finditer(spoken))
    words: list[Word] = []
    spans: list[tuple[int, int]] = []
    for match, following in zip(tokens, [*(token[0] for token in tokens[1:]), ""], strict=False):
        token = match[0]
        if any(map(str.isalnum, token)) or token.strip(_PUNCTUATION) in {"%", "&", "$", "§"}:
            text = _strip_punctuation(token)
            opening, _, marks = token.partition(text)
            if marks.startswith(("-", "/")) or (
                marks.startswith(".") and _is_abbreviation(text, following, words, language)
            ):
                text, marks = text + marks[0], marks[1:]
            start = match.start() + len(opening)
            spans.append((start, start + len(text)))
            words.append(_marked(Word(speech.typed(*spans[-1]), speaker), marks))
        elif words:
            words[-1] = _marked(words[-1], token)

    # An opening quote goes with the word that it touches, and all else with the word before.
    cuts = [speech.clean.rfind(" ", end, start) + 1 or start for (_, end), (start, _) in pairwise(spans)]
    pieces = (speech.typed(*piece) for piece in pairwise([0, *cuts, len(spoken)]))
    return [replace(word, typed=" ".join(piece.split())) for word, piece in zip(words, pieces, strict=False)]


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _marked(word: Word, punctuation: str) -> Word:
    mark = mark_of(word.mark + punctuation)
    return replace(word, mark=mark, boundary=mark in (".", "?")) if mark else word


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
