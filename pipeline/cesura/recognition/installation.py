"""Whisper's environment and models on disk. Only install_whisper touches the network."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import quote, unquote

from cesura.alignment.folder import models_folder
from cesura.cache import replacing
from cesura.errors import CesuraError

DEFAULT_MODEL = "openai/whisper-large-v3-turbo"

_COMMAND = "cesura models download whisper"
# Without its tokenizer, faster-whisper would download one.
_MODEL_FILES = ("model.bin", "config.json", "tokenizer.json")
_PRIVATE = {"HF_HUB_DISABLE_TELEMETRY": "1", "ORT_DISABLE_TELEMETRY": "1"}


def missing_for_recognition(model: str = DEFAULT_MODEL) -> str:
    """What to run before this model can be used. Empty if nothing."""
    command = _COMMAND if model == DEFAULT_MODEL else f"{_COMMAND} --model {shlex.quote(model)}"
    if not _is_complete(model_folder(model)) or not _receipt().is_file():
        others = " or ".join(name for name in installed_models() if name != model)
        choice = f", or give --whisper {others}" if others else ""
        return f"Recognition needs Whisper ({model}): run `{command}` once{choice}."
    if not _has_environment():
        return f"Whisper was installed for another version of Cesura: run `{command}` again."
    return ""


def installed_models() -> list[str]:
    return sorted(unquote(each.name) for each in (_home() / "models").glob("[!.]*") if _is_complete(each))


def model_folder(model: str) -> Path:
    """Where faster-whisper's files for a hub name or a folder are, or will be."""
    if not (own := Path(model).expanduser()).is_dir():
        return _home() / "models" / quote(model, safe="")
    return own.resolve() if _is_complete(own) else _home() / "models" / quote(str(own.resolve()), safe="")


def install_whisper(model: str = DEFAULT_MODEL) -> Path:
    """Creates the environment and fetches the model, unless they are there. Gives the model's folder."""
    if not _has_environment():
        _create_environment()
    folder = model_folder(model)
    if not _is_complete(folder):
        print(f"Fetching and converting {model}.", file=sys.stderr)
        shutil.rmtree(folder, ignore_errors=True)
        with replacing(folder) as draft:
            source = os.path.expanduser(model)  # noqa: PTH111, since a hub name is no path
            if run_script("convert.py", [source, draft], draft.parent, is_download=True).returncode:
                raise CesuraError(f"{model} could not be installed. The cause is printed above.")
    return folder


def remove_whisper() -> None:
    """Deletes the environment and the downloaded models."""
    if not _home().exists():
        raise CesuraError("Whisper is not installed.")
    shutil.rmtree(_home())


def run_script(
    name: str, arguments: list[str | Path], scratch: Path, *, is_download: bool = False
) -> subprocess.CompletedProcess[str]:
    """Runs a file of scripts/ in the environment. A download shows its progress."""
    command = [_environment() / "bin/python", "-I", Path(__file__).parent / "scripts" / name, *arguments]
    offline = {} if is_download else {"HF_HUB_OFFLINE": "1"}
    variables = os.environ | _PRIVATE | offline | {"TMPDIR": str(scratch.resolve())}
    return subprocess.run(command, env=variables, capture_output=not is_download, encoding="utf-8")


def _create_environment() -> None:
    # An activated installer is a shell function, which programs see only through these variables.
    names = ("micromamba", "mamba", "conda", os.environ.get("MAMBA_EXE"), os.environ.get("CONDA_EXE"))
    installer = next(filter(None, (shutil.which(name) for name in names if name)), None)
    if installer is None:
        raise CesuraError("Whisper's environment needs micromamba, mamba or conda, and none is on PATH.")
    print(f"Creating Whisper's environment in {_environment()} (1.6 GB).", file=sys.stderr)
    shutil.rmtree(_environment(), ignore_errors=True)
    _home().mkdir(parents=True, exist_ok=True)
    # Installers write beside the file, and the package's folder may be read-only.
    with tempfile.TemporaryDirectory(dir=_home()) as folder:
        specification = shutil.copy(_specification(), folder)
        command = [installer, "env", "create", "--prefix", str(_environment()), "--file", specification]
        variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | {
            "CONDA_ALWAYS_YES": "true",
            "MAMBA_ALWAYS_YES": "true",
            "PYTHONNOUSERSITE": "1",
        }
        created = subprocess.run(command, env=variables, capture_output=True, text=True)
    if created.returncode:
        raise CesuraError(f"Whisper's environment could not be created:\n{created.stderr[-2000:]}")
    # Written last, so that an interrupted installation is started again.
    shutil.copy(_specification(), _receipt())


def _has_environment() -> bool:
    return _receipt().is_file() and _receipt().read_bytes() == _specification().read_bytes()


def _is_complete(folder: Path) -> bool:
    return all((folder / name).is_file() for name in _MODEL_FILES)


def _specification() -> Path:
    """The wheel's copy, or the checkout's."""
    carried = Path(__file__).with_name("whisper.yaml")
    return carried if carried.is_file() else Path(__file__).parents[3] / "envs/whisper.yaml"


def _home() -> Path:
    return models_folder().absolute() / "whisper"


def _environment() -> Path:
    return _home() / "environment"


def _receipt() -> Path:
    return _environment() / "whisper.yaml"
