"""NURC-SP: the terminal prosodic boundaries that people marked, joined to automatic word times."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from pathlib import Path

from textgrid import TextGrid

from cesura.transcript import Transcript, Word

_TIMED = "_concatenated"


def read_nurc(files: Sequence[Path]) -> list[Transcript]:
    return [_read_recording(path) for path in files if not path.stem.endswith(_TIMED)]


def _read_recording(path: Path) -> Transcript:
    """The words are the aligner's, so that no pause hides a word that only the other file has."""
    tiers = [tier for tier in TextGrid.fromFile(path) if tier.name.startswith("TB-")]
    units = sorted((unit.minTime, unit.maxTime, tier.name[3:], unit.mark) for tier in tiers for unit in tier)
    typed = [(word, index) for index, (*_, text) in enumerate(units) for word in _spoken_words(text)]
    grid = TextGrid.fromFile(path.with_stem(path.stem + _TIMED))
    timed = [word for word in grid.getFirst("palavras-grafemas") if word.mark]

    matcher = SequenceMatcher(None, [word.mark for word in timed], [word for word, _ in typed], False)
    unit_of: list[int] = []
    for _, first, last, typed_first, typed_last in matcher.get_opcodes():
        if last - first == typed_last - typed_first:
            unit_of += [index for _, index in typed[typed_first:typed_last]]
        else:
            near = sorted({index for _, index in typed[max(typed_first - 1, 0) : typed_last + 1]})
            for word in timed[first:last]:
                middle = (word.minTime + word.maxTime) / 2
                unit_of.append(next((index for index in near if middle < units[index][1]), near[-1]))

    words = tuple(
        Word(word.mark, units[unit][2], unit != following, path.stem, word.minTime, word.maxTime)
        for word, unit, following in zip_longest(timed, unit_of, unit_of[1:])
    )
    return Transcript(path.stem, "pt", words, participant=path.stem)


def _spoken_words(text: str) -> list[str]:
    return re.findall(r"[\w-]+", re.sub(r"\(\(.*?\)\)|:", "", text.lower()))
