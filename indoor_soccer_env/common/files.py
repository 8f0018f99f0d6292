"""Writing files so that a failure leaves the old one whole."""

import contextlib
import hashlib
import os
import secrets
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, TypeAlias

StrPath: TypeAlias = str | os.PathLike[str]


@contextlib.contextmanager
def atomic_write(path: StrPath) -> Iterator[BinaryIO]:
    """Open a file that takes the place of ``path`` only once it is complete and on disk."""
    with _draft(path) as draft:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(Path(path).resolve())


def check_writable(path: StrPath) -> None:
    """Make a file's folder, and refuse now a path that ``atomic_write`` would fail on later."""
    if Path(path).exists() and not Path(path).is_file():
        raise ValueError(f"{path} is a folder or a device; name a file")
    with _draft(path) as draft:
        draft.touch()


def file_digest(path: StrPath) -> str | None:
    """Return a hash of a file's content, or None if there is no such file."""
    if not Path(path).is_file():
        return None
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:24]


@contextlib.contextmanager
def _draft(path: StrPath) -> Iterator[Path]:
    """Give a free name beside a file, and leave nothing under that name."""
    folder = Path(path).resolve().parent
    folder.mkdir(parents=True, exist_ok=True)
    draft = folder / f".{secrets.token_hex(8)}.part"
    try:
        yield draft
    except OSError as error:
        if error.errno:  # A full disk names no file.
            error.filename = os.fspath(path)
        raise
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
