"""The Keras network: a keras-hub encoder and one linear head, on any of Keras's backends."""

import os
from collections.abc import Iterator

import numpy as np

os.environ.setdefault("KERAS_BACKEND", "tensorflow")

import keras
import keras_hub

from cesura.encoder.graph import Weights
from cesura.model.outputs import NAMES
from cesura.model.windows import WINDOW

__all__ = ["Network", "inputs_of", "keras", "keras_hub", "layer_variables"]

# The head starts from nothing, so it must learn faster. Under Adam, a gain does what a higher rate would.
_HEAD_GAIN = 8


class Network:
    def __init__(
        self, weights: Weights, *, dropout: float = 0.1, precision: str = "float32", frozen_layers: int = 0
    ) -> None:
        self._heads = weights.heads
        self._shapes = {name: array.shape for name, array in weights.arrays.items()}
        pieces, width = self._shapes["pieces.table"]
        encoder = keras_hub.models.XLMRobertaBackbone(
            vocabulary_size=pieces,
            num_layers=weights.layers,
            num_heads=weights.heads,
            hidden_dim=width,
            intermediate_dim=self._shapes["0.expand.bias"][0],
            dropout=dropout,
            max_sequence_length=WINDOW,
            dtype=precision,
        )
        # Frozen, so that the words that training never shows stay comparable with those that it does.
        encoder.token_embedding.trainable = False
        if frozen_layers:
            lowest = [encoder.embeddings, encoder.embeddings_layer_norm]
            for layer in [*lowest, *encoder.transformer_layers[:frozen_layers]]:
                layer.trainable = False
        head = keras.layers.Dense(len(NAMES), dtype="float32")
        inputs = {name: keras.Input((None,), dtype="int32", name=name) for name in encoder.input}
        self.model = keras.Model(inputs, head(encoder(inputs)) * _HEAD_GAIN)
        self._variables = {
            "pieces.table": encoder.token_embedding.embeddings,
            "places.table": encoder.embeddings.position_embedding.position_embeddings,
            **layer_variables(encoder),
            "head.kernel": head.kernel,
            "head.bias": head.bias,
        }
        self.load(weights)

    def load(self, weights: Weights) -> None:
        for name, variable in self._variables.items():
            variable.assign(weights.arrays[name].reshape(variable.shape) / _gain(name))

    def weights(self) -> Weights:
        arrays = {
            name: variable.numpy().reshape(self._shapes[name]) * _gain(name)
            for name, variable in self._variables.items()
        }
        return Weights(arrays, self._heads)


def inputs_of(pieces: np.ndarray) -> dict[str, np.ndarray]:
    return {"token_ids": pieces.clip(min=0).astype("int32"), "padding_mask": (pieces >= 0).astype("int32")}


def layer_variables(encoder: keras.Model) -> dict[str, keras.Variable]:
    """The variables that BERT and RoBERTa have alike, by their names in the graph."""
    variables = {f"input_norm.{v.name}": v for v in encoder.embeddings_layer_norm.weights}
    for number, layer in enumerate(encoder.transformer_layers):
        for name, part in _parts(layer):
            variables |= {f"{number}.{name}.{variable.name}": variable for variable in part.weights}
    return variables


def _parts(layer: keras.Layer) -> Iterator[tuple[str, keras.Layer]]:
    attention = layer._self_attention_layer
    yield from {
        "query": attention.query_dense,
        "key": attention.key_dense,
        "value": attention.value_dense,
        "mix": attention.output_dense,
        "mix_norm": layer._self_attention_layer_norm,
        "expand": layer._feedforward_intermediate_dense,
        "shrink": layer._feedforward_output_dense,
        "shrink_norm": layer._feedforward_layer_norm,
    }.items()


def _gain(name: str) -> int:
    return _HEAD_GAIN if name.startswith("head.") else 1
