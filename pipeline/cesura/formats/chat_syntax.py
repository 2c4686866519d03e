"""The records of a CHAT file, and the words of its utterances.

They are parsed here, since rustling (pylangacq) drops fillers and retraced words from its tokens, and even
from its `audible` text drops all that follows an unclosed bracket and every bullet but one.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from urllib.parse import unquote

from cesura.formats.source import Source
from cesura.transcript import Span

BULLET = "\x15"
TYPED_CODE = "[% typed: "
"""Opens a comment with the true spelling of a word that CHAT cannot spell."""

_TOKEN = re.compile(
    r"""  \x15[^\x15]*\x15 | \[[^][]*\]          # a bullet, a code
        | \+\S+ | \([\d:.]+\)                   # a linker or terminator, a pause
        | (?: [^\s[\x15,;(] | \((?![\d:.]+\)) | (?<=\d),(?=\d) )+
        | \S
    """,
    re.VERBOSE,
)
_TIMES = re.compile(r"\x15(?:%\w+:\"[^\"]*\"_)?(\d+)_(\d+)-?\x15")
_TERMINATOR = re.compile(r"[.?!]|\+[./!?\"]*[.?]")
_GROUP_OPENINGS, _GROUP_CLOSINGS = (
    ("<", "‹", "〔", "“", "&{l=", "&{n="),
    (">", "›", "〕", "”", "&}l=", "&}n="),
)
_SOUND = re.compile(r"&[=*]|(?:xxx|yyy|www)$")
_UNSPOKEN = re.compile(r"&[{}]|0(?![\d.,])|\+|\([\d:.]+\)$")
_INNER_MARKUP = re.compile(r"^&[-+~]?|[@$].*|↫[^↫]*↫|\x02[\x01\x02]|[():^ˈˌΫἩ⁇⁎⁑‡„\"]|[.?!]+$")
_GROUP_MARKUP = re.compile(r"[<>‹›〔〕“”]|[⌈⌉⌊⌋]\d?")
_RETRACING = re.compile(r"\[/[/?-]*\]")


@dataclass
class ChatWord:
    text: str
    spelling: str
    """As a %wor tier lists it. It differs from the text only before a TYPED_CODE."""
    tokens: list[str]
    """The word with the codes, pauses and events around it."""
    span: Span | None = None
    """Of the first bullet after it."""
    touches_bullet: bool = False
    precedes_sound: bool = False
    is_tied: bool = False
    """Whether a group or a retracing ties it to the next word."""


@dataclass
class Utterance:
    speaker: str
    main_tier: str
    dependent_tiers: list[str] = field(default_factory=list)
    words: list[ChatWord] = field(default_factory=list)
    terminator: str = ""
    postcodes: list[str] = field(default_factory=list)
    has_precodes: bool = False
    """Whether it opens with a linker or a language code."""
    opens_with_sound: bool = False

    def tier(self, *names: str) -> str | None:
        found = (tier.partition(":") for tier in self.dependent_tiers)
        return next((text for name, _, text in found if name in names), None)


def parse_records(source: Source) -> list[Utterance | str]:
    """Its utterances and headers, which together hold every line."""
    records: list[Utterance | str] = []
    for number, text in _unfolded(source.text):
        if main := re.match(r"\*([^\s:]+):(.*)", text, re.DOTALL):
            records.append(parse_speech(Utterance(main[1], text), main[2], source, number))
        elif text.startswith("%") and records and isinstance(records[-1], Utterance):
            records[-1].dependent_tiers.append(text)
        elif text.startswith(("@", "%")):
            records.append(text)
        else:
            raise source.error(
                f"line {number} is not a header, an utterance such as '*PAR:' or a tier of CHAT"
            )
    return records


def parse_speech(utterance: Utterance, speech: str, source: Source, line: int | None = None) -> Utterance:
    place = f"the utterance on line {line}" if line else "a %wor tier"
    tokens, words = _tokens(speech), utterance.words
    if not {"[", BULLET}.isdisjoint(tokens):
        raise source.error(f"{place} has a bracket or a bullet that is not closed")
    utterance.has_precodes = bool(tokens) and tokens[0].startswith(("+", "[-"))
    leading: list[str] = []
    depth = unbulleted = 0
    for previous, token, following in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
        if token.startswith(BULLET):
            if times := _TIMES.fullmatch(token):
                span = source.span(int(times[1]) / 1000, int(times[2]) / 1000, place)
                for word in words[unbulleted:]:
                    word.span, word.touches_bullet = span, word is words[-1] and bool(spoken_text(previous))
                unbulleted = len(words)
            continue
        if _TERMINATOR.fullmatch(token):
            utterance.terminator = token
            continue
        if token.startswith("[+"):
            utterance.postcodes.append(token)
            continue
        spelling = spoken_text(token)
        text = unquote(following[len(TYPED_CODE) : -1]) if following.startswith(TYPED_CODE) else spelling
        opened, closed = (_count(token, marks) for marks in (_GROUP_OPENINGS, _GROUP_CLOSINGS))
        if text:
            words.append(ChatWord(text, spelling, [*leading, token]))
            leading = []
        elif words and not leading and (depth or not opened):
            words[-1].tokens.append(token)
        else:
            leading.append(token)
        if not text and _SOUND.match(_GROUP_MARKUP.sub("", token)):
            if words:
                words[-1].precedes_sound = True
            else:
                utterance.opens_with_sound = True
        depth += opened - closed
        if words and not leading:
            words[-1].is_tied = depth > 0 or any(map(_RETRACING.fullmatch, words[-1].tokens))
    if words:
        words[-1].tokens += leading
    return utterance


def spoken_text(token: str) -> str:
    """A word without its markup, as "because" for "(be)cau:se@q". Empty for what is not a word."""
    bare = _GROUP_MARKUP.sub("", token)
    if token.startswith("[") or _SOUND.match(bare) or _UNSPOKEN.match(bare):
        return ""
    bare = _INNER_MARKUP.sub("", bare)
    # Arrows and other symbols mark pitch and voice.
    text = "".join(c for c in bare if c.isascii() or unicodedata.category(c) not in ("Sm", "So"))
    return text if any(map(str.isalnum, text)) and not _SOUND.match(text) else ""


def _tokens(speech: str) -> list[str]:
    tokens = [" ".join(token.split()) for token in _TOKEN.findall(speech)]
    # Older files put no space before the terminator.
    last = max((place for place, token in enumerate(tokens) if token[0] not in ("[", BULLET)), default=None)
    if last is not None and (joined := re.fullmatch(rf"([^+]*\w)({_TERMINATOR.pattern})", tokens[last])):
        tokens[last : last + 1] = joined.groups()
    return tokens


def _count(token: str, marks: tuple[str, ...]) -> int:
    return 0 if token.startswith(("[", "+")) else sum(map(token.count, marks))


def _unfolded(text: str) -> Iterator[tuple[int, str]]:
    """Each line with its number, and with the indented lines that continue it."""
    number = 1
    for record in re.split(r"\n(?![ \t])", text):
        if record.strip():
            yield number, record
        number += record.count("\n") + 1
