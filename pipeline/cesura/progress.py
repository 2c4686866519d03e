"""Progress lines for work on many recordings."""

import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")

_SECONDS_BETWEEN_LINES = 10


def with_progress(items: Iterable[Item], total: int, done: str) -> Iterator[Item]:
    """The items, with a line such as "Aligned 3 of 80 recordings." now and then, and at the end."""
    last_line = time.monotonic()
    for count, item in enumerate(items, 1):
        yield item
        if count == total or time.monotonic() - last_line > _SECONDS_BETWEEN_LINES:
            print(f"{done} {count} of {total} recordings.", flush=True)
            last_line = time.monotonic()
