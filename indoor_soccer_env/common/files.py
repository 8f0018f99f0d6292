"""Writing files so that a failure leaves the old one whole."""

import contextlib
import os
import secrets
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, TypeAlias

StrPath: TypeAlias = str | os.PathLike[str]


@contextlib.contextmanager
def atomic_write(path: StrPath) -> Iterator[BinaryIO]:
    """Open a file that takes the place of ``path`` only once it is complete and on disk."""
    target = Path(path).resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name}.{secrets.token_hex(4)}.part")
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        if error.errno:  # A full disk names no file.
            error.filename = os.fspath(path)
        raise
    finally:
        draft.unlink(missing_ok=True)


def as_text(name: str) -> str:
    """Put an apostrophe before a name that a spreadsheet would run, or take for a number."""
    is_plain = name[:1].isalpha() and name.upper() not in ("TRUE", "FALSE")
    return name if is_plain else f"'{name}"
