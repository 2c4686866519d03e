"""What every importance model can do, and its training over the folds of a protocol."""

from pathlib import Path
from typing import Any, Protocol

import numpy as np
import pandas as pd

from cesura.corpus import WORD_KEY, read_scored_words
from cesura.evaluation.folds import TEST, TRAINING, TUNING, fold_words
from cesura.features.vectors import read_vectors
from cesura.files import read_table, write_table
from cesura.importance.baselines import TfIdf, WordMean
from cesura.transcript import plain_form

PREDICTION_COLUMNS = ["fold", *WORD_KEY, "participant", "document", "word", "importance", "predicted"]


class ImportanceModel(Protocol):
    """Words have a `form` and a `document`, and those to learn from an `importance`."""

    def fit(self, training: pd.DataFrame, tuning: pd.DataFrame, seed: int) -> pd.DataFrame:
        """Learns from scratch, and returns the learning curve, if it has one."""

    def predict(self, words: pd.DataFrame) -> np.ndarray:
        """Each word's importance, from 0 to 1."""

    def save(self, stem: Path) -> None:
        """Writes the model to `stem` plus its own suffix."""


def train_importance(
    *,
    corpus: Path,
    folds: Path,
    system: str,
    seed: int,
    model: Path,
    settings: dict[str, Any] | None = None,
    vectors: Path | None = None,
) -> None:
    """Writes each fold's model, the learning curves, and predictions for the test words."""
    learner = _create(system, settings, vectors)
    words = read_scored_words(corpus)
    words["form"] = words["word"].map(plain_form)
    model.mkdir(parents=True, exist_ok=True)
    curves, predictions = [], []
    for number, fold in fold_words(words, folds):
        training, tuning, test = (fold[fold["part"] == part] for part in (TRAINING, TUNING, TEST))
        curves.append(learner.fit(training, tuning, seed + number).assign(fold=number))
        learner.save(model / f"fold{number}")
        predictions.append(test.assign(predicted=learner.predict(test).round(6)))
        if not curves[-1].empty:
            print(f"fold {number} trained")
    if not curves[0].empty:
        write_table(pd.concat(curves), model / "learning_curve.csv")
    write_table(pd.concat(predictions)[PREDICTION_COLUMNS], model / "predictions.csv")


def read_predictions(model: Path) -> pd.DataFrame:
    return read_table(model / "predictions.csv", text=["recording", "participant", "document", "word"])


def _create(system: str, settings: dict[str, Any] | None, vectors: Path | None) -> ImportanceModel:
    if system in ("word_mean", "tf_idf"):
        return WordMean() if system == "word_mean" else TfIdf()
    # The baselines need not wait for TensorFlow.
    from cesura.importance.networks import LstmSettings
    from cesura.importance.neural import LstmModel

    assert settings and vectors
    return LstmModel(system, LstmSettings(**settings), read_vectors(vectors))
