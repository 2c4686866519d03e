import pytest

from cesura.alignment.dictionary import read_dictionary, write_dictionary
from cesura.alignment.readings import readings
from cesura.corpus import write_corpus
from cesura.errors import CesuraError
from cesura.espeak import phonemize
from cesura.transcript import Transcript, Word


def pronounce(folder, text, language="en", base=None):
    write_corpus([Transcript("a", language, tuple(map(Word, text.split(" "))), "a")], folder / "corpus")
    if base:
        (folder / "base.dict").write_text(base, "utf-8")
    write_dictionary(
        corpus=folder / "corpus", base=base and folder / "base.dict", dictionary=folder / "words.dict"
    )
    return read_dictionary(folder / "words.dict")


def test_every_word_gets_a_pronunciation(tmp_path):
    lexicon = pronounce(tmp_path, "Zorblax don't well-known 1984 $3.50 =cmd <script> & ☃ 猫")
    assert set(lexicon) == {"zorblax", "don't", "well-known", "1984", "3.50", "cmd", "script", "&", "☃", "猫"}
    assert all(phones for ways in lexicon.values() for phones in ways)


def test_a_word_of_one_letter_is_not_spelled_out(tmp_path):
    assert pronounce(tmp_path, "é e", "pt") == {"e": [("i",)], "é": [("ɛ",)]}


def test_the_base_dictionary_keeps_its_variants_without_their_probabilities(tmp_path):
    base = "<unk>\tspn\nTHE\t0.99\t0.1\t1.0\t1.0\tDH AH0\nthe\t0.2\t0.1\t1.0\t1.0\tDH IY0\ncat  K AE1 T\n"
    assert pronounce(tmp_path, "The cat", base=base) == {
        "cat": [("K", "AE1", "T")],
        "the": [("DH", "AH0"), ("DH", "IY0")],
    }


def test_a_new_word_is_written_in_the_phones_of_the_base_dictionary(tmp_path):
    names = {"k": "K", "æ": "AE1", "t": "T", "p": "P", "ɪ": "IH1", "ʃ": "SH"}
    words = ["cat", "cap", "ship", "tip", "kit", "pat", "cash"]
    entries = zip(words, phonemize(words, voice="en-us"), strict=True)
    base = "".join(f"{word}\t{' '.join(map(names.get, phonemes))}\n" for word, phonemes in entries)
    lexicon = pronounce(tmp_path, "shack zoo", base=base)
    assert lexicon["shack"] == [("SH", "AE1", "K")]
    assert set(lexicon["zoo"][0]) <= set(names.values())


@pytest.mark.parametrize(
    ("form", "language", "said"),
    [
        ("r$20,00", "pt", "vinte reais"),
        ("21ª", "pt", "vigésima primeira"),
        ("2", "pt", "duas"),
        ("1.500", "pt", "mil e quinhentos"),
        ("1984", "en", "nineteen eighty four"),
        ("3rd", "en", "third"),
        ("3.5", "en", "three point five"),
        ("10:30", "en", "ten thirty"),
        ("50", "en", "fifty percent"),
    ],
)
def test_numbers_are_read_as_people_say_them(form, language, said):
    assert said.split() in readings(form, language)


def test_a_line_without_phones_is_named(tmp_path):
    with pytest.raises(CesuraError, match=r"base\.dict, line 2"):
        pronounce(tmp_path, "cat", base="cat\tk æ t\ndog\n")
