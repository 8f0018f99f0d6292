"""Finding and unpacking the files of a log."""

import codecs
import contextlib
import gzip
import lzma
import zlib
from pathlib import Path

from indoor_soccer_env.common.archive import MAX_BYTES, BadFileError
from indoor_soccer_env.common.files import StrPath

PACKINGS = ("", ".gz", ".xz")
_GZIP, _XZ = b"\x1f\x8b", b"\xfd7zXZ\0"
_STARTS = b"ULG", b"JSON", b"[", _GZIP, _XZ


def has_log_name(path: StrPath) -> bool:
    """Tell whether a file is named like a game log."""
    return Path(path).name.lower().endswith(tuple(f".rcg{one}" for one in PACKINGS))


def is_log(path: StrPath) -> bool:
    """Tell whether a file is meant as a game log, by its name or else by its first bytes."""
    with Path(path).open("rb") as file:
        start = file.read(16)
    return has_log_name(path) or start.removeprefix(codecs.BOM_UTF8).startswith(_STARTS)


def commands_beside(path: StrPath) -> Path | None:
    """Return the command log that has a game log's name, if there is one."""
    own = Path(path)
    stem = own.with_suffix("") if own.suffix.lower() in PACKINGS else own
    found = (stem.with_suffix(f".rcl{one}") for one in PACKINGS)
    return next(filter(Path.is_file, found), None)


def unpacked(path: StrPath) -> bytearray:
    """Return a file's text as UTF-8 bytes: as much as there is, if it is packed and cut off."""
    data = bytearray()
    with Path(path).open("rb") as file:
        start = file.peek(len(_XZ))
        unpack = (
            gzip.open if start.startswith(_GZIP) else lzma.open if start.startswith(_XZ) else None
        )
        source = unpack(file) if unpack else file
        try:
            with contextlib.suppress(EOFError):
                while len(data) <= MAX_BYTES and (part := source.read1(2**20)):
                    data += part
        except (gzip.BadGzipFile, zlib.error, lzma.LZMAError) as error:
            raise BadFileError(f"{path} is damaged: {error}") from None
    if len(data) > MAX_BYTES:
        raise BadFileError(f"{path} unpacks to more than the limit of {MAX_BYTES:,} bytes")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # As PowerShell redirects text
        data = bytearray(data.decode("utf-16", "ignore").encode())
    if data.startswith(codecs.BOM_UTF8):
        del data[: len(codecs.BOM_UTF8)]
    return data
