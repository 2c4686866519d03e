"""The encoders' rules on small stand-ins for the public corpora, with one layer of the real small encoder."""

import random
import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import cesura
from cesura.corpus import WORD_KEY, write_corpus
from cesura.encoder.graph import read_graph, write_graph
from cesura.evaluation.benchmarks import write_benchmarks
from cesura.files import read_table, write_table
from cesura.model.session import GRAPH, VOCABULARY
from cesura.model.trained import BUNDLED_MODEL
from cesura.plan.encoders import GENERAL, RELEASE, texts_of
from cesura.prosody.columns import FEATURE_COLUMNS
from cesura.transcript import Transcript, Word
from conftest import Workflow

PARTS = dict.fromkeys("ab", "training") | {"c": "tuning", "test2011": "test", "test2011asr": "test"}
GROUPS = {str(number): ("ctl", "mci", "ad")[number % 3] for number in range(9)}
CORPORA = {
    **dict.fromkeys(["mupe", "iwslt", "swda", "osce_text", "earnings22_text"], PARTS),
    **dict.fromkeys(["cinderella", "dog", "constitution", "osce", "earnings22"], GROUPS),
    "nurc": dict.fromkeys("ab", ""),
    "switchboard": dict.fromkeys(["2450", "3817", "4531", *"1234567"], ""),
}
SCHEDULES = {
    "general": {"steps": 20, "learning_rate": 0.002},
    "adapted": {"steps": 80, "learning_rate": 0.0007},
}
SETTINGS = {
    "folds": {"count": 2},
    "importance": {"seeds": 1},
    "encoders": {
        "benchmarked": ["best", "bundled"],
        "distil": True,
        "general_runs": 1,
        "precision": "float32",
        **dict.fromkeys(["best", "bundled"], SCHEDULES | {"batch_windows": 2}),
    },
}
RULES = """assign_folds split_utterances fit_importance_baseline apply_baseline train_teacher distil_encoder
read_texts calibrate_model predict_tests predict_with_word_cues assemble_model write_benchmarks"""


def transcript(corpus, name, group):
    chance, words, clock = random.Random(corpus + name), [], 0.0
    for sentence in range(25):
        for text in [*chance.choices(["ela", "viu", "the", "dog"], k=chance.randint(2, 6)), "fim"]:
            ends = text == "fim"
            document = f"{name}-{sentence}" if corpus == "switchboard" else name
            mark = chance.choice(".?") if ends else "," * (text == "viu")
            words.append(
                Word(text, "", ends, document, clock, clock + 0.3, 0.8 if text == "dog" else 0.2, mark)
            )
            clock += 0.3 + 0.6 * ends
    language = "pt" if corpus in ("mupe", "cinderella", "dog", "constitution", "nurc") else "en"
    return Transcript(name, language, tuple(words), name, group)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    workflow = Workflow(tmp_path_factory.mktemp("encoders"))
    for corpus, groups in CORPORA.items():
        folder = workflow.results / "corpora" / corpus
        write_corpus([transcript(corpus, *each) for each in groups.items()], folder / "text")
        words = read_table(folder / "text/words.csv", text=["recording"])
        prosody = words[[*WORD_KEY, "start", "end"]].assign(pause_after=0.6 * words["boundary"])
        write_table(prosody.assign(**dict.fromkeys(FEATURE_COLUMNS, 0.1)), folder / "prosody/words.csv")
    weights = read_graph(BUNDLED_MODEL / GRAPH)
    arrays = {
        name: array for name, array in weights.arrays.items() if not name[0].isdigit() or name[:2] == "0."
    }
    arrays["head.kernel"] = np.zeros_like(arrays["head.kernel"])
    for size in ("best", "bundled"):
        folder = workflow.results / "encoders" / size / "pretrained/network"
        folder.mkdir(parents=True)
        write_graph(replace(weights, arrays=arrays), folder / GRAPH, quantise=False)
        (folder / VOCABULARY).write_bytes((BUNDLED_MODEL / VOCABULARY).read_bytes())
    targets = ["results/benchmarks.csv", "results/models/bundled", "results/models/best"]
    workflow.run(*targets, "--allowed-rules", *RULES.split(), **SETTINGS)
    return workflow.results


def test_the_table_has_every_figure_and_both_models_learned(built):
    table = pd.read_csv(built / "benchmarks.csv")
    assert table["f1"].notna().all() and table["f1_low"].notna().all()
    assert table["gain"].notna().equals((table["input"] != "text") & (table["system"] != "pause_threshold"))
    models = table[table["system"].isin(["best", "bundled"])]
    assert (models.loc[models["task"] == "boundaries", "f1"] > 0.9).all()
    assert (models.loc[models["task"] == "importance", "rms"] < 0.15).all()


@pytest.mark.parametrize("size", ["best", "bundled"])
def test_the_built_models_can_be_used(built, size):
    result = cesura.analyze("ela viu the dog fim the dog ela fim", lang="pt", model=built / "models" / size)
    assert [sentence.text for sentence in result.sentences] == ["ela viu the dog fim", "the dog ela fim"]


@pytest.mark.parametrize(
    "corpus", ["cinderella", "constitution", "switchboard", "nurc", "osce", "earnings22"]
)
def test_the_folds_test_each_word_once(built, corpus):
    tested = pd.concat(map(pd.read_csv, built.glob(f"encoders/bundled/fold*/predictions/{corpus}.csv")))
    assert len(tested) == len(pd.read_csv(built / f"corpora/{corpus}/text/words.csv"))
    assert not tested.duplicated(WORD_KEY).any()


def test_a_run_with_nothing_to_test_changes_no_figure(built, tmp_path):
    files = sorted(built.glob("encoders/bundled/fold*/predictions/nurc.csv"))
    (tmp_path / "empty.csv").write_text(files[0].read_text().splitlines()[0])
    row = {"task": "boundaries", "system": "bundled", "input": "times", "notes": []}
    rows = [row | {"files": files}, row | {"files": [*files, tmp_path / "empty.csv"]}]
    write_benchmarks(rows=rows, threshold=0.45, seed=1, table=tmp_path / "table.csv")
    _, first, second = (tmp_path / "table.csv").read_text().splitlines()
    assert first == second


def test_a_changed_test_text_changes_neither_the_teacher_nor_its_lessons(built, tmp_path):
    from cesura.encoder.fitting import Schedule
    from cesura.encoder.texts import Text
    from cesura.encoder.train import Training, train_teacher

    (fields,) = (text for text in texts_of("fold1") if text["name"] == "cinderella")
    folds = pd.read_csv(built.parent / fields["folds"], dtype=str)
    unseen = set(folds.loc[(folds["fold"] == "1") & (folds["part"] != "training"), "document"])
    for name, other in [("same", "cinderella"), ("changed", "dog")]:
        out = tmp_path / name
        write_corpus(
            [transcript(other if n in unseen else "cinderella", n, g) for n, g in GROUPS.items()], out
        )
        train_teacher(
            start=built / "encoders/best/general1/network",
            texts=[Text(**fields | {"corpus": out, "folds": built.parent / fields["folds"]})],
            training=Training(Schedule(3, 2, 0.001), 0.1, "float32", 10),
            lesson_windows=4,
            seed=1,
            threads=1,
            network=out,
            lessons=out / "lessons.npz",
            outputs=out,
        )
    for file, is_same in [(GRAPH, True), ("lessons.npz", True), ("cinderella.csv", False)]:
        assert (
            (tmp_path / "same" / file).read_bytes() == (tmp_path / "changed" / file).read_bytes()
        ) == is_same


def test_no_run_learns_from_the_corpora_that_are_only_tested():
    learned = {
        run: {t["name"] for t in texts_of(run) if t.get("share") or t.get("lesson_share")}
        for run in (GENERAL, RELEASE)
    }
    assert not learned[RELEASE] & {"dog", "nurc", "osce", "earnings22"}
    assert not learned[GENERAL] & {"cinderella", "constitution", "switchboard"}


def test_by_default_the_bundled_model_learns_from_the_labels_and_the_best_one_is_not_run(built, workflow):
    workflow.results.mkdir()
    for name in ("corpora", "encoders/bundled/pretrained"):
        shutil.copytree(built / name, workflow.results / name)
    assert not {
        job for job in workflow.pending("results/benchmarks.csv") if "teacher" in job or "best" in job
    }
    settings = {"general_runs": 1, "precision": "float32", "bundled": SCHEDULES | {"batch_windows": 2}}
    workflow.run(
        "results/models/bundled", "--allowed-rules", "fine_tune_encoder", *RULES.split(), encoders=settings
    )
    result = cesura.analyze("ela viu fim the dog fim", lang="pt", model=workflow.results / "models/bundled")
    assert [sentence.text for sentence in result.sentences] == ["ela viu fim", "the dog fim"]
