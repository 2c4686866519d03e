import pandas as pd
import pytest

from cesura.errors import CesuraError
from cesura.files import read_table, write_table
from cesura.text_files import read_text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["é", "NÃO", "O avô pôs “açúcar” no copo d’água.\n"])
def test_text_reads_the_same_in_every_encoding(tmp_path, text, encoding):
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "a.txt") == text


def test_binary_file_is_refused_by_name(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"PK\x03\x04\x00\x00\x00\x00word/document.xml\x81")
    with pytest.raises(CesuraError, match=r"a\.txt is not a text file"):
        read_text(tmp_path / "a.txt")


def test_missing_file_is_named(tmp_path):
    with pytest.raises(CesuraError, match=r"gone\.txt cannot be read"):
        read_text(tmp_path / "gone.txt")


def test_words_that_look_like_numbers_or_formulas_stay_text(tmp_path):
    words = ["007", "null", "NA", "=cmd", "'tis", "-", ""]
    write_table(pd.DataFrame({"word": words, "start": 1.0}), tmp_path / "t.csv")
    assert read_table(tmp_path / "t.csv", text=["word"])["word"].tolist() == words
    assert "\n'=cmd," in (tmp_path / "t.csv").read_text()


def test_unknown_value_is_an_empty_cell(tmp_path):
    write_table(pd.DataFrame({"word": ["a", "b"], "start": [None, 0.0]}), tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_text() == "word,start\na,\nb,0\n"
    assert read_table(tmp_path / "t.csv", text=["word"])["start"].isna().tolist() == [True, False]
