"""Quick scores of every phone in every frame, whatever its neighbours, for the search."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from _kalpy.gmm import DiagGmm

from cesura.alignment.acoustics import STATES_A_PHONE, relative_scores
from cesura.alignment.model import Model
from cesura.alignment.viterbi import PAUSE

_GAUSSIANS = 2500


class PhoneScores:
    """A state scores as the best Gaussian that it has in any context."""

    def __init__(self, model: Model) -> None:
        transitions, mixtures = model.files.transition_model, model.files.acoustic_model
        self._columns = {(model.silence, 0): PAUSE}
        pdfs: dict[int, set[int]] = defaultdict(set)
        for state in range(1, transitions.NumTransitionStates() + 1):
            phone = transitions.TransitionStateToPhone(state)
            part = 0 if phone == model.silence else transitions.TransitionStateToHmmState(state)
            column = self._columns.setdefault((phone, min(part, STATES_A_PHONE - 1)), len(self._columns))
            pdfs[column].add(transitions.TransitionStateToForwardPdf(state))

        weights = []
        for pdf in range(mixtures.NumPdfs()):
            mixture = DiagGmm()
            mixture.CopyFromDiagGmm(mixtures.GetPdf(pdf))
            mixture.Merge(max(1, round(mixture.NumGauss() * min(1, _GAUSSIANS / mixtures.NumGauss()))), [])
            mixture.ComputeGconsts()
            parts = mixture.means_invvars(), mixture.inv_vars(), mixture.gconsts()
            weights.append(np.column_stack([part.numpy() for part in parts]))
        self._weights = np.concatenate(weights)
        rows = np.split(np.arange(len(self._weights)), np.cumsum([len(w) for w in weights])[:-1])
        self._rows = [np.concatenate([rows[pdf] for pdf in pdfs[column]]) for column in range(len(pdfs))]

    def chain(self, phones: Sequence[int]) -> list[int]:
        """The columns of a pronunciation's states, in order."""
        states = ((phone, part) for phone in phones for part in range(STATES_A_PHONE))
        return [self._columns[state] for state in states if state in self._columns]

    def score(self, features: np.ndarray) -> np.ndarray:
        terms = np.column_stack([features, -0.5 * features**2, np.ones(len(features), np.float32)])
        gaussians = self._weights @ terms.T
        states = np.array([gaussians[rows].max(axis=0) for rows in self._rows])
        return relative_scores(states.T)
