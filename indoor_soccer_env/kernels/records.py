"""Records: the plain data that kernels work on, declared once for NumPy and for mypy."""

from collections.abc import Iterator
from typing import Annotated, Any, ClassVar, Protocol, Self, TypeAlias, TypeVar, overload

import numpy as np

Float32: TypeAlias = Annotated[Any, "f4"]
"""Kernels mix these with Python's floats, which mypy would refuse for ``np.float32``."""
Int32: TypeAlias = Annotated[int, "i4"]
Int8: TypeAlias = Annotated[int, "i1"]
Kind_co = TypeVar("Kind_co", covariant=True)


class Record:
    """Declares one element of a structured array. It is never instantiated.

    A subclass lists its fields as annotations, and ``dtype`` has them in that order, after those
    of its bases. A field is a ``float``, ``int``, ``bool`` or NumPy scalar type, or is
    ``Annotated`` with its dtype and any shape, as in ``Annotated[Array, "f4", (2, 24)]``.
    """

    dtype: ClassVar[np.dtype[Any]]
    fields: ClassVar[dict[str, Any]] = {}

    def __init_subclass__(cls) -> None:
        inherited = [item for base in cls.__bases__ for item in vars(base)["fields"].items()]
        cls.fields = dict(inherited) | cls.__annotations__
        layout = [(name, *getattr(t, "__metadata__", [t])) for name, t in cls.fields.items()]
        cls.dtype = np.dtype((np.record, np.dtype(layout, align=True)))


class Records(Protocol[Kind_co]):
    """A one-dimensional array of one kind of record, as a kernel sees it."""

    @overload
    def __getitem__(self, index: int | np.integer[Any], /) -> Kind_co: ...
    @overload
    def __getitem__(self, index: slice, /) -> Self: ...
    def __iter__(self) -> Iterator[Kind_co]: ...
    def __len__(self) -> int: ...
