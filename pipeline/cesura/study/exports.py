"""The files of one recording."""

from dataclasses import replace
from itertools import groupby

import pandas as pd

from cesura.errors import CesuraError
from cesura.files import format_table
from cesura.formats import write
from cesura.study.layout import SENTENCES, VOWELS, WORDS
from cesura.study.stages import Analysis
from cesura.transcript import Transcript, Word

_WORD_FIELDS = [
    *["speaker", "start", "end", "pause_after", "boundary", "boundary_probability", "importance"],
    *["boundary_source", "text_probability", "mark"],
]


def render(transcript: Transcript, analysis: Analysis) -> tuple[dict[str, bytes], list[str]]:
    """Each file by its name, and notes on what the formats could not hold."""
    texts = {SENTENCES: _sentences(transcript), WORDS: format_table(_words(transcript, analysis))}
    placed, notes = transcript, []
    if sound := analysis.sound:
        texts[VOWELS] = format_table(pd.DataFrame(sound.vowels))
        words = tuple(_with_rough_places(transcript.words, sound.seconds))
        placed = replace(transcript, words=words, seconds=sound.seconds, phones=tuple(sound.phones))
    formats = {"cha": transcript}
    if any(word.start is not None or word.span for word in transcript.words):
        formats |= dict.fromkeys(("TextGrid", "srt", "vtt"), placed)
    for suffix, source in formats.items():
        name = f"{transcript.id}.{suffix}"
        try:
            written = write(source, suffix.lower())
        except CesuraError as error:
            notes.append(f"{name} is not written: {error}")
            continue
        texts[name] = written.text
        # Captions report their reading speed, which says nothing of the recording's results.
        notes += [f"{name}: {note}" for note in written.notes if suffix == "cha"]
    return {name: text.encode() for name, text in texts.items()}, notes


def _sentences(transcript: Transcript) -> str:
    lines = []
    for sentence in transcript.sentences:
        # CHAT's codes belong in its own file.
        text = " ".join(word.text for word in sentence.words) if transcript.chat_source else sentence.text
        lines.append(f"{sentence.speaker}: {text}\n" if sentence.speaker else f"{text}\n")
    return "".join(lines)


def _words(transcript: Transcript, analysis: Analysis) -> pd.DataFrame:
    words = transcript.words
    table = pd.DataFrame(
        {"word": [w.text for w in words]} | {f: [getattr(w, f) for w in words] for f in _WORD_FIELDS}
    )
    return table.assign(
        boundary=table["boundary"].astype(int),
        position=table.index,
        sentence=table["boundary"].shift(fill_value=True).cumsum(),
        pos=analysis.tags,
        importance_validated=int(transcript.importance_validated),
    )


def _with_rough_places(words: tuple[Word, ...], seconds: float) -> list[Word]:
    """Words that were not found lie between their timed neighbours. They get no times of their own."""
    runs = [list(run) for _, run in groupby(words, lambda word: word.start is None)]
    placed: list[Word] = []
    for run, following in zip(runs, [*runs[1:], []], strict=True):
        if run[0].start is None:
            start = (placed[-1].end or 0) if placed else 0
            span = (start, max(start, (following[0].start or 0) if following else seconds))
            run = [replace(word, span=span) for word in run]
        placed += run
    return placed
