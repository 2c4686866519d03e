"""Cuts a recording into short transcribed pieces with no acoustic model, so that one can be trained.

espeak reads the words, and dynamic time warping carries their times over to the recording.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numba
import numpy as np
import soxr
from kalpy.feat.mfcc import MfccComputer

from cesura.alignment import sound
from cesura.alignment.model import compute_mfccs
from cesura.alignment.readings import readings
from cesura.espeak import synthesize
from cesura.languages import LANGUAGES

_FRAMES_A_STEP = 2
_BAND_STEPS = 1250  # The reader may be 25 s of speech ahead of, or behind, an even pace.
_UNEVEN_STEP_COST = 0.1
_WORDS_A_SYNTHESIS = 200
_CUT_TOLERANCE_FRAMES = 8
_SHORTEST_PIECE_FRAMES, _LONGEST_PIECE_FRAMES = 200, 3000
_FEWEST_FRAMES = 20
_LARGEST_PACE_RATIO = 1.8
_LARGEST_COST_RATIO = 0.9
_SMALLEST_SHARE_OF_WORDS = 0.2


@dataclass(frozen=True)
class Piece:
    """Words `first` up to `after`, which are said from frame `start` up to `end`."""

    first: int
    after: int
    start: int
    end: int


def cut_into_pieces(waveform: np.ndarray, forms: Sequence[str], language: str) -> list[Piece]:
    """The pieces between pauses that sound like their words. The rest of the recording is left out."""
    frames = np.flatnonzero(sound.sounding_frames(waveform))
    synthetic, word_edges = _speak(forms, language)
    if min(len(frames), len(synthetic)) < _FEWEST_FRAMES:
        return []
    real, synthetic = _normalise(_mfccs(waveform)[frames]), _normalise(synthetic)
    matched, _ = _warp(real, synthetic)

    # A cut pairs a word's position with an index into the sounding frames.
    cuts = [(0, 0)]
    for index in np.flatnonzero(np.diff(frames) > 1) + 1:
        distances = np.abs(word_edges - matched[index])
        word = int(distances.argmin())
        long_enough = min(index - cuts[-1][1], len(frames) - index) >= _SHORTEST_PIECE_FRAMES
        if long_enough and distances[word] <= _CUT_TOLERANCE_FRAMES and cuts[-1][0] < word < len(forms):
            cuts.append((word, int(index)))
    cuts.append((len(forms), len(frames)))

    pieces = []
    for (first, begin), (after, stop) in pairwise(cuts):
        start, end = int(frames[begin]), int(frames[stop - 1]) + 1
        earliest = (frames[begin - 1] + start) // 2 if begin else 0
        latest = (end + frames[stop]) // 2 if stop < len(frames) else len(waveform) // sound.FRAME_SAMPLES
        said = synthetic[word_edges[first] : word_edges[after]]
        if end - start <= _LONGEST_PIECE_FRAMES and _sound_alike(
            real[begin:stop], said, len(real) / len(synthetic)
        ):
            margins = max(earliest, start - sound.MARGIN_FRAMES), min(latest, end + sound.MARGIN_FRAMES)
            pieces.append(Piece(first, after, *map(int, margins)))
    # A few pieces of another recording's transcript pass by chance.
    return pieces if sum(p.after - p.first for p in pieces) >= _SMALLEST_SHARE_OF_WORDS * len(forms) else []


def _sound_alike(real: np.ndarray, synthetic: np.ndarray, usual_pace: float) -> bool:
    if len(synthetic) < _FEWEST_FRAMES:
        return False
    pace = len(real) / len(synthetic) / usual_pace
    if max(pace, 1 / pace) > _LARGEST_PACE_RATIO:
        return False
    # The same sounds backwards show what the wrong words cost with this voice and this microphone.
    return _warp(real, synthetic)[1] < _LARGEST_COST_RATIO * _warp(real, synthetic[::-1])[1]


def _speak(forms: Sequence[str], language: str) -> tuple[np.ndarray, np.ndarray]:
    """MFCCs of the words read without pauses, and the frame at each edge between words."""
    words = []
    for first in range(0, len(forms), _WORDS_A_SYNTHESIS):
        batch = [readings(form, language)[0] for form in forms[first : first + _WORDS_A_SYNTHESIS]]
        speech = synthesize(" ".join(map(" ".join, batch)), voice=LANGUAGES[language].espeak_voice)
        samples = soxr.resample(np.pad(speech.audio.samples, (0, sound.RATE)), speech.audio.rate, sound.RATE)
        mfccs = _mfccs(sound.to_waveform(samples))
        spans = np.round(np.array(speech.word_times) * sound.FRAMES_A_SECOND).astype(int)
        edges = np.cumsum([0, *map(len, batch)])
        words += [mfccs[spans[start, 0] : spans[end - 1, 1]] for start, end in pairwise(edges)]
    return np.concatenate(words), np.cumsum([0, *map(len, words)])


def _mfccs(waveform: np.ndarray) -> np.ndarray:
    # Only the band that even a telephone keeps, so that espeak and the recording are comparable.
    computer = MfccComputer(low_frequency=100, high_frequency=3800, use_energy=False, num_coefficients=10)
    return compute_mfccs(computer, waveform)


def _normalise(mfccs: np.ndarray) -> np.ndarray:
    scores = (mfccs - mfccs.mean(axis=0)) / (mfccs.std(axis=0) + 1e-6)
    return scores / (np.linalg.norm(scores, axis=1, keepdims=True) + 1e-6)


def _warp(real: np.ndarray, synthetic: np.ndarray) -> tuple[np.ndarray, float]:
    """The synthetic frame that matches each real one, and the cost of the match."""
    steps = np.arange(0, len(real), _FRAMES_A_STEP)
    stretched = np.linspace(0, len(synthetic) - 1, len(steps)).round().astype(int)
    path, cost = _banded_dtw(real[steps], np.ascontiguousarray(synthetic[stretched].T))
    return np.interp(np.arange(len(real)), steps, stretched[path]), cost


@numba.njit(cache=True)
def _banded_dtw(rows: np.ndarray, columns: np.ndarray) -> tuple[np.ndarray, float]:
    """Warps two equally long sequences of unit vectors. librosa's DTW would hold the whole square."""
    size = len(rows)
    band = min(_BAND_STEPS, size)
    moves = np.zeros((size, 2 * band + 1), np.int8)
    previous, current = np.full(size + 1, np.inf), np.full(size + 1, np.inf)
    previous[0] = 0
    for row in range(size):
        low, high = max(0, row - band), min(size, row + band + 1)
        distances = np.ones(high - low, np.float32)
        for dimension in range(rows.shape[1]):
            value, others = rows[row, dimension], columns[dimension, low:high]
            for index in range(high - low):
                distances[index] -= value * others[index]
        current[low] = np.inf
        for column in range(low, high):
            distance = distances[column - low]
            best, move = previous[column] + distance, 0
            if previous[column + 1] + _UNEVEN_STEP_COST < best:
                best, move = previous[column + 1] + _UNEVEN_STEP_COST, 1
            if current[column] + _UNEVEN_STEP_COST < best:
                best, move = current[column] + _UNEVEN_STEP_COST, 2
            current[column + 1] = best + distance
            moves[row, column - row + band] = move
        previous, current = current, previous

    path = np.zeros(size, np.int64)
    row = column = size - 1
    while row >= 0 and column >= 0:
        path[row] = column
        move = moves[row, column - row + band]
        row, column = row - (move != 2), column - (move != 1)
    return path, previous[size]
