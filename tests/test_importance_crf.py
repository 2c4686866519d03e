"""The CRF layer, against brute force over every sequence of labels."""

from itertools import pairwise, product

import numpy as np
import pytest
from scipy.special import logsumexp

from cesura.importance.crf import ChainCrf

LABELS = 3


def random_crf(random):
    crf = ChainCrf()
    crf.build((None, None, LABELS))
    crf.set_weights([random.normal(size=weight.shape) for weight in crf.weights])
    return crf


def score_every_path(crf, emissions):
    transitions, first, last = crf.get_weights()
    return {
        path: first[path[0]]
        + sum(emissions[index, label] for index, label in enumerate(path))
        + sum(transitions[pair] for pair in pairwise(path))
        + last[path[-1]]
        for path in product(range(LABELS), repeat=len(emissions))
    }


@pytest.mark.parametrize("length", [1, 2, 3, 5])
def test_viterbi_finds_the_best_path(length):
    random = np.random.default_rng(length)
    for _ in range(10):
        crf, emissions = random_crf(random), random.normal(size=(length, LABELS))
        scores = score_every_path(crf, emissions)
        assert tuple(crf.viterbi(emissions)) == max(scores, key=scores.get)


def test_the_likelihood_is_normalised_over_all_paths_and_ignores_padding():
    random = np.random.default_rng(0)
    crf, lengths = random_crf(random), np.array([5, 1, 3, 2])
    emissions = random.normal(size=(len(lengths), 5, LABELS)).astype("float32")
    labels = random.integers(LABELS, size=(len(lengths), 5))
    found = crf.log_likelihood(emissions, labels, np.arange(5) < lengths[:, None]).numpy()
    for row, length in enumerate(lengths):
        scores = score_every_path(crf, emissions[row, :length])
        expected = scores[tuple(labels[row, :length])] - logsumexp(list(scores.values()))
        assert found[row] == pytest.approx(expected, abs=1e-4)
