"""A table of sentence boundaries, with what the report shows of it."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from cesura.boundaries.tables import write_boundary_table
from cesura.evaluation.plots import draw_confusion, draw_learning_curves, save
from cesura.evaluation.table_page import write_page
from cesura.files import read_table

_CLASSES = ("none", "boundary")


def report_boundaries(
    *,
    rows: list[dict[str, Any]],
    models: list[Path],
    title: str,
    seed: int,
    table: Path,
    page: Path,
    curves: Path,
    matrices: Path,
) -> None:
    """`curves` and `matrices` get a picture for each data set. Models lie in <data set>/models/."""
    scored = write_boundary_table(rows=rows, seed=seed, table=table)
    write_page(table, [row["notes"] for row in scored], title, page)

    learned: dict[str, dict[str, pd.DataFrame]] = defaultdict(dict)
    for model in models:
        learned[model.parent.parent.name][model.name.replace("-", "\n")] = _read_curve(model)
    for dataset, panels in learned.items():
        save(
            draw_learning_curves(panels, f"{title}\nLearning curves on {dataset}"),
            curves / f"on_{dataset}.png",
        )

    counted: dict[str, dict[str, np.ndarray]] = defaultdict(dict)
    for row in scored:
        if "confusion" in row:
            counted[row["dataset"]][row["system"]] = row["confusion"]
    for dataset, counts in counted.items():
        figure = draw_confusion(counts, _CLASSES, f"{title}\nConfusion matrices on {dataset}")
        save(figure, matrices / f"on_{dataset}.png")


def _read_curve(model: Path) -> pd.DataFrame:
    curve = read_table(model / "learning_curve.csv")
    names = {"loss": "training_loss", "tuning_score": "tuning_AP"}
    names |= {"epoch": "iteration"} if model.name.startswith("crf-") else {}
    return curve.assign(run="fold " + curve["fold"].astype(str)).drop(columns="fold").rename(columns=names)
