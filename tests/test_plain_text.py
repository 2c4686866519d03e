import unicodedata
from itertools import groupby

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cesura.plain_text import parse_text


def sentences(text, language="pt"):
    words = parse_text(text, language=language).words
    return " ".join(word.text + "|" * word.boundary for word in words)


def turns(text):
    words = parse_text(text, language="pt").words
    return [(name, " ".join(w.text for w in turn)) for name, turn in groupby(words, lambda w: w.speaker)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ela caiu. Doeu? Muito! Disse: ai; chorou, saiu", "Ela caiu| Doeu| Muito| Disse| ai| chorou saiu|"),
        ("ela caiu . ele riu .", "ela caiu| ele riu|"),
        ("ela caiu e\nele riu.", "ela caiu e ele riu|"),
        ('Ele gritou "pare!" Ela (a mãe) parou.', "Ele gritou pare| Ela a mãe parou|"),
        ("Foi pra casa.Depois comeu,bebeu.", "Foi pra casa| Depois comeu bebeu|"),
        ("O Dr. Silva e Maria J. Souza vieram.", "O Dr. Silva e Maria J. Souza vieram|"),
        ("Tinha pão etc. e tal etc. Ela comeu.", "Tinha pão etc. e tal etc| Ela comeu|"),
        ("Deu R$ 1.020,50 às 10:30 do 1º dia, 5 %.", "Deu R$ 1.020,50 às 10:30 do 1º dia 5 %|"),
        ("e:: ela... mui::to … ca/ ca- caiu — né...? é.", "e:: ela mui::to ca/ ca- caiu né| é|"),
        ("Ela ((riu muito.)) caiu (RISO) e [tosse] foi (risos) (2.5). Fim.", "Ela caiu e foi| Fim|"),
        ("Digite =cmd e <script> e $(x).", "Digite =cmd e <script> e $(x)|"),
        ("", ""),
    ],
)
def test_words_and_sentence_ends(text, expected):
    assert sentences(text) == expected


def test_english_abbreviations_do_not_end_a_sentence():
    text = "Mr. Li left the U.S. at 9 a.m. So did I. It's 'fine'."
    assert sentences(text, "en") == "Mr. Li left the U.S. at 9 a.m| So did I| It's fine|"


def test_invisible_differences_give_the_same_words():
    clean = "O avô bebeu um copo d'água.\nDepois saiu.\n"
    messy = unicodedata.normalize("NFD", "\ufeffO avô be\u00adbeu um\u00a0copo d’água.\r\nDepois saiu.\r\n")
    first, second = (parse_text(text, language="pt").words for text in (messy, clean))
    assert [(w.form, w.boundary) for w in first] == [(w.form, w.boundary) for w in second]
    assert [word.text for word in first[1:3]] == ["avo\u0302", "be\u00adbeu"]
    assert first[5].text == "d’a\u0301gua"


@pytest.mark.parametrize(
    ("examiner", "speaker", "names"),
    [
        ("D: ", "P:", ("D", "P")),
        ("[D] ", "[P1] ", ("D", "P1")),
        ("*INV:\t", "*PAR:\t", ("INV", "PAR")),
        ("Dra. Ana: ", "Falante 2: ", ("Dra. Ana", "Falante 2")),
        ("D - ", "P – ", ("D", "P")),
        ("00:01 D: ", "0:09 - P: ", ("D", "P")),
        ("e: ", "p: ", ("e", "p")),
        ("[00:01] D: ", "00:00:04 P: ", ("D", "P")),
    ],
)
def test_labels_give_turns_and_are_not_words(examiner, speaker, names):
    text = f"{examiner}conte tudo\n{speaker}era uma\nvez."
    assert turns(text) == [(names[0], "conte tudo"), (names[1], "era uma vez")]
    assert sentences(text) == "conte tudo| era uma vez|"


def test_listener_who_only_laughs_does_not_end_the_sentence():
    assert sentences("P: ela foi\nD: ((risos))\nP: ao baile.") == "ela foi ao baile|"


@pytest.mark.parametrize(
    "line", ["Resultado: caiu.", "disse: caiu.", "[Porta] caiu.", "É:: caiu.", "E - caiu.", "[XXX] caiu."]
)
def test_line_of_a_monologue_is_not_taken_for_a_turn(line):
    assert [name for name, _ in turns(f"Ela correu.\n{line}")] == [""]


@pytest.mark.parametrize(
    "title",
    [
        "Cinderela\n\n",
        "Cinderela\n",
        "Entrevista 1.2\nParticipante: 007\nNome: Maria S.\n\n",
        "Sujeito: P01\nNome: Ana\nEscolaridade: 4 anos\nDiagnóstico: CCL\nIdade: 72\n\n",
    ],
)
@pytest.mark.parametrize("label", ["", "P: "])
def test_title_is_left_out(title, label):
    speech = f"{label}Era uma vez uma menina. Ela foi ao baile."
    parsed = parse_text(title + speech, language="pt")
    assert parsed.words == parse_text(speech, language="pt").words
    assert parsed.title_lines == len(title.strip().splitlines())


@pytest.mark.parametrize(
    "text", ["Era uma vez a linda\nCinderela no baile.", "era\numa vez uma menina.", "Oi\n\nEra uma vez"]
)
def test_first_line_of_speech_is_not_taken_for_a_title(text):
    assert len(parse_text(text, language="pt").words) == len(text.split())


def test_ends_of_turns_are_not_sentence_marks():
    assert not parse_text("D: conte\nP: o Dr. Silva veio...", language="pt").has_sentence_marks
    assert parse_text("ela veio.", language="pt").has_sentence_marks


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(["casa", "Avô", "d'água", "20"]), st.sampled_from(".?!;, "))))
def test_moving_the_punctuation_changes_only_the_boundaries(marked):
    words = parse_text(" ".join(word + mark for word, mark in marked), language="pt").words
    assert [word.text for word in words] == [word for word, _ in marked]
    assert [word.boundary for word in words[:-1]] == [mark in ".?!;" for _, mark in marked[:-1]]


@settings(derandomize=True, database=None, deadline=None)
@given(st.text(alphabet="aÉ1 \n.:,*[]()$-'"))
def test_any_text_gives_words_without_spaces(text):
    assert all(word.text.split() == [word.text] for word in parse_text(text, language="pt").words)


def test_names_that_take_turns_are_speakers_even_below_a_sentence():
    text = "Gravada ontem.\nEntrevistadora: conte.\nMaria: era uma vez.\nEntrevistadora: sim."
    assert [name for name, _ in turns(text)] == ["", "Entrevistadora", "Maria", "Entrevistadora"]


def test_a_short_first_turn_is_not_a_header():
    assert turns("Nome: Ana\nE: conte\nP: era uma vez.") == [("E", "conte"), ("P", "era uma vez")]


def test_a_time_that_starts_a_line_is_a_word():
    assert sentences("Ela saiu às\n10:30 da noite.") == "Ela saiu às 10:30 da noite|"


def test_each_word_has_its_mark():
    words = parse_text('Bom, ela foi? "Foi!" disse ele , rindo', language="pt").words
    assert [word.mark for word in words] == [",", "", "?", ".", "", ",", ""]


@pytest.mark.parametrize("header", ["Nome: Maria\nIdade: 72\n\n", "Cinderela\n\n"])
def test_a_header_above_unpunctuated_turns_is_left_out(header):
    assert turns(f"{header}E: conte\nP: era uma vez") == [("E", "conte"), ("P", "era uma vez")]


@given(st.text(alphabet='aé\u0301’1 \n.,?"()$-…', max_size=40))
def test_nothing_that_was_typed_around_the_words_is_lost(rest):
    text = f"era {rest}"
    words = parse_text(text, language="pt", find_title=False).words
    assert "".join("".join(word.typed for word in words).split()) == "".join(text.split())


@pytest.mark.parametrize(
    ("layout", "names"),
    [
        ("[Entrevistador] conte\n[Paciente] era uma vez", ["Entrevistador", "Paciente"]),
        ("Entrevistador - conte\nPaciente - era uma vez", ["Entrevistador", "Paciente"]),
        ("Terapeuta ocupacional: conte\nPaciente: era uma vez", ["Terapeuta ocupacional", "Paciente"]),
        ("Nome: Maria\nEntrevistador: conte\nPaciente: era uma vez", ["Entrevistador", "Paciente"]),
        ("(E) conte\n(P) era uma vez", ["E", "P"]),
        ("E- conte\nP- era uma vez", ["E", "P"]),
        ("E: conte P: era uma vez", ["E", "P"]),
        ("E: conte\nPAR: era\nPar: uma\npar: vez", ["E", "PAR"]),
        ("@Begin\nE: conte\n%com: aponta\nP: era\nObs: cansada\numa vez\n@End", ["E", "P"]),
    ],
)
def test_other_layouts_of_unpunctuated_turns(layout, names):
    assert turns(layout) == list(zip(names, ["conte", "era uma vez"], strict=True))


@pytest.mark.parametrize(
    "text",
    [
        "então: ela foi\ne ela saiu",
        "ela foi e: e: saiu de ca:sa",
        "he went\nI - I think so\nI - I do",
        "the boys' goin' 'cause (I) saw (crystal slipper)",
    ],
)
def test_speech_that_looks_like_markup_is_one_sentence_with_all_its_words(text):
    words = parse_text(text, language="en").words
    assert [word.text for word in words] == [token.strip("()") for token in text.split() if token != "-"]
    assert [(word.speaker, word.boundary) for word in words[:-1]] == [("", False)] * (len(words) - 1)


def test_unlabelled_speech_and_a_number_as_an_answer_are_kept():
    assert turns("era uma vez\nE: e depois")[0] == ("", "era uma vez")
    assert turns("Paciente: 1945\nEntrevistador: e depois\nPaciente: ela foi")[0] == ("Paciente", "1945")


def test_a_lengthened_word_is_not_the_label_that_it_resembles():
    assert turns("E: conte\nP: ela foi\ne: ela saiu") == [("E", "conte"), ("P", "ela foi e: ela saiu")]


@pytest.mark.parametrize("heading", ["{}  0:05", "{} (00:01:05):", "{} [12:05]"])
def test_a_name_with_a_time_on_its_own_line_is_a_label(heading):
    lines = [heading.format("Speaker 1"), "how are you", "", heading.format("Maria"), "fine thanks"]
    words = parse_text("\n".join(lines), language="en").words
    assert [f"{word.speaker}/{word.text}" for word in words] == [
        *["Speaker 1/how", "Speaker 1/are", "Speaker 1/you", "Maria/fine", "Maria/thanks"]
    ]
