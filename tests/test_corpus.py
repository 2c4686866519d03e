from pathlib import Path

from cesura.corpus import read_corpus, read_scored_words, write_corpus
from cesura.transcript import Transcript, Word

TRANSCRIPTS = [
    Transcript(
        "007",
        "pt",
        (Word("Artigo"), Word("null", "1", True, "01", start=0.0, end=1234.56789, importance=0.0)),
        participant="007",
        group="ctl",
        audio=Path("áudio {1}/007.wav"),
    ),
    Transcript("7", "en", (Word("=cmd", document="7"),), participant="NA"),
    Transcript("silent", "en", (), participant="NA"),
]


def test_corpus_reads_back_as_written(tmp_path):
    write_corpus(TRANSCRIPTS, tmp_path)
    assert read_corpus(tmp_path) == TRANSCRIPTS


def test_words_without_a_document_are_not_scored_but_keep_their_position(tmp_path):
    write_corpus(TRANSCRIPTS, tmp_path)
    scored = read_scored_words(tmp_path)[["recording", "position", "word", "group"]]
    assert scored.to_numpy().tolist() == [["007", 1, "null", "ctl"], ["7", 0, "=cmd", ""]]
