"""Many recordings side by side, so that even one that kills its process stops no other."""

import os
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool

from threadpoolctl import threadpool_limits
from tqdm import tqdm

from cesura.study.recording import fail, process_recording
from cesura.study.records import Plan, Task


def process_batch(plan: Plan, batch: int, batches: int, cores: int) -> dict[str, str]:
    """Does every `batches`-th recording that is due. Returns the causes of the failures by id."""
    # The largest first, so that no core is left with a long one at the end.
    tasks = sorted((task for task in plan.tasks if not task.is_done), key=_size, reverse=True)[batch::batches]
    outcomes = _outcomes(tasks, plan, cores)
    # Snakemake's own lines go to the standard error.
    bar = tqdm(
        outcomes, "Processing", len(tasks), file=sys.stdout, unit="recording", disable=None if tasks else True
    )
    return {name: cause for name, cause in bar if cause}


def _use_one_core() -> None:
    threadpool_limits(1)
    # For the libraries that are not loaded yet.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")


def _size(task: Task) -> int:
    return sum(
        file.stat().st_size for file in (task.entry.audio, task.entry.transcript) if file and file.is_file()
    )


def _outcomes(tasks: Sequence[Task], plan: Plan, cores: int) -> Iterator[tuple[str, str]]:
    waiting = {task.entry.id: task for task in tasks}
    workers = min(cores, len(tasks))
    while waiting:
        pool = ProcessPoolExecutor(workers, initializer=_use_one_core)
        try:
            jobs = {
                pool.submit(process_recording, task, plan.settings, plan.models): name
                for name, task in waiting.items()
            }
            for job in as_completed(jobs):
                yield jobs[job], job.result()
                del waiting[jobs[job]]
        except BrokenProcessPool:
            # One at a time, the culprit is the first that is not finished, and memory may now suffice.
            if workers == 1:
                for job, name in jobs.items():
                    if name in waiting:
                        cause = "Its process was killed, most likely for lack of memory."
                        task = waiting.pop(name)
                        yield name, fail(task, plan.settings, cause) if job.exception() else job.result()
                        if job.exception():
                            break
            workers = 1
        finally:
            pool.shutdown(cancel_futures=True)
