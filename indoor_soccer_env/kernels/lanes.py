"""Eight float32 values that kernels treat as one number.

In compiled code a ``Lanes`` value is an LLVM vector, so ``a * b + 1.0`` is two SIMD instructions
whatever the optimiser thinks of the loop around it. In Python it is a NumPy array. Every
operation is exact or correctly rounded, so both give the same bits on every CPU.

Lanes take ``+ - * /``, ``abs`` and unary minus, with each other or with scalars. Comparisons
give masks, which take ``&`` and ``|``. In a function that is compiled with ``boundscheck=True``,
loads and stores raise ``IndexError`` if any of their lanes is out of bounds.
"""

import math
import operator
from collections.abc import Callable
from typing import Any, Protocol, Self, TypeAlias, cast

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.registry import cpu_target
from numba.extending import lower_builtin, models, register_model, type_callable

from indoor_soccer_env.jit import Array, Function

LANES = 8


class Mask(Protocol):
    """Eight truth values."""

    def __and__(self, other: Self, /) -> Self: ...
    def __or__(self, other: Self, /) -> Self: ...


Operand: TypeAlias = "Lanes | float | np.floating[Any]"


class Lanes(Protocol):
    """Eight float32 values."""

    def __add__(self, other: Operand, /) -> Self: ...
    def __radd__(self, other: Operand, /) -> Self: ...
    def __sub__(self, other: Operand, /) -> Self: ...
    def __rsub__(self, other: Operand, /) -> Self: ...
    def __mul__(self, other: Operand, /) -> Self: ...
    def __rmul__(self, other: Operand, /) -> Self: ...
    def __truediv__(self, other: Operand, /) -> Self: ...
    def __rtruediv__(self, other: Operand, /) -> Self: ...
    def __lt__(self, other: Operand, /) -> Mask: ...
    def __le__(self, other: Operand, /) -> Mask: ...
    def __gt__(self, other: Operand, /) -> Mask: ...
    def __ge__(self, other: Operand, /) -> Mask: ...
    def __eq__(self, other: Operand, /) -> Mask: ...  # type: ignore[override]
    def __neg__(self) -> Self: ...
    def __abs__(self) -> Self: ...


_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_DOUBLES = ir.VectorType(ir.DoubleType(), LANES)
_INTEGERS = ir.VectorType(ir.IntType(32), LANES)


class _Vector(types.Type):  # type: ignore[misc]
    """Numba's type for lanes and for masks."""


_LANES, _MASK = _Vector("Lanes"), _Vector("Mask")


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _Vector) -> None:
        layout = _FLOATS if kind == _LANES else ir.VectorType(ir.IntType(1), LANES)
        super().__init__(manager, kind, layout)


def padded(count: int) -> int:
    """Round a count up to whole vectors."""
    return -(-count // LANES) * LANES


def aligned_zeros(*shape: int) -> Array:
    """Allocate float32 zeros that start on a cache line, so that vectors do not straddle two."""
    size = math.prod(shape)
    spacious = np.zeros(size + 16, np.float32)
    start = -spacious.ctypes.data % 64 // 4
    return spacious[start : start + size].reshape(shape)


def _lanes(values: Any) -> Lanes:
    return cast(Lanes, np.asarray(values, np.float32))


def _shuffle(builder: Any, first: Any, second: Any, picks: list[int]) -> Any:
    return builder.shuffle_vector(
        first, second, ir.Constant(ir.VectorType(cgutils.int32_t, len(picks)), picks)
    )


def _as_vector(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if isinstance(kind, _Vector):
        return value
    scalar = context.cast(builder, value, kind, types.float32)
    first = builder.insert_element(ir.Constant(_FLOATS, None), scalar, ir.IntType(32)(0))
    return _shuffle(builder, first, first, [0] * LANES)


def _define(function: Any, result: Any, emit: Any, *patterns: tuple[Any, ...]) -> None:
    """Compile ``function`` with ``emit``, which is given every operand as a vector."""

    def result_type(*operands: Any) -> Any:
        fits = any(all(map(isinstance, operands, pattern)) for pattern in patterns)
        return (result or operands[0]) if fits else None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        operands = zip(signature.args, values, strict=True)
        return emit(builder, *(_as_vector(context, builder, *operand) for operand in operands))

    typers = (lambda a: result_type(a), lambda a, b: result_type(a, b),
              lambda a, b, c: result_type(a, b, c))  # fmt: skip
    type_callable(function)(lambda _: typers[len(patterns[0]) - 1])
    for pattern in patterns:
        lower_builtin(function, *pattern)(lower)


def _native(result: Any, emit: Any, *patterns: tuple[Any, ...]) -> Callable[[Function], Function]:
    def decorate(function: Function) -> Function:
        _define(function, result, emit, *patterns)
        return function

    return decorate


def _llvm(name: str) -> Callable[[Any, Any], Any]:
    def emit(builder: Any, value: Any) -> Any:
        suffix = "f32" if value.type == _FLOATS else "f64"
        prototype = ir.FunctionType(value.type, [value.type])
        declared = cgutils.get_or_insert_function(
            builder.module, prototype, f"llvm.{name}.v{LANES}{suffix}"
        )
        return builder.call(declared, [value])

    return emit


_ONE = (_Vector,)
_TWO = ((_Vector, _Vector), (_Vector, types.Number), (types.Number, _Vector))
_CHOICES = [(_Vector, *pair) for pair in (*_TWO, (types.Number, types.Number))]

for _name, _emit in [
    ("add", ir.IRBuilder.fadd),
    ("sub", ir.IRBuilder.fsub),
    ("mul", ir.IRBuilder.fmul),
    ("truediv", ir.IRBuilder.fdiv),
]:
    _define(getattr(operator, _name), _LANES, _emit, *_TWO)
for _name, _symbol in [("lt", "<"), ("le", "<="), ("gt", ">"), ("ge", ">="), ("eq", "==")]:
    _define(
        getattr(operator, _name), _MASK, lambda b, x, y, s=_symbol: b.fcmp_ordered(s, x, y), *_TWO
    )
_define(operator.and_, _MASK, ir.IRBuilder.and_, _TWO[0])
_define(operator.or_, _MASK, ir.IRBuilder.or_, _TWO[0])
_define(operator.neg, _LANES, ir.IRBuilder.fneg, _ONE)
_define(abs, _LANES, _llvm("fabs"), _ONE)


@_native(_LANES, lambda builder, value: value, (types.Number,))
def splat(value: float) -> Lanes:
    """Repeat a scalar in every lane."""
    return _lanes(np.full(LANES, value))


@_native(types.float32, lambda b, lanes: b.extract_element(lanes, ir.IntType(32)(0)), _ONE)
def first_lane(lanes: Lanes) -> Any:
    """Return the scalar in lane 0."""
    return np.asarray(lanes)[0]


@_native(_LANES, ir.IRBuilder.select, *_CHOICES)
def where(mask: Mask, yes: Operand, no: Operand) -> Lanes:
    """Choose lane by lane."""
    return _lanes(np.where(*map(np.asarray, (mask, yes, no))))


@_native(_LANES, lambda b, x, y: b.select(b.fcmp_ordered("<", x, y), x, y), *_TWO)
def minimum(a: Lanes, b: Operand) -> Lanes:
    """Return the smaller of each pair."""
    return where(a < b, a, b)


@_native(_LANES, lambda b, x, y: b.select(b.fcmp_ordered(">", x, y), x, y), *_TWO)
def maximum(a: Lanes, b: Operand) -> Lanes:
    """Return the larger of each pair."""
    return where(a > b, a, b)


@_native(_LANES, _llvm("sqrt"), _ONE)
def sqrt(lanes: Lanes) -> Lanes:
    """Return square roots."""
    return _lanes(np.sqrt(np.asarray(lanes)))


@_native(types.int64, lambda b, m: b.zext(b.bitcast(m, ir.IntType(LANES)), ir.IntType(64)), _ONE)
def bits(mask: Mask) -> int:
    """Pack a mask into an integer, with lane 0 lowest."""
    return int(np.packbits(np.asarray(mask), bitorder="little")[0])


def lowest_bit(packed: int) -> int:
    """Return the position of the lowest set bit of a positive int64."""
    return int(packed & -packed).bit_length() - 1


type_callable(lowest_bit)(lambda _: lambda packed: types.int64)
lower_builtin(lowest_bit, types.int64)(lambda _, b, __, values: b.cttz(values[0], cgutils.true_bit))


def _emit_power_of_two(builder: Any, exponent: Any) -> Any:
    biased = builder.add(builder.fptosi(exponent, _INTEGERS), ir.Constant(_INTEGERS, 127))
    return builder.bitcast(builder.shl(biased, ir.Constant(_INTEGERS, 23)), _FLOATS)


@_native(_LANES, _emit_power_of_two, _ONE)
def power_of_two(exponent: Lanes) -> Lanes:
    """Return 2 to the power of whole numbers from −126 to 127. It is 0 at −127."""
    return _lanes(((np.asarray(exponent).astype(np.int32) + 127) << 23).view(np.float32))


def _emit_exponent(builder: Any, lanes: Any) -> Any:
    biased = builder.lshr(builder.bitcast(lanes, _INTEGERS), ir.Constant(_INTEGERS, 23))
    return builder.sitofp(builder.sub(biased, ir.Constant(_INTEGERS, 127)), _FLOATS)


@_native(_LANES, _emit_exponent, _ONE)
def exponent_of(lanes: Lanes) -> Lanes:
    """Return the base-2 logarithms of positive numbers, rounded down."""
    return _lanes((np.asarray(lanes).view(np.int32) >> 23) - 127)


def _emit_wrap(builder: Any, angle: Any) -> Any:
    turns = builder.fmul(builder.fpext(angle, _DOUBLES), ir.Constant(_DOUBLES, 0.5 / np.pi))
    rest = builder.fsub(turns, _llvm("rint")(builder, turns))
    return builder.fptrunc(builder.fmul(rest, ir.Constant(_DOUBLES, 2 * np.pi)), _FLOATS)


@_native(_LANES, _emit_wrap, _ONE)
def wrap(angle: Lanes) -> Lanes:
    """Bring radians into [−π, π], through float64 so that large angles keep their phase."""
    turns = np.asarray(angle, np.float64) * (0.5 / np.pi)
    return _lanes((turns - np.rint(turns)) * (2 * np.pi))


def _emit_permute(builder: Any, lanes: Any, picks: Any) -> Any:
    result, picks = lanes, builder.fptosi(picks, _INTEGERS)
    if "+avx2" in cpu_target.target_context.codegen().magic_tuple()[2]:
        # Inside a loop, LLVM does not find this instruction by itself.
        prototype = ir.FunctionType(_FLOATS, [_FLOATS, _INTEGERS])
        native = cgutils.get_or_insert_function(builder.module, prototype, "llvm.x86.avx2.permps")
        return builder.call(native, [lanes, picks])
    for lane in map(cgutils.int32_t, range(LANES)):
        picked = builder.extract_element(lanes, builder.extract_element(picks, lane))
        result = builder.insert_element(result, picked, lane)
    return result


@_native(_LANES, _emit_permute, _TWO[0])
def permute(lanes: Lanes, picks: Lanes) -> Lanes:
    """Give each lane the value of the lane that it picks, from 0 to under 8 and rounded down."""
    return _lanes(np.asarray(lanes)[np.asarray(picks).astype(int)])


def load(array: Array, row: int, column: int) -> Lanes:
    """Read eight neighbours from a C-ordered float32 matrix, running on into the next row."""
    start = row * array.shape[1] + column
    return _lanes(array.take(np.arange(start, start + LANES), mode="clip"))


def store(array: Array, row: int, column: int, lanes: Lanes) -> None:
    """Write eight neighbours in one row of a C-ordered float32 matrix."""
    array[row, column : column + LANES] = lanes


def load_columns(array: Array, row: int, column: int) -> tuple[Lanes, ...]:
    """Read an 8 × 8 tile of a C-ordered float32 matrix, column by column."""
    return tuple(array[row : row + LANES, column : column + LANES].T.copy())


def scatter(array: Array, rows: tuple[int, ...], columns: Lanes, four: tuple[Lanes, ...]) -> None:
    """Write each lane's four values side by side in a matrix, at that lane's row and column.

    Where lanes overlap, either may win. Compiled, it never checks bounds.
    """
    for row, column, values in zip(rows, np.asarray(columns), np.array(four).T, strict=True):
        array[row, int(column) : int(column) + 4] = values


def _is_matrix(array: Any) -> bool:
    return bool(array.ndim == 2 and array.layout == "C" and array.dtype == types.float32)


def _pointer(context: Any, builder: Any, signature: Any, values: Any, runs_on: bool = False) -> Any:
    kind = signature.args[0]
    array = context.make_array(kind)(context, builder, values[0])
    index = [context.cast(builder, values[i], signature.args[i], types.intp) for i in (1, 2)]
    if context.enable_boundscheck:
        rows, width = cgutils.unpack_tuple(builder, array.shape)
        room = builder.mul(builder.sub(rows, index[0]), width) if runs_on else width
        cgutils.do_boundscheck(context, builder, index[0], rows)
        cgutils.do_boundscheck(context, builder, index[1], builder.sub(room, room.type(LANES - 1)))
    item = cgutils.get_item_pointer(context, builder, kind, array, index)
    return builder.bitcast(item, _FLOATS.as_pointer())


_PLACE = (types.Array, types.Integer, types.Integer)
type_callable(load)(lambda _: lambda array, row, column: _LANES if _is_matrix(array) else None)
type_callable(load_columns)(
    lambda _: (
        lambda array, row, column: types.UniTuple(_LANES, LANES) if _is_matrix(array) else None
    )
)
type_callable(store)(
    lambda _: lambda array, row, column, lanes: types.void if _is_matrix(array) else None
)
type_callable(scatter)(
    lambda _: lambda array, rows, columns, four: types.void if _is_matrix(array) else None
)


@lower_builtin(load, *_PLACE)  # type: ignore[untyped-decorator]
def _emit_load(
    context: Any, builder: Any, signature: Any, values: Any, runs_on: bool = True
) -> Any:
    return builder.load(
        _pointer(context, builder, signature, values, runs_on), typ=_FLOATS, align=4
    )


@lower_builtin(store, *_PLACE, _Vector)  # type: ignore[untyped-decorator]
def _emit_store(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    builder.store(values[3], _pointer(context, builder, signature, values), align=4)
    return context.get_dummy_value()


@lower_builtin(load_columns, *_PLACE)  # type: ignore[untyped-decorator]
def _emit_load_columns(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array, top, column = values
    rows = (builder.add(top, top.type(row)) for row in range(LANES))
    tile = [_emit_load(context, builder, signature, (array, row, column), False) for row in rows]
    # Three rounds swap the off-diagonal blocks of size 1, 2 and 4.
    for size in (1, 2, 4):
        upper = [i + (LANES - size if i & size else 0) for i in range(LANES)]
        for i in (i for i in range(LANES) if not i & size):
            pair = tile[i], tile[i + size]
            tile[i] = _shuffle(builder, *pair, upper)
            tile[i + size] = _shuffle(builder, *pair, [pick + size for pick in upper])
    return context.make_tuple(builder, signature.return_type, tile)


@lower_builtin(scatter, types.Array, types.UniTuple, _Vector, types.UniTuple)  # type: ignore[untyped-decorator]
def _emit_scatter(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind, columns = signature.args[0], builder.fptosi(values[2], _INTEGERS)
    array = context.make_array(kind)(context, builder, values[0])
    rows, (a, b, c, d) = (cgutils.unpack_tuple(builder, values[i]) for i in (1, 3))
    for lane, row in enumerate(rows):
        # Both halves of a vector are shuffled alike, so LLVM shares that among the lanes.
        picks = [lane % 4 // 2 * 2 + i for i in (0, 8, 1, 9, 4, 12, 5, 13)]
        pairs = _shuffle(builder, a, b, picks), _shuffle(builder, c, d, picks)
        both = _shuffle(builder, *pairs, [lane % 2 * 2 + i for i in (0, 1, 8, 9, 4, 5, 12, 13)])
        quad = _shuffle(builder, both, both, [lane // 4 * 4 + i for i in range(4)])
        column = builder.zext(builder.extract_element(columns, cgutils.int32_t(lane)), row.type)
        item = cgutils.get_item_pointer(context, builder, kind, array, [row, column])
        builder.store(quad, builder.bitcast(item, quad.type.as_pointer()), align=4)
    return context.get_dummy_value()
