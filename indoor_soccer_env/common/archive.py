"""The container of every stored policy, checkpoint and replay.

It is a NumPy ``.npz`` file without pickle. Its array ``header`` is JSON with the file's
``kind`` and ``format`` version, and the zip format's checksums reveal damage.
"""

import contextlib
import json
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from indoor_soccer_env.common.files import StrPath, atomic_write
from indoor_soccer_env.jit import Array

FORMAT = 1
MAX_BYTES = 2**29
"""The most that a file may unpack to."""
_ARRAY_HEADER = 256  # NumPy takes 128 bytes for an array of a few dimensions.


class BadFileError(ValueError):
    """A stored file is damaged, or is not what it should be."""


def write_archive(
    path: StrPath, kind: str, header: Mapping[str, Any], arrays: Mapping[str, Any]
) -> None:
    """Write a file in one piece, replacing any that is there, unless it could not be read back."""
    text = json.dumps({"kind": kind, "format": FORMAT, **header}, allow_nan=False)
    members: dict[str, Any] = {name: np.asarray(array) for name, array in arrays.items()}
    members["header"] = np.frombuffer(text.encode(), np.uint8)
    size = sum(array.nbytes + _ARRAY_HEADER for array in members.values())
    _check_size(size)
    for name, array in members.items():
        if array.dtype.hasobject or (array.dtype.kind == "f" and not np.isfinite(array).all()):
            raise ValueError(f"{path} is not written, since {name} has NaN, infinity or objects")
    with atomic_write(path) as file:
        np.savez_compressed(file, **members)


@contextlib.contextmanager
def read_archive(path: StrPath, *kinds: str) -> Iterator[tuple[dict[str, Any], dict[str, Array]]]:
    """Give a file's header and arrays. Any failure in the block is reported as the file's fault."""
    with Path(path).open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                size = sum(member.file_size for member in archive.infolist())
                _check_size(size)
                if archive.testzip() is not None:
                    raise ValueError("a checksum is wrong")
            file.seek(0)
            arrays = dict(np.load(file, allow_pickle=False))
            header = json.loads(arrays.pop("header").tobytes())
            if header["kind"] not in kinds:
                raise BadFileError(f"{path} holds a {header['kind']!r}, not a {' or '.join(kinds)}")
            if header["format"] != FORMAT:
                raise BadFileError(
                    f"{path} has format {header['format']!r}, and this release reads format "
                    f"{FORMAT}; upgrade indoor-soccer-env"
                )
            yield header, arrays
        except BadFileError:
            raise
        except Exception as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else error
            raise BadFileError(
                f"{path} is damaged or is not a stored {' or '.join(kinds)}: {cause}"
            ) from error


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise ValueError(f"the file unpacks to {size:,} bytes, over the limit of {MAX_BYTES:,}")


def checked_array(array: Array, name: str, dtype: Any, shape: tuple[int | None, ...]) -> Array:
    """Return an array if it is finite and has this dtype and shape. None is any length."""
    fits = array.ndim == len(shape) and all(
        wanted in (None, found) for wanted, found in zip(shape, array.shape, strict=True)
    )
    if not fits or array.dtype != dtype:
        raise ValueError(f"{name} is {array.dtype} {array.shape}, not {np.dtype(dtype)} {shape}")
    if not np.isfinite(array).all():
        raise ValueError(f"{name} has NaN or infinity")
    return np.ascontiguousarray(array)
