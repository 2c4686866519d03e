"""Training, saving and using a boundary network."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score

from cesura.boundaries.networks import TAGS, NetworkSettings, build_network
from cesura.boundaries.windows import BLANK, gather, reading_windows, training_windows
from cesura.features.vectors import known_forms
from cesura.files import read_table, write_table
from cesura.prosody.columns import FEATURE_COLUMNS
from cesura.training import Batch, Trainer, keras, load_folds

_READING_BATCH_WINDOWS = 256
# Row 0 of a learned table is for blanks, and row 1 of the words' table for words met after training.
_NEW_WORD = 1


class NetworkModel:
    def __init__(
        self, architecture: str, features: list[str], settings: NetworkSettings, vectors: pd.DataFrame
    ) -> None:
        self._settings, self._vectors = settings, vectors
        vocabulary = (_NEW_WORD + 1 + len(vectors), vectors.shape[1])
        optimizer = keras.optimizers.RMSprop(settings.learning_rate, settings.forget_factor)
        self._trainer = Trainer(
            lambda: build_network(architecture, features, settings, vocabulary),
            optimizer,
            _weighted_loss,
            settings.weight_averaging,
        )

    def fit(self, training: pd.DataFrame, tuning: pd.DataFrame, seed: int) -> pd.DataFrame:
        settings = self._settings
        boundaries, learned = training["boundary"].to_numpy(dtype="int32"), ~training["last"].to_numpy()
        class_weights = learned.sum() / (2 * np.bincount(boundaries[learned]))
        columns = _encode(training, self._trainer.network, self._vectors, self._vectors.index)
        columns |= {"boundary": boundaries, "weight": (class_weights[boundaries] * learned).astype("float32")}

        def batches(random: np.random.Generator) -> Iterator[Batch]:
            windows = training_windows(training["document"], settings.window_words, random)
            for batch in np.array_split(windows, -(-len(windows) // settings.batch_windows)):
                yield gather(columns, batch)

        def tuning_score() -> float:
            # Average precision needs no threshold, and jumps less between epochs than F1 does.
            inside = ~tuning["last"].to_numpy()
            return average_precision_score(tuning["boundary"][inside], self.score(tuning)[inside])

        return self._trainer.fit(
            batches,
            tuning_score,
            epochs=settings.epochs,
            patience=settings.patience,
            seed=seed,
            fewest_steps=settings.fewest_steps,
        )

    def score(self, words: pd.DataFrame) -> np.ndarray:
        network = self._trainer.network
        columns = _encode(words, network, self._vectors, self._vectors.index)
        return _read(self._trainer.predict, network, columns, words["document"])

    def save(self, stem: Path) -> None:
        self._trainer.network.save(stem.with_suffix(".keras"))
        if "word" in self._trainer.network.input:
            write_table(self._vectors.index.to_frame(), stem.with_name("vocabulary.csv"))


def score_with_saved_networks(
    folder: Path, words: pd.DataFrame, vectors: pd.DataFrame
) -> dict[int, np.ndarray]:
    """Each fold's probabilities for words of any corpus, from a folder of networks that read embeddings."""
    vocabulary = pd.Index(read_table(folder / "vocabulary.csv", text=["form"])["form"])
    return {
        fold: _read(predict, network, _encode(words, network, vectors, vocabulary), words["document"])
        for fold, network, predict in load_folds(folder)
    }


def _encode(words: pd.DataFrame, network: keras.Model, vectors: pd.DataFrame, vocabulary: pd.Index) -> Batch:
    columns = {}
    if "word" in network.input:
        forms = known_forms(words["form"], vectors)
        columns["vector"] = vectors.loc[forms].to_numpy(dtype="float32")
        columns["word"] = (vocabulary.get_indexer(forms) + _NEW_WORD + 1).astype("int32")
    if "tag" in network.input:
        columns["tag"] = (pd.Index(TAGS).get_indexer(words["tag"]) + 1).astype("int32")
    if "prosody" in network.input:
        columns["prosody"] = words[FEATURE_COLUMNS].fillna(0).to_numpy(dtype="float32")
    return columns


def _read(
    predict: Callable[[Batch], np.ndarray], network: keras.Model, columns: Batch, documents: pd.Series
) -> np.ndarray:
    windows, middle = reading_windows(documents, network.output.shape[1])
    batches = np.array_split(windows, -(-len(windows) // _READING_BATCH_WINDOWS))
    probabilities = np.concatenate([predict(gather(columns, batch))[:, middle, 1] for batch in batches])
    return probabilities[windows[:, middle] != BLANK]


def _weighted_loss(_: keras.Model, batch: Batch, probabilities: Any) -> Any:
    losses = keras.losses.sparse_categorical_crossentropy(batch["boundary"], probabilities)
    return keras.ops.mean(losses * batch["weight"])
