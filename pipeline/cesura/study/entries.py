"""A study's recordings, from a folder or a sample sheet."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from cesura.corpora.listing import is_audio, walk
from cesura.corpora.problems import refuse_if_any
from cesura.errors import CesuraError
from cesura.formats import READERS, TIERED_SUFFIXES
from cesura.languages import LANGUAGES
from cesura.study.cells import is_nothing, read_channels, read_label, read_language, read_list
from cesura.study.ids import choose_ids, choose_keys
from cesura.study.pairing import Files, describe_ignored, pair_files, shown, some, sort_files
from cesura.study.sheet import SheetRow, read_sheet
from cesura.study.sheet_files import SheetFiles

_MOST_NAMED_ROWS = 10


@dataclass(frozen=True)
class Entry:
    """One recording. What the user did not give is empty."""

    id: str
    """One part of a path, unique even where a disk ignores letter case."""
    key: str
    """What identifies the recording across runs: its path from the folder or sheet, without the suffix."""
    transcript: Path | None = None
    audio: Path | None = None
    participant: str = ""
    group: str = ""
    language: str = ""
    speaker: str = ""
    """The participant's label in the transcript."""
    tiers: tuple[str, ...] = ()
    channels: dict[str, int] = field(default_factory=dict)
    """Each speaker's channel, from 0. Everyone's is under ""."""
    extra: dict[str, str] = field(default_factory=dict)
    """The sheet's other columns, in order."""
    problem: str = ""
    """Why this recording cannot be processed."""


@dataclass(frozen=True)
class Listing:
    entries: list[Entry]
    notes: list[str]


def find_entries(
    source: Path, *, exclude: Path, known_ids: Mapping[str, str], languages: Collection[str] = LANGUAGES
) -> Listing:
    """The recordings in a folder or a sample sheet, with absolute paths.

    `exclude` is the output folder. `known_ids` has every earlier run's ids by key. None of them changes, or
    goes to another recording. `languages` are those that the model knows.
    """
    output = exclude.resolve()

    def is_output(folder: Path) -> bool:
        is_study = os.path.isfile(folder / "methods.json") and (folder / "recordings").is_dir()  # noqa: PTH113
        return is_study or folder.resolve() == output

    if source.is_dir():
        if is_output(source):
            raise CesuraError(f"{source} cannot hold both recordings and results. Use a folder for each.")
        return _from_folder(source.resolve(), is_output, known_ids)
    if not source.is_file():
        raise CesuraError(f"{source} is neither a folder nor a file.")
    if is_audio(source) or source.suffix.lower() in READERS:
        raise CesuraError(f"{source} is one recording. Give the folder that holds it, or a sample sheet.")
    return _from_sheet(source, is_output, known_ids, languages)


def _from_folder(root: Path, is_output: Callable[[Path], bool], known_ids: Mapping[str, str]) -> Listing:
    kinds = sort_files(walk(root, is_output))
    notes = list(describe_ignored(kinds, root))
    recordings = sorted(pair_files(kinds, root), key=lambda files: files.transcript or files.audio or root)
    if not recordings:
        raise CesuraError(" ".join([f"{root} holds no audio and no transcripts.", *notes]))
    keys = choose_keys(recordings, root, known_ids)
    ids = choose_ids(keys, [""] * len(keys), known_ids)
    entries = [_entry(*each, root) for each in zip(ids, keys, recordings, strict=True)]
    return Listing(entries, [*notes, *_describe(entries, root, known_ids)])


def _from_sheet(
    path: Path, is_output: Callable[[Path], bool], known_ids: Mapping[str, str], languages: Collection[str]
) -> Listing:
    sheet, root = read_sheet(path), path.parent.resolve()
    finder = SheetFiles(root, (row.cells for row in sheet.rows), is_output)
    found = [(row, finder.find(row.cells)) for row in sheet.rows]
    rows, recordings = [row for row, files in found if files], [files for _, files in found if files]
    keys = choose_keys(recordings, root, known_ids)
    wishes = [row.cells.get("id", "") for row in rows]
    faults = [
        *sheet.faults,
        *(f"Rows {numbers} are all of {key}. Give it one row." for key, numbers in _repeats(rows, keys)),
        *(
            f"Rows {numbers} have the id {name}. If that names a person, call the column participant."
            for name, numbers in _repeats(rows, [wish.casefold() for wish in wishes])
        ),
    ]
    refuse_if_any(faults or ["No row names a file."] * (not rows), path)

    ids = choose_ids(keys, wishes, known_ids)
    entries = [
        _with_row(_entry(name, key, files, root), row, languages)
        for name, key, files, row in zip(ids, keys, recordings, rows, strict=True)
    ]
    notes = sheet.notes + [
        f"Row {row.number} names no file, and is left out." for row, files in found if not files
    ]
    if any(wish not in ("", name) for wish, name in zip(wishes, ids, strict=True)):
        notes.append("Some ids are not the sheet's, which are kept as sheet_id. An id never changes.")
        entries = [
            replace(entry, extra={"sheet_id": wish, **entry.extra})
            for entry, wish in zip(entries, wishes, strict=True)
        ]
    if unlisted := [each for each in finder.unlisted(recordings) if each != root / path.name]:
        notes.append(f"Not in the sheet, and left out: {some(unlisted, root)}.")
    shared = _repeats(rows, [shown(files.audio, root) if files.audio else "" for files in recordings])
    notes += [f"Rows {numbers} have the same audio, {audio}." for audio, numbers in shared]
    return Listing(entries, [*notes, *_describe(entries, root, known_ids)])


def _entry(name: str, key: str, files: Files, root: Path) -> Entry:
    problem = files.problem
    for path in filter(None, (files.transcript, files.audio)):
        if re.search("[\udc80-\udcff]", str(path)):
            problem = f"The path of {shown(path, root)} is not UTF-8. Type its name again."
        elif not problem and not path.is_file():
            problem = f"{shown(path, root)} is a broken link, or not a file."
    return Entry(name, key, files.transcript, files.audio, problem=problem)


def _with_row(entry: Entry, row: SheetRow, languages: Collection[str]) -> Entry:
    cells = defaultdict(str, row.cells)
    problems = [entry.problem] if entry.problem else []
    try:
        entry = replace(entry, language=read_language(cells["language"], languages))
    except CesuraError as error:
        problems.append(str(error))
    try:
        entry = replace(entry, channels=read_channels(cells["channels"]))
    except CesuraError as error:
        problems.append(str(error))
    # A column that was filled down must not fail the formats that have no tiers.
    has_tiers = entry.transcript and entry.transcript.suffix.lower() in TIERED_SUFFIXES
    return replace(
        entry,
        participant=cells["participant"],
        group=cells["group"],
        speaker="" if is_nothing(cells["speaker"]) else read_label(cells["speaker"]),
        tiers=read_list(cells["tiers"]) if has_tiers and not is_nothing(cells["tiers"]) else (),
        extra=row.extra,
        problem=f"Row {row.number}: {' '.join(problems)}" if problems else "",
    )


def _repeats(rows: Sequence[SheetRow], values: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each value that several rows have, and their numbers."""
    numbers = defaultdict(list)
    for row, value in zip(rows, values, strict=True):
        numbers[value].append(str(row.number))
    for value, (*others, last) in numbers.items():
        if value and others:
            yield value, f"{', '.join(others[:_MOST_NAMED_ROWS])} and {last}"


def _describe(entries: Sequence[Entry], root: Path, known_ids: Mapping[str, str]) -> Iterator[str]:
    sound = [entry for entry in entries if not entry.problem]
    text_only = [entry.transcript for entry in sound if entry.transcript and not entry.audio]
    if text_only and any(entry.audio for entry in entries):
        yield f"Without audio: {some(text_only, root)}."
    if audio_only := [entry.audio for entry in sound if entry.audio and not entry.transcript]:
        yield f"Without a transcript: {some(audio_only, root)}."
    keys = {entry.key for entry in entries}
    gone = {Path(key).name: key for key in known_ids if key not in keys}
    for entry in entries:
        if entry.key not in known_ids and (earlier := gone.get(Path(entry.key).name)):
            yield (
                f"{entry.key} is taken for a new recording, {entry.id}. If it is the earlier {earlier}, move "
                f"it back, so that it keeps the id {known_ids[earlier]} and its corrections."
            )
