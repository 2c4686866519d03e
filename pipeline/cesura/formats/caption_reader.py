"""SubRip and WebVTT captions."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from cesura.formats import CAPTION_MARKS_NOTE
from cesura.formats.source import Source, counted_notes
from cesura.formats.stretches import Stretch, from_stretches
from cesura.transcript import Span, Transcript
from cesura.turns import split_turns
from cesura.typed_text import TypedText

_TIME = r"(?:\d+:)?\d{1,2}:\d\d[.,]\d{1,3}"
_TIMING = re.compile(rf"^[ \t]*({_TIME})[ \t]*-->[ \t]*({_TIME})(?!\S).*$", re.MULTILINE)
_BROKEN_TIMING = re.compile(
    rf"^[ \t]*(?:\d+:\d\S*[ \t]*-+>|\S*[ \t]*-->[ \t]*\d+:\d|\d+:{_TIME}).*", re.MULTILINE
)
_VTT_REMARK = re.compile(r"(?<=\n\n)(?:NOTE|STYLE|REGION)(?=\s).*(?:\n(?!.*-->).+)*")
_VOICE = re.compile(r"<v(?:\.[^\s>]*)?\s+([^>]*)>")
_WORD_TIME = re.compile(rf"<{_TIME}>")
# Only the tags that players know, since "<script>" may have been said.
_TAG = re.compile(
    rf"<rt>.*?</rt>|</?(?:[ibusvc]|font|lang|ruby|span)(?:[.\s][^<>]*)?>|{_WORD_TIME.pattern}|\{{\\[^{{}}]*\}}",
    re.IGNORECASE,
)
_NEW_SPEAKER = re.compile(r">>|- ?(?=[^\W\d])")
_TOUCHING_SECONDS, _FEWEST_ROLLED_WORDS = 0.05, 3
_LINE_END = "\0"


@dataclass(frozen=True)
class _Cue:
    span: Span
    lines: tuple[tuple[str, str], ...]
    """Each line's voice and text."""
    is_underlined: bool

    @property
    def words(self) -> list[str]:
        return [word for _, text in self.lines for word in text.split()]


def read_captions(source: Source) -> Transcript:
    shown = sorted(_cues(source), key=lambda cue: cue.span[0])
    cues = _without_rolled_words(_without_highlighting(shown))
    repeated = sum(len(cue.words) for cue in shown) - sum(len(cue.words) for cue in cues)
    # Only automatic captions roll, or time their words.
    is_recognised = bool(repeated or _WORD_TIME.search(source.text))
    lines = [Stretch(text, voice, cue.span) for cue in cues for voice, text in cue.lines]
    if not any(line.speaker for line in lines):
        lines = _with_labelled_speakers(lines)
    if not is_recognised:
        lines[:-1] = [replace(a, ends_sentence=bool(_NEW_SPEAKER.match(b.text))) for a, b in pairwise(lines)]
    language = re.match(r"WEBVTT.*(?:\n.+)*?\nLanguage: *(\S+)", source.text)
    transcript = from_stretches(
        source,
        lines,
        is_recognised=is_recognised,
        header_language=language[1] if language else "",
        notes=counted_notes(
            {"word(s) are only shown again by the next caption, and are read once.": repeated}
        ),
    )
    has_marks = any(word.boundary and not word.boundary_source for word in transcript.words)
    return replace(transcript, notes=(*transcript.notes, *[CAPTION_MARKS_NOTE] * has_marks))


def _cues(source: Source) -> Iterator[_Cue]:
    is_vtt = source.text.lstrip().startswith("WEBVTT")
    opening, *parts = _TIMING.split(_VTT_REMARK.sub("", source.text) if is_vtt else source.text)
    for between in [opening, *parts[2::3]]:
        if broken := _BROKEN_TIMING.search(between):
            raise source.error(f'the times in "{broken[0].strip()}" are damaged')
    # A header ends at an empty line, and then only the first caption's name may follow.
    stray = re.sub(r"\A\s*WEBVTT.*(?:\n.+)*", "", opening) if is_vtt else opening
    if (_without_next_name(stray, is_vtt) if parts else stray).strip():
        raise source.error("it has text that belongs to no caption's times")
    for index in range(0, len(parts), 3):
        start, end, text = parts[index : index + 3]
        text = _without_next_name(text, is_vtt) if index + 3 < len(parts) else text
        if orphan := re.search(r"\S\s*\n[ \t]*\n(\d+)[ \t]*$", text, re.MULTILINE):
            raise source.error(f"caption {orphan[1]} has no times")
        span = source.span(_seconds(start), _seconds(end), f"the caption at {start}")
        if lines := tuple(_voiced_lines(text)):
            yield _Cue(span, lines, "<u>" in text)


def _without_next_name(text: str, is_vtt: bool) -> str:
    """The line above a caption's times is its number or, in WebVTT, any name after an empty line."""
    if is_vtt:
        return re.sub(r"\n[ \t]*\n\S.*\n\Z", "", text)
    return re.sub(r"(?:\A|\n)[ \t\ufeff]*\d+[ \t]*\n\Z", "", text)


def _seconds(time: str) -> float:
    parts = reversed(time.replace(",", ".").split(":"))
    return round(sum(float(part) * 60**power for power, part in enumerate(parts)), 3)


def _voiced_lines(text: str) -> Iterator[tuple[str, str]]:
    parts = ["", *_VOICE.split(text)]
    for voice, speech in zip(parts[::2], parts[1::2], strict=True):
        for line in re.split(r"\n|<br ?/?>", _TAG.sub("", speech)):
            if shown := _unescaped(line):
                yield _unescaped(voice), shown


def _unescaped(text: str) -> str:
    """Without its semicolon, "&not" is text."""
    return " ".join(re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), text).split())


def _without_highlighting(cues: Sequence[_Cue]) -> list[_Cue]:
    """Whisper can repeat a caption for each of its words, with that word underlined."""
    kept: list[_Cue] = []
    for index, cue in enumerate(cues):
        before = cues[index - 1]
        is_highlighted = cue.is_underlined or before.is_underlined
        if index and is_highlighted and cue.words == before.words and _touch(before, cue):
            kept[-1] = replace(kept[-1], span=(kept[-1].span[0], cue.span[1]))
        else:
            kept.append(cue)
    return kept


def _without_rolled_words(cues: Sequence[_Cue]) -> Sequence[_Cue]:
    """People repeat themselves too, so words are dropped only where most of the file's captions roll."""
    counts = [_rolled_words(before, cue) for before, cue in pairwise(cues)]
    if sum(counts) < _FEWEST_ROLLED_WORDS or 2 * sum(map(bool, counts)) <= len(counts):
        return cues
    return [_after_words(cue, count) for cue, count in zip(cues, [0, *counts], strict=True)]


def _rolled_words(before: _Cue, cue: _Cue) -> int:
    """How many words at the start of the caption are the last lines of the one before."""
    # A caption with nothing new is a true repetition, unless it is too brief to have been said.
    most = len(cue.words) - (cue.span[1] - cue.span[0] > _TOUCHING_SECONDS)
    for first in range(len(before.lines) if _touch(before, cue) else 0):
        words = replace(before, lines=before.lines[first:]).words
        if len(words) <= most and cue.words[: len(words)] == words:
            return len(words)
    return 0


def _touch(before: _Cue, cue: _Cue) -> bool:
    return cue.span[0] - before.span[1] <= _TOUCHING_SECONDS


def _after_words(cue: _Cue, count: int) -> _Cue:
    lines = []
    for voice, text in cue.lines:
        if words := text.split()[max(count, 0) :]:
            lines.append((voice, " ".join(words)))
        count -= len(text.split())
    return replace(cue, lines=tuple(lines))


def _with_labelled_speakers(lines: Sequence[Stretch]) -> list[Stretch]:
    """Labels such as "INV:" are read as in plain text."""
    turns = split_turns([TypedText.of(line.text + _LINE_END) for line in lines])
    labelled = [
        (speaker, text.strip())
        for speaker, speech in turns
        for text in speech.typed(0, len(speech.clean)).split(_LINE_END)[:-1]
    ]
    return [replace(line, speaker=who, text=text) for line, (who, text) in zip(lines, labelled, strict=True)]
