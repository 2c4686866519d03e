"""SubRip and WebVTT captions.

webvtt-py finds the cues, but not their tags, since it drops whatever follows a "<" that was typed as text.
"""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import webvtt

from cesura.formats.source import Source, counted_notes
from cesura.formats.stretches import Stretch, from_stretches
from cesura.transcript import Span, Transcript
from cesura.turns import split_turns
from cesura.typed_text import TypedText

_TIME = r"(?:\d+:)?\d{1,2}:\d\d[.,]\d{1,3}"
_TIMING_AS_TEXT = re.compile(rf"\s*(?:\d+:\d\S*\s*-+>|\S*\s*-->\s*\d+:\d|\d+:{_TIME})")
_NUMBER_WITHOUT_TIMES = re.compile(r"^(?!.*-->).*\S.*\n\s*\n(\d+)[ \t]*$(?!\s*.*-->)", re.MULTILINE)
_TEXT_JOINED_TO_TIMES = re.compile(rf"^.*\d[ \t]*-->[ \t]*{_TIME}(?!\d)\S.*", re.MULTILINE)
_SHORT_FRACTION = re.compile(r"(?:^|-->)[ \t]*\d+:\d+:\d+[.,](\d\d?)\b", re.MULTILINE)
_SPACES_BEFORE_NAME = re.compile(r"^[ \t]+(?=\n\S.*\n.*-->)", re.MULTILINE)
_VOICE = re.compile(r"<v(?:\.[^\s>]*)?\s+([^>]*)>")
_WORD_TIME = re.compile(rf"<{_TIME}>")
# Only the tags that players know, since "<script>" may have been said.
_TAG = re.compile(
    rf"<rt>.*?</rt>|</?(?:[ibusvc]|font|lang|ruby|span)(?:[.\s][^<>]*)?>|{_WORD_TIME.pattern}|\{{\\[^{{}}]*\}}",
    re.IGNORECASE,
)
_NEW_SPEAKER = re.compile(r">>|- ?(?=[^\W\d])")
_TOUCHING_SECONDS, _FEWEST_ROLLED_WORDS = 0.05, 3
_LINE_END, _HIDDEN_BRACKET = "\0", "\uffff"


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
    captions = _parsed(source)
    shown = sorted(_cues(source, captions), key=lambda cue: cue.span[0])
    cues = _without_rolled_words(_without_highlighting(shown))
    repeated = sum(len(cue.words) for cue in shown) - sum(len(cue.words) for cue in cues)
    # Only automatic captions roll, or time their words.
    is_recognised = bool(repeated or _WORD_TIME.search(source.text))
    lines = [Stretch(text, voice, cue.span) for cue in cues for voice, text in cue.lines]
    if not any(line.speaker for line in lines):
        lines = _with_labelled_speakers(lines)
    if not is_recognised:
        lines[:-1] = [replace(a, ends_sentence=bool(_NEW_SPEAKER.match(b.text))) for a, b in pairwise(lines)]
    language = re.search(r"^Language: *(\S+)", "\n".join(captions.metadata), re.MULTILINE)
    return from_stretches(
        source,
        lines,
        is_recognised=is_recognised,
        # A recogniser's plain captions look just like a person's.
        ignores_marks=True,
        header_language=language[1] if language else "",
        notes=counted_notes(
            {"word(s) are only shown again by the next caption, and are read once.": repeated}
        ),
    )


def _parsed(source: Source) -> webvtt.WebVTT:
    # Files that were joined have byte order marks inside.
    text = source.text.replace("\ufeff", "").lstrip() or "WEBVTT"
    if text.startswith("WEBVTT"):
        # After a line of spaces, a cue's name would be speech of the cue before.
        captions = webvtt.from_string(_SPACES_BEFORE_NAME.sub("", text))
    else:
        # The library wants the first caption numbered, reads ",5" as 5 ms, and takes out tags in its own way.
        text = re.sub(r"\A(?=.*-->)", "1\n", text).replace("<", _HIDDEN_BRACKET)
        text = _SHORT_FRACTION.sub(lambda time: time[0] + "0" * (3 - len(time[1])), text)
        try:
            captions = webvtt.from_string(text, format="srt")
        except webvtt.MalformedFileError:
            raise source.error("it starts with no caption's times") from None
        for caption in captions.captions:
            caption.raw_text = caption.text.replace(_HIDDEN_BRACKET, "<")
    _require_all_read(source, captions)
    return captions


def _require_all_read(source: Source, captions: webvtt.WebVTT) -> None:
    """The library skips a damaged caption, or takes it for more text of the one before."""
    for issue in captions.parse_issues:
        is_speech = "".join(issue.lines).strip() and not re.match(r"(STYLE|REGION)\s*$", issue.lines[0])
        if is_speech and not issue.message.startswith("Cue without text"):
            raise source.error(f'the times of "{" ".join(issue.lines).strip()}" are missing or damaged')
    for line in [*captions.metadata, *(line for caption in captions.captions for line in caption.lines)]:
        if _TIMING_AS_TEXT.match(line):
            raise source.error(f'the times in "{line.strip()}" are damaged')
    if joined := _TEXT_JOINED_TO_TIMES.search(source.text):
        raise source.error(f'the times in "{joined[0].strip()}" are damaged')
    if orphan := _NUMBER_WITHOUT_TIMES.search(source.text):
        raise source.error(f"caption {orphan[1]} has no times")


def _cues(source: Source, captions: webvtt.WebVTT) -> Iterator[_Cue]:
    for caption in captions.captions:
        start, end = caption.start_in_milliseconds / 1000, caption.end_in_milliseconds / 1000
        span = source.span(start, end, f"the caption at {caption.start}")
        if lines := tuple(_voiced_lines(caption.raw_text)):
            yield _Cue(span, lines, "<u>" in caption.raw_text)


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
