"""Which of a folder's files are transcripts and audio, and which of them are one recording."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import filetype

from cesura.corpora.listing import Namesakes, group_namesakes, is_audio, name_of
from cesura.corpora.near_names import NearNames
from cesura.formats import READERS
from cesura.spreadsheets import DELIMITERS
from cesura.study.sheet import count_known_columns

# A transcript may be in one of these, but it cannot be read.
DOCUMENT_SUFFIXES = frozenset({".doc", ".docx", ".odt", ".rtf", ".pdf", ".pages", ".trs", ".exb"})
_SHEET_SUFFIXES = frozenset({".csv", ".tsv", ".xlsx"})
_OPENING_BYTES, _OPENING_LINES, _MOST_NAMED = 4096, 10, 5


@dataclass(frozen=True)
class Files:
    """One recording's."""

    transcript: Path | None
    audio: Path | None
    problem: str = ""


@dataclass(frozen=True)
class Sorted:
    transcripts: list[Path]
    audio: list[Path]
    documents: list[Path]
    sheets: list[Path]
    others: list[Path]


def has_transcript_suffix(path: Path) -> bool:
    return path.suffix.lower() in READERS or path.suffix.lower() == ".txt"


def sort_files(paths: Iterable[Path]) -> Sorted:
    kinds = Sorted([], [], [], [], [])
    unknown: list[Path] = []
    for path in paths:
        suffix = path.suffix.lower()
        if is_audio(path):
            kinds.audio.append(path)
        elif suffix in _SHEET_SUFFIXES or (suffix == ".txt" and _opens_as_sheet(path)):
            kinds.sheets.append(path)
        elif suffix == ".json" and _is_other_json(path):
            kinds.others.append(path)
        elif has_transcript_suffix(path):
            kinds.transcripts.append(path)
        else:
            (kinds.documents if suffix in DOCUMENT_SUFFIXES else unknown).append(path)
    # Audio under a strange suffix may be a backup, so it counts only where a transcript lacks its audio.
    lacking = set(map(_place, kinds.transcripts)) - set(map(_place, kinds.audio))
    for path in unknown:
        is_sound = _place(path) in lacking and _opens_as_sound(path)
        (kinds.audio if is_sound else kinds.others).append(path)
    return kinds


def pair_files(kinds: Sorted, root: Path) -> list[Files]:
    groups = group_namesakes(kinds.transcripts, kinds.audio)
    unpaired = [path for group in groups if not group.audio for path in group.transcripts]
    paired = {_place(path) for path in kinds.transcripts}
    unpaired += [path for path in kinds.documents if _place(path) not in paired]
    near_names = NearNames(unpaired)
    # A folder for each participant, such as P01/audio.wav with P01/story.txt.
    counts = Counter(path.parent for path in kinds.transcripts + kinds.audio + kinds.documents)
    sole = {path.parent: path for path in unpaired if counts[path.parent] == 2 and path.parent != root}
    found: list[Files] = []
    for group in groups:
        if group.transcripts or group.audio[1:]:
            found += _as_recordings(group, root)
        else:
            audio = group.audio[0]
            near = sole.get(audio.parent) or near_names.nearest(audio)
            found.append(Files(None, audio, _describe_near_match(audio, near, root) if near else ""))
    return found


def describe_ignored(kinds: Sorted, root: Path) -> Iterator[str]:
    if kinds.sheets:
        yield f"Not used: {some(kinds.sheets, root)}. To use a sample sheet, give it in place of the folder."
    if kinds.documents:
        yield f"Not read: {some(kinds.documents, root)}. Save a transcript as plain text (.txt)."
    if kinds.others:
        yield f"Ignored, as neither audio nor a transcript: {some(kinds.others, root)}."


def shown(path: Path, root: Path) -> str:
    """From the study's folder. Python holds a byte that is not UTF-8 in a way that cannot be written."""
    return os.fsencode(Path(os.path.relpath(path, root)).as_posix()).decode(errors="backslashreplace")


def some(paths: Sequence[Path], root: Path) -> str:
    names = ", ".join(shown(path, root) for path in paths[:_MOST_NAMED])
    return names + (f" and {len(paths) - _MOST_NAMED} more" if paths[_MOST_NAMED:] else "")


def _as_recordings(group: Namesakes, root: Path) -> Iterator[Files]:
    problem = ""
    if group.transcripts[1:] or group.audio[1:]:
        kind, rivals = ("transcripts", group.transcripts) if group.transcripts[1:] else ("audio", group.audio)
        problem = (
            f"Several files could be the {kind.rstrip('s')} of one recording: {some(rivals, root)}. "
            "Keep one, or choose in a sample sheet."
        )
    by_folder = defaultdict(list)
    for path in group.transcripts:
        by_folder[path.parent].append(path)
    audio = group.audio[0] if group.audio else None
    if not by_folder:
        yield Files(None, audio, problem)
    for paths in by_folder.values():
        yield Files(paths[0], audio, problem)


def _describe_near_match(audio: Path, near: Path, root: Path) -> str:
    mend = "Save it as plain text (.txt), with" if near.suffix.lower() in DOCUMENT_SUFFIXES else "Give it"
    return (
        f"{shown(audio, root)} has no transcript. Is it {shown(near, root)}? {mend} the audio's name and "
        "folder. If it is not, list the audio in a sample sheet with an empty transcript cell."
    )


def _place(path: Path) -> tuple[Path, str]:
    return path.parent, name_of(path).casefold()


def _opening(path: Path) -> bytes:
    """Empty for a file that cannot be read, which is reported when its turn comes."""
    if not path.is_file() or not os.access(path, os.R_OK):
        return b""
    with path.open("rb") as file:
        return file.read(_OPENING_BYTES)


def _opening_letters(path: Path) -> str:
    """The ASCII of any encoding."""
    return _opening(path).replace(b"\0", b"").decode("ascii", "ignore")


def _opens_as_sheet(path: Path) -> bool:
    """Excel saves "Unicode text" as .txt."""
    for line in _opening_letters(path).splitlines()[:_OPENING_LINES]:
        cells = re.split(f"[{DELIMITERS}]", line)
        if cells[1:] and count_known_columns([cell for cell in cells if len(cell) < 20]) > 1:
            return True
    return False


def _is_other_json(path: Path) -> bool:
    """Such as the settings that a recorder saves beside the audio."""
    opening = _opening_letters(path)
    return '":' in opening and not re.search(r'"(segments|word_segments|words|word|text)"\s*:', opening)


def _opens_as_sound(path: Path) -> bool:
    opening = _opening(path)
    return bool(opening) and (filetype.is_audio(opening) or filetype.is_video(opening))
