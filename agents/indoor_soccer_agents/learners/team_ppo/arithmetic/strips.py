"""Strips: two of this CPU's widest vectors of float32, which kernels treat as one number.

They are for training's matrix products. Unlike the games' lanes, their width and their rounding
depend on the CPU. In Python a strip is a NumPy array.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, codegen, config, types
from numba.extending import lower_builtin, models, register_model, type_callable

from indoor_soccer_env.jit import Array, Function

_FEATURES = codegen.get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
WIDEST_STRIP = 32
STRIP = WIDEST_STRIP if "+avx512f" in _FEATURES else 16
_FLOATS = ir.VectorType(ir.FloatType(), STRIP)


class _StripType(types.Type):  # type: ignore[misc]
    """Numba's type for a strip."""


_STRIP = _StripType("Strip")


@register_model(_StripType)
class _StripModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _StripType) -> None:
        super().__init__(manager, kind, _FLOATS)


def compiled_as(result: Any, emit: Callable[..., Any]) -> Callable[[Function], Function]:
    """In compiled code, replace a function by the LLVM instructions that ``emit`` writes."""

    def decorate(function: Function) -> Function:
        def result_type(*operands: Any) -> Any:
            return result

        result_type.__wrapped__ = function  # type: ignore[attr-defined]  # Numba reads its signature.
        type_callable(function)(lambda _: result_type)
        lower_builtin(function, types.VarArg(types.Any))(emit)
        return function

    return decorate


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind = signature.args[0]
    array = context.make_array(kind)(context, builder, values[0])
    index = [context.cast(builder, values[i], signature.args[i], types.intp) for i in (1, 2)]
    item = cgutils.get_item_pointer(context, builder, kind, array, index)
    return builder.bitcast(item, _FLOATS.as_pointer())


def _call(builder: Any, name: str, result: Any, operands: Any, **flags: Any) -> Any:
    prototype = ir.FunctionType(result, [operand.type for operand in operands])
    declared = cgutils.get_or_insert_function(builder.module, prototype, f"llvm.{name}.v{STRIP}f32")
    return builder.call(declared, operands, **flags)


def _emit_read(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.load(_address(context, builder, signature, values), typ=_FLOATS, align=4)


def _emit_write(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    builder.store(values[3], _address(context, builder, signature, values), align=4)
    return context.get_dummy_value()


def _emit_repeat(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    scalar = context.cast(builder, values[0], signature.args[0], types.float32)
    first = builder.insert_element(ir.Constant(_FLOATS, None), scalar, ir.IntType(32)(0))
    picks = ir.Constant(ir.VectorType(ir.IntType(32), STRIP), None)
    return builder.shuffle_vector(first, first, picks)


def _emit_multiply_add(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return _call(builder, "fmuladd", _FLOATS, values)


def _emit_if_positive(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    zero = ir.Constant(_FLOATS, None)
    return builder.select(builder.fcmp_ordered("<=", values[0], zero), zero, values[1])


def _emit_total(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    operands = ir.FloatType()(0), values[0]
    return _call(builder, "vector.reduce.fadd", ir.FloatType(), operands, fastmath=("reassoc",))


@compiled_as(_STRIP, _emit_read)
def read(matrix: Array, row: int, column: int) -> Array:
    """Read neighbours in one row of a C-ordered float32 matrix."""
    return matrix[row, column : column + STRIP].copy()


@compiled_as(types.void, _emit_write)
def write(matrix: Array, row: int, column: int, strip: Array) -> None:
    """Write neighbours in one row of a C-ordered float32 matrix."""
    matrix[row, column : column + STRIP] = strip


@compiled_as(_STRIP, _emit_repeat)
def repeat(value: float) -> Array:
    """Fill a strip with one number."""
    return np.full(STRIP, value, np.float32)


@compiled_as(_STRIP, _emit_multiply_add)
def multiply_add(a: Array, b: Array, c: Array) -> Array:
    """Return ``a * b + c``, in one instruction where the CPU has one."""
    return a * b + c  # type: ignore[no-any-return]


@compiled_as(_STRIP, _emit_if_positive)
def if_positive(gate: Array, strip: Array) -> Array:
    """Return a strip with zeros wherever ``gate`` is zero or less."""
    return np.where(gate <= 0, np.float32(0), strip)


@compiled_as(types.float32, _emit_total)
def total(strip: Array) -> Any:
    """Return the sum of a strip's numbers."""
    return strip.sum()
