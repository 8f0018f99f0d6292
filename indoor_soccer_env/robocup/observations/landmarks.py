"""The flags, goals and lines, and how the server rounds a distance."""

import numpy as np

from indoor_soccer_env.jit import Array, kernel
from indoor_soccer_env.robocup.model import parameters as p


def _landmarks() -> dict[str, tuple[float, float]]:
    ends, sides = {"l": -1, "r": 1}, {"t": -1, "b": 1}
    found = {"f c": (0.0, 0.0)}
    for side, y in sides.items():
        found |= {f"f c {side}": (0, y * p.HALF_WIDTH), f"f {side} 0": (0, y * p.LIMIT_Y)}
    for end, x in ends.items():
        found |= {f"g {end}": (x * p.HALF_LENGTH, 0), f"f {end} 0": (x * p.LIMIT_X, 0)}
        found[f"f p {end} c"] = x * p.PENALTY_X, 0
        for side, y in sides.items():
            found[f"f {end} {side}"] = x * p.HALF_LENGTH, y * p.HALF_WIDTH
            found[f"f g {end} {side}"] = x * p.HALF_LENGTH, y * p.GOAL_HALF_WIDTH
            found[f"f p {end} {side}"] = x * p.PENALTY_X, y * p.PENALTY_Y
            found |= {f"f {side} {end} {k}": (x * k, y * p.LIMIT_Y) for k in range(10, 60, 10)}
            found |= {f"f {end} {side} {k}": (x * p.LIMIT_X, y * k) for k in range(10, 40, 10)}
    return found


LANDMARKS = _landmarks()
"""The 55 flags and goals, under the server's names."""
SPOTS = np.array(list(LANDMARKS.values()), np.float64)
LINES = ("l r", "l b", "l l", "l t")
"""Line k lies in the direction 90k from the centre."""
LINE_DISTANCES = (p.HALF_LENGTH, p.HALF_WIDTH, p.HALF_LENGTH, p.HALF_WIDTH)
NAMES = (*LANDMARKS, *LINES, "F", "F")
"""A view has a slot for each, and the last are for landmarks that are near but out of the cone."""
FIRST_LINE, FIRST_UNNAMED, SLOTS = len(SPOTS), len(SPOTS) + len(LINES), len(NAMES)
MAX_DISTANCE = 160.0


def _edges(step: float) -> Array:
    """Return, for each reading of k tenths of a metre, the least distance that gives it or more."""
    powers = np.arange(round(np.log(0.01) / step), round(np.log(2 * MAX_DISTANCE) / step))
    readings = np.rint(10 * np.exp(powers * step))
    first = np.searchsorted(readings, np.arange(10 * MAX_DISTANCE + 2))
    # Rounded, since exp's last digit depends on the CPU.
    return np.exp((powers[first] - 0.5) * step).round(9) * (first > 0)


FLAG_EDGES, MOVER_EDGES = _edges(p.QUANTIZE_STEP_L), _edges(p.QUANTIZE_STEP)


@kernel
def reading(edges: Array, distance: float) -> float:
    """Return the distance that the server reports."""
    tenths, step = 0, 1024
    while step:
        further = min(tenths + step, len(edges) - 2)
        tenths, step = further if edges[np.uintp(further)] <= distance else tenths, step >> 1
    return tenths / 10


@kernel
def true_range(edges: Array, reported: float) -> tuple[float, float]:
    """Return the least and the greatest distance that give a reading."""
    tenths = min(int(10 * reported + 0.5), len(edges) - 2)
    return edges[tenths], edges[tenths + 1]
