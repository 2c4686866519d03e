import numpy as np
import pytest

from cesura.errors import CesuraError
from cesura.espeak import phonemize, synthesize


def test_phonemes_are_ipa_without_stress_marks():
    assert phonemize(["cat", "ship"], voice="en-us") == [["k", "æ", "t"], ["ʃ", "ɪ", "p"]]
    assert phonemize(["chuva"], voice="pt-br")[0][:3] == ["ʃ", "u", "v"]


def test_every_clause_of_a_text_is_pronounced():
    assert phonemize(["cat, ship"], voice="en-us") == [["k", "æ", "t", "ʃ", "ɪ", "p"]]


def test_speech_does_not_depend_on_what_was_said_before():
    first = synthesize("The goat ran.", voice="en-us+f3")
    synthesize("Outra coisa.", voice="pt-br", rate=300, pitch=10)
    np.testing.assert_array_equal(
        synthesize("The goat ran.", voice="en-us+f3").audio.samples, first.audio.samples
    )


def test_each_word_has_its_own_time_even_where_espeak_joins_or_expands_words():
    text = "One of the 125 goats was in the café"
    speech = synthesize(text, voice="en-us")
    times = np.array(speech.word_times)
    assert len(times) == len(text.split())
    assert (times[:, 1] > times[:, 0]).all()
    assert (times[1:, 0] >= times[:-1, 1]).all()
    assert np.diff(times).argmax() == text.split().index("125")
    assert times[-1, 1] <= speech.audio.seconds


def test_the_time_between_sentences_is_silent():
    speech = synthesize("Stop. Go.", voice="en-us")
    (_, end), (start, _) = np.array(speech.word_times) * speech.audio.rate
    assert start - end > 0.1 * speech.audio.rate
    assert np.abs(speech.audio.samples[int(end) : int(start)]).mean() < 0.002


def test_an_unknown_voice_is_named():
    with pytest.raises(CesuraError, match="no voice named 'zz-none'"):
        phonemize(["cat"], voice="zz-none")
