"""Finds broken recordings before any long work starts."""

from pathlib import Path

import numpy as np
import pandas as pd

from cesura.alignment.batch import map_recordings
from cesura.audio import Audio, read_audio
from cesura.corpus import read_corpus
from cesura.errors import CesuraError
from cesura.files import write_table
from cesura.transcript import Transcript

_SHORTEST_SECONDS = 0.3
_SILENT_RANGE = 8 / 32768  # The dither that editors add to silence stays within this.
_CHECKING_RATE = 16000


def check_recordings(*, corpus: Path, report: Path, threads: int) -> None:
    """Writes each recording's duration, empty where it has no audio, or names all that are broken."""
    transcripts = read_corpus(corpus)
    seconds = map_recordings(_duration, transcripts, threads=threads, done="Checked")
    write_table(pd.DataFrame({"recording": [t.id for t in transcripts], "seconds": seconds}), report)


def read_usable_audio(path: Path, rate: int) -> Audio:
    audio = read_audio(path, rate=rate)
    if not len(audio.samples):
        raise CesuraError(f"{path} is empty: it has no samples.")
    if audio.seconds < _SHORTEST_SECONDS:
        raise CesuraError(f"{path} is too short: {audio.seconds * 1000:.0f} ms.")
    if np.ptp(audio.samples) <= _SILENT_RANGE:
        raise CesuraError(f"{path} is silent.")
    return audio


def _duration(transcript: Transcript) -> float:
    return read_usable_audio(transcript.audio, _CHECKING_RATE).seconds if transcript.audio else np.nan
