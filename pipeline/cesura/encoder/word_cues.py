"""The baseline for boundaries from text: a logistic regression on the words around each gap."""

from pathlib import Path

import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from cesura.boundaries.metrics import best_threshold
from cesura.encoder.predict import write_test_words
from cesura.encoder.texts import Text
from cesura.evaluation.folds import TRAINING, TUNING


def predict_with_word_cues(*, families: list[list[Text]], predictions: Path) -> None:
    """Learns from the first text of each family, and gives 0 or 1 for the test words of all its texts."""
    for texts in families:
        _predict(texts, predictions)


def _predict(texts: list[Text], predictions: Path) -> None:
    tables = [text.read() for text in texts]
    inside = tables[0][~tables[0]["last"]]
    training, tuning = (inside.index[inside["part"] == part] for part in (TRAINING, TUNING))
    cues = _cues(tables[0])
    learner = make_pipeline(OneHotEncoder(handle_unknown="ignore"), LogisticRegression(solver="liblinear"))
    learner.fit(cues.loc[training], inside.loc[training, "boundary"])
    threshold, _ = best_threshold(inside.loc[tuning], learner.predict_proba(cues.loc[tuning])[:, 1])
    for text, words in zip(texts, tables, strict=True):
        found = learner.predict_proba(_cues(words))[:, 1] >= threshold
        write_test_words(words, {"text": found.astype(float)}, predictions / f"{text.name}.csv")


def _cues(words: pd.DataFrame) -> pd.DataFrame:
    near = {step: words["form"].shift(-step, fill_value="") for step in (-1, 0, 1, 2)}
    pairs = [near[step] + " " + near[step + 1] for step in (-1, 0, 1)]
    return pd.concat([*near.values(), *pairs], axis=1, ignore_index=True)
