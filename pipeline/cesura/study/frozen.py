"""The study's own copies of its models, so that an upgrade changes no result unasked."""

import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from cesura.cache import fingerprint
from cesura.errors import CesuraError
from cesura.hearing import default_aligner, describe_aligner
from cesura.languages import LANGUAGES
from cesura.model.description import BUNDLED_MODEL, Description
from cesura.recognition import DEFAULT_MODEL, model_folder
from cesura.study.layout import MODELS, WORK, read_record, write_record
from cesura.study.settings import Settings

_UPDATE = "Add --update-models to process every recording with the new one."


@dataclass(frozen=True)
class Frozen:
    folder: Path
    name: str
    sha256: str


@dataclass(frozen=True)
class Models:
    text: Frozen
    aligners: dict[str, Frozen]
    """By language. Empty until a recording needs one."""
    whisper: str
    whisper_sha256: str
    """Empty until a recording needs it."""
    notes: list[str]


@dataclass(frozen=True)
class _Recogniser:
    model: str
    sha256: str


def text_model(settings: Settings) -> Path:
    """The folder of the model that this run would use."""
    frozen = settings.out / MODELS / "text"
    return frozen if frozen.is_dir() and not settings.update_models else settings.model or BUNDLED_MODEL


def whisper_model(settings: Settings) -> str:
    file = settings.out / MODELS / "whisper.json"
    if settings.update_models or not file.is_file():
        return settings.whisper or DEFAULT_MODEL
    frozen = read_record(_Recogniser, file).model
    if settings.whisper not in (None, frozen):
        raise CesuraError(f"This study is transcribed by {frozen}, not {settings.whisper}. {_UPDATE}")
    return frozen


def freeze(settings: Settings, *, aligns: bool, recognises: bool) -> Models:
    folder, notes = settings.out / MODELS, []
    offered = settings.model or BUNDLED_MODEL
    Description.read(offered)
    text, is_offered = _copy(offered, folder / "text", settings)
    if settings.model and not is_offered:
        raise CesuraError(f"This study has another model than {settings.model}. {_UPDATE}")
    notes += [f"The study keeps its own text model, which is not the one that is bundled now. {_UPDATE}"] * (
        not is_offered
    )
    aligners = {}
    for language in LANGUAGES if aligns else ():
        copy = folder / f"aligner-{language}"
        digest, is_offered = _copy(default_aligner(language), copy, settings)
        aligners[language] = Frozen(copy, describe_aligner(copy), digest)
        notes += [f"The study keeps its own {language} aligner, not the one installed now. {_UPDATE}"] * (
            not is_offered
        )
    whisper, record = whisper_model(settings), folder / "whisper.json"
    # It is too large to copy, or to hash on every run.
    if recognises and (settings.update_models or not record.is_file()):
        write_record(_Recogniser(whisper, _digest(model_folder(whisper))), record)
    whisper_digest = read_record(_Recogniser, record).sha256 if record.is_file() else ""
    name = f"{Description.read(folder / 'text').encoder}, fine-tuned"
    return Models(Frozen(folder / "text", name, text), aligners, whisper, whisper_digest, notes)


def _copy(offered: Path, frozen: Path, settings: Settings) -> tuple[str, bool]:
    """The frozen copy's hash, and whether it is the same as the offered model."""
    digest = _digest(offered)
    if frozen.is_dir() and ((kept := _digest(frozen)) == digest or not settings.update_models):
        return kept, kept == digest
    frozen.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".draft-", dir=settings.out / WORK) as scratch:
        shutil.copytree(offered, Path(scratch, "new"), copy_function=shutil.copyfile)
        if frozen.is_dir():
            frozen.rename(Path(scratch, "old"))
        Path(scratch, "new").rename(frozen)
    return digest, True


def _digest(folder: Path) -> str:
    files = (file for file in folder.rglob("[!.]*") if file.is_file())
    return fingerprint({file.relative_to(folder).as_posix(): file for file in files})
