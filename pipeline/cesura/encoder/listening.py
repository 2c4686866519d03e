"""Learning the fusion from timed speech, including speech with long pauses inside its sentences."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from cesura.model.fusion import Speech, describe_gaps, fuse
from cesura.prosody.columns import VOWEL_FEATURES

_HIDDEN_UNITS, _EPOCHS, _BATCH_GAPS, _WEIGHT_PENALTY = 24, 12, 512, 2e-5
_GAPS_A_CORPUS, _MOST_REPEATS = 60_000, 20
_SHORTEST_EXCERPT, _LONGEST_EXCERPT = 40, 1500
_SHARE_HESITANT, _SHARE_WITHOUT_AUDIO = 0.4, 0.4
_HESITATION_RATES, _HESITATION_SECONDS = (0.02, 0.25), (0.3, 3.0)


def learn_fusion(corpora: Sequence[pd.DataFrame], seed: int) -> list[list[Any]]:
    """Every corpus counts alike. Words have a text `logit`, which they were not trained on."""
    from cesura.training import keras

    random = np.random.default_rng(seed)
    count = min(_GAPS_A_CORPUS, _MOST_REPEATS * min(map(len, corpora)))
    excerpts = [excerpt for words in corpora for excerpt in _excerpts(words, count, random)]
    gaps, logits, boundaries = (
        np.concatenate(column) for column in zip(*map(_heard_gaps, excerpts), strict=True)
    )

    keras.utils.set_random_seed(seed)
    described, logit = keras.Input(gaps.shape[1:]), keras.Input((1,))
    penalty = keras.regularizers.L2(_WEIGHT_PENALTY)
    hidden = keras.layers.Dense(_HIDDEN_UNITS, "tanh", kernel_regularizer=penalty)(described)
    network = keras.Model(
        [described, logit], logit + keras.layers.Dense(1, kernel_regularizer=penalty)(hidden)
    )
    rate = keras.optimizers.schedules.CosineDecay(0.01, _EPOCHS * len(gaps) // _BATCH_GAPS)
    network.compile(
        keras.optimizers.Adam(rate), keras.losses.BinaryCrossentropy(True), steps_per_execution=32
    )
    network.fit([gaps, logits[:, None]], boundaries, batch_size=_BATCH_GAPS, epochs=_EPOCHS, verbose=0)
    return [weights.astype(float).round(5).tolist() for weights in network.get_weights()]


def fused_logits(weights: Sequence[Any], words: pd.DataFrame) -> pd.Series:
    """Each recording is fused alone, as a user's is."""
    recordings = (rows for _, rows in words.groupby("recording"))
    return pd.concat(pd.Series(fuse(weights, _as_speech(rows)), rows.index) for rows in recordings)


def without_audio(words: pd.DataFrame) -> pd.DataFrame:
    return words.drop(columns=VOWEL_FEATURES, errors="ignore")


def with_hesitations(
    words: pd.DataFrame, rate: float, seconds: np.ndarray, random: np.random.Generator
) -> pd.DataFrame:
    """Lengthens this share of the gaps inside sentences, each by its own `seconds`."""
    hesitates = ~words["boundary"] & (random.random(len(words)) < rate)
    return words.assign(pause_after=words["pause_after"] + hesitates * seconds)


def _excerpts(words: pd.DataFrame, count: int, random: np.random.Generator) -> Iterator[pd.DataFrame]:
    """Of all lengths, since a short recording says little about its speaker's habits."""
    recordings = words["recording"].to_numpy()
    drawn = 0
    while drawn < count:
        middle, half = (
            random.integers(len(words)),
            round(_log_uniform(random, _SHORTEST_EXCERPT, _LONGEST_EXCERPT) / 2),
        )
        near = slice(max(middle - half, 0), middle + half)
        excerpt = words.iloc[near][recordings[near] == recordings[middle]]
        if random.random() < _SHARE_HESITANT:
            seconds = _log_uniform(random, *_HESITATION_SECONDS) * random.lognormal(0, 0.5, len(excerpt))
            excerpt = with_hesitations(excerpt, _log_uniform(random, *_HESITATION_RATES), seconds, random)
        yield without_audio(excerpt) if random.random() < _SHARE_WITHOUT_AUDIO else excerpt
        drawn += len(excerpt)


def _heard_gaps(words: pd.DataFrame) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    speech = _as_speech(words)
    heard = speech.is_heard
    return describe_gaps(speech)[heard], speech.logits[heard], words["boundary"].to_numpy(float)[heard]


def _as_speech(words: pd.DataFrame) -> Speech:
    return Speech(
        logits=words["logit"].to_numpy(float),
        forms=list(words["form"]),
        speakers=words["speaker"].to_numpy(),
        ends_turn=words["last"].to_numpy(bool),
        pauses=words["pause_after"].to_numpy(float),
        durations=(words["end"] - words["start"]).to_numpy(float),
        vowels=words[VOWEL_FEATURES].to_numpy(float) if VOWEL_FEATURES[0] in words else None,
    )


def _log_uniform(random: np.random.Generator, low: float, high: float) -> float:
    return float(np.exp(random.uniform(np.log(low), np.log(high))))
