"""The rows of benchmarks.csv: which runs' predictions each one scores."""

from collections.abc import Iterator
from typing import Any

from cesura.plan.encoders import BEST, BUNDLED, RELEASE, fold_runs, random_runs, run_folder
from cesura.plan.papers import BEST_PUBLISHED
from cesura.plan.settings import Settings
from cesura.plan.studies import PAPERS

Row = dict[str, Any]

WORD_CUES = "word_cues"

_NOTES = {
    "cinderella": "Folds over all 60 narratives. The public files have more boundaries than the paper's.",
    "dog": "Never trained or tuned on. Our set is larger than the paper's 10 narratives.",
    "constitution": "The published figure is for another recording.",
    "iwslt": "Periods and question marks are one class. The published figure is for periods, from a large "
    "model with 7 times the TED text.",
    "nurc": "Terminal prosodic boundaries, with automatic word times and no audio.",
    "osce": "Aligned by Cesura. Other interviews of the same corpus were trained on, as text.",
    "earnings22": "Word times without audio. Other calls were trained on, as text.",
}


def benchmark_rows(settings: Settings) -> list[Row]:
    rows = [*_text_rows(settings), *_timed_rows(settings), *_mark_rows(), *_importance_rows(settings)]
    for row in rows:
        row |= BEST_PUBLISHED.get((row["task"], row["dataset"], row["input"]), {})
        if row["system"] in {BEST, BUNDLED} - set(settings["encoders"]["benchmarked"]):
            row |= {"files": [], "notes": ["Not measured: add it to encoders.benchmarked."]}
    return rows


def narrative_predictions(settings: Settings) -> dict[str, list[str]]:
    runs = {"cinderella": fold_runs(settings), "dog": [RELEASE]}
    return {corpus: _row("boundaries", corpus, "text", BUNDLED, own)["files"] for corpus, own in runs.items()}


def _text_rows(settings: Settings) -> Iterator[Row]:
    groups = ("ctl", "mci", "ad")
    tests = [
        *((f"cinderella_{group}", fold_runs(settings), {"group": group}) for group in groups),
        *((f"dog_{group}", [RELEASE], {"group": group}) for group in groups),
        *((f"iwslt_{name}", [RELEASE], {"recording": name}) for name in ("test2011", "test2011asr")),
    ]
    for dataset, runs, only in tests:
        for system in (WORD_CUES, BEST, BUNDLED):
            yield _row("boundaries", dataset, "text", system, runs) | {"only": only}


def _timed_rows(settings: Settings) -> Iterator[Row]:
    pauses = f"{PAPERS}/datasets/constitution_l/systems/pause_threshold/predictions.csv"
    yield _row("boundaries", "constitution_l", "times", "pause_threshold", []) | {"files": [pauses]}
    for dataset, has_audio in {
        "constitution_l": True,
        "nurc": False,
        "osce": True,
        "earnings22": False,
    }.items():
        for system in (BEST, BUNDLED):
            for heard in ("text", "times", *["audio"] * has_audio, "hesitant"):
                yield _row("boundaries", dataset, heard, system, fold_runs(settings))


def _mark_rows() -> Iterator[Row]:
    for task in ("boundaries", "commas", "questions"):
        for dataset in ("mupe", "swda", "iwslt_test2011")[: 2 if task == "boundaries" else None]:
            for system in (BEST, BUNDLED):
                only = {"recording": "test2011"} if "_" in dataset else {}
                yield _row(task, dataset, "text", system, [RELEASE]) | {"only": only, "notes": []}


def _importance_rows(settings: Settings) -> Iterator[Row]:
    protocols = {
        "random": random_runs(settings),
        "held_out": [RELEASE],
        "conversation_folds": fold_runs(settings),
    }
    for protocol, runs in protocols.items():
        notes = ["Utterances are given, as in the paper."]
        notes += ["Speakers are shared between training and test."] * (protocol == "random")
        for system in ("word_mean", BEST, BUNDLED):
            row = _row("importance", f"switchboard_{protocol}", "text", system, runs) | {"notes": notes}
            baseline = {"files": [f"{PAPERS}/importance/{protocol}/word_mean/predictions.csv"]}
            yield row | baseline if system == "word_mean" else row


def _row(task: str, dataset: str, heard: str, system: str, runs: list[str]) -> Row:
    corpus = dataset.partition("_")[0]
    return {
        "task": task,
        "dataset": dataset,
        "input": heard,
        "system": system,
        "files": [f"{run_folder(system, run)}/predictions/{corpus}.csv" for run in runs],
        "notes": [_NOTES[corpus]] if corpus in _NOTES else [],
    }
