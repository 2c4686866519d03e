"""The released predictions of the authors' 2019 model, as one more system of the table."""

from pathlib import Path

from cesura.corpora.predictions_2019 import match_predictions
from cesura.corpora.sources import fetch_files
from cesura.corpus import WORD_KEY, read_corpus, read_scored_words
from cesura.files import write_table
from cesura.importance.models import PREDICTION_COLUMNS


def read_2019_predictions(
    *, corpus: Path, data_folder: Path | None, downloads: Path, mirror: str, model: Path
) -> None:
    (released,) = fetch_files("fusion-2019", data_folder, downloads, mirror)
    words = read_scored_words(corpus).merge(match_predictions(released, read_corpus(corpus)), on=WORD_KEY)
    write_table(words.assign(fold=1)[PREDICTION_COLUMNS], model / "predictions.csv")
