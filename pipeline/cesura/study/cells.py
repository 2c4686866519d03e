"""What people type in a sample sheet's cells."""

import re
from collections.abc import Collection, Sequence

from cesura.corpora.near_names import without_accents
from cesura.errors import CesuraError
from cesura.languages import language_code

_LANGUAGE_NAMES = dict.fromkeys(
    ["por", "portuguese", "portugues", "ptbr", "brazilian"], "pt"
) | dict.fromkeys(["eng", "english", "ingles"], "en")
_SIDES = dict.fromkeys(["left", "l", "esquerdo", "esquerda", "e"], 0) | dict.fromkeys(
    ["right", "r", "direito", "direita", "d"], 1
)
_EVERY_CHANNEL = {"both", "all", "mono", "stereo", "ambos", "todos", "estereo"}
_NOTHING = {"", "-", "–", "—", "na", "n/a", "#n/a", "#n/d", "nan"}
_NUMBER = re.compile(r"[+-]?(\d*[.,]?\d+(e[+-]?\d+)?|\d{1,3}(\.\d{3})+,\d+)%?", re.IGNORECASE)
_SPACED = re.compile(r"[+-]?\d{1,3}(\s\d{3})+(,\d+)?")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}%?")


def is_nothing(cell: str) -> bool:
    return cell.lower() in _NOTHING


def read_language(cell: str, known: Collection[str]) -> str:
    if is_nothing(cell):
        return ""
    code = language_code(re.split(r"[\s(]", without_accents(cell))[0])
    code = _LANGUAGE_NAMES.get(code, code)
    if code not in known:
        raise CesuraError(f'The language "{cell}" is not {" or ".join(known)}.')
    return code


def read_label(cell: str) -> str:
    """A speaker's label, without the marks that transcripts put around it."""
    return cell.strip("*:[] ")


def read_list(cell: str) -> tuple[str, ...]:
    return tuple(filter(None, (part.strip() for part in re.split(r"[;,|\n]", cell))))


def read_channels(cell: str) -> dict[str, int]:
    """Each speaker's channel from 0, from "2", "left" or "PAR=1; INV=2". Everyone's is under ""."""
    if is_nothing(cell) or without_accents(cell) in _EVERY_CHANNEL:
        return {}
    error = CesuraError(
        f'The channel "{cell}" is not clear. Write 1, 2, left or right, or one a speaker: PAR=1; INV=2.'
    )
    channels: dict[str, int] = {}
    for part in read_list(re.sub(r"([=:]\s*\w+)\s+(?=[^\s;,|]+\s*[=:])", r"\1;", cell)):
        label, _, name = part.replace("=", ":").rpartition(":")
        label, name = read_label(label), re.sub(r"^(channel|canal|ch)\s*", "", without_accents(name.strip()))
        number = re.fullmatch(r"0?([1-9]\d?)(\.0)?", name)
        if not (number or name in _SIDES) or label.casefold() in map(str.casefold, channels):
            raise error
        channels[label] = int(number[1]) - 1 if number else _SIDES[name]
    return channels


def with_decimal_points(column: Sequence[str], *, commas_are_decimal: bool) -> list[str] | None:
    """A column of numbers with points for its decimal commas, and any other as it is.

    None where a mark could as well part thousands, as in 1,234.
    """
    closed = [re.sub(r"\s", "", cell) if _SPACED.fullmatch(cell) else cell for cell in column]
    numbers = [cell for cell in closed if not is_nothing(cell)]
    with_commas = [cell for cell in numbers if "," in cell]
    if not with_commas or not all(map(_NUMBER.fullmatch, numbers)):
        return list(column)
    if not commas_are_decimal and all(map(_THOUSANDS.fullmatch, with_commas)):
        return None
    with_points = [cell for cell in numbers if "." in cell and "," not in cell]
    if any("." in cell for cell in with_commas) and all(map(_THOUSANDS.fullmatch, with_points)):
        return [cell.replace(".", "").replace(",", ".") for cell in closed]
    if any(map(_THOUSANDS.fullmatch, with_points)) or any("." in cell for cell in with_commas):
        return None
    return [cell.replace(",", ".") for cell in closed]
