import subprocess
import sys
import unicodedata
from dataclasses import replace

import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

import cesura
from cesura import CesuraError, Transcript, Word

STORY = (
    "um dia o pescador saiu bem cedo com o barco dele . o mar estava muito calmo . "
    "ele jogou a rede no mar . aí veio uma tempestade muito forte . ele ficou com medo . "
    "no fim ele voltou para casa sem nenhum peixe ."
)
TALK = (
    "my sister moved to the coast last year . she works at a small hospital there . "
    "have you ever been to the coast . i would like to visit her in the summer ."
)


weak_in_english = pytest.mark.xfail(
    reason="The bundled model misses some English sentences: see its model card.",
    strict=True,
)


def bare(text):
    return text.replace(" .", "")


def ends(transcript):
    return {index for index, word in enumerate(transcript.words) if word.boundary}


def agreement(found, marked):
    true = ends(cesura.analyze(marked))
    return 2 * len(ends(found) & true) / (len(ends(found)) + len(true))


def timed(text, pause_after):
    words, clock = [], 0.0
    for index, token in enumerate(text.split()):
        end = clock + 0.08 * len(token)
        words.append(Word(token, start=clock, end=end))
        clock = end + pause_after(index)
    return Transcript("timed", "", tuple(words))


@pytest.mark.parametrize(("marked", "language"), [(STORY, "pt"), (TALK, "en")])
def test_the_language_is_detected_and_the_text_comes_back_in_sentences(marked, language):
    result = cesura.analyze(bare(marked))
    assert result.language == language
    assert len(result.sentences) > 1
    assert " ".join(sentence.text for sentence in result.sentences) == bare(marked)


@pytest.mark.parametrize("marked", [STORY, pytest.param(TALK, marks=weak_in_english)], ids=["pt", "en"])
def test_most_sentences_are_found(marked):
    assert agreement(cesura.analyze(bare(marked)), marked) >= 0.8


def test_questions_and_commas_are_found():
    words = cesura.analyze("well i think it was fine did you see the doctor yesterday").words
    assert {word.text: word.mark for word in words if word.mark} == {
        "well": ",",
        "fine": ".",
        "yesterday": "?",
    }


def test_content_words_matter_more_and_portuguese_scores_are_unvalidated():
    english = cesura.analyze(bare(TALK))
    scores = {word.text: word.importance for word in english.words}
    assert scores["hospital"] > 0.6 > 0.3 > scores["the"]
    assert english.importance_validated
    assert not cesura.analyze(bare(STORY)).importance_validated


@pytest.mark.parametrize(
    "token",
    [
        "=cmd",
        "<script>",
        "$(x)",
        "20,00",
        "d’água",
        "ca-",
        "mui::to",
        "Dr.",
        "007",
        "null",
        "北京",
        "a" * 5000,
    ],
    ids=lambda token: ascii(token[:9]),
)
def test_words_come_back_as_typed(token):
    text = f"ela viu {token} na casa dele"
    assert [word.text for word in cesura.analyze(text, lang="pt").words] == text.split()


def test_sentences_keep_the_notes_and_marks_that_were_typed():
    text = 'ela disse "vem cá" ((risos)) e ele... foi 🙂 embora'
    assert " ".join(sentence.text for sentence in cesura.analyze(text, lang="pt").sentences) == text


def test_case_accents_line_breaks_and_moved_marks_change_no_probability():
    expected = [word.boundary_probability for word in cesura.analyze(bare(STORY)).words]
    moved = bare(STORY).replace("rede", "rede.").replace("cedo", "cedo,")
    for text in [
        bare(STORY).upper(),
        unicodedata.normalize("NFD", STORY),
        bare(STORY).replace(" ", "\r\n"),
        moved,
    ]:
        assert [word.boundary_probability for word in cesura.analyze(text, resegment=True).words] == expected


def test_a_text_of_many_windows_is_segmented_like_a_short_one():
    marked = " ".join([STORY] * 30)
    assert agreement(cesura.analyze(bare(marked)), marked) >= 0.8


@settings(max_examples=20)
@given(
    st.lists(
        st.sampled_from(["ela", "Foi", "ÁGUA", "1º", "x" * 70, "né", "@a", "é"]), min_size=1, max_size=300
    )
)
def test_every_word_is_in_one_sentence(tokens):
    result = cesura.analyze(" ".join(tokens), lang="pt")
    assert [word.text for sentence in result.sentences for word in sentence.words] == tokens
    assert all(0 <= word.boundary_probability <= 1 and 0 <= word.importance <= 1 for word in result.words)
    assert result.words[-1].boundary


def test_a_person_s_boundaries_are_kept_unless_resegment_is_set():
    text = bare(STORY).replace("saiu", "saiu.").replace("jogou", "jogou.").replace("ficou", "ficou.")
    kept = cesura.analyze(text)
    assert [sentence.words[-1].text for sentence in kept.sentences] == ["saiu", "jogou", "ficou", "peixe"]
    assert [s.words[-1].boundary_source for s in kept.sentences] == ["person"] * 3 + ["turn"]
    assert ends(cesura.analyze(text, resegment=True)) == ends(cesura.analyze(bare(STORY)))


def test_one_mark_a_turn_is_kept_and_the_missing_ones_are_added():
    result = cesura.analyze(f"E: conte a história?\nP: {bare(STORY)}.\nE: e depois")
    first, *story, last = result.sentences
    assert (first.speaker, first.text, last.text) == ("E", "conte a história?", "e depois")
    assert {sentence.words[-1].boundary_source for sentence in story[:-1]} == {"model"}


def test_analysing_a_result_again_does_not_make_its_boundaries_a_person_s():
    for text in (bare(STORY), STORY.replace("cedo", "cedo,"), bare(STORY).replace("cedo", "cedo,")):
        once = cesura.analyze(text)
        assert cesura.analyze(once) == once


def test_short_lines_above_a_lone_mark_are_speech():
    text = "Um dia\n\no pescador\n\nsaiu cedo\n\ne voltou com um peixe."
    assert len(cesura.analyze(text, lang="pt").words) == len(text.split())


def test_a_title_above_punctuated_text_is_left_out_with_a_note():
    result = cesura.analyze(f"O pescador\n\n{STORY}")
    assert result.words == cesura.analyze(STORY).words
    assert "title" in result.notes[0]


def test_pauses_at_sentence_ends_make_them_surer():
    true = ends(cesura.analyze(STORY))
    alone = cesura.analyze(bare(STORY))
    heard = cesura.analyze(timed(bare(STORY), lambda index: 0.9 * (index in true)))
    assert ends(heard) == true
    assert sum(heard.words[i].boundary_probability - alone.words[i].boundary_probability for i in true) > 0
    assert (heard.words[min(true)].pause_after, heard.words[-1].pause_after) == (0.9, None)
    assert (heard.sentences[0].start, heard.sentences[0].end) == (0, heard.words[min(true)].end)


def test_long_pauses_in_mid_sentence_do_not_break_it():
    tokens, true = bare(STORY).split(), ends(cesura.analyze(STORY))
    searching = timed(
        bare(STORY), lambda index: 2.5 if tokens[index] in ("o", "a", "uma") else 0.5 * (index in true)
    )
    assert ends(cesura.analyze(searching)) <= true


def test_a_word_without_times_has_an_unknown_pause_and_the_text_decides():
    source = timed(bare(STORY), lambda _: 0.1)
    words = list(source.words)
    words[11] = replace(words[11], start=None, end=None)
    result, alone = cesura.analyze(replace(source, words=tuple(words))), cesura.analyze(bare(STORY))
    for index in (10, 11):
        assert result.words[index].pause_after is None
        assert result.words[index].boundary_probability == alone.words[index].boundary_probability


def test_the_audio_of_other_words_is_refused_by_name(sample):
    with pytest.raises(CesuraError, match=r"01\.ogg does not match"):
        cesura.analyze(sample / "en/05.txt", audio=sample / "en/01.ogg")


def test_audio_is_aligned_and_used(sample, tmp_path):
    parts = [sample / f"pt/0{number}" for number in (1, 2, 3)]
    text = " ".join(part.with_suffix(".txt").read_text(encoding="utf-8") for part in parts)
    sounds = [soundfile.read(part.with_suffix(".ogg")) for part in parts]
    soundfile.write(tmp_path / "story.wav", np.concatenate([samples for samples, _ in sounds]), sounds[0][1])
    heard, alone = (cesura.analyze(text, audio, resegment=True) for audio in (tmp_path / "story.wav", None))
    starts = [word.start for word in heard.words if word.start is not None]
    assert len(starts) > 0.9 * len(heard.words) and starts == sorted(starts)
    assert [w.boundary_probability for w in heard.words] != [w.boundary_probability for w in alone.words]
    assert agreement(heard, text) >= 0.8
    assert "unvalidated" in " ".join(heard.notes)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("banana", {}, "language of the text is not clear"),
        ("el perro de la niña que vive en la casa salió para comer con su padre", {}, "not clear"),
        (bare(TALK), {"lang": "pt"}, "reads as en"),
        ("bonjour", {"lang": "fr"}, "knows pt or en, but not fr"),
        ("北京 很大 我们 喜欢", {"lang": "en"}, "letters that the model does not know"),
        (bare(TALK), {"model": "nowhere"}, "is not a model"),
    ],
)
def test_what_cannot_be_analysed_is_refused(text, options, message):
    with pytest.raises(CesuraError, match=message):
        cesura.analyze(text, **options)


def test_no_words_give_no_sentences():
    assert cesura.analyze(" ... \n").sentences == ()


def test_analysis_imports_no_heavy_library():
    code = "import cesura, sys; cesura.analyze('she is here and it was fine'); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "onnxruntime" in loaded
    assert not loaded & {"tensorflow", "keras", "pandas", "sklearn", "onnx"}


@pytest.mark.parametrize(
    "text",
    [
        f"E: Bom dia. Tudo bem? Conte a história. Sem pressa.\nP: {bare(STORY)}\nE: Muito bem. Obrigada.",
        bare(STORY).replace("o pescador", "o Sto. pescador"),
    ],
)
def test_the_examiner_s_marks_or_a_stray_one_do_not_stop_the_model(text):
    assert sum(word.boundary_source == "model" for word in cesura.analyze(text).words) >= 4


@pytest.mark.parametrize("lang", ["PT", "pt-BR", "pt_br"])
def test_a_language_may_be_spelled_in_several_ways(lang):
    assert cesura.analyze("banana", lang=lang).language == "pt"
