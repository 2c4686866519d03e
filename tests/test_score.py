import random
from dataclasses import replace

import jiwer
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cesura
from cesura import CesuraError
from cesura.languages import LANGUAGES
from cesura.reading import from_text
from cesura.scoring import inputs
from cesura.scoring.intervals import bootstrap
from cesura.scoring.normalise import normalise
from cesura.scoring.passages import costliest_passages
from cesura.scoring.systems import score_systems


def normalised(text, lang="en"):
    return " ".join(word.text for word in normalise(from_text(text, lang, "text")))


def scored(text, *scores, lang="en"):
    """A reference with the user's own scores, so that no result depends on the model."""
    transcript = from_text(text, lang, "text")
    scores = scores or [1] * len(transcript.words)
    words = tuple(replace(word, importance=s) for word, s in zip(transcript.words, scores, strict=True))
    return replace(transcript, words=words)


@pytest.mark.parametrize(
    ("lang", "expected", "spellings"),
    [
        ("en", "i do not know", ["Um, I don't know.", "i do not uh know", "I DON’T KNOW", "I dunno"]),
        ("en", "she has been there", ["She's been there", "she has [laughter] been (coughs) there ♪"]),
        ("en", "it is fine", ["<unk> it's *laughs* fine", "<clears throat> it is <UNSURE>fine</UNSURE>"]),
        ("en", "can not", ["can't", "cannot"]),
        ("en", "121 milligrams", ["121mg", "a hundred and twenty-one milligrams", "121.0 MG"]),
        ("en", "0.5 milligrams", [".5 mg", "point five mg", "zero point five milligram", "0.50mg"]),
        ("en", "2500000 dollars", ["$2.5 million", "two point five million dollars", "$2,500,000"]),
        ("en", "in 2005", ["in twenty oh five", "in two thousand and five"]),
        ("en", "the 21st or third", ["the twenty-first or 3rd"]),
        ("en", "minus 5 degrees", ["-5°", "minus five degrees"]),
        ("en", "20 one", ["twenty, one", "20, 1"]),
        ("en", "30 seconds", ["thirty seconds"]),
        ("en", "10 30 am", ["10:30 a.m.", "ten thirty a m"]),
        ("en", "5 millimeters", ["5 mm", "mm, five millimetres"]),
        ("en", "the er", ["er, the ER", "the E.R."]),
        ("en", "mhm", ["Mm-hmm.", "uh huh", "Uh-huh"]),
        ("en", "nuh", ["uh-uh", "Mm-mm"]),
        ("pt", "ela está com 20 reais", ["Eh, ela tá com R$ 20,00.", "ela está com vinte reais ((risos))"]),
        ("pt", "2,5 miligramas", ["2,5 mg", "dois vírgula cinco miligramas"]),
        ("pt", "2000 ou 10 porcento", ["2.000 ou 10%", "duas mil ou dez por cento"]),
        ("pt", "uma casa e um dia", ["uma casa e 1 dia"]),
    ],
)
def test_ways_to_write_the_same_speech_become_one(lang, expected, spellings):
    assert [normalised(text, lang) for text in spellings] == [expected] * len(spellings)


@pytest.mark.parametrize("lang", LANGUAGES)
def test_every_filler_is_removed(lang):
    assert normalised(" ".join(f"{filler} x" for filler in LANGUAGES[lang].fillers), lang).strip("x ") == ""


WORDS = "the cat Don't no not, five 20 mg um yes. D: left half a colour color it's $3 one point ½ - <b> ... é"
texts = st.lists(st.sampled_from(WORDS.split()), max_size=25).map(" ".join)


@given(texts, texts)
def test_counts_are_jiwers_and_the_errors_turn_the_reference_into_the_hypothesis(reference, hypothesis):
    result = cesura.score(scored(reference), hypothesis, "en")
    (recording,) = result.recordings
    theirs = jiwer.process_words(normalised(reference), normalised(hypothesis))
    for name in ("wer", "substitutions", "deletions", "insertions"):
        assert getattr(result, name) == getattr(theirs, name)
    words = recording.reference.split()
    for error in reversed(recording.errors):
        words[error.position : error.position + len(error.reference.split())] = error.hypothesis.split()
    assert " ".join(words) == recording.hypothesis
    cost = sum(error.cost for error in result.errors)
    assert result.weighted_wer == pytest.approx(cost / max(result.words, 1))
    assert sum(p.versions[0].cost for p in costliest_passages([result], 99)) == pytest.approx(cost)


@given(st.text(max_size=30), st.sampled_from(["en", "pt"]))
def test_any_text_gives_words_without_spaces(text, lang):
    assert all(word.text.split() == [word.text] for word in normalise(from_text(text, lang, "text")))


@pytest.mark.parametrize(
    ("lang", "reference", "hypothesis", "reason"),
    [
        ("en", "I don't have a car", "I do have a car", "negation"),
        ("en", "I can see it", "I can't see it", "negation"),
        ("en", "no pain no fever", "no pain fever", "negation"),
        ("en", "D: No fever?\nP: No fever.", "no fever fever", "negation"),
        ("en", "Mm-hmm.", "No.", "negation"),
        ("en", "D: Do you drive?\nP: Yes.\nD: Good.", "do you drive good", "answer"),
        ("en", "take fifteen of them", "take 50 of them", "number"),
        ("en", "take 2.5 of them", "take 25 of them", "number"),
        ("en", "call 5 5 1 now", "call 5 1 now", "number"),
        ("en", "take 5 mg", "take 5 mcg", "unit"),
        ("en", "for a few weeks", "for a few days", "unit"),
        ("en", "it is my right knee", "it is my knee", "side"),
        ("en", "I take atenolol", "I take ibuprofen", "clinical"),
        ("en", "I have a cough", "I have a coffee", "clinical"),
        ("en", "it is irregular", "it is regular", "opposite"),
        ("en", "I have hypotension", "I have hypertension", "opposite"),
        ("en", "take it before meals", "take it after meals", "opposite"),
        ("en", "my mother has it", "my brother has it", "opposite"),
        ("en", "I take hydroxyzine", "I take hydralazine", "clinical"),
        ("en", "take point five", "take five", "number"),
        ("en", "D: Which side?\nP: Right.", "which side", "answer"),
        ("en", "No, I haven't.", "No, I have.", "negation"),
        ("en", "Fever no, cough no.", "Fever no, cough.", "negation"),
        ("pt", "D: Tem febre?\nP: Tenho.", "tem febre", "answer"),
        ("pt", "tomo losartana", "tomo valsartana", "clinical"),
        ("pt", "tomo meio comprimido", "tomo meu comprimido", "number"),
        ("pt", "a avó tem asma", "a avô tem asma", "opposite"),
        ("pt", "ela não saiu de casa", "ela saiu de casa", "negation"),
        ("pt", "dói o joelho direito", "dói o joelho direto", "side"),
    ],
)
def test_a_change_of_meaning_costs_three_words(lang, reference, hypothesis, reason):
    (error,) = cesura.score(reference, hypothesis, lang).errors
    assert (error.reason, error.cost) == (reason, 3)


@pytest.mark.parametrize(
    ("lang", "reference", "hypothesis", "reason"),
    [
        ("en", "a pale colour", "a pale color", "spelling"),
        ("en", "some diarrhoea", "some diarrhea", "spelling"),
        ("en", "both knees", "both knee", "inflection"),
        ("en", "a head ache", "a headache", "compound"),
        ("en", "about one twenty", "about 120", "compound"),
        ("en", "a half day", "half a day", "order"),
        ("en", "Yeah.", "Yes.", "synonym"),
        ("en", "I don't, I don't drive", "I don't drive", "repeat"),
        ("en", "No, I don't drive", "I don't drive", "repeat"),
        ("en", "D: It is late.\nP: Yeah.\nD: So go.", "it is late so go", "backchannel"),
        ("en", "Okay.", "", "backchannel"),
        ("pt", "tomei o remédio", "tomei o remedio", "spelling"),
        ("pt", "não não tenho", "não tenho", "repeat"),
        ("pt", "Não tenho febre não.", "Não tenho febre.", "repeat"),
        ("pt", "tenho alergias", "tenho alergia", "inflection"),
        ("pt", "a dose necessária", "a dose necessário", "inflection"),
        ("en", "No, no, no, no.", "No.", "repeat"),
        ("en", "D: Any fever?\nP: Yes, a bit.", "any fever a bit", "repeat"),
        ("en", "a p-p-pain and a head- headache", "a pain and a headache", "fragment"),
        ("en", "Hello, good morning. Sit down.", "Sit down.", "backchannel"),
        ("en", "on March 5", "on March fifth", "synonym"),
        ("en", "on the 21st", "on the 21", "spelling"),
    ],
)
def test_an_error_that_keeps_the_meaning_costs_little(lang, reference, hypothesis, reason):
    errors = cesura.score(reference, hypothesis, lang).errors
    assert {error.reason for error in errors} == {reason}
    assert all(0 < error.cost <= 0.1 for error in errors)


@pytest.mark.parametrize(
    ("lang", "reference", "hypothesis", "reason"),
    [
        ("en", "I have chest pain", "I had chest pain", "tense"),
        ("en", "I smoke", "I smoked", "tense"),
        ("en", "he has cancer", "she has cancer", "person"),
        ("pt", "eu tenho dor", "eu tinha dor", "tense"),
        ("pt", "tomei o remédio", "tomou o remédio", "tense"),
        ("pt", "ela tem asma", "ele tem asma", "person"),
    ],
)
def test_another_tense_or_person_costs_one_word(lang, reference, hypothesis, reason):
    (error,) = cesura.score(reference, hypothesis, lang).errors
    assert (error.reason, error.cost) == (reason, 1)


def test_a_short_answer_costs_most_when_all_of_it_is_lost():
    def cost(reply, shown):
        result = cesura.score(f"D: Any fever?\nP: {reply}", f"Any fever? {shown}", "en")
        return sum(error.cost for error in result.errors)

    assert min(cost("Yes, a bit.", ""), cost("I do.", "")) >= 3
    assert max(cost("No, I haven't.", "No."), cost("Yes.", "Yeah, yeah."), cost("So. It is.", "It is.")) < 3


def test_a_misspelling_costs_less_than_a_real_word_as_near():
    costs = [
        cesura.score(scored("the winter"), shown, "en").errors[0].cost
        for shown in ("the wintir", "the winner")
    ]
    assert costs == pytest.approx([1 / 3, 1])


def test_own_scores_are_used_as_given():
    result = cesura.score(
        scored("we did not buy bread", 0.1, 0.2, 0.3, 0.6, 0.8), "we did buy warm bread", "en"
    )
    assert result.importance == "own"
    assert result.weighted_wer == pytest.approx((0.3 + 0.5) / 2)
    assert [(error.kind, error.position) for error in result.errors] == [("insertion", 4), ("deletion", 2)]


@pytest.mark.parametrize(
    ("scores", "message"), [((0.5, None), "no importance"), ((0.5, 7), "between 0 and 1")]
)
def test_own_scores_must_be_whole_and_on_the_scale(scores, message):
    with pytest.raises(CesuraError, match=message):
        cesura.score(scored("good day", *scores), "good day", "en")


@pytest.mark.parametrize(
    ("reference", "hypothesis", "wer", "weighted"),
    [("", "", 0, 0), ("[music]", "um", 0, 0), ("", "red green blue", 3, 1.5), ("she has two dogs", "", 1, 1)],
)
def test_empty_texts_have_defined_rates(reference, hypothesis, wer, weighted):
    result = cesura.score(reference, hypothesis, "en")
    assert (result.wer, result.weighted_wer, result.boundary_f1) == (wer, pytest.approx(weighted), None)


@pytest.mark.parametrize(
    ("hypothesis", "expected"),
    [
        ("we ran home. it was late. she slept.", 1),
        ("we ran. it was very very late um. she slept", 1),
        ("we ran home it was late. she slept.", 4 / 5),
        ("we ran home it. was late. she slept.", 2 / 3),
        ("we ran home it was late she slept", None),
    ],
)
def test_boundaries_are_carried_through_the_alignment(hypothesis, expected):
    result = cesura.score(scored("We ran home. It was late. She slept."), hypothesis, "en")
    assert result.boundary_f1 == pytest.approx(expected)


def test_the_language_of_a_few_words_comes_from_the_dictionary_or_is_asked_for():
    assert cesura.score("purple elephants", "purple").recordings[0].language == "en"
    assert cesura.score("", "zxq").wer == 1
    with pytest.raises(CesuraError, match="--lang"):
        cesura.score("zxq vvk", "zxq")


def test_a_first_line_is_a_title_only_if_it_was_not_said():
    speech = "Today we talk about the weather in the north of the country. It is cold."
    hypothesis = f"Good morning\n{speech}"
    assert cesura.score(f"Good morning. {speech}", hypothesis).wer == 0
    assert cesura.score(speech, hypothesis).wer == 0


def test_portuguese_is_marked_unvalidated():
    result = cesura.score("ela não saiu com o pai", "ela saiu com o pai")
    assert not result.importance_validated
    assert "unvalidated" in repr(result)


def test_lists_are_paired_by_place_and_pooled():
    assert cesura.score(["the cat sat", "it is"], ["the cat sat", "it"]).wer == 1 / 5
    with pytest.raises(CesuraError, match="lists of one length"):
        cesura.score(["the cat sat", "it is"], ["the cat sat"])


def test_a_recording_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(inputs, "MOST_WORDS", 3)
    with pytest.raises(CesuraError, match="Split it"):
        cesura.score("the cat and the dog", "the cat", "en")


@pytest.mark.parametrize(("recordings", "method"), [(1, "20 blocks of 60 words"), (12, "12 recordings")])
def test_a_paired_interval_finds_a_small_steady_difference_between_noisy_systems(recordings, method):
    chance = random.Random(1)
    words = chance.choices(["red", "green", "table", "river", "music", "garden"], k=1200)
    first = ["zzz" if place % 400 < 150 else word for place, word in enumerate(words)]
    second = ["zzz" if place % 50 == 0 else word for place, word in enumerate(first)]
    size = len(words) // recordings
    reference, *systems = (
        [" ".join(each[i : i + size]) for i in range(0, 1200, size)] for each in (words, first, second)
    )
    found = bootstrap(
        score_systems(list(map(scored, reference)), dict(zip("ab", systems, strict=True)), "en")
    )
    difference = found.differences[1, 0]
    assert method in found.method
    assert 0 < difference["wer_low"] < difference["wer"] == pytest.approx(15 / 1200)
    assert difference["wer_high"] < 0.03
    assert found.systems[0]["wer_high"] > found.systems[1]["wer_low"]
