"""Calling a policy's kernel from a compiled game, by its address.

Numba freezes the globals and helpers that a kernel uses. A user's kernel is therefore compiled
again whenever any of them has changed, and is never kept on disk.
"""

import functools
import types
from collections.abc import Callable, Hashable
from typing import Any

import numba
import numpy as np
from numba.core import cgutils
from numba.core.errors import NumbaError
from numba.extending import intrinsic, overload

from indoor_soccer_env.jit import INTERPRETED, KERNELS, OPTIONS, compiled
from indoor_soccer_env.kernels.cache import is_ours

_interpreted: dict[int, Callable[..., None]] = {}
_users: dict[Hashable, Any] = {}


def address_of(function: Any, examples: Callable[[], tuple[Any, ...]], checked: bool) -> int:
    """Return a number through which ``call`` reaches a kernel, in this process only.

    Args:
        function: The kernel.
        examples: Gives arguments of the types that it is called with.
        checked: Whether a user's kernel checks the bounds of its arrays.
    """
    if INTERPRETED:
        _interpreted[id(function)] = function
        return id(function)
    if is_ours(function):
        return _address(compiled(function), examples)
    KERNELS.add(function)
    key = checked, _fingerprint(function, (), ())
    if key not in _users:
        _users[key] = _fresh_copy(function, (), {}, checked)
    try:
        return _address(_users[key], examples)
    except NumbaError as error:
        raise ValueError(f"the kernel {function.__name__} does not compile: {error}") from None


@functools.cache
def _address(dispatcher: Any, examples: Callable[[], tuple[Any, ...]]) -> int:
    arguments = tuple(map(numba.typeof, examples()))
    dispatcher.compile(numba.void(*arguments))
    return _entry(dispatcher, arguments)


def address_for(function: Callable[..., Any], *arguments: Any) -> int:
    """Return where ``call`` reaches the very code that ``run`` would run on these arguments.

    The kernel may return one number, which ``call`` drops.
    """
    if INTERPRETED:
        _interpreted[id(function)] = function
        return id(function)
    dispatcher: Any = compiled(function)
    dispatcher.compile(kinds := tuple(map(numba.typeof, arguments)))
    return _entry(dispatcher, kinds)


def _entry(dispatcher: Any, arguments: tuple[Any, ...]) -> int:
    code = dispatcher.overloads[arguments]
    return int(code.library.get_pointer_to_function(code.fndesc.llvm_func_name))


def _users_kernel(value: Any) -> Any:
    """Return the Python function of a user's kernel or ``numba.njit``, and otherwise None."""
    if isinstance(value, numba.core.dispatcher.Dispatcher):
        return value.py_func
    is_kernel = isinstance(value, types.FunctionType) and value in KERNELS
    return value if is_kernel and not is_ours(value) else None


def _names(code: types.CodeType) -> tuple[str, ...]:
    inner = (one for one in code.co_consts if isinstance(one, types.CodeType))
    return sum(map(_names, inner), code.co_names)


def _among(names: tuple[str, ...], space: dict[str, Any]) -> dict[str, Any]:
    return {name: space[name] for name in names if name in space}


def _fingerprint(value: Any, names: tuple[str, ...], outer: tuple[int, ...]) -> Any:
    """Return all that numba would freeze of a value. ``names`` are the attributes in use."""
    if id(value) in outer:
        return None
    if function := _users_kernel(value):
        names, cells = _names(function.__code__), function.__closure__ or ()
        parts = [function.__code__, function.__defaults__, *(cell.cell_contents for cell in cells)]
        parts += _among(names, function.__globals__).values()
    elif isinstance(value, types.ModuleType):
        parts = list(_among(names, vars(value)).values())
    elif isinstance(value, tuple | list):
        parts = [type(value), *value]
    elif isinstance(value, np.ndarray | np.generic):
        return value.dtype, value.shape, value.tobytes()
    else:
        return type(value), value if isinstance(value, Hashable) else repr(value)
    return tuple(_fingerprint(part, names, (*outer, id(value))) for part in parts)


def _fresh_copy(value: Any, names: tuple[str, ...], made: dict[Any, Any], checked: bool) -> Any:
    """Return a value with a new dispatcher in place of each user's kernel that it leads to."""
    function, key = _users_kernel(value), (id(value), names)
    if key in made or not (function or isinstance(value, types.ModuleType)):
        return made.get(key, value)
    if function:
        names, source = _names(function.__code__), function.__globals__
        held = (cell.cell_contents for cell in function.__closure__ or ())
        cells = tuple(types.CellType(_fresh_copy(one, names, made, checked)) for one in held)
        space = dict(source)
        twin = types.FunctionType(function.__code__, space, None, function.__defaults__, cells)
        own = getattr(value, "targetoptions", OPTIONS | {"forceinline": bool(made)})
        made[key] = numba.jit(**own | {"boundscheck": checked, "nopython": True})(twin)
    else:
        made[key], source = value, vars(value)
        space = dict(source)
    used = _among(names, source)
    space |= {name: _fresh_copy(one, names, made, checked) for name, one in used.items()}
    if not function and any(space[name] is not one for name, one in used.items()):
        made[key] = types.ModuleType(value.__name__)
        vars(made[key]).update(space)
    return made[key]


def call(address: int, arguments: tuple[Any, ...]) -> None:
    """Call the kernel at ``address``. An exception in it ends the caller too."""
    _interpreted[address](*arguments)


@overload(call, jit_options={"forceinline": True, **OPTIONS})
def _compile_call(address, arguments):  # type: ignore[no-untyped-def]
    return lambda address, arguments: _jump(address, arguments)


@intrinsic  # type: ignore[untyped-decorator]
def _jump(_: Any, address: Any, arguments: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, operands: Any) -> Any:
        convention, kinds = context.call_conv, tuple(arguments)
        prototype = convention.get_function_type(numba.void, kinds).as_pointer()
        callee, values = builder.inttoptr(operands[0], prototype), operands[1]
        status, _ = convention.call_function(
            builder, callee, numba.void, kinds, cgutils.unpack_tuple(builder, values)
        )
        with builder.if_then(status.is_error, likely=False):
            convention.return_status_propagate(builder, status)
        return context.get_dummy_value()

    return numba.void(address, arguments), emit
