"""The training runs of the best and the bundled model, and what each may learn from.

The general runs follow one another, and see no tested corpus. Every other run starts from the last of
them, and holds out its own test words.
"""

from typing import Any

from cesura.plan.settings import Settings
from cesura.plan.studies import PAPERS

BEST, BUNDLED = "best", "bundled"
PRETRAINED, GENERAL, RELEASE = "pretrained", "general", "release"

# Each corpus's share of the labels and of the lessons: in the general runs, then in the others.
_PUNCTUATED = {
    "mupe": ((0.20, 0.25), (0.09, 0.30)),
    "iwslt": ((0.30, 0.25), (0.11, 0.13)),
    "swda": ((0.25, 0.28), (0.04, 0.18)),
    "earnings22_text": ((0.13, 0.12), (0.03, 0.04)),
    "osce_text": ((0.12, 0.10), (0.03, 0.03)),
}
_TESTED: dict[str, tuple[tuple[str, ...], float, float]] = {
    "cinderella": (("clause",), 0.26, 0.12),
    "constitution": (("sentence", "clause"), 0.18, 0.12),
    "switchboard": (("importance",), 0.26, 0.08),
}
_NEVER_TRAINED_ON = ("dog", "nurc", "osce", "earnings22")
_WITH_AUDIO = ("constitution", "osce")

GENERAL_CORPORA = list(_PUNCTUATED)


def kind_of(run: str) -> str:
    return run.rstrip("0123456789")


def all_runs(settings: Settings) -> list[str]:
    return [*_general_runs(settings), *fold_runs(settings), RELEASE, *random_runs(settings)]


def run_before(settings: Settings, run: str) -> str:
    """The run whose network this one starts from."""
    chain = [PRETRAINED, *_general_runs(settings)]
    return chain[chain.index(run) - 1 if run in chain else -1]


def fold_runs(settings: Settings) -> list[str]:
    return [f"fold{number}" for number in range(1, settings["folds"]["count"] + 1)]


def random_runs(settings: Settings) -> list[str]:
    return [f"random{number}" for number in range(1, settings["importance"]["seeds"] + 1)]


def run_folder(size: str, run: str) -> str:
    return f"{PAPERS}/encoders/{size}/{run}"


def texts_of(run: str) -> list[dict[str, Any]]:
    """The fields of each encoder.texts.Text."""
    kind = kind_of(run)
    texts = []
    for name, shares in _PUNCTUATED.items():
        share, lesson_share = shares[kind != GENERAL]
        # Until the narratives are seen, clauses are taught as sentences, which is a good start for them.
        teaches = ("sentence", "marks", *["clause"] * (kind == GENERAL))
        scored = kind in ("fold", RELEASE) and name in ("mupe", "iwslt", "swda")
        texts.append(_text(name, teaches=teaches, share=share, lesson_share=lesson_share, scored=scored))
    if kind == GENERAL:
        return texts

    number = int(run.removeprefix(kind) or 1)
    protocol = {"fold": "conversation_folds", "random": "random", RELEASE: "held_out"}[kind]
    for name, (teaches, share, lesson_share) in _TESTED.items():
        text = _text(name, teaches=teaches, share=share, lesson_share=lesson_share)
        if name == "switchboard":
            text |= {"folds": f"{PAPERS}/importance/{protocol}/folds.csv", "fold": number, "scored": True}
        else:
            dataset = "constitution_l" if name == "constitution" else name
            text |= {"folds": f"{PAPERS}/datasets/{dataset}/folds.csv", "scored": kind != "random"}
            text |= {"fold": number if kind == "fold" else None}
        texts.append(text)
    return texts + [_text(name, scored=True) for name in _NEVER_TRAINED_ON if kind != "random"]


def tested_texts(settings: Settings, run: str) -> list[dict[str, Any]]:
    """The run's texts, with what calibration and fusion need to know of them."""
    folds = fold_runs(settings)
    # No recording has the turn 0, so the released fusion learns from them all.
    turn = (folds.index(run) + 1 if run in folds else 0, len(folds))
    spontaneous = {"timed": True, "own_convention": True, "turn_of_test": turn}
    roles: dict[str, dict[str, Any]] = {
        **{name: {"calibrates": True} for name in ("cinderella", "iwslt", "swda")},
        **dict.fromkeys(("nurc", "osce", "earnings22"), spontaneous),
        "constitution": {"timed": True},
    }
    return [text | roles.get(text["name"], {}) for text in texts_of(run)]


def baseline_texts(run: str) -> list[list[dict[str, Any]]]:
    texts = {text["name"]: text for text in texts_of(run)}
    families = [["cinderella", "dog"], ["iwslt"]] if run == RELEASE else [["cinderella"]]
    return [[texts[name] for name in family] for family in families]


def training_of(settings: Settings, size: str, run: str) -> dict[str, Any]:
    """The fields of encoder.train.Training."""
    encoders = settings["encoders"]
    stage = encoders[size][GENERAL if kind_of(run) == GENERAL else "adapted"]
    return {
        "schedule": stage | {"batch_windows": encoders[size]["batch_windows"]},
        "precision": encoders["precision"],
        **{name: encoders[size][name] for name in ("dropout", "overlap")},
    }


def _general_runs(settings: Settings) -> list[str]:
    return [f"{GENERAL}{number}" for number in range(1, settings["encoders"]["general_runs"] + 1)]


def _text(name: str, **fields: Any) -> dict[str, Any]:
    prosody = f"{PAPERS}/corpora/{name}/prosody/words.csv" if name in _WITH_AUDIO else None
    return {"name": name, "corpus": f"{PAPERS}/corpora/{name}/text", "prosody": prosody, **fields}
