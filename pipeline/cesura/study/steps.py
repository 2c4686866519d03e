"""The jobs of study.smk: `python -m cesura.study.steps STEP LOG ARGUMENTS...`."""

import json
import sys
from collections.abc import Callable
from pathlib import Path

from cesura.errors import CesuraError
from cesura.study.layout import read_record, write_record
from cesura.study.records import FAILED, Plan
from cesura.study.settings import Settings
from cesura.study.summary import describe_check, describe_run


def check(settings: str, plan_file: str) -> None:
    from cesura.study.check import plan_study
    from cesura.study.claim import claim

    chosen = Settings.of(json.loads(settings))
    claim(chosen.out)
    plan = plan_study(chosen)
    print(*describe_check([task.entry for task in plan.tasks], plan.notes), sep="\n")
    write_record(plan, Path(plan_file))


def process(plan_file: str, batch: str, batches: str, cores: str, failures: str) -> None:
    from cesura.study.batch import process_batch

    causes = process_batch(read_record(Plan, Path(plan_file)), int(batch), int(batches), int(cores))
    Path(failures).write_text(json.dumps(causes))


def summarise(plan_file: str, outcome: str, *failures: str) -> None:
    from cesura.study.tables import write_tables

    plan = read_record(Plan, Path(plan_file))
    causes = {name: cause for file in failures for name, cause in json.loads(Path(file).read_text()).items()}
    receipts, notes = write_tables(plan, causes)
    print(*notes, *describe_run(plan, receipts), sep="\n")
    failed = [receipt.entry.id for receipt in receipts if receipt.status["status"] == FAILED]
    Path(outcome).write_text("".join(f"{name}\n" for name in failed), encoding="utf-8")


def conclude(*outcomes: str) -> None:
    if failed := sum(len(Path(file).read_text(encoding="utf-8").splitlines()) for file in outcomes):
        raise CesuraError(f"{failed} recording(s) failed. status.csv gives the causes.")


_STEPS: dict[str, Callable[..., None]] = {
    step.__name__: step for step in (check, process, summarise, conclude)
}


def main(step: str, log: str, *arguments: str) -> None:
    """The log holds the reason alone if the whole study is refused. Libraries write to the standard error."""
    Path(log).write_text("")
    try:
        _STEPS[step](*arguments)
    except (CesuraError, OSError) as error:
        Path(log).write_text(str(error), encoding="utf-8")
        sys.exit(str(error))


if __name__ == "__main__":
    main(*sys.argv[1:])
