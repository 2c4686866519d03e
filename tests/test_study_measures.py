"""Each expected value is worked out in the test, from the definitions in docs/measures.md."""

from dataclasses import replace

import pytest

from cesura.errors import CesuraError
from cesura.study.measures import Speech, measure
from cesura.study.speakers import roles_of
from cesura.transcript import Transcript, Word


def said(text, language="en", speaker=""):
    words = tuple(Word(token.rstrip("."), speaker, token.endswith(".")) for token in text.split())
    return Transcript("a", language, words)


def measured(transcript, speaker="", ends=None, tags=None, vowels=None, pause_seconds=0.25, mattr_words=3):
    speech = Speech(transcript, ends or [word.boundary for word in transcript.words], tags, vowels)
    return measure(speech, speaker, pause_seconds=pause_seconds, mattr_words=mattr_words)


def timed(pauses):
    """Six words of half a second, in two sentences of three."""
    words, clock = [], 0.0
    for word, pause in zip(said("a b c. d e f.").words, [*pauses, None], strict=True):
        words.append(replace(word, start=clock, end=clock + 0.5, pause_after=pause))
        clock += 0.5 + (9 if pause is None else pause)
    return Transcript("a", "en", tuple(words))


def test_counts_are_each_speaker_s_own():
    words = said("go on.", speaker="INV").words + said("he fell. it hurt a lot.", speaker="PAR").words
    cells = measured(Transcript("a", "en", words), "PAR")
    assert (cells["words"], cells["sentences"], cells["mean_sentence_length"]) == (6, 2, 3)


def test_rates_and_pauses():
    cells = measured(timed([0.25, 0.1, 2, 0.75, None]), vowels=[[100, None]] * 6)
    # 3 s of words and 3.1 s of known gaps, of which 3 s are pauses. The unknown gap counts for nothing.
    assert cells["speaking_seconds"] == 6.1
    assert cells["speech_rate"] == pytest.approx(6 / 6.1 * 60, abs=1e-4)
    assert cells["articulation_rate"] == pytest.approx(6 / 3.1 * 60, abs=1e-4)
    assert cells["syllable_rate"] == pytest.approx(12 / 3.1, abs=1e-4)
    assert (cells["pauses_within"], cells["pause_seconds_within"], cells["mean_pause_within"]) == (2, 1, 0.5)
    assert (cells["pauses_between"], cells["pause_seconds_between"], cells["mean_pause_between"]) == (1, 2, 2)


def test_the_shortest_pause_can_be_set_and_no_pause_has_no_mean():
    cells = measured(timed([0.25, 0.1, 2, 0.75, 0]), pause_seconds=1)
    assert (cells["pauses_within"], cells["mean_pause_within"], cells["pauses_between"]) == (0, None, 1)


def test_pauses_are_classed_by_the_text_s_boundaries():
    cells = measured(timed([0, 0, 2, 0, 0]), ends=[False] * 5 + [True])
    assert (cells["pauses_within"], cells["pauses_between"], cells["sentences"]) == (1, 0, 2)


def test_too_few_timed_words_give_no_rates():
    words = timed([0] * 5).words
    cells = measured(Transcript("a", "en", (*said("a b").words, *words[2:])))
    assert (cells["timed_share"], cells["speech_rate"], cells["pauses_within"]) == (0.6667, None, None)
    assert "under 80%" in cells["notes"]


@pytest.mark.parametrize(
    ("language", "text", "fillers", "repetitions"),
    [
        ("en", "um the the the boy uhhh went to er went to bed.", 3, 3),
        ("en", "she met a man. a man of means.", 0, 0),
        ("en", "a dog saw a dog.", 0, 0),
        ("pt", "é um menino ahn ééé que que caiu.", 2, 1),
    ],
)
def test_fillers_and_repetitions(language, text, fillers, repetitions):
    cells = measured(said(text, language))
    assert (cells["fillers"], cells["repetitions"]) == (fillers, repetitions)


def test_recognised_text_has_no_disfluency_measures():
    cells = measured(replace(said("um the the boy."), is_recognised=True))
    assert (cells["fillers"], cells["repetitions"]) == (None, None) and "recognisers" in cells["notes"]


def test_diversity_leaves_out_fillers_fragments_and_capitals():
    cells = measured(said("A b uh a ca- a c."))
    # The windows are "a b a", "b a a" and "a a c", each with two types.
    assert (cells["ttr"], cells["mattr"]) == (0.6, 0.6667)
    short = measured(said("a b."))
    assert short["mattr"] is None and "fewer than 3 words" in short["notes"]


def test_parts_of_speech():
    cells = measured(said("uh dogs and cats sleep."), tags=["INTJ", "NOUN", "CCONJ", "NOUN", "VERB"])
    assert [cells[f"pos_{name}"] for name in ("noun", "verb", "conjunction", "other")] == [0.5, 0.25, 0.25, 0]
    untagged = measured(said("dogs sleep."))
    assert untagged["pos_noun"] is None and "tagger" in untagged["notes"]


def test_pitch():
    # 0 to 20 semitones above 100 Hz, whose 5th and 95th percentiles are 1 and 19.
    cells = measured(said("a b."), vowels=[[100 * 2 ** (step / 12) for step in range(21)], [None]])
    assert (cells["f0_median_semitones"], cells["f0_range_semitones"]) == (10, 18)
    assert cells["f0_median_hz"] == pytest.approx(178.18, abs=0.01)
    whispered = measured(said("a b."), vowels=[[None] * 20, [120]])
    assert whispered["f0_median_hz"] is None and "voiced" in whispered["notes"]


def test_mean_importance_says_whether_it_is_validated():
    words = (Word("a", importance=0.2), Word("b", boundary=True, importance=0.7))
    cells = measured(Transcript("a", "pt", words))
    assert (cells["mean_importance"], cells["importance_validated"]) == (0.45, 0)
    assert "unvalidated" in cells["notes"]


@pytest.mark.parametrize(
    ("labels", "stated", "roles"),
    [
        ([""], "", ["participant"]),
        ([""], "P", ["participant"]),
        (["INV", "PAR"], "", ["other", "participant"]),
        (["Entrevistadora", "Maria"], "", ["other", "participant"]),
        (["D", "P"], "", ["unknown", "unknown"]),
        (["D", "P"], "p:", ["other", "participant"]),
        (["INV"], "", ["other"]),
        (["unknown"], "P", ["unknown"]),
    ],
)
def test_who_the_participant_is(labels, stated, roles):
    transcript = Transcript("a", "en", tuple(Word("a", label) for label in labels))
    assert list(roles_of(transcript, stated).values()) == roles


def test_a_participant_who_never_speaks_is_an_error():
    with pytest.raises(CesuraError, match="speakers are D"):
        roles_of(said("a b.", speaker="D"), "P")
