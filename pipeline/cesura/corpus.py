"""A corpus on disk: a folder with recordings.csv and words.csv."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from cesura.files import read_table, write_table
from cesura.transcript import Transcript, Word

logger = logging.getLogger(__name__)

WORD_KEY = ["recording", "position"]
"""The columns that name a word in every stage's table. Positions count from 0 in each recording."""

_RECORDING_COLUMNS = ["recording", "language", "participant", "group", "audio"]
_WORD_COLUMNS = [*WORD_KEY, "word", "speaker", "boundary", "document", "start", "end", "importance", "mark"]


def write_corpus(transcripts: Sequence[Transcript], folder: Path) -> None:
    recordings = [(t.id, t.language, t.participant, t.group, str(t.audio or "")) for t in transcripts]
    words = [
        (t.id, position, w.text, w.speaker, int(w.boundary), w.document, w.start, w.end, w.importance, w.mark)
        for t in transcripts
        for position, w in enumerate(t.words)
    ]
    write_table(pd.DataFrame(recordings, columns=_RECORDING_COLUMNS), folder / "recordings.csv")
    write_table(pd.DataFrame(words, columns=_WORD_COLUMNS), folder / "words.csv")
    _log_counts(transcripts)


def read_corpus(folder: Path) -> list[Transcript]:
    words = defaultdict(list)
    table = _read_words(folder).astype(object)
    for recording, _, text, speaker, boundary, *rest in table.where(table.notna(), None).itertuples(False):
        words[recording].append(Word(text, speaker, bool(boundary), *rest))
    return [
        Transcript(name, language, tuple(words[name]), participant, group, Path(audio) if audio else None)
        for name, language, participant, group, audio in _read_recordings(folder).itertuples(False)
    ]


def read_scored_words(folder: Path) -> pd.DataFrame:
    """The words that belong to a document, in order, each with its recording's columns."""
    words = _read_words(folder)
    return words[words["document"] != ""].merge(_read_recordings(folder), on="recording", how="left")


def _log_counts(transcripts: Sequence[Transcript]) -> None:
    scored = [word for transcript in transcripts for word in transcript.words if word.document]
    logger.info(
        "%d recordings (%d with audio), %d documents, %d words in them, %d sentence boundaries.",
        len(transcripts),
        sum(transcript.audio is not None for transcript in transcripts),
        len({word.document for word in scored}),
        len(scored),
        sum(word.boundary for word in scored),
    )


def _read_words(folder: Path) -> pd.DataFrame:
    return read_table(folder / "words.csv", text=["recording", "word", "speaker", "document", "mark"])


def _read_recordings(folder: Path) -> pd.DataFrame:
    return read_table(folder / "recordings.csv", text=_RECORDING_COLUMNS)
