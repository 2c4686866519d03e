"""The pages and pictures that `snakemake --report` shows."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix

from cesura.boundaries.decisions import apply_baseline
from cesura.boundaries.figures import report_boundaries
from cesura.boundaries.metrics import confusion_counts
from cesura.evaluation.benchmark_figures import draw_encoder_curves
from cesura.evaluation.folds import hold_out
from cesura.evaluation.plots import draw_alpha_curves, draw_confusion, draw_learning_curves
from cesura.evaluation.report import write_results
from cesura.evaluation.table_page import write_page
from cesura.files import write_table


@pytest.fixture
def page_of(tmp_path):
    def write(*rows):
        rows = [{"dataset": "stories", "system": "rcnn", "notes": []} | row for row in rows]
        write_results(rows, list(pd.DataFrame(rows).columns.drop("notes")), tmp_path / "table.csv")
        write_page(tmp_path / "table.csv", [row["notes"] for row in rows], "Title", tmp_path / "page.html")
        return (tmp_path / "page.html").read_text()

    return write


def text_rows(page):
    rows = re.findall(r"<tr>(.*?)</tr>", page, re.S)
    return [" ".join(re.sub(r"<.*?>", " ", row).split()) for row in rows]


def dots(axes):
    return [tuple(line.get_xydata()[index]) for line in axes.lines for index in line.get_markevery()]


def test_a_page_has_the_papers_figure_beside_ours(page_of):
    page = page_of({"f1": 0.7512, "f1_low": 0.7, "f1_high": 0.81, "paper_f1": 0.69, "recall": 0.9})
    assert text_rows(page) == ["System 0 0.5 1 F1 Paper Recall", "rcnn 0.751 [0.700, 0.810] 0.69 0.900"]
    assert 'cx="75.1"' in page and 'class="published" d="M69.0 ' in page


def test_an_unmeasured_row_has_its_reason_and_no_number(page_of):
    page = page_of(
        {"f1": 0.0, "words": 1200, "notes": ["Our files differ."]},
        {"system": "prosody", "notes": ["There is no audio."]},
    )
    assert text_rows(page)[1:] == ["rcnn 0.000", "prosody 1 not measured"]
    assert "<p>Words: 1,200. Our files differ.</p>" in page
    assert "<ol><li>There is no audio.</li></ol>" in page
    assert page.count("<circle") == 1


def test_sizes_that_differ_are_given_by_row(page_of):
    page = page_of({"f1": 0.5, "words": 10}, {"f1": 0.6, "words": 20})
    assert text_rows(page)[1:] == ["rcnn 0.500 10", "rcnn 0.600 20"]


def test_commas_are_not_called_boundaries(page_of):
    assert "Commas: 7." in page_of({"task": "commas", "f1": 0.5, "boundaries": 7})


def test_names_stay_text_in_a_page(page_of):
    page = page_of({"dataset": "007", "f1": 0.5, "notes": ["There is no audio for <script>.txt."]})
    assert "<h2>007</h2>" in page
    assert "&lt;script&gt;.txt" in page and "<script" not in page


def test_learning_curves_have_a_panel_for_each_measure_and_mark_the_kept_epoch():
    network = pd.DataFrame(
        {"epoch": [1, 2, 1, 2], "loss": [4, 3, 2, 1], "score": [0.5, 0.6, 0.8, 0.7], "kept": [0, 1, 1, 0]}
    ).assign(run=list("aabb"))
    crf = pd.DataFrame({"iteration": [1, 2], "loss": [9, 8], "run": "b"})
    loss, score, only_loss = draw_learning_curves({"network": network, "crf": crf}, "Title").axes
    assert (score.get_ylabel(), dots(score)) == ("score", [(2, 0.6), (1, 0.8)])
    assert (only_loss.get_xlabel(), dots(only_loss)) == ("iteration", [])
    assert loss.lines[0].get_color() != loss.lines[1].get_color() == only_loss.lines[0].get_color()


def test_alpha_curves_mark_each_folds_choice():
    curves = pd.DataFrame(
        {"fold": [1, 1, 2, 2], "alpha": [0, 1] * 2, "tuning_f1": [0.2, 0.4, 0.9, 0.3], "chosen": [0, 1, 1, 0]}
    )
    assert dots(draw_alpha_curves(curves, "Title").axes[0]) == [(1, 0.4), (0, 0.9)]


def test_a_confusion_matrix_has_true_classes_in_rows():
    words = pd.DataFrame({"boundary": [0, 0, 0, 0, 1, 1], "predicted": [0, 1, 1, 1, 1, 1]})
    counts = confusion_counts(words)
    np.testing.assert_array_equal(counts, confusion_matrix(words["boundary"], words["predicted"]))
    (axes,) = draw_confusion({"rcnn": counts}, ["none", "boundary"], "Title").axes
    assert {text.get_position(): text.get_text() for text in axes.texts}[1, 0] == "75.0%\n3"


def test_a_class_that_no_word_has_is_left_empty():
    (axes,) = draw_confusion({"rcnn": np.array([[0, 0], [1, 1]])}, ["none", "boundary"], "Title").axes
    assert [text.get_position() for text in axes.texts] == [(0, 1), (1, 1)]


def test_a_table_with_an_adapted_model_and_an_unmeasured_row_gets_its_figures(corpus_of, tmp_path):
    corpus, folds = corpus_of(dict.fromkeys("abcd", "one two. three four.")), tmp_path / "folds.csv"
    hold_out(corpus=corpus, participants=["d"], tuning_share=0.3, seed=1, folds=folds)
    apply_baseline(corpus=corpus, folds=folds, system=tmp_path / "system")
    model = tmp_path / "ctl/models/encoder-words"
    write_table(pd.DataFrame({"step": [5, 10], "loss": [2, 1], "fold": 1}), model / "learning_curve.csv")
    rows = [
        {"dataset": "ctl", "system": "baseline", "predictions": tmp_path / "system", "notes": []},
        {"dataset": "mci", "system": "prosody", "predictions": None, "notes": ["There is no audio."]},
    ]
    outputs = {name: tmp_path / name for name in ("table", "page", "curves", "matrices")}
    report_boundaries(rows=rows, models=[model], title="Title", seed=1, **outputs)
    assert set(tmp_path.glob("*/*.png")) == {tmp_path / "curves/on_ctl.png", tmp_path / "matrices/on_ctl.png"}
    assert text_rows(outputs["page"].read_text())[1].startswith("baseline 0.667")
    assert "There is no audio." in outputs["page"].read_text()


def test_each_encoder_gets_a_picture_of_its_runs(tmp_path):
    networks = [tmp_path / run / "network" for run in ("best/general", "best/fold1", "bundled/fold1")]
    for network in networks:
        write_table(pd.DataFrame({"step": [5, 10], "loss": [2, 1]}), network / "learning_curve.csv")
    draw_encoder_curves(networks, "Title", tmp_path / "curves")
    assert sorted(path.name for path in (tmp_path / "curves").iterdir()) == ["best.png", "bundled.png"]
