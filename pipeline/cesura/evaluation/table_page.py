"""A table of results as a page, with the published figures beside ours."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2

from cesura.files import read_table

_KEYS = ("task", "dataset", "protocol", "input", "system")
_MEASURES = {"f1": "F1", "rms": "RMS", "concordance": "Concordance", "gain": "Gain"}
_DETAILS = {
    "precision": "Precision",
    "recall": "Recall",
    "f1_fold_mean": "F1, fold mean",
    "f1_inside": "F1 inside",
    "alpha": "α",
    "calibration_error": "Calibration error",
}
_SIZES = ("runs", "documents", "words", "boundaries")


@dataclass(frozen=True)
class _Section:
    """The rows of one test. A row has only the cells that are known."""

    heading: str
    rows: list[dict[str, Any]]

    def has(self, column: str) -> bool:
        return any(column in row for row in self.rows)

    def name_of(self, column: str) -> str:
        if column == "f1" and self.has("rms"):
            return "Macro-F1"
        # Rows for commas and questions count those marks as their `boundaries`.
        name = self.rows[0].get("task", column) if column == "boundaries" else column
        return (_MEASURES | _DETAILS).get(name, name.capitalize())

    @property
    def shared_sizes(self) -> dict[str, Any]:
        sizes = {name: {row.get(name) for row in self._measured} for name in _SIZES if self.has(name)}
        return {name: values.pop() for name, values in sizes.items() if len(values) == 1}

    @property
    def shared_notes(self) -> list[str]:
        return [note for note in self._notes if all(note in row["notes"] for row in self._measured)]

    @property
    def footnotes(self) -> list[str]:
        return [note for note in self._notes if note not in self.shared_notes]

    @property
    def _notes(self) -> list[str]:
        return list(dict.fromkeys(note for row in self.rows for note in row["notes"]))

    @property
    def _measured(self) -> list[dict[str, Any]]:
        return [row for row in self.rows if "f1" in row] or self.rows


def write_page(table: Path, notes: Sequence[list[str]], title: str, page: Path) -> None:
    """`notes` are each row's, before they were joined into its `note`."""
    cells = read_table(table, text=_KEYS).assign(notes=list(notes))
    is_papers = "published_f1" not in cells
    cells = cells.rename(columns=lambda name: name.replace("paper_", "published_"))
    tests = [key for key in ("task", "dataset", "protocol") if key in cells]
    sections = [
        _Section(", ".join(names), [row.dropna().to_dict() for _, row in rows.iterrows()])
        for names, rows in cells.groupby(tests, sort=False)
    ]
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    text = environment.get_template("table_page.html").render(
        title=title,
        sections=sections,
        keys=[key for key in ("system", "input") if key in cells],
        measures=_MEASURES,
        details=_DETAILS,
        sizes=_SIZES,
        published="Paper" if is_papers else "Best published",
    )
    page.write_text(text, encoding="utf-8")
