"""SubRip and WebVTT captions that are cut by meaning."""

import re
from collections.abc import Callable, Sequence

from webvtt import Caption, Timestamp, WebVTT, escape

from cesura.errors import CesuraError
from cesura.formats.caption_breaks import break_into_cues
from cesura.formats.caption_style import CaptionStyle
from cesura.formats.caption_times import Cue, line_length, schedule
from cesura.formats.caption_tokens import Token, caption_tokens
from cesura.formats.source import Written, counted_notes
from cesura.transcript import Transcript
from cesura.turns import has_label

_UNVALIDATED_NOTE = "The importance scores are unvalidated in this language, or for this model."


def write_srt(transcript: Transcript, style: CaptionStyle) -> Written:
    if style.highlight:
        raise CesuraError("Only VTT can highlight words. Use --format vtt.")
    cues = _cues(transcript, style, _label)
    # The library takes WebVTT's cue text, and unescapes it for SRT.
    captions = [_caption(cue, escape(_srt_text(cue))) for cue in cues]
    return Written(WebVTT(captions=captions).to_string("srt"), _notes(cues, style))


def write_vtt(transcript: Transcript, style: CaptionStyle) -> Written:
    cues = _cues(transcript, style, lambda _: "")
    comments, caveats = [], []
    if style.highlight:
        if all(word.importance is None for word in transcript.words):
            raise CesuraError(f"{transcript.id} has no importance scores to highlight.")
        caveats = [_UNVALIDATED_NOTE] * (not transcript.importance_validated)
        comments = [
            " ".join([f"Bold words have an importance of {style.highlight_from:g} or more.", *caveats])
        ]
    captions = [_caption(cue, _vtt_text(cue, style)) for cue in cues]
    text = WebVTT(captions=captions, header_comments=comments).content
    return Written(text, (*_notes(cues, style), *caveats))


def _cues(transcript: Transcript, style: CaptionStyle, label: Callable[[str], str]) -> list[Cue]:
    return schedule(list(break_into_cues(caption_tokens(transcript, label), style)), style)


def _notes(cues: Sequence[Cue], style: CaptionStyle) -> tuple[str, ...]:
    fastest = max(cues, key=lambda cue: cue.characters_a_second)
    latest = max(cues, key=lambda cue: cue.delay)
    too_fast = (
        f"of {len(cues)} caption(s) have over {style.reading_speed:g} characters a second, since the speech "
        f"is that fast. The fastest, at {_time(fastest.start_ms)}, has {fastest.characters_a_second:.1f}."
    )
    late = (
        f"caption(s) are over {style.delay:g} s late, since their times overlap others. "
        f"The latest, at {_time(latest.start_ms)}, is {latest.delay:.1f} s late."
    )
    counts = {
        "caption(s) start at an estimated time, since the input has none there.": sum(
            not cue.lines[0][0].has_known_start for cue in cues
        ),
        too_fast: sum(cue.characters_a_second > style.reading_speed for cue in cues),
        late: sum(cue.delay > style.delay for cue in cues),
        f"word(s) are longer than a line of {style.line_length} characters, and are kept whole.": sum(
            line_length(line) > style.line_length for cue in cues for line in cue.lines
        ),
    }
    return counted_notes(counts)


def _label(speaker: str) -> str:
    """In a shape that is read back as a label."""
    return f"{speaker}:" if speaker[:1].isupper() and has_label(f"{speaker}: ") else f"[{speaker}]:"


def _srt_text(cue: Cue) -> str:
    """Some players show entities as they stand, so only what could be taken for markup is escaped."""
    text = "\n".join(" ".join(token.text for token in line) for line in cue.lines)
    text = re.sub(r"&(?=#?\w+;)", "&amp;", text)
    return _without_style_codes(text.replace("<", "&lt;").replace("->", "-&gt;"))


def _vtt_text(cue: Cue, style: CaptionStyle) -> str:
    speaker = " ".join(cue.lines[0][0].word.speaker.split())
    text = "\n".join(" ".join(_vtt_token(token, style) for token in line) for line in cue.lines)
    return (f"<v {escape(speaker)}>" if speaker else "") + _without_style_codes(text)


def _vtt_token(token: Token, style: CaptionStyle) -> str:
    """Bold, since every player shows that without a style sheet."""
    word = token.word
    is_important = style.highlight and word.importance is not None and word.importance >= style.highlight_from
    if is_important and word.text:
        before, text, after = token.text.partition(word.text)
        # A note beside the word may hold the same letters.
        if text and not any(map(str.isalnum, before + after)):
            return f"{escape(before)}<b>{escape(text)}</b>{escape(after)}"
    return escape(token.text)


def _without_style_codes(text: str) -> str:
    return text.replace("{\\", "&#123;\\")


def _caption(cue: Cue, text: str) -> Caption:
    return Caption(_time(cue.start_ms), _time(cue.end_ms), text)


def _time(milliseconds: int) -> Timestamp:
    return Timestamp.from_milliseconds(milliseconds)
