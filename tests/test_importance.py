import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix, f1_score, root_mean_squared_error

from cesura.features.vectors import UNKNOWN
from cesura.importance.baselines import TfIdf, WordMean
from cesura.importance.metrics import confusion, measure
from cesura.importance.networks import LstmSettings
from cesura.importance.neural import LstmModel, predict_with_saved_networks
from cesura.importance.pictures import draw
from cesura.importance.scale import to_class


def test_a_class_starts_at_its_lower_edge_as_in_the_paper():
    assert list(to_class([0, 0.05, 0.1, 0.25, 0.7 - 0.4, 0.5, 0.7, 0.85, 0.9, 1])) == [
        0,
        0,
        1,
        1,
        2,
        3,
        4,
        4,
        5,
        5,
    ]


@pytest.fixture
def scored():
    random = np.random.default_rng(0)
    true = random.integers(21, size=600) / 20
    predicted = (0.8 * true + random.normal(0, 0.1, 600)).clip(0, 1)
    return pd.DataFrame({"importance": true, "predicted": predicted, "unit": np.arange(600) // 10, "run": 1})


def test_metrics_match_their_definitions(scored):
    x, y = scored["importance"], scored["predicted"]
    cells = measure(scored, seed=0)
    assert cells["rms"] == pytest.approx(root_mean_squared_error(x, y))
    assert cells["f1"] == pytest.approx(f1_score(to_class(x), to_class(y), average="macro"))
    lin = 2 * np.cov(x, y, bias=True)[0, 1] / (np.var(x) + np.var(y) + (x.mean() - y.mean()) ** 2)
    assert cells["concordance"] == pytest.approx(lin)
    assert np.isnan(cells["rms_sd"])
    np.testing.assert_allclose(
        confusion(scored), confusion_matrix(to_class(x), to_class(y), normalize="true")
    )


def test_several_runs_give_their_mean_and_spread(scored):
    runs = scored.assign(run=scored.index % 3)
    each = [measure(run, seed=0)["rms"] for _, run in runs.groupby("run")]
    cells = measure(runs, seed=0)
    assert (cells["rms"], cells["rms_sd"]) == pytest.approx((np.mean(each), np.std(each, ddof=1)))


def utterances(*texts):
    """A word's importance follows a colon."""
    rows = [(number, *word.split(":")) for number, text in enumerate(texts) for word in text.split()]
    return pd.DataFrame(rows, columns=["document", "form", "importance"]).astype({"importance": float})


def test_baselines_take_a_new_word_for_a_rare_one():
    training = utterances("the:0 cat:0.8", "the:0.2 dog:1")
    for baseline in (WordMean(), TfIdf()):
        baseline.fit(training, training, seed=0)
        assert baseline.predict(utterances("the:1 owl:0")) == pytest.approx([0.1, 0.9])


@pytest.mark.parametrize("system", ["lstm_crf", "lstm_sig"])
def test_a_network_learns_from_context_and_spelling_and_reads_the_same_once_saved(system, tmp_path):
    # No word has a vector, so only spellings tell them apart, and only context the two uses of "well".
    words = utterances(*["well:0 sleep:0.6", "sleep:0.6 well:1", "um:0.2 um:0.2 não:0.8"] * 4)
    vectors = pd.DataFrame([[0.0, 0.0]], index=[UNKNOWN])
    model = LstmModel(system, LstmSettings(8, 8, 16, 0, 0.03, 1, 0, 3, epochs=40, patience=40), vectors)
    model.fit(words, words, seed=1)
    predicted = model.predict(words)
    assert predicted == pytest.approx(words["importance"], abs=0.1)
    assert model.predict(words[:2]) == pytest.approx(predicted[:2], abs=1e-5)
    model.save(tmp_path / "fold1")
    assert predict_with_saved_networks(tmp_path, words, vectors)[0] == pytest.approx(predicted, abs=1e-6)


def test_an_important_word_is_drawn_higher_larger_and_in_another_colour():
    figure = draw(["um", r"$\oops$", "coast"], {"title": np.array([0.1, 0.5, 0.9])})
    figure.draw_without_rendering()
    _, low, middle, high = figure.texts
    assert low.get_position()[1] < middle.get_position()[1] < high.get_position()[1]
    assert low.get_size() < middle.get_size() < high.get_size()
    assert len({text.get_color() for text in (low, middle, high)}) == 3
