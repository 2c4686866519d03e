"""One run's decisions for its test words, under each kind of input."""

from pathlib import Path

import numpy as np
import pandas as pd

from cesura.corpus import WORD_KEY
from cesura.encoder.calibrate import read_unseen, with_text_logits
from cesura.encoder.listening import fused_logits, with_hesitations, without_audio
from cesura.encoder.scoring import logits_of
from cesura.encoder.texts import Text
from cesura.evaluation.folds import TEST
from cesura.files import read_table, write_table
from cesura.model.description import Description
from cesura.model.outputs import sigmoid
from cesura.model.predictions import choose_marks, importance_scores, mark_probabilities

_NAMES = ["recording", "participant", "group", "document", "word", "mark"]
# The test of speakers who search for words: one gap in ten inside sentences lasts 1 to 3 s longer.
_HESITATION_RATE, _HESITATION_SECONDS = 0.1, (1, 3)


def predict_tests(
    *, texts: list[Text], outputs: Path, seed: int, predictions: Path, description: Path | None = None
) -> None:
    """Importance needs no `description`."""
    for text, words in read_unseen(texts, outputs).items():
        if "importance" in text.teaches:
            columns = {"importance": words["importance"], "predicted": importance_scores(logits_of(words))}
        else:
            assert description
            columns = _predict_boundaries(
                Description.read(description), text, words, np.random.default_rng(seed)
            )
        write_test_words(words, columns, predictions / f"{text.name}.csv")


def write_test_words(words: pd.DataFrame, columns: dict[str, pd.Series | np.ndarray], file: Path) -> None:
    """A column of boundary probabilities is named for its input: text, times, audio or hesitant."""
    table = words[[*WORD_KEY, *_NAMES[1:]]].assign(boundary=words["boundary"], last=words["last"], **columns)
    write_table(table[words["part"] == TEST].round(5), file)


def read_test_words(file: Path) -> pd.DataFrame:
    return read_table(file, text=[*_NAMES, "predicted_mark"])


def _predict_boundaries(
    model: Description, text: Text, words: pd.DataFrame, random: np.random.Generator
) -> dict[str, pd.Series | np.ndarray]:
    words = with_text_logits(model, text, words)
    columns = {"text": sigmoid(words["logit"])}
    if "marks" in text.teaches and (marks := mark_probabilities(model, logits_of(words))):
        ends = (columns["text"] >= model.threshold) | words["last"]
        columns["predicted_mark"] = choose_marks(ends.to_numpy(), *marks, model.threshold)
    if text.timed and model.fusion:
        # A test word's speaker is judged by test words alone, as a user's recording is by its own.
        test = words[words["part"] == TEST]
        inputs = {"times": without_audio(test), **({"audio": test} if text.prosody else {})}
        seconds = random.uniform(*_HESITATION_SECONDS, len(test))
        inputs["hesitant"] = with_hesitations(test, _HESITATION_RATE, seconds, random)
        columns |= {
            name: sigmoid(fused_logits(model.fusion, rows)) for name, rows in inputs.items() if len(test)
        }
    return columns
