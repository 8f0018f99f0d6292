"""Hints from kernels to the compiler and the CPU. They change no result."""

from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable


def rarely(condition: bool) -> bool:
    """Return a condition that is seldom true, so that its branch is not computed in advance."""
    return condition


type_callable(rarely)(lambda _: lambda condition: numba.boolean)


@lower_builtin(rarely, numba.types.Boolean)  # type: ignore[untyped-decorator]
def _emit_rarely(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    prototype = ir.FunctionType(cgutils.bool_t, [cgutils.bool_t] * 2)
    expect = cgutils.get_or_insert_function(builder.module, prototype, "llvm.expect.i1")
    return builder.call(expect, [values[0], cgutils.false_bit])


def prefetch(array: object, index: int) -> None:
    """Ask the CPU to start fetching an element, which may lie beyond the array's end."""


type_callable(prefetch)(lambda _: lambda array, index: numba.void)


@lower_builtin(prefetch, numba.types.Array, numba.types.Integer)  # type: ignore[untyped-decorator]
def _emit_prefetch(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array, word = context.make_array(signature.args[0])(context, builder, values[0]), ir.IntType(32)
    start = builder.bitcast(builder.gep(array.data, [values[1]]), cgutils.voidptr_t)
    prototype = ir.FunctionType(ir.VoidType(), [start.type, word, word, word])
    hint = cgutils.get_or_insert_function(builder.module, prototype, "llvm.prefetch.p0")
    for offset in range(0, context.get_abi_sizeof(array.data.type.pointee), 64):
        builder.call(hint, [builder.gep(start, [word(offset)]), word(0), word(2), word(1)])
    return context.get_dummy_value()
