"""Finding transcripts and audio in a folder, and pairing them by name.

The Snakefile imports this module, so it needs the standard library only.
"""

import difflib
import os
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from cesura.errors import CesuraError

_AUDIO_SUFFIXES = frozenset(
    {".wav", ".flac", ".ogg", ".oga", ".opus", ".mp3", ".m4a", ".mp4", ".aac", ".aif", ".aiff", ".wma"}
    | {".amr", ".3gp", ".webm", ".mov", ".mkv", ".sph", ".caf", ".w64", ".au", ".ac3", ".mp2", ".m4b"}
    | {".avi", ".m4v", ".mpg", ".mpeg", ".wmv", ".mts", ".flv", ".ogv", ".dss", ".aifc", ".wv", ".spx"}
)
_NOTES = frozenset({"readme", "license", "licence", "leiame", "leia-me"})


def list_files(folder: Path) -> list[Path]:
    """The transcripts and audio in a folder and below it."""
    if not folder.is_dir():
        raise CesuraError(f"{folder} is not a folder.")
    found = (Path(parent, name) for parent, _, names in os.walk(folder, followlinks=True) for name in names)
    return sorted(
        path
        for path in found
        if (is_audio(path) or _is_transcript(path)) and not is_litter(path.relative_to(folder))
    )


def is_audio(path: Path) -> bool:
    return path.suffix.lower() in _AUDIO_SUFFIXES


def is_litter(relative: Path) -> bool:
    """Whether an operating system or an editor left this file behind."""
    return any(part.startswith((".", "~$")) or part == "__MACOSX" for part in relative.parts)


def name_recordings(transcripts: Sequence[Path], folder: Path) -> dict[Path, str]:
    """Each transcript's id: its stem where that is unique, else its path in the folder."""
    stems = Counter(_stem(path).casefold() for path in transcripts)
    return {
        path: _stem(path)
        if stems[_stem(path).casefold()] == 1
        else _composed(path.relative_to(folder).with_suffix("").as_posix())
        for path in transcripts
    }


def pair_audio(transcripts: Sequence[Path], audio: Sequence[Path]) -> tuple[dict[Path, Path], list[str]]:
    """The audio of each transcript that has some, and a problem for each recording left over."""
    by_stem = defaultdict(list)
    for transcript in transcripts:
        by_stem[_stem(transcript)].append(transcript)
    transcript_folders = {transcript.parent for transcript in transcripts}

    pairs: dict[Path, Path] = {}
    problems, orphans = [], []
    for recording in audio:
        namesakes = by_stem[_stem(recording)]
        # Where transcripts lie beside the audio, a namesake in another folder is someone else's.
        if recording.parent in transcript_folders:
            namesakes = [path for path in namesakes if path.parent == recording.parent]
        match _in_likest_folders(recording, namesakes):
            case []:
                orphans.append(recording)
            case [transcript] if transcript in pairs:
                problems.append(f"{transcript} has two recordings: {pairs[transcript]} and {recording}.")
            case [transcript]:
                pairs[transcript] = recording
            case rivals:
                problems.append(f"{recording} could belong to {' or '.join(map(str, rivals))}.")
    unpaired = [transcript for transcript in transcripts if transcript not in pairs]
    return pairs, problems + [_describe_orphan(recording, unpaired) for recording in orphans]


def _is_transcript(path: Path) -> bool:
    return path.suffix.lower() == ".txt" and path.stem.lower() not in _NOTES


def _in_likest_folders(recording: Path, transcripts: Sequence[Path]) -> list[Path]:
    """Tells text/a/01.txt from text/b/01.txt for audio/a/01.wav."""
    shared = {path: len(set(path.parent.parts) & set(recording.parent.parts)) for path in transcripts}
    return [path for path in transcripts if shared[path] == max(shared.values())]


def _describe_orphan(recording: Path, unpaired: Sequence[Path]) -> str:
    by_name = {_stem(path).casefold(): path for path in unpaired}
    near = difflib.get_close_matches(_stem(recording).casefold(), by_name, n=1)
    advice = f" Is it {by_name[near[0]]}? Give the two the same name." if near else ""
    return f"{recording} has no .txt transcript.{advice}"


def _stem(path: Path) -> str:
    return _composed(path.stem)


def _composed(name: str) -> str:
    """macOS stores the accents of a name as separate characters."""
    return unicodedata.normalize("NFC", name)
