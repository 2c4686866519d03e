"""Finding the file whose name was probably meant, without comparing every name with every other."""

import re
import unicodedata
from collections.abc import Hashable, Iterable, Iterator
from pathlib import Path

_FEWEST_LETTERS_FOR_TYPO = 4


class NearNames:
    """Names are near if they differ by marks, by a typing slip or by added words, or share their numbers.

    P01 and P02 are not near: another number is another recording.
    """

    def __init__(self, paths: Iterable[Path]) -> None:
        self._paths: dict[Hashable, Path] = {}
        for path in paths:
            for likeness in _likenesses(path.stem, "longer", "shorter"):
                self._paths.setdefault((likeness, path.parent), path)
                self._paths.setdefault((likeness, None), path)

    def nearest(self, path: Path) -> Path | None:
        """One in the same folder comes first."""
        likenesses = list(_likenesses(path.stem, "shorter", "longer"))
        keys = ((likeness, folder) for folder in (path.parent, None) for likeness in likenesses)
        return next((self._paths[key] for key in keys if key in self._paths), None)


def without_accents(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _likenesses(name: str, as_whole: str, as_part: str) -> Iterator[tuple[str, str]]:
    """Closest first. Each side swaps the two tags, so that a part finds a whole name, not another part."""
    found = re.findall(r"\d+|[^\W\d_]+", without_accents(name))
    words = [f"<{word.lstrip('0')}>" if word.isdecimal() else word for word in found]
    squeezed = "".join(words) or name
    yield "same", squeezed
    yield as_whole, squeezed
    for cut in range(1, len(words)):
        for part in (words[:-cut], words[cut:]):
            yield as_part, "".join(part)
    letters = [place for place, letter in enumerate(squeezed) if letter.isalpha()]
    if len(letters) >= _FEWEST_LETTERS_FOR_TYPO:
        yield "typo", squeezed
        yield from (("typo", squeezed[:place] + squeezed[place + 1 :]) for place in letters)
    if numbers := "".join(word for word in words if word.startswith("<")):
        yield "numbers", numbers
