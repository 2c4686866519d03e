"""Writing results into a folder in which people edit them, so that nothing of theirs is lost."""

import glob
import hashlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from cesura.cache import replacing
from cesura.study.layout import EDITED, WORK, read_record, write_record


@dataclass(frozen=True)
class _Written:
    digests: dict[str, list[str]]
    """By name. While a file is being replaced, both its versions are listed."""


class Shelf:
    def __init__(self, folder: Path) -> None:
        self._folder, self._record = folder, folder / WORK / "written.json"
        self._digests = read_record(_Written, self._record).digests if self._record.is_file() else {}

    def is_edited(self, name: str) -> bool:
        file = self._folder / name
        return file.is_file() and _digest(file.read_bytes()) not in self._digests.get(name, ())

    def original(self, name: str) -> Path:
        """The file as it was written, if `publish` was asked to keep a copy."""
        return self._folder / WORK / f"written{Path(name).suffix}"

    def set_aside_versions(self, name: str) -> list[Path]:
        """Oldest first."""
        return sorted((self._folder / EDITED).glob(f"* {glob.escape(name)}"))

    def publish(self, files: Mapping[str, bytes], copied: Collection[str] = ()) -> list[str]:
        """Puts `files` in the place of all earlier ones. Returns the names of those that were edited."""
        new = {name: [_digest(content)] for name, content in files.items()}
        present = {
            name: _digest((self._folder / name).read_bytes())
            for name in {*self._digests, *files}
            if (self._folder / name).is_file()
        }
        both = {name: [*self._digests.get(name, ()), *new.get(name, ())] for name in {*self._digests, *files}}
        edited = sorted(name for name, digest in present.items() if digest not in both[name])
        for name in edited:
            self._set_aside(name)
        self._remember(both)
        for name in both.keys() - files.keys():
            (self._folder / name).unlink(missing_ok=True)
        for name, content in files.items():
            is_new = [present.get(name)] != new[name]
            if name in copied and (is_new or not self.original(name).is_file()):
                _write(self.original(name), content)
            if is_new:
                _write(self._folder / name, content)
        self._remember(new)
        return edited

    def withdraw(self) -> None:
        """Removes results that no longer hold. Edited ones stay, since their edits are still to be read."""
        for name in self._digests:
            if not self.is_edited(name):
                (self._folder / name).unlink(missing_ok=True)

    def _set_aside(self, name: str) -> None:
        (self._folder / EDITED).mkdir(exist_ok=True)
        (self._folder / name).rename(self._folder / EDITED / f"{datetime.now():%Y-%m-%d %H%M%S.%f} {name}")

    def _remember(self, digests: dict[str, list[str]]) -> None:
        digests = {name: list(dict.fromkeys(digests[name])) for name in sorted(digests)}
        if digests != self._digests:
            write_record(_Written(digests), self._record)
            self._digests = digests


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:24]


def _write(file: Path, content: bytes) -> None:
    with replacing(file) as draft:
        draft.write_bytes(content)
