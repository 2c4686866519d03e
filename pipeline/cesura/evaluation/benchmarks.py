"""benchmarks.csv: the best model and the bundled recipe, beside baselines and published figures."""

from pathlib import Path
from typing import Any

import pandas as pd

from cesura.boundaries import metrics as boundary_metrics
from cesura.boundaries.decisions import read_predictions
from cesura.encoder.predict import read_test_words
from cesura.evaluation.boundary_scores import gain_inside_turns, score_probabilities
from cesura.evaluation.report import write_results
from cesura.importance.tables import score_protocol

_COLUMNS = [
    *["task", "dataset", "input", "system", "f1", "f1_low", "f1_high", "published_f1", "precision", "recall"],
    *["f1_inside", "gain", "gain_low", "gain_high", "calibration_error"],
    *(
        cell
        for name in ("rms", "concordance")
        for cell in (name, f"{name}_low", f"{name}_high", f"published_{name}")
    ),
    *["documents", "words", "boundaries", "note"],
]


def write_benchmarks(*, rows: list[dict[str, Any]], threshold: float, seed: int, table: Path) -> None:
    """Each row pools the `files` of its runs."""
    write_results(
        [row | _cells(row, threshold, seed) if row["files"] else row for row in rows], _COLUMNS, table
    )


def _cells(row: dict[str, Any], threshold: float, seed: int) -> dict[str, float]:
    files = [Path(file) for file in row["files"]]
    if row["system"] == "pause_threshold":
        return boundary_metrics.measure(read_predictions(files[0].parent), seed)
    # A corpus with fewer recordings than folds leaves some runs nothing to test.
    runs = [table.assign(run=run) for run, table in enumerate(map(read_test_words, files)) if len(table)]
    words = pd.concat(runs, ignore_index=True)
    if row["task"] == "importance":
        # A baseline's one file holds all its folds.
        words = words if "fold" in words else words.assign(fold=words["run"])
        return score_protocol(words, row["dataset"].removeprefix("switchboard_"), seed)
    for column, value in row.get("only", {}).items():
        words = words[words[column] == value]
    if mark := {"commas": ",", "questions": "?"}.get(row["task"]):
        marked = words.assign(boundary=words["mark"] == mark, predicted=words["predicted_mark"] == mark)
        return boundary_metrics.measure(marked, seed) | {"f1_inside": float("nan")}
    cells = score_probabilities(words, row["input"], threshold, seed)
    if row["system"] == "word_cues":
        del cells["calibration_error"]
    return cells | (
        gain_inside_turns(words, row["input"], "text", threshold, seed) if row["input"] != "text" else {}
    )
