"""An MFA acoustic model, as aligning uses it. Importing this loads Kaldi."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from cesura.alignment.acoustics import Placement, Stretch, blocks_of
from cesura.alignment.forced import ForcedAligner
from cesura.alignment.model import Model
from cesura.alignment.phone_mapping import Phones
from cesura.alignment.phone_scores import PhoneScores


class MfaAcoustics:
    haste_cost = np.inf
    # The worse a model fits a voice, the larger the handicap must be.
    handicaps: tuple[float, ...] = (4.0, 5.5, 7.0)

    def __init__(self, folder: Path) -> None:
        self._model = Model(folder)
        self._scores = PhoneScores(self._model)
        self._forced = ForcedAligner(self._model)
        self.phones = self._model.phones

    def listen(self, waveform: np.ndarray, sounding: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        features = self._model.features(waveform, sounding)
        return features, np.concatenate([self._scores.score(features[b]) for b in blocks_of(len(features))])

    def chain(self, phones: Phones) -> list[int]:
        return self._scores.chain(self._model.numbers(phones))

    def place(self, stretches: Sequence[Stretch]) -> list[list[Placement] | None]:
        return self._forced.align(stretches)
