"""A name for each recording that no later run changes."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from cesura.corpora.listing import name_of
from cesura.study.pairing import Files, shown

# File names end at 255 bytes, and outputs add to the id.
_LONGEST_ID_BYTES = 200


def key_of(path: Path, root: Path) -> str:
    return unicodedata.normalize("NFC", shown(path.parent / (name_of(path) or path.name), root))


def choose_keys(recordings: Sequence[Files], root: Path, known_ids: Mapping[str, str]) -> list[str]:
    """The transcript's path without its suffix, or the audio's where that came first."""
    keys = [key_of(files.transcript or files.audio or root, root) for files in recordings]
    taken = set(keys)
    for place, files in enumerate(recordings):
        if files.audio and keys[place] not in known_ids:
            earlier = key_of(files.audio, root)
            if earlier in known_ids and earlier not in taken:
                keys[place] = earlier
                taken.add(earlier)
    return keys


def choose_ids(keys: Sequence[str], wishes: Sequence[str], known_ids: Mapping[str, str]) -> list[str]:
    """The known id, else the wished one, else the stem, else the path. All differ in more than case."""
    ids = {key: known_ids[key] for key in keys if key in known_ids}
    taken = {name.casefold() for name in known_ids.values()}
    stems = Counter(_stem(key).casefold() for key in keys)
    new = {key: wish for key, wish in zip(keys, wishes, strict=True) if key not in ids}
    # Wishes and unique stems go first, so that a_01.txt keeps its name beside a/01.txt.
    first_choices = [(key, wish) for key, wish in new.items() if wish] + [
        (key, _stem(key)) for key in new if stems[_stem(key).casefold()] == 1
    ]
    for key, choice in first_choices:
        if key not in ids and (name := _safe(choice)).casefold() not in taken:
            ids[key] = name
            taken.add(name.casefold())
    copies: Counter[str] = Counter()
    for key in (key for key in new if key not in ids):
        name = whole = _safe(key)
        while name.casefold() in taken:
            copies[whole.casefold()] += 1
            name = f"{whole}_{copies[whole.casefold()] + 1}"
        ids[key] = name
        taken.add(name.casefold())
    return [ids[key] for key in keys]


def _stem(key: str) -> str:
    return key.rpartition("/")[2]


def _safe(name: str) -> str:
    """One visible part of a path."""
    joined = re.sub(r"[/\\\x00-\x1f\x7f]", "_", name.lstrip("./ "))
    return os.fsencode(joined)[-_LONGEST_ID_BYTES:].decode(errors="ignore").strip(". ") or "recording"
