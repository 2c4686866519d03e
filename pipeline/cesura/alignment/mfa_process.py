"""The program that `mfa.run_mfa` starts: MFA's own command line, without its idle waits.

MFA learns that a job has ended only when a queue has been empty for a second, and training runs some
60 jobs. Here each job ends before its results are read, so there is nothing to wait for.
"""

import queue
from types import SimpleNamespace

from montreal_forced_aligner import utils
from montreal_forced_aligner.command_line.mfa import mfa_cli


class _FinishedResults(queue.Queue[object]):
    def __init__(self, maxsize: int) -> None:
        super().__init__()  # Unbounded, since nothing reads while the job writes.

    def get(self, block: bool = True, timeout: float | None = None) -> object:
        return super().get(block=False)


class _InlineWorker(utils.KaldiProcessWorker):
    def start(self) -> None:
        self.run()

    def join(self) -> None:
        """It ended in start()."""


if __name__ == "__main__":
    utils.queue = SimpleNamespace(Queue=_FinishedResults, Empty=queue.Empty)
    utils.KaldiProcessWorker = _InlineWorker
    mfa_cli()
