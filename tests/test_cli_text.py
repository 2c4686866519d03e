import csv
import json
import os
import shutil
import subprocess

import pytest

import cesura
from cesura.cli import main
from cesura.model.trained import BUNDLED_MODEL
from test_analysis import STORY, TALK, bare


@pytest.fixture
def command(tmp_path, capsys):
    def run(name, text, *options, encoding="utf-8", file="story.txt", status=0):
        (tmp_path / file).write_text(text, encoding=encoding)
        assert main([name, str(tmp_path / file), *map(str, options)]) == status
        printed = capsys.readouterr()
        return printed.err if status else printed.out

    return run


def test_segment_reads_the_standard_input_and_gives_a_sentence_a_line():
    printed = subprocess.check_output(["cesura", "segment", "-"], input=bare(STORY).encode("cp1252"))
    assert printed.decode().splitlines() == [each.text for each in cesura.analyze(bare(STORY)).sentences]
    assert len(printed.splitlines()) > 3


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_encoding_changes_nothing(command, encoding):
    assert command("segment", bare(STORY), encoding=encoding) == command("segment", bare(STORY))


def test_turns_keep_their_labels_and_punctuate_adds_only_missing_marks(command):
    text = "D: where does it hurt?\nP: well it hurts in my chest\nD: when did it start"
    assert command("segment", text, "--punctuate").splitlines() == [
        "D: where does it hurt?",
        "P: well, it hurts in my chest.",
        "D: when did it start?",
    ]


def test_tables_hold_what_the_api_gives_and_no_formula(command):
    text = f"=cmd {bare(TALK)}"
    words = cesura.analyze(text).words
    rows = list(csv.DictReader(command("segment", text, "--format", "csv").splitlines()))
    assert [row["word"] for row in rows] == ["'=cmd", *text.split()[1:]]
    assert [(int(row["boundary"]), row["start"]) for row in rows] == [(word.boundary, "") for word in words]
    whole = json.loads(command("segment", text, "--format", "JSON"))
    assert [row["boundary_probability"] for row in whole["words"]] == [w.boundary_probability for w in words]
    assert " ".join(sentence["text"] for sentence in whole["sentences"]) == text


def test_portuguese_importance_is_marked_unvalidated_in_every_format(command):
    assert all(line.endswith("\tunvalidated") for line in command("importance", STORY).splitlines())
    assert [len(line.split("\t")) for line in command("importance", TALK).splitlines()[:2]] == [2, 2]
    for name in ("importance", "segment"):
        for text, validated in [(STORY, False), (TALK, True)]:
            rows = csv.DictReader(command(name, text, "--format", "csv").splitlines())
            assert {row["importance_validated"] for row in rows} == {str(int(validated))}
            words = json.loads(command(name, text, "--format", "json"))["words"]
            assert {row["importance_validated"] for row in words} == {validated}


@pytest.mark.parametrize(
    ("text", "file", "message"),
    [
        ("\n", "a.txt", "has no words"),
        ("a\0b\0\0\0", "a.txt", "not a text file"),
        ("word,start\nhello,1\n", "a.CSV", "reads plain text"),
        ("banana", "a.txt", "--lang"),
    ],
)
def test_bad_input_is_named(command, text, file, message):
    assert message in command("segment", text, file=file, status=1)


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("model.json", '{"format": 2}', "Upgrade"),
        ("model.json", "[", "damaged"),
        ("network.onnx", "x", "damaged"),
    ],
)
def test_a_model_that_cannot_be_used_is_named(command, tmp_path, file, content, message):
    shutil.copytree(BUNDLED_MODEL, tmp_path / "model")
    (tmp_path / "model" / file).write_text(content)
    assert message in command("segment", TALK, "--model", tmp_path / "model", status=1)


def test_the_bundled_model_is_at_most_40_mb():
    assert 0 < sum(file.stat().st_size for file in BUNDLED_MODEL.iterdir()) <= 40_000_000


def test_evaluate_scores_each_group_of_the_participant_s_words(tmp_path, capsys):
    found = [sentence.text for sentence in cesura.analyze(bare(STORY)).sentences]
    texts = {"same": ". ".join(found), "fewer": f"{found[0]}. {' '.join(found[1:])} sim"}
    for group, text in texts.items():
        (tmp_path / group).mkdir()
        (tmp_path / group / "1.txt").write_text(f"P: {text}.\nE: muito bem. obrigada.")
    assert main(["evaluate", str(tmp_path)]) == 1
    assert "--other-speakers" in capsys.readouterr().err
    assert main(["evaluate", str(tmp_path), "--other-speakers", "E", "--format", "json"]) == 0
    rows = {row["group"]: row for row in json.loads(capsys.readouterr().out)}
    assert (rows["same"]["f1"], rows["same"]["words"]) == (1, len(bare(STORY).split()))
    assert (rows["fewer"]["recall"], rows["fewer"]["boundaries"]) == (1, 2)
    assert rows["fewer"]["precision"] < 0.5
    assert (rows["all"]["documents"], rows["all"]["trained_on"]) == (2, "no")


def test_evaluate_does_not_score_a_caption_s_times_as_words(command):
    captions = "1\n00:00:01,000 --> 00:00:02,000\nShe went to the shop. It was shut.\n"
    assert "not a .txt file" in command("evaluate", captions, file="a.srt", status=1)
    assert "trained_on" in command("evaluate", TALK, file="a.TXT")


def test_using_the_model_leaves_no_telemetry_in_the_home_folder(tmp_path):
    environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path)}
    subprocess.run(
        ["cesura", "segment", "-"], input=b"the boy fell and he cried", env=environment, check=True
    )
    assert not list(tmp_path.iterdir())
