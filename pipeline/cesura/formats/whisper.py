"""The JSON of Whisper, WhisperX and the recognisers that copy its layout."""

import json
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from cesura.formats.source import Source
from cesura.formats.stretches import Stretch, from_stretches
from cesura.transcript import Span, Transcript

_RECOGNISED_NOTE = "This is a recogniser's text, so its punctuation decides no boundary."


def read_whisper(source: Source) -> Transcript:
    try:
        whole = json.loads(source.text)
    except (ValueError, RecursionError) as error:
        raise source.error(f"it is not valid JSON ({error})") from None
    whole = whole if isinstance(whole, dict) else {"segments": whole}
    try:
        stretches = [stretch for segment in _segments(whole) for stretch in _read_segment(segment, source)]
    except (AttributeError, KeyError, TypeError, ValueError):
        raise source.error(
            "it is not Whisper's JSON, which has `segments` with `text` or `words`, and times in seconds"
        ) from None
    language = str(whole.get("language") or "")
    return from_stretches(
        source, stretches, is_recognised=True, header_language=language, notes=[_RECOGNISED_NOTE]
    )


def _segments(whole: dict[str, Any]) -> list[dict[str, Any]]:
    # OpenAI's service lists the words beside the segments.
    words = whole.get("words") or whole.get("word_segments")
    if words and not any(segment.get("words") for segment in whole.get("segments") or []):
        return [{"words": words}]
    return whole["segments"]


def _read_segment(segment: dict[str, Any], source: Source) -> list[Stretch]:
    times = _times(segment)
    span = times and source.span(*times, "a segment")
    speaker = _speaker(segment, "")
    if not segment.get("words"):
        return [Stretch(segment["text"].strip(), speaker, span)]
    words = _read_words(segment["words"], speaker, span)
    if "text" not in segment or _letters(segment["text"]) == _letters("".join(word.text for word in words)):
        return words
    # The aligner skipped a word, or someone corrected the text.
    return [Stretch(segment["text"], speaker, span, timed_words=tuple(words))]


def _read_words(entries: Sequence[dict[str, Any]], speaker: str, span: Span | None) -> list[Stretch]:
    texts = [entry["word"] if "word" in entry else entry["text"] for entry in entries]
    # Whisper starts each word with a space, and lists "well-known" as " well" and "-known".
    has_spaces = any(text.startswith(" ") for text in texts)
    words: list[Stretch] = []
    for text, entry in zip(texts, entries, strict=True):
        times = _times(entry)
        if has_spaces and words and not text.startswith(" "):
            first = words[-1].word_times
            words[-1] = replace(
                words[-1], text=words[-1].text + text, word_times=first and times and (first[0], times[1])
            )
        else:
            # An untimed word has no speaker either, and goes on with the turn.
            speaker = _speaker(entry, speaker)
            words.append(Stretch(text, speaker, span, times))
    return words


def _times(entry: dict[str, Any]) -> Span | None:
    if entry.get("start") is None or entry.get("end") is None:
        return None
    start, end = float(entry["start"]), float(entry["end"])
    return (start, end) if math.isfinite(start + end) else None


def _speaker(entry: dict[str, Any], otherwise: str) -> str:
    return otherwise if entry.get("speaker") is None else str(entry["speaker"])


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))
