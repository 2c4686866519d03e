"""A linear-chain CRF as a Keras layer."""

from typing import Any

import numpy as np

from cesura.training import keras

ops = keras.ops


@keras.saving.register_keras_serializable(package="cesura")
class ChainCrf(keras.layers.Layer):
    """Holds the scores of label pairs and of the first and last label, and passes emissions through.

    Emissions are (batch, words, labels). A mask is (batch, words), true for a prefix of each row.
    """

    def build(self, shape: tuple[int, ...]) -> None:
        labels = shape[-1]
        self.transitions = self.add_weight(shape=(labels, labels), initializer="zeros", name="transitions")
        self.first = self.add_weight(shape=(labels,), initializer="zeros", name="first")
        self.last = self.add_weight(shape=(labels,), initializer="zeros", name="last")
        self.supports_masking = True

    def call(self, emissions: Any) -> Any:
        return emissions

    def log_likelihood(self, emissions: Any, labels: Any, mask: Any) -> Any:
        """The log probability of each row's labels among all sequences of its length."""
        present = ops.cast(mask, emissions.dtype)
        chosen = ops.one_hot(labels, emissions.shape[-1]) * present[..., None]
        is_last = present - ops.pad(present[:, 1:], [(0, 0), (0, 1)])
        emissions = emissions + is_last[..., None] * self.last
        path = ops.sum(chosen * emissions, axis=(1, 2)) + ops.sum(chosen[:, 0] * self.first, axis=1)
        path += ops.sum(ops.matmul(chosen[:, :-1], self.transitions) * chosen[:, 1:], axis=(1, 2))

        def extend(index: Any, totals: Any) -> Any:
            extended = ops.logsumexp(totals[..., None] + self.transitions, axis=1) + emissions[:, index]
            return ops.where(mask[:, index, None], extended, totals)

        totals = ops.fori_loop(1, ops.shape(emissions)[1], extend, emissions[:, 0] + self.first)
        return path - ops.logsumexp(totals, axis=1)

    def viterbi(self, emissions: np.ndarray) -> np.ndarray:
        """The likeliest labels of one sequence, given as (words, labels)."""
        transitions = self.transitions.numpy()
        best, sources = emissions[0] + self.first.numpy(), []
        for emission in emissions[1:]:
            candidates = best[:, None] + transitions
            sources.append(candidates.argmax(axis=0))
            best = candidates.max(axis=0) + emission
        path = [(best + self.last.numpy()).argmax()]
        for source in reversed(sources):
            path.append(source[path[-1]])
        return np.array(path[::-1])
