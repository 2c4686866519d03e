"""What the steps of a study hand to each other, and what is kept of each recording."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from cesura.cache import fingerprint
from cesura.errors import CesuraError
from cesura.study.entries import Entry
from cesura.study.frozen import Models
from cesura.study.layout import RECEIPT, RECORDINGS, read_record
from cesura.study.measures import Cells
from cesura.study.settings import Settings

OK, PARTIAL, TEXT_ONLY, FAILED = "ok", "partial", "text_only", "failed"


@dataclass(frozen=True)
class Task:
    entry: Entry
    key: str = ""
    """Changes with everything that the results depend on, but for corrections."""
    is_done: bool = False


@dataclass(frozen=True)
class Plan:
    settings: Settings
    models: Models
    tasks: list[Task]
    notes: list[str]


@dataclass(frozen=True)
class Receipt:
    """One recording's rows of the study's tables."""

    entry: Entry
    key: str
    status: Cells
    measures: list[Cells] = field(default_factory=list)
    files: str = ""
    """The state of the recording's folder when it was written."""
    warnings: list[str] = field(default_factory=list)
    """The part of its message that asks something of the user."""


@dataclass(frozen=True)
class Methods:
    versions: dict[str, str]
    settings: Settings
    models: dict[str, dict[str, str]]
    recordings: list[str]


def folder_state(folder: Path) -> str:
    """Changes when a result or the corrections are edited, replaced or deleted."""
    files = [file for file in os.scandir(folder) if file.is_file() and file.name != RECEIPT]
    return fingerprint({file.name: (file.stat().st_size, file.stat().st_mtime_ns) for file in files})


def read_receipts(out: Path) -> dict[str, Receipt]:
    """By id. A recording whose receipt cannot be read is processed again."""
    receipts = {}
    for file in sorted((out / RECORDINGS).glob(f"*/{RECEIPT}")):
        try:
            receipts[file.parent.name] = read_record(Receipt, file)
        except CesuraError:
            continue
    return receipts
