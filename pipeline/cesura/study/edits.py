"""Reading the boundaries that a person changed in a text editor, CLAN or Praat."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from cesura.errors import CesuraError
from cesura.formats.stretches import SENTENCE_BREAK
from cesura.formats.textgrid_reader import read_intervals
from cesura.formats.textgrid_writer import sentence_tier
from cesura.reading import read
from cesura.study.corrections import Corrections
from cesura.study.layout import EDITED, SENTENCES
from cesura.study.matching import carry_gaps, match_words
from cesura.study.shelf import Shelf
from cesura.text_files import read_text
from cesura.transcript import Transcript, Word, plain_form

Gaps = Mapping[int, bool | None]


@dataclass(frozen=True)
class _Reading:
    letters: str
    breaks: list[Gaps]
    """Each way in which the file shows its sentences."""
    marks: Gaps
    """A typed full stop adds a boundary. One that is deleted removes none where the line still ends."""


def editable_files(recording: str) -> list[str]:
    return [SENTENCES, f"{recording}.cha", f"{recording}.TextGrid"]


def take_in_edits(folder: Path, shelf: Shelf, transcript: Transcript, corrections: Corrections) -> list[str]:
    """Saves what differs from the files as they were written. Returns notes on what else was changed."""
    notes, decisions = [], corrections.current
    edited = [name for name in editable_files(folder.name) if shelf.is_edited(name)]
    shown = dict(enumerate(w.boundary for w in corrections.applied_to(transcript).words)) if edited else {}
    for name in edited:
        now = _read(folder / name, transcript)
        if shelf.original(name).is_file():
            written = _read(shelf.original(name), transcript)
        else:
            written = _Reading(now.letters, [shown] * len(now.breaks), now.marks)
        # An editor that stayed open since the last run goes on from the file that it saved then.
        origins = [written, *_last_saved(shelf, name, transcript)]
        before = min(origins, key=lambda origin: _distance(origin, now))
        if changes := _edits(before, now):
            decisions.boundaries |= changes
            decisions.accepted |= {
                gap: end for gap, end in written.breaks[0].items() if decisions.boundaries.get(gap) is None
            }
        if now.letters != before.letters:
            notes.append(
                f"Words were changed in {name}, but only its boundaries are read. Change words in the "
                f"transcript itself. Your file is in {EDITED}/."
            )
    if edited and decisions.boundaries:
        corrections.save()
    return notes


def _last_saved(shelf: Shelf, name: str, transcript: Transcript) -> list[_Reading]:
    try:
        return [_read(file, transcript) for file in shelf.set_aside_versions(name)[-1:]]
    except CesuraError:  # It is the user's file, and may be for other speakers than the transcript has now.
        return []


def _edits(before: _Reading, now: _Reading) -> dict[int, bool]:
    changes = {
        gap: end
        for gap, end in _changes(before.marks, now.marks).items()
        if end or not now.breaks[0].get(gap)
    }
    for old, new in zip(before.breaks, now.breaks, strict=True):
        changes |= _changes(old, new)
    return changes


def _distance(before: _Reading, now: _Reading) -> int:
    return sum(map(len, map(_changes, [before.marks, *before.breaks], [now.marks, *now.breaks])))


def _changes(old: Gaps, new: Gaps) -> dict[int, bool]:
    return {gap: bool(is_boundary) for gap, is_boundary in new.items() if is_boundary != old.get(gap, False)}


def _read(file: Path, transcript: Transcript) -> _Reading:
    words = transcript.words
    if file.suffix == ".TextGrid":
        return _read_textgrid(file, words)
    if file.suffix == ".cha":
        sentences = read(file, transcript.language).sentences
        return _read_lines([" ".join(word.text for word in sentence.words) for sentence in sentences], words)
    labels = "|".join(re.escape(speaker) for speaker in {word.speaker for word in words} if speaker)
    text = read_text(file)
    return _read_lines(
        re.sub(rf"(?<!\S)({labels}):", "", text).splitlines() if labels else text.splitlines(), words
    )


def _read_lines(lines: Sequence[str], words: Sequence[Word]) -> _Reading:
    forms: list[str] = []
    breaks: dict[int, bool] = {}
    marks: dict[int, bool] = {}
    for line in lines:
        for token in line.split():
            if any(map(str.isalnum, token)):
                breaks[len(forms)] = marks[len(forms)] = False
                forms.append(plain_form(token))
            if re.search(r"(?<!\.)[.?!]$", token):
                marks[len(forms) - 1] = True
        breaks[len(forms) - 1] = True
    places = match_words(forms, [word.form for word in words])
    letters = "".join(filter(str.isalnum, "".join(forms)))
    return _Reading(letters, [carry_gaps(breaks, places)], carry_gaps(marks, places))


def _read_textgrid(file: Path, words: Sequence[Word]) -> _Reading:
    """Praat leaves the text where it was when a boundary is added or dragged, so times count too."""
    tiers = read_intervals(file)
    letters = ""
    by_text: dict[int, bool | None] = {}
    by_time: dict[int, bool | None] = {}
    for speaker in dict.fromkeys(word.speaker for word in words):
        if sentence_tier(speaker) not in tiers:
            raise CesuraError(
                f'{file} has lost its tier "{sentence_tier(speaker)}". Undo that, or delete the file.'
            )
        intervals = tiers[sentence_tier(speaker)]
        own = [place for place, word in enumerate(words) if word.speaker == speaker]
        lines = [line for _, text in intervals for line in text.split(f" {SENTENCE_BREAK} ")]
        reading = _read_lines(lines, [words[place] for place in own])
        letters += reading.letters
        by_text |= {own[gap]: is_boundary for gap, is_boundary in reading.breaks[0].items()}
        by_time |= _gaps_by_time(sorted({edge for span, _ in intervals for edge in span}), words, own)
    return _Reading(letters, [by_text, by_time], {})


def _gaps_by_time(
    edges: Sequence[float], words: Sequence[Word], own: Sequence[int]
) -> Iterator[tuple[int, bool]]:
    def interval(word: Word) -> int | None:
        return (
            None
            if word.start is None or word.end is None
            else bisect_right(edges, (word.start + word.end) / 2)
        )

    for place, following in pairwise(own):
        one, other = interval(words[place]), interval(words[following])
        if one is not None and other is not None:
            yield place, one != other
