"""Writing and reading the tables that stages exchange."""

from collections.abc import Collection
from pathlib import Path

import pandas as pd

from cesura.text_files import as_text_cell


def write_table(table: pd.DataFrame, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(format_table(table).encode())


def format_table(table: pd.DataFrame) -> str:
    """CSV in which an unknown value is an empty cell and text stays text."""
    cells = table.copy()
    for column in cells.select_dtypes(exclude=["number", "bool"]):
        cells[column] = cells[column].map(as_text_cell, na_action="ignore")
    header = [as_text_cell(name) for name in cells.columns]
    return cells.to_csv(header=header, index=False, float_format="%.10g", lineterminator="\n")


def read_table(path: Path, text: Collection[str] = ()) -> pd.DataFrame:
    """Reads what write_table wrote. The `text` columns keep words such as "007" and "null" as they are."""
    return pd.read_csv(
        path,
        converters=dict.fromkeys(text, _unescape),
        keep_default_na=False,
        na_values={column: [""] for column in pd.read_csv(path, nrows=0) if column not in text},
    )


def _unescape(value: str) -> str:
    return value.removeprefix("'")
