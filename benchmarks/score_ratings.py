"""How well the weighted rate, WER and CER agree with people's ratings of recognised sentences.

    ./run python benchmarks/score_ratings.py

The ratings come from CESURA_DATA, or are downloaded. All three rates are of the same normalised text.
Intervals are from a bootstrap over the 50 sentences, each of which keeps its four hypotheses.
"""

import csv
import os
from collections.abc import Callable
from pathlib import Path
from unittest.mock import patch

import jiwer
import numpy as np
from scipy import stats

import cesura
from cesura.corpora.sources import DEFAULT_MIRROR, fetch_files
from cesura.scoring import costs
from cesura.scoring.tables import recording_rows

_RESAMPLES = 2000
_WEIGHTED = "weighted"
_UNREADABLE_SHARES = (1 / 4, 1 / 3, 1 / 2, 1)


def data_files(source: str) -> list[Path]:
    folder = os.environ.get("CESURA_DATA")
    return fetch_files(source, Path(folder) if folder else None, Path("downloads"), DEFAULT_MIRROR)


def read_ratings() -> tuple[list[str], list[str], np.ndarray]:
    """Each reference and hypothesis, and their mean ratings with a row for each sentence."""
    survey, ground = data_files("asr-ratings")
    sentences = [line.partition("|")[2] for line in ground.read_text("utf-8").splitlines()]
    with survey.open(encoding="utf-8", newline="") as file:
        columns = {name: cells for name, *cells in zip(*csv.reader(file), strict=True)}
    rated = [
        columns[f"Q{number}_{system}"] for number in range(1, len(sentences) + 1) for system in range(1, 5)
    ]
    ratings = np.array([cells[1:] for cells in rated], float).mean(axis=1).reshape(len(sentences), -1)
    return [each for each in sentences for _ in range(4)], [cells[0] for cells in rated], ratings


def pearson(rates: np.ndarray, ratings: np.ndarray) -> float:
    return -np.corrcoef(rates.ravel(), ratings.ravel())[0, 1]


def spearman(rates: np.ndarray, ratings: np.ndarray) -> float:
    return pearson(stats.rankdata(rates), stats.rankdata(ratings))


def within_sentences(rates: np.ndarray, ratings: np.ndarray) -> float:
    """Whether a rate ranks the hypotheses of one sentence as people do: Pearson's r of their ranks."""
    return pearson(stats.rankdata(rates, axis=1), stats.rankdata(ratings, axis=1))


def report(correlate: Callable[..., float], rates: dict[str, np.ndarray], ratings: np.ndarray) -> None:
    def show(name: str, values: np.ndarray) -> None:
        low, high = np.percentile(values[1:], [2.5, 97.5])
        print(f"{correlate.__name__:<18}{name:<16}{values[0]:6.3f} [{low:.3f}, {high:.3f}]")

    count = len(ratings)
    samples = [np.arange(count), *np.random.default_rng(1).integers(count, size=(_RESAMPLES, count))]
    found = {
        name: np.array([correlate(rate[s], ratings[s]) for s in samples]) for name, rate in rates.items()
    }
    for name, values in found.items():
        show(name, values)
    for name in ("WER", "CER"):
        show(f"{_WEIGHTED} - {name}", found[_WEIGHTED] - found[name])


def cross_validate(references: list[str], hypotheses: list[str], ratings: np.ndarray) -> np.ndarray:
    """Each sentence's rates, with the limit on misspellings that does best on all the other sentences."""
    variants = []
    for share in _UNREADABLE_SHARES:
        with patch.object(costs, "UNREADABLE_SHARE", share):
            rows = recording_rows([cesura.score(references, hypotheses, "en")])
        variants.append(np.reshape([row["weighted_wer"] for row in rows], ratings.shape))

    def best_for(sentence: int) -> np.ndarray:
        others = np.arange(len(ratings)) != sentence
        return max(variants, key=lambda rates: spearman(rates[others], ratings[others]))[sentence]

    return np.array([best_for(sentence) for sentence in range(len(ratings))])


def main() -> None:
    references, hypotheses, ratings = read_ratings()
    score = cesura.score(references, hypotheses, "en")
    rows = list(recording_rows([score]))
    rates = {
        _WEIGHTED: [row["weighted_wer"] for row in rows],
        "cross-validated": cross_validate(references, hypotheses, ratings).ravel().tolist(),
        "WER": [row["wer"] for row in rows],
        "CER": [jiwer.cer(each.reference, each.hypothesis) for each in score.recordings],
    }
    print(f"{ratings.size} hypotheses of {len(ratings)} sentences. Signs are turned, so higher is better.")
    for correlate in (spearman, pearson, within_sentences):
        report(correlate, {name: np.reshape(rate, ratings.shape) for name, rate in rates.items()}, ratings)


if __name__ == "__main__":
    main()
