import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score

from cesura.boundaries.decisions import apply_baseline, read_predictions, search_alpha
from cesura.boundaries.metrics import best_threshold
from cesura.boundaries.tables import write_boundary_table
from cesura.boundaries.windows import BLANK, reading_windows, training_windows
from cesura.boundaries.words import read_words
from cesura.corpora.folder import prepare_folder
from cesura.corpus import write_corpus
from cesura.errors import CesuraError
from cesura.evaluation.folds import fold_words, hold_out
from cesura.files import write_table
from cesura.prosody.columns import FEATURE_COLUMNS
from cesura.transcript import Transcript, Word

documents = st.lists(st.integers(1, 70), min_size=1, max_size=6).map(
    lambda lengths: pd.Series(np.repeat(np.arange(len(lengths)), lengths))
)


@given(documents, st.integers(8, 40))
def test_training_windows_hold_every_word_once(documents, width):
    windows = training_windows(documents, width, np.random.default_rng(0))
    assert sorted(windows[windows != BLANK]) == list(documents.index)


@given(documents, st.integers(8, 40))
def test_reading_windows_score_every_word_once_in_order_within_its_document(documents, width):
    windows, middle = reading_windows(documents, width)
    assert list(windows[:, middle][windows[:, middle] != BLANK]) == list(documents.index)
    assert all(documents[window[window != BLANK]].nunique() == 1 for window in windows)


@given(st.lists(st.tuples(st.integers(0, 5), st.booleans()), min_size=1, max_size=20))
def test_no_threshold_beats_the_chosen_one(pairs):
    words = pd.DataFrame([*pairs, (0, True)], columns=["score", "boundary"])
    words["last"] = words.index == len(pairs)

    def f1_at(threshold):
        return f1_score(words["boundary"], (words["score"] >= threshold) | words["last"])

    threshold, f1 = best_threshold(words, words["score"].to_numpy())
    assert f1 == pytest.approx(f1_at(threshold))
    assert f1 == pytest.approx(max(f1_at(score) for score, _ in pairs))


@pytest.fixture
def study(corpus_of, tmp_path):
    """Four texts in one fold, which tests "d"."""
    corpus = corpus_of(dict.fromkeys("abcd", "one two three. four five. six seven eight."))
    hold_out(corpus=corpus, participants=["d"], tuning_share=0.3, seed=1, folds=tmp_path / "folds.csv")
    return {"corpus": corpus, "folds": tmp_path / "folds.csv", "system": tmp_path / "system"}


def test_alpha_and_the_threshold_never_see_the_test_part(study, tmp_path):
    ((_, words),) = fold_words(read_words(study["corpus"]), study["folds"])
    # The lexical model is right on the tuning part and wrong on the test part; the prosodic one, the reverse.
    lexical = (words["boundary"] ^ (words["part"] == "test")).astype(float)
    for name, probability in {"lexical": lexical, "prosodic": 1 - lexical}.items():
        write_table(words.assign(probability=probability), tmp_path / name / "probabilities.csv")
    search_alpha(lexical=tmp_path / "lexical", prosodic=tmp_path / "prosodic", alpha_step=0.25, **study)

    curve = pd.read_csv(study["system"] / "alpha.csv")
    assert list(curve["alpha"]) == [0, 0.25, 0.5, 0.75, 1]
    assert curve.query("chosen == 1")["alpha"].item() > 0.5
    inside = read_predictions(study["system"]).query("last == 0")
    assert (inside["predicted"] != inside["boundary"]).all()
    assert (study["system"] / "alpha.png").exists()


def table_row(study, tmp_path):
    row = {"dataset": "d", "system": "s", "predictions": study["system"], "notes": []}
    write_boundary_table(rows=[row], seed=1, table=tmp_path / "table.csv")
    return pd.read_csv(tmp_path / "table.csv").iloc[0]


def test_the_papers_baseline_ends_a_sentence_at_every_word(study, tmp_path):
    apply_baseline(**study)
    row = table_row(study, tmp_path)
    assert list(row[["precision", "recall", "f1", "f1_inside"]]) == pytest.approx(
        [3 / 8, 1, 6 / 11, 4 / 9], abs=1e-4
    )


def write_pauses(study, path, untimed="", start=0):
    words = read_words(study["corpus"])
    pauses = (0.1 + 0.4 * words["boundary"]).mask(
        (words["recording"] == untimed) & (words["position"] >= start)
    )
    write_table(words.assign(**dict.fromkeys(["pause_after", *FEATURE_COLUMNS], pauses)), path)
    return path


def test_the_pause_threshold_lies_between_short_and_long_pauses(study, tmp_path):
    apply_baseline(prosody=write_pauses(study, tmp_path / "prosody.csv"), **study)
    assert pd.read_csv(study["system"] / "alpha.csv").at[0, "threshold"] == pytest.approx(0.3)
    assert table_row(study, tmp_path)["f1"] == 1


@pytest.mark.parametrize("start", [0, 6])
def test_a_tested_recording_that_is_not_well_aligned_empties_the_cell_and_is_named(study, tmp_path, start):
    apply_baseline(prosody=write_pauses(study, tmp_path / "prosody.csv", "d", start), **study)
    row = table_row(study, tmp_path)
    assert pd.isna(row["f1"])
    assert "no aligned audio in d." in row["note"]


def test_a_tuning_part_without_aligned_audio_names_its_recording(study, tmp_path):
    tuned_on = pd.read_csv(study["folds"]).query("part == 'tuning'")["document"].item()
    with pytest.raises(CesuraError, match=rf"no aligned audio in {tuned_on}\."):
        apply_baseline(prosody=write_pauses(study, tmp_path / "prosody.csv", tuned_on), **study)


def test_the_end_of_a_turn_is_given_and_not_counted_inside(tmp_path):
    for name in "abc":
        (tmp_path / f"{name}.txt").write_text(f"P: {name} fell. it hurt\nE: mm\nP: a lot.")
    study = {name: tmp_path / name for name in ("corpus", "folds", "system")}
    prepare_folder(folder=tmp_path, language="en", groups={}, other_speakers=["E"], corpus=study["corpus"])
    hold_out(corpus=study["corpus"], participants=["c"], tuning_share=0.5, seed=1, folds=study["folds"])
    apply_baseline(**study)
    assert list(read_predictions(study["system"]).query("last == 1")["word"]) == ["hurt", "lot"]
    assert "1 of the boundaries end a turn" in table_row(study, tmp_path)["note"]


def test_a_heading_that_is_read_aloud_gives_no_boundary_away(tmp_path):
    words = (Word("a", boundary=True, document="d"), Word("heading"), Word("b", boundary=True, document="d"))
    write_corpus([Transcript("r", "en", words, "reader")], tmp_path)
    assert list(read_words(tmp_path)["last"]) == [False, True]
