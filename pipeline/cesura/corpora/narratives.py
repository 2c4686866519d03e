"""The Cinderella and Dog Story narratives of DNLT-BP: lower-case words, with " . " at each boundary."""

from collections.abc import Sequence
from pathlib import Path

from cesura.text_files import read_text
from cesura.transcript import Transcript, Word

_GROUPS = {"Controls": "ctl", "MCIs": "mci", "ADs": "ad"}


def read_narratives(files: Sequence[Path], *, story: str) -> list[Transcript]:
    """One story's narratives. The source has one for each participant."""
    return [_read_narrative(path) for path in files if path.parent.parent.name == story]


def _read_narrative(path: Path) -> Transcript:
    tokens = read_text(path).split()
    words = tuple(
        Word(token, boundary=following == ".", document=path.stem)
        for token, following in zip(tokens, [*tokens[1:], "."], strict=True)
        if token != "."
    )
    return Transcript(path.stem, "pt", words, participant=path.stem, group=_GROUPS[path.parent.name])
