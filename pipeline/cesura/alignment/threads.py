"""One thread a recording, which also keeps the order of sums, and so the result, the same."""

from contextlib import AbstractContextManager
from functools import cache

from threadpoolctl import ThreadpoolController


def one_thread() -> AbstractContextManager[object]:
    return _thread_pools().limit(limits=1)


@cache
def _thread_pools() -> ThreadpoolController:
    """Finding them takes as long as aligning a sentence."""
    return ThreadpoolController()
