"""The paper's RCNN, and the three networks that its Table 4 makes by removing parts of it."""

from dataclasses import dataclass

from cesura.prosody.columns import FEATURE_COLUMNS
from cesura.training import keras

TAGS = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X SPACE".split()  # noqa: SIM905


@dataclass(frozen=True)
class NetworkSettings:
    """The keys of `networks` in config.yaml, with those of its `lexical`, `prosodic` or `joint` part."""

    filters: int
    filter_length: int
    pool_size: int
    tag_dimensions: int
    input_dropout: float
    recurrent_units: int
    dropout: float
    learning_rate: float
    forget_factor: float
    weight_averaging: float
    epochs: int
    fewest_steps: int
    patience: int
    window_words: int
    batch_windows: int


def build_network(
    architecture: str, features: list[str], settings: NetworkSettings, vocabulary: tuple[int, int]
) -> keras.Model:
    """A network from windows of words to each word's probabilities of (no boundary, boundary).

    `vocabulary` is the height and width of the table of word vectors.
    """
    layers, width = keras.layers, settings.window_words
    inputs, parts = {}, []
    if "embeddings" in features:
        # Pretrained vector plus learned change equals a fine-tuned vector, and still reads new words.
        inputs["vector"] = keras.Input((width, vocabulary[1]), name="vector")
        inputs["word"] = keras.Input((width,), dtype="int32", name="word")
        parts.append(inputs["vector"] + layers.Embedding(*vocabulary, "zeros")(inputs["word"]))
    if "pos" in features:
        inputs["tag"] = keras.Input((width,), dtype="int32", name="tag")
        parts.append(layers.Embedding(len(TAGS) + 1, settings.tag_dimensions, "glorot_normal")(inputs["tag"]))
    # A dropped pause would be a different pause, so prosody is spared.
    parts = [layers.Dropout(settings.input_dropout)(part) for part in parts]
    if "prosody" in features:
        inputs["prosody"] = keras.Input((width, len(FEATURE_COLUMNS)), name="prosody")
        parts.append(inputs["prosody"])
    hidden = keras.ops.concatenate(parts, axis=-1)

    if architecture == "mlp":
        # A dense layer over the words around each word, as in the authors' code, is a convolution.
        hidden = layers.Conv1D(100, settings.filter_length, padding="same", activation="sigmoid")(hidden)
    if architecture in ("cnn", "rcnn"):
        convolution = layers.Conv1D(
            settings.filters, settings.filter_length, padding="same", activation="relu"
        )
        hidden = layers.MaxPooling1D(settings.pool_size, strides=1, padding="same")(convolution(hidden))
    if architecture in ("rnn", "rcnn"):
        recurrence = layers.LSTM(settings.recurrent_units, return_sequences=True, unroll=True)
        hidden = layers.Bidirectional(recurrence, merge_mode="sum")(hidden)
    probabilities = layers.Dense(2, activation="softmax")(layers.Dropout(settings.dropout)(hidden))
    return keras.Model(inputs, probabilities, name=architecture)
