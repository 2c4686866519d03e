"""An aligner's folder, loaded: its acoustic model, and the pronunciations that go with it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from zipfile import BadZipFile

from cesura.alignment.acoustics import Acoustics
from cesura.alignment.casual_forms import casual_forms
from cesura.alignment.dictionary import Lexicon, pronounce, read_dictionary
from cesura.alignment.folder import (
    BUNDLED,
    DICTIONARY_FILE,
    MAPPING_FILE,
    MFA_FOLDER,
    NETWORK_FILE,
    Description,
    require_kaldi,
)
from cesura.alignment.network import NetworkAcoustics
from cesura.alignment.phone_mapping import PhoneMapping, Phones
from cesura.errors import CesuraError


@dataclass(frozen=True)
class Aligner:
    acoustics: Acoustics
    language: str
    known: Lexicon
    mapping: PhoneMapping

    def pronounce(self, forms: Sequence[str]) -> Lexicon:
        lexicon = pronounce(forms, self.language, self.known, lambda: self.mapping)
        return {form: list(dict.fromkeys([*ways, *self._casual(form)])) for form, ways in lexicon.items()}

    def _casual(self, form: str) -> list[Phones]:
        return [way for way in casual_forms(form, self.language) if self.acoustics.phones.issuperset(way)]


def load_aligner(folder: Path, language: str) -> Aligner:
    description = Description.load(folder)
    if language not in description.languages:
        raise CesuraError(f"The aligner in {folder} is for {' and '.join(description.languages)} only.")
    files = tuple((path, path.stat().st_mtime_ns) for path in sorted(folder.rglob("*")))
    try:
        return _load(folder, description.kind, language, files)
    except (OSError, ValueError, KeyError, EOFError, RuntimeError, BadZipFile) as error:
        raise CesuraError(f"The aligner in {folder} is damaged: a file is missing or changed.") from error


@lru_cache(maxsize=2)
def _load(folder: Path, kind: str, language: str, files: object) -> Aligner:
    """Once in each process, unless the `files` change."""
    mapping = PhoneMapping.load(folder / MAPPING_FILE.format(language))
    if kind == BUNDLED:
        return Aligner(NetworkAcoustics(folder / NETWORK_FILE, language), language, {}, mapping)
    require_kaldi()
    from cesura.alignment.mfa_acoustics import MfaAcoustics

    known = read_dictionary(folder / DICTIONARY_FILE)
    return Aligner(MfaAcoustics(folder / MFA_FOLDER), language, known, mapping)
