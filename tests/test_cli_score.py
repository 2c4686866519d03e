import csv
import io
import json
import re
from pathlib import Path

import pytest

import cesura
from cesura.cli import main

SAID = "I do not take it. The dog has two bowls."
SRT = "1\n00:01:05,000 --> 00:01:07,000\nI don't take\n\n"
SRT += "2\n00:01:07,000 --> 00:01:09,000\nit. The dog has 2 bowls.\n"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(files, *arguments, status=0):
        for name, text in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
        assert main(["score", *arguments]) == status
        return capsys.readouterr()

    return run


def rows(output):
    return list(csv.DictReader(io.StringIO(output.out)))


def test_formats_encodings_and_cue_breaks_make_no_errors(run):
    files = {
        "ref.txt": SAID,
        "a.srt": SRT,
        "b.json": json.dumps({"segments": [{"text": SAID, "start": 0, "end": 4}]}),
        "c.TXT": SAID.encode("utf-16"),
    }
    table = rows(run(files, *files, "--format", "csv"))
    found = [
        (row["system"], row["wer"], row["weighted_wer"], row["boundary_f1"], row["wer_low"]) for row in table
    ]
    assert found == [(name, "0.0", "0.0", "1.0", "") for name in "abc"]


def test_the_terminal_shows_the_costliest_passage_side_by_side(run):
    files = {"ref.srt": SRT, "a.txt": SAID.replace("not ", ""), "b.txt": SAID.replace("bowls", "bowl")}
    out = run(files, *files, "--top", "1").out
    assert re.search(r"ref, at 1:05\n.*i do not take it.\n +a +3.00 +i do \[-not\] take it\n +b +0.00 ", out)
    assert "bowl" not in out
    assert "b − a" in out


def test_a_poor_system_does_not_crowd_out_a_good_ones_errors(run):
    files = {
        "ref.txt": f"{SAID} We went to the market.",
        "a.txt": "We went to the market.",
        "b.txt": f"{SAID} We went to a market.",
    }
    assert "[the > a]" in run(files, *files, "--top", "2").out


def test_json_has_every_table_and_the_same_rates_as_python(run):
    files = {"ref.txt": SAID, "a.txt": "Um, I do take it", "b.txt": SAID}
    whole = json.loads(run(files, *files, "--format", "json").out)
    result = cesura.score(Path("ref.txt"), Path("a.txt"))
    assert whole["systems"][0]["weighted_wer"] == pytest.approx(result.weighted_wer, abs=1e-6)
    assert whole["systems"][0]["boundary_f1"] is None
    assert whole["normalised"][0]["hypothesis"] == "i do take it"
    assert [(row["system"], row["minus"], row["wer"]) for row in whole["differences"]] == [("b", "a", -0.6)]
    assert len(whole["errors"]) == 6


def test_a_missing_file_counts_as_deleted_and_a_spare_one_is_left_out(run):
    files = {f"ref/{name}": SAID for name in ("007.txt", "visit one.txt", "._007.txt", "README.txt")}
    files |= {"asr/out/007.wav.srt": SRT, "asr/visit_one.txt": SAID, "asr/007.wav": ""}
    output = run(files, "ref", "asr", "--table", "recordings")
    found = [(row["recording"], row["wer"], row["missing"]) for row in rows(output)]
    assert found == [("007", "0.0", "0"), ("visit one", "1.0", "1")]
    assert "no file for visit one (is it asr/visit_one.txt?)" in output.err
    assert "no reference for asr/visit_one.txt" in output.err


def test_namesakes_in_subfolders_stay_apart_and_one_recording_may_have_several_formats(run):
    files = {"ref/a/01.txt": SAID, "ref/b/01.txt": "Yes.", "asr/a/01.srt": SRT, "asr/a/01.txt": SAID}
    table = rows(run(files | {"asr/b/01.txt": "no"}, "ref", "asr", "--table", "recordings"))
    assert [(row["recording"], row["wer"]) for row in table] == [("a/01", "0.0"), ("b/01", "1.0")]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"ref/1.txt": SAID}, "asr does not exist"),
        ({"ref/1.docx": SAID, "asr/1.txt": SAID}, "holds no transcript"),
        ({"ref/1.txt": SAID, "asr/2.txt": SAID}, "has the name of a reference"),
        ({"ref/1.txt": SAID, "ref/2.txt": SAID, "asr": SAID}, "a folder for each system"),
        ({"ref/1.txt": SAID, "asr/1.txt": "I do", "asr/1.srt": SRT}, "their words differ"),
    ],
)
def test_what_cannot_be_paired_is_refused(run, files, message):
    assert message in run(files, "ref", "asr", status=1).err


def test_a_transcript_of_another_recording_is_questioned(run):
    files = {"ref.txt": "the cat sat on it " * 12, "a.txt": "we went home by bus " * 12}
    assert "Is it the same recording?" in run(files, *files).err


def test_a_sheet_gives_the_scores_of_each_recording(run):
    files = {
        "ref/1.txt": "The cat sat.",
        "ref/2.txt": "It did.",
        "asr/1.txt": "the sat",
        "asr/2.txt": "it did",
    }
    sheet = "Conversation;Word;Importance\n2;it;0,1\n2;did;0,3\n1;the;0,1\n1;cat;0,9\n1;sat;0,6\n"
    arguments = ["ref", "asr", "--importance", "own.csv", "--format", "csv"]
    (row,) = rows(run(files | {"own.csv": sheet}, *arguments))
    assert (row["weighted_wer"], row["importance"]) == ("0.45", "own")
    error = run({"own.csv": sheet.replace("cat", "dog")}, *arguments, status=1).err
    assert "row 5 has 'dog', and the reference has 'cat'" in error


def test_the_page_stands_alone_and_names_stay_text(run):
    files = {"<img src=x>.txt": SAID, "<script>a.txt": "i do take it", "=cmd.txt": SAID}
    page = run(files, *files, "--format", "html").out
    assert "&lt;script&gt;a" in page
    assert "<del>not</del>" in page
    assert not re.search(r"<(script|img|link)|https?:|url\(", page)
    assert rows(run({}, *files, "--format", "csv"))[1]["system"] == "'=cmd"


@pytest.mark.parametrize("kind", ["text", "html"])
def test_portuguese_is_marked_unvalidated(run, kind):
    files = {"ref.txt": "ela não saiu com o pai", "a.txt": "ela saiu com o pai"}
    assert "Weighted % (unvalidated)" in run(files, *files, "--format", kind).out
