"""Pretrained word vectors, from spaCy or from a word2vec or GloVe file."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from cesura.corpus import read_scored_words
from cesura.errors import CesuraError
from cesura.files import read_table, write_table
from cesura.languages import LANGUAGES
from cesura.transcript import plain_form

UNKNOWN = "<unknown>"
"""The row that all words without a pretrained vector share. No word has this form."""

# Tables list frequent words first, and these are enough to find the main axes.
_ROWS_TO_FIT = 20_000


def look_up_vectors(
    *, corpus: Path, language: str, file: Path | None, dimensions: int | None, scale: float, vectors: Path
) -> None:
    """Writes a vector for each distinct word that has one, and the shared one for the rest."""
    forms = read_scored_words(corpus)["word"].map(plain_form)
    table = pretrained_vectors(forms, language, file, dimensions, scale)
    if len(table) == 1:
        raise CesuraError(f"No word of {corpus} has a vector in {file or 'spaCy'}. Check the language.")
    print(f"{forms.isin(table.index).mean():.1%} of {len(forms)} words have a pretrained vector")
    write_table(table.reset_index(), vectors)


def read_vectors(vectors: Path) -> pd.DataFrame:
    return read_table(vectors, text=["form"]).set_index("form").astype("float32")


def known_forms(forms: pd.Series, vectors: pd.DataFrame) -> pd.Series:
    """The name of each word's row in a table of vectors."""
    return forms.where(forms.isin(vectors.index), UNKNOWN)


def pretrained_vectors(
    forms: Iterable[str], language: str, file: Path | None, dimensions: int | None, scale: float
) -> pd.DataFrame:
    """Vectors by form, of root mean square `scale`, on the source's main axes if it has over `dimensions`.

    Axes and scale come from the source alone, so a model trained on one corpus can read another.
    """
    rows, matrix = _read_file(file) if file else _read_spacy(language)
    reference = _unit_length(matrix[:_ROWS_TO_FIT])
    centre = reference.mean(axis=0)
    axes = _main_axes(reference - centre, dimensions)
    spread = ((reference - centre) @ axes).std()

    # Some sources know a name only with its capital. The corpus's own capitals play no part.
    candidates = {form: rows.get(form, rows.get(form.capitalize())) for form in sorted(set(forms))}
    found = {form: row for form, row in candidates.items() if row is not None}
    values = (_unit_length(matrix[list(found.values())]) - centre) @ axes / spread
    unknown = np.random.default_rng(0).normal(size=(1, axes.shape[1]))
    index = pd.Index([UNKNOWN, *found], name="form")
    return pd.DataFrame((scale * np.vstack([unknown, values])).round(5), index=index).add_prefix("d")


def _unit_length(matrix: np.ndarray) -> np.ndarray:
    return matrix.astype(float) / np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-12)


def _main_axes(centred: np.ndarray, dimensions: int | None) -> np.ndarray:
    if dimensions is None or dimensions >= centred.shape[1]:
        return np.eye(centred.shape[1])
    from sklearn.decomposition import PCA  # a second's import, which readers of vectors need not pay

    return PCA(dimensions, svd_solver="covariance_eigh").fit(centred).components_.T


def _read_spacy(language: str) -> tuple[Mapping[str, int], np.ndarray]:
    import spacy

    vocabulary = spacy.load(LANGUAGES[language].spacy_model, config={"nlp": {"pipeline": []}}).vocab
    rows = {vocabulary.strings[key]: row for key, row in vocabulary.vectors.key2row.items()}
    return rows, np.asarray(vocabulary.vectors.data)


def _read_file(file: Path) -> tuple[Mapping[str, int], np.ndarray]:
    from gensim.models import KeyedVectors
    from smart_open import open as open_compressed

    try:
        with open_compressed(file, "rb") as stream:
            # word2vec starts with the table's height and width, and GloVe with its first vector.
            has_header = len(stream.readline().split()) == 2
        table = KeyedVectors.load_word2vec_format(
            file, binary=".bin" in file.suffixes, no_header=not has_header, unicode_errors="replace"
        )
    except (ValueError, EOFError, TypeError, OSError) as error:
        raise CesuraError(
            f"{file} is not a word2vec or GloVe file ({error}). "
            "It must be UTF-8 text, or word2vec's binary format with a name that ends in .bin."
        ) from error
    return table.key_to_index, table.vectors
