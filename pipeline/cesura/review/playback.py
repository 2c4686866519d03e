"""The copy of a recording that the page plays, with its waveform and intensity."""

from base64 import b64encode
from contextlib import suppress
from pathlib import Path

import numpy as np

from cesura.cache import fingerprint, replacing
from cesura.errors import CesuraError
from cesura.hearing import missing_for_audio
from cesura.review.scripts import AUDIO_COPY, SOUND_SCRIPT, as_script, read_script

# Browsers seek to the very sample in FLAC, and it is 10 to 50 times cheaper to write than MP3, Vorbis or
# Opus. With 11 of its 16 bits in use, it is only about twice their size.
_LARGEST_STEP, _UNUSED_BITS = 1023, 5
_FULL_SCALE_PERCENTILE = 99.9
_BLOCK_SAMPLES = 1 << 20
_HEARING_THRESHOLD_POWER = 2e-5**2  # Praat's reference, so that the decibels are those of vowels.csv.
_SMOOTHING = np.array([0.25, 0.5, 0.25])


def keep_playback(audio: Path | None, folder: Path, scratch: Path) -> None:
    """Does nothing while the audio is the same."""
    if audio is None or missing_for_audio():
        remove_playback(folder)
        return
    key = fingerprint(audio, Path(__file__))
    with suppress(FileNotFoundError, CesuraError):
        if read_script(folder / SOUND_SCRIPT).get("key") == key and (folder / AUDIO_COPY).is_file():
            return
    remove_playback(folder)
    _write_playback(audio, folder, scratch, key)


def remove_playback(folder: Path) -> None:
    for name in (SOUND_SCRIPT, AUDIO_COPY):
        (folder / name).unlink(missing_ok=True)


def _write_playback(audio: Path, folder: Path, scratch: Path, key: str) -> None:
    # Only the full environment has these libraries.
    import soundfile

    from cesura.alignment.sound import FRAME_SAMPLES, FRAMES_A_SECOND, RATE, frame_power
    from cesura.audio import read_channels

    samples = read_channels(audio, [None], rate=RATE, scratch=scratch)[None].samples
    if len(samples) < FRAME_SAMPLES * len(_SMOOTHING):
        return
    power = np.convolve(frame_power(samples), _SMOOTHING, "same")
    decibels = 10 * np.log10(np.maximum(power / _HEARING_THRESHOLD_POWER, 1))
    samples -= samples.mean()
    frames = samples[: len(power) * FRAME_SAMPLES].reshape(-1, FRAME_SAMPLES)
    peaks = np.maximum(frames.max(axis=1), -frames.min(axis=1))
    # A slammed door is clipped, so that it does not leave the speech faint and coarse.
    full_scale = float(np.percentile(peaks, _FULL_SCALE_PERCENTILE)) or 1

    with replacing(folder / AUDIO_COPY) as draft, soundfile.SoundFile(draft, "w", RATE, 1, "PCM_16") as copy:
        for first in range(0, len(samples), _BLOCK_SAMPLES):
            steps = (samples[first : first + _BLOCK_SAMPLES] / full_scale).clip(-1, 1) * _LARGEST_STEP
            copy.write(steps.round().astype(np.int16) << _UNUSED_BITS)
    content = {
        "key": key,
        "seconds": len(samples) / RATE,
        "frames_a_second": FRAMES_A_SECOND,
        "peaks": _as_text(255 * peaks / full_scale),
        "decibels": _as_text(decibels),
    }
    with replacing(folder / SOUND_SCRIPT) as draft:
        draft.write_bytes(as_script(content))


def _as_text(values: np.ndarray) -> str:
    """One byte for each value, in Base64."""
    return b64encode(values.round().clip(0, 255).astype(np.uint8).tobytes()).decode()
