import pytest

from cesura.transcript import Transcript, Word, plain_form


@pytest.mark.parametrize(
    ("typed", "form"),
    [
        ("“Casa.”", "casa"),
        ("D’água", "d'água"),
        ("avo\u0302", "avô"),
        ("ca\u00adsa", "casa"),
        ("casou-se,", "casou-se"),
        ("20,00", "20,00"),
        ("%", "%"),
    ],
)
def test_form_hides_capitals_and_marks_but_keeps_the_word(typed, form):
    assert plain_form(typed) == Word(typed).form == form


def test_same_label_in_two_recordings_is_two_voices():
    labelled = Word("oi", speaker="P")
    first, second = (Transcript(name, "pt", (labelled,), participant=name) for name in "ab")
    assert len({first.voice(labelled), second.voice(labelled), first.voice(Word("oi"))}) == 3
