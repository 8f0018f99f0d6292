"""Vectors and angles in degrees, in double precision.

The C library's trigonometry is slow, and rounds differently from CPU to CPU.
"""

import math

import numpy as np

from indoor_soccer_env.jit import Array, as_int, kernel, run
from indoor_soccer_env.kernels.compiler_hints import rarely

_STEPS = 512
_TURN = np.arange(_STEPS) * (2 * math.pi / _STEPS)
_UNITS = np.column_stack([np.cos(_TURN), np.sin(_TURN)]).round(12)


@kernel
def lesser(a: float, b: float) -> float:
    """Return ``min(a, b)`` in one instruction, by not caring about NaN."""
    return a if a < b else b


@kernel
def clamp(value: float, limit: float) -> float:
    """Bring a value into [−limit, limit]."""
    value = lesser(value, limit)
    return value if value > -limit else -limit


@kernel
def length(x: float, y: float) -> float:
    """Return a vector's length."""
    return math.sqrt(x * x + y * y)


@kernel
def cap(x: float, y: float, limit: float) -> tuple[float, float]:
    """Shorten a vector that is longer than the limit."""
    if rarely(x * x + y * y > limit * limit):
        share = limit / length(x, y)
        return x * share, y * share
    return x, y


@kernel
def wrap(angle: float) -> float:
    """Bring an angle into [−180, 180]."""
    return float(angle - 360.0 * np.rint(angle * (1 / 360)))


@kernel
def unit(angle: float) -> tuple[float, float]:
    """Return an angle's cosine and sine, within 1e-10, from a table and a short series."""
    steps = angle * (_STEPS / 360)
    whole = np.rint(steps)
    rest, row = (steps - whole) * (2 * math.pi / _STEPS), as_int(whole) & (_STEPS - 1)
    squared = rest * rest
    return rotate(
        _UNITS[row, 0], _UNITS[row, 1], 1 - 0.5 * squared, rest - rest * (1 / 6) * squared
    )


@kernel
def rotate(x: float, y: float, cosine: float, sine: float) -> tuple[float, float]:
    """Turn a vector by the angle with this cosine and sine."""
    return x * cosine - y * sine, x * sine + y * cosine


@kernel
def seen_from(x: float, y: float, angle: float) -> tuple[float, float]:
    """Return how far a vector goes along a direction, and how far to that direction's right."""
    cosine, sine = unit(angle)
    return rotate(x, y, cosine, -sine)


@kernel
def direction_of(x: float, y: float) -> float:
    """Return a vector's angle within 1e-6, and 0 for the zero vector."""
    a, b = abs(x), abs(y)
    small, large = (a if a < b else b), (b if a < b else a)
    t = small / (large + 1e-300)
    s = t * t
    s2 = s * s
    s4 = s2 * s2
    low = (57.2957793725 - 19.0985639285 * s) + (11.4581421342 - 8.1712798108 * s) * s2
    middle = (6.2682722767 - 4.7968392983 * s) + (3.2924193368 - 1.7599836135 * s) * s2
    angle = t * (low + (middle + (0.6119601442 - 0.0999067158 * s) * s4) * s4)
    # Signs in place of branches, which random directions would defeat.
    angle = 45.0 - math.copysign(45.0 - angle, a - b)
    angle = 90.0 - math.copysign(90.0 - angle, x + 0.0)
    return math.copysign(angle, y + 0.0)


@kernel
def _fill_units(angles: Array, out: Array) -> None:
    for index in range(len(angles)):
        out[0, index], out[1, index] = unit(angles[index])


def units(angles: Array) -> Array:
    """Return the cosines and the sines of an array of angles, as ``unit`` gives them."""
    run(_fill_units, np.array(angles, float, order="C").ravel(), out := np.empty((2, angles.size)))
    return out.reshape(2, *angles.shape)
