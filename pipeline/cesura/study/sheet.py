"""The columns and rows of a sample sheet."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from cesura.corpora.near_names import without_accents
from cesura.errors import CesuraError
from cesura.spreadsheets import Spreadsheet, read_spreadsheet
from cesura.study.cells import with_decimal_points
from cesura.transcript import clean_text

# Without accents, capitals, spaces or the "de" of "nome do arquivo".
_COLUMN_NAMES = {
    "id": "id recordingid idgravacao",
    "file": "file files filename path recording arquivo arquivos nomearquivo ficheiro caminho gravacao",
    "transcript": "transcript transcripts transcription transcriptfile transcriptpath textfile "
    "transcricao transcricoes arquivotranscricao arquivotexto",
    "audio": "audio audios audiofile audiopath wav soundfile arquivoaudio",
    "participant": "participant participantid subject subjectid participante idparticipante sujeito",
    "group": "group grupo",
    "language": "language lang idioma lingua",
    "speaker": "speaker speakerlabel falante locutor",
    "tiers": "tier tiers camada camadas trilha trilhas",
    "channels": "channel channels canal canais",
}
_COLUMNS = {name: column for column, names in _COLUMN_NAMES.items() for name in names.split()}
FILE_COLUMNS = ("transcript", "audio", "file")
# With no column of files, these are taken for the files' names.
_NAMING_COLUMNS = ("id", "participant")


@dataclass(frozen=True)
class SheetRow:
    number: int
    cells: dict[str, str]
    """The columns that Cesura knows and the sheet has, by their English names."""
    extra: dict[str, str]


@dataclass(frozen=True)
class Sheet:
    rows: list[SheetRow]
    faults: list[str]
    notes: list[str]


def read_sheet(path: Path) -> Sheet:
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise CesuraError(f"{path} cannot be read. Save it as .xlsx or CSV.")
    table = read_spreadsheet(path, count_known_columns)
    if table is None:
        raise CesuraError(
            f"{path} is not a sample sheet: it has no header with the column transcript, audio or file. "
            "Add one, or give the folder that holds the recordings."
        )
    names = [" ".join(clean_text(name).split()) for name in table.header[: table.width]]
    numbers = [number for number, _ in table.rows]
    known: dict[str, list[str]] = {}
    extra: dict[str, list[str]] = {}
    notes = []
    for place, name in enumerate(names):
        typed = ["".join(cells[place : place + 1]) for _, cells in table.rows]
        cleaned = [clean_text(cell).replace("\r\n", "\n").replace("\xa0", " ") for cell in typed]
        if column := _column(name):
            known[column] = typed if column in FILE_COLUMNS else cleaned
        elif name:
            pointed = with_decimal_points(cleaned, commas_are_decimal=table.delimiter == ";")
            extra[name] = pointed or cleaned
            if pointed is None:
                notes.append(f"The column {name} is left as typed: its marks may part decimals or thousands.")
        elif any(typed):
            notes.append(f"Column {place + 1} of the sheet has no name, and is left out.")
    if not known.keys() & FILE_COLUMNS:
        known["file"] = known.pop("id") if "id" in known else known["participant"]
    rows = [
        SheetRow(number, *({name: cells[index] for name, cells in each.items()} for each in (known, extra)))
        for index, number in enumerate(numbers)
    ]
    return Sheet(rows, list(_faults(table, names)), [*notes, *_doubts(known, numbers)])


def count_known_columns(header: Sequence[str]) -> int:
    """0 unless one of them could name the files."""
    columns = set(map(_column, header)) - {""}
    return len(columns) if columns & {*FILE_COLUMNS, *_NAMING_COLUMNS} else 0


def _column(name: str) -> str:
    words = re.findall(r"[^\W_]+", without_accents(name))
    return _COLUMNS.get("".join(word for word in words if word not in ("de", "do", "da")), "")


def _faults(table: Spreadsheet, names: Sequence[str]) -> Iterator[str]:
    meanings = Counter(_column(name) or name.casefold() for name in names if name)
    for meaning, count in meanings.items():
        if count > 1:
            yield f"Row {table.header_row} has {count} columns for {meaning}. Rename all but one."
    for number, cells in table.rows:
        if any(cells[len(names) :]):
            yield f"Row {number} has more cells than the header. Is a name missing, or a comma unquoted?"
        elif table.delimiter and any(
            "\n" in cell and cell.count(table.delimiter) >= len(names) - 1 for cell in cells
        ):
            yield f'Row {number} has a cell that runs on into the next row. Look for a lone ".'
    if not table.rows:
        yield "There are no rows below the header."


def _doubts(known: dict[str, list[str]], numbers: Sequence[int]) -> Iterator[str]:
    for column in ("participant", "group"):
        cells = known.get(column, [])
        if any(cells) and not all(cells):
            yield f"{cells.count('')} row(s) have no {column}, such as row {numbers[cells.index('')]}."
        spellings: dict[str, str] = {}
        for cell in dict.fromkeys(cells):
            if (first := spellings.setdefault(without_accents(cell), cell)) != cell:
                yield f'"{first}" and "{cell}" count as two {column}s. If they are one, spell them alike.'
