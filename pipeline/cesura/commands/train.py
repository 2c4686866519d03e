"""`cesura train`."""

import os
import tempfile
from argparse import Namespace
from pathlib import Path

import numpy as np
import pandas as pd

from cesura.boundaries.words import read_words
from cesura.commands.evaluate import score_model
from cesura.commands.labelled import read_labelled
from cesura.corpus import write_corpus
from cesura.errors import CesuraError
from cesura.files import write_table
from cesura.model.trained import load_model

_TUNING_SHARE = 0.15


def train(options: Namespace) -> str:
    out: Path = options.out
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise CesuraError(f"{out} already exists. Choose another --out, or remove it yourself.")
    known = list(load_model(options.model).description.boundaries)
    transcripts = read_labelled(options.folder, options, known, to_train=True)
    people = np.random.default_rng(options.seed).permutation(sorted({t.participant for t in transcripts}))
    if len(people) < 2:
        raise CesuraError(f"{options.folder} has one participant. Training needs a second, to be checked on.")
    held_out = set(people[: max(round(_TUNING_SHARE * len(people)), 1)])

    out.absolute().parent.mkdir(parents=True, exist_ok=True)
    # Beside the result, so that it appears whole or not at all.
    with tempfile.TemporaryDirectory(prefix=".cesura-", dir=out.absolute().parent) as scratch:
        write_corpus(transcripts, Path(scratch, "corpus"))
        words = read_words(Path(scratch, "corpus"))
        is_held_out = words["participant"].isin(held_out)
        _fit(words[~is_held_out], words[is_held_out], options, Path(scratch, "model"))
        Path(scratch, "model").replace(out)

    checked = [transcript for transcript in transcripts if transcript.participant in held_out]
    models = {"before": options.model} if checked[0].language in known else {}
    scores = {name: score_model(checked, model).iloc[-1] for name, model in (models | {"after": out}).items()}
    figures = ", ".join(f"{row['f1']:.3f} {name}" for name, row in scores.items())
    return (
        f"F1 on the {len(checked)} transcript(s) kept for calibration: {figures}.\n"
        f"The model is in {out}. Use it with --model, and test it on other people with `cesura evaluate`."
    )


def _fit(training: pd.DataFrame, tuning: pd.DataFrame, options: Namespace, model: Path) -> None:
    if training.loc[~training["last"], "boundary"].nunique() < 2:
        raise CesuraError(
            f"No sentence ends inside a turn in {options.folder}, so there is nothing to learn."
        )
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    try:
        from cesura.encoder.adapt import Adaptation, AdaptedModel
    except ImportError as error:
        raise CesuraError(f"Training needs `pip install 'cesura[train]'` or ./run ({error}).") from None
    learner = AdaptedModel(Adaptation(options.model, options.encoder, options.epochs))
    curve = learner.fit(training, tuning, options.seed)
    learner.save(model)
    write_table(curve, model / "learning_curve.csv")
