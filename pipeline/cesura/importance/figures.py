"""The table of word importance, with what the report shows of it."""

from itertools import pairwise
from pathlib import Path
from typing import Any

import pandas as pd

from cesura.evaluation.plots import draw_confusion, draw_learning_curves, save
from cesura.evaluation.table_page import write_page
from cesura.files import read_table, write_table
from cesura.importance.metrics import confusion, confusion_counts
from cesura.importance.models import read_predictions
from cesura.importance.scale import EDGES
from cesura.importance.tables import write_importance_table

_CLASSES = [f"{low}–{high}" for low, high in pairwise((0, *EDGES, 1))]
# What chooses each network's epoch, and the sign with which its curve stores it.
_TUNING_SCORES = {"lstm_crf": ("tuning_macro-F1", 1), "lstm_sig": ("tuning_RMS", -1)}


def report_importance(
    *,
    rows: list[dict[str, Any]],
    title: str,
    seed: int,
    table: Path,
    page: Path,
    curves: Path,
    matrices: Path,
) -> None:
    """`curves` and `matrices` get a picture for each protocol, and `matrices` a table for each row."""
    write_importance_table(rows=rows, seed=seed, table=table)
    write_page(table, [row["notes"] for row in rows], title, page)
    for protocol in dict.fromkeys(row["protocol"] for row in rows):
        models = {row["system"]: Path(row["predictions"]) for row in rows if row["protocol"] == protocol}
        panels = {system: _read_curve(models[system], system, protocol) for system in _TUNING_SCORES}
        save(
            draw_learning_curves(panels, f"{title}\nLearning curves, {protocol}"), curves / f"{protocol}.png"
        )

        counts = {}
        for system, model in models.items():
            words = read_predictions(model)
            counts[system] = confusion_counts(words)
            shares = pd.DataFrame(confusion(words), pd.Index(_CLASSES, name="true"), _CLASSES)
            write_table(shares.round(4).reset_index(), matrices / f"{protocol}-{system}.csv")
        figure = draw_confusion(counts, _CLASSES, f"{title}\nConfusion matrices, {protocol}")
        save(figure, matrices / f"{protocol}.png")


def _read_curve(model: Path, system: str, protocol: str) -> pd.DataFrame:
    curve = read_table(model / "learning_curve.csv")
    name, sign = _TUNING_SCORES[system]
    curve[name] = sign * curve.pop("tuning_score")
    curve["run"] = ("fold " if protocol == "conversation_folds" else "split ") + curve.pop("fold").astype(str)
    return curve
