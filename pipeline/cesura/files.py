"""Reading users' text files, and writing and reading the tables that stages exchange."""

import re
from collections.abc import Collection
from pathlib import Path

import charset_normalizer
import pandas as pd

from cesura.errors import CesuraError

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
# A spreadsheet would run these as formulas. A leading apostrophe is escaped too, so that it reads back.
_NEEDS_ESCAPE = re.compile(r"[=+\-@\t\r']")


def read_text(path: Path) -> str:
    """The text of a file saved as UTF-8, UTF-16 or Windows-1252."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise CesuraError(f"{path} cannot be read: {error.strerror}.") from None
    match = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS, threshold=1).best()
    if match is None or "\0" in str(match):
        raise CesuraError(f"{path} is not a text file. Save it as UTF-8.")
    return str(match)


def write_table(table: pd.DataFrame, path: Path) -> None:
    """Writes UTF-8 CSV in which an unknown value is an empty cell and text stays text."""
    cells = table.copy()
    for column in cells.select_dtypes(exclude=["number", "bool"]):
        cells[column] = cells[column].map(_escape, na_action="ignore")
    path.parent.mkdir(parents=True, exist_ok=True)
    cells.to_csv(path, index=False, float_format="%.10g", lineterminator="\n")


def read_table(path: Path, text: Collection[str] = ()) -> pd.DataFrame:
    """Reads what write_table wrote. The `text` columns keep words such as "007" and "null" as they are."""
    return pd.read_csv(
        path,
        converters=dict.fromkeys(text, _unescape),
        keep_default_na=False,
        na_values={column: [""] for column in pd.read_csv(path, nrows=0) if column not in text},
    )


def _escape(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and _NEEDS_ESCAPE.match(value) else value


def _unescape(value: str) -> str:
    return value.removeprefix("'")
