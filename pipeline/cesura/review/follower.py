"""Writing the files that follow from edits in the background, so that no edit waits for them."""

import logging
import threading
from collections.abc import Callable

from cesura.errors import CesuraError

logger = logging.getLogger(__name__)

_QUIET_SECONDS = 0.5


class Follower:
    """Runs `update` for each recording that was added, once the edits pause."""

    def __init__(self, update: Callable[[str], None]) -> None:
        self._update = update
        self._due: set[str] = set()
        self._changed = threading.Condition()
        self._is_closing = False
        self._working_on: str | None = None
        self.faults: dict[str, str] = {}
        """By recording, why its last update failed."""
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    def add(self, recording: str) -> None:
        with self._changed:
            self._due.add(recording)
            self._changed.notify()

    def is_due(self, recording: str) -> bool:
        with self._changed:
            return recording in self._due or recording == self._working_on

    @property
    def is_busy(self) -> bool:
        with self._changed:
            return bool(self._due) or self._working_on is not None

    def close(self) -> None:
        """Returns when all that is due is done."""
        with self._changed:
            self._is_closing = True
            self._changed.notify()
        self._thread.join()

    def _work(self) -> None:
        while (recording := self._take_next()) is not None:
            try:
                self._update(recording)
                self.faults.pop(recording, None)
            except (CesuraError, OSError) as error:
                self.faults[recording] = str(error)
            except Exception as error:  # A fault of ours in one recording must not stop the others.
                logger.exception("%s met a fault in Cesura.", recording)
                self.faults[recording] = f"Cesura met a fault of its own ({type(error).__name__})."

    def _take_next(self) -> str | None:
        with self._changed:
            self._working_on = None
            self._changed.wait_for(lambda: self._due or self._is_closing)
            while not self._is_closing and self._changed.wait(_QUIET_SECONDS):
                pass
            self._working_on = self._due.pop() if self._due else None
            return self._working_on
