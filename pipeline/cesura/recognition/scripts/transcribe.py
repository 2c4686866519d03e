"""Prints what Whisper hears as JSON: transcribe.py MODEL STATED_LANGUAGE KNOWN,LANGUAGES SAMPLES.npy...

It runs in Whisper's environment, which does not have Cesura. The samples are at 16 kHz.
"""

import json
import sys
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import ctranslate2
import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.vad import VadOptions, get_speech_timestamps

_WINDOW_SAMPLES, _MOST_WINDOWS = 30 * 16000, 3
_CLEAR, _SURE = 0.6, 0.9
# Whisper invents text over silence, so it hears only what the voice detector passes.
_VOICE = VadOptions(min_speech_duration_ms=100, min_silence_duration_ms=800, speech_pad_ms=300)


def transcribe(folder: str, stated: str, known: str, *paths: str) -> dict[str, Any]:
    ctranslate2.set_random_seed(1)  # A window that decodes badly is sampled again.
    model = WhisperModel(folder, device="cpu", compute_type="int8", local_files_only=True)
    channels = [np.load(path, mmap_mode="r") for path in paths]
    speech = [
        samples[chunk["start"] : chunk["end"]]
        for samples in channels
        for chunk in get_speech_timestamps(samples, _VOICE)
    ]
    if not speech:
        return {"language": stated, "channels": [[] for _ in channels]}
    if not model.model.is_multilingual and stated != "en":
        return {"error": "This Whisper model knows only English. Give en as the language, or use another"}
    if stated and stated not in model.supported_languages:
        return {"error": f"Whisper does not know the language {stated}"}
    heard, share = (
        _detect(model, np.concatenate(speech), stated) if model.model.is_multilingual else ("en", 1)
    )
    # Told the wrong language, Whisper would translate.
    if stated and heard != stated and heard in known.split(",") and share >= _SURE:
        return {"error": f"It sounds like {heard}, but its language is given as {stated}"}
    if not stated and (heard not in known.split(",") or share < _CLEAR):
        return {"error": f"Its language is not clear. Give it with --lang or in a sample sheet ({known})"}
    language = stated or heard
    return {"language": language, "channels": [list(_segments(model, each, language)) for each in channels]}


def _detect(model: WhisperModel, speech: np.ndarray, stated: str) -> tuple[str, float]:
    """The likeliest language and its mean probability, in windows spread over the speech."""
    count = min(_MOST_WINDOWS, max(1, len(speech) // _WINDOW_SAMPLES))
    totals: dict[str, float] = defaultdict(float)
    for part in np.array_split(speech, count):
        best, share, shares = model.detect_language(part[:_WINDOW_SAMPLES])
        if best == stated:
            return best, share
        for language, each in shares:
            totals[language] += each / count
    return max(totals.items(), key=lambda total: total[1])


def _segments(model: WhisperModel, samples: np.ndarray, language: str) -> Iterator[dict[str, Any]]:
    segments, _ = model.transcribe(
        samples,
        language=language,
        vad_filter=True,
        vad_parameters=_VOICE,
        word_timestamps=True,
        # Otherwise one window's loop goes on through the next ones.
        condition_on_previous_text=False,
    )
    for segment in segments:
        words = [[word.word, word.start, word.end] for word in segment.words]
        yield {"words": words, "compression": segment.compression_ratio}


if __name__ == "__main__":
    json.dump(transcribe(*sys.argv[1:]), sys.stdout)
