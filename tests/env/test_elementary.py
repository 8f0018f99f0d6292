import numpy as np
import pytest

from indoor_soccer_env.jit import compiled, kernel
from indoor_soccer_env.kernels import elementary, lanes

NAMES = ("exp", "log", "sin", "cos", "tanh")


@kernel
def apply_all(x, y, out):
    for column in range(0, x.shape[1], lanes.LANES):
        value = lanes.load(x, 0, column)
        lanes.store(out, 0, column, elementary.exp(value))
        lanes.store(out, 1, column, elementary.log(abs(value)))
        lanes.store(out, 2, column, elementary.sin(value))
        lanes.store(out, 3, column, elementary.cos(value))
        lanes.store(out, 4, column, elementary.tanh(value))
        lanes.store(out, 5, column, elementary.atan2(lanes.load(y, 0, column), value))


def evaluate(run, x, y):
    out = np.zeros((6, len(x)), np.float32)
    run(x[None], y[None], out)
    return dict(zip((*NAMES, "atan2"), out, strict=True))


@pytest.fixture(scope="module")
def samples():
    random = np.random.default_rng(0)
    wide = random.choice([-1, 1], (2, 40_000)) * 10 ** random.uniform(-12, 6, (2, 40_000))
    return np.hstack([random.uniform(-70, 70, (2, 40_000)), wide]).astype(np.float32)


@pytest.mark.parametrize("name", [*NAMES, "atan2"])
def test_error_is_within_a_millionth(samples, name):
    found = evaluate(compiled(apply_all), *samples)[name]
    x, y = samples.astype(np.float64)
    if name == "exp":
        inside = np.abs(x) < 69
        np.testing.assert_allclose(found[inside], np.exp(x[inside]), rtol=1e-6)
        assert (found[x < -69] == 0).all()
        return
    expected = (
        np.arctan2(y, x) if name == "atan2" else getattr(np, name)(abs(x) if name == "log" else x)
    )
    assert (abs(found - expected) <= 1e-6 * np.maximum(1, abs(expected) * (name == "log"))).all()


def test_angles_of_the_origin_and_of_straight_behind_have_no_sign():
    x = np.array([0, -0.0, 0, -0.0, -1, -1, 0, 0], np.float32)
    y = np.array([0, 0, -0.0, -0.0, 0, -0.0, 1, -1], np.float32)

    found = evaluate(compiled(apply_all), x, y)["atan2"]

    assert found == pytest.approx([0, 0, 0, 0, np.pi, np.pi, np.pi / 2, -np.pi / 2])


def test_python_gives_the_same_bits(samples):
    x, y = samples[:, ::100].copy()

    machine, plain = evaluate(compiled(apply_all), x, y), evaluate(apply_all, x, y)

    for name, values in machine.items():
        np.testing.assert_array_equal(values, plain[name])
