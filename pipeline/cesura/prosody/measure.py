"""The prosody stage: from a corpus and its alignment to tables of words, vowels and speakers."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from cesura.corpus import WORD_KEY, read_corpus
from cesura.errors import CesuraError
from cesura.files import read_table, write_table
from cesura.progress import with_progress
from cesura.prosody.columns import FEATURE_COLUMNS, PAUSE_FEATURE
from cesura.prosody.pauses import gaps_after
from cesura.prosody.recording import Recording
from cesura.prosody.speakers import describe_speakers, fit_pitch_ranges, normalise_pauses, vowel_features
from cesura.transcript import Transcript

_WORD_COLUMNS = [*WORD_KEY, "word", "start", "end", "pause_after", *FEATURE_COLUMNS]
_VOWEL_NUMBERS = ["start", "end", "f0_hz", "intensity_db", "duration_seconds"]
_VOWEL_COLUMNS = [*WORD_KEY, "word", "speaker", "phone", *_VOWEL_NUMBERS]


def measure_prosody(
    *, corpus: Path, alignment: Path, words: Path, vowels: Path, speakers: Path, cache: Path, threads: int
) -> None:
    """Writes the `words`, `vowels` and `speakers` tables that docs/prosody.md describes."""
    transcripts = read_corpus(corpus)
    word_table = _timed_words(transcripts, alignment / "words.csv")
    untranscribed = read_table(alignment / "untranscribed.csv", text=["recording"])
    audio = {transcript.id: transcript.audio for transcript in transcripts if transcript.audio}

    recordings = {}
    pauses = pd.Series(np.nan, word_table.index)
    for name, rows in word_table.groupby("recording", sort=False):
        if rows["start"].notna().any():
            grid = alignment / "textgrids" / f"{name}.TextGrid"
            recordings[name] = Recording(audio[name], grid, rows, cache, threads)
            speech = untranscribed.loc[untranscribed["recording"] == name, ["start", "end"]].to_numpy()
            starts, ends, voices = (rows[column].to_numpy() for column in ("start", "end", "speaker"))
            pauses[rows.index] = gaps_after(starts, ends, voices, speech)

    ranges = fit_pitch_ranges(_for_each(recordings, "Surveyed", Recording.survey))
    vowel_table = _for_each(recordings, "Measured", lambda recording: recording.measure(ranges))
    speaker_table = describe_speakers(vowel_table, ranges)

    word_table["pause_after"] = pauses
    word_table[PAUSE_FEATURE] = normalise_pauses(word_table, speaker_table)
    word_table = word_table.join(vowel_features(vowel_table, speaker_table, WORD_KEY), on=WORD_KEY)
    write_table(word_table[_WORD_COLUMNS], words)
    write_table(vowel_table, vowels)
    write_table(speaker_table.reset_index(), speakers)
    print(
        f"Measured {len(vowel_table)} vowels ({vowel_table['f0_hz'].count()} voiced) and {pauses.count()} "
        f"pauses in {len(recordings)} of {len(transcripts)} recordings.",
        flush=True,
    )


def _timed_words(transcripts: Sequence[Transcript], path: Path) -> pd.DataFrame:
    """Every word with its speaker and aligned times. Labels are left behind here."""
    rows = [
        (transcript.id, position, word.text, transcript.voice(word))
        for transcript in transcripts
        for position, word in enumerate(transcript.words)
    ]
    words = pd.DataFrame(rows, columns=[*WORD_KEY, "word", "speaker"]).set_index(WORD_KEY)
    times = read_table(path, text=["recording"])
    positions = times.groupby("recording")["position"].agg(list)
    spoken = [transcript for transcript in transcripts if transcript.audio]
    for transcript in spoken:
        if sorted(positions.get(transcript.id, [])) != list(range(len(transcript.words))):
            raise CesuraError(f"{path} does not list the words of {transcript.id}. Run the alignment again.")
    times = times[times["recording"].isin([transcript.id for transcript in spoken])]
    spans = times.set_index(WORD_KEY)[["start", "end"]].astype(float).dropna()
    return words.join(spans.reindex(words.index)).reset_index()


def _for_each(
    recordings: Mapping[str, Recording], done: str, measure: Callable[[Recording], pd.DataFrame]
) -> pd.DataFrame:
    """The vowels of all the recordings. A broken one is reported only once the others are in the cache."""
    tables = [pd.DataFrame(columns=_VOWEL_COLUMNS)]
    problems = []
    for name, recording in with_progress(recordings.items(), len(recordings), done):
        try:
            tables.append(measure(recording))
        except CesuraError as error:
            problems.append(f"Cannot measure the prosody of {name}: {error}")
    if problems:
        raise CesuraError("\n".join(problems))
    types = {"position": int, **dict.fromkeys(_VOWEL_NUMBERS, float)}
    return pd.concat(tables, ignore_index=True).astype(types)
