"""What threads need to take turns inside one kernel, without the GIL."""

import sys
import threading
import time
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types

from indoor_soccer_agents.learners.team_ppo.arithmetic.strips import compiled_as
from indoor_soccer_env.jit import Array

_LOCK = threading.Lock()
_YIELD = "SwitchToThread" if sys.platform == "win32" else "sched_yield"


def _emit_fetch_add(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    counters = context.make_array(signature.args[0])(context, builder, values[0])
    return builder.atomic_rmw("add", builder.gep(counters.data, [values[1]]), values[2], "seq_cst")


def _emit_give_way(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    prototype = ir.FunctionType(ir.IntType(32), [])
    builder.call(cgutils.get_or_insert_function(builder.module, prototype, _YIELD), [])
    return context.get_dummy_value()


@compiled_as(types.int64, _emit_fetch_add)
def fetch_add(counters: Array, index: int, amount: int) -> int:
    """Add to an int64 counter in one indivisible step, and return what it held before."""
    with _LOCK:
        counters[index] += amount
        return int(counters[index]) - amount


@compiled_as(types.void, _emit_give_way)
def give_way() -> None:
    """Let another thread have this core, if one is waiting for it."""
    time.sleep(0)
