"""The corpora of one training run, and which of their words it may learn from."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from cesura.boundaries.words import read_words
from cesura.encoder.examples import Source
from cesura.evaluation.folds import TEST, TRAINING, TUNING, fold_words
from cesura.prosody.pauses import gaps_after


@dataclass(frozen=True)
class Text:
    name: str
    corpus: Path
    teaches: tuple[str, ...] = ()
    """Any of sentence, clause, marks and importance. A text that teaches nothing is only read."""
    share: float = 0
    """Its weight among the texts that are trained on."""
    scored: bool = False
    """Whether the outputs for its unseen words are kept."""
    folds: Path | None = None
    """Without folds, a recording's group names its part, and any other group is the test part."""
    fold: int | None = None
    """None is the first fold, with its test part added to its training part."""
    prosody: Path | None = None
    calibrates: bool = False
    """Whether its tuning part sets the probabilities of boundaries in its language."""
    timed: bool = False
    """Whether the fusion learns from its tuning part, and is tested on its test part."""
    own_convention: bool = False
    """Whether it is scored with a calibration of its own."""
    turn_of_test: tuple[int, int] | None = None
    """Given (k, n), the k-th of every n recordings is tested, and the others are the tuning part."""
    most_tuning_words: int | None = None
    """Of each of those others."""

    def read(self, *, with_prosody: bool = False) -> pd.DataFrame:
        """The words as read_words gives them, each with its `part`."""
        words = read_words(self.corpus, prosody=self.prosody if with_prosody else None)
        if self.timed and not self.prosody:
            words["pause_after"] = _pauses(words)
        if self.turn_of_test:
            fold, count = self.turn_of_test
            is_tested = pd.factorize(words["recording"])[0] % count == fold - 1
            is_early = words.groupby("recording").cumcount() < (self.most_tuning_words or len(words))
            return words.assign(part=np.where(is_tested, TEST, TUNING))[is_tested | is_early]
        if self.folds is None:
            return words.assign(part=words["group"].where(words["group"].isin([TRAINING, TUNING]), TEST))
        fold = dict(fold_words(words, self.folds))[self.fold or 1]
        return fold if self.fold else fold.replace({"part": {TEST: TRAINING}})


def training_sources(texts: list[Text]) -> list[Source]:
    tables = {text: text.read() for text in texts if text.share}
    return [
        Source(words[words["part"] == TRAINING], text.teaches, text.share) for text, words in tables.items()
    ]


def _pauses(words: pd.DataFrame) -> np.ndarray:
    voices = words["recording"] + ":" + words["speaker"]
    return gaps_after(words["start"].to_numpy(float), words["end"].to_numpy(float), voices.to_numpy())
