"""A transcript from timed pieces of text: captions, intervals, or a recogniser's words."""

import math
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from cesura.formats.source import Source, counted_notes
from cesura.plain_text import parse_pieces
from cesura.prosody.pauses import gaps_after
from cesura.transcript import PERSON, Span, Transcript, Word, with_turn_ends

SENTENCE_BREAK = "‖"
"""Parts the sentences of one interval, where the time between them is unknown."""

# What aligners and recognisers write in place of a word.
_SILENCE = re.compile(r"sp|!?sil|!?SIL|\{(?:SL|sp|sil)\}|(?i:[<\[](?:sil|sp|eps|/?s|p:?|silence|pause)[>\]])")
_SOUND = re.compile(r"spn|\{[A-Z]{2}\}|(?i:<(?:unk|usb|nib|oov|(?:\w+_|voc)?noise|laugh\w*|cough|breath)>)")
_SHORTEST_PAUSE_SECONDS = 0.25


@dataclass(frozen=True)
class Stretch:
    text: str
    speaker: str
    span: Span | None
    """The times of the caption, utterance or interval."""
    word_times: Span | None = None
    """Given only where the file means the text as one word."""
    ends_sentence: bool = False
    """By the file's layout, whatever its punctuation."""
    timed_words: tuple["Stretch", ...] = ()
    """Where the file lists the words of the text a second time."""


def word_stretch(label: str, speaker: str, times: Span) -> Stretch:
    text = (
        "" if _SILENCE.fullmatch(label) else f"[{label.strip('<>{}')}]" if _SOUND.fullmatch(label) else label
    )
    return Stretch(text, speaker, times, times)


def from_stretches(
    source: Source,
    stretches: Iterable[Stretch],
    *,
    is_recognised: bool,
    ignores_marks: bool = False,
    header_language: str = "",
    notes: Sequence[str] = (),
) -> Transcript:
    """The end of a stretch is no boundary, and neither is a recogniser's punctuation."""
    filled = [stretch for stretch in stretches if stretch.text.strip()]
    language = source.language(header_language, " ".join(stretch.text for stretch in filled))
    words: list[Word] = []
    sounds: list[Span] = []
    for stretch, found in _with_words(filled, language):
        if is_recognised or ignores_marks:
            found = [replace(word, boundary=False, mark="") for word in found]
        words += _placed(found, stretch, language)
        for each, its_words in [(stretch, found), *_with_words(stretch.timed_words, language)]:
            times = each.word_times or each.span
            if not its_words and times and any(map(str.isalnum, each.text)):
                sounds.append(times)
        if stretch.ends_sentence and words and words[-1].speaker == stretch.speaker:
            words[-1] = ending_sentence(words[-1], words[-1].mark)
    return replace(build_transcript(source, language, words, notes, sounds), is_recognised=is_recognised)


def build_transcript(
    source: Source, language: str, words: Sequence[Word], notes: Sequence[str], sounds: Sequence[Span] = ()
) -> Transcript:
    ordered = list(_without_backward_times(words))
    dropped = sum(before.start != after.start for before, after in zip(words, ordered, strict=True))
    warnings = counted_notes({"word(s) have times that run backwards, and are left untimed.": dropped})
    marked = with_turn_ends(_with_filled_gaps(ordered, sounds))
    return Transcript(source.id, language, tuple(marked), participant=source.id, notes=(*notes, *warnings))


def ending_sentence(word: Word, mark: str) -> Word:
    return replace(word, boundary=True, boundary_source=PERSON, mark="?" if mark == "?" else ".")


def with_times(words: Sequence[Word], timed: Sequence[Word]) -> list[Word] | None:
    """The words with the times of a second listing, which may skip some. None if it has other words.

    Where the listing could mean either of two equal words, as in "the the", neither is timed.
    """
    first, last = _places(words, timed), _places(words[::-1], timed[::-1])
    if first is None or last is None:
        return None
    result = list(words)
    for listed, place, from_end in zip(timed, first, reversed(last), strict=True):
        if place == len(words) - 1 - from_end:
            result[place] = replace(words[place], start=listed.start, end=listed.end)
    return result


def words_of(stretches: Sequence[Stretch], language: str) -> list[Word]:
    return [
        word for each, found in _with_words(stretches, language) for word in _placed(found, each, language)
    ]


def in_spoken_order(stretches: Iterable[Stretch]) -> Iterator[Stretch]:
    """By their starts, but whoever is talked over goes on until they pause, so that phrases stay whole."""
    queues: dict[str, deque[Stretch]] = {}
    for stretch in sorted(
        (each for each in stretches if each.text.strip()), key=lambda each: _times(each)[0]
    ):
        queues.setdefault(stretch.speaker, deque()).append(stretch)
    last: Stretch | None = None
    while waiting := [queue[0] for queue in queues.values() if queue]:
        chosen = min(waiting, key=_times)
        if last and last.word_times and (own := queues[last.speaker]):
            gap_start, gap_end = _times(last)[1], _times(own[0])[0]
            fits_in_gap = gap_start <= _times(chosen)[0] and _times(chosen)[1] <= gap_end
            if gap_end - gap_start < _SHORTEST_PAUSE_SECONDS and not fits_in_gap:
                chosen = own[0]
        last = queues[chosen.speaker].popleft()
        yield last


def _times(stretch: Stretch) -> Span:
    return stretch.span or (math.inf, math.inf)


def _with_words(stretches: Sequence[Stretch], language: str) -> Iterator[tuple[Stretch, list[Word]]]:
    for speaker, group in groupby(stretches, key=lambda stretch: stretch.speaker):
        turn = list(group)
        yield from zip(turn, parse_pieces([stretch.text for stretch in turn], speaker, language), strict=True)


def _placed(words: Sequence[Word], stretch: Stretch, language: str) -> list[Word]:
    start, end = stretch.word_times if stretch.word_times and len(words) == 1 else (None, None)
    placed = [replace(word, start=start, end=end, span=stretch.span) for word in words]
    if stretch.ends_sentence:
        placed = [_with_sentence_break(word) for word in placed]
    if not stretch.timed_words:
        return placed
    return with_times(placed, words_of(stretch.timed_words, language)) or placed


def _with_sentence_break(word: Word) -> Word:
    typed = word.typed.replace(f" {SENTENCE_BREAK}", "")
    return word if typed == word.typed else ending_sentence(replace(word, typed=typed), word.mark)


def _places(words: Sequence[Word], listed: Sequence[Word]) -> list[int] | None:
    """The first places at which the listed words are found in order."""
    remaining = iter(enumerate(words))
    places = [next((place for place, word in remaining if word.form == each.form), -1) for each in listed]
    return None if -1 in places else places


def _without_backward_times(words: Iterable[Word]) -> Iterator[Word]:
    latest_start: dict[str, float] = {}
    for word in words:
        if word.start is not None and word.end is not None:
            if latest_start.get(word.speaker, -math.inf) <= word.start <= word.end:
                latest_start[word.speaker] = word.start
            else:
                word = replace(word, start=None, end=None)
        yield word


def _with_filled_gaps(words: Sequence[Word], sounds: Sequence[Span]) -> Iterator[Word]:
    starts, ends = (np.array([getattr(word, edge) for word in words], float) for edge in ("start", "end"))
    speakers = np.array([word.speaker for word in words])
    gaps, pauses = (gaps_after(starts, ends, speakers, filled) for filled in ((), sounds))
    # Overlapped speech is listed after the speech that it overlaps, which may go on through its gaps.
    busy_until: dict[str, float] = {}
    for word, gap, pause in zip(words, gaps, pauses, strict=False):
        end = word.span[1] if word.end is None and word.span else word.end
        busy_until[word.speaker] = -math.inf if end is None else end
        is_filled = gap > 0 and (math.isnan(pause) or max(busy_until.values()) > busy_until[word.speaker])
        yield replace(word, precedes_sound=True) if is_filled else word
