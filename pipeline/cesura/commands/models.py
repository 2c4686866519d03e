"""`cesura models`: the aligners in use, and getting MFA's published ones."""

import os
import shutil
from argparse import Namespace

from cesura.alignment.folder import default_aligner, describe_aligner, download_folder, require_kaldi
from cesura.corpora.sources import DEFAULT_MIRROR
from cesura.errors import CesuraError
from cesura.languages import LANGUAGES
from cesura.recognition import DEFAULT_MODEL, install_whisper, installed_models, remove_whisper


def list_models(options: Namespace) -> str:
    return "\n".join(
        [*map(_in_use, LANGUAGES), f"whisper: {', '.join(installed_models()) or 'not installed'}"]
    )


def download(options: Namespace) -> str:
    if options.language == "whisper":
        return _download_whisper(options.model or DEFAULT_MODEL)
    if options.model:
        raise CesuraError("--model is for `cesura models download whisper`.")
    require_kaldi()
    from cesura.alignment.download import download_aligner

    download_aligner(options.language, options.mirror or os.environ.get("CESURA_MIRROR") or DEFAULT_MIRROR)
    return f"{_in_use(options.language)}\nNew studies use it. One that has begun keeps its own aligner."


def remove(options: Namespace) -> str:
    if options.language == "whisper":
        remove_whisper()
        return "whisper: not installed"
    if not (folder := download_folder(options.language)).exists():
        raise CesuraError(f"No aligner has been downloaded for {options.language}.")
    shutil.rmtree(folder)
    return _in_use(options.language)


def _download_whisper(model: str) -> str:
    use = "" if model == DEFAULT_MODEL else f"\nTo use it, give `cesura process` --whisper {model}"
    return f"whisper: {model}, in {install_whisper(model)}{use}"


def _in_use(language: str) -> str:
    folder = default_aligner(language)
    return f"{language}: {describe_aligner(folder)}, in {folder}"
