"""A long TextGrid, with a tier of sentences and one of words for each speaker."""

from collections.abc import Sequence

from praatio.utilities.textgrid_io import getTextgridAsStr

from cesura.errors import CesuraError
from cesura.formats.source import Written, counted_notes
from cesura.formats.stretches import SENTENCE_BREAK
from cesura.formats.tiers import SENTENCES, WORDS
from cesura.formats.timeline import Timeline
from cesura.transcript import Transcript, Word

_Interval = tuple[float, float, str]


def write_textgrid(transcript: Transcript) -> Written:
    words, timeline = transcript.words, Timeline(transcript)
    timeline.require_times("a TextGrid")
    runs = timeline.sentences()
    tiers: dict[str, list[_Interval]] = {}
    placed = shared = 0
    for speaker in dict.fromkeys(word.speaker for word in words):
        own = [run for run in runs if words[run[0]].speaker == speaker]
        sentences = _joined([(*timeline.bounds(run), _label(words[run.start : run.stop])) for run in own])
        if sentences[0][0] == sentences[0][1]:
            raise CesuraError(
                f"The words of {speaker or transcript.id} last no time, so no interval holds them."
            )
        timed = _clipped([word for word in words if word.speaker == speaker])
        tiers |= {sentence_tier(speaker): sentences, _tier_name(speaker, WORDS): timed}
        placed += len(timed)
        shared += sum(text.count(f" {SENTENCE_BREAK} ") for _, _, text in sentences)
    notes = {
        "word(s) have no times of their own, and are only on a tier of sentences.": len(words) - placed,
        f"sentence(s) end at an unknown time, marked {SENTENCE_BREAK} inside an interval.": shared,
    }
    if transcript.phones:
        tiers["phones"] = _clipped(
            [Word(phone, start=start, end=end) for start, end, phone in sorted(transcript.phones)]
        )
    return Written(_serialised(tiers, transcript.seconds or 0), counted_notes(notes))


def sentence_tier(speaker: str) -> str:
    return _tier_name(speaker, SENTENCES)


def _tier_name(speaker: str, kind: str) -> str:
    return f"{speaker} - {kind}" if speaker else kind


def _label(words: Sequence[Word]) -> str:
    texts = ((word.typed or word.text) + f" {SENTENCE_BREAK}" * word.boundary for word in words)
    return " ".join(texts).removesuffix(f" {SENTENCE_BREAK}")


def _joined(sentences: Sequence[_Interval]) -> list[_Interval]:
    """A tier's intervals can neither overlap nor be empty. One that cannot be cut short joins the next."""
    joined: list[_Interval] = []
    for start, end, text in sentences:
        while joined and (
            start <= joined[-1][0] or end <= max(start, joined[-1][1]) or joined[-1][0] == joined[-1][1]
        ):
            earlier_start, earlier_end, earlier = joined.pop()
            start, end = min(start, earlier_start), max(end, earlier_end)
            text = f"{earlier} {SENTENCE_BREAK} {text}"
        if joined and start < joined[-1][1]:
            joined[-1] = (joined[-1][0], start, joined[-1][2])
        joined.append((start, end, text))
    return joined


def _clipped(words: Sequence[Word]) -> list[_Interval]:
    """The timed words, each ending no later than the next one starts."""
    intervals: list[_Interval] = []
    limit = float("inf")
    for word in reversed(words):
        if word.start is not None and word.end is not None:
            if word.start < min(word.end, limit):
                intervals.append((word.start, min(word.end, limit), word.text))
            limit = min(limit, word.start)
    return intervals[::-1]


def _serialised(tiers: dict[str, list[_Interval]], seconds: float) -> str:
    times = [time for intervals in tiers.values() for interval in intervals for time in interval[:2]]
    extent = {"xmin": min(0, *times), "xmax": max(seconds, *times)}
    listed = [{"class": "IntervalTier", "name": name, "entries": tiers[name], **extent} for name in tiers]
    # By default, praatio drops the briefest intervals with their words.
    return getTextgridAsStr(
        {"tiers": listed, **extent}, "long_textgrid", includeBlankSpaces=True, minimumIntervalLength=0
    )
