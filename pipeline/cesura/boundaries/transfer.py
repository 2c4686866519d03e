"""Robustness: models trained on one data set, applied unchanged to another corpus."""

from pathlib import Path

import pandas as pd

from cesura.boundaries.decisions import read_thresholds, write_predictions
from cesura.boundaries.neural import score_with_saved_networks
from cesura.boundaries.words import read_words
from cesura.features.vectors import read_vectors


def transfer_models(
    *, models: list[Path], systems: list[Path], corpus: Path, tags: Path, vectors: Path, transfer: Path
) -> None:
    """Writes every fold model's predictions, each at the threshold that its own fold chose."""
    words, table = read_words(corpus, tags), read_vectors(vectors)
    predictions: list[pd.DataFrame] = []
    for model, system in zip(models, systems, strict=True):
        thresholds = read_thresholds(system)
        for fold, scores in score_with_saved_networks(model, words, table).items():
            predicted = (scores >= thresholds[fold]) | words["last"]
            predictions.append(words.assign(fold=len(predictions) + 1, score=scores, predicted=predicted))
    write_predictions(pd.concat(predictions), transfer)
