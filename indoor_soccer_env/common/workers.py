"""Running jobs on threads, in processes or on a Dask cluster."""

import functools
import importlib
import queue
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError
from typing import Any, TypeVar

import joblib

from indoor_soccer_env.common import checks
from indoor_soccer_env.common.extras import needs_extra
from indoor_soccer_env.common.user_code import is_users, where_it_failed
from indoor_soccer_env.kernels.cache import OUR_PACKAGES, source_digest

Result = TypeVar("Result")
_ATTEMPTS = 4
_PATIENCE = 60
"""Seconds for which a cluster may have no worker."""


def run_all(
    jobs: Sequence[Callable[[], Result]],
    cores: int | None = None,
    scheduler: str | None = None,
    threads: bool = False,
) -> Iterator[tuple[int, Result]]:
    """Yield each job's number and result as it ends. The jobs of a killed worker run again.

    Args:
        jobs: Each must give the same result whenever and wherever it runs.
        cores: How many local ones to use; all by default.
        scheduler: The address of a Dask scheduler, whose workers are used instead.
        threads: Whether the jobs release the GIL, so that local threads will do.
    """
    count = -1 if cores is None else checks.whole("cores", cores, 1, 1024)
    versions = {name: source_digest(name) for name in OUR_PACKAGES if name in sys.modules}
    waiting = {n: functools.partial(_run, n, job, versions) for n, job in enumerate(jobs)}
    if scheduler and waiting:
        yield from _on_cluster(list(waiting.values()), scheduler)
        return
    for attempts_left in reversed(range(_ATTEMPTS)):
        if not waiting:
            return
        backend = "threading" if threads else "loky"
        parallel = joblib.Parallel(count, backend, "generator_unordered", batch_size=1)
        try:
            for number, result in parallel([joblib.delayed(job)() for job in waiting.values()]):
                del waiting[number]
                yield number, result
        except BrokenExecutor as error:
            if not attempts_left:
                raise OSError(f"workers died {_ATTEMPTS} times: {error}") from error


def _run(number: int, job: Callable[[], Result], versions: dict[str, str]) -> tuple[int, Result]:
    for name, digest in versions.items():
        if source_digest(importlib.import_module(name).__name__) != digest:
            raise ValueError(f"a worker has another version of {name}; install the same one")
    try:
        return number, job()
    except (Exception, SystemExit) as error:
        # A traceback does not survive the way back, nor may an exception of the user's own.
        travels = isinstance(error, Exception) and not is_users(type(error))
        sent = error if travels else RuntimeError(f"{type(error).__name__}: {error}")
        if place := where_it_failed(error):
            sent.add_note(place.rstrip())
        raise sent from sent.__cause__


def _on_cluster(jobs: list[Any], scheduler: str) -> Iterator[Any]:
    with needs_extra("dask"):
        from distributed import Client, KilledWorker

    ended: queue.SimpleQueue[Any] = queue.SimpleQueue()
    with Client(scheduler, timeout=10, set_as_default=False) as client:
        left = {client.submit(job, pure=False) for job in jobs}
        for future in left:
            future.add_done_callback(ended.put)
        last_worker = time.monotonic()
        while left:
            try:
                left.remove(future := ended.get(timeout=1))
                yield future.result()
                last_worker = time.monotonic()
            except queue.Empty:
                if client.nthreads():
                    last_worker = time.monotonic()
                elif time.monotonic() > last_worker + _PATIENCE:
                    raise OSError(f"{scheduler} has had no worker for {_PATIENCE} s") from None
            except (KilledWorker, CancelledError) as error:
                raise OSError(f"{scheduler} gave up on a job: {error}") from error
