"""From one run's network to a model: calibration and fusion, learned from words that it never saw."""

import shutil
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from cesura.encoder.listening import learn_fusion
from cesura.encoder.scoring import document_fingerprints, logits_of, with_outputs
from cesura.encoder.texts import Text
from cesura.evaluation.folds import TEST, TUNING
from cesura.model.description import BoundaryReading, Calibration, Description
from cesura.model.outputs import COMMA, QUESTION
from cesura.model.session import GRAPH, VOCABULARY

# With fewer examples of either kind, a fitted line would be worse than none.
_FEWEST_EXAMPLES = 10


def calibrate_model(
    *,
    texts: list[Text],
    outputs: Path,
    encoder: str,
    overlap: int,
    threshold: float,
    clause_shares: dict[str, float],
    is_released: bool,
    seed: int,
    description: Path,
) -> None:
    """Uses tuning parts only."""
    unseen = read_unseen(texts, outputs)
    tuning = {text: words[words["part"] == TUNING] for text, words in unseen.items()}
    standard = pd.concat(words for text, words in tuning.items() if text.calibrates)
    punctuated = [words for text, words in tuning.items() if "marks" in text.teaches]
    model = Description(
        encoder=encoder,
        overlap=overlap,
        threshold=threshold,
        boundaries={
            language: calibrate_boundaries(words, share)
            for language, share in clause_shares.items()
            if len(words := standard[standard["language"] == language])
        },
        **(calibrate_marks(pd.concat(punctuated)) if punctuated else {"comma": None, "question": None}),
        has_importance=True,
        importance_validated_in=["en"],
        trained_on=sorted(
            name
            for text in texts
            if is_released and "importance" not in text.teaches
            for name in _trained_on(text)
        ),
        fusion=None,
    )
    timed = [
        with_text_logits(model, text, unseen[text]).loc[tuning[text].index] for text in unseen if text.timed
    ]
    description.mkdir(parents=True, exist_ok=True)
    replace(model, fusion=learn_fusion(timed, seed)).write(description)


def assemble_model(*, network: Path, description: Path, model: Path) -> None:
    shutil.copytree(description, model, dirs_exist_ok=True)
    for name in (GRAPH, VOCABULARY):
        shutil.copyfile(network / name, model / name)


def read_unseen(texts: list[Text], outputs: Path) -> dict[Text, pd.DataFrame]:
    return {
        text: with_outputs(text.read(with_prosody=True), outputs / f"{text.name}.csv")
        for text in texts
        if text.scored
    }


def with_text_logits(model: Description, text: Text, words: pd.DataFrame) -> pd.DataFrame:
    """Adds each word's `logit` of a boundary."""
    if text.own_convention:
        # Otherwise the fusion would learn this corpus's habits of punctuation, which would count as a gain.
        reading = calibrate_boundaries(words[words["part"] == TUNING], clause_share=0)
    else:
        reading = model.boundaries[words["language"].iloc[0]]
    return words.assign(logit=reading(logits_of(words)))


def calibrate_boundaries(words: pd.DataFrame, clause_share: float) -> BoundaryReading:
    inside = words[~words["last"]]
    logits = BoundaryReading(clause_share)(logits_of(inside))
    return BoundaryReading(clause_share, _fit_line(logits, inside["boundary"]))


def calibrate_marks(words: pd.DataFrame) -> Mapping[str, Calibration]:
    inside, ends = words[~words["boundary"]], words[words["boundary"]]
    return {
        "comma": _fit_line(logits_of(inside)[:, COMMA], inside["mark"] == ","),
        "question": _fit_line(logits_of(ends)[:, QUESTION], ends["mark"] == "?"),
    }


def _trained_on(text: Text) -> list[str]:
    words = text.read()
    return document_fingerprints(words[words["part"] != TEST])


def _fit_line(logits: np.ndarray, labels: pd.Series) -> Calibration:
    if min(labels.sum(), (~labels).sum()) < _FEWEST_EXAMPLES:
        return Calibration()
    line = LogisticRegression().fit(logits[:, None], labels)
    return Calibration(round(float(line.coef_[0, 0]), 4), round(float(line.intercept_[0]), 4))
