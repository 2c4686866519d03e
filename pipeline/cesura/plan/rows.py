"""The rows of each table: which predictions each one scores, and what its note says."""

from collections.abc import Iterator
from typing import Any

from cesura.plan.papers import BOUNDARY_F1, IMPORTANCE
from cesura.plan.records import Study

Row = dict[str, Any]

TEXT_MODEL = "rcnn-embeddings+pos"
"""A folder of a model or system is named for its architecture and features."""

_BASELINES = ("baseline", "pause_threshold")
_FEATURE_SETS = ["pos", "prosody", "embeddings", "pos+prosody", "embeddings+pos", "embeddings+prosody"]
_TABLE3 = {
    "baseline": "baseline",
    **{features: f"rcnn-{features}" for features in _FEATURE_SETS},
    "all": f"{TEXT_MODEL}+prosody",
    "pause_threshold": "pause_threshold",
    "all_joint": "joint-embeddings+pos+prosody",
}
_TABLE4 = {"crf": "crf-words+pos"} | {
    name: f"{name}-embeddings+pos" for name in ("mlp", "rnn", "cnn", "rcnn")
}
_IMPORTANCE_SYSTEMS = ("word_mean", "tf_idf", "lstm_crf", "lstm_sig")


def table_rows(root: str, study: Study, table: str) -> list[Row]:
    """`root` is the study's folder. A row's `predictions` is None where it cannot be measured."""
    rows = {
        "table3": _table3,
        "table4": _table4,
        "table5": _table5,
        "adapted": _adapted,
        "importance": _importance,
    }[table]
    return [row | {"notes": list(filter(None, row["notes"]))} for row in rows(root, study)]


def _table3(root: str, study: Study) -> Iterator[Row]:
    for dataset in study.table3:
        for system, folder in _TABLE3.items():
            joint = "Not in the paper: one network reads all features." if system == "all_joint" else ""
            yield _row(root, study, dataset, system, folder, joint)


def _table4(root: str, study: Study) -> Iterator[Row]:
    for dataset in study.table4:
        for system in _BASELINES:
            yield _row(root, study, dataset, system, system)
        for system, folder in _TABLE4.items():
            if no_audio := study.corpus_of(dataset).no_audio:
                used = "The paper's figure has prosody too." if (dataset, system) in BOUNDARY_F1 else ""
                yield _row(root, study, dataset, system, folder, "Text only.", used, no_audio)
            else:
                yield _row(root, study, dataset, system, f"{folder}+prosody")


def _table5(root: str, study: Study) -> Iterator[Row]:
    for name, transfer in study.table5.items():
        for dataset in transfer.targets:
            yield _row(root, study, dataset, "baseline", "baseline")
            system, target = f"trained_on_{name}", study.datasets[dataset]
            used = "The paper's figure has prosody too." if (dataset, system) in BOUNDARY_F1 else ""
            vote = "The fold models vote; f1_fold_mean is their mean alone."
            yield _row(root, study, dataset, system, "", "Text only.", used, vote) | {
                "predictions": f"{root}/transfers/{name}",
                "corpus": f"{root}/corpora/{target.corpus}/text",
                "group": target.group,
            }


def _adapted(root: str, study: Study) -> Iterator[Row]:
    for dataset in study.adapted:
        for system, folder in {
            "baseline": "baseline",
            "rcnn": TEXT_MODEL,
            "encoder": "encoder-words",
        }.items():
            yield _row(root, study, dataset, system, folder, "Text only.")


def _row(root: str, study: Study, dataset: str, system: str, folder: str, *notes: str) -> Row:
    needs_audio = folder == "pause_threshold" or folder.endswith("prosody")
    reason = study.corpus_of(dataset).no_audio if needs_audio else ""
    return {
        "dataset": dataset,
        "system": system,
        "paper_f1": BOUNDARY_F1.get((dataset, system)),
        "predictions": None if reason else f"{root}/datasets/{dataset}/systems/{folder}",
        "notes": [f"Not measured: {reason}"] if reason else [*notes, study.datasets[dataset].note],
    }


def _importance(root: str, study: Study) -> Iterator[Row]:
    importance = study.importance
    assert importance
    for protocol in importance.protocols:
        published = importance.corpus == "switchboard" and protocol == "held_out"
        shared = "Speakers are shared between training and test." if protocol == "random" else ""
        for system in [*_IMPORTANCE_SYSTEMS, *(["authors_2019"] if published else [])]:
            figures = IMPORTANCE.get((importance.corpus, protocol, system), {})
            notes = [shared, "The paper has GloVe vectors and its own splits." if figures else ""]
            if system == "authors_2019":
                notes = ["The released predictions of the authors' 2019 model, which also hears prosody."]
            yield {
                "protocol": protocol,
                "system": system,
                "predictions": f"{root}/importance/{protocol}/{system}",
                "notes": [*notes, importance.note],
                **figures,
            }
