import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cesura.boundaries.words import read_words
from cesura.encoder.examples import UNKNOWN, Source, draw_examples
from cesura.encoder.graph import read_graph, write_graph
from cesura.encoder.noise import INSERTED, Lexicon, add_noise
from cesura.evaluation.boundary_scores import calibration_error, gain_inside_turns
from cesura.importance.scale import to_class
from cesura.model.outputs import CLAUSE, COMMA, IMPORTANCE, IMPORTANCE_CLASSES, NAMES, SENTENCE
from cesura.model.predictions import importance_scores
from cesura.model.session import GRAPH, VOCABULARY, Session
from cesura.model.trained import BUNDLED_MODEL
from cesura.model.vocabulary import Vocabulary
from cesura.model.windows import WINDOW, read_text_in_windows

vocabulary = Vocabulary(BUNDLED_MODEL / VOCABULARY)
TEXT = "the boy ran home. his grandmother was unquestionably there. she made tea. " * 20


def last_piece(form):
    ids, places = vocabulary.spell([form]).join(np.array([0]), np.array([False]))
    return ids[places[0]]


def draw(corpus, teaches=("sentence",)):
    source = Source(read_words(corpus), teaches, 1)
    random = np.random.default_rng(0)
    return draw_examples([source], vocabulary, windows=30, random=random)


@given(
    st.lists(st.tuples(st.sampled_from(["a", "unquestionably", "água"]), st.booleans()), max_size=400),
    st.integers(0, 120),
)
def test_each_word_gets_the_outputs_of_its_own_last_piece(words, overlap):
    def echo(windows):
        assert all(len(window) <= WINDOW for window in windows)
        return [np.tile(window[:, None], len(NAMES)) for window in windows]

    forms, turns = [form for form, _ in words], [ends for _, ends in words]
    outputs = read_text_in_windows(echo, vocabulary, forms, turns, overlap)
    assert outputs[:, 0].round().tolist() == [last_piece(form) for form in forms]


def test_labels_fall_on_last_pieces_and_only_where_they_are_taught(corpus_of, monkeypatch):
    monkeypatch.setattr("cesura.encoder.examples._SHARE_WITH_NOISE", 0)
    examples = draw(corpus_of({"a": TEXT}))
    ends_sentence = np.isin(examples.pieces, [last_piece(form) for form in ("home", "there", "tea")])
    assert np.array_equal(examples.targets[..., SENTENCE] == 1, ends_sentence)
    assert np.array_equal(examples.targets[..., SENTENCE] != UNKNOWN, examples.ends_word)
    assert np.array_equal(examples.targets[..., CLAUSE], examples.targets[..., SENTENCE]), "It has no commas."
    assert (examples.targets[..., [COMMA, IMPORTANCE]] == UNKNOWN).all()


@given(st.integers(0, 1000))
def test_noise_keeps_every_sentence_end_in_order(seed):
    entries, is_boundary = np.arange(300) % 7, np.arange(300) % 7 == 6
    lexicon = Lexicon(list("abcdefg"), ["uh"])
    said, origins = add_noise(entries, is_boundary, np.full(300, 3), lexicon, np.random.default_rng(seed))
    kept = origins[origins != INSERTED]
    assert (np.diff(kept) > 0).all() and set(np.flatnonzero(is_boundary)) <= set(kept)
    assert len(kept) < len(said) and said.max() < len(lexicon.entries())


def test_keras_and_both_graphs_agree(tmp_path):
    from cesura.encoder.network import Network, inputs_of

    weights = read_graph(BUNDLED_MODEL / GRAPH)
    network = Network(weights)
    forms = TEXT.replace(".", "").split()[:40]

    def read(windows):
        return [np.asarray(network.model(inputs_of(window[None])))[0] for window in windows]

    outputs = [read_text_in_windows(read, vocabulary, forms, [False] * 40, 0)]
    for quantise in (False, True):
        write_graph(network.weights(), tmp_path / GRAPH, quantise=quantise)
        outputs.append(read_text_in_windows(Session(tmp_path / GRAPH), vocabulary, forms, [False] * 40, 0))
    assert outputs[0].std() > 1
    assert np.abs(outputs[1] - outputs[0]).max() < 1e-3
    assert np.abs(outputs[2] - outputs[0]).mean() < 0.1


def test_the_number_of_threads_changes_no_output():
    forms = TEXT.replace(".", "").split()
    first, second = (
        read_text_in_windows(
            Session(BUNDLED_MODEL / GRAPH, threads), vocabulary, forms, [False] * len(forms), 42
        )
        for threads in (1, 3)
    )
    assert np.array_equal(first, second)


def test_an_importance_score_lies_in_its_likeliest_class():
    outputs = np.random.default_rng(0).normal(0, 3, (200, len(NAMES)))
    assert np.array_equal(to_class(importance_scores(outputs)), outputs[:, IMPORTANCE_CLASSES].argmax(axis=1))


def test_calibration_error_and_gain_on_a_worked_case():
    words = pd.DataFrame(
        {
            "boundary": [True, False, True, False, True],
            "last": [False] * 4 + [True],
            "text": [0.85, 0.85, 0.15, 0.15, 0.0],
            "times": [0.9, 0.1, 0.9, 0.1, 0.0],
            "document": "a",
        }
    )
    # Each bin holds one boundary, where its probabilities add up to 1.7 or 0.3.
    assert calibration_error(words["text"][:4], words["boundary"][:4]) == pytest.approx((0.7 + 0.7) / 4)
    assert gain_inside_turns(words, "times", "text", 0.45, seed=0)["gain"] == pytest.approx(1 - 0.5)
