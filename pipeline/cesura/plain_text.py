"""Words, sentences and speakers from a typed transcript."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from cesura.languages import Language, describe
from cesura.transcript import Word, mark_of, with_turn_ends
from cesura.turns import find_speech, has_label, split_lines, split_turns
from cesura.typed_text import TypedText

_NOTE = re.compile(r"\(\([^()]*\)\)|\[[^][]*\]|(?<![\w$])\((?P<parenthesised>[^()]*)\)(?!\w)")
_PAUSE = re.compile(r"\.{2,}|(?:\. ){2,}\.|…|--+|[—–]")
_LENGTHENING = re.compile(r":{2,}|(?<=[^\W\d_]):(?=[a-zà-ÿ])")
# In a turn with no other sentence mark, even one colon after a letter is a lengthening, as in "e: ela".
_ANY_LENGTHENING = re.compile(r":{2,}|(?<=[^\W\d_]):")
_SINGLE_QUOTES = re.compile(r"(?<!\w)'\w[^']*'(?!\w)")
_STRETCH = "~"
"""Stands in for the colons of a lengthened sound, which end no sentence."""
# "casa,depois" and "casa.Depois" are two words; "20,00", "U.S" and "site.com" are one.
_TOKEN = re.compile(r"\S+?(?=\s|$|(?<=[!?;,:])[^\W\d_]|(?<=[a-zà-ÿ]{2}\.)[A-ZÀ-Ý])")
_DOTTED_ABBREVIATION = re.compile(r"(?:[^\W\d_]\.)+[^\W\d_]|etc", re.IGNORECASE)

_PUNCTUATION = ".!?:;,\"'“”„«»¿¡()[]{}/*_-•"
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
    typed_lines = split_lines(text)
    lines = [line.clean for line in typed_lines]
    first = find_speech(lines, find_title)
    turns = split_turns(typed_lines[first:])
    marked = [word for speaker, speech in turns for _, word in _read_turn(speech, speaker, conventions)]
    return ParsedText(
        # Regrouped, because a listener who only laughs does not end the speaker's turn.
        words=tuple(with_turn_ends(marked)),
        has_sentence_marks=any(word.boundary for word in marked),
        title_lines=sum(map(bool, lines[:first])),
        has_doubtful_title=sum(bool(line) and not has_label(line) for line in lines[:first])
        > _MOST_FREE_TITLE_LINES,
    )


def parse_pieces(pieces: Sequence[str], speaker: str, language: str) -> list[list[Word]]:
    """The words in each piece of one turn. The pieces are read as one text, since a note may span several."""
    typed = [TypedText.of(" ".join(piece.split())) for piece in pieces]
    ends = list(accumulate(len(piece.clean) + 1 for piece in typed))
    words: list[list[Word]] = [[] for _ in pieces]
    for place, word in _read_turn(TypedText.join(typed), speaker, describe(language)):
        words[bisect_right(ends, place)].append(word)
    return words


def _read_turn(speech: TypedText, speaker: str, language: Language) -> list[tuple[int, Word]]:
    """Each word with its place in the speech."""
    # Whatever is not speech is blanked, not removed, so that every word keeps its place in the source.
    spoken = _NOTE.sub(lambda note: _blank(note) if _is_event(note, language) else note[0], speech.clean)
    spoken = _PAUSE.sub(_blank, spoken)
    lengthening = _LENGTHENING if re.search(r"[.!?]", spoken) else _ANY_LENGTHENING
    spoken = lengthening.sub(lambda colons: _STRETCH * len(colons[0]), spoken)
    # An apostrophe with no partner belongs to its word, as in "goin'".
    punctuation = _PUNCTUATION if _SINGLE_QUOTES.search(spoken) else _PUNCTUATION.replace("'", "")
    tokens = list(_TOKEN.finditer(spoken))
    words: list[Word] = []
    spans: list[tuple[int, int]] = []
    for match, following in zip(tokens, [*(token[0] for token in tokens[1:]), ""], strict=False):
        token = match[0]
        if any(map(str.isalnum, token)) or token.strip(_PUNCTUATION) in {"%", "&", "$", "§"}:
            text = _strip_punctuation(token, punctuation)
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
    return [
        (start, replace(word, typed=" ".join(piece.split())))
        for (start, _), word, piece in zip(spans, words, pieces, strict=False)
    ]


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _marked(word: Word, punctuation: str) -> Word:
    mark = mark_of(word.mark + punctuation)
    return replace(word, mark=mark, boundary=mark in (".", "?")) if mark else word


def _is_event(note: re.Match[str], language: Language) -> bool:
    """Single parentheses also hold words that were hard to hear, and those were said."""
    inside = note["parenthesised"]
    if inside is None or re.fullmatch(r"[\d.,]+ ?s(ec|eg)?", inside) or language.events.match(inside):
        return True
    return inside != "I" and not any(map(str.islower, inside))


def _strip_punctuation(token: str, punctuation: str) -> str:
    text = token.strip(punctuation)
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
