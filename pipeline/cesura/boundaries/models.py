"""What every boundary model can do, and its training over the folds of a data set."""

from pathlib import Path
from typing import Any, Protocol

import numpy as np
import pandas as pd

from cesura.boundaries.words import part_to_learn_from, read_words
from cesura.corpus import WORD_KEY
from cesura.evaluation.folds import TRAINING, TUNING, fold_words
from cesura.features.vectors import read_vectors
from cesura.files import write_table


class BoundaryModel(Protocol):
    """Words come as read_words gives them, in whole documents."""

    def fit(self, training: pd.DataFrame, tuning: pd.DataFrame, seed: int) -> pd.DataFrame:
        """Learns from scratch, and returns the learning curve."""

    def score(self, words: pd.DataFrame) -> np.ndarray:
        """The probability that a sentence ends after each word."""

    def save(self, stem: Path) -> None:
        """Writes the model to `stem` plus its own suffix."""


def train_model(
    *,
    corpus: Path,
    folds: Path,
    architecture: str,
    features: list[str],
    settings: dict[str, Any],
    seed: int,
    model: Path,
    tags: Path | None = None,
    vectors: Path | None = None,
    prosody: Path | None = None,
) -> None:
    """Writes each fold's model, the learning curves, and probabilities for the tuning and test words."""
    learner = _create(architecture, features, settings, read_vectors(vectors) if vectors else pd.DataFrame())
    model.mkdir(parents=True, exist_ok=True)
    curves, probabilities = [], []
    for number, fold in fold_words(read_words(corpus, tags, prosody), folds):
        training, tuning = part_to_learn_from(fold, TRAINING), part_to_learn_from(fold, TUNING)
        curves.append(learner.fit(training, tuning, seed + number).assign(fold=number))
        learner.save(model / f"fold{number}")
        unseen = fold[fold["part"] != TRAINING]
        probabilities.append(unseen.assign(probability=learner.score(unseen).astype(float).round(7)))
        print(f"fold {number} trained")
    write_table(pd.concat(curves), model / "learning_curve.csv")
    columns = ["fold", "part", *WORD_KEY, "word", "probability"]
    write_table(pd.concat(probabilities)[columns], model / "probabilities.csv")


def _create(
    architecture: str, features: list[str], settings: dict[str, Any], vectors: pd.DataFrame
) -> BoundaryModel:
    # Each model imports its own library, since TensorFlow alone takes seconds.
    if architecture == "crf":
        from cesura.boundaries.crf import CrfModel

        return CrfModel(features, **settings)
    if architecture == "encoder":
        from cesura.encoder.adapt import Adaptation, AdaptedModel

        return AdaptedModel(Adaptation(**settings))
    from cesura.boundaries.networks import NetworkSettings
    from cesura.boundaries.neural import NetworkModel

    return NetworkModel(architecture, features, NetworkSettings(**settings), vectors)
