"""The table of word importance, and its confusion matrices."""

from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from cesura.evaluation.report import write_results
from cesura.files import write_table
from cesura.importance.metrics import confusion, measure
from cesura.importance.models import read_predictions
from cesura.importance.scale import EDGES

_METRICS = ("rms", "f1", "concordance")
_COLUMNS = [
    *["protocol", "system", *_METRICS],
    *(f"paper_{metric}" for metric in _METRICS),
    *(f"{metric}_{cell}" for metric in _METRICS for cell in ("sd", "low", "high")),
    *["runs", "words", "note"],
]
_CLASS_NAMES = [f"{low}–{high}" for low, high in pairwise((0, *EDGES, 1))]


def write_importance_table(*, rows: list[dict[str, Any]], seed: int, table: Path, matrices: Path) -> None:
    """Scores each row's folder of `predictions`, and writes its confusion matrix into `matrices`."""
    cells = []
    for row in rows:
        words = read_predictions(Path(row["predictions"]))
        cells.append(row | score_protocol(words, row["protocol"], seed))
        _write_matrix(confusion(words), f"{row['protocol']}-{row['system']}", matrices)
    write_results(cells, _COLUMNS, table)


def score_protocol(words: pd.DataFrame, protocol: str, seed: int) -> dict[str, float]:
    """Random splits are averaged. Folds by conversation are pooled."""
    if protocol == "random":
        return measure(words.assign(run=words["fold"], unit=words["document"]), seed)
    return measure(words.assign(run=1, unit=words["participant"]), seed)


def _write_matrix(shares: np.ndarray, name: str, folder: Path) -> None:
    table = pd.DataFrame(shares, pd.Index(_CLASS_NAMES, name="true"), _CLASS_NAMES)
    write_table(table.round(4).reset_index(), folder / f"{name}.csv")
    figure = Figure(figsize=(5.5, 5))
    figure.subplots_adjust(left=0.18, right=0.98, bottom=0.11, top=0.93)
    axes = figure.subplots()
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    for (row, column), share in np.ndenumerate(shares):
        if not np.isnan(share):
            colour = "white" if share > 0.5 else "black"
            axes.text(column, row, f"{share:.2f}", ha="center", va="center", color=colour)
    axes.set_xticks(range(len(shares)), _CLASS_NAMES)
    axes.set_yticks(range(len(shares)), _CLASS_NAMES)
    axes.set(title=name, xlabel="predicted importance", ylabel="true importance (each row sums to 1)")
    figure.savefig(folder / f"{name}.png", dpi=100)
