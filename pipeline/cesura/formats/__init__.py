"""Transcript formats, which only convert to and from `Transcript`. Each is imported when it is used."""

import pkgutil
import re
from dataclasses import replace

from cesura.errors import CesuraError
from cesura.formats.caption_style import CaptionStyle
from cesura.formats.source import Source, Written
from cesura.transcript import Transcript

READERS = {
    ".cha": "chat_reader:read_chat",
    ".textgrid": "textgrid_reader:read_textgrid",
    ".eaf": "elan:read_elan",
    ".srt": "caption_reader:read_captions",
    ".vtt": "caption_reader:read_captions",
    ".ctm": "ctm:read_ctm",
    ".json": "whisper:read_whisper",
}
WRITERS = {
    "srt": "caption_writer:write_srt",
    "vtt": "caption_writer:write_vtt",
    "cha": "chat_writer:write_chat",
    "textgrid": "textgrid_writer:write_textgrid",
}
CAPTION_KINDS = ("srt", "vtt")
TIERED_SUFFIXES = (".textgrid", ".eaf")

_OPENINGS = {
    ".cha": r"@UTF8\b",
    ".textgrid": r'File type = "ooTextFile',
    ".eaf": r"<\?xml|<ANNOTATION_DOCUMENT",
    ".vtt": r"WEBVTT\b",
    ".srt": r"\d+\s+[\d:,.]+ *-->",
    ".json": r'(\[\s*)?\{\s*"',
}


def read_format(source: Source, suffix: str) -> Transcript:
    text = re.sub(r"\r\n?", "\n", source.text.removeprefix("\ufeff"))
    return pkgutil.resolve_name(f"{__name__}.{READERS[suffix]}")(replace(source, text=text))


def suffix_from_opening(text: str) -> str:
    """The format of text that comes without a file name."""
    return next((suffix for suffix, opening in _OPENINGS.items() if re.match(rf"\s*({opening})", text)), "")


def write(
    transcript: Transcript, kind: str, *, punctuate: bool = False, style: CaptionStyle | None = None
) -> Written:
    """The transcript in one of WRITERS. `punctuate` adds the predicted marks, and `style` is for captions."""
    if kind not in WRITERS:
        raise CesuraError(f"{kind} is not a format that can be written. Choose from {', '.join(WRITERS)}.")
    if style and kind not in CAPTION_KINDS:
        raise CesuraError(f"A caption style is for {' and '.join(CAPTION_KINDS)}, not for {kind}.")
    words = transcript.words
    if transcript.chat_source:
        # CHAT's markup means nothing in other formats, and its own writer takes it from the source.
        words = tuple(replace(word, typed=word.text + word.mark) for word in words)
    elif punctuate:
        words = tuple(replace(word, typed=word.punctuated) for word in words)
    writer = pkgutil.resolve_name(f"{__name__}.{WRITERS[kind]}")
    transcript = replace(transcript, words=words)
    return writer(transcript, style or CaptionStyle()) if kind in CAPTION_KINDS else writer(transcript)
