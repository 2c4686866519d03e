"""The study's own files: status.csv, measures.csv, methods.json, report.html and people's scores."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from platform import python_version

import pandas as pd
from filelock import FileLock

from cesura.files import format_table
from cesura.languages import LANGUAGES
from cesura.review.page import render_page
from cesura.review.raters import rater_sheets
from cesura.review.views import study_view
from cesura.study import measures
from cesura.study.layout import EDITED, MEASURES, METHODS, REPORT, STATUS, WORK, as_json, read_record
from cesura.study.records import FAILED, Methods, Plan, Receipt, read_receipts
from cesura.study.shelf import Shelf
from cesura.study.speakers import PARTICIPANT

_MODES = ["language", "text", "features", "boundaries"]
_STATUS_COLUMNS = [
    *["id", "status", "message", "group", *_MODES, "recogniser", "aligner", "words", "timed_share"],
    *["alignment_fit", "untranscribed_seconds", "audio_seconds", "transcript", "audio"],
]
_NAMING_COLUMNS = ["id", "speaker", "role", "participant", "group"]
_PACKAGES = [
    *["cesura", "snakemake", "onnxruntime", "numpy", "kalpy-kaldi", "praat-parselmouth", "espeakng-loader"],
    *["spacy", *(language.spacy_model for language in LANGUAGES.values())],
]


def write_tables(plan: Plan, failures: Mapping[str, str]) -> tuple[list[Receipt], list[str]]:
    """Returns each recording's receipt, and notes."""
    with FileLock(plan.settings.out / WORK / "tables.lock"):
        found, receipts = read_receipts(plan.settings.out), []
        for task in plan.tasks:
            receipt, cause = found.get(task.entry.id), failures.get(task.entry.id)
            if cause or receipt is None or receipt.key != task.key:
                cause = cause or "Its results were changed during the run. Run the command again."
                receipt = Receipt(task.entry, task.key, {"status": FAILED, "message": cause})
            receipts.append(receipt)
        return receipts, _publish(_methods(plan, receipts), receipts)


def rewrite_tables(out: Path) -> list[str]:
    """After a recording was published again outside a run."""
    with FileLock(out / WORK / "tables.lock"):
        return _publish(read_methods(out), read_study(out))


def read_study(out: Path) -> list[Receipt]:
    """The receipts of the recordings that were in the last run."""
    found = read_receipts(out)
    return [found[name] for name in read_methods(out).recordings if name in found]


def read_methods(out: Path) -> Methods:
    """The folder may have been moved since it was written."""
    methods = read_record(Methods, out / METHODS)
    return replace(methods, settings=replace(methods.settings, out=out))


def status_table(receipts: Sequence[Receipt]) -> pd.DataFrame:
    rows = [
        {"id": r.entry.id, "group": r.entry.group, **r.status}
        | {"transcript": str(r.entry.transcript or ""), "audio": str(r.entry.audio or "")}
        for r in receipts
    ]
    return pd.DataFrame(rows, columns=_STATUS_COLUMNS)


def measures_table(receipts: Sequence[Receipt]) -> pd.DataFrame:
    own = [*_NAMING_COLUMNS, "status", *_MODES, *measures.COLUMNS]
    extra = {name: name for receipt in receipts for name in receipt.entry.extra}
    for name in extra:
        while extra[name].lower() in own or (extra[name] != name and extra[name] in extra):
            extra[name] = f"sheet_{extra[name]}"
    rows = [
        {
            "id": entry.id,
            "group": entry.group,
            **{name: receipt.status[name] for name in ("status", *_MODES)},
            **row,
        }
        | {"participant": (entry.participant or entry.id) if row["role"] == PARTICIPANT else ""}
        | {extra[name]: cell for name, cell in entry.extra.items()}
        for receipt in receipts
        for entry in [receipt.entry]
        for row in receipt.measures
    ]
    return pd.DataFrame(rows, columns=[*_NAMING_COLUMNS, *extra.values(), *own[len(_NAMING_COLUMNS) :]])


def _publish(methods: Methods, receipts: Sequence[Receipt]) -> list[str]:
    files = {
        STATUS: format_table(status_table(receipts)).encode(),
        MEASURES: format_table(measures_table(receipts)).encode(),
        METHODS: as_json(methods, indent=2),
        REPORT: render_page(study_view(receipts), "report").encode(),
    }
    files |= rater_sheets(
        methods.settings.out, (r.entry.id for r in receipts if r.status["status"] != FAILED)
    )
    moved = Shelf(methods.settings.out).publish(files)
    return [f"{name} had been changed. Your file is in {EDITED}/." for name in moved]


def _methods(plan: Plan, receipts: Sequence[Receipt]) -> Methods:
    versions = {"python": python_version()}
    for package in _PACKAGES:
        with suppress(PackageNotFoundError):
            versions[package] = version(package)
    aligned = {receipt.status["language"] for receipt in receipts if receipt.status.get("aligner")}
    used = {"text": plan.models.text} | {
        f"aligner-{name}": a for name, a in plan.models.aligners.items() if name in aligned
    }
    models = {use: {"name": model.name, "sha256": model.sha256} for use, model in used.items()}
    if any(receipt.status.get("recogniser") for receipt in receipts):
        models["recogniser"] = {"name": plan.models.whisper, "sha256": plan.models.whisper_sha256}
    settings = replace(plan.settings, update_models=False)
    return Methods(versions, settings, models, [receipt.entry.id for receipt in receipts])
