"""Text that is searched in its clean form, and given back as it was typed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from cesura.transcript import clean_text

# A character with the accents and invisible characters that follow it.
_CLUSTER = re.compile(r".[\u0300-\u036f\u00ad\u200b-\u200f\u2060\ufeff]*", re.DOTALL)


@dataclass(frozen=True)
class TypedText:
    clean: str
    _sources: Sequence[str]
    """What was typed for each clean character."""

    @staticmethod
    def of(text: str) -> "TypedText":
        if text.isascii() and "`" not in text:
            return TypedText(text, text)
        clusters = _CLUSTER.findall(text)
        cleaned = {cluster: clean_text(cluster) for cluster in set(clusters)}
        # Where a cluster stays several characters, the first one answers for all that was typed.
        sources = [part for c in clusters for part in [c, *[""] * len(cleaned[c])][: len(cleaned[c])]]
        return TypedText("".join(map(cleaned.__getitem__, clusters)), sources)

    @staticmethod
    def join(lines: Sequence["TypedText"]) -> "TypedText":
        sources = [source for line in lines for source in (*line._sources, " ")]
        return TypedText("".join(f"{line.clean} " for line in lines), sources)

    def after(self, start: int) -> "TypedText":
        """From `start` on, without the spaces at either end."""
        start = len(self.clean) - len(self.clean[start:].lstrip())
        end = len(self.clean.rstrip())
        return TypedText(self.clean[start:end], self._sources[start:end])

    def typed(self, start: int, end: int) -> str:
        return "".join(self._sources[start:end])
