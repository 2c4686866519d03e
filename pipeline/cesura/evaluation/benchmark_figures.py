"""benchmarks.csv, with what the report shows of it."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import pandas as pd

from cesura.evaluation.benchmarks import write_benchmarks
from cesura.evaluation.plots import draw_learning_curves, save
from cesura.evaluation.table_page import write_page
from cesura.files import read_table
from cesura.plan.encoders import stage_of


def report_benchmarks(
    *,
    rows: list[dict[str, Any]],
    networks: list[Path],
    title: str,
    threshold: float,
    seed: int,
    table: Path,
    page: Path,
    curves: Path,
) -> None:
    write_benchmarks(rows=rows, threshold=threshold, seed=seed, table=table)
    write_page(table, [row["notes"] for row in rows], title, page)
    draw_encoder_curves(networks, title, curves)


def draw_encoder_curves(networks: list[Path], title: str, folder: Path) -> None:
    """A picture for each model, with a panel for each stage. Networks lie in <model>/<run>/."""
    folder.mkdir(parents=True, exist_ok=True)
    curves: dict[str, list[pd.DataFrame]] = defaultdict(list)
    for network in networks:
        curve = read_table(network / "learning_curve.csv").rename(columns={"loss": "training_loss"})
        curves[network.parent.parent.name].append(curve.assign(run=network.parent.name))
    for model, runs in curves.items():
        points = pd.concat(runs, ignore_index=True)
        stages = dict(list(points.groupby(points["run"].map(stage_of), sort=False)))
        figure = draw_learning_curves(stages, f"{title}\nLearning curves of the {model} model")
        save(figure, folder / f"{model}.png")
