"""The table of word importance."""

from pathlib import Path
from typing import Any

import pandas as pd

from cesura.evaluation.report import write_results
from cesura.importance.metrics import measure
from cesura.importance.models import read_predictions

_METRICS = ("rms", "f1", "concordance")
_COLUMNS = [
    *["protocol", "system", *_METRICS],
    *(f"paper_{metric}" for metric in _METRICS),
    *(f"{metric}_{cell}" for metric in _METRICS for cell in ("sd", "low", "high")),
    *["runs", "words", "note"],
]


def write_importance_table(*, rows: list[dict[str, Any]], seed: int, table: Path) -> None:
    """Scores each row's folder of `predictions`."""
    cells = [
        row | score_protocol(read_predictions(Path(row["predictions"])), row["protocol"], seed)
        for row in rows
    ]
    write_results(cells, _COLUMNS, table)


def score_protocol(words: pd.DataFrame, protocol: str, seed: int) -> dict[str, float]:
    """Random splits are averaged. Folds by conversation are pooled."""
    if protocol == "random":
        return measure(words.assign(run=words["fold"], unit=words["document"]), seed)
    return measure(words.assign(run=1, unit=words["participant"]), seed)
