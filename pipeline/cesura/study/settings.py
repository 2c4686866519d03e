"""What a user chooses for a study."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from cesura.errors import CesuraError
from cesura.languages import language_code

PAUSE_SECONDS = 0.25
MATTR_WORDS = 50
_LONGEST_PAUSE_THRESHOLD_SECONDS = 10
_REMEMBERED = ("lang", "speaker", "pause_seconds", "mattr_words")
_PATHS = ("source", "out", "model")


@dataclass(frozen=True)
class Settings:
    source: Path
    """A folder or a sample sheet."""
    out: Path
    lang: str | None = None
    speaker: str | None = None
    """The participant's label, where the sheet gives none."""
    resegment: bool = False
    pause_seconds: float = PAUSE_SECONDS
    mattr_words: int = MATTR_WORDS
    model: Path | None = None
    whisper: str | None = None
    update_models: bool = False

    def __post_init__(self) -> None:
        if not 0 < self.pause_seconds <= _LONGEST_PAUSE_THRESHOLD_SECONDS:
            raise CesuraError(
                f"The shortest pause is in seconds, such as {PAUSE_SECONDS}, not {self.pause_seconds:g}."
            )
        if self.mattr_words < 2:
            raise CesuraError("The window of MATTR must hold two words or more.")

    @staticmethod
    def of(chosen: Mapping[str, Any]) -> "Settings":
        """From options as they were typed."""
        paths = {name: Path(chosen[name]).expanduser().absolute() for name in _PATHS if chosen.get(name)}
        language = {"lang": language_code(chosen["lang"])} if chosen.get("lang") else {}
        whisper = Path(chosen.get("whisper") or "").expanduser()
        folder = {"whisper": str(whisper.absolute())} if chosen.get("whisper") and whisper.is_dir() else {}
        return Settings(**{**chosen, **paths, **language, **folder})

    def as_fields(self) -> dict[str, Any]:
        return {
            name: str(value) if isinstance(value, Path) else value for name, value in asdict(self).items()
        }


def with_remembered(chosen: Mapping[str, Any]) -> dict[str, Any]:
    """An option that is not given stays as in the study's last run, so that no measure changes unasked."""
    given = {name: value for name, value in chosen.items() if value is not None}
    try:
        last = json.loads((Path(given["out"]).expanduser() / "methods.json").read_bytes())["settings"]
        return {name: last[name] for name in _REMEMBERED} | given
    except (OSError, ValueError, KeyError, TypeError):  # There was no run, or the file is not Cesura's.
        return given


def as_argument(study: Mapping[str, Any]) -> str:
    """An entry of `studies` in config.yaml, for the command line of a job."""
    return json.dumps(Settings.of({name: study[name] for name in study if name != "batches"}).as_fields())
