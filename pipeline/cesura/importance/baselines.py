"""Two ways to score importance with no network."""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.isotonic import IsotonicRegression


class WordMean:
    """Each word's mean training score. A new word gets the mean of the rarest words."""

    def fit(self, training: pd.DataFrame, tuning: pd.DataFrame, seed: int) -> pd.DataFrame:
        self._words = training.groupby("form")["importance"].agg(["mean", "size"])
        return pd.DataFrame()

    def predict(self, words: pd.DataFrame) -> np.ndarray:
        rarest = self._words[self._words["size"] == self._words["size"].min()]
        return words["form"].map(self._words["mean"]).fillna(rarest["mean"].mean()).to_numpy()

    def save(self, stem: Path) -> None:
        """Nothing: it is learned again in an instant."""


class TfIdf:
    """TF-IDF with utterances as documents, put on the scale of importance by a rising curve."""

    def fit(self, training: pd.DataFrame, tuning: pd.DataFrame, seed: int) -> pd.DataFrame:
        self._documents = training["document"].nunique()
        self._documents_with = training.groupby("form")["document"].nunique()
        self._curve = IsotonicRegression(out_of_bounds="clip")
        self._curve.fit(self._tf_idf(training), training["importance"])
        return pd.DataFrame()

    def predict(self, words: pd.DataFrame) -> np.ndarray:
        return self._curve.predict(self._tf_idf(words))

    def save(self, stem: Path) -> None:
        """Nothing: it is learned again in an instant."""

    def _tf_idf(self, words: pd.DataFrame) -> pd.Series:
        frequency = 1 + np.log(words.groupby(["document", "form"])["form"].transform("size"))
        documents_with = words["form"].map(self._documents_with).fillna(0)
        return frequency * np.log((1 + self._documents) / (1 + documents_with))
