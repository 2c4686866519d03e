"""The slow stages of one recording: recognition, alignment with prosody, and the models."""

import math
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from cesura.analysis import predict, with_pauses
from cesura.cache import fingerprint
from cesura.errors import CesuraError
from cesura.hearing import hear, method_fingerprint
from cesura.model.trained import load_model
from cesura.recognition import recognise
from cesura.study.check import as_entry, code_fingerprint, has_tagger, read_entry, why_unheard
from cesura.study.entries import Entry
from cesura.study.frozen import Frozen, Models
from cesura.study.layout import as_json, stage
from cesura.transcript import Span, Transcript

Times = tuple[float | None, float | None, float | None, bool]
"""A word's start, end, pause_after and precedes_sound."""


@dataclass(frozen=True)
class Sound:
    """What the audio says of the words."""

    aligner: str
    seconds: float
    fit: float | None
    times: list[Times]
    features: list[list[float | None]]
    vowels: dict[str, list[Any]]
    """The columns of vowels.csv."""
    phones: list[tuple[float, float, str]]
    untranscribed: list[Span]
    notes: list[str]


@dataclass(frozen=True)
class Analysis:
    """All that the results are made from, but for corrections."""

    transcript: Transcript
    threshold: float
    sound: Sound | None = None
    tags: list[str] | None = None
    recogniser: str = ""


def analyse(entry: Entry, models: Models, resegment: bool, folder: Path, scratch: Path) -> Analysis:
    model = load_model(models.text.folder, threads=1)
    languages = list(model.description.boundaries)
    if entry.transcript:
        transcript = read_entry(entry, languages)
    else:
        transcript = as_entry(_recognise(entry, models.whisper, folder, scratch), entry, languages)

    sound = None
    if entry.audio and (reason := why_unheard(transcript)):
        transcript = replace(transcript, notes=(*transcript.notes, f"The audio was not used. {reason}"))
    elif entry.audio:
        sound = _hear(transcript, entry, models.aligners[transcript.language], folder, scratch)
    transcript = replace(_timed(transcript, sound) if sound else with_pauses(transcript), audio=None)

    def compute() -> Analysis:
        features = np.array(sound.features, float) if sound else None
        return Analysis(
            predict(transcript, features, model, resegment),
            model.description.threshold,
            sound and replace(sound, times=[], features=[]),
            _tag(transcript),
            "" if entry.transcript else models.whisper,
        )

    inputs = [as_json(each).decode() for each in (transcript, sound) if each]
    key = fingerprint(
        code_fingerprint(), inputs, models.text.sha256, resegment, has_tagger(transcript.language)
    )
    return stage(Analysis, folder, "analysis", key, compute)


def _recognise(entry: Entry, model: str, folder: Path, scratch: Path) -> Transcript:
    audio = entry.audio
    assert audio
    # No code is in the key: other words would cut corrections loose, so an upgrade never recognises again.
    key = fingerprint(audio, entry.language, entry.channels, model)
    return stage(
        Transcript,
        folder,
        "recognition",
        key,
        lambda: recognise(
            audio, language=entry.language, channels=entry.channels, model=model, scratch=scratch
        ),
    )


def _hear(transcript: Transcript, entry: Entry, aligner: Frozen, folder: Path, scratch: Path) -> Sound:
    def compute() -> Sound:
        heard = hear(transcript, aligner.folder, channels=entry.channels, scratch=scratch)
        return Sound(
            aligner.name,
            heard.seconds,
            _known(heard.fit),
            [(w.start, w.end, w.pause_after, w.precedes_sound) for w in heard.transcript.words],
            [list(map(_known, row)) for row in heard.features.tolist()],
            {str(name): list(map(_known, cells.tolist())) for name, cells in heard.vowels.items()},
            list(heard.phones),
            list(heard.untranscribed),
            [note for note in heard.transcript.notes if note not in transcript.notes],
        )

    # Marks are left out, so that a change of punctuation aligns nothing again.
    words = [(w.text, w.speaker, w.start, w.end, w.span, w.precedes_sound) for w in transcript.words]
    key = fingerprint(method_fingerprint(), aligner.sha256, entry.audio, entry.channels, words)
    sound = stage(Sound, folder, "sound", key, compute)
    if all(start is None for start, *_ in sound.times):
        raise CesuraError(f"Mismatch: the words of the transcript were not found in {entry.audio}.")
    return sound


def _known(value: float | None) -> float | None:
    return None if isinstance(value, float) and math.isnan(value) else value


def _timed(transcript: Transcript, sound: Sound) -> Transcript:
    words = tuple(
        replace(word, start=start, end=end, pause_after=pause, precedes_sound=precedes_sound)
        for word, (start, end, pause, precedes_sound) in zip(transcript.words, sound.times, strict=True)
    )
    return replace(transcript, words=words, notes=(*transcript.notes, *sound.notes))


def _tag(transcript: Transcript) -> list[str] | None:
    if not has_tagger(transcript.language):
        return None
    from cesura.features.tags import tag_turns  # spaCy takes seconds to import.

    return tag_turns(transcript)
