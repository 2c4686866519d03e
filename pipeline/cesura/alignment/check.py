"""Finds broken recordings before any long work starts."""

from pathlib import Path

import numpy as np
import pandas as pd

from cesura.alignment.batch import map_recordings
from cesura.audio import read_usable_audio
from cesura.corpus import read_corpus
from cesura.files import write_table
from cesura.transcript import Transcript

_CHECKING_RATE = 16000


def check_recordings(*, corpus: Path, report: Path, threads: int) -> None:
    """Writes each recording's duration, empty where it has no audio, or names all that are broken."""
    transcripts = read_corpus(corpus)
    seconds = map_recordings(_duration, transcripts, threads=threads, done="Checked")
    write_table(pd.DataFrame({"recording": [t.id for t in transcripts], "seconds": seconds}), report)


def _duration(transcript: Transcript) -> float:
    return read_usable_audio(transcript.audio, _CHECKING_RATE).seconds if transcript.audio else np.nan
