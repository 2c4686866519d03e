"""The bundled acoustic model: a small network that names the sound in each frame. It needs no Kaldi."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy import ndimage

from cesura.alignment import spectra
from cesura.alignment.acoustics import STATES_A_PHONE, Placement, Stretch, blocks_of, relative_scores
from cesura.alignment.phone_mapping import Phones
from cesura.alignment.placing import place_words
from cesura.alignment.sound_classes import PAUSE_CLASS

_LEAST_PROBABILITY = 1e-12
# Noise makes the network less sure of everything, so that wrong words would cost less. Scores are
# therefore scaled until the average state gets this.
_AVERAGE_SCORE = -14.0
_AVERAGED_FRAMES = 31
# The phones of the right words then get -0.5 to -2.5 on average, and those of wrong ones -3.2 or less.
_WORST_RECORDING_SCORE, _WORST_STRETCH_SCORE = -3.0, -3.3
_STRETCH_ALLOWANCE = 8.0  # A word or two have no reliable mean.


@dataclass(frozen=True)
class Network:
    layers: list[np.ndarray]
    """Each with its biases as the last row."""
    states: list[str]
    """The outputs: the pause, and each third of each class of sound, as in "a 0"."""
    priors: np.ndarray
    phones: Mapping[str, Mapping[str, Sequence[str]]]
    """By language and phone, the classes that count for it."""

    def save(self, path: Path) -> None:
        names = json.dumps({"states": self.states, "phones": self.phones})
        layers = (layer.astype(np.float16) for layer in self.layers)
        np.savez_compressed(path, *layers, priors=self.priors, names=names)

    @classmethod
    def load(cls, path: Path) -> "Network":
        with np.load(path) as arrays:
            layers = [arrays[name].astype(np.float32) for name in sorted(arrays) if name.startswith("arr_")]
            return cls(layers, priors=arrays["priors"], **json.loads(arrays["names"].item()))

    def probabilities(self, inputs: np.ndarray) -> np.ndarray:
        """Each row lacks a constant factor."""
        for layer in self.layers[:-1]:
            inputs = np.maximum(inputs @ layer[:-1] + layer[-1], 0)
        logits = inputs @ self.layers[-1][:-1] + self.layers[-1][-1]
        return np.exp(
            np.maximum(logits - logits.max(axis=1, keepdims=True), np.log(_LEAST_PROBABILITY, dtype="f4"))
        )


class NetworkAcoustics:
    haste_cost = 4.0
    handicaps: tuple[float, ...] = (4.0,)

    def __init__(self, path: Path, language: str) -> None:
        self._network = network = Network.load(path)
        columns: dict[tuple[str, ...], int] = {(PAUSE_CLASS,): 0}
        self._columns = {
            phone: [
                columns.setdefault(tuple(f"{name} {third}" for name in classes), len(columns))
                for third in range(STATES_A_PHONE)
            ]
            for phone, classes in network.phones[language].items()
        }
        members = np.array([np.isin(network.states, states) for states in columns]).T
        # Dividing by the prior turns a probability into a likelihood.
        self._pooling = (members / (network.priors @ members)).astype(np.float32)
        self.phones = set(self._columns)

    def listen(self, waveform: np.ndarray, sounding: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        blocks, filters = blocks_of(len(sounding)), spectra.mel_filters()
        bands = np.concatenate([spectra.power_spectra(waveform, block) @ filters for block in blocks])
        values = spectra.cepstra(bands, sounding)
        scores = np.empty((len(values), self._pooling.shape[1]), np.float16)
        for block in blocks:
            inputs = spectra.in_context(values, np.arange(block.start, block.stop))
            scores[block] = relative_scores(np.log(self._network.probabilities(inputs) @ self._pooling))
        averages = ndimage.uniform_filter1d(scores.mean(axis=1, dtype=np.float32), _AVERAGED_FRAMES)
        scores *= _AVERAGE_SCORE / averages[:, None]
        return scores, scores

    def chain(self, phones: Phones) -> list[int]:
        return [column for phone in phones for column in self._columns[phone]]

    def place(self, stretches: Sequence[Stretch]) -> list[list[Placement] | None]:
        """None also where the words sound no more like the speech than any others would."""
        placed = [self._place(stretch) for stretch in stretches]
        if sum(np.sum(scores - _WORST_RECORDING_SCORE) for _, scores in placed) < 0:
            return [None] * len(stretches)
        return [
            placements if np.sum(scores - _WORST_STRETCH_SCORE) > -_STRETCH_ALLOWANCE else None
            for placements, scores in placed
        ]

    def _place(self, stretch: Stretch) -> tuple[list[Placement] | None, np.ndarray]:
        """The words, and the mean score of each of their phones."""
        scores = stretch.features.astype(np.float32)
        chains = [[self.chain(phones) for phones in word] for word in stretch.words]
        placements = place_words(chains, scores, self.haste_cost)
        phone_scores = [
            scores[first:after, self._columns[phone]].max(axis=1).mean()
            for word, placed in zip(stretch.words, placements or [], strict=False)
            for phone, (first, after) in zip(word[placed.pronunciation], pairwise(placed.edges), strict=True)
        ]
        return placements, np.array(phone_scores)
