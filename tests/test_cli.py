import json
import subprocess

import pytest

from cesura.cli import main

HEADER = "conversation,utterance,word,importance\n"
FIRST = HEADER + "1,1,we,0.2\n1,1,left,0.8\n1,2,yes,0.5\n"


@pytest.fixture
def sheets(tmp_path):
    def write(second, first=FIRST, encoding="utf-8"):
        (tmp_path / "ana.csv").write_text(first)
        (tmp_path / "bia.csv").write_text(second, encoding=encoding)
        return ["evaluate", str(tmp_path / "ana.csv"), str(tmp_path / "bia.csv")]

    return write


def test_the_command_gives_lins_concordance(sheets):
    # Scores that are all 0.1 higher: 2 * 0.06 / (2 * 0.06 + 0.1 ** 2).
    arguments = sheets(HEADER + "1,1,we,0.3\n1,1,left,0.9\n1,2,yes,0.6\n")
    lines = subprocess.check_output(["cesura", *arguments], text=True).splitlines()
    figures = dict(line.split() for line in lines)
    assert (figures["concordance"], figures["rms"], figures["words"]) == ("0.9231", "0.1", "3")


def test_only_shared_utterances_count_however_the_sheet_was_saved(sheets, capsys):
    second = "Bia's scores\n\nWord;Importance;Conversation;Utterance\nno;1;2;1\nWe;0,2;1;1\nleft.;0,8;1;1\n"
    assert main([*sheets(second, encoding="utf-16"), "--format", "json"]) == 0
    figures = json.loads(capsys.readouterr().out)
    assert (figures["concordance"], figures["words"]) == (1, 2)
    assert (figures["words_only_in_first"], figures["words_only_in_second"]) == (1, 1)


def test_two_equal_constants_have_no_concordance(sheets, capsys):
    constant = "word,importance\na,0.3\nb,0.3\nc,0.3\n"
    main([*sheets(constant, constant), "--format", "json"])
    assert json.loads(capsys.readouterr().out)["concordance"] is None


@pytest.mark.parametrize(
    ("second", "message"),
    [
        (HEADER + "1,1,we,0.2\n1,1,went,0.8\n", "ana.csv has 'left', but row 3 of"),
        (HEADER + "1,1,we,0.2\n", "ana.csv has a word that the other sheet lacks"),
        (HEADER + "9,1,we,0.2\n", "no conversation and utterance in common"),
        ("word,importance\nwe,0.2\n", "has the column conversation"),
    ],
)
def test_sheets_of_different_words_are_refused(sheets, capsys, second, message):
    assert main(sheets(second)) == 1
    assert message in capsys.readouterr().err
