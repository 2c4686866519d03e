"""From scores to boundaries: each fold's α and threshold are chosen on its tuning part."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from cesura.boundaries.metrics import best_threshold
from cesura.boundaries.words import part_to_learn_from, read_words
from cesura.corpus import WORD_KEY
from cesura.evaluation.folds import TEST, TRAINING, TUNING, fold_words
from cesura.files import read_table, write_table


def search_alpha(
    *,
    corpus: Path,
    folds: Path,
    alpha_step: float,
    system: Path,
    lexical: Path | None = None,
    prosodic: Path | None = None,
    prosody: Path | None = None,
) -> None:
    """Fuses two models' folders as α·lexical + (1 − α)·prosodic. Given one, it chooses only the threshold."""
    words = _unseen_words(corpus, folds, prosody)
    for name, model in [("lexical", lexical), ("prosodic", prosodic)]:
        words[name] = _read_probabilities(model, words) if model else 0.0
    fused = lexical and prosodic
    alphas = (
        np.union1d(np.arange(0, 1, alpha_step).round(6), 1) if fused else np.array([1.0 if lexical else 0.0])
    )
    curve = _decide(words, alphas, lambda a, w: a * w["lexical"] + (1 - a) * w["prosodic"], system)
    if fused:
        from cesura.evaluation.plots import draw_alpha_curves, save  # most systems have no curve to draw

        save(draw_alpha_curves(curve, f"α curves of {system.name}"), system / "alpha.png")


def apply_baseline(*, corpus: Path, folds: Path, system: Path, prosody: Path | None = None) -> None:
    """Given prosody, a boundary at every pause over one length. Without it, a boundary after every word."""
    words = _unseen_words(corpus, folds, prosody)
    words["score"] = words["pause_after"].fillna(0) if prosody else 1.0
    _decide(words, np.array([np.nan]), lambda _, part: part["score"], system)


def read_predictions(system: Path) -> pd.DataFrame:
    return read_table(system / "predictions.csv", text=["recording", "document", "word"])


def read_thresholds(system: Path) -> pd.Series:
    """Each fold's chosen threshold."""
    return read_table(system / "alpha.csv").query("chosen == 1").set_index("fold")["threshold"]


def write_predictions(words: pd.DataFrame, system: Path) -> None:
    flags = dict.fromkeys(["predicted", "boundary", "last", "untimed"], int)
    columns = ["fold", *WORD_KEY, "document", "word", "score", *flags]
    write_table(words[columns].astype(flags), system / "predictions.csv")


def _unseen_words(corpus: Path, folds: Path, prosody: Path | None) -> pd.DataFrame:
    words = read_words(corpus, prosody=prosody)
    words = pd.concat((fold for _, fold in fold_words(words, folds)), ignore_index=True)
    return words[words["part"] != TRAINING].reset_index(drop=True)


def _read_probabilities(model: Path, words: pd.DataFrame) -> np.ndarray:
    key = ["fold", *WORD_KEY]
    table = read_table(model / "probabilities.csv", text=["recording"]).set_index(key)
    return table.loc[pd.MultiIndex.from_frame(words[key]), "probability"].to_numpy()


def _decide(
    words: pd.DataFrame, alphas: np.ndarray, score: Callable[[float, pd.DataFrame], pd.Series], system: Path
) -> pd.DataFrame:
    curves, predictions = [], []
    for number, fold in words.groupby("fold"):
        tuning, test = part_to_learn_from(fold, TUNING), fold[fold["part"] == TEST]
        curve = pd.DataFrame(
            [(number, alpha, *best_threshold(tuning, score(alpha, tuning).to_numpy())) for alpha in alphas],
            columns=["fold", "alpha", "threshold", "tuning_f1"],
        )
        best = curve.index[curve["tuning_f1"] == curve["tuning_f1"].max()]
        chosen = best[len(best) // 2]
        curves.append(curve.assign(chosen=(curve.index == chosen).astype(int)))
        scores = score(curve.at[chosen, "alpha"], test)
        predicted = (scores >= curve.at[chosen, "threshold"]) | test["last"]
        predictions.append(test.assign(score=scores, predicted=predicted))
    write_predictions(pd.concat(predictions), system)
    write_table(pd.concat(curves), system / "alpha.csv")
    return pd.concat(curves)
