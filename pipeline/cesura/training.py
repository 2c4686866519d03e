"""The training loop of every Keras network: repeatable, on one thread, and stopped on the tuning part."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

os.environ["KERAS_BACKEND"] = "tensorflow"
# Networks this small gain little from threads. Snakemake runs one on each core instead.
os.environ.update(TF_NUM_INTRAOP_THREADS="1", TF_NUM_INTEROP_THREADS="1")
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")

import keras
import tensorflow as tf

__all__ = ["Batch", "Trainer", "keras", "load_folds"]

Batch = dict[str, np.ndarray]
"""A network's inputs by name, and whatever else its loss reads."""


def _compile_prediction(network: keras.Model) -> Callable[[Batch], np.ndarray]:
    """The network's output as a function of a batch, traced once for all batch sizes."""
    signature = {name: tf.TensorSpec(tensor.shape, tensor.dtype) for name, tensor in network.input.items()}
    graph = tf.function(lambda inputs: network(inputs), input_signature=[signature], autograph=False)
    return lambda batch: graph({name: batch[name] for name in signature}).numpy()


def load_folds(folder: Path) -> Iterator[tuple[int, keras.Model, Callable[[Batch], np.ndarray]]]:
    """Each fold's number, network and prediction. They share one graph, so use each before the next."""
    files = {int(file.stem.removeprefix("fold")): file for file in folder.glob("fold*.keras")}
    network = keras.saving.load_model(files[1])
    predict = _compile_prediction(network)
    for fold, file in sorted(files.items()):
        network.load_weights(file)
        yield fold, network, predict


class Trainer:
    """Trains one architecture many times over.

    Tracing the graph takes longer than a small fold's training, and Model.fit would trace it for each.
    """

    def __init__(
        self,
        build: Callable[[], keras.Model],
        optimizer: keras.Optimizer,
        loss: Callable[[keras.Model, Batch, Any], Any],
        weight_averaging: float,
    ) -> None:
        self._build, self._optimizer, self._loss = build, optimizer, loss
        self.network = build()
        self.predict = _compile_prediction(self.network)
        optimizer.build(self.network.trainable_variables)
        self._fresh_optimizer = [variable.numpy() for variable in optimizer.variables]
        self._momentum = float(weight_averaging)
        self._averages = [tf.Variable(weight.numpy()) for weight in self.network.trainable_variables]
        self._step: Callable[[Batch], Any] | None = None

    def fit(
        self,
        batches: Callable[[np.random.Generator], Iterable[Batch]],
        tuning_score: Callable[[], float],
        *,
        epochs: int,
        patience: int,
        seed: int,
        fewest_steps: int = 1,
        decay: float = 1.0,
    ) -> pd.DataFrame:
        """Trains from new weights, keeps those of the best-scoring epoch, and returns the learning curve.

        An epoch is one pass over the batches, or as many as make `fewest_steps`.
        """
        keras.utils.set_random_seed(seed)
        _assign(self.network.variables, self._build().variables)
        _assign(self._optimizer.variables, self._fresh_optimizer)
        random = np.random.default_rng(seed)
        curve: list[tuple[int, float, float]] = []
        best_epoch, best_score, best_weights = 0, -np.inf, self.network.get_weights()
        for epoch in range(1, epochs + 1):
            losses: list[float] = []
            while len(losses) < fewest_steps:
                losses += map(self._train_on, batches(random))
            loss = float(np.mean(losses))
            if not np.isfinite(loss):
                raise FloatingPointError(f"The loss is {loss} in epoch {epoch}.")
            self._optimizer.learning_rate = self._optimizer.learning_rate * decay
            latest_weights = self.network.get_weights()
            _assign(self.network.trainable_variables, self._averages)
            score = tuning_score()
            curve.append((epoch, loss, score))
            if score > best_score:
                best_epoch, best_score, best_weights = epoch, score, self.network.get_weights()
            if epoch - best_epoch >= patience:
                break
            self.network.set_weights(latest_weights)
        self.network.set_weights(best_weights)
        table = pd.DataFrame(curve, columns=["epoch", "training_loss", "tuning_score"])
        return table.assign(kept=(table["epoch"] == best_epoch).astype(int))

    def _train_on(self, batch: Batch) -> float:
        if self._step is None:
            shapes = {name: tensor.shape for name, tensor in self.network.input.items()}
            signature = {
                name: tf.TensorSpec(shapes.get(name, [None] * array.ndim), array.dtype)
                for name, array in batch.items()
            }
            self._step = tf.function(self._descend, autograph=False).get_concrete_function(signature)
        return float(self._step({name: tf.constant(array) for name, array in batch.items()}))

    def _descend(self, batch: Batch) -> Any:
        with tf.GradientTape() as tape:
            output = self.network({name: batch[name] for name in self.network.input}, training=True)
            loss = self._loss(self.network, batch, output)
        variables = self.network.trainable_variables
        self._optimizer.apply([tf.convert_to_tensor(g) for g in tape.gradient(loss, variables)], variables)
        # Keras's own average starts at full momentum, so on a small corpus it stays near the random start.
        earlier_steps = tf.cast(self._optimizer.iterations, tf.float32) - 1
        momentum = tf.minimum(self._momentum, earlier_steps / (earlier_steps + 10))
        for average, variable in zip(self._averages, variables, strict=True):
            average.assign(momentum * average + (1 - momentum) * variable)
        return loss


def _assign(variables: Iterable[keras.Variable], values: Iterable[Any]) -> None:
    for variable, value in zip(variables, values, strict=True):
        variable.assign(value)
