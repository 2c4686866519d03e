"""The export that can leave a clinic. It is built from what is known to be harmless, not by taking out."""

import json
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd
from filelock import FileLock

from cesura.cache import replacing
from cesura.errors import CesuraError
from cesura.files import format_table
from cesura.review.page import render_page
from cesura.review.views import MEASURES as NUMBERS
from cesura.review.views import study_view
from cesura.study.entries import Entry
from cesura.study.layout import MEASURES, METHODS, REPORT, STATUS, WORK, read_record, write_record
from cesura.study.measures import Cells
from cesura.study.records import Methods, Receipt
from cesura.study.shelf import Shelf
from cesura.study.tables import measures_table, read_methods, read_study, status_table

KEY = Path("export-key", "key.csv")

_GROUP = "group"
_PREFIXES = {"id": "R", "participant": "P", _GROUP: "G", "speaker": "S"}
_KEPT_STATUS = [
    *["status", "language", "text", "features", "boundaries"],
    *["words", "timed_share", "alignment_fit", "untranscribed_seconds", "audio_seconds"],
]
_KEPT_SETTINGS = ["resegment", "pause_seconds", "mattr_words"]


@dataclass(frozen=True)
class _Key:
    codes: dict[str, dict[str, str]] = field(default_factory=dict)
    """By column, then by the name that a code stands for."""

    def add(self, column: str, names: Iterable[str]) -> None:
        """A code never changes. New ones are drawn by lot, so that their order says nothing of the names."""
        codes = self.codes.setdefault(column, {})
        new = list(set(names) - codes.keys() - {""})
        random.SystemRandom().shuffle(new)
        codes |= {name: f"{_PREFIXES[column]}{n:03}" for n, name in enumerate(new, len(codes) + 1)}

    def code(self, column: str, name: object) -> str:
        return self.codes[column][str(name)] if name else ""


def export_numbers(out: Path, destination: Path, keep: Sequence[str] = ()) -> None:
    """`keep` names the columns of the sample sheet that may leave as they are."""
    methods, receipts = read_methods(out), read_study(out)
    kept = _find_columns(keep, receipts)
    if destination.exists() and (not destination.is_dir() or any(destination.iterdir())):
        raise CesuraError(
            f"{destination} is not an empty folder. What is in it could leave with the numbers."
        )
    key = _update_key(out / KEY.parent, receipts)
    coded = sorted((_coded(receipt, key, kept) for receipt in receipts), key=lambda each: each.entry.id)
    files = {
        STATUS: format_table(status_table(coded)[["id", _GROUP, *_KEPT_STATUS]]),
        MEASURES: format_table(measures_table(coded).drop(columns="notes")),
        METHODS: _methods(methods),
        REPORT: render_page(study_view(coded), "numbers"),
    }
    for name, text in files.items():
        with replacing(destination / name) as draft:
            draft.write_bytes(text.encode())


def _find_columns(wanted: Sequence[str], receipts: Sequence[Receipt]) -> set[str]:
    columns = {name.casefold(): name for receipt in receipts for name in receipt.entry.extra} | {
        _GROUP: _GROUP
    }
    if unknown := [name for name in wanted if name.casefold() not in columns]:
        raise CesuraError(f"{unknown[0]} cannot be kept. These can: {', '.join(sorted(columns.values()))}.")
    return {columns[name.casefold()] for name in wanted}


def _update_key(folder: Path, receipts: Sequence[Receipt]) -> _Key:
    record = folder / WORK / "codes.json"
    record.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / WORK / "lock"):
        key = read_record(_Key, record) if record.is_file() else _Key()
        key.add("id", (receipt.entry.id for receipt in receipts))
        key.add("participant", (receipt.entry.participant or receipt.entry.id for receipt in receipts))
        key.add(_GROUP, (receipt.entry.group for receipt in receipts))
        key.add("speaker", (str(row["speaker"]) for receipt in receipts for row in receipt.measures))
        write_record(key, record)
        rows = [(column, code, name) for column, codes in key.codes.items() for name, code in codes.items()]
        table = format_table(pd.DataFrame(rows, columns=["column", "code", "name"]))
        Shelf(folder).publish({KEY.name: table.encode()})
    return key


def _coded(receipt: Receipt, key: _Key, kept: set[str]) -> Receipt:
    entry = receipt.entry
    coded = Entry(
        id=key.code("id", entry.id),
        key="",
        participant=key.code("participant", entry.participant or entry.id),
        group=entry.group if _GROUP in kept else key.code(_GROUP, entry.group),
        extra={name: cell for name, cell in entry.extra.items() if name in kept},
    )
    rows: list[Cells] = [
        {"speaker": key.code("speaker", row["speaker"])}
        | {name: row.get(name) for name in ["role", "boundaries", *NUMBERS]}
        for row in receipt.measures
    ]
    return Receipt(coded, "", {name: receipt.status.get(name) for name in _KEPT_STATUS}, rows)


def _methods(methods: Methods) -> str:
    """A model's name may be a path, so only its hash is given."""
    fields = {
        "versions": methods.versions,
        "settings": {name: getattr(methods.settings, name) for name in _KEPT_SETTINGS},
        "models": {use: model["sha256"] for use, model in methods.models.items() if "sha256" in model},
    }
    return json.dumps(fields, indent=2) + "\n"
