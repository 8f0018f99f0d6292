"""Running jobs through joblib: on threads, in processes or on a Dask cluster."""

import contextlib
import functools
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError
from typing import Any, TypeVar

import joblib

from indoor_soccer_env.common import checks
from indoor_soccer_env.common.extras import needs_extra

Result = TypeVar("Result")
_ATTEMPTS = 4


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
    count = -1 if cores is None or scheduler else checks.whole("cores", cores, 1, 1024)
    waiting = dict(enumerate(jobs))
    for attempts_left in reversed(range(_ATTEMPTS)):
        if not waiting:
            return
        # As arguments, Dask would send the jobs ahead, and they would be lost with a worker.
        calls = [joblib.delayed(functools.partial(_numbered, *job))() for job in waiting.items()]
        try:
            with _backend(scheduler, threads) as backend:
                parallel = joblib.Parallel(count, backend, "generator_unordered", batch_size=1)
                for number, result in parallel(calls):
                    del waiting[number]
                    yield number, result
        except (BrokenExecutor, CancelledError) as error:
            if not attempts_left:
                raise OSError(f"workers died {_ATTEMPTS} times: {error}") from error


def _numbered(number: int, job: Callable[[], Result]) -> tuple[int, Result]:
    return number, job()


@contextlib.contextmanager
def _backend(scheduler: str | None, threads: bool) -> Iterator[Any]:
    if scheduler is None:
        yield "threading" if threads else "loky"
        return
    with needs_extra("dask"):
        from distributed import Client

    with Client(scheduler, timeout=10), joblib.parallel_config("dask"):
        yield None
