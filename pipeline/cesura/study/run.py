"""`cesura.process`, which runs the workflow in study.smk."""

import json
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock, Timeout

from cesura.errors import CesuraError
from cesura.study.claim import claim
from cesura.study.layout import MEASURES, STATUS, WORK
from cesura.study.settings import Settings, with_remembered

if TYPE_CHECKING:
    import pandas as pd

_NAME = "study"
_TEXT_COLUMNS = ["id", "speaker", "participant", "group"]


@dataclass(frozen=True)
class Study:
    out: Path
    failed: list[str]
    """The ids of the recordings that failed. `status` gives the causes."""

    @property
    def status(self) -> "pd.DataFrame":
        return self._table(STATUS)

    @property
    def measures(self) -> "pd.DataFrame":
        return self._table(MEASURES)

    def _table(self, name: str) -> "pd.DataFrame":
        from cesura.files import read_table  # The command never needs pandas in this process.

        return read_table(self.out / name, text=_TEXT_COLUMNS)


def process(source: Path | str, out: Path | str, *, cores: int | None = None, **options: Any) -> Study:
    """Processes a folder or a sample sheet into `out`. The options are those of `cesura process`.

    A fault of the whole study raises CesuraError. A recording that fails is only listed.
    """
    settings = Settings.of(with_remembered({"source": source, "out": out, **options}))
    if not settings.source.exists():
        raise CesuraError(f"{source} does not exist.")
    claim(settings.out)
    try:
        with FileLock(settings.out / WORK / "run.lock", timeout=0):
            return Study(settings.out, _run_workflow(settings, cores))
    except Timeout:
        raise CesuraError(f"Another run is writing to {out}. Wait for it to end.") from None


def _run_workflow(settings: Settings, cores: int | None) -> list[str]:
    # All that lasts is in the recordings' folders, so each run starts with no state of Snakemake's.
    folder = settings.out / WORK / "run"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    (folder / "config.json").write_text(json.dumps({"studies": {_NAME: settings.as_fields()}}))
    failed, log = f"results/studies/{_NAME}/failed.txt", folder / "snakemake.log"
    command = [
        sys.executable,
        "-m",
        "snakemake",
        failed,
        "--snakefile",
        str(Path(__file__).with_name("study.smk")),
    ]
    command += ["--configfile", "config.json", "--cores", str(cores or "all"), "--profile", "none"]
    command += ["--scheduler", "greedy", "--nolock", "--notemp", "--drop-metadata"]
    sys.stdout.flush()
    with log.open("w") as errors:
        finished = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, stderr=errors)
    if finished.returncode:
        reasons = (file.read_text(encoding="utf-8") for file in folder.glob("results/logs/**/*.log"))
        raise CesuraError("".join(reasons) or f"The workflow stopped. {log} says why.")
    return (folder / failed).read_text(encoding="utf-8").splitlines()
