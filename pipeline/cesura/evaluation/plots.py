"""The experiments' pictures: learning curves, α curves and confusion matrices."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from cesura.evaluation.bootstrap import ratio

# Okabe and Ito's colours, which colour-blind readers can tell apart. The dashes do so in grey.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#000000", "#e69f00", "#56b4e9")
_DASHES = ("-", "--", "-.", ":")
_MOST_COLUMNS = 5
_DPI = 100


def draw_learning_curves(curves: Mapping[str, pd.DataFrame], title: str) -> Figure:
    """A column of panels for each named curve, with a line for each `run` and a dot where `kept` is 1.

    Of a curve's other columns, the first is the x axis and each later one is a panel.
    """
    measures = {name: curve.columns.drop(["run", "kept"], errors="ignore") for name, curve in curves.items()}
    depth = max(map(len, measures.values())) - 1
    rows, columns = _shape(len(curves))
    figure = _figure(title, 2.7 * columns, 0.9 + (4.4 if rows == 1 else 3.8) * rows)
    grid = figure.add_gridspec(rows * depth, columns)
    styles = _styles(pd.concat(curve["run"] for curve in curves.values()).unique())
    for number, (name, curve) in enumerate(curves.items()):
        along, *shown = measures[name]
        for level, measure in enumerate(shown):
            axes = figure.add_subplot(grid[number // columns * depth + level, number % columns])
            for run, points in curve.groupby("run", sort=False):
                _draw_line(axes, points[along], points[measure], points.get("kept", []), styles[run])
            axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
            axes.set(ylabel=measure.replace("_", " "), xlabel=along if measure == shown[-1] else "")
            axes.set_title("" if level else name, size=9, weight="bold")
    has_dots = any("kept" in curve for curve in curves.values())
    _add_legend(figure, styles, "the epoch kept" if has_dots else "")
    return figure


def draw_alpha_curves(curves: pd.DataFrame, title: str) -> Figure:
    """From the rows of an alpha.csv."""
    figure = _figure(title, 8, 5)
    axes = figure.subplots()
    folds = {f"fold {number}": curve for number, curve in curves.groupby("fold")}
    styles = _styles(list(folds))
    for name, curve in folds.items():
        _draw_line(axes, curve["alpha"], curve["tuning_f1"], curve["chosen"], styles[name])
    axes.set(xlabel="α (0 is prosody alone, 1 is text alone)", ylabel="F1 on the tuning part")
    _add_legend(figure, styles, "the α chosen")
    return figure


def draw_confusion(counts: Mapping[str, np.ndarray], classes: Sequence[str], title: str) -> Figure:
    """A panel for each named matrix. Its rows are the true classes, and each is shaded by its shares."""
    rows, columns = _shape(len(counts), _MOST_COLUMNS if len(classes) == 2 else 3)
    side = 1.6 + 0.42 * len(classes)
    figure = _figure(title, side * columns + 0.8, side * rows + 0.9)
    for number, (name, matrix) in enumerate(counts.items()):
        axes = figure.add_subplot(rows, columns, number + 1)
        shares = ratio(matrix, matrix.sum(axis=1, keepdims=True))
        axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
        for row, column, text in _cell_texts(matrix, shares):
            colour = "white" if shares[row, column] > 0.67 else "black"
            axes.text(column, row, text, ha="center", va="center", color=colour, size=8.5)
        axes.set_xticks(range(len(classes)), classes, size=8.5)
        axes.set_yticks(range(len(classes)), [] if number % columns else classes, size=8.5)
        axes.set_title(name, size="medium", weight="bold")
    figure.supxlabel("predicted class: the share of the row, and the number of words", size="medium")
    figure.supylabel("true class", size="medium")
    return figure


def save(figure: Figure, picture: Path) -> None:
    picture.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(picture)


def _figure(title: str, width: float, height: float) -> Figure:
    # Snakemake's viewer fits a picture to its width, and cuts off the top of one that is too tall.
    figure = Figure(figsize=(max(width, 1.5 * height, 8), height), dpi=_DPI, layout="constrained")
    figure.suptitle(title, wrap=True)
    return figure


def _shape(panels: int, most_columns: int = _MOST_COLUMNS) -> tuple[int, int]:
    rows = -(-panels // most_columns)
    return rows, -(-panels // rows)


def _styles(runs: Sequence[str]) -> dict[str, dict[str, Any]]:
    return {
        run: {"color": _COLOURS[number % len(_COLOURS)], "linestyle": _DASHES[number % len(_DASHES)]}
        for number, run in enumerate(runs)
    }


def _draw_line(axes: Axes, x: pd.Series, y: pd.Series, is_marked: pd.Series, style: dict[str, Any]) -> None:
    axes.plot(x, y, marker="o", markevery=np.flatnonzero(is_marked).tolist(), linewidth=1.3, **style)
    axes.spines[["top", "right"]].set_visible(False)


def _add_legend(figure: Figure, styles: dict[str, dict[str, Any]], dot: str) -> None:
    lines = [Line2D([], [], label=run, **style) for run, style in styles.items()]
    lines += [Line2D([], [], label=dot, color="dimgrey", linestyle="", marker="o")] if dot else []
    columns = _shape(len(lines), int(figure.get_figwidth() / 1.3))[1]
    figure.legend(handles=lines, loc="outside lower center", ncols=columns, frameon=False)


def _cell_texts(counts: np.ndarray, shares: np.ndarray) -> Iterator[tuple[int, int, str]]:
    """A class that no word has gets an empty row."""
    for row, column in np.argwhere(np.isfinite(shares)):
        yield row, column, f"{shares[row, column]:.1%}\n{counts[row, column]:,.0f}"
