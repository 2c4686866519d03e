"""Tables as people save them: any separator or a workbook, with a title above the header and empty rows."""

import csv
import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from cesura.errors import CesuraError
from cesura.text_files import read_text

DELIMITERS = "\t;,|"
_HEADER_ROWS = 100
_LAST_LINE = "\uffff"

Row = tuple[int, list[str]]
"""The number that a spreadsheet shows, and the cells."""
Rank = Callable[[Sequence[str]], int]
"""How much a row looks like the header; 0 for not at all."""


@dataclass(frozen=True)
class Spreadsheet:
    header_row: int
    header: list[str]
    rows: list[Row]
    """Those below the header that are not empty."""
    delimiter: str
    """Empty for a workbook."""

    @property
    def width(self) -> int:
        return max(place for place, name in enumerate(self.header, 1) if name)


def read_spreadsheet(path: Path, rank: Rank) -> Spreadsheet | None:
    """None if no row looks like the header. The header also shows which delimiter is used."""
    if zipfile.is_zipfile(path):
        return _read_workbook(path, rank)
    text = read_text(path).removeprefix("\ufeff")
    headers = {each: _best_header(_split(text, each), rank) for each in DELIMITERS}
    delimiter = max(headers, key=lambda each: headers[each][0])
    (likeness, _), number = headers[delimiter]
    if not likeness:
        return None
    *rows, (last_number, last_cells) = _split(f"{text}\n{_LAST_LINE}", delimiter)
    if last_cells != [_LAST_LINE]:
        raise CesuraError(f'{path}, row {last_number}: a cell never ends. Look for a lone ".')
    return _below(number, rows, delimiter)


def _split(text: str, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    number = 0
    try:
        for number, cells in enumerate(reader, start=1):
            # A line break beside a delimiter is kept, as the sign of a row that a lone quote has swallowed.
            yield number, [cell.strip(" " if delimiter in cell else None) for cell in cells]
    except csv.Error:  # A cell has outgrown the reader's limit.
        yield number + 1, []


def _best_header(rows: Iterable[Row], rank: Rank) -> tuple[tuple[int, int], int]:
    """Its rank and width, and its row. A title has fewer cells than the header."""
    ranked = (((rank(cells), sum(map(bool, cells))), number) for number, cells in islice(rows, _HEADER_ROWS))
    return max(ranked, key=lambda found: found[0], default=((0, 0), 0))


def _below(header_row: int, rows: Sequence[Row], delimiter: str) -> Spreadsheet:
    header = rows[header_row - 1][1]
    filled = [(number, cells) for number, cells in rows[header_row:] if any(cells) and cells != header]
    return Spreadsheet(header_row, header, filled, delimiter)


def _read_workbook(path: Path, rank: Rank) -> Spreadsheet | None:
    tables = {}
    for title, rows in _worksheets(path).items():
        (likeness, _), number = _best_header(rows, rank)
        if likeness:
            tables[title] = likeness, _below(number, rows, "")
    best = max((likeness for likeness, _ in tables.values()), default=0)
    titles = [title for title, (likeness, _) in tables.items() if likeness == best]
    if titles[1:]:
        raise CesuraError(f"{path} has the worksheets {' and '.join(titles)}. Put all their rows in one.")
    return tables[titles[0]][1] if titles else None


def _worksheets(path: Path) -> dict[str, list[Row]]:
    import openpyxl

    found = {}
    try:
        # The library warns of each feature that it could not save again.
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets:
                if sheet.sheet_state == "visible":
                    sheet.reset_dimensions()  # Some programs state too small a size.
                    found[sheet.title] = list(enumerate((list(map(_shown, row)) for row in sheet.rows), 1))
    except (KeyError, ValueError, OSError, SyntaxError, zipfile.BadZipFile):
        raise CesuraError(f"{path} is damaged, or not an Excel workbook. Save it as .xlsx or CSV.") from None
    return found


def _shown(cell: Any) -> str:
    match cell.value:
        case None:
            return ""
        case bool():
            return str(cell.value).upper()
        case int() if re.fullmatch("0+", cell.number_format):
            return str(cell.value).zfill(len(cell.number_format))
        case int() | float():
            return f"{cell.value:.15g}"
        case datetime.datetime():
            return cell.value.isoformat(" ").removesuffix(" 00:00:00")
    return str(cell.value).strip()
