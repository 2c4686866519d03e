import shutil

import pytest

from cesura.cli import main
from cesura.commands import doctor
from cesura.hearing import default_aligner


@pytest.fixture
def run(monkeypatch, capsys):
    """The command, on the named parts only."""

    def only(*names):
        chosen = [part for part in doctor.parts() if part.name in names]
        monkeypatch.setattr(doctor, "parts", lambda: chosen)
        return main(["doctor"]), capsys.readouterr().out

    return only


@pytest.mark.parametrize(
    "part", [part for part in doctor.parts() if part.name != "Whisper"], ids=lambda p: p.name
)
def test_each_part_of_the_full_environment_works(part):
    state, lines = doctor.examine(part)
    assert state == doctor.WORKS, lines


def test_missing_parts_are_explained_and_are_no_failure(run, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("CESURA_MODELS", str(tmp_path))
    status, printed = run("ffmpeg", "Whisper")
    assert status == 0
    for words in ["Needed for M4A", "cesura models download whisper", "0 part(s) work, 2 missing, 0 broken"]:
        assert words in printed


def test_damaged_aligner_is_a_failure_and_the_rest_is_still_tried(run, monkeypatch, tmp_path):
    monkeypatch.setenv("CESURA_MODELS", str(tmp_path))
    shutil.copytree(default_aligner("en"), tmp_path / "aligner-en")
    (tmp_path / "aligner-en/aligner.json").write_text("{")
    status, printed = run("aligner en", "Praat")
    assert status == 1
    assert "aligner.json is missing or damaged" in printed
    assert "1 part(s) work, 0 missing, 1 broken" in printed


def test_library_that_crashes_is_reported(monkeypatch, tmp_path):
    (tmp_path / "parselmouth.py").write_text("import os; os.abort()")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    (praat,) = (part for part in doctor.parts() if part.name == "Praat")
    state, lines = doctor.examine(praat)
    assert (state, lines[0]) == (doctor.BROKEN, "It crashed (signal 6).")
