"""Runs Montreal Forced Aligner in a process and a folder of its own."""

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

import yaml

from cesura.errors import CesuraError

_LOG_LINES_SHOWN = 15


def train_with_mfa(
    *,
    pieces: Path,
    dictionary: Path,
    recipe: Mapping[str, object],
    topology: Mapping[str, object],
    model: Path,
) -> None:
    """`mfa train`, whose own files go into the folder of `model`. `recipe` is its configuration."""
    # One job: with more, sums and Kaldi's random numbers would come in an order that depends on timing.
    options = ["--num_jobs", "1", "--no_use_mp", "--use_threading"]
    for name, settings in {"config": recipe, "topology": topology}.items():
        path = model.with_name(f"{name}.yaml")
        path.write_text(yaml.safe_dump(settings))
        options += [f"--{name}_path", str(path)]
    program = [sys.executable, "-m", "cesura.alignment.mfa_process"]
    run_mfa([*program, "train", pieces, dictionary, model, *options], folder=model.parent)


def run_mfa(command: Sequence[str | Path], *, folder: Path) -> None:
    """Runs an MFA command that writes nothing of its own outside `folder`."""
    environment = {
        **{name: value for name, value in os.environ.items() if not name.startswith(("MFA_", "XDG_"))},
        **dict.fromkeys(["HOME", "MFA_ROOT_DIR"], str(folder / "mfa")),
        **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"),
        # MFA calls OpenFst's programs, which lie beside Python.
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()]),
        "PYTHONHASHSEED": "0",
    }
    # Never --verbose, with which MFA asks the network for its latest version.
    options = ["--no_use_postgres", "--no_verbose", "--quiet"]
    result = subprocess.run(
        [*command, *options],
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    if result.returncode:
        last_lines = "\n".join(result.stdout.splitlines()[-_LOG_LINES_SHOWN:])
        raise CesuraError(f"Montreal Forced Aligner ended with status {result.returncode}:\n{last_lines}")
