import math

import numpy as np
import pytest
from support import position

import indoor_soccer_env as soccer
from indoor_soccer_env.indoor.inputs import CODINGS

# home_0 looks north. The ball rolls east, 0.3 to its east and 0.4 to its north.
PLAYERS = {"home_0": (1.01, 0.0, math.pi / 2), "home_1": (0, 0.5), "away_0": (-1, -0.5)}
POLAR = {
    "i_have_ball": 0,
    "teammate_has_ball": 0,
    "opponent_has_ball": 0,
    "goal_distance": 1.0,
    "goal_angle": -math.pi / 2,
    "own_goal_distance": 3.02,
    "own_goal_angle": math.pi / 2,
    "ball_distance": 0.5,
    "ball_angle": -math.atan(3 / 4),
    "ball_goal_distance": math.hypot(0.7, 0.4),
    "ball_goal_angle": -math.atan(4 / 7),
    "ball_own_goal_distance": math.hypot(3.32, 0.4),
    "ball_own_goal_angle": -math.pi + math.atan(0.4 / 3.32),
    "ball_speed": 0.1,
}


def named(env, agent="home_0"):
    return dict(zip(env.input_names, env.first[agent].tolist(), strict=True))


def test_polar_inputs():
    env = position(PLAYERS, (1.31, 0.4), (0.1, 0), observation="polar")

    assert named(env) == pytest.approx(POLAR, abs=1e-5)
    assert env.input_names == soccer.INPUT_NAMES == tuple(POLAR)


def test_scaled_inputs():
    def scaled(name, value):
        if name.endswith("distance"):
            return (5 - value) / 5
        return math.exp(-20 * value**2) if name.endswith("angle") else value or -1

    found = named(position(PLAYERS, (1.31, 0.4), (0.1, 0)))

    assert found == pytest.approx({n: scaled(n, v) for n, v in POLAR.items()}, rel=1e-4, abs=1e-30)


def test_who_holds_the_ball_and_undefined_angles():
    env = position(PLAYERS, "home_0", observation="polar")

    assert [env.first[agent][:3].tolist() for agent in PLAYERS] == [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
    assert env.first["home_0"][[7, 8, 10, 12, 13]].tolist() == [0] * 5


def test_no_input_is_denormal():
    batch = soccer.BatchEnv(20_000, scenario="random_starts")

    observations, _ = batch.reset(seed=0)

    assert abs(observations[observations != 0]).min() > 1e-31


FULL_PLAYERS = {
    "home_0": (1.01, 0.0, math.pi / 2),
    "home_1": (0.01, 0.5, 0),
    "home_2": (1.11, -0.2, math.pi / 2),
    "away_0": (-1, -0.5, math.pi),
    "away_1": (1.01, 0.1, -math.pi / 2),
}
LANDMARKS = [0.4, -0.3, 0, -1, 0, 3.02]
TEAMMATES = [[-0.2, -0.1, 1, 0], [0.5, 1.0, 0, -1]]
OPPONENTS = [[0.1, 0, -1, 0], [-0.5, 2.01, 0, 1]]


def test_full_inputs_are_signed_and_nearest_first():
    env = position(FULL_PLAYERS, (1.31, 0.4), observation="full")

    found = env.first["home_0"]

    np.testing.assert_array_equal(found[:14], position(FULL_PLAYERS, (1.31, 0.4)).first["home_0"])
    np.testing.assert_allclose(
        found[14:], [*LANDMARKS, *np.ravel(TEAMMATES + OPPONENTS)], atol=1e-6
    )
    assert named(env)["opponent_1_left"] == pytest.approx(2.01)


def test_padding_marks_who_is_present():
    expected = np.zeros((21, 5))
    expected[[0, 1, 10, 11]] = np.column_stack([TEAMMATES + OPPONENTS, [1] * 4])

    found = position(FULL_PLAYERS, (1.31, 0.4), observation="full_padded").first["home_0"]

    np.testing.assert_allclose(found[14:], [*LANDMARKS, *expected.ravel()], atol=1e-6)


@pytest.mark.parametrize("sizes", [(11, 11), (7, 4), (1, 10)])
@pytest.mark.parametrize("scenario", [None, "random_starts"], ids=["ties", "scattered"])
def test_full_inputs_agree_with_a_plain_sort(sizes, scenario):
    batch = soccer.BatchEnv(9, team_size=sizes, observation="full", scenario=scenario)
    observations, _ = batch.reset(seed=3)
    at_home = np.arange(sum(sizes)) < sizes[0]

    for seen, state in zip(observations, batch.state(), strict=True):
        poses = state.reshape(-1, 5)[:-1]
        spots, headings = poses[:, 0] + 1j * poses[:, 1], poses[:, 2] + 1j * poses[:, 3]
        for me in range(len(poses)):
            squared = ((poses[:, :2] - poses[me, :2]) ** 2).sum(axis=1)
            order = [p for p in np.lexsort((squared, at_home != at_home[me])) if p != me]
            turned = np.column_stack([spots[order] - spots[me], headings[order]]) / headings[me]
            np.testing.assert_allclose(seen[me, 20:], turned.view(np.float32).ravel(), atol=1e-5)


@pytest.mark.parametrize("coding", CODINGS)
def test_mirrored_positions_give_equal_inputs(coding):
    """Home and away play each other's actions from the mirrored kick-off, before any shot."""
    env = soccer.parallel_env(
        team_size=5, observation=coding, action_set="extended", rules=soccer.PAPER_RULES
    )
    env.reset(seed=0)
    random = np.random.default_rng(0)

    for _ in range(25):
        actions = random.choice([0, 0, 1, 2, 4, 5, 6], 5).tolist() * 2
        observations, *_ = env.step(dict(zip(env.agents, actions, strict=True)))

        for number in range(5):
            np.testing.assert_array_equal(
                observations[f"home_{number}"], observations[f"away_{number}"]
            )


@pytest.mark.parametrize("coding", CODINGS)
@pytest.mark.parametrize("rules", [soccer.Rules(), soccer.Rules(half_length=6, half_width=4)])
def test_inputs_stay_in_their_space_in_corners_and_overlaps(coding, rules):
    x, y = rules.half_length, rules.half_width
    corners = {"home_0": (0.025 - x, 0.025 - y, 3.0), "away_0": (x - 0.025, y - 0.025, -1.0)}
    for spot, velocity in [
        ((x, y), (-0.12, 0)),
        ("home_0", (0, 0)),
        (corners["away_0"][:2], (0, 0)),
    ]:
        env = position(corners, spot, velocity, observation=coding, rules=rules)

        assert all(env.observation_space(agent).contains(env.first[agent]) for agent in corners)
        assert env.state_space.contains(env.state())
