import gzip

import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors

from cesura.errors import CesuraError
from cesura.features.tags import tag_words
from cesura.features.vectors import UNKNOWN, known_forms, look_up_vectors, pretrained_vectors, read_vectors

GLOVE = "cat 1 0 0\ndog 0.9 0.1 0\nnull 0 1 0\nParis 0 0 1\n"


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "The dogs don't bark.", ["DET", "NOUN", "AUX", "VERB"]),
        ("pt", "A menina perdeu o guarda-chuva.", ["DET", "NOUN", "VERB", "DET", "NOUN"]),
    ],
)
def test_each_word_gets_one_tag(corpus_of, tmp_path, language, text, expected):
    tag_words(corpus=corpus_of({"a": text}, language), language=language, tags=tmp_path / "tags.csv")
    assert list(pd.read_csv(tmp_path / "tags.csv")["tag"]) == expected


def test_reduced_vectors_keep_meaning_and_do_not_depend_on_the_corpus():
    table = pretrained_vectors(["menina", "garota", "imposto"], "pt", None, 50, 1)
    assert table.shape == (4, 50)
    assert table.loc["menina"] @ table.loc["garota"] > table.loc["menina"] @ table.loc["imposto"]
    assert pretrained_vectors(["garota"], "pt", None, 50, 1).equals(table.loc[[UNKNOWN, "garota"]])


@pytest.fixture
def look_up(corpus_of, tmp_path):
    def run(name, text="Cat null paris zzz yyy."):
        settings = {"language": "en", "file": tmp_path / name, "dimensions": 50, "scale": 1}
        look_up_vectors(corpus=corpus_of({"a": text}), vectors=tmp_path / "vectors.csv", **settings)
        return read_vectors(tmp_path / "vectors.csv")

    (tmp_path / "glove.txt").write_text(GLOVE)
    return run


def test_unknown_words_share_one_vector(look_up):
    forms = known_forms(pd.Series(["cat", "null", "paris", "zzz", "yyy"]), look_up("glove.txt"))
    assert list(forms) == ["cat", "null", "paris", UNKNOWN, UNKNOWN]


def test_every_format_of_one_table_gives_the_same_vectors(look_up, tmp_path):
    (tmp_path / "word2vec.txt").write_text("4 3\n" + GLOVE)
    (tmp_path / "glove.txt.gz").write_bytes(gzip.compress(GLOVE.encode()))
    table = KeyedVectors.load_word2vec_format(tmp_path / "word2vec.txt")
    table.save_word2vec_format(tmp_path / "word2vec.bin", binary=True)
    for name in ("word2vec.txt", "glove.txt.gz", "word2vec.bin"):
        np.testing.assert_array_equal(look_up(name), look_up("glove.txt"))


@pytest.mark.parametrize("content", ["", "these are not vectors\n"])
def test_another_kind_of_file_is_refused(look_up, tmp_path, content):
    (tmp_path / "notes.txt").write_text(content)
    with pytest.raises(CesuraError, match=r"notes\.txt is not a word2vec or GloVe file"):
        look_up("notes.txt")


def test_vectors_of_another_language_are_refused(look_up):
    with pytest.raises(CesuraError, match="Check the language"):
        look_up("glove.txt", "era uma vez.")
