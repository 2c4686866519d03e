"""The two ways in which a network is trained: on people's labels, or on a teacher's lessons."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from cesura.encoder.examples import Examples, draw_examples
from cesura.encoder.fitting import Schedule, fit
from cesura.encoder.graph import read_graph, write_graph
from cesura.encoder.lessons import read_lessons
from cesura.encoder.network import Network, keras
from cesura.encoder.texts import Text, training_sources
from cesura.files import write_table
from cesura.model.session import GRAPH, VOCABULARY
from cesura.model.vocabulary import Vocabulary


@dataclass(frozen=True)
class Training:
    schedule: Schedule
    dropout: float
    precision: str
    frozen_layers: int
    quantise: bool
    """Whether the result is stored in 8 bits."""


def fine_tune(
    *, start: Path, texts: list[Text], training: Training, seed: int, threads: int, network: Path
) -> None:
    examples = draw_examples(
        training_sources(texts),
        Vocabulary(start / VOCABULARY),
        windows=training.schedule.windows,
        random=np.random.default_rng(seed),
    )
    _train(start, examples, training, seed, threads, network)


def distil(*, start: Path, lessons: Path, training: Training, seed: int, threads: int, network: Path) -> None:
    _train(start, read_lessons(lessons), training, seed, threads, network)


def _train(
    start: Path, examples: Examples, training: Training, seed: int, threads: int, folder: Path
) -> None:
    # TensorFlow reads these when it first computes.
    os.environ.update(TF_NUM_INTRAOP_THREADS=str(threads), TF_NUM_INTEROP_THREADS=str(threads))
    keras.utils.set_random_seed(seed)
    learner = Network(
        read_graph(start / GRAPH),
        dropout=training.dropout,
        precision=training.precision,
        frozen_layers=training.frozen_layers,
    )
    write_table(fit(learner, examples, training.schedule), folder / "learning_curve.csv")
    write_graph(learner.weights(), folder / GRAPH, quantise=training.quantise)
    shutil.copyfile(start / VOCABULARY, folder / VOCABULARY)
