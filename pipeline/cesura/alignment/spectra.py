"""The bundled network's input. Training distorts the same spectra that aligning computes."""

import numpy as np

from cesura.alignment.sound import FRAME_SAMPLES, RATE

BANDS = 32
CONTEXT_FRAMES = np.array([-14, -10, -7, -5, -3, -2, -1, 0, 1, 2, 3, 5, 7, 10, 14])

_WINDOW_SAMPLES, _FFT_SAMPLES = 400, 512
_LOWEST_HZ, _HIGHEST_HZ = 80, 7200
_PREEMPHASIS = 0.97
_FLOOR = 1e-6  # Of the mean power of speech, so that digital silence is like any other.
# The higher ones would tell the harmonics of a high voice from those of a low one.
_CEPSTRA = 20

FREQUENCIES_HZ = np.fft.rfftfreq(_FFT_SAMPLES, 1 / RATE)
_WINDOW = np.hanning(_WINDOW_SAMPLES).astype(np.float32)
_COSINES = np.cos(np.outer(np.arange(BANDS) + 0.5, np.arange(_CEPSTRA)) * np.pi / BANDS).astype(np.float32)


def power_spectra(waveform: np.ndarray, frames: slice) -> np.ndarray:
    """One row for each of the frames, whose windows are centred as Kaldi's are."""
    margin = (_WINDOW_SAMPLES - FRAME_SAMPLES) // 2
    positions = np.arange(frames.start * FRAME_SAMPLES - margin - 1, frames.stop * FRAME_SAMPLES + margin)
    samples = waveform.take(positions, mode="clip").astype(np.float32)
    emphasised = samples[1:] - _PREEMPHASIS * samples[:-1]
    windows = np.lib.stride_tricks.sliding_window_view(emphasised, _WINDOW_SAMPLES)[::FRAME_SAMPLES]
    return np.abs(np.fft.rfft(windows * _WINDOW, _FFT_SAMPLES)) ** 2


def mel_filters(frequencies_hz: np.ndarray = FREQUENCIES_HZ) -> np.ndarray:
    """By bin and band. Other frequencies for the bins give the voice of a longer or shorter vocal tract."""
    centres, step = np.linspace(_mel(_LOWEST_HZ), _mel(_HIGHEST_HZ), BANDS, retstep=True)
    return np.maximum(0, 1 - np.abs(_mel(frequencies_hz)[:, None] - centres) / step).astype(np.float32)


def cepstra(bands: np.ndarray, is_speech: np.ndarray) -> np.ndarray:
    """Less their mean over speech, which removes the gain and the microphone."""
    speech = is_speech if is_speech.any() else slice(None)
    values = np.log(bands + _FLOOR * bands[speech].mean()) @ _COSINES / BANDS
    return values - values[speech].mean(axis=0, dtype=np.float64).astype(np.float32)


def in_context(values: np.ndarray, frames: np.ndarray) -> np.ndarray:
    """One row for each of the frames, with its neighbours' values beside its own."""
    neighbours = values.take(frames[:, None] + CONTEXT_FRAMES, axis=0, mode="clip")
    return neighbours.reshape(len(frames), len(CONTEXT_FRAMES) * values.shape[1])


def _mel(hertz: np.ndarray | float) -> np.ndarray:
    return np.log1p(np.divide(hertz, 700))
