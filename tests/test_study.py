import json
import os
import shutil
import signal
import subprocess
import time

import numpy as np
import pytest
import soundfile
from filelock import FileLock

import cesura
from cesura.errors import CesuraError
from cesura.study import batch, recording
from cesura.study.check import plan_study
from cesura.study.claim import claim
from cesura.study.settings import Settings, with_remembered
from studying import STORY, Study, read_rows

DIALOGUE = "INV: tell me what you see in the picture.\nPAR: " + STORY


@pytest.fixture
def study(tmp_path):
    return Study(tmp_path)


def bare(text):
    return text.replace(".", "").replace(",", "").lower()


def command(study, *options):
    return ["cesura", "process", study.source, "--out", study.out, *options]


def test_the_command_gives_every_file_and_goes_on_past_bad_recordings(tmp_path, sample):
    (tmp_path / "my {study} $(x) 'é'").mkdir()
    study = Study(tmp_path / "my {study} $(x) 'é'")
    audio, text = (sample / "en/01.ogg").read_bytes(), (sample / "en/01.txt").read_text()
    for name, content in {
        "007 {a}.OGG": audio,
        "007 {a}.txt": bare(text),
        "._007 {a}.OGG": b"litter",
        "truncated.ogg": audio[:9000],
        "truncated.txt": text,
        "wrong.ogg": audio,
        "wrong.txt": (sample / "en/05.txt").read_text(),
        "silent.txt": text,
        "blank.txt": "",
        "=cmd.txt": f"=cmd {STORY}",
    }.items():
        study.add(name, content)
    soundfile.write(study.source / "silent.wav", np.zeros(16000), 16000)
    finished = subprocess.run(command(study), capture_output=True, text=True)
    assert finished.returncode == 1, finished.stderr

    before_the_work = finished.stdout.partition("Done:")[0]
    assert "is truncated" in before_the_work and "has no words" in before_the_work
    status = study.status
    for name, cause in {
        "truncated": "truncated",
        "wrong": "Mismatch",
        "silent": "silent",
        "blank": "no words",
    }.items():
        assert status[name]["status"] == "failed" and cause in status[name]["message"]
    assert status["'=cmd"]["status"] == "text_only" and study.words("=cmd")[0]["word"] == "'=cmd"
    heard = status["007 {a}"]
    assert (heard["features"], heard["boundaries"]) == ("audio", "model") and heard["aligner"]
    assert float(heard["timed_share"]) > 0.95
    names = {
        "words.csv",
        "vowels.csv",
        "sentences.txt",
        *(f"007 {{a}}.{s}" for s in ("TextGrid", "cha", "srt", "vtt")),
    }
    assert names <= {file.name for file in study.file("007 {a}", "").iterdir()}
    for suffix in ("TextGrid", "cha", "srt", "vtt"):
        back = cesura.read(study.file("007 {a}", f"007 {{a}}.{suffix}"))
        assert [word.text for word in back.words] == bare(text).split()

    (row,) = (row for row in study.measures if row["id"] == "007 {a}")
    assert 120 < float(row["speech_rate"]) < float(row["articulation_rate"]) < 300
    assert 70 < float(row["f0_median_hz"]) < 130 and 0.15 < float(row["pos_noun"]) < 0.35
    methods = json.loads((study.out / "methods.json").read_text())
    assert set(methods["models"]) == {"text", "aligner-en"} and methods["settings"]["pause_seconds"] == 0.25


def test_python_and_snakemake_run_the_same_job(study, workflow):
    study.add("a.txt", DIALOGUE)
    study.add("b.txt", STORY)
    result = cesura.process(study.source, study.out, cores=1)
    assert result.failed == [] and list(result.measures["words"]) == [8, 33, 33]
    studies = {"mine": {"source": "in", "out": "other", "batches": 2}}
    workflow.run("studies", studies=studies)
    assert read_rows(workflow.folder / "other/measures.csv") == study.measures
    study.add("c.txt", "")
    assert "c.txt has no words" in workflow.error("studies", studies=studies)


def test_the_examiner_is_not_the_participant_and_the_sheet_s_columns_arrive(study):
    study.add("a.txt", DIALOGUE)
    sheet = study.add("sheet.csv", "Transcript;Participant;Group;Age;Words;Z\n\na.txt;007;mci;71;x;-1,5\n")
    study.run(source=sheet)
    examiner, participant = study.measures
    assert (examiner["role"], examiner["participant"], examiner["words"]) == ("other", "", "8")
    cells = [participant[name] for name in ("participant", "group", "Age", "sheet_Words", "Z", "words")]
    assert cells == ["007", "mci", "71", "x", "-1.5", "33"]


def test_a_person_s_boundaries_are_kept_unless_the_study_is_resegmented(study):
    study.add("a.txt", "The old. Man went to. The market he bought. Some bread and a fish.")
    study.run()
    assert study.ends("a") == {1, 4, 8, 13} and study.status["a"]["boundaries"] == "person"
    study.run(resegment=True)
    assert not study.ends("a") & {1, 4} and study.status["a"]["boundaries"] == "model"


def test_a_boundary_that_a_pause_decided_classes_no_pause(study):
    gaps = np.random.default_rng(1).choice([0.02, 1.5], 33, p=[0.8, 0.2])
    starts = np.r_[0, np.cumsum(gaps + 0.3)]
    study.add(
        "a.ctm",
        "".join(f"a 1 {start:.2f} 0.3 {w}\n" for start, w in zip(starts, STORY.split(), strict=False)),
    )
    study.add("b.txt", STORY)
    study.run()
    long = set(np.flatnonzero(gaps[:-1] > 1))
    timed = study.measures[0]
    assert (int(timed["pauses_between"]), int(timed["pauses_within"])) == (
        len(long & study.ends("b")),
        len(long - study.ends("b")),
    )
    assert (timed["speaker"], timed["role"], timed["participant"], timed["fillers"]) == (
        "unknown",
        "unknown",
        "",
        "",
    )


def test_a_new_recording_is_the_only_work_and_changes_no_other(study):
    study.add("a/01.txt", STORY)
    study.run()
    before, rows = study.snapshot("01"), study.measures
    study.add("b/01.txt", DIALOGUE)
    (added,) = study.run()
    assert added != "01" and study.snapshot("01") == before
    assert [row for row in study.measures if row["id"] == "01"] == rows


def test_a_deleted_result_comes_back_and_a_removed_recording_leaves_the_tables(study):
    study.add("a.txt", STORY)
    removed = study.add("b.txt", STORY)
    study.run()
    study.file("a", "words.csv").unlink()
    removed.unlink()
    assert study.run() == ["a"] and study.words("a")
    assert list(study.status) == ["a"] and study.file("b", "sentences.txt").is_file()


def test_a_folder_with_the_user_s_files_is_shared_or_refused(study, tmp_path):
    study.add("a.txt", STORY)
    study.out.mkdir()
    (study.out / "measures.csv").write_text("mine")
    with pytest.raises(CesuraError, match=r"already holds measures\.csv"):
        cesura.process(study.source, study.out)
    (study.out / "measures.csv").rename(study.out / "notes.csv")
    study.run()
    assert (study.out / "notes.csv").read_text() == "mine"


def test_a_second_run_on_the_same_folder_is_refused(study):
    study.add("a.txt", STORY)
    claim(study.out)
    with FileLock(study.out / ".cesura/run.lock"):
        finished = subprocess.run(command(study), capture_output=True, text=True)
    assert finished.returncode == 1 and "Another run" in finished.stderr


def test_the_check_alone_writes_nothing(study):
    study.add("a.txt", "")
    study.add("b.txt", "xyz")
    finished = subprocess.run(command(study, "--check"), capture_output=True, text=True)
    assert finished.returncode == 1 and "2 cannot be processed" in finished.stdout
    assert not study.out.exists()


def test_a_killed_run_resumes_to_the_same_results(study):
    for number in range(12):
        study.add(f"{number}.txt", f"{STORY} " * (number + 1))
    running = subprocess.Popen(
        command(study, "--cores", "1"), start_new_session=True, stdout=subprocess.DEVNULL
    )
    while not any(study.out.glob("recordings/*/words.csv")) and running.poll() is None:
        time.sleep(0.005)
    os.killpg(running.pid, signal.SIGKILL)
    running.wait()
    subprocess.run(command(study), check=True, capture_output=True)
    resumed = study.measures
    assert not list(study.out.glob("**/edited")) + list(study.out.glob("**/corrections.json"))
    shutil.rmtree(study.out)
    study.run()
    assert resumed == study.measures


def test_a_full_disk_fails_the_recording_and_the_rerun_mends_it(study):
    study.add("a.txt", STORY)
    study.add("b.txt", f"{STORY} " * 40)
    study.run()
    expected = study.measures
    shutil.rmtree(study.out / "recordings")
    # A limit on the size of files fails writes as a full disk does.
    limited = ["bash", "-c", 'ulimit -f 100; exec "$@"', "bash", *command(study)]
    assert subprocess.run(limited, capture_output=True).returncode == 1
    assert [row["status"] for row in study.status.values()] == ["text_only", "failed"]
    assert study.run() == ["b"] and study.measures == expected


def kill_on_b(task, settings, models):
    if task.entry.id == "b":
        os.kill(os.getpid(), signal.SIGKILL)
    return recording.process_recording(task, settings, models)


def test_a_recording_that_kills_its_process_stops_no_other(study, monkeypatch):
    for name in "abc":
        study.add(f"{name}.txt", STORY)
    claim(study.out)
    monkeypatch.setattr(batch, "process_recording", kill_on_b)
    failures = batch.process_batch(plan_study(Settings(study.source, study.out)), 0, 1, cores=2)
    assert list(failures) == ["b"] and study.words("a") and study.words("c")


def test_options_are_remembered(study):
    study.add("a.txt", f"D: what did you see\nP: {STORY}")
    study.run(speaker="P", pause_seconds=0.7)
    chosen = with_remembered({"out": study.out, "speaker": None, "mattr_words": 20})
    assert (chosen["speaker"], chosen["pause_seconds"], chosen["mattr_words"]) == ("P", 0.7, 20)
