"""Captions with a cue for each sentence."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from webvtt import Caption, Timestamp, WebVTT, escape

from cesura.formats.source import Written, counted_notes
from cesura.formats.timeline import Timeline
from cesura.transcript import Span, Transcript, Word
from cesura.turns import has_label

_LINE_CHARACTERS, _CUE_LINES = 42, 2
# So that evenness decides between gaps that are all unlikely.
_LEAST_LIKELIHOOD = 0.01


@dataclass(frozen=True)
class _Cue:
    span: Span
    speaker: str
    lines: Sequence[str]


def write_srt(transcript: Transcript) -> Written:
    cues, notes = _cues(transcript, _label)
    # The library takes WebVTT's cue text, and unescapes it for SRT.
    captions = [_caption(cue.span, escape(_srt_text(cue.lines))) for cue in cues]
    return Written(WebVTT(captions=captions).to_string("srt"), notes)


def write_vtt(transcript: Transcript) -> Written:
    cues, notes = _cues(transcript, lambda _: "")
    return Written(WebVTT(captions=[_caption(cue.span, _vtt_text(cue)) for cue in cues]).content, notes)


def _cues(transcript: Transcript, label: Callable[[str], str]) -> tuple[list[_Cue], tuple[str, ...]]:
    words, timeline = transcript.words, Timeline(transcript)
    timeline.require_times("a caption")
    texts = [word.typed or word.text for word in words]
    for place, word in enumerate(words):
        if word.speaker and (place == 0 or word.speaker != words[place - 1].speaker):
            texts[place] = label(word.speaker) + texts[place]
    runs = [run for sentence in timeline.sentences() for run in _split(sentence, words, texts, timeline)]
    cues = [
        _Cue(timeline.bounds(run), words[run[0]].speaker, _lines(texts[run.start : run.stop])) for run in runs
    ]
    notes = {
        "sentence(s) end inside a caption, since no time is known there.": sum(
            words[place].boundary for run in runs for place in run[:-1]
        ),
        "caption(s) are too long, since no time is known inside them.": sum(not _fits(c.lines) for c in cues),
        "caption(s) start or end with an untimed word, and take the nearest known time.": sum(
            timeline.exact(run) is None for run in runs
        ),
    }
    # Players need them in order, which overlapping speakers may not be.
    return sorted(cues, key=lambda cue: cue.span[0]), counted_notes(notes)


def _split(
    sentence: range, words: Sequence[Word], texts: Sequence[str], timeline: Timeline
) -> Iterator[range]:
    waiting = [sentence]
    while waiting:
        run = waiting.pop()
        is_short = _fits(_lines(texts[run.start : run.stop]))
        gaps = [] if is_short else [gap for gap in run[1:] if timeline.can_cut(gap)]
        if gaps:
            gap = max(gaps, key=lambda gap: _merit(words[gap - 1], gap - run.start, run.stop - gap))
            waiting += [range(gap, run.stop), range(run.start, gap)]
        else:
            yield run


def _merit(before: Word, words_before: int, words_after: int) -> float:
    """How likely a break is after the word. It counts for less near an end, to leave no word alone."""
    likelihood = (before.boundary_probability or 0) + (before.comma_probability or 0)
    return (max(likelihood, before.mark == ",") + _LEAST_LIKELIHOOD) * min(words_before, words_after) ** 0.5


def _lines(texts: Sequence[str]) -> list[str]:
    """As few as will do. Two lines are made even."""
    tokens = " ".join(texts).split()
    lines = tokens[:1]
    for token in tokens[1:]:
        if len(lines[-1]) + 1 + len(token) <= _LINE_CHARACTERS:
            lines[-1] += f" {token}"
        else:
            lines.append(token)
    if len(lines) != _CUE_LINES:
        return lines
    halves = ([" ".join(tokens[:cut]), " ".join(tokens[cut:])] for cut in range(1, len(tokens)))
    return min(halves, key=lambda pair: max(map(len, pair)))


def _fits(lines: Sequence[str]) -> bool:
    return len(lines) <= _CUE_LINES and all(len(line) <= _LINE_CHARACTERS for line in lines)


def _label(speaker: str) -> str:
    """In a shape that is read back as a label."""
    return f"{speaker}: " if speaker[0].isupper() and has_label(f"{speaker}: ") else f"[{speaker}]: "


def _srt_text(lines: Sequence[str]) -> str:
    """Some players show entities as they stand, so only what could be taken for markup is escaped."""
    text = re.sub(r"&(?=#?\w+;)", "&amp;", "\n".join(lines))
    return _without_style_codes(text.replace("<", "&lt;").replace("->", "-&gt;"))


def _vtt_text(cue: _Cue) -> str:
    voice = f"<v {escape(' '.join(cue.speaker.split()))}>" if cue.speaker else ""
    return voice + _without_style_codes(escape("\n".join(cue.lines)))


def _without_style_codes(text: str) -> str:
    return text.replace("{\\", "&#123;\\")


def _caption(span: Span, text: str) -> Caption:
    start, end = (max(round(seconds * 1000), 0) for seconds in span)
    # A caption must end after it starts.
    return Caption(Timestamp(milliseconds=start), Timestamp(milliseconds=max(end, start + 1)), text)
