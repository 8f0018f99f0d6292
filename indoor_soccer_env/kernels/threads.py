"""Running kernels, which release the GIL, on several threads."""

import functools
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

MAX_THREADS = 1024


@functools.cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(MAX_THREADS, "indoor-soccer")


if hasattr(os, "register_at_fork"):
    # A forked child inherits the pool but not its threads, and would wait for them for ever.
    os.register_at_fork(after_in_child=_pool.cache_clear)


def share(job: Callable[[int, int, int], object], count: int, size: int, threads: int) -> None:
    """Call ``job(thread, start, stop)`` on slices of ``range(count)``, ``size`` at a time."""
    starts = iter(range(0, count, size))

    def drain(thread: int) -> None:
        for start in starts:
            job(thread, start, min(start + size, count))

    helpers = [_pool().submit(drain, thread) for thread in range(1, threads)]
    try:
        drain(0)
    finally:
        for _ in starts:  # After Ctrl-C, leave the helpers nothing more to start.
            pass
        for helper in helpers:
            helper.result()


@functools.cache
def cores() -> int:
    """Return how many cores this process may use, within its affinity and container limits."""
    import joblib

    return int(joblib.cpu_count())
