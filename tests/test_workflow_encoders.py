"""The encoders' rules on small stand-ins for the public corpora, with one layer of the real small encoder."""

import random
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import cesura
from cesura.corpora.written import prepare_written
from cesura.corpus import WORD_KEY, write_corpus
from cesura.encoder.graph import read_graph, write_graph
from cesura.encoder.lessons import read_lessons, write_lessons
from cesura.encoder.texts import Text
from cesura.evaluation.benchmarks import write_benchmarks
from cesura.files import read_table, write_table
from cesura.model.session import GRAPH, VOCABULARY
from cesura.model.trained import BUNDLED_MODEL
from cesura.plan.encoders import GENERAL, PUNCTUATION, RELEASE, texts_of
from cesura.prosody.columns import FEATURE_COLUMNS
from cesura.transcript import Transcript, Word
from conftest import PROJECT, Workflow

PARTS = dict.fromkeys("ab", "training") | {"c": "tuning", "test2011": "test", "test2011asr": "test"}
GROUPS = {str(number): ("ctl", "mci", "ad")[number % 3] for number in range(9)}
CORPORA = {
    **dict.fromkeys(["mupe", "iwslt", "swda", "osce_text", "earnings22_text"], PARTS),
    **dict.fromkeys(["cinderella", "dog", "constitution", "osce", "earnings22"], GROUPS),
    **dict.fromkeys(["written_pt", "written_en"], dict.fromkeys("ab", "training")),
    "nurc": dict.fromkeys("ab", ""),
    "switchboard": dict.fromkeys(["2450", "3817", "4531", *"1234567"], ""),
}
SCHEDULES = {
    "punctuation": {"steps": 10, "learning_rate": 0.002},
    "general": {"steps": 20, "learning_rate": 0.002},
    "adapted": {"steps": 80, "learning_rate": 0.0007},
}
SETTINGS = {
    "folds": {"count": 2},
    "importance": {"seeds": 1},
    "encoders": {
        "benchmarked": ["best", "bundled"],
        "precision": "float32",
        **dict.fromkeys(["best", "bundled"], SCHEDULES | {"batch_windows": 2, "frozen_layers": 0}),
    },
}
RULES = """assign_folds split_utterances fit_importance_baseline apply_baseline fine_tune_encoder
write_lessons distil_encoder read_texts calibrate_model predict_tests predict_with_word_cues assemble_model
write_benchmarks write_clinical_tables"""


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
    language = "pt" if corpus in ("mupe", "cinderella", "dog", "constitution", "nurc", "written_pt") else "en"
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
    weights = read_graph(BUNDLED_MODEL / GRAPH).lowest(1)
    arrays = weights.arrays | {"head.kernel": np.zeros_like(weights.arrays["head.kernel"])}
    for size in ("best", "bundled"):
        folder = workflow.results / "encoders" / size / "pretrained/network"
        folder.mkdir(parents=True)
        write_graph(replace(weights, arrays=arrays), folder / GRAPH, quantise=False)
        (folder / VOCABULARY).write_bytes((BUNDLED_MODEL / VOCABULARY).read_bytes())
    targets = [
        "results/benchmarks.csv",
        "results/review.csv",
        "results/models/bundled",
        "results/models/best",
    ]
    workflow.run(*targets, "--allowed-rules", *RULES.split(), **SETTINGS)
    return workflow.results


def test_the_table_has_every_figure_and_both_models_learned(built):
    table = pd.read_csv(built / "benchmarks.csv")
    assert table["f1"].notna().all() and table["f1_low"].notna().all()
    assert table["gain"].notna().equals((table["input"] != "text") & (table["system"] != "pause_threshold"))
    models = table[table["system"].isin(["best", "bundled"])]
    assert (models.loc[models["task"] == "boundaries", "f1"] > 0.9).all()
    assert (models.loc[models["task"] == "importance", "rms"] < 0.15).all()
    assert (pd.read_csv(built / "sentence_length.csv")["bias"].abs() < 0.2).all()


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


def test_a_changed_test_text_changes_nothing_that_is_trained_on(built, tmp_path):
    (fields,) = (text for text in texts_of("fold1") if text["name"] == "cinderella")
    folds = pd.read_csv(built.parent / fields["folds"], dtype=str)
    unseen = set(folds.loc[(folds["fold"] == "1") & (folds["part"] != "training"), "document"])
    for name, changed in [("same", set()), ("tested", unseen), ("trained", GROUPS.keys() - unseen)]:
        out = tmp_path / name
        write_corpus(
            [transcript("dog" if n in changed else "cinderella", n, g) for n, g in GROUPS.items()], out
        )
        write_lessons(
            teacher=built / "encoders/best/general/network",
            texts=[Text(**fields | {"corpus": out, "folds": built.parent / fields["folds"]})],
            windows=4,
            eight_bits=False,
            seed=1,
            threads=1,
            lessons=out / "lessons.npz",
        )
    same, tested, trained = (
        read_lessons(tmp_path / n / "lessons.npz") for n in ("same", "tested", "trained")
    )
    assert np.array_equal(same.pieces, tested.pieces) and np.array_equal(same.targets, tested.targets)
    assert not np.array_equal(same.pieces, trained.pieces)


def test_no_run_learns_from_the_corpora_that_are_only_tested():
    learned = {
        run: {t["name"] for t in texts_of(run) if t.get("share")} for run in (PUNCTUATION, GENERAL, RELEASE)
    }
    assert not learned[RELEASE] & {"dog", "nurc", "osce", "earnings22"}
    assert not (learned[PUNCTUATION] | learned[GENERAL]) & {"cinderella", "constitution", "switchboard"}


@pytest.mark.parametrize("language", ["pt", "en"])
def test_the_written_narratives_keep_every_word_and_boundary(language, tmp_path):
    files = sorted((PROJECT / "resources/narratives" / language).glob("*.txt"))
    prepare_written(files=files, language=language, corpus=tmp_path)
    tokens = [token for file in files for token in file.read_text(encoding="utf-8").split()]
    words = read_table(tmp_path / "words.csv", text=["word"])
    assert list(words["word"]) == [token for token in tokens if token not in (".", "?", ",")]
    assert words["boundary"].sum() == tokens.count(".") + tokens.count("?")
