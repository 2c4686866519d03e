import numpy as np
import pandas as pd
import pytest

from cesura.errors import CesuraError
from cesura.evaluation.bootstrap import interval, resampled_sums
from cesura.evaluation.folds import assign_folds, hold_out, split_at_random
from cesura.files import read_table


@pytest.fixture
def split(corpus_of, tmp_path):
    texts = {f"{group}-{n}": "it ends. " * (n + 8) for group in ("ctl", "mci") for n in range(10)}

    def run(function, seed=1, **settings):
        function(corpus=corpus_of(texts), folds=tmp_path / "folds.csv", seed=seed, **settings)
        return read_table(tmp_path / "folds.csv")

    return run


def test_each_of_the_group_is_tested_once_and_the_others_never(split):
    folds = split(assign_folds, count=5, tuning_share=0.2, group="mci")
    assert sorted(folds.query("part == 'test'")["document"]) == [f"mci-{n}" for n in range(10)]
    assert not folds.duplicated(["fold", "participant"]).any()
    for _, fold in folds.groupby("fold"):
        assert fold["part"].value_counts().to_dict() == {"training": 14, "tuning": 4, "test": 2}


def test_the_seed_decides_the_folds(split):
    first, again, other = (split(assign_folds, seed, count=5, tuning_share=0.2) for seed in (1, 1, 2))
    assert first.equals(again)
    assert not first.equals(other)


def test_the_small_set_has_only_documents_of_more_than_12_sentences(split):
    folds = split(assign_folds, count=2, tuning_share=0.2, long_documents_only=True)
    assert set(folds["document"].str[-1]) == set("56789")


def test_too_few_participants_are_refused(split):
    with pytest.raises(CesuraError, match="10 participants or conversations, too few for 11 folds"):
        split(assign_folds, count=11, tuning_share=0.2, group="ctl")


def test_only_the_named_participants_are_held_out(split):
    folds = split(hold_out, participants=["ctl-3"], tuning_share=0.2)
    assert list(folds.query("part == 'test'")["participant"]) == ["ctl-3"]
    with pytest.raises(CesuraError, match="ctl-30"):
        split(hold_out, participants=["ctl-30"], tuning_share=0.2)


def test_no_random_split_is_tested_on_what_any_tuned_on(split):
    folds = split(split_at_random, count=5)
    assert folds["part"].value_counts(normalize=True).to_dict() == {
        "training": 0.8,
        "tuning": 0.1,
        "test": 0.1,
    }
    assert not set(folds.query("part == 'test'")["document"]) & set(
        folds.query("part == 'tuning'")["document"]
    )


def test_the_interval_resamples_documents_and_not_words():
    # Twenty documents, each all right or all wrong: the mean of 20 coin tosses, however long they are.
    units = pd.Series(np.repeat(np.arange(20), 500))
    sums = resampled_sums(np.column_stack([units % 2, np.ones(len(units))]), units, np.random.default_rng(0))
    assert interval("x", sums[:, 0] / sums[:, 1]) == pytest.approx({"x_low": 0.3, "x_high": 0.7}, abs=0.051)


def test_one_short_document_has_no_interval():
    sums = resampled_sums(np.ones((5, 1)), pd.Series(["a"] * 5), np.random.default_rng(0))
    assert np.isnan(list(interval("x", sums[:, 0]).values())).all()
