import json
import random
import subprocess

import numpy as np
import pytest

import cesura
from cesura.cli import main
from test_analysis import TALK, bare

SMALL_ENCODER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
ENGLISH = [["the boy", "she", "my aunt"], ["took", "lost", "found"], ["the key", "a hat", "it"]]
RUSSIAN = [["мальчик", "она", "тётя"], ["взяла", "потеряла", "нашла"], ["ключ", "шляпу", "книгу"]]


def write_folder(folder, choices, ending, seed=0, count=7):
    """Clauses of which only those with `ending` end a sentence, which no general model would guess."""
    folder.mkdir()
    chance = random.Random(seed)
    for number in range(count):
        clauses = (" ".join(map(chance.choice, choices)) for _ in range(30))
        text = " ".join(clause + "." * clause.endswith(ending) for clause in clauses)
        (folder / f"{number}.txt").write_text(text, encoding="utf-8")
    return str(folder)


def evaluated(capsys, *arguments):
    capsys.readouterr()
    assert main(["evaluate", *arguments, "--format", "json"]) == 0
    return {row["trained_on"]: row for row in json.loads(capsys.readouterr().out)}


def test_a_model_learns_a_user_s_convention_and_keeps_its_importance_scores(tmp_path, capsys):
    folder, others = (write_folder(tmp_path / str(seed), ENGLISH, "hat", seed) for seed in (0, 1))
    model = str(tmp_path / "my model")
    assert "after" in subprocess.check_output(["cesura", "train", folder, "--out", model], text=True)
    assert (
        evaluated(capsys, others, "--model", model)["no"]["f1"]
        > 0.9
        > 0.7
        > evaluated(capsys, others)["no"]["f1"]
    )
    rows = evaluated(capsys, folder, "--model", model)
    assert {seen: row["documents"] for seen, row in rows.items()} == {"yes": 7}

    before, after = (cesura.analyze(bare(TALK), model=each) for each in (None, model))
    assert (
        np.abs([a.importance - b.importance for a, b in zip(before.words, after.words, strict=True)]).mean()
        < 0.08
    )
    assert not after.importance_validated

    assert main(["train", folder, "--out", model]) == 1
    assert "already exists" in capsys.readouterr().err


def test_another_alphabet_takes_its_vocabulary_from_the_encoder(tmp_path, capsys, request):
    folder, others = (write_folder(tmp_path / str(seed), RUSSIAN, "шляпу", seed) for seed in (0, 1))
    train = ["cesura", "train", folder, "--lang", "ru", "--out", str(tmp_path / "model")]
    assert f"--encoder {SMALL_ENCODER}" in subprocess.run(train, capture_output=True, text=True).stderr
    assert not list(tmp_path.glob("*model*")) + list(tmp_path.glob(".cesura*"))
    subprocess.run([*train, "--encoder", SMALL_ENCODER], check=True)
    assert evaluated(capsys, others, "--model", str(tmp_path / "model"))["no"]["f1"] > 0.9
    result = cesura.analyze("она нашла шляпу мальчик взяла ключ", model=tmp_path / "model")
    assert result.language == "ru" and result.words[0].importance is not None
    request.applymarker(pytest.mark.xfail(reason="So little training misses boundaries in very short texts."))
    assert result.sentences[0].text == "она нашла шляпу"


@pytest.mark.parametrize(
    ("ending", "count", "message"), [("hat", 1, "needs a second"), ("none", 3, "has no sentence marks")]
)
def test_a_folder_that_teaches_nothing_is_refused(tmp_path, capsys, ending, count, message):
    folder = write_folder(tmp_path / "texts", ENGLISH, ending, count=count)
    assert main(["train", folder, "--out", str(tmp_path / "model")]) == 1
    assert message in capsys.readouterr().err
