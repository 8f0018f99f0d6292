"""Elementary functions on lanes, as least-squares polynomials at Chebyshev nodes.

The C library's versions take one value at a time, and round differently from CPU to CPU. These
are within 1e-6: relative for ``exp`` and for logarithms beyond ±1, absolute otherwise.
"""

import math

from indoor_soccer_env.jit import kernel
from indoor_soccer_env.kernels.lanes import (
    Lanes,
    exponent_of,
    maximum,
    minimum,
    power_of_two,
    splat,
    where,
    wrap,
)

_ROUNDER = 1.5 * 2.0**23  # Adding this to a float32 leaves no bits for its fraction.
_TINY = 2.0**-126
_LOG_2_HEAD = 355 / 512  # Few bits, so that its products with exponents are exact.
_LOG_2_TAIL = math.log(2) - _LOG_2_HEAD
_LOG2_E = 1 / math.log(2)
_ROOT_2 = math.sqrt(2)


@kernel
def atan2(y: Lanes, x: Lanes) -> Lanes:
    """Return the angle of (x, y) in (−π, π], and 0 for the origin. Zeros have no sign."""
    ratio = minimum(abs(x), abs(y)) / maximum(maximum(abs(x), abs(y)), _TINY)
    s = ratio * ratio
    high = (0.00717048105 * s - 0.0348782213) * s + 0.081400731
    low = (-0.133559621 * s + 0.198509122) * s - 0.333244051
    angle = ratio + ratio * s * (high * (s * s * s) + low)
    angle = where(abs(y) > abs(x), math.pi / 2 - angle, angle)
    angle = where(x < 0.0, math.pi - angle, angle)
    return where(y < 0.0, -angle, angle)


@kernel
def exp(x: Lanes) -> Lanes:
    """Return e to the x. It is 0 below −69 (1e-30), clear of slow denormals, and flat above 88."""
    bounded = minimum(maximum(x, -69.0), 88.0)
    twos = (bounded * _LOG2_E + _ROUNDER) - _ROUNDER
    r = (bounded - twos * _LOG_2_HEAD) - twos * _LOG_2_TAIL
    high = (0.00837513527 * r + 0.0419008203) * r + 0.166664154
    series = 1.0 + (r + (r * r) * (high * r + 0.499991203))
    return where(x < -69.0, 0.0, series * power_of_two(twos))


@kernel
def log(x: Lanes) -> Lanes:
    """Return the natural logarithm of positive numbers below 1e38. It is flat below 1.2e-38."""
    x = maximum(x, _TINY)
    twos = exponent_of(x * _ROOT_2)
    mantissa = x * power_of_two(-twos)
    z = (mantissa - 1.0) / (mantissa + 1.0)
    s = z * z
    series = z * (2.0 + s * (2 / 3 + s * (2 / 5 + s * (2 / 7))))
    return (series + twos * _LOG_2_TAIL) + twos * _LOG_2_HEAD


@kernel
def _small_sin(x: Lanes) -> Lanes:
    s = x * x
    series = ((2.59927819e-06 * s - 0.00019806202) * s + 0.00833301033) * s - 0.166666567
    return x + x * s * series


@kernel
def sin(x: Lanes) -> Lanes:
    """Return the sine of radians."""
    x = wrap(x)
    return _small_sin(maximum(minimum(x, math.pi - x), -math.pi - x))


@kernel
def cos(x: Lanes) -> Lanes:
    """Return the cosine of radians."""
    return _small_sin(math.pi / 2 - abs(wrap(x)))


@kernel
def tanh(x: Lanes) -> Lanes:
    """Return the hyperbolic tangent."""
    return splat(1.0) - 2.0 / (exp(minimum(x + x, 40.0)) + 1.0)
