"""The default target on the sample, with the real MFA, Praat, spaCy and Keras."""

import json
import re
import shutil
from collections import Counter
from urllib.request import urlopen

import numpy as np
import pandas as pd
import pytest
from matplotlib.image import imread
from sklearn.metrics import precision_recall_fscore_support

from cesura.boundaries.neural import score_with_saved_networks
from cesura.boundaries.words import read_words
from cesura.features.vectors import read_vectors
from cesura.files import read_table

TEXT_MODEL = "datasets/sample_pt/models/rcnn-embeddings+pos"


@pytest.fixture
def results(demo):
    return demo.results / "demo"


def rules(jobs):
    return {job.split("/")[0] for job in jobs}


def test_table3_measures_the_papers_rows_and_the_pause_threshold(results):
    table = pd.read_csv(results / "table3.csv").set_index(["dataset", "system"])
    for dataset in ("sample_pt", "sample_en"):
        rows = table.loc[dataset]
        assert list(rows.index) == [
            *["baseline", "pos", "prosody", "embeddings", "pos+prosody", "embeddings+pos"],
            *["embeddings+prosody", "all", "pause_threshold", "all_joint"],
        ]
        assert (rows["f1"].drop("baseline") > rows.at["baseline", "f1"]).all()
        assert rows.at["all", "f1"] > rows.at["embeddings+pos", "f1"]
    assert table["f1"].between(table["f1_low"], table["f1_high"]).all()
    assert table["note"].str.contains("not a result").all()


def test_a_tables_figures_follow_from_the_kept_predictions(results):
    words = pd.read_csv(results / "datasets/sample_en/systems/rcnn-embeddings+pos+prosody/predictions.csv")
    row = pd.read_csv(results / "table3.csv").query("dataset == 'sample_en' and system == 'all'").iloc[0]
    expected = precision_recall_fscore_support(words["boundary"], words["predicted"], average="binary")[:3]
    assert list(row[["precision", "recall", "f1"]]) == pytest.approx(expected, abs=1e-4)
    assert len(words) == row["words"] == len(pd.read_csv(results / "corpora/sample_en/text/words.csv"))


def test_the_other_tables_are_measured_too(results):
    systems = {"table4": {"crf", "mlp", "rnn", "cnn", "rcnn"}, "table5": {"trained_on_sample_pt"}}
    for name, expected in systems.items():
        f1 = pd.read_csv(results / f"{name}.csv").set_index("system")["f1"]
        assert (f1[list(expected)] > f1["baseline"]).all()
    importance = pd.read_csv(results / "importance.csv")
    assert importance.groupby("protocol")["runs"].max().to_dict() == {
        "random": 3,
        "conversation_folds": 1,
        "held_out": 1,
    }
    assert len(importance) == 12
    assert (importance["concordance"] > 0.3).all()
    matrix = pd.read_csv(results / "importance/confusion/random-lstm_crf.csv", index_col="true").dropna()
    assert matrix.sum(axis=1).to_numpy() == pytest.approx(1, abs=1e-3)


def test_every_word_of_the_sample_is_aligned(results):
    for name in ("sample_pt", "sample_en"):
        assert pd.read_csv(results / f"corpora/{name}/alignment_scores.csv").at[0, "share_aligned"] >= 0.99


def test_each_folds_saved_network_gives_its_kept_probabilities(results):
    corpus = results / "corpora/sample_pt"
    words = read_words(corpus / "text", corpus / "tags.csv")
    scores = score_with_saved_networks(results / TEXT_MODEL, words, read_vectors(corpus / "vectors.csv"))
    kept = read_table(results / TEXT_MODEL / "probabilities.csv", text=["recording"])
    assert sorted(scores) == [1, 2, 3]
    for fold, rows in kept.groupby("fold"):
        both = rows.merge(words.assign(again=scores[fold]), on=["recording", "position"])
        np.testing.assert_allclose(both["again"], both["probability"], atol=1e-5)
    curve = pd.read_csv(results / TEXT_MODEL / "learning_curve.csv")
    assert list(curve.query("kept == 1").index) == list(curve.groupby("fold")["tuning_score"].idxmax())


def test_an_utterance_of_the_corpus_can_be_drawn(demo, results):
    demo.run("results/demo/importance/pictures/3-2.png")
    assert imread(results / "importance/pictures/3-2.png").std() > 0
    assert "nor an utterance, such as" in demo.error("results/demo/importance/pictures/3-99.png")


def report_of(demo, *targets):
    """Each item of Snakemake's report, by its path."""
    demo.run(*targets, "--report", "report.html")
    text = (demo.folder / "report.html").read_text()
    assert not re.search(r"<(script|link|img)\b[^>]*\b(src|href)=.?https?:", text)
    return json.loads(re.search(r'<script id="results">\s*var results = (.*);', text)[1])


def test_the_report_has_every_table_and_figure_with_a_caption(demo, results):
    items = report_of(demo)
    kinds = Counter(item["labels"]["Item"].partition(",")[0] for item in items.values())
    assert kinds == {
        "1. The table": 4,
        "2. The table as CSV": 4,
        "3. Learning curves": 7,
        "4. Confusion": 7,
        "5. Words": 1,
        # The α curves, which are named for their data set.
        "sample_pt": 6,
        "sample_en": 3,
    }
    for path, item in items.items():
        assert "not a result" in item["caption"] and "system-message" not in item["caption"]
        assert item["data_uri"].startswith("data:")
        assert urlopen(item["data_uri"]).read() == (demo.folder / path).read_bytes()
        assert item["mime_type"] != "image/png" or imread(demo.folder / path).std() > 0
    for name in ("table3", "table4", "table5", "importance"):
        shown = re.findall(r"<td><b>(.*?)</b>", (results / f"{name}.html").read_text())
        figures = pd.read_csv(results / f"{name}.csv").filter(["f1", "rms", "concordance"])
        assert list(map(float, shown)) == pytest.approx(figures.to_numpy().ravel(), abs=6e-4)


def test_the_report_of_one_target_shows_only_what_it_built(demo):
    assert set(report_of(demo, "results/demo/table5.csv")) == {
        "results/demo/table5.html",
        "results/demo/table5.csv",
        "results/demo/table5.figures/learning_curves/on_sample_pt.png",
        "results/demo/table5.figures/confusion/on_sample_pt_retold.png",
    }


def test_progress_is_shown_and_logs_hold_no_transcript_text(demo, results, sample):
    assert "train_model/sample_pt/rcnn-pos: fold 3 trained" in demo.output
    logs = " ".join(path.read_text() for path in results.glob("logs/**/*.log")).lower()
    words = set(re.findall(r"\w{7,}", (sample / "pt/01.txt").read_text().lower()))
    assert words
    assert not words & set(re.findall(r"\w+", logs))


def test_a_second_run_does_nothing(demo):
    assert "Nothing to be done" in demo.run()


def test_a_changed_setting_reruns_only_what_depends_on_it(demo):
    assert rules(demo.pending(alpha_step=0.1)) == {"search_alpha", "transfer_models", "write_table"}
    assert demo.pending(crf={"l2": 2}) == {
        "train_model/sample_pt/crf-words+pos+prosody",
        "search_alpha/sample_pt/crf-words+pos+prosody",
        "write_table/table4",
    }
    assert not any(
        job.startswith("train_model") and "pos" not in job
        for job in demo.pending(networks={"tag_dimensions": 4})
    )
    prosodic = demo.pending(networks={"prosodic": {"filters": 4}})
    assert all(job.endswith(("prosody", "table3", "table4")) for job in prosodic)
    assert "train_model/sample_en/rcnn-prosody" in prosodic
    assert rules(demo.pending(importance={"network": {"dropout": 0.1}})) == {
        "train_importance",
        "write_importance_table",
        "draw_text",
    }
    realigned = demo.pending(alignment={"training_minutes": 2})
    assert "measure_prosody/sample_pt" in realigned
    assert "train_model/sample_pt/rcnn-embeddings" not in realigned


def test_the_same_seed_gives_the_same_model_and_another_seed_does_not(workflow, results):
    def probabilities(seed):
        workflow.run(f"results/demo/{TEXT_MODEL}", seed=seed)
        return (workflow.results / "demo" / TEXT_MODEL / "probabilities.csv").read_bytes()

    assert probabilities(1) == (results / TEXT_MODEL / "probabilities.csv").read_bytes() != probabilities(2)


def test_moving_the_punctuation_leaves_every_feature_identical(workflow, results, sample):
    moved = shutil.copytree(sample / "pt", workflow.folder / "moved")
    for path in moved.glob("*.txt"):
        words = re.sub(r"[.,;:!?]", "", path.read_text()).lower().split()
        sentences = [" ".join(words[start : start + 4]).capitalize() for start in range(0, len(words), 4)]
        path.write_text("!\n".join(sentences) + ".")
    features = ["tags.csv", "vectors.csv", "prosody/words.csv", "prosody/vowels.csv"]
    corpora = {"moved": {"folder": "moved", "language": "pt"}}
    workflow.run(*(f"results/moved/corpora/moved/{name}" for name in features), corpora=corpora)

    def both(name):
        folders = results / "corpora/sample_pt", workflow.results / "moved/corpora/moved"
        return [pd.read_csv(folder / name).drop(columns="word", errors="ignore") for folder in folders]

    before, after = both("text/words.csv")
    assert (before["boundary"] != after["boundary"]).sum() > 100
    for name in features:
        pd.testing.assert_frame_equal(*both(name), check_exact=True)


def test_a_pretrained_aligner_replaces_training(workflow, results, sample):
    trained = results / "corpora/sample_en"
    files = {"model": str(trained / "aligner.zip"), "dictionary": str(trained / "pronunciations.dict")}
    output = workflow.run(
        "results/own/corpora/own/alignment",
        corpora={"own": {"folder": str(sample / "en"), "language": "en"}},
        alignment={"pretrained": {"own": files}},
    )
    assert "train_aligner" not in output
    times = (workflow.results / "own/corpora/own/alignment/words.csv").read_text()
    assert times == (trained / "alignment/words.csv").read_text()
