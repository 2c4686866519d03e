"""A network's outputs for the words of a corpus."""

from pathlib import Path

import numpy as np
import pandas as pd

from cesura.corpus import WORD_KEY
from cesura.encoder.texts import Text
from cesura.evaluation.folds import TRAINING
from cesura.files import read_table, write_table
from cesura.model.description import text_fingerprint
from cesura.model.outputs import NAMES
from cesura.model.session import GRAPH, VOCABULARY, Session
from cesura.model.vocabulary import Vocabulary
from cesura.model.windows import ReadWindows, read_text_in_windows

_LOGITS = [f"logit_{name}" for name in NAMES]


def read_by_participant(
    words: pd.DataFrame, read: ReadWindows, vocabulary: Vocabulary, overlap: int
) -> pd.DataFrame:
    """Adds a column for each output. Each participant's words are read as one text."""
    outputs = pd.DataFrame(np.nan, words.index, _LOGITS)
    for _, text in words.groupby("participant"):
        outputs.loc[text.index] = read_text_in_windows(
            read, vocabulary, list(text["form"]), text["last"], overlap
        )
    return words.join(outputs)


def write_outputs(
    words: pd.DataFrame, read: ReadWindows, vocabulary: Vocabulary, overlap: int, file: Path
) -> None:
    """Keeps the words that were not trained on. The others are only their context."""
    has_unseen = (words["part"] != TRAINING).groupby(words["participant"]).transform("any")
    words = read_by_participant(words[has_unseen], read, vocabulary, overlap)
    unseen = words.loc[words["part"] != TRAINING, [*WORD_KEY, *_LOGITS]]
    write_table(unseen.set_axis([*WORD_KEY, *NAMES], axis=1).round(3), file)


def document_fingerprints(words: pd.DataFrame) -> list[str]:
    return list(words.groupby("document")["form"].agg(text_fingerprint))


def with_outputs(words: pd.DataFrame, file: Path) -> pd.DataFrame:
    """Those of the words that write_outputs kept. The outputs' columns are `logit_` and their names."""
    outputs = read_table(file, text=["recording"]).set_index(WORD_KEY).add_prefix("logit_")
    return words.join(outputs, on=WORD_KEY, how="inner")


def logits_of(words: pd.DataFrame) -> np.ndarray:
    return words[_LOGITS].to_numpy()


def read_texts(*, network: Path, texts: list[Text], overlap: int, threads: int, outputs: Path) -> None:
    """Reads with the stored graph in ONNX Runtime, so that what is scored is what users run."""
    read, vocabulary = Session(network / GRAPH, threads), Vocabulary(network / VOCABULARY)
    for text in texts:
        if text.scored:
            write_outputs(text.read(), read, vocabulary, overlap, outputs / f"{text.name}.csv")
