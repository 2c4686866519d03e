"""Aligns and measures one recording, whatever others there are. Importing this loads no audio library."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from types import MappingProxyType

import numpy as np
import pandas as pd

from cesura.alignment.folder import default_aligner, describe_aligner
from cesura.cache import fingerprint
from cesura.errors import CesuraError
from cesura.prosody.pauses import gaps_after, holds_sound
from cesura.transcript import Span, Transcript

__all__ = ["Heard", "default_aligner", "describe_aligner", "hear", "method_fingerprint", "missing_for_audio"]

_MODULES = (
    "espeakng_loader",
    "numba",
    "parselmouth",
    "scipy",
    "soundfile",
    "soxr",
    "textgrid",
    "threadpoolctl",
)
_MISMATCH_NOTE = "The transcript does not match the audio, so its words have no times."
_PORTUGUESE_NOTE = "The use of F0 and intensity is unvalidated on spontaneous Portuguese."


@dataclass(frozen=True, eq=False)
class Heard:
    transcript: Transcript
    """The same words, with their times and pauses. One that was not found has none."""
    vowels: pd.DataFrame
    """position, word, speaker, phone, start, end, f0_hz, intensity_db and duration_seconds."""
    features: np.ndarray
    """By word, the values that prosody.columns.VOWEL_FEATURES names. NaN is unknown."""
    phones: list[tuple[float, float, str]]
    """In order of their starts. Those of different channels may overlap."""
    untranscribed: list[Span]
    """The speech that no word accounts for."""
    seconds: float
    fit: float | None
    """The share of the timed words' duration in which the model, by ear alone, picks the aligned phone.

    None if no word is timed. It compares recordings of one language and one aligner only.
    """


def missing_for_audio() -> str:
    """What to install before audio can be aligned; empty if nothing."""
    if all(map(find_spec, _MODULES)):
        return ""
    return "Audio needs more packages: run `pip install 'cesura[audio]'`, or use `./run cesura`."


def method_fingerprint() -> str:
    """Changes with the code, and with the two programs whose versions can change a result."""
    package = Path(__file__).parent
    patterns = ["alignment/*.py", "prosody/*.py", "audio.py", "espeak.py", "hearing.py", "languages.py"]
    programs = [] if missing_for_audio() else [version("espeakng-loader"), version("praat-parselmouth")]
    return fingerprint([sorted(package.glob(pattern)) for pattern in patterns], programs)


def hear(
    transcript: Transcript,
    aligner: Path,
    *,
    channels: Mapping[str, int] = MappingProxyType({}),
    scratch: Path | None = None,
) -> Heard:
    """Times the words in `transcript.audio`, and measures their vowels. Times that they had are ignored.

    `channels` gives a speaker's label, or "" for everyone else, a channel counted from 0. Without one, a
    speaker is heard in the mean of the channels. Temporary files go under `scratch`.
    """
    if missing := missing_for_audio():
        raise CesuraError(missing)
    if transcript.audio is None:
        raise CesuraError(f"{transcript.id} has no audio.")
    from cesura.alignment.channels import align_channels
    from cesura.alignment.sound import RATE
    from cesura.alignment.threads import one_thread
    from cesura.audio import read_channels
    from cesura.prosody.single import measure_recording

    words = transcript.words
    sources = [channels.get(word.speaker, channels.get("")) for word in words]
    wanted = list(dict.fromkeys(sources)) or [None]
    with one_thread():
        # Whoever speaks on a channel that has no words is not a pause either.
        audio = read_channels(
            transcript.audio, wanted, rate=RATE, and_the_rest=None not in wanted, scratch=scratch
        )
        alignment = align_channels(transcript, sources, audio, aligner)
        vowels, features = measure_recording(words, alignment, sources, audio)

    found = alignment.words.values()
    phones = sorted(phone for word in found for phone in word.timed_phones)
    timed_seconds = sum(end - start for start, end, _ in phones)
    times = {position: (word.edges[0], word.edges[-1]) for position, word in alignment.words.items()}
    return Heard(
        transcript=_with_times(transcript, times, alignment.untranscribed),
        vowels=vowels,
        features=features,
        phones=phones,
        untranscribed=alignment.untranscribed,
        seconds=alignment.seconds,
        fit=round(sum(word.agreeing_seconds for word in found) / timed_seconds, 3) if found else None,
    )


def _with_times(transcript: Transcript, times: Mapping[int, Span], untranscribed: list[Span]) -> Transcript:
    words = transcript.words
    starts, ends = np.reshape([times.get(n, (np.nan, np.nan)) for n in range(len(words))], (-1, 2)).T
    # On another channel, someone may speak in a gap, though the transcript has those words elsewhere.
    sounds = holds_sound(starts, ends, [*untranscribed, *times.values()])
    sounds |= np.array([word.precedes_sound for word in words], bool)
    pauses = np.where(sounds, np.nan, gaps_after(starts, ends, np.array([word.speaker for word in words])))
    timed = tuple(
        replace(
            word, start=_cell(start), end=_cell(end), pause_after=_cell(pause), precedes_sound=bool(sound)
        )
        for word, start, end, pause, sound in zip(words, starts, ends, pauses, sounds, strict=True)
    )
    notes = [_PORTUGUESE_NOTE] * (transcript.language == "pt") if times else [_MISMATCH_NOTE] * bool(words)
    if 0 < len(times) < len(words):
        notes.append(f"{len(words) - len(times)} of {len(words)} words were not found, and have no times.")
    if times and untranscribed:
        seconds = sum(end - start for start, end in untranscribed)
        notes.append(f"{seconds:.1f} s of speech or other sound is not in the transcript, and is no pause.")
    return replace(transcript, words=timed, notes=(*transcript.notes, *notes))


def _cell(value: float) -> float | None:
    return None if np.isnan(value) else float(value)
