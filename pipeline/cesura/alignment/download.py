"""Installs MFA's published acoustic model and dictionary as an aligner's folder."""

import shutil
import tempfile
from dataclasses import dataclass
from http.client import HTTPException, IncompleteRead
from pathlib import Path
from urllib.request import urlopen

from cesura.alignment.dictionary import learn_pronunciations, read_dictionary, save_dictionary
from cesura.alignment.folder import (
    DICTIONARY_FILE,
    MAPPING_FILE,
    MFA_FOLDER,
    PUBLISHED,
    Description,
    download_folder,
)
from cesura.alignment.loading import load_aligner
from cesura.alignment.model import Model, unpacked
from cesura.cache import replacing
from cesura.errors import CesuraError

_RELEASES = "MontrealCorpusTools/mfa-models/releases/download"
_TIMEOUT_SECONDS = 60
_LEAST_USABLE_SHARE = 0.5


@dataclass(frozen=True)
class Release:
    model: str
    dictionary: str
    version: str

    @property
    def paths(self) -> tuple[str, str]:
        """Of the model and of the dictionary, under GitHub's address or a mirror's."""
        return (
            f"{_RELEASES}/acoustic-{self.model}-{self.version}/{self.model}.zip",
            f"{_RELEASES}/dictionary-{self.dictionary}-{self.version}/{self.dictionary}.dict",
        )


RELEASES = {
    "pt": Release("portuguese_mfa", "portuguese_brazil_mfa", "v2.0.0a"),
    "en": Release("english_mfa", "english_us_mfa", "v3.1.0"),
}


def download_aligner(language: str, mirror: str) -> Path:
    """The new aligner's folder. What was installed before stays, unless the new one is whole and loads."""
    release, folder = RELEASES[language], download_folder(language)
    with replacing(folder) as draft, tempfile.TemporaryDirectory(dir=draft.parent) as downloads:
        model, dictionary = (
            _fetch(f"{mirror.rstrip('/')}/{path}", Path(downloads)) for path in release.paths
        )
        try:
            _assemble(model, dictionary, language, draft)
        except CesuraError as error:
            cause = str(error).replace(f"{downloads}/", "")
            raise CesuraError(f"The download from {mirror} cannot be used. {cause}") from error
        Description(f"{release.model}-{release.version}", PUBLISHED, [language]).save(draft)
        load_aligner(draft, language)
        if folder.exists():
            folder.rename(Path(downloads) / "earlier")
    return folder


def _fetch(url: str, folder: Path) -> Path:
    path = folder / url.rpartition("/")[2]
    print(f"Downloading {url}", flush=True)
    try:
        with urlopen(url, timeout=_TIMEOUT_SECONDS) as response, path.open("wb") as file:
            shutil.copyfileobj(response, file)
            if file.tell() < int(response.headers.get("Content-Length", 0)):
                raise IncompleteRead(b"")
    except IncompleteRead as error:
        raise CesuraError(f"The download of {url} broke off. Try again.") from error
    except (OSError, ValueError, HTTPException) as error:
        raise CesuraError(f"Cannot download {url}: {error}") from error
    return path


def _assemble(model: Path, dictionary: Path, language: str, folder: Path) -> None:
    with unpacked(model) as files:
        shutil.copytree(files, folder / MFA_FOLDER)
    phones, listed = Model(folder / MFA_FOLDER).phones, read_dictionary(dictionary)
    usable = {word: own for word, ways in listed.items() if (own := list(filter(phones.issuperset, ways)))}
    if len(usable) <= _LEAST_USABLE_SHARE * len(listed):
        raise CesuraError(f"Most words of {dictionary} use phones that {model} lacks.")
    save_dictionary(usable, folder / DICTIONARY_FILE)
    learn_pronunciations(usable, language).save(folder / MAPPING_FILE.format(language))
