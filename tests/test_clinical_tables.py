import pandas as pd
import pytest

from cesura.evaluation.clinical import after_review, sentence_lengths


def narrative(name, ends, probabilities):
    words = pd.DataFrame({"document": name, "text": [probabilities.get(place, 0.01) for place in range(21)]})
    words["last"] = words.index == 20
    return words.assign(
        boundary=words.index.isin(ends) | words["last"], predicted=(words["text"] > 0.5) | words["last"]
    )


def test_sentence_length_is_compared_narrative_by_narrative():
    words = pd.concat(
        [narrative("a", [6, 13], {6: 0.9, 13: 0.9}), narrative("b", [6, 13], {})], ignore_index=True
    )
    cells = sentence_lengths(words, seed=1)
    assert [cells[name] for name in ("people", "model", "bias", "mean_absolute_error")] == pytest.approx(
        [7, 14, 1, 7]
    )


def test_a_review_mends_the_most_doubtful_gaps_first():
    # Of 20 gaps, 5% is one. The miss at 6 is the most doubtful, then the false boundary at 10.
    words = narrative("a", [6], {6: 0.45, 10: 0.8})
    assert [row["f1"] for row in after_review(words, 0.5, seed=1)] == pytest.approx([0.5, 0.8, 1, 1])
