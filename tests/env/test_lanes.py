"""Loads and stores of lanes check all eight, where bounds are checked."""

import numba
import numpy as np
import pytest

from indoor_soccer_env.kernels.lanes import first_lane, load, load_columns, splat, store

pytestmark = pytest.mark.skipif(numba.config.DISABLE_JIT, reason="tests the compiled code")
checked = numba.njit(boundscheck=True)


@pytest.mark.parametrize(
    ("access", "inside", "outside"),
    [
        (lambda a, r, c: first_lane(load(a, r, c)), [(0, 9), (8, 2)], [(8, 3), (9, 0)]),
        (lambda a, r, c: store(a, r, c, splat(1.0)), [(8, 2)], [(0, 3), (9, 0)]),
        (lambda a, r, c: first_lane(load_columns(a, r, c)[0]), [(1, 2)], [(0, 3), (2, 0)]),
    ],
    ids=["load", "store", "load_columns"],
)
def test_no_lane_leaves_the_matrix(access, inside, outside):
    matrix, access = np.zeros((9, 10), np.float32), checked(access)

    for place in [(0, 0), *inside]:
        access(matrix, *place)
    for place in [(-1, 0), (0, -1), *outside]:
        with pytest.raises(IndexError):
            access(matrix, *place)
