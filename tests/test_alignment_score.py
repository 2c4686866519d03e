from pathlib import Path

import pandas as pd
import pytest

from cesura.alignment.score import score_alignment
from cesura.corpus import write_corpus
from cesura.transcript import Transcript, Word


def score(folder, marked, found):
    words = tuple(Word("word", start=start, end=end) for start, end in marked)
    write_corpus([Transcript("007", "en", words, "a", audio=Path("007.wav"))], folder / "corpus")
    rows = [("007", position, *span) for position, span in enumerate(found)]
    pd.DataFrame(rows, columns=["recording", "position", "start", "end"]).to_csv(
        folder / "words.csv", index=False
    )
    score_alignment(corpus=folder / "corpus", alignment=folder, scores=folder / "scores.csv")
    return pd.read_csv(folder / "scores.csv").iloc[0]


def test_errors_count_both_ends_of_each_aligned_word(tmp_path):
    row = score(tmp_path, [(0, 1), (1, 2), (2, 3)], [(0.01, 0.98), (None, None), (2.03, 3.1)])
    assert (row.words, row.aligned_words, row.boundaries) == (3, 2, 4)
    assert row.share_aligned == pytest.approx(2 / 3)
    assert (row.mean_error_ms, row.median_error_ms) == pytest.approx((40, 25))


def test_without_marked_times_the_error_is_unknown_and_not_zero(tmp_path):
    row = score(tmp_path, [(None, None)], [(0, 1)])
    assert row.share_aligned == 1
    assert row.filter(like="error").isna().all()
