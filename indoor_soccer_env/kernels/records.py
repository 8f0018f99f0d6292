"""Records: the plain data that kernels work on, declared once for NumPy and for mypy."""

import inspect
from collections.abc import Iterator
from typing import Annotated, Any, ClassVar, Literal, Protocol, Self, TypeAlias, TypeVar, overload

import numpy as np

Float32: TypeAlias = Annotated[Any, "f4"]
"""Kernels mix these with Python's floats, which mypy would refuse for ``np.float32``."""
Int32: TypeAlias = Annotated[int, "i4"]
Size: TypeAlias = Annotated[int, "u4"]
"""Known not to be negative, which makes a slice up to it much cheaper."""
Int8: TypeAlias = Annotated[int, "i1"]
Kind_co = TypeVar("Kind_co", covariant=True)


class Record:
    """Declares one element of a structured array. It is never instantiated.

    A subclass lists its fields as annotations, and ``dtype`` has them in that order, after those
    of its bases. As in a dataclass, the last base's come first. A field is a ``float``, ``int``,
    ``bool`` or NumPy scalar type, or is ``Annotated`` with its dtype and any shape, as in
    ``Annotated[Array, "f4", (2, 24)]``.
    """

    dtype: ClassVar[np.dtype[Any]]
    fields: ClassVar[dict[str, Any]]

    def __init_subclass__(cls) -> None:
        declared = map(inspect.get_annotations, cls.__mro__[-3::-1])  # Not Record's or object's
        cls.fields = {name: t for own in declared for name, t in own.items()}
        layout = [(name, *getattr(t, "__metadata__", [t])) for name, t in cls.fields.items()]
        cls.dtype = np.dtype((np.record, np.dtype(layout, align=True)))

    # NumPy's own attribute hides a field called "view", so kernels reach that one by its name.
    def __getitem__(self, name: Literal["view"]) -> Any: ...
    def __setitem__(self, name: Literal["view"], value: float) -> None: ...


class Records(Protocol[Kind_co]):
    """A one-dimensional array of one kind of record, as a kernel sees it."""

    @overload
    def __getitem__(self, index: int | np.integer[Any], /) -> Kind_co: ...
    @overload
    def __getitem__(self, index: slice, /) -> Self: ...
    def __setitem__(self, index: int | np.integer[Any], value: Any, /) -> None: ...
    def __iter__(self) -> Iterator[Kind_co]: ...
    def __len__(self) -> int: ...
