"""Reporting everything that is wrong with an input at once."""

from collections.abc import Sequence
from pathlib import Path

from cesura.errors import CesuraError

_MOST_LISTED = 100


def refuse_if_any(problems: Sequence[str], subject: Path | str) -> None:
    if problems:
        lines = [f"{subject} has {len(problems)} problem(s):", *(f"- {p}" for p in problems[:_MOST_LISTED])]
        if len(problems) > _MOST_LISTED:
            lines.append(f"- and {len(problems) - _MOST_LISTED} more.")
        raise CesuraError("\n".join(lines))
