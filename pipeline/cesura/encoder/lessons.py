"""What a teacher says of noisy training text, for its student to learn from."""

import tempfile
from pathlib import Path

import numpy as np

from cesura.encoder.examples import UNKNOWN, Examples, draw_examples
from cesura.encoder.graph import read_graph, write_graph
from cesura.encoder.texts import Text, training_sources
from cesura.model.outputs import IMPORTANCE_CLASSES, sigmoid
from cesura.model.session import GRAPH, VOCABULARY, Session
from cesura.model.vocabulary import Vocabulary
from cesura.model.windows import PADDING

_LABEL_SHARE = 0.4


def write_lessons(
    *,
    teacher: Path,
    texts: list[Text],
    windows: int,
    eight_bits: bool,
    seed: int,
    threads: int,
    lessons: Path,
) -> None:
    """Where a text has a label, the target lies between it and the teacher's probability.

    Elsewhere the teacher alone speaks, as on which commas of an interview end a clause.
    """
    vocabulary, random = Vocabulary(teacher / VOCABULARY), np.random.default_rng(seed)
    examples = draw_examples(training_sources(texts), vocabulary, windows=windows, random=random)
    labels = examples.targets[examples.ends_word]
    with tempfile.TemporaryDirectory(prefix="cesura-") as scratch:
        write_graph(read_graph(teacher / GRAPH), Path(scratch, GRAPH), quantise=eight_bits)
        taught = opinions(Session(Path(scratch, GRAPH), threads), examples)
    targets = np.where(labels == UNKNOWN, taught, _LABEL_SHARE * labels + (1 - _LABEL_SHARE) * taught)
    targets[:, (labels == UNKNOWN).all(axis=0)] = UNKNOWN
    np.savez(
        lessons, pieces=examples.pieces, ends_word=examples.ends_word, targets=targets.astype(np.float16)
    )


def opinions(network: Session, examples: Examples) -> np.ndarray:
    """A network's outputs for each word of the examples, as targets."""
    outputs = network([row[row != PADDING] for row in examples.pieces])
    logits = np.concatenate(
        [row[ends[: len(row)]] for row, ends in zip(outputs, examples.ends_word, strict=True)]
    )
    targets = sigmoid(logits)
    classes = np.exp(logits[:, IMPORTANCE_CLASSES])
    targets[:, IMPORTANCE_CLASSES] = classes / classes.sum(axis=1, keepdims=True)
    return targets


def read_lessons(file: Path) -> Examples:
    with np.load(file) as stored:
        pieces, ends_word, of_words = stored["pieces"], stored["ends_word"], stored["targets"]
    targets = np.full((*pieces.shape, of_words.shape[1]), UNKNOWN, np.float16)
    targets[ends_word] = of_words
    return Examples(pieces, targets, ends_word)
