"""The same numbers give the same result, however an array holds them."""

import tracemalloc

import joblib
import numpy as np
import pytest
from support import disguised

from indoor_soccer_agents import load
from indoor_soccer_agents.robocup import Dribbler, HandCodedDribbler, ParticleFilter
from indoor_soccer_agents.robocup.dribble.fvi import FittedValueIteration
from indoor_soccer_agents.robocup.dribble.search import search_bytes, search_in
from indoor_soccer_env import robocup
from indoor_soccer_env.robocup import COMMAND, STATE

pytestmark = pytest.mark.filterwarnings("error")
MODELS = [robocup.transition, robocup.expand, robocup.joint_transition]
VIEW = [("f c", 20.1, 0), ("g r", 72.2, 0), ("l r", 72.2, 90)]


def eighths(random, shape):
    """Every float type holds these exactly."""
    return random.integers(-6, 7, shape) / 8


def situations(random, shape):
    states, commands = robocup.fresh_states(shape), np.zeros(shape, COMMAND)
    for name in STATE.names[:9]:
        states[name] = eighths(random, shape)
    commands["kind"] = random.integers(len(robocup.Command), size=shape)
    commands["power"], commands["direction"] = random.integers(-100, 101, (2, *shape))
    return states, commands


@pytest.mark.parametrize("noise", [False, True])
@pytest.mark.parametrize("model", MODELS)
def test_the_model_reads_any_layout(model, noise):
    random = np.random.default_rng(0)
    for seed in range(100):
        arrays = situations(random, tuple(random.integers(1, 5, random.integers(1, 3))))
        twins = [disguised(array, random) for array in arrays]

        found = model(*twins, noise=noise, seed=seed)

        assert found.tobytes() == model(*arrays, noise=noise, seed=seed).tobytes()
        assert twins[0].tolist() == arrays[0].tolist()


@pytest.mark.parametrize("noise", [False, True])
def test_expand_is_a_transition_of_every_pair(noise):
    states, commands = situations(np.random.default_rng(1), (60,))
    pairs = np.broadcast_to(states[:, None], (60, 60)), np.broadcast_to(commands, (60, 60))

    found = robocup.expand(states, commands, noise=noise, seed=2)

    assert np.array_equal(found, robocup.transition(*pairs, noise=noise, seed=2))


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    "fields",
    [
        COMMAND.descr[::-1],
        COMMAND.descr[:-1],
        *([("kind", *odd), *COMMAND.descr[1:]] for odd in [["f8"], ["U1"], ["O"], ["i8", 2]]),
        [COMMAND.descr[0], ("power", "c16"), *COMMAND.descr[2:]],
    ],
)
def test_fields_that_mean_something_else_are_refused(model, fields):
    with pytest.raises(TypeError, match=r"commands must be an array of robocup\.COMMAND"):
        model(robocup.fresh_states(2), np.zeros(2, fields))


@pytest.mark.parametrize("name", ["dribble", "dribble-hand-coded"])
def test_dribblers_read_any_layout(name):
    policy, random = load(name), np.random.default_rng(2)
    calls = [policy.choose, lambda rows: policy.predict(rows)[0]]
    calls += [policy.backups] if isinstance(policy, Dribbler) else []
    for _ in range(30):
        rows = eighths(random, (random.integers(1, 6), 7)).astype(np.float32)
        for call in calls:
            assert np.array_equal(call(disguised(rows, random)), call(rows))

    for call in calls:
        for wrong in [np.zeros((7, 6)), np.zeros((1, 7), complex), np.zeros(7, COMMAND)]:
            with pytest.raises(ValueError, match=r"7 .*inputs|real numbers"):
                call(wrong)
        with pytest.raises(ValueError, match="finite"):
            call(np.full((1, 7), 1e300))


def follow(tracker):
    tracker.update(VIEW)
    tracker.predict(np.int8(robocup.Command.DASH), np.float32(100), neck_turn=np.array([5.0]))
    return *tracker.position, tracker.neck


@pytest.mark.parametrize(
    ("make", "use"),
    [
        (lambda: ParticleFilter(0, particles=50), follow),
        (lambda: load("dribble"), lambda policy: policy.backups(np.eye(7) / 2)),
        (
            lambda: FittedValueIteration(0, states=50, grow_to=80, growth=25),
            lambda learner: learner.learn(2, progress=False).policy.parameters,
        ),
    ],
    ids=["filter", "dribbler", "learner"],
)
def test_an_object_works_with_the_read_only_arrays_of_joblib(make, use, tmp_path):
    joblib.dump(own := make(), tmp_path / "handed")

    assert np.array_equal(use(own), use(joblib.load(tmp_path / "handed", mmap_mode="r")))


def many(dtype, *shape):
    return np.broadcast_to(np.zeros((), dtype), shape)


@pytest.mark.parametrize(
    "call",
    [
        # A state has 104 bytes, and a command 40.
        lambda: robocup.expand(many(STATE, 10**5), many(COMMAND, 770)),
        lambda: robocup.expand(many(STATE, 10**5), many(COMMAND, 770), noise=True),
        lambda: robocup.expand(many(STATE, 10**8), many(COMMAND, 0)),
        lambda: robocup.transition(many(STATE, 33 * 10**6), many(COMMAND, 33 * 10**6)),
        lambda: robocup.joint_transition(many(STATE, 10**7, 4), many(COMMAND, 10**7, 4)),
        lambda: HandCodedDribbler().choose(many(float, 10**9, 7)),
        lambda: FittedValueIteration(grow_to=10**8),
        lambda: FittedValueIteration(hidden=(4096,) * 20),
    ],
)
def test_too_much_is_refused_before_it_is_allocated(call):
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match="over the limit"):
            call()
        assert tracemalloc.get_traced_memory()[1] < 1e6
    finally:
        tracemalloc.stop()


def test_a_search_has_rows_for_its_network():
    layers = [(np.zeros((200, 7)), np.zeros(200), "tanh"), (np.zeros((1, 200)), [0.0], "none")]
    rows = Dribbler(layers, 0.9, 0.0, False, 0).perceptron.scratch_size

    # Two layers' outputs, for a block of 64 successors
    assert search_in(np.zeros(search_bytes(rows), np.uint8)).scratch.shape == (2 * 200, 64)
