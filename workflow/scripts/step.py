"""The script of every rule: calls the function that its `call` parameter names."""

import inspect
import logging
import os
import pkgutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TextIO

from pydantic import validate_call

from cesura.errors import CesuraError
from cesura.plan.settings import as_path

snakemake: Any = globals()["snakemake"]
"""The job, which Snakemake defines before it runs this script."""


class Progress:
    """Writes to the log, and to the terminal with the job's name, since jobs run side by side."""

    def __init__(self, terminal: TextIO, name: str) -> None:
        self._terminal, self._name = terminal, name

    def write(self, text: str) -> None:
        sys.stderr.write(text)
        if text.strip():
            self._terminal.write(f"{self._name}: {text.strip()}\n")

    def flush(self) -> None:
        sys.stderr.flush()


def redirect_output(log: Path) -> None:
    """The chatter of Kaldi and TensorFlow goes to the log alone."""
    terminal = os.fdopen(os.dup(2), "w", buffering=1, errors="replace")
    with log.open("w") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    sys.stdout = Progress(terminal, log.as_posix().partition("/logs/")[2].removesuffix(".log"))
    logger = logging.getLogger("cesura")
    logger.addHandler(logging.StreamHandler(sys.stdout))
    logger.setLevel(logging.INFO)
    logger.propagate = False


def arguments_for(function: Callable[..., None], job: Any) -> dict[str, Any]:
    """Those of the job's named files and settings that the function takes."""
    data_folder = os.environ.get("CESURA_DATA")
    offered = {
        # These cannot change a result, so they are not parameters, whose change would rerun the job.
        "threads": job.threads,
        "cache": Path(job.wildcards.root, "cache"),
        "data_folder": as_path(data_folder) if data_folder else None,
        "downloads": as_path(job.config["downloads"]["folder"]),
        "mirror": job.config["downloads"]["mirror"],
        **{name: files or None for name, files in [*job.input.items(), *job.output.items()]},
    }
    taken = inspect.signature(function).parameters
    return {name: value for name, value in offered.items() if name in taken} | job.params.get("settings", {})


redirect_output(Path(snakemake.log[0]))
step = pkgutil.resolve_name(f"cesura.{snakemake.params.call}")
try:
    # This turns the strings that snakemake holds into the paths that the function declares.
    validate_call(step)(**arguments_for(step, snakemake))
except CesuraError as error:
    sys.exit(str(error))
