import numpy as np
import pandas as pd
import pytest

from cesura.encoder.listening import fused_logits, learn_fusion, with_hesitations
from cesura.model.trained import load_model


def speech(seed, pause_at_boundaries, count=3000):
    """A text model that is calibrated but unsure, and a speaker who pauses at this share of boundaries."""
    random = np.random.default_rng(seed)
    logits = random.normal(-4, 2.5, count)
    boundary = random.random(count) < 1 / (1 + np.exp(-logits))
    pauses = random.lognormal(-0.3, 0.3, count) * (
        random.random(count) < np.where(boundary, pause_at_boundaries, 0.03)
    )
    return pd.DataFrame(
        {
            "logit": logits,
            "boundary": boundary,
            "pause_after": pauses,
            "last": False,
            "start": 0.0,
            "end": 0.3,
        }
    ).assign(recording=seed, speaker="", form="word")


def f1(logits, words):
    return 2 * ((logits > 0) & words["boundary"]).sum() / ((logits > 0).sum() + words["boundary"].sum())


@pytest.fixture(scope="module", params=["bundled", "learned"])
def fusion(request):
    if request.param == "bundled":
        return load_model().description.fusion
    return learn_fusion([speech(1, 0.95), speech(2, 0.5)], seed=1)


def test_a_reader_s_pauses_gain_much(fusion):
    words = speech(3, 0.95)
    assert f1(fused_logits(fusion, words), words) > f1(words["logit"], words) + 0.15


@pytest.mark.parametrize("rate", [0.1, 0.3])
def test_pauses_inside_sentences_do_no_harm(fusion, rate):
    random = np.random.default_rng(0)
    words = with_hesitations(speech(4, 0.6), rate, random.uniform(1, 3, 3000), random)
    assert f1(fused_logits(fusion, words), words) >= f1(words["logit"], words)


def test_a_pause_counts_for_less_from_a_speaker_who_often_hesitates(fusion):
    random = np.random.default_rng(0)
    fluent = speech(5, 0.9)
    hesitant = with_hesitations(fluent, 0.3, random.lognormal(-0.3, 0.3, 3000), random)
    paused = fluent["boundary"] & (fluent["pause_after"] > 0)
    assert fused_logits(fusion, hesitant)[paused].mean() < fused_logits(fusion, fluent)[paused].mean() - 0.5
