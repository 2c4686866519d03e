"""model.json: all that a trained model needs besides its network."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from cesura.errors import CesuraError
from cesura.model.outputs import CLAUSE, SENTENCE

BUNDLED_MODEL = Path(__file__).with_name("bundled")
DESCRIPTION = "model.json"
FORMAT = 1


def text_fingerprint(forms: Iterable[str]) -> str:
    return hashlib.sha256(" ".join(forms).encode()).hexdigest()[:12]


@dataclass(frozen=True)
class Calibration:
    """A line that turns a network's logit into the logit of a true probability."""

    slope: float = 1.0
    intercept: float = 0.0

    def __call__(self, logits: np.ndarray) -> np.ndarray:
        return self.slope * logits + self.intercept


@dataclass(frozen=True)
class BoundaryReading:
    """How one language's boundaries are read from the network."""

    clause_share: float
    """0 follows punctuation, and 1 the convention of the clinical narratives."""
    calibration: Calibration = Calibration()

    def __call__(self, outputs: np.ndarray) -> np.ndarray:
        mixed = (1 - self.clause_share) * outputs[:, SENTENCE] + self.clause_share * outputs[:, CLAUSE]
        return self.calibration(mixed)


@dataclass(frozen=True)
class Description:
    encoder: str
    overlap: int
    threshold: float
    boundaries: dict[str, BoundaryReading]
    """By language."""
    comma: Calibration | None
    """None where the model never learned them."""
    question: Calibration | None
    has_importance: bool
    importance_validated_in: list[str]
    trained_on: list[str]
    """The text_fingerprint of each document that it was trained or calibrated on."""
    fusion: list[list[Any]] | None
    """The weights of model.fusion."""

    def write(self, folder: Path) -> None:
        (folder / DESCRIPTION).write_text(json.dumps({"format": FORMAT, **asdict(self)}) + "\n")

    @staticmethod
    def read(folder: Path) -> "Description":
        file = folder / DESCRIPTION
        if not file.is_file():
            raise CesuraError(f"{folder} is not a model: it has no {DESCRIPTION}. `cesura train` makes one.")
        try:
            fields = json.loads(file.read_bytes())
            if (version := fields.pop("format")) != FORMAT:
                raise CesuraError(f"{file} has format {version}, and this Cesura reads {FORMAT}. Upgrade it.")
            fields["boundaries"] = {
                language: BoundaryReading(reading["clause_share"], Calibration(**reading["calibration"]))
                for language, reading in fields["boundaries"].items()
            }
            fields |= {mark: fields[mark] and Calibration(**fields[mark]) for mark in ("comma", "question")}
            return Description(**fields)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise CesuraError(f"{file} is damaged ({error!r}). Copy or train the model again.") from None
