"""Training, saving and using an importance network."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score, root_mean_squared_error

from cesura.features.vectors import known_forms
from cesura.importance.networks import LstmSettings, build_network
from cesura.importance.scale import to_class, to_score
from cesura.training import Batch, Trainer, keras, load_folds

_LONGEST_SPELLING = 24
_READING_BATCH_UTTERANCES = 32
# Utterances are batched by length, which spares most padding, blurred so that batches differ by epoch.
_LENGTH_BLUR = 0.1


class LstmModel:
    def __init__(self, system: str, settings: LstmSettings, vectors: pd.DataFrame) -> None:
        self._settings, self._vectors = settings, vectors
        optimizer = keras.optimizers.Adam(settings.learning_rate)
        self._trainer = Trainer(
            lambda: build_network(system, settings, vectors.shape[1]),
            optimizer,
            _loss,
            settings.weight_averaging,
        )

    def fit(self, training: pd.DataFrame, tuning: pd.DataFrame, seed: int) -> pd.DataFrame:
        settings = self._settings
        utterances = _Utterances(training, self._vectors)
        scores = training["importance"].to_numpy()
        targets = {"importance": scores.astype("float32"), "class": to_class(scores).astype("int32")}

        def batches(random: np.random.Generator) -> Iterator[Batch]:
            blur = random.lognormal(sigma=_LENGTH_BLUR, size=len(utterances.lengths))
            groups = utterances.groups(settings.batch_utterances, blur)
            for index in random.permutation(len(groups)):
                rows, batch = utterances.batch(groups[index])
                yield batch | {name: values[rows] for name, values in targets.items()}

        def tuning_score() -> float:
            predicted = self.predict(tuning)
            if _has_crf(self._trainer.network):
                return f1_score(to_class(tuning["importance"]), to_class(predicted), average="macro")
            return -root_mean_squared_error(tuning["importance"], predicted)

        return self._trainer.fit(
            batches,
            tuning_score,
            epochs=settings.epochs,
            patience=settings.patience,
            seed=seed,
            decay=settings.decay,
        )

    def predict(self, words: pd.DataFrame) -> np.ndarray:
        return _read(self._trainer.predict, self._trainer.network, _Utterances(words, self._vectors))

    def save(self, stem: Path) -> None:
        self._trainer.network.save(stem.with_suffix(".keras"))


def predict_with_saved_networks(folder: Path, words: pd.DataFrame, vectors: pd.DataFrame) -> np.ndarray:
    """A row of scores for each fold."""
    utterances = _Utterances(words, vectors)
    return np.array([_read(predict, network, utterances) for _, network, predict in load_folds(folder)])


class _Utterances:
    """Words with a `form` and a `document`, ready to be batched."""

    def __init__(self, words: pd.DataFrame, vectors: pd.DataFrame) -> None:
        self._rows = list(words.groupby("document", sort=False).indices.values())
        self.lengths = np.array([len(rows) for rows in self._rows])
        self._form_of_word, forms = pd.factorize(words["form"])
        self._vectors = vectors.loc[known_forms(pd.Series(forms), vectors)].to_numpy(dtype="float32")
        self._spellings = _pad([list(form.encode()[:_LONGEST_SPELLING]) for form in forms], 0)

    def groups(self, size: int, blur: np.ndarray | float = 1.0) -> list[np.ndarray]:
        order = np.argsort(self.lengths * blur, kind="stable")
        return np.array_split(order, -(-len(order) // size))

    def batch(self, group: np.ndarray) -> tuple[np.ndarray, Batch]:
        """Each word's row in the table, and the network's inputs."""
        rows = _pad([self._rows[index] for index in group], -1)
        forms = self._form_of_word[rows]
        distinct, spelling = np.unique(forms, return_inverse=True)
        spellings = self._spellings[distinct]
        return rows, {
            "vector": self._vectors[forms],
            "mask": rows >= 0,
            "spellings": spellings[:, spellings.any(axis=0)],
            "spelling": spelling.reshape(rows.shape).astype("int32"),
        }


def _pad(sequences: list[Any], value: int) -> np.ndarray:
    return keras.utils.pad_sequences(sequences, padding="post", value=value)


def _has_crf(network: keras.Model) -> bool:
    return network.name == "lstm_crf"


def _read(
    predict: Callable[[Batch], np.ndarray], network: keras.Model, utterances: _Utterances
) -> np.ndarray:
    scores = np.empty(utterances.lengths.sum())
    for group in utterances.groups(_READING_BATCH_UTTERANCES):
        rows, batch = utterances.batch(group)
        for row, mask, output in zip(rows, batch["mask"], predict(batch), strict=True):
            if _has_crf(network):
                scores[row[mask]] = to_score(network.get_layer("crf").viterbi(output[mask]))
            else:
                scores[row[mask]] = output[mask, 0]
    return scores


def _loss(network: keras.Model, batch: Batch, output: Any) -> Any:
    """Summed over each utterance, so that a word weighs the same in a batch of short ones as of long."""
    ops = keras.ops
    if _has_crf(network):
        return -ops.mean(network.get_layer("crf").log_likelihood(output, batch["class"], batch["mask"]))
    squared_errors = ops.where(batch["mask"], ops.square(output[..., 0] - batch["importance"]), 0)
    return ops.mean(ops.sum(squared_errors, axis=1))
