"""The Brazilian constitution as its reader says it, built from the written text."""

import csv
import io
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from num2words import num2words

from cesura.errors import CesuraError
from cesura.text_files import read_text

DEPARTURES = Path(__file__).with_name("constitution_departures.csv")
"""Where the reader says something that the rules here do not predict."""

_UNRECORDED_TITLE = "10"  # The transitional provisions.
_ROMAN = r"\b[IVXL]+\b"
_ROMAN_DIGITS = {"I": 1, "V": 5, "X": 10, "L": 50}
_MARKERS = {
    "artigo": ("Artigo", r"Art\. (?P<number>\d+)[º°]?(?:-(?P<letter>[A-Z]))?\.?"),
    "paragrafo": ("Parágrafo", r"(?:§ (?P<number>\d+)[º°]?|Parágrafo (?P<letter>único))\.?"),
    "inciso": ("Inciso", rf"(?P<number>{_ROMAN})(?:-(?P<letter>[A-Z]))? [-–]"),
    "alinea": ("Alínea", r"(?P<letter>[a-z])\)"),
}


@dataclass(frozen=True)
class Clause:
    """One row of the written text."""

    row: int
    """Its place in the CSV, from 1 after the header."""
    kind: str
    """artigo, paragrafo, inciso, alinea, heading or preamble."""
    number: int | None
    article: str
    """Such as "5" or "103-A". A heading has none."""
    spoken: str
    """What the reader says, with all that is not the law's own words in braces."""


def read_clauses(text: Path, departures: Path = DEPARTURES) -> list[Clause]:
    # The CSV has no preamble, so its words are a departure from an empty row 0.
    clauses = [Clause(0, "preamble", None, "", "")]
    for row, cells in enumerate(_read_rows(text), start=1):
        if cells["titulo"] == _UNRECORDED_TITLE:
            continue
        if cells["classe"] == "titartb":
            clauses.append(Clause(row, "heading", None, "", _say_heading(cells["texto"])))
        else:
            clauses.append(_read_clause(row, cells["classe"], cells["texto"], clauses[-1].article, text))
    return _depart(clauses, departures)


def _read_rows(path: Path) -> Iterable[dict[str, str]]:
    return csv.DictReader(io.StringIO(read_text(path)))


def _read_clause(row: int, kind: str, written: str, article: str, path: Path) -> Clause:
    name, pattern = _MARKERS[kind]
    marker = re.match(pattern, written)
    if marker is None:
        raise CesuraError(
            f"{path}, row {row}: the clause does not begin with the marker of its class, {kind}."
        )
    numeral, letter = marker.groupdict().get("number"), marker["letter"] or ""
    number = _value(numeral) if numeral else None
    if kind == "artigo":
        article = f"{number}-{letter}" if letter else str(number)
    said = [name, _say_number(number) if number else "", letter.upper() if kind == "alinea" else letter]
    body = written[marker.end() :].strip()
    if revoked := re.fullmatch(r"\((Revogad[oa])\)\.?", body):
        said, body = [*said, revoked[1].lower()], ""
    spoken = f"{{{' '.join(filter(None, said))}}} {_say_body(body)}".strip()
    return Clause(row, kind, number, article, spoken)


def _say_heading(written: str) -> str:
    def say(label: re.Match[str]) -> str:
        number = _say_number(_value(label[2]))
        return f"{label[1]} {re.sub('o$', 'a', number) if label[1].endswith('ção') else number}"

    return "{" + re.sub(rf"^(\w+) ({_ROMAN}):", say, written) + "}"


def _say_body(body: str) -> str:
    # "5 (cinco)" is said once.
    body = re.sub(r"\d[\d.,]*%? \(([^)]+)\)", r"\1", body)
    for short, full in [
        (r"\barts\.", "artigos"),
        (r"\bart\.", "artigo"),
        ("§§", "parágrafos"),
        ("§", "parágrafo"),
    ]:
        body = re.sub(short, full, body)
    # A citation such as "art. 7º, I e II, a" leaves out the names that the reader puts in.
    body = re.sub(rf"(?<=[\dº°],) ?({_ROMAN})(?=(?:,| e| a) {_ROMAN})", r" incisos \1", body)
    body = re.sub(rf"(?<=[\dº°],) ?({_ROMAN})", r" inciso \1", body)
    body = re.sub(rf"({_ROMAN},) ([a-z])(?=[,;.:]| e [a-z][,;.:])", r"\1 alínea \2", body)
    return re.sub(_ROMAN, lambda numeral: _cite(_value(numeral[0])), body).replace("°", "º")


def _is_ordinal(number: int) -> bool:
    """Legal usage: "nono", but "dez"."""
    return number < 10


def _cite(number: int) -> str:
    return f"{number}º" if _is_ordinal(number) else str(number)


def _say_number(number: int) -> str:
    return num2words(number, lang="pt_BR", ordinal=_is_ordinal(number)).replace("catorze", "quatorze")


def _value(numeral: str) -> int:
    if numeral.isdigit():
        return int(numeral)
    digits = [_ROMAN_DIGITS[digit] for digit in numeral]
    return sum(-d if d < following else d for d, following in zip(digits, [*digits[1:], 0], strict=True))


def _depart(clauses: list[Clause], departures: Path) -> list[Clause]:
    by_row = {clause.row: clause for clause in clauses}
    for departure in _read_rows(departures):
        row, expected = int(departure["row"]), departure["expected"]
        if row not in by_row or by_row[row].spoken.count(expected) != 1:
            raise CesuraError(f"{departures} does not fit row {row} of the constitution's text.")
        spoken = by_row[row].spoken.replace(expected, departure["spoken"]).strip()
        by_row[row] = replace(by_row[row], spoken=spoken)
    return list(by_row.values())
