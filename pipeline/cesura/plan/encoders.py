"""The training runs of the best and the bundled model, and what each may learn from.

The punctuation and general runs see no tested corpus. Every other run starts from its model's general run,
and holds out its own test words.
"""

from typing import Any

from cesura.plan.settings import Settings
from cesura.plan.studies import PAPERS

BEST, BUNDLED = "best", "bundled"
PRETRAINED, PUNCTUATION, GENERAL, RELEASE = "pretrained", "punctuation", "general", "release"
ADAPTED = "adapted"
"""The stage of the fold, random and release runs."""

_STAGES = (PUNCTUATION, GENERAL, ADAPTED)
_MARKED = ("sentence", "marks")
# What each corpus teaches, and its share of each stage.
_LEARNED: dict[str, tuple[tuple[str, ...], tuple[float, float, float]]] = {
    "mupe": (_MARKED, (0.22, 0.17, 0.02)),
    "iwslt": (_MARKED, (0.40, 0.40, 0.07)),
    "swda": (_MARKED, (0.18, 0.10, 0.02)),
    "earnings22_text": (_MARKED, (0.12, 0.06, 0.005)),
    "osce_text": (_MARKED, (0.08, 0.04, 0.005)),
    "written_pt": (("clause",), (0, 0.18, 0.08)),
    "written_en": (("clause", *_MARKED), (0, 0.05, 0.01)),
    "cinderella": (("clause",), (0, 0, 0.25)),
    "constitution": (("sentence", "clause"), (0, 0, 0.27)),
    "switchboard": (("importance",), (0, 0, 0.27)),
}
_DATASETS = {"cinderella": "cinderella", "constitution": "constitution_l"}
_SPONTANEOUS = ("nurc", "osce", "earnings22")
_WITH_AUDIO = ("constitution", "osce")
# The calls are long, and the fusion gives each corpus the same weight anyway.
_MOST_TUNING_WORDS = {"earnings22": 2000}

PUNCTUATED_CORPORA = [name for name, (_, shares) in _LEARNED.items() if shares[0]]


def kind_of(run: str) -> str:
    return run.rstrip("0123456789")


def stage_of(run: str) -> str:
    return run if run in _STAGES else ADAPTED


def all_runs(settings: Settings) -> list[str]:
    return [PUNCTUATION, GENERAL, RELEASE, *fold_runs(settings), *random_runs(settings)]


def run_before(size: str, run: str) -> str:
    """The run whose network this one starts from."""
    if run == GENERAL:
        return PUNCTUATION if size == BUNDLED else PRETRAINED
    return PRETRAINED if run == PUNCTUATION else GENERAL


def fold_runs(settings: Settings) -> list[str]:
    return [f"fold{number}" for number in range(1, settings["folds"]["count"] + 1)]


def random_runs(settings: Settings) -> list[str]:
    count = min(settings["encoders"]["random_splits"], settings["importance"]["seeds"])
    return [f"random{number}" for number in range(1, count + 1)]


def run_folder(size: str, run: str) -> str:
    return f"{PAPERS}/encoders/{size}/{run}"


def texts_of(run: str) -> list[dict[str, Any]]:
    """The fields of each encoder.texts.Text."""
    stage, kind = _STAGES.index(stage_of(run)), kind_of(run)
    texts = {
        name: _text(name, teaches=teaches, share=shares[stage])
        for name, (teaches, shares) in _LEARNED.items()
        if shares[stage]
    }
    if stage_of(run) != ADAPTED:
        return list(texts.values())

    number = int(run.removeprefix(kind) or 1)
    protocol = {"fold": "conversation_folds", "random": "random", RELEASE: "held_out"}[kind]
    texts["switchboard"] |= {"folds": f"{PAPERS}/importance/{protocol}/folds.csv", "fold": number}
    for name, dataset in _DATASETS.items():
        folds = f"{PAPERS}/datasets/{dataset}/folds.csv"
        texts[name] |= {"folds": folds, "fold": number if kind == "fold" else None}
    scored = ["switchboard"]
    scored += [*_DATASETS, *_SPONTANEOUS] * (kind != "random")
    scored += ["dog", "mupe", "iwslt", "swda"] * (kind == RELEASE)
    for name in scored:
        texts[name] = texts.get(name, _text(name)) | {"scored": True} | _role(name)
    return list(texts.values())


def tested_texts(settings: Settings, run: str) -> list[dict[str, Any]]:
    """The run's texts, with the recordings of each spontaneous set that it is tested on."""
    folds = fold_runs(settings)
    # No recording has the turn 0, so the released fusion learns from them all.
    turn = (folds.index(run) + 1 if run in folds else 0, len(folds))
    return [text | {"turn_of_test": turn} if text["name"] in _SPONTANEOUS else text for text in texts_of(run)]


def baseline_texts(run: str) -> list[list[dict[str, Any]]]:
    texts = {text["name"]: text for text in texts_of(run)}
    families = [["cinderella", "dog"], ["iwslt"]] if run == RELEASE else [["cinderella"]]
    return [[texts[name] for name in family] for family in families]


def training_of(settings: Settings, size: str, run: str) -> dict[str, Any]:
    """The fields of encoder.train.Training."""
    model = settings["encoders"][size]
    return {
        "schedule": model[stage_of(run)] | {"batch_windows": model["batch_windows"]},
        "precision": settings["encoders"]["precision"],
        "quantise": stage_of(run) == ADAPTED and model["eight_bits"],
        **{name: model[name] for name in ("dropout", "frozen_layers")},
    }


def _role(name: str) -> dict[str, Any]:
    """What calibration and fusion need to know of a scored text."""
    if name in _SPONTANEOUS:
        return {"timed": True, "own_convention": True, "most_tuning_words": _MOST_TUNING_WORDS.get(name)}
    return {"timed": name == "constitution", "calibrates": name in ("cinderella", "iwslt", "swda")}


def _text(name: str, **fields: Any) -> dict[str, Any]:
    prosody = f"{PAPERS}/corpora/{name}/prosody/words.csv" if name in _WITH_AUDIO else None
    return {"name": name, "corpus": f"{PAPERS}/corpora/{name}/text", "prosody": prosody, **fields}
