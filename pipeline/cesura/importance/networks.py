"""LSTM-CRF and LSTM-SIG: a BiLSTM over pretrained word vectors and learned spellings."""

from dataclasses import dataclass

from cesura.importance.crf import ChainCrf
from cesura.importance.scale import CLASSES
from cesura.training import keras

BYTE_VALUES = 256
"""Spellings are read as UTF-8 bytes, so that no character is unknown. Byte 0 pads."""


@dataclass(frozen=True)
class LstmSettings:
    """The keys of `importance.network` in config.yaml."""

    character_dimensions: int
    character_units: int
    word_units: int
    dropout: float
    learning_rate: float
    decay: float
    weight_averaging: float
    batch_utterances: int
    epochs: int
    patience: int


def build_network(system: str, settings: LstmSettings, dimensions: int) -> keras.Model:
    """Gives each word's class scores for lstm_crf, and its importance for lstm_sig."""
    layers = keras.layers
    inputs = {
        "vector": keras.Input((None, dimensions), name="vector"),
        "mask": keras.Input((None,), dtype="bool", name="mask"),
        # A batch spells each distinct word once, and `spelling` says which row of `spellings` a word is.
        "spellings": keras.Input((None,), dtype="int32", name="spellings"),
        "spelling": keras.Input((None,), dtype="int32", name="spelling"),
    }
    characters = layers.Embedding(BYTE_VALUES, settings.character_dimensions, mask_zero=True)
    spelled = layers.Bidirectional(layers.LSTM(settings.character_units))(characters(inputs["spellings"]))
    words = layers.Concatenate()([inputs["vector"], keras.ops.take(spelled, inputs["spelling"], axis=0)])
    context = layers.Bidirectional(layers.LSTM(settings.word_units, return_sequences=True))
    hidden = context(layers.Dropout(settings.dropout)(words), mask=inputs["mask"])
    hidden = layers.Dropout(settings.dropout)(hidden)
    if system == "lstm_crf":
        return keras.Model(inputs, ChainCrf(name="crf")(layers.Dense(CLASSES)(hidden)), name=system)
    return keras.Model(inputs, layers.Dense(1, activation="sigmoid")(hidden), name=system)
