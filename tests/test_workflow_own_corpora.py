"""Users' own corpora and mistakes, through snakemake."""

import os
import shutil

import pandas as pd

QUICK = {"folds": {"count": 2}, "networks": {"epochs": 1, "window_words": 8, "recurrent_units": 4}}


def own(folder, **more):
    return {"own": {"folder": str(folder), "language": "en", **more}}


def test_a_text_corpus_in_groups_gets_table3_with_reasons_for_its_empty_cells(workflow, sample):
    folder = workflow.folder / "my {study} $(x)"
    for number, path in enumerate(sorted(sample.glob("en/*.txt"))):
        group = folder / ("controls" if number % 2 else "patients")
        group.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, group / f"José's {{take}} {number}.txt")
    changes = QUICK | {"corpora": own(folder, groups={"ctl": "controls", "mci": "patients/*.txt"})}
    workflow.run("results/own/table3.csv", **changes)

    table = pd.read_csv(workflow.results / "own/table3.csv")
    measured = table["system"].isin(["baseline", "pos", "embeddings", "embeddings+pos"])
    assert set(table["dataset"]) == {"own_ctl", "own_mci"}
    assert (table.loc[measured, "documents"] == 5).all()
    assert table.loc[~measured, "f1"].isna().all()
    assert (table.loc[~measured, "note"] == "Not measured: The corpus has no audio.").all()

    assert not workflow.pending("results/own/table3.csv", **changes)
    restored = next(folder.glob("controls/*.txt"))
    restored.write_text("An older copy. It was restored from a backup.")
    os.utime(restored, (0, 0))
    assert "read_folder/own" in workflow.pending("results/own/table3.csv", **changes)


def test_a_broken_recording_is_named_and_finished_work_is_kept(workflow, sample):
    folder = shutil.copytree(sample / "en", workflow.folder / "stories")
    (folder / "04.ogg").write_bytes(b"not audio")
    workflow.run("results/own/corpora/own/tags.csv", corpora=own(folder))
    output = workflow.error("results/own/corpora/own/alignment", corpora=own(folder))
    assert "04.ogg" in output
    shutil.copy(sample / "en/04.ogg", folder)
    pending = workflow.pending("results/own/table3.csv", corpora=own(folder))
    assert "check_recordings/own" in pending
    assert not pending & {"read_folder/own", "tag_words/own"}


def test_a_wrong_setting_stops_before_any_work(workflow):
    output = workflow.error(networks={"epocs": 3})
    assert "networks.epocs: there is no such setting. Did you mean epochs?" in output
    assert "Traceback" not in output
    assert not workflow.results.exists()


def test_a_missing_corpus_says_where_to_get_it(workflow):
    output = workflow.error("results/corpora/cinderella/text")
    assert "nilc-nlp/DNLT-BP" in output
    assert "The sample needs no download" in output


def test_tables_4_and_5_train_no_rcnn_that_table3_has_not(workflow):
    more = workflow.pending("results/table4.csv", "results/table5.csv") - workflow.pending(
        "results/table3.csv"
    )
    assert "train_model/constitution_l/cnn-prosody" in more
    assert not [job for job in more if job.startswith("train_model") and "rcnn" in job]


def test_cinderellas_audio_adds_its_prosodic_models(workflow, sample):
    job = "train_model/cinderella_mci/rcnn-prosody"
    assert job not in workflow.pending("results/table3.csv")
    assert job in workflow.pending("results/table3.csv", cinderella_audio=str(sample / "pt"))


def test_a_vector_file_that_is_replaced_by_an_older_one_is_read_again(workflow):
    vectors, target = workflow.folder / "{my} glove.txt", "results/demo/corpora/sample_en/vectors.csv"
    changes = {"embeddings": {"files": {"en": str(vectors)}}}
    vectors.write_text("the 1 0 0\ngoat 0 1 0\n")
    workflow.run(target, **changes)
    vectors.write_text("the 0 0 1\ngoat 0 1 0\n")
    os.utime(vectors, (0, 0))
    assert workflow.pending(target, **changes) == {"look_up_vectors/sample_en"}


def test_timit_is_aligned_with_the_model_named_for_librispeech(workflow):
    files = {"librispeech": {"model": __file__, "dictionary": __file__}}
    pending = workflow.pending("results/corpora/timit/alignment", alignment={"pretrained": files})
    assert "align_corpus/timit" in pending
    assert not pending & {"train_aligner/librispeech", "fetch_dictionary/en"}


def test_a_target_in_the_wrong_folder_is_pointed_to_the_right_one(workflow, sample):
    output = workflow.error("results/corpora/own/tags.csv", corpora=own(sample / "en"))
    assert "are in results/own/corpora/own/" in output
