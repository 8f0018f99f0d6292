"""Errors for optional dependencies that are not installed."""

import contextlib
from collections.abc import Iterator


@contextlib.contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Name the install command if an import inside the block fails."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"{error.name} is not installed. It comes with indoor-soccer-env's {extra!r} extra: "
            f'run  pip install ".[{extra}]"  in a clone of the project',
            name=error.name,
        ) from error
