import re

import pytest
from snakemake.utils import update_config

from cesura.errors import CesuraError
from cesura.plan.rows import table_rows
from cesura.plan.settings import check_settings
from cesura.plan.studies import PAPERS, plan_studies


@pytest.fixture
def plan(default_settings, sample):
    def run(**changes):
        update_config(default_settings, changes)
        check_settings(default_settings, sample.parent / "workflow/schemas/config.schema.yaml")
        return plan_studies(default_settings, sample)

    return run


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"sed": 1}, "sed: there is no such setting. Did you mean seed?"),
        ({"seed": "one"}, "seed: 'one' is not of type 'integer'"),
        ({"folds": {"count": 1}}, "folds.count: 1 is less than"),
        ({"folds": {"count": 5.0}}, "folds.count: 5.0 is not"),
        ({"folds": None}, "folds: None is not"),
        ({"alpha_step": float("nan")}, "alpha_step: nan is not"),
        ({"networks": {"learning_rate": "0,01"}}, "networks.learning_rate: '0,01' is not a number"),
        ({"embeddings": {"files": {"pt": "absent.txt"}}}, "absent.txt is not a file"),
        ({"corpora": {"own": {"folder": "absent", "language": "pt"}}}, "corpora.own.folder: "),
        ({"corpora": {"own": {"folder": ".", "language": "fr"}}}, "corpora.own.language: 'fr' is not one of"),
        ({"corpora": {"own": {"folder": "."}}}, "corpora.own.language: is missing"),
        ({"corpora": {"own": {"folder": ".", "participant": "(P"}}}, "own.participant: is not a regular"),
        ({"corpora": {"own": {"scores": __file__, "held_out": [8]}}}, "own.held_out.0: must be in quotes"),
        ({"corpora": {"../up": {"folder": ".", "language": "pt"}}}, "corpora.../up: must be a name"),
        ({"alignment": {"pretrained": {"constitution": {"model": __file__}}}}, "dictionary: is missing"),
        ({"alignment": {"pretrained": {"x": {"dictionary": __file__}}}}, "alignment.pretrained.x: no corpus"),
    ],
)
def test_a_wrong_setting_is_named(plan, changes, message):
    with pytest.raises(CesuraError, match=re.escape(message)):
        plan(**changes)


def test_a_setting_that_was_deleted_is_named(plan, default_settings):
    del default_settings["networks"]["epochs"]
    with pytest.raises(CesuraError, match=r"networks\.epochs: is missing"):
        plan()


def test_all_wrong_settings_are_named_at_once(plan):
    with pytest.raises(CesuraError, match=r"(?s)seed:.*crf\.l2:"):
        plan(seed=-1, crf={"l2": -1})


@pytest.mark.parametrize("name", ["demo", "Corpora", "cinderella"])
def test_a_corpus_cannot_take_the_place_of_other_results(plan, tmp_path, name):
    with pytest.raises(CesuraError, match="Cesura uses this name"):
        plan(corpora={name: {"folder": str(tmp_path), "language": "pt"}})


def test_cinderellas_prosody_cells_are_empty_with_the_reason_until_there_is_audio(plan, tmp_path):
    rows = table_rows(PAPERS, plan()[PAPERS], "table3")
    empty = [row for row in rows if row["predictions"] is None]
    assert (len(rows), len(empty)) == (40, 12)
    assert all("audio is not public" in row["notes"][0] for row in empty)
    assert all(row["paper_f1"] for row in rows if row["system"] not in ("pause_threshold", "all_joint"))
    rows = table_rows(PAPERS, plan(cinderella_audio=str(tmp_path))[PAPERS], "table3")
    assert all(row["predictions"] for row in rows)


def test_table5_says_how_its_data_differ_from_the_papers(plan):
    rows = {(row["dataset"], row["system"]): row for row in table_rows(PAPERS, plan()[PAPERS], "table5")}
    note = " ".join(rows["dog_mci", "trained_on_cinderella"]["notes"])
    assert "Text only" in note
    assert "larger than the paper's" in note


def test_a_transcript_without_audio_leaves_a_text_only_table4_and_is_named(plan, tmp_path):
    for name in ("a.txt", "a.wav", "b.txt"):
        (tmp_path / name).touch()
    study = plan(corpora={"own": {"folder": str(tmp_path), "language": "pt"}})["results/own"]
    row = table_rows("results/own", study, "table4")[-1]
    assert row["predictions"].endswith("rcnn-embeddings+pos")
    assert row["notes"] == ["Text only.", "There is no audio for b.txt."]
