"""Whether word durations and pauses improve the bundled recipe's importance scores.

Each fold's errors are predicted from those of the other folds, with and without the times.
Usage: python benchmarks/importance_timing.py [RESULTS]
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

from cesura.corpus import WORD_KEY, read_scored_words
from cesura.encoder.predict import read_test_words
from cesura.evaluation.bootstrap import interval, resampled_sums

TEXT = ["predicted", "letters"]
TIMES = ["duration", "duration_a_letter", "pause_before", "pause_after"]


def read_folds(results: Path) -> pd.DataFrame:
    files = sorted(results.glob("encoders/bundled/fold*/predictions/switchboard.csv"))
    tested = pd.concat(read_test_words(file).assign(fold=fold) for fold, file in enumerate(files))
    words = read_scored_words(results / "corpora/switchboard/text")
    utterances = words.groupby("document")
    times = words[WORD_KEY].assign(
        letters=words["word"].str.len(),
        duration=words["end"] - words["start"],
        duration_a_letter=lambda table: table["duration"] / table["letters"],
        pause_before=words["start"] - utterances["end"].shift(),
        pause_after=utterances["start"].shift(-1) - words["end"],
    )
    return tested.merge(times, on=WORD_KEY, validate="one_to_one")


def squared_errors(words: pd.DataFrame, features: list[str]) -> pd.Series:
    errors = words["importance"] - words["predicted"]
    learner = HistGradientBoostingRegressor(max_depth=3, learning_rate=0.05, early_stopping=False)
    corrections = cross_val_predict(
        learner, words[features], errors, groups=words["fold"], cv=LeaveOneGroupOut()
    )
    return (errors - corrections) ** 2


def main(results: Path) -> None:
    words = read_folds(results)
    errors = np.column_stack(
        [squared_errors(words, TEXT), squared_errors(words, TEXT + TIMES), np.ones(len(words))]
    )
    sums = resampled_sums(errors, words["participant"], np.random.default_rng(1))
    low, high = interval("change", np.diff(np.sqrt(sums[:, :2] / sums[:, 2:]))[:, 0]).values()
    without, with_times = np.sqrt(errors[:, :2].mean(axis=0))
    print(
        f"RMS {without:.4f} without times, {with_times:.4f} with them: a change of {low:+.4f} to {high:+.4f}."
    )


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else "results"))
