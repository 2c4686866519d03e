"""Finding transcripts and audio in a folder, and pairing them by name.

The Snakefile imports this module, so it needs the standard library only.
"""

import unicodedata
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cesura.corpora.near_names import NearNames
from cesura.errors import CesuraError

_AUDIO_SUFFIXES = frozenset(
    {".wav", ".flac", ".ogg", ".oga", ".opus", ".mp3", ".m4a", ".mp4", ".aac", ".aif", ".aiff", ".wma"}
    | {".amr", ".3gp", ".webm", ".mov", ".mkv", ".sph", ".caf", ".w64", ".au", ".ac3", ".mp2", ".m4b"}
    | {".avi", ".m4v", ".mpg", ".mpeg", ".wmv", ".mts", ".flv", ".ogv", ".dss", ".aifc", ".wv", ".spx"}
)
_NOTES = frozenset({"readme", "license", "licence", "leiame", "leia-me"})
_LITTER = frozenset(
    {"__macosx", "thumbs.db", "desktop.ini", "$recycle.bin", "system volume information", "lost+found"}
    | {"@eadir", "icon\r"}
)


@dataclass
class Namesakes:
    """The files that seem to be of one recording."""

    transcripts: list[Path] = field(default_factory=list)
    audio: list[Path] = field(default_factory=list)


def list_files(folder: Path) -> list[Path]:
    """The plain transcripts and audio in a folder and below it."""
    if not folder.is_dir():
        raise CesuraError(f"{folder} is not a folder.")
    return [path for path in walk(folder) if is_audio(path) or path.suffix.lower() == ".txt"]


def walk(folder: Path, skips: Callable[[Path], bool] = lambda _: False) -> list[Path]:
    """Every file but litter and read-mes. A folder that several links lead to is read once."""
    found: list[Path] = []
    seen: set[Path] = set()
    waiting = deque([folder])
    while waiting:
        parent = waiting.popleft()
        if (real := parent.resolve()) in seen:
            continue
        seen.add(real)
        for path in children(parent):
            if not path.is_dir():
                found.append(path)
            elif not skips(path):
                # Links wait, so that a folder is known by its real name.
                (waiting.append if path.is_symlink() else waiting.appendleft)(path)
    return sorted(found)


def children(folder: Path) -> list[Path]:
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        raise CesuraError(f"{folder} cannot be read: {error.strerror}.") from None
    return [path for path in paths if not _is_litter_name(path.name) and not _is_read_me(path)]


def is_audio(path: Path) -> bool:
    return path.suffix.lower() in _AUDIO_SUFFIXES


def is_litter(relative: Path) -> bool:
    """Whether an operating system or an editor left this file behind."""
    return any(map(_is_litter_name, relative.parts))


def name_of(path: Path) -> str:
    """The stem, also of "01.wav.json", and of the "01.txt.txt" that comes of Windows hiding suffixes."""
    inner = Path(path.stem)
    return _composed(inner.stem if is_audio(inner) or inner.suffix.lower() == ".txt" else path.stem)


def name_recordings(transcripts: Sequence[Path], folder: Path) -> dict[Path, str]:
    """Each transcript's id: its stem where that is unique, else its path in the folder."""
    stems = Counter(name_of(path).casefold() for path in transcripts)
    return {
        path: name_of(path)
        if stems[name_of(path).casefold()] == 1
        else _composed(path.relative_to(folder).with_suffix("").as_posix())
        for path in transcripts
    }


def group_namesakes(transcripts: Sequence[Path], audio: Sequence[Path]) -> list[Namesakes]:
    """Files of one name in one folder, or in twin folders such as text/a and audio/a."""
    exact = _grouped(transcripts, audio, lambda path: (path.parent, name_of(path)))
    groups = _regrouped(exact, lambda path: (path.parent, name_of(path).casefold()))

    # Where transcripts lie beside audio, a namesake in another folder is someone else's.
    mixed = {path.parent for path in transcripts} & {path.parent for path in audio}
    apart = [[path for path in paths if path.parent not in mixed] for paths in (transcripts, audio)]
    twin_names = set.intersection(
        *({part for path in paths for part in path.parent.parts} for paths in apart)
    )
    places: dict[Path, Hashable] = {}
    for paths in apart:
        strange = {path: len(set(path.parent.parts) - twin_names) for path in paths}
        fewest = {
            name_of(path).casefold(): strange[path] for path in sorted(paths, key=lambda p: -strange[p])
        }
        for path in paths:
            # audio/P1/story.wav and text/P2/story.txt have one folder more without a twin than their like.
            if strange[path] == fewest[name := name_of(path).casefold()]:
                places[path] = (name, frozenset(path.parent.parts) & twin_names)
    return _regrouped(groups, lambda path: places.get(path, path))


def pair_audio(transcripts: Sequence[Path], audio: Sequence[Path]) -> tuple[dict[Path, Path], list[str]]:
    """The audio of each transcript that has some, and a problem for each recording left over."""
    pairs: dict[Path, Path] = {}
    problems, orphans = [], []
    for group in group_namesakes(transcripts, audio):
        if not group.transcripts:
            orphans += group.audio
        elif group.audio and group.transcripts[1:]:
            problems.append(f"{group.audio[0]} could belong to {' or '.join(map(str, group.transcripts))}.")
        elif group.audio:
            transcript, (first, *others) = group.transcripts[0], group.audio
            pairs[transcript] = first
            problems += [f"{transcript} has two recordings: {first} and {other}." for other in others]
    unpaired = NearNames(transcript for transcript in transcripts if transcript not in pairs)
    for recording in orphans:
        near = unpaired.nearest(recording)
        advice = f" Is it {near}? Give the two the same name." if near else ""
        problems.append(f"{recording} has no .txt transcript.{advice}")
    return pairs, problems


def _grouped(
    transcripts: Iterable[Path], audio: Iterable[Path], key: Callable[[Path], Hashable]
) -> list[Namesakes]:
    groups: dict[Hashable, Namesakes] = defaultdict(Namesakes)
    for path in transcripts:
        groups[key(path)].transcripts.append(path)
    for path in audio:
        groups[key(path)].audio.append(path)
    return list(groups.values())


def _regrouped(groups: Sequence[Namesakes], key: Callable[[Path], Hashable]) -> list[Namesakes]:
    """Joins the groups that lack audio to those that lack a transcript, where a looser key is the same."""
    looser = _grouped(
        (path for group in groups if not group.audio for path in group.transcripts),
        (path for group in groups if not group.transcripts for path in group.audio),
        key,
    )
    joined = [group for group in looser if group.transcripts and group.audio]
    taken = {path for group in joined for path in group.transcripts + group.audio}
    return [group for group in groups if taken.isdisjoint(group.transcripts + group.audio)] + joined


def _is_litter_name(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in _LITTER


def _is_read_me(path: Path) -> bool:
    return path.stem.lower() in _NOTES and not is_audio(path)


def _composed(name: str) -> str:
    """macOS stores the accents of a name as separate characters."""
    return unicodedata.normalize("NFC", name)
