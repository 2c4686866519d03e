"""The two ways in which a network is trained: on people's labels, or on a teacher's."""

import os
import shutil
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from cesura.encoder.examples import LONG_PASSAGES, SHUFFLED_PASSAGES, Examples, Source, draw_examples
from cesura.encoder.fitting import Schedule, fit
from cesura.encoder.graph import read_graph, write_graph
from cesura.encoder.lessons import read_lessons, write_lessons
from cesura.encoder.network import Network, keras
from cesura.encoder.scoring import write_outputs
from cesura.encoder.texts import Text
from cesura.evaluation.folds import TRAINING
from cesura.files import write_table
from cesura.model.session import GRAPH, VOCABULARY
from cesura.model.vocabulary import Vocabulary

# With no gradients to keep, a batch can be this many times as large.
_READING_BATCHES = 2


@dataclass(frozen=True)
class Training:
    schedule: Schedule
    dropout: float
    precision: str
    overlap: int


def fine_tune(
    *,
    start: Path,
    texts: list[Text],
    training: Training,
    quantise: bool,
    seed: int,
    threads: int,
    network: Path,
) -> None:
    """Trains on the texts' labels."""
    learner = _load(start, training, seed, threads)
    examples = _draw_labelled(
        {text: text.read() for text in texts}, start, training, np.random.default_rng(seed)
    )
    _save(learner, fit(learner, examples, training.schedule), start, network, quantise=quantise)


def train_teacher(
    *,
    start: Path,
    texts: list[Text],
    training: Training,
    lesson_windows: int,
    seed: int,
    threads: int,
    network: Path,
    lessons: Path,
    outputs: Path,
) -> None:
    """As fine_tune. While the network is on its device, it also reads the texts and writes the lessons."""
    random = np.random.default_rng(seed)
    vocabulary = Vocabulary(start / VOCABULARY)
    words = {text: text.read() for text in texts}
    learner = _load(start, training, seed, threads)
    examples = _draw_labelled(words, start, training, random)
    _save(learner, fit(learner, examples, training.schedule), start, network, quantise=False)

    batch_windows = _READING_BATCHES * training.schedule.batch_windows
    read = partial(learner.read_windows, batch_windows=batch_windows)
    outputs.mkdir(parents=True, exist_ok=True)
    for text in texts:
        if text.scored:
            write_outputs(words[text], read, vocabulary, training.overlap, outputs / f"{text.name}.csv")

    sources = [Source(_seen(words[text]), (), text.lesson_share) for text in texts]
    examples = draw_examples(sources, vocabulary, windows=lesson_windows, random=random, **SHUFFLED_PASSAGES)
    teaches = {output for text in texts if text.share for output in text.teaches}
    write_lessons(examples, learner.read(examples.pieces, batch_windows), teaches, lessons)


def distil(
    *, start: Path, lessons: Path, training: Training, quantise: bool, seed: int, threads: int, network: Path
) -> None:
    learner = _load(start, training, seed, threads)
    _save(learner, fit(learner, read_lessons(lessons), training.schedule), start, network, quantise=quantise)


def _seen(words: pd.DataFrame) -> pd.DataFrame:
    return words[words["part"] == TRAINING]


def _draw_labelled(
    words: dict[Text, pd.DataFrame], start: Path, training: Training, random: np.random.Generator
) -> Examples:
    sources = [Source(_seen(table), text.teaches, text.share) for text, table in words.items()]
    vocabulary, windows = Vocabulary(start / VOCABULARY), training.schedule.windows
    return draw_examples(sources, vocabulary, windows=windows, random=random, **LONG_PASSAGES)


def _load(start: Path, training: Training, seed: int, threads: int) -> Network:
    # TensorFlow reads these when it first computes.
    os.environ.update(TF_NUM_INTRAOP_THREADS=str(threads), TF_NUM_INTEROP_THREADS=str(threads))
    keras.utils.set_random_seed(seed)
    return Network(read_graph(start / GRAPH), dropout=training.dropout, precision=training.precision)


def _save(learner: Network, curve: pd.DataFrame, start: Path, folder: Path, *, quantise: bool) -> None:
    write_table(curve, folder / "learning_curve.csv")
    write_graph(learner.weights(), folder / GRAPH, quantise=quantise)
    shutil.copyfile(start / VOCABULARY, folder / VOCABULARY)
