"""Results kept by recording, so that a rerun repeats only what changed or failed."""

import hashlib
import json
import pickle
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from cesura.errors import CesuraError

Result = TypeVar("Result")


def fingerprint(*parts: object) -> str:
    """A key for JSON-like values. A Path counts by the content of its file, not by its name."""
    return hashlib.sha256(json.dumps(parts, default=_file_digest, sort_keys=True).encode()).hexdigest()


def cached(folder: Path, key: str, compute: Callable[[], Result]) -> Result:
    """What is kept in `folder` under `key`, or else the result of `compute`, which is then kept."""
    path = folder / f"{key}.pickle"
    try:
        return pickle.loads(path.read_bytes())
    except (FileNotFoundError, EOFError, pickle.UnpicklingError, AttributeError, ImportError):
        pass  # Missing, damaged, or written by a version with other classes.
    result = compute()
    with replacing(path) as draft:
        draft.write_bytes(pickle.dumps(result))
    return result


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft that becomes `path` only once it is complete, so no half-written file counts as done."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".draft-", dir=path.parent) as folder:
        draft = Path(folder) / path.name
        yield draft
        draft.replace(path)


def _file_digest(path: object) -> str:
    if not isinstance(path, Path):
        raise TypeError(f"A {type(path).__name__} cannot be part of a cache key.")
    if not path.is_file():
        raise CesuraError(f"{path} does not exist.")
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
