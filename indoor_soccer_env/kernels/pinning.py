"""Handing a named tuple of arrays to a kernel as one address.

Numba takes a tenth of a microsecond to unpack each array, and a small step needs twenty.
"""

from collections.abc import Iterator
from typing import Any, TypeVar

import numba
import numpy as np
from numba.core import cgutils
from numba.extending import (
    NativeValue,
    lower_builtin,
    models,
    register_model,
    type_callable,
    typeof_impl,
    unbox,
)

from indoor_soccer_env.jit import INTERPRETED

Arrays = TypeVar("Arrays", bound=tuple[Any, ...])
_types: dict[Any, Any] = {}  # Numba takes far longer to work one out.


class _PinnedType(numba.types.NamedTuple):  # type: ignore[misc]
    """To a kernel, it is the named tuple."""

    def __init__(self, plain: Any) -> None:
        super().__init__(plain.types, plain.instance_class)
        self.name = f"Pinned{plain.name}"


class _Pinned:
    def __init__(self, arrays: tuple[Any, ...]) -> None:
        parts = list(_parts(arrays))
        # Each is laid out as in numba's ArrayModel, with no owner.
        words = ((0, 0, a.size, a.itemsize, a.ctypes.data, *a.shape, *a.strides) for a in parts)
        self.arrays, self.words = arrays, np.array(sum(words, ()), np.intp)
        self.address = self.words.ctypes.data
        key = type(arrays), *((one.dtype, one.ndim, one.flags.num) for one in parts)
        if key not in _types:
            _types[key] = _PinnedType(numba.typeof(arrays))
        self._numba_type_ = _types[key]


def pinned(arrays: Arrays) -> Arrays:
    """Return a stand-in that only kernels can read. It keeps the arrays alive."""
    return arrays if INTERPRETED else _Pinned(arrays)  # type: ignore[return-value]


def _parts(value: Any) -> Iterator[Any]:
    for part in value:
        yield from _parts(part) if isinstance(part, tuple) else [part]


@register_model(_PinnedType)
class _PinnedModel(models.TupleModel):  # type: ignore[misc]
    """Kernels also pass it to each other by its address, where they would copy every word."""

    def get_argument_type(self) -> Any:
        return self.get_value_type().as_pointer()

    def as_argument(self, builder: Any, value: Any) -> Any:
        return cgutils.alloca_once_value(builder, value)

    def from_argument(self, builder: Any, value: Any) -> Any:
        return builder.load(value)


type_callable(pinned)(lambda _: lambda arrays: _PinnedType(arrays))


@lower_builtin(pinned, numba.types.BaseNamedTuple)  # type: ignore[untyped-decorator]
def _emit_pinned(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    parts = cgutils.unpack_tuple(builder, values[0])
    return context.make_tuple(builder, signature.return_type, parts)


typeof_impl.register(_Pinned)(lambda value, context: value._numba_type_)


@unbox(_PinnedType)  # type: ignore[untyped-decorator]
def _unbox(kind: Any, value: Any, c: Any) -> Any:
    number = c.pyapi.object_getattr_string(value, "address")
    start, layout = c.pyapi.long_as_voidptr(number), c.context.get_value_type(kind)
    c.pyapi.decref(number)
    return NativeValue(c.builder.load(c.builder.bitcast(start, layout.as_pointer())))
