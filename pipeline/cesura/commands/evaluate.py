"""`cesura evaluate`: a model against a user's boundaries, or two people's importance scores."""

import json
import math
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from cesura.analysis import analyze
from cesura.commands.labelled import read_labelled
from cesura.evaluation.boundary_scores import score_probabilities
from cesura.importance.agreement import measure_agreement
from cesura.model.description import text_fingerprint
from cesura.model.trained import load_model
from cesura.reading import turn_ends
from cesura.text_files import as_text_cell
from cesura.transcript import Transcript

_WHOLE = "all"


def evaluate(options: Namespace) -> str:
    if options.second:
        return _show_agreement(measure_agreement(options.first, options.second), options.format)
    known = list(load_model(options.model).description.boundaries)
    table = score_model(read_labelled(options.first, options, known, options.group), options.model).round(4)
    if options.format == "json":
        return table.to_json(orient="records", force_ascii=False)
    if options.format == "csv":
        return table.assign(group=table["group"].map(as_text_cell)).to_csv(index=False).removesuffix("\n")
    return table.to_string(index=False, na_rep="-")


def score_model(transcripts: Sequence[Transcript], model: Path | None) -> pd.DataFrame:
    """A row for each group and for all. Transcripts that the model was trained on get rows of their own."""
    description = load_model(model).description
    words = pd.concat(
        (_predict(each, model, description.trained_on) for each in transcripts), ignore_index=True
    )
    parts = [(name, rows) for name, rows in words.groupby("group") if name] + [(_WHOLE, words)]
    return pd.DataFrame(
        {"group": name, "trained_on": "yes" if seen else "no"}
        | score_probabilities(rows, "probability", description.threshold, seed=1)
        for name, part in parts
        for seen, rows in part.groupby("trained_on")
    )


def _predict(transcript: Transcript, model: Path | None, trained_on: list[str]) -> pd.DataFrame:
    """The other speakers' words are read for context, and not scored."""
    given, found = transcript.words, analyze(transcript, resegment=True, model=model).words
    words = pd.DataFrame(
        {
            "document": [word.document for word in given],
            "form": [word.form for word in given],
            "boundary": [word.boundary for word in given],
            "last": turn_ends(given),
            "probability": [word.boundary_probability for word in found],
        }
    ).query("document != ''")
    return words.assign(group=transcript.group, trained_on=text_fingerprint(words["form"]) in trained_on)


def _show_agreement(measured: dict[str, float], kind: str) -> str:
    figures = {name: None if math.isnan(value) else round(value, 4) for name, value in measured.items()}
    if kind == "json":
        return json.dumps(figures)
    if kind == "csv":
        return pd.DataFrame([figures]).to_csv(index=False).removesuffix("\n")
    return "\n".join(
        f"{name:<22}{'undefined' if value is None else value}" for name, value in figures.items()
    )
