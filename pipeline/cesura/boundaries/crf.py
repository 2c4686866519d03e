"""The CRF that the paper compares with: CRFsuite on the words, tags and prosody around each word."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pycrfsuite

from cesura.prosody.columns import FEATURE_COLUMNS

_BOUNDARY, _NO_BOUNDARY = "B", "NB"


class CrfModel:
    def __init__(self, features: list[str], l2: float, iterations: int) -> None:
        self._numbers = FEATURE_COLUMNS if "prosody" in features else []
        self._parameters = {"c2": l2, "max_iterations": iterations}
        self._model = b""

    def fit(self, training: pd.DataFrame, tuning: pd.DataFrame, seed: int) -> pd.DataFrame:
        trainer = pycrfsuite.Trainer("lbfgs", self._parameters, verbose=False)
        for _, document in training.groupby("document", sort=False):
            labels = np.where(document["boundary"], _BOUNDARY, _NO_BOUNDARY).tolist()
            trainer.append(list(self._describe(document)), labels)
        with tempfile.TemporaryDirectory() as folder:
            trainer.train(f"{folder}/model")
            self._model = Path(folder, "model").read_bytes()
        iterations = trainer.logparser.iterations
        return pd.DataFrame({"epoch": step["num"], "training_loss": step["loss"]} for step in iterations)

    def score(self, words: pd.DataFrame) -> np.ndarray:
        tagger = pycrfsuite.Tagger()
        probabilities: list[float] = []
        with tagger.open_inmemory(self._model):
            for _, document in words.groupby("document", sort=False):
                tagger.set(list(self._describe(document)))
                probabilities.extend(tagger.marginal(_BOUNDARY, index) for index in range(len(document)))
        return np.array(probabilities)

    def save(self, stem: Path) -> None:
        stem.with_suffix(".crfsuite").write_bytes(self._model)

    def _describe(self, document: pd.DataFrame) -> Iterator[dict[str, dict[str, float]]]:
        numbers = document[self._numbers].fillna(0).to_numpy().tolist()
        items = [
            {f"word={form}": 1.0, f"tag={tag}": 1.0, **dict(zip(self._numbers, values, strict=True))}
            for form, tag, values in zip(document["form"], document["tag"], numbers, strict=True)
        ]
        padded = [{"edge": 1.0}, *items, {"edge": 1.0}]
        for before, word, after in zip(padded, padded[1:], padded[2:], strict=False):
            yield {"before": before, "word": word, "after": after}
