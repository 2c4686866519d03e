"""The workflow's alignment and prosody stages, on one recording."""

import contextlib
import io
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from cesura.corpus import write_corpus
from cesura.errors import CesuraError
from cesura.files import read_table
from cesura.languages import LANGUAGES
from cesura.prosody.columns import VOWEL_FEATURES
from cesura.transcript import Transcript

_TRAINING_MINUTES = 30


def hear(transcript: Transcript) -> tuple[Transcript, np.ndarray]:
    """The words with their aligned times and pauses, and each word's vowel measures.

    The aligner is trained on this recording alone.
    """
    if transcript.language not in LANGUAGES:
        raise CesuraError(f"Audio is aligned in {' and '.join(LANGUAGES)} only. Give word times instead.")
    with tempfile.TemporaryDirectory(prefix="cesura-") as scratch, contextlib.redirect_stdout(io.StringIO()):
        measured = read_table(_run_stages(transcript, Path(scratch)), text=["recording", "word"])
    untimed = measured["start"].isna().sum()
    if untimed == len(measured):
        raise CesuraError(f"{transcript.audio} does not match the words of {transcript.id}.")
    times = measured[["start", "end", "pause_after"]].astype(object)
    words = tuple(
        replace(word, **row)
        for word, row in zip(
            transcript.words, times.where(times.notna(), None).to_dict("records"), strict=True
        )
    )
    notes = [f"{untimed} of {len(words)} words could not be aligned, and have no times."] if untimed else []
    if transcript.language == "pt":
        notes.append("The use of F0 and intensity is unvalidated on spontaneous Portuguese.")
    heard = replace(transcript, words=words, notes=(*transcript.notes, *notes))
    return heard, measured[VOWEL_FEATURES].to_numpy(float)


def _run_stages(transcript: Transcript, folder: Path) -> Path:
    try:
        from cesura.alignment.align import align_corpus
        from cesura.alignment.dictionary import write_dictionary
        from cesura.alignment.train import train_aligner
        from cesura.prosody.measure import measure_prosody
    except ImportError as error:
        raise CesuraError(f"Audio needs the full environment, which ./run creates ({error}).") from None

    corpus, dictionary, model, alignment, cache, words, vowels, speakers = (
        folder / name
        for name in ("text", "words.dict", "aligner.zip", "alignment", "cache", "w.csv", "v.csv", "s.csv")
    )
    write_corpus([replace(transcript, id="recording")], corpus)
    write_dictionary(corpus=corpus, base=None, dictionary=dictionary)
    try:
        train_aligner(
            corpus=corpus,
            dictionary=dictionary,
            model=model,
            seed=1,
            max_minutes=_TRAINING_MINUTES,
            threads=1,
            cache=cache,
        )
    except CesuraError as error:
        cause = str(error).replace(str(corpus), str(transcript.audio)).partition(" Add recordings")[0]
        raise CesuraError(f"{cause} Leave the audio out, or give a transcript with word times.") from None
    align_corpus(
        corpus=corpus, dictionary=dictionary, model=model, alignment=alignment, threads=1, cache=cache
    )
    measure_prosody(
        corpus=corpus,
        alignment=alignment,
        words=words,
        vowels=vowels,
        speakers=speakers,
        cache=cache,
        threads=1,
    )
    return words
