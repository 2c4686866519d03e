"""Text that users bring, and text that goes back to them in a table."""

import re
from pathlib import Path

import charset_normalizer

from cesura.errors import CesuraError

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
# A spreadsheet would run these, but for numbers, as formulas. An apostrophe is escaped too, to read back.
_NEEDS_ESCAPE = re.compile(r"(?![-+]\d+(\.\d+)?\Z)[=+\-@\t\r']")


def read_text(path: Path) -> str:
    try:
        return decode_text(path.read_bytes(), str(path))
    except OSError as error:
        raise CesuraError(f"{path} cannot be read: {error.strerror}.") from None


def decode_text(content: bytes, name: str) -> str:
    """Text that was saved as UTF-8, UTF-16 or Windows-1252."""
    matches = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS, threshold=1)
    # Windows-1252 decodes almost anything, and can look tidier than the right reading of phonetic symbols.
    match = min(matches, key=lambda match: match.encoding == "cp1252", default=None)
    if match is None or "\0" in str(match):
        raise CesuraError(f"{name} is not a text file. Save it as UTF-8.")
    return str(match)


def as_text_cell(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and _NEEDS_ESCAPE.match(value) else value
