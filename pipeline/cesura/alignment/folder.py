"""An aligner on disk: a self-contained folder, bundled or downloaded. Importing this loads nothing heavy."""

import json
import os
from dataclasses import asdict, dataclass
from importlib.util import find_spec
from pathlib import Path

from platformdirs import user_data_path

from cesura.errors import CesuraError
from cesura.languages import LANGUAGES

BUNDLED, PUBLISHED = "bundled", "published"
NETWORK_FILE, MFA_FOLDER, DICTIONARY_FILE = "network.npz", "model", "words.dict"
MAPPING_FILE = "{}.mapping.json"
"""By language: how espeak's phonemes become the model's phones."""

_DESCRIPTION_FILE = "aligner.json"
_FORMAT = 1


@dataclass(frozen=True)
class Description:
    name: str
    kind: str
    languages: list[str]

    def save(self, folder: Path) -> None:
        text = json.dumps({"format": _FORMAT, **asdict(self)}, indent=2)
        (folder / _DESCRIPTION_FILE).write_text(f"{text}\n", "utf-8")

    @classmethod
    def load(cls, folder: Path) -> "Description":
        path = folder / _DESCRIPTION_FILE
        try:
            fields = json.loads(path.read_bytes())
            if (version := fields.pop("format")) != _FORMAT:
                raise CesuraError(f"{path} has format {version}, and this Cesura reads format {_FORMAT}.")
            return cls(**fields)
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise CesuraError(f"{folder} is not an aligner: {path.name} is missing or damaged.") from error


def require_kaldi() -> None:
    if not find_spec("kalpy"):
        raise CesuraError("MFA's models need Kaldi, which is in the environment that ./run creates.")


def models_folder() -> Path:
    """Where downloaded aligners are kept."""
    return Path(os.environ.get("CESURA_MODELS") or user_data_path("cesura") / "models").expanduser()


def download_folder(language: str) -> Path:
    return models_folder() / f"aligner-{language}"


def default_aligner(language: str) -> Path:
    """The folder of MFA's published model if it has been downloaded, and otherwise of the bundled one."""
    if language not in LANGUAGES:
        raise CesuraError(f"Audio is aligned in {' and '.join(LANGUAGES)} only. Give word times instead.")
    downloaded = download_folder(language)
    return downloaded if downloaded.exists() else Path(__file__).with_name("bundled")


def describe_aligner(folder: Path) -> str:
    """A short name, such as "published english_mfa-v3.1.0"."""
    description = Description.load(folder)
    return f"{description.kind} {description.name}"
