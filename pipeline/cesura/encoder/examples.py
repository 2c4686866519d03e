"""Windows of pieces to train on, each piece with its targets."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from cesura.encoder.noise import INSERTED, Lexicon, add_noise
from cesura.importance.scale import CLASSES, to_class
from cesura.languages import describe
from cesura.model.outputs import CLAUSE, COMMA, IMPORTANCE, IMPORTANCE_CLASSES, NAMES, QUESTION, SENTENCE
from cesura.model.vocabulary import Vocabulary
from cesura.model.windows import PADDING, TEXT_PIECES, WINDOW

UNKNOWN = -1
"""The target of an output that has no label."""

_PASSAGE_SENTENCES = 30
# Users' texts do not all show their turns, and some are shorter than a window.
_SHARE_WITH_TURNS, _SHARE_CUT_SHORT = 0.7, 0.1
_SHARE_WITH_NOISE = 0.6


@dataclass(frozen=True)
class Source:
    words: pd.DataFrame
    """As read_words gives them."""
    teaches: Collection[str]
    share: float


@dataclass(frozen=True)
class Examples:
    pieces: np.ndarray
    """Windows by pieces."""
    targets: np.ndarray
    """Windows by pieces by outputs, from 0 to 1."""
    ends_word: np.ndarray


def draw_examples(
    sources: Sequence[Source], vocabulary: Vocabulary, *, windows: int, random: np.random.Generator
) -> Examples:
    """Shuffled windows, cut from a stream of each source's passages."""
    sources = [source for source in sources if source.share]
    shares = np.cumsum([0, *(source.share for source in sources)])
    counts = np.diff(np.round(shares / shares[-1] * windows)).astype(int)
    pieces = np.full((windows, WINDOW), PADDING, np.int32)
    targets = np.full((windows, WINDOW, len(NAMES)), UNKNOWN, np.float16)
    ends_word = np.zeros((windows, WINDOW), bool)
    rows_of = np.split(random.permutation(windows), np.cumsum(counts)[:-1])
    for source, rows in zip(sources, rows_of, strict=True):
        if len(rows):
            wanted = len(rows) * TEXT_PIECES
            ids, places, labels = _draw_stream(source, vocabulary, wanted, random)
            pieces[rows, 1:-1] = ids[:wanted].reshape(-1, TEXT_PIECES)
            row, column = np.divmod(places[places < wanted], TEXT_PIECES)
            targets[rows[row], column + 1] = labels[: len(row)]
            ends_word[rows[row], column + 1] = True

    closings = np.where(
        random.random(windows) < _SHARE_CUT_SHORT, random.integers(3, WINDOW, windows), WINDOW - 1
    )
    beyond = np.arange(WINDOW) >= closings[:, None]
    pieces[beyond], targets[beyond], ends_word[beyond] = PADDING, UNKNOWN, False
    pieces[:, 0], pieces[np.arange(windows), closings] = vocabulary.opening, vocabulary.closing
    return Examples(pieces, targets, ends_word)


def _draw_stream(
    source: Source, vocabulary: Vocabulary, count: int, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """At least `count` pieces, the place of each word's last piece, and each word's targets."""
    words = source.words
    is_boundary = words["boundary"].to_numpy(bool)
    entries, forms = pd.factorize(words["form"])
    lexicon = Lexicon(list(forms), describe(words["language"].iloc[0]).fillers)

    # A tenth more, for the words that noise loses.
    drawn, passage = _draw_passages(is_boundary, round(1.1 * count) + WINDOW, random)
    passages = passage[-1] + 1
    ends_turn = words["last"].to_numpy(bool)[drawn] | (np.diff(passage, append=passages) > 0)
    ends_turn &= (random.random(passages) < _SHARE_WITH_TURNS)[passage]
    level = 2 * random.random(passages) * (random.random(passages) < _SHARE_WITH_NOISE)
    # A changed word has another importance, which nobody scored.
    level *= "importance" not in source.teaches
    said, origins = add_noise(entries[drawn], is_boundary[drawn], level[passage], lexicon, random)

    inserted = origins == INSERTED
    ids, places = vocabulary.spell(lexicon.entries()).join(said, ends_turn[origins] & ~inserted)
    labels = _targets(words, source.teaches)[drawn[origins]]
    labels[inserted, : CLAUSE + 1] = np.minimum(labels[inserted, : CLAUSE + 1], 0)
    labels[inserted, CLAUSE + 1 :] = UNKNOWN
    return ids, places, labels


def _draw_passages(
    is_boundary: np.ndarray, count: int, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The places of `count` words, and each one's passage. All words come once before any comes again."""
    sentence_ends = np.flatnonzero(is_boundary[:-1]) + 1
    starts, lengths = [], []
    for _ in range(-(-count // len(is_boundary))):
        edges = np.r_[
            0, sentence_ends[random.random(len(sentence_ends)) < 1 / _PASSAGE_SENTENCES], len(is_boundary)
        ]
        order = random.permutation(len(edges) - 1)
        starts.append(edges[order])
        lengths.append(np.diff(edges)[order])
    start, length = np.concatenate(starts), np.concatenate(lengths)
    passage = np.repeat(np.arange(len(length)), length)[:count]
    return np.arange(count) + (start - np.cumsum(length) + length)[passage], passage


def _targets(words: pd.DataFrame, teaches: Collection[str]) -> np.ndarray:
    targets = np.full((len(words), len(NAMES)), UNKNOWN, np.float16)
    for name, column in [("sentence", SENTENCE), ("clause", CLAUSE)]:
        if name in teaches:
            targets[:, column] = words["boundary"]
    if "sentence" in teaches and "clause" not in teaches:
        # Every sentence ends a clause, but only some commas do.
        targets[:, CLAUSE] = np.where((words["mark"] == ",") & ~words["boundary"], UNKNOWN, words["boundary"])
    if "marks" in teaches:
        targets[:, COMMA], targets[:, QUESTION] = words["mark"] == ",", words["mark"] == "?"
    if "importance" in teaches:
        targets[:, IMPORTANCE] = words["importance"]
        targets[:, IMPORTANCE_CLASSES] = np.eye(CLASSES)[to_class(words["importance"])]
    return targets
