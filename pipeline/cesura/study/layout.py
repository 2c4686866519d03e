"""The names in a study's output folder, and the JSON files in it that are read back."""

import json
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter

from cesura.cache import replacing
from cesura.errors import CesuraError

Record = TypeVar("Record")

_adapter: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)

FORMAT = 1

STATUS, MEASURES, METHODS, REPORT = "status.csv", "measures.csv", "methods.json", "report.html"
RECORDINGS, MODELS = "recordings", "models"
WORDS, VOWELS, SENTENCES = "words.csv", "vowels.csv", "sentences.txt"
CORRECTIONS, RECEIPT = "corrections.json", "recording.json"
EDITED = "edited"
"""Where a file goes that a person changed, before a new one takes its place."""
WORK = ".cesura"
"""In OUT and in each recording's folder: locks, drafts and the results of the slow stages."""


def recording_folder(out: Path, recording: str) -> Path:
    return out / RECORDINGS / recording


def as_json(record: Any, indent: int | None = None) -> bytes:
    fields = _adapter(type(record)).dump_python(record, mode="json", exclude_defaults=indent is None)
    return json.dumps({"format": FORMAT, **fields}, ensure_ascii=False, indent=indent).encode() + b"\n"


def write_record(record: Any, file: Path) -> None:
    with replacing(file) as draft:
        draft.write_bytes(as_json(record))


def read_record(kind: type[Record], file: Path) -> Record:
    try:
        fields = json.loads(file.read_bytes())
        if (version := fields.pop("format")) != FORMAT:
            raise CesuraError(f"{file} has format {version}, and this Cesura reads {FORMAT}. Upgrade it.")
        return _adapter(kind).validate_python(fields)
    except (ValueError, KeyError, TypeError, AttributeError):
        raise CesuraError(f"{file} is damaged. Restore it from a backup, or move it away.") from None


def stage(kind: type[Record], folder: Path, name: str, key: str, compute: Callable[[], Record]) -> Record:
    """A stage's latest result for one recording, computed again if its key changed.

    It is kept as JSON, not as a pickle, since opening a colleague's study must run no code of theirs.
    """
    file = folder / WORK / f"{name}-{key[:16]}.json"
    if file.is_file():
        return read_record(kind, file)
    result = compute()
    for outdated in (folder / WORK).glob(f"{name}-*.json"):
        outdated.unlink()
    write_record(result, file)
    return result


def latest_stage(kind: type[Record], folder: Path, name: str) -> Record:
    file = next((folder / WORK).glob(f"{name}-*.json"), None)
    if file is None:
        raise CesuraError(f"{folder} has not been processed. Run `cesura process` again.")
    return read_record(kind, file)
