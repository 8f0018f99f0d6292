"""Moving lanes to and from memory."""

import numba
import numpy as np
import pytest

from indoor_soccer_env.kernels.lanes import (
    first_lane,
    load,
    load_columns,
    permute,
    scatter,
    splat,
    store,
)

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


@pytest.mark.parametrize(
    "mode", [numba.njit, lambda function: function], ids=["compiled", "python"]
)
def test_permute_and_scatter_move_each_lane_where_it_says(mode):
    @mode
    def move(given, out):
        values = permute(load(given, 0, 0), load(given, 1, 0))
        four = values, values + 0.25, values + 0.5, values + 0.75
        scatter(out, (7, 6, 5, 4, 3, 2, 1, 0), load(given, 2, 0), four)

    picks, columns = [3, 3.9, 0, 7.5, 1, 2, 6, 5], [0, 4, 1, 3, 2, 0, 4, 1]
    out, wanted = np.zeros((2, 8, 8), np.float32)
    for lane, column in enumerate(columns):
        wanted[7 - lane, column : column + 4] = 10 + int(picks[lane]) + np.arange(4) / 4

    move(np.array([range(10, 18), picks, columns], np.float32), out)

    assert np.array_equal(out, wanted)
