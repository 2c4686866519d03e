import json
import shutil
from argparse import Namespace
from dataclasses import replace

import parselmouth
import pytest
from hypothesis import given
from hypothesis import strategies as st
from parselmouth.praat import call

from cesura.commands.labelled import read_labelled
from cesura.errors import CesuraError
from cesura.model.description import BUNDLED_MODEL, Description
from cesura.study.matching import carry_gaps, match_words
from studying import STORY, Study

WORDS = STORY.split()
OLD = WORDS.index("old")


@pytest.fixture
def study(tmp_path):
    study = Study(tmp_path)
    study.add("a.ctm", "".join(f"a 1 {place * 0.4:.1f} 0.3 {word}\n" for place, word in enumerate(WORDS)))
    study.add("b.txt", STORY)
    study.run()
    return study


def edit(file, old, new, encoding="utf-8"):
    text = file.read_text(encoding="utf-8")
    assert old in text
    file.write_text(text.replace(old, new, 1), encoding=encoding)


def eager_model(folder):
    """A model that would end a sentence at every word."""
    shutil.copytree(BUNDLED_MODEL, folder)
    replace(Description.read(folder), threshold=0.0).write(folder)
    return folder


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_lines_that_are_split_and_joined_become_corrections(study, encoding):
    before = study.ends("b")
    file = study.file("b", "sentences.txt")
    edit(file, "\n", " ")
    edit(file, "old ", "old\r\n\r\n", encoding)
    assert study.run() == ["b"]
    assert study.ends("b") == before - {min(before)} | {OLD}
    assert {study.words("b")[place]["boundary_source"] for place in (OLD, min(before))} == {"correction"}
    assert file.read_text().startswith("the old\nman")
    assert "*UNK:\tthe old ." in study.file("b", "b.cha").read_text()
    assert study.run() == []


def test_a_typed_full_stop_is_a_correction(study):
    before = study.ends("b")
    edit(study.file("b", "sentences.txt"), "old ", "old. ")
    study.run()
    assert study.ends("b") == before | {OLD}
    assert study.measures[1]["sentences"] == str(len(before) + 1)


def test_an_utterance_that_is_split_in_chat_is_a_correction(study):
    before = study.ends("b")
    edit(study.file("b", "b.cha"), "old ", "old .\n*UNK:\t")
    study.run()
    assert study.ends("b") == before | {OLD}


def test_boundaries_that_are_added_and_removed_in_praat_are_corrections(study):
    before, file = study.ends("a"), study.file("a", "a.TextGrid")
    grid = parselmouth.read(str(file))
    first = min(before)
    for time in (round(first * 0.4 + 0.3, 1), round(first * 0.4 + 0.4, 1)):
        call(grid, "Remove boundary at time", 1, time)
    call(grid, "Insert boundary", 1, OLD * 0.4 + 0.35)
    grid.save(str(file))
    study.run()
    assert study.ends("a") == before - {first} | {OLD}
    assert "Words were changed" not in study.status["a"]["message"]


def test_a_file_that_is_only_saved_again_corrects_nothing(study):
    parselmouth.read(str(file := study.file("a", "a.TextGrid"))).save_as_short_text_file(str(file))
    edit(study.file("a", "sentences.txt"), "\n", "\r\n")
    study.run()
    assert not study.file("a", "corrections.json").exists()


def test_a_corrected_recording_stays_as_it_was_left_under_another_model(study, tmp_path):
    edit(study.file("b", "sentences.txt"), "old ", "old\n")
    left = study.file("b", "sentences.txt").read_text()
    model = eager_model(tmp_path / "model")
    with pytest.raises(CesuraError, match="--update-models"):
        study.run(model=model)
    study.run()
    study.run(model=model, update_models=True, resegment=True)
    assert study.file("b", "sentences.txt").read_text() == left
    assert len(study.ends("a")) == len(WORDS)
    study.run()
    assert len(study.ends("a")) == len(WORDS), "The new model is frozen in its turn."


def test_a_correction_redoes_only_the_later_steps(study):
    (stage,) = study.file("b", ".cesura").glob("analysis-*")
    written = stage.stat().st_mtime_ns
    edit(study.file("b", "sentences.txt"), "old ", "old\n")
    study.run()
    assert stage.stat().st_mtime_ns == written and OLD in study.ends("b")


def test_corrections_follow_their_words_when_the_transcript_changes(study):
    edit(study.file("b", "sentences.txt"), "old ", "old\n")
    study.run()
    study.add("b.txt", f"well so {STORY.replace('old', 'olde')}")
    study.run()
    assert study.words("b")[OLD + 2]["boundary_source"] == "correction"

    study.add("b.txt", "it is another story and we have not got it with us")
    study.run()
    assert "1 correction(s)" in study.status["b"]["message"]
    study.add("b.txt", STORY)
    study.run()
    assert study.words("b")[OLD]["boundary_source"] == "correction"


def test_an_edit_outlasts_a_failed_run(study):
    edit(study.file("b", "sentences.txt"), "old ", "old\n")
    study.add("b.txt", "")
    study.run()
    assert study.status["b"]["status"] == "failed" and not study.file("b", "words.csv").exists()
    study.add("b.txt", STORY)
    study.run()
    assert OLD in study.ends("b")


def test_changes_that_are_not_boundaries_are_kept_and_reported(study):
    edit(study.file("b", "sentences.txt"), "bread", "cheese")
    edit(study.file("b", "words.csv"), "bread", "my note")
    edit(study.out / "measures.csv", "typed", "my note")
    study.run()
    assert "Words were changed in sentences.txt" in study.status["b"]["message"]
    kept = "".join(file.read_text() for file in study.out.glob("**/edited/*"))
    assert kept.count("cheese") == 1 and kept.count("my note") == 2


@pytest.mark.parametrize(
    ("name", "content"), [("a.TextGrid", "oops"), ("corrections.json", '{"format": 99}')]
)
def test_a_file_that_cannot_be_read_is_left_alone(study, name, content):
    study.file("a", name).write_text(content)
    study.run()
    assert study.status["a"]["status"] == "failed" and name in study.status["a"]["message"]
    assert study.file("a", name).read_text() == content


def test_corrections_in_format_1_are_read(study):
    version = {
        "words": WORDS,
        "boundaries": {"1": True, "2": None},
        "importance": {"x": {"0": 1}, "y": {"0": 0.5}},
    }
    study.file("b", "corrections.json").write_text(json.dumps({"format": 1, "versions": [version]}))
    study.run()
    assert 1 in study.ends("b") and study.words("b")[0]["importance"] == "0.75"


def test_corrected_recordings_can_be_trained_on_but_not_scored_against(study):
    options = Namespace(lang=None, other_speakers=None)
    edit(study.file("b", "sentences.txt"), "old ", "old\n")
    with pytest.raises(CesuraError, match="again first"):
        read_labelled(study.out, options, ["en"], to_train=True)
    study.run()
    (transcript,) = read_labelled(study.out, options, ["en"], to_train=True)
    assert {place for place, word in enumerate(transcript.words) if word.boundary} == study.ends("b")
    with pytest.raises(CesuraError, match="No recording"):
        read_labelled(study.out, options, ["en"])


@given(st.sets(st.integers(0, 29), max_size=10), st.integers(0, 28))
def test_a_gap_is_carried_to_the_last_word_before_it_that_is_left(deleted, gap):
    old = [f"w{place}" for place in range(30)]
    kept = [place for place in range(30) if place not in deleted]
    carried = carry_gaps({gap: True}, match_words(old, [old[place] for place in kept]))
    before = sum(place <= gap for place in kept)
    assert carried == ({before - 1: True} if 0 < before < len(kept) else {})


def test_an_editor_that_stays_open_loses_no_earlier_correction(study):
    before, file = study.ends("b"), study.file("b", "sentences.txt")
    first = file.read_text().replace("old ", "old. ")
    second = first.replace("some ", "some. ")
    some = WORDS.index("some")
    for text, added in [(first, {OLD}), (second, {OLD, some}), (second.replace("old.", "old"), {some})]:
        file.write_text(text)
        study.run()
        assert study.ends("b") == before | added


def test_praat_that_stays_open_loses_no_earlier_correction(study):
    before, file = study.ends("a"), study.file("a", "a.TextGrid")
    grid = parselmouth.read(str(file))
    for place in (OLD, WORDS.index("some")):
        call(grid, "Insert boundary", 1, place * 0.4 + 0.35)
        grid.save(str(file))
        study.run()
    assert study.ends("a") == before | {OLD, WORDS.index("some")}


def test_a_copy_without_the_hidden_folders_can_be_corrected(study):
    before = study.ends("b")
    for hidden in list(study.out.rglob(".cesura")):
        shutil.rmtree(hidden)
    edit(study.file("b", "sentences.txt"), "old ", "old\n")
    study.run()
    assert study.ends("b") == before | {OLD}


def test_lines_of_a_dialogue_are_joined_with_their_label(study):
    study.add("c.txt", "INV: what did he do?\nPAR: he went out. he bought a fish. he came home.")
    study.run()
    assert study.status["c"]["boundaries"] == "person"
    edit(study.file("c", "sentences.txt"), "out.\n", "out. ")
    study.run()
    assert study.ends("c") == {3, 10, 13} and "Words were" not in study.status["c"]["message"]


def test_a_namesake_from_another_folder_is_refused_and_a_moved_folder_is_not(study, tmp_path):
    other = shutil.copytree(study.source, tmp_path / "patients")
    (other / "b.txt").write_text(STORY.replace("bread", "milk"))
    with pytest.raises(CesuraError, match="would take their place"):
        study.run(source=other)
    study.run(source=study.source.rename(tmp_path / "moved"))
    assert list(study.status) == ["a", "b"]
