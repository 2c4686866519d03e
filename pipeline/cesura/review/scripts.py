"""A recording's data for the page. They are scripts, since a page on disk can load no other kind of file."""

import json
from pathlib import Path
from typing import Any

from cesura.errors import CesuraError

WORDS_SCRIPT, SOUND_SCRIPT, AUDIO_COPY = "report-words.js", "report-sound.js", "report-audio.flac"

_OPENING, _CLOSING = b"document.currentScript.content = ", b";\n"


def as_script(content: dict[str, Any]) -> bytes:
    return _OPENING + json.dumps(content, separators=(",", ":")).encode() + _CLOSING


def read_script(file: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(file.read_bytes().removeprefix(_OPENING).removesuffix(_CLOSING)))
    except (ValueError, TypeError):
        raise CesuraError(f"{file} is damaged. Run `cesura process` again.") from None
