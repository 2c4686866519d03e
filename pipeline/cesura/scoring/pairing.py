"""Which hypothesis belongs to which reference."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cesura.corpora.listing import is_audio, name_of, walk
from cesura.corpora.near_names import NearNames
from cesura.errors import CesuraError
from cesura.formats import READERS
from cesura.transcript import Transcript

Item = str | Path | Transcript
Given = Item | Sequence[Item]
"""A string is text. A Path is a file or a folder, and a list has an item for each recording."""

_SUFFIXES = (".txt", *READERS)


@dataclass(frozen=True)
class Listed:
    """The recordings of a reference or of a system."""

    recordings: dict[str, list[Item]]
    """By id. A recording has several files where a recogniser wrote it in several formats."""
    folder: Path | None = None
    notes: tuple[str, ...] = ()


def list_recordings(given: Given) -> Listed:
    if isinstance(given, Path) and given.is_dir():
        return _list_folder(given)
    if isinstance(given, Path):
        return Listed({name_of(given): [given]})
    if isinstance(given, str | Transcript):
        return Listed({given.id if isinstance(given, Transcript) else "the text": [given]})
    if not isinstance(given, Sequence) or not all(isinstance(item, Item) for item in given):
        raise TypeError(
            f"score takes text, a Path, a Transcript or a list of them, not {type(given).__name__}."
        )
    return Listed({str(number): [item] for number, item in enumerate(given, 1)})


def pair(references: Listed, hypotheses: Listed, system: str) -> tuple[dict[str, list[Item]], list[str]]:
    """The hypothesis of each reference that has one, and a note on whatever is left over."""
    if not references.recordings:
        raise CesuraError(
            f"{references.folder or 'The reference'} holds no transcript ({', '.join(_SUFFIXES)})."
        )
    if hypotheses.folder is None:
        if len(references.recordings) != len(hypotheses.recordings):
            raise CesuraError(
                f"The reference has {len(references.recordings)} recording(s), and {system} has "
                f"{len(hypotheses.recordings)}. Give a folder for each system, or lists of one length."
            )
        return dict(zip(references.recordings, hypotheses.recordings.values(), strict=True)), []

    by_key = {name.casefold(): name for name in hypotheses.recordings}
    unique_stems = _unique_stems(references), _unique_stems(hypotheses)
    names = {name: unique_stems[1][stem] for stem, name in unique_stems[0].items() if stem in unique_stems[1]}
    names |= {name: by_key[name.casefold()] for name in references.recordings if name.casefold() in by_key}
    paired = set(names.values())
    spare = [Path(str(items[0])) for name, items in hypotheses.recordings.items() if name not in paired]
    near = NearNames(spare)
    missing = [
        name + (f" (is it {match}?)" if (match := near.nearest(Path(f"{name}.txt"))) else "")
        for name in references.recordings
        if name not in names
    ]
    if not names:
        raise CesuraError(f"No file in {hypotheses.folder} has the name of a reference: {listed(missing)}.")
    notes = (
        [f"{system} has no file for {listed(missing)}, so those words count as deleted."] if missing else []
    )
    notes += [f"There is no reference for {listed(spare)}. Those words are left out."] if spare else []
    return {name: hypotheses.recordings[own] for name, own in names.items()}, [*hypotheses.notes, *notes]


def listed(names: Sequence[object], most: int = 10) -> str:
    return ", ".join(map(str, names[:most])) + (f" and {len(names) - most} more" if names[most:] else "")


def _list_folder(folder: Path) -> Listed:
    files = [path for path in walk(folder) if not is_audio(path)]
    by_place: dict[Path, list[Path]] = defaultdict(list)
    for path in files:
        by_place[path.parent.relative_to(folder) / name_of(path)].append(path)
    recordings: dict[str, list[Item]] = {}
    unread = []
    for place, paths in by_place.items():
        if readable := [path for path in paths if path.suffix.lower() in _SUFFIXES]:
            recordings[place.as_posix()] = list(readable)
        else:
            unread += paths
    notes = (f"These files are in no format that Cesura reads: {listed(unread)}.",) if unread else ()
    return Listed(recordings, folder, notes)


def _unique_stems(side: Listed) -> dict[str, str]:
    stems = {name: name.rpartition("/")[2].casefold() for name in side.recordings}
    counts = Counter(stems.values())
    return {stem: name for name, stem in stems.items() if counts[stem] == 1}
