"""Finding the files that a sample sheet's rows name."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path, PureWindowsPath

from cesura.corpora.listing import children, group_namesakes, is_audio, name_of, walk
from cesura.corpora.near_names import NearNames
from cesura.study.cells import is_nothing
from cesura.study.pairing import (
    DOCUMENT_SUFFIXES,
    Files,
    Sorted,
    has_transcript_suffix,
    pair_files,
    shown,
    some,
    sort_files,
)
from cesura.study.sheet import FILE_COLUMNS
from cesura.transcript import clean_text

_Name = tuple[str, ...]


class SheetFiles:
    """The folder is searched only for a cell that is not an exact path, or a column that the sheet lacks."""

    def __init__(self, root: Path, rows: Iterable[Mapping[str, str]], skips: Callable[[Path], bool]) -> None:
        self._root, self._skips = root, skips
        exact = (self._as_path(cells[column]) for cells in rows for column in cells.keys() & FILE_COLUMNS)
        self._folders = set(filter(os.path.isdir, {path.parent for path in exact}))

    def find(self, cells: Mapping[str, str]) -> Files | None:
        """None for a row that names no file. An empty cell means none; an absent column is filled by name."""
        found: dict[str, list[Path]] = {}
        problems = []
        typed = {column: cells[column] for column in FILE_COLUMNS if not is_nothing(cells.get(column, ""))}
        for column, cell in typed.items():
            paths = self._look_up(cell, column)
            if not paths and column == "file" and found:
                continue  # It is a name for the recording.
            if not paths:
                paths = [self._as_path(cell)]
                problems.append(self._describe_missing(cell, column))
            if column != "file":
                found[column] = paths
                continue
            for kind in {"transcript", "audio"} - cells.keys():
                if of_kind := [path for path in paths if _fits(path, kind)]:
                    found[kind] = of_kind
        if not found:
            return None
        named = set(found)
        if not problems and len(found) == 1 and not {"transcript", "audio"} - found.keys() <= cells.keys():
            problems += self._add_partner(found)
        for kind, paths in list(found.items()):
            if paths[1:]:
                problems.append(
                    f"The {kind} could be any of {some(paths, self._root)}. Give its folder and suffix."
                )
                # The row must not take the key of whichever recording comes first.
                if paths[0].parent != paths[-1].parent:
                    found[kind] = [self._as_path(typed.get(kind) or typed["file"])] if kind in named else []
        transcript, audio = (next(iter(found.get(kind, [])), None) for kind in ("transcript", "audio"))
        return Files(transcript, audio, " ".join([*problems, *self._find_wrong_kinds(transcript, audio)]))

    def unlisted(self, listed: Iterable[Files]) -> list[Path]:
        """The audio and transcripts that lie beside the listed ones."""
        used = {path for files in listed for path in (files.transcript, files.audio) if path}
        folders = sorted({path.parent for path in used if _is_file(path)})
        kinds = sort_files(path for folder in folders for path in children(folder) if path not in used)
        return sorted(kinds.transcripts + kinds.audio)

    def _add_partner(self, found: dict[str, list[Path]]) -> list[str]:
        ((kind, (path, *_)),) = found.items()
        if partners := self._partners.get(path):
            found["audio" if kind == "transcript" else "transcript"] = partners
        return [self._near_matches[path]] if path in self._near_matches and not partners else []

    def _as_path(self, cell: str) -> Path:
        return Path(os.path.normpath(self._root / os.path.expanduser(_with_slashes(cell))))  # noqa: PTH111

    def _look_up(self, cell: str, column: str) -> list[Path]:
        if _is_file(exact := self._as_path(cell)):
            return [exact]
        parts = _folded(Path(_with_slashes(cell)).parts)
        is_foreign = PureWindowsPath(cell).drive or _with_slashes(cell).startswith("/")
        names = [("", *_folded(Path(os.path.relpath(exact, self._root)).parts))]
        # A path from another computer ends as one in this folder does.
        names += [("", *parts[start:]) for start in range(len(parts))] if is_foreign else [parts]
        if cell.isdecimal():
            names.append(("#", cell.lstrip("0")))  # Excel makes 7 of 007.
        for name in names:
            if paths := [path for path in self._by_name.get(name, []) if _fits(path, column)]:
                return paths
        return []

    def _describe_missing(self, cell: str, column: str) -> str:
        near = self._near_names[column].nearest(self._as_path(cell))
        return f"{cell} is not found." + (f" Is it {shown(near, self._root)}?" if near else "")

    def _find_wrong_kinds(self, transcript: Path | None, audio: Path | None) -> Iterator[str]:
        if transcript and transcript.suffix.lower() in DOCUMENT_SUFFIXES:
            yield f"{shown(transcript, self._root)} cannot be read. Save it as plain text (.txt)."
        if transcript and is_audio(transcript):
            yield f"{shown(transcript, self._root)} is audio, but is given as the transcript."
        if audio and has_transcript_suffix(audio):
            yield f"{shown(audio, self._root)} is a transcript, but is given as the audio."

    @cached_property
    def _kinds(self) -> Sorted:
        beside = (path for folder in self._folders for path in children(folder))
        return sort_files(sorted({*walk(self._root, self._skips), *beside}))

    @cached_property
    def _by_name(self) -> dict[_Name, list[Path]]:
        """By each ending of its path, with and without the suffix. "" stands for the sheet's folder."""
        by_name = defaultdict(list)
        for path in self._kinds.transcripts + self._kinds.audio:
            folders = ("", *Path(os.path.relpath(path, self._root)).parent.parts)
            for name in {path.name, name_of(path)}:
                parts = _folded((*folders, name))
                for start in range(len(parts)):
                    by_name[parts[start:]].append(path)
            if name_of(path).isdecimal():
                by_name["#", name_of(path).lstrip("0")].append(path)
        return by_name

    @cached_property
    def _near_names(self) -> dict[str, NearNames]:
        paths = self._kinds.transcripts + self._kinds.audio + self._kinds.documents
        return {column: NearNames(path for path in paths if _fits(path, column)) for column in FILE_COLUMNS}

    @cached_property
    def _partners(self) -> dict[Path, list[Path]]:
        groups = group_namesakes(self._kinds.transcripts, self._kinds.audio)
        return {path: group.audio for group in groups for path in group.transcripts} | {
            path: group.transcripts for group in groups for path in group.audio
        }

    @cached_property
    def _near_matches(self) -> dict[Path | None, str]:
        unpaired = (files for files in pair_files(self._kinds, self._root) if not files.transcript)
        return {files.audio: files.problem for files in unpaired if files.problem}


def _is_file(path: Path) -> bool:
    """Path.is_file fails on a name that is too long."""
    return os.path.isfile(path)  # noqa: PTH113


def _with_slashes(cell: str) -> str:
    """Windows' "Copy as path" adds quotes."""
    return cell.strip('"').replace("\\", "/")


def _folded(parts: Iterable[str]) -> _Name:
    return tuple(clean_text(part).casefold() for part in parts)


def _fits(path: Path, column: str) -> bool:
    is_text = has_transcript_suffix(path) or path.suffix.lower() in DOCUMENT_SUFFIXES
    return column == "file" or is_text == (column == "transcript")
