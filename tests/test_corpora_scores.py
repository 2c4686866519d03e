import pytest

from cesura.corpora.scores import prepare_scores, read_scores
from cesura.corpus import read_corpus
from cesura.errors import CesuraError

HEADER = "conversation,utterance,word,importance\n"


@pytest.fixture
def sheet(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "scores.csv").write_bytes(text.encode(encoding))
        return tmp_path / "scores.csv"

    return save


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (HEADER + "007,1,não,0.25\n007,1,null,1\n", "utf-8"),
        (HEADER + '007,1,não,"0,25"\n007,1,null,1', "utf-8-sig"),
        (
            "Notas, março;;\r\n;;\r\nWord ;IMPORTANCE;Conversation;Utterance;Note\r\n"
            "não;0,25;007;1\r\n;;;;\r\nnull;1,00;007;1;ok\r\n",
            "cp1252",
        ),
        (HEADER.replace(",", "\t") + "007\t1\tna\u0303o\t,25\n007\t1\tnull\t1\t\n", "utf-16"),
    ],
)
def test_sheet_reads_the_same_however_it_was_saved(sheet, text, encoding):
    table = read_scores(sheet(text, encoding)).drop(columns="row")
    assert table.to_numpy().tolist() == [["007", "1", "não", 0.25], ["007", "1", "null", 1.0]]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("1,1,casa,1.5", "Row 4 has the importance 1.5, which is not between 0 and 1"),
        ("1,1,casa,-0.1", "Row 4 has the importance -0.1"),
        ("1,1,casa,nan", "Row 4 has an importance that is not a number"),
        ("1,1,casa", "Row 4 has no importance"),
        (",1,casa,0.5", "Row 4 has no conversation"),
        ("1,1,casa,0,5", "Row 4 has more cells than the header"),
        ('1,1,"casa,0.5\n1,1,azul",0.5', "Row 4 has a word that runs over several lines"),
    ],
)
def test_bad_row_is_named_by_its_number_in_the_spreadsheet(sheet, row, message):
    with pytest.raises(CesuraError, match=message):
        read_scores(sheet(f"{HEADER}1,1,a,0\n\n{row}\n"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word,score\na,1\n", "no header row with the columns word and importance"),
        ("word,importance,Importance\na,1,0\n", "two columns named importance"),
        ("word,importance,\na,0,5\n", "Row 2 has more cells than the header"),
        ("word,importance,notes\ndo,0,25\nit,1,\n", "Row 2 has a whole score with digits after it"),
        ("word,importance,notes\na,0.5,\ndo,0,25,\n", "Row 3 has a whole score with digits after it"),
        pytest.param('word,importance\n"a,1\n' + "b,0.5\n" * 30000, "row 2: a cell never ends", id="quote"),
        (HEADER, "no scores"),
    ],
)
def test_sheet_without_one_clear_column_of_scores_is_refused(sheet, text, message):
    with pytest.raises(CesuraError, match=message):
        read_scores(sheet(text))


def test_conversations_are_participants_and_utterances_documents(sheet, tmp_path):
    scores = sheet(HEADER + "a,1,do,0.2\na,1,you,0.3\n../b,1,no,0.9\na,2,yes,0\n")
    prepare_scores(scores=scores, language="en", corpus=tmp_path / "corpus")
    first, second = read_corpus(tmp_path / "corpus")
    assert [(w.text, w.document, w.importance) for w in first.words] == [
        ("do", "a/1", 0.2),
        ("you", "a/1", 0.3),
        ("yes", "a/2", 0.0),
    ]
    assert (first.participant, second.id) == ("a", "%2E.%2Fb")


def test_sheet_of_words_alone_is_one_document(sheet, tmp_path):
    prepare_scores(scores=sheet("word,importance\na,0\nb,1\n"), language="en", corpus=tmp_path / "corpus")
    (transcript,) = read_corpus(tmp_path / "corpus")
    assert [word.document for word in transcript.words] == ["scores", "scores"]


def test_sheet_sorted_out_of_spoken_order_is_refused(sheet, tmp_path):
    with pytest.raises(CesuraError, match=r"row 4: .* spoken order"):
        prepare_scores(scores=sheet(HEADER + "1,1,a,0\n1,2,b,0\n1,1,c,1\n"), language="en", corpus=tmp_path)


def test_a_column_of_numbers_may_follow_whole_scores(sheet):
    assert list(read_scores(sheet("word,importance,line\na,0,25\nb,0.5,26\n"))["importance"]) == [0, 0.5]


def test_sheet_in_another_language_is_refused(sheet, tmp_path):
    with pytest.raises(CesuraError, match="reads as en"):
        prepare_scores(scores=sheet("word,importance\n" + "The,0\n" * 5), language="pt", corpus=tmp_path)
