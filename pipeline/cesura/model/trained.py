"""A trained model: a folder with a network and its description."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from cesura.errors import CesuraError
from cesura.model.description import BUNDLED_MODEL, DESCRIPTION, Description
from cesura.model.session import GRAPH, VOCABULARY, Session
from cesura.model.vocabulary import Vocabulary
from cesura.model.windows import read_text_in_windows


class Model:
    def __init__(self, folder: Path, threads: int | None = None) -> None:
        self.folder, self.description = folder, Description.read(folder)
        try:
            self.vocabulary, self.session = Vocabulary(folder / VOCABULARY), Session(folder / GRAPH, threads)
        except Exception as error:  # ONNX Runtime's errors have no common class.
            raise CesuraError(f"The model in {folder} is damaged: {error}") from None

    def read(self, forms: Sequence[str], ends_turn: Sequence[bool]) -> np.ndarray:
        return read_text_in_windows(self.session, self.vocabulary, forms, ends_turn, self.description.overlap)


def load_model(folder: Path | str | None = None, threads: int | None = None) -> Model:
    """The bundled model by default. A model stays loaded until it is trained again."""
    folder = Path(folder).expanduser().absolute() if folder else BUNDLED_MODEL
    description = folder / DESCRIPTION
    return _load(folder, description.stat().st_mtime_ns if description.is_file() else 0, threads)


@lru_cache(maxsize=2)
def _load(folder: Path, written: int, threads: int | None) -> Model:
    return Model(folder, threads)
