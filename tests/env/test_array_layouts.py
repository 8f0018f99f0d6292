"""Every public call that takes arrays gives the same result however they hold their numbers."""

import tracemalloc

import gymnasium
import numpy as np
import pytest
from support import disguised

import indoor_soccer_env as soccer
from indoor_soccer_agents import Network, load
from indoor_soccer_env import robocup
from indoor_soccer_env.sb3 import SoccerVecEnv

NUMBERS = np.random.default_rng(0).integers(4, size=(6, 4))
ROWS = np.random.default_rng(0).integers(1, 8, (6, 4, 14)) / 8
COMMANDS = robocup.DISCRETE_ACTIONS[NUMBERS * 7]


def stepped(make):
    def call(actions):
        env = make()
        env.seed(0) if isinstance(env, SoccerVecEnv) else None
        env.reset(**{} if isinstance(env, SoccerVecEnv) else {"seed": 0})
        getattr(env, "step_all", env.step)(actions)
        return env.state()

    return call


def reset(seeds, spot):
    batch = soccer.BatchEnv(4, scenario="random_starts")
    first = batch.reset(seeds)[0]
    return first, batch.reset(options={"ball": spot, "players": {"home_0": spot}})[0]


def predicted(name):
    return lambda rows: load(name).predict(rows, deterministic=True)[0]


CALLS = {
    "batch": (stepped(lambda: soccer.BatchEnv(6, team_size=2)), NUMBERS),
    "batch with gaps": (
        stepped(lambda: soccer.BatchEnv(6, team_size=(3, 2), learners=[0, 2], teammates="bro")),
        NUMBERS,
    ),
    "robocup batch": (
        stepped(lambda: robocup.BatchEnv(6, team_size=2, action_set="discrete")),
        NUMBERS,
    ),
    "commands": (stepped(lambda: robocup.BatchEnv(6, team_size=2)), COMMANDS),
    "step_all": (stepped(lambda: robocup.parallel_env(team_size=2)), COMMANDS[0]),
    "discrete": (
        stepped(lambda: robocup.DiscreteActions(robocup.parallel_env(team_size=2))),
        NUMBERS[0],
    ),
    "team": (stepped(lambda: gymnasium.make("IndoorSoccerTeam-v1", team_size=4)), NUMBERS[0]),
    "vector": (stepped(lambda: gymnasium.make_vec("IndoorSoccerTeam-v1", 6, team_size=4)), NUMBERS),
    "dribble": (stepped(lambda: gymnasium.make_vec("RoboCupDribble-v0", 4)), NUMBERS[0]),
    "goalie": (stepped(lambda: gymnasium.make_vec("RoboCupGoalie-v0", 4)), NUMBERS[0]),
    "sb3": (stepped(lambda: SoccerVecEnv(2, team_size=2)), NUMBERS[0]),
    "reset": (reset, NUMBERS[0], ROWS[0, 0, :2]),
    "seeds": (
        lambda seeds: soccer.play("chaser", seeds=seeds, max_cycles=900).home_goals,
        NUMBERS[0],
    ),
    **{name: (predicted(name), ROWS) for name in ("chaser", "champion", "pipe", "tdq")},
    "decide": (
        lambda rows, draws: load("ppo").decide(rows, draws, np.zeros((4, 0), np.float32), False),
        ROWS[0],
        ROWS[1, :, 0],
    ),
    "network": (
        lambda weights, biases: Network([(weights, biases, "none")]).parameters(),
        ROWS[0],
        ROWS[1, :, 0],
    ),
    "mixture": (lambda weights: soccer.Mixture(["bro"] * 4, weights).weights, ROWS[1, :, 0]),
}


@pytest.mark.parametrize("name", CALLS)
def test_other_types_orders_strides_and_flags_give_the_same_result(name):
    (call, *arrays), random = CALLS[name], np.random.default_rng(0)
    expected = call(*arrays)

    for _ in range(12):
        np.testing.assert_equal(call(*(disguised(one, random) for one in arrays)), expected)


@pytest.mark.parametrize("rows", [ROWS.astype(complex), ROWS.astype(str)], ids=["complex", "text"])
def test_what_is_no_real_number_is_refused(rows):
    with pytest.raises(ValueError, match="must be real numbers"):
        soccer.Chaser().predict(rows)


@pytest.mark.parametrize(
    "call",
    [
        lambda: soccer.BatchEnv(10_000_000, team_size=11),
        lambda: robocup.BatchEnv(1_000_000, observation="vision"),
        lambda: gymnasium.make_vec("RoboCupGoalie-v0", 10_000_000),
        lambda: Network([(np.broadcast_to(0.0, (4096, 4096)), np.zeros(4096), "relu")] * 100),
    ],
)
def test_what_would_not_fit_in_memory_is_refused_before_it_is_allocated(call):
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match=r"over the limit|bytes"):
            call()
        assert tracemalloc.get_traced_memory()[1] < 1e7
    finally:
        tracemalloc.stop()
