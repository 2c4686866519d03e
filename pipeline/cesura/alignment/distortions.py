"""Makes the spectra of clean read speech like those of other voices, rooms and microphones."""

import numpy as np
from scipy import ndimage, signal

from cesura.alignment import spectra
from cesura.alignment.sound import FRAMES_A_SECOND

_CUTOFFS_HZ = (3400, 3800, 5200, 8000, 8000)
_NOISE_FRAMES = 20000
_BABBLERS = 6


class Distorter:
    def __init__(self, speech: list[np.ndarray], random: np.random.Generator) -> None:
        """`speech` holds power spectra, from which a crowd's babble is made."""
        self._random = random
        filters = spectra.mel_filters()
        bins = random.exponential(size=(_NOISE_FRAMES, len(filters))).astype(np.float32)
        self._hiss = bins @ (filters / filters.sum(axis=0))
        voices = np.concatenate([power @ filters / power.mean() for power in speech])
        babblers = [np.roll(voices, random.integers(len(voices)), axis=0) for _ in range(_BABBLERS)]
        self._babble = np.sum(babblers, axis=0)

    def distort(self, power: np.ndarray, is_speech: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The mel bands of each new frame, and the original frame that it stands for."""
        uniform = self._random.uniform
        pace = np.exp(uniform(-0.4, 0.3) + 0.2 * self._wander(2 * len(power), 30))
        frames = np.cumsum(pace).astype(int)
        frames = frames[frames < len(power)]
        # The low and the high formants of another speaker do not move alike.
        stretch = uniform(-0.18, 0.18) + 0.05 * self._wander(len(spectra.FREQUENCIES_HZ), 25)
        frequencies_hz = spectra.FREQUENCIES_HZ * np.exp(stretch)
        bands = (power @ spectra.mel_filters(frequencies_hz))[frames]
        if self._happens(0.4):
            bands *= _gain(6 * self._wander(len(bands), 60))[:, None]
        if self._happens(0.35):
            bands += self._echo(bands)
        level = bands[is_speech[frames]].mean(axis=0)
        level = np.maximum(level, _gain(-30) * level.mean())
        if self._happens(0.6):
            bands += self._noise(len(bands), level) * _gain(-uniform(3, 35))
        if self._happens(0.3):
            bands += self._noise(len(bands), level) * self._bursts(len(bands)) * _gain(-uniform(5, 25))
        if self._happens(0.2):
            bands *= self._gate(bands, level)
        return (bands * self._channel()).astype(np.float32), frames

    def jitter(self, cepstra: np.ndarray) -> np.ndarray:
        """A recording's mean is not that of each speaker in it."""
        spreads = np.r_[1.2, 0.3, 0.15, np.full(cepstra.shape[1] - 3, 0.06)]
        return (cepstra * np.exp(self._random.normal(0, 0.1)) + self._random.normal(0, spreads)).astype("f4")

    def _echo(self, bands: np.ndarray) -> np.ndarray:
        decay = _gain(-60 / (self._random.uniform(0.15, 0.8) * FRAMES_A_SECOND))
        tail = signal.lfilter([0, 0, 1 - decay], [1, -decay], bands, axis=0)
        return tail * self._excerpt(self._hiss, len(bands)) * _gain(self._random.uniform(-18, 0))

    def _noise(self, frames: int, level: np.ndarray) -> np.ndarray:
        """As loud as speech in its average band."""
        noise = self._excerpt(self._babble if self._happens(0.25) else self._hiss, frames)
        tilt = np.linspace(-1, 1, spectra.BANDS) * self._random.normal(0, 8)
        colour = _gain(tilt + 4 * self._wander(spectra.BANDS, 2)) * level ** self._random.uniform(0.3, 1)
        return noise / noise.mean(axis=0) * colour / np.exp(np.log(colour / level).mean())

    def _bursts(self, frames: int) -> np.ndarray:
        """Knocks and rustles."""
        knocks = self._random.random(frames) < 0.01
        return signal.lfilter([1], [1, -self._random.uniform(0.2, 0.9)], knocks)[:, None]

    def _gate(self, bands: np.ndarray, level: np.ndarray) -> np.ndarray:
        """A video call mutes whatever is quiet."""
        loudness = ndimage.maximum_filter1d((bands / level).mean(axis=1), self._random.integers(3, 20))
        return np.minimum(1, loudness / _gain(-self._random.uniform(12, 30)))[:, None] ** 2

    def _channel(self) -> np.ndarray:
        lowest_hz = 300 if self._happens(0.15) else 0
        passes = (lowest_hz <= spectra.FREQUENCIES_HZ) & (
            self._random.choice(_CUTOFFS_HZ) >= spectra.FREQUENCIES_HZ
        )
        filters = spectra.mel_filters()
        return passes @ filters / filters.sum(axis=0) * _gain(4 * self._wander(spectra.BANDS, 4))

    def _excerpt(self, frames: np.ndarray, length: int) -> np.ndarray:
        return frames.take(self._random.integers(len(frames)) + np.arange(length), axis=0, mode="wrap")

    def _wander(self, length: int, width: int) -> np.ndarray:
        """Standard normal values, `width` apart, joined by lines."""
        knots = self._random.normal(size=length // width + 2)
        return np.interp(np.arange(length) / width, np.arange(len(knots)), knots)

    def _happens(self, probability: float) -> bool:
        return self._random.random() < probability


def _gain(decibels: np.ndarray | float) -> np.ndarray:
    return np.power(10, np.divide(decibels, 10))
