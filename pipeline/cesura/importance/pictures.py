"""The paper's Figure 1: each word's height, size and colour show its importance."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from cesura.errors import CesuraError
from cesura.features.vectors import pretrained_vectors
from cesura.importance.models import read_predictions
from cesura.plain_text import parse_text

MOST_WORDS = 500

# Lengths are in points.
_LINE_WIDTH, _LINE_HEIGHT, _RISE, _MARGIN, _SPACE = 720, 78, 36, 12, 7


def draw_utterance(*, model: Path, utterance: str, picture: Path) -> None:
    """An utterance of the corpus, with its given scores and those of the model that never saw it."""
    words = read_predictions(model)
    chosen = words[words["document"].str.replace("/", "-") == utterance]
    if chosen.empty:
        example = words["document"].iloc[0].replace("/", "-")
        raise CesuraError(
            f"{utterance} is neither a name in importance.pictures nor an utterance, such as {example}."
        )
    _check_length(len(chosen), utterance)
    scores = {"Given scores": chosen["importance"].to_numpy(), "LSTM-SIG": chosen["predicted"].to_numpy()}
    draw(list(chosen["word"]), scores).savefig(picture, dpi=120)


def draw_text(
    *,
    model: Path,
    text: str,
    language: str,
    file: Path | None,
    dimensions: int | None,
    scale: float,
    picture: Path,
) -> None:
    """Any text, with the mean score of the folds' models."""
    from cesura.importance.neural import predict_with_saved_networks

    typed = parse_text(text, language=language).words
    _check_length(len(typed), f"importance.pictures.{picture.stem}")
    words = pd.DataFrame({"form": [word.form for word in typed], "document": ""})
    vectors = pretrained_vectors(words["form"], language, file, dimensions, scale)
    scores = predict_with_saved_networks(model, words, vectors).mean(axis=0)
    draw([word.text for word in typed], {"LSTM-SIG": scores}).savefig(picture, dpi=120)


def draw(words: Sequence[str], scores: Mapping[str, np.ndarray]) -> Figure:
    """One titled panel for each set of scores."""
    panels = {title: list(_wrap(words, values)) for title, values in scores.items()}
    height = sum(len(lines) * _LINE_HEIGHT + 2 * _MARGIN for lines in panels.values())
    width = max(line[-1][1] for lines in panels.values() for line in lines) + _MARGIN
    width = max(width, _LINE_WIDTH / 4)
    figure = Figure(figsize=(width / 72, height / 72))

    def write(text: str, left: float, down: float, **style: Any) -> None:
        figure.text(left / width, 1 - down / height, text, parse_math=False, **style)

    down = 0
    for title, lines in panels.items():
        down += 2 * _MARGIN
        write(title, _MARGIN, down - _MARGIN / 2, size=10, style="italic")
        for line in lines:
            down += _LINE_HEIGHT
            for left, _, word, score in line:
                write(word, left, down - _MARGIN - _RISE * score, size=_size(score), color=_colour(score))
    return figure


def _check_length(count: int, name: str) -> None:
    if not 0 < count <= MOST_WORDS:
        raise CesuraError(f"{name} has {count} words, and a picture takes 1 to {MOST_WORDS}.")


def _wrap(words: Sequence[str], scores: np.ndarray) -> Iterator[list[tuple[float, float, str, float]]]:
    """Lines of each word's left edge, right edge, text and score."""
    line: list[tuple[float, float, str, float]] = []
    for word, score in zip(words, scores, strict=True):
        width = text_to_path.get_text_width_height_descent(word, FontProperties(size=_size(score)), False)[0]
        if line and line[-1][1] + width > _LINE_WIDTH:
            yield line
            line = []
        left = line[-1][1] + _SPACE if line else _MARGIN
        line.append((left, left + width, word, score))
    yield line


def _size(score: float) -> float:
    return 10 + 18 * score


def _colour(score: float) -> str:
    """The paper's green, blue and grey."""
    return "#00803c" if score > 0.6 else "#1f4fbf" if score >= 0.3 else "#707070"
