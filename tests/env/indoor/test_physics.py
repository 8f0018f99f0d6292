"""Each rule on a position worked out by hand, and properties of random play."""

import math
from collections import Counter

import numpy as np
import pytest
from pytest import approx  # noqa: PT013
from support import (
    FORWARD,
    LEFT,
    RIGHT,
    SHOOT,
    TO_BALL,
    TO_GOAL,
    TO_OWN_GOAL,
    TO_TEAMMATE,
    VARIANTS,
    ball,
    player,
    position,
    step,
)

import indoor_soccer_env as soccer


def near(*values):
    return approx(values, abs=1e-6)


def test_kick_off_is_the_formation_and_its_mirror_image():
    env = soccer.parallel_env(team_size=11, rules=soccer.PAPER_RULES)
    env.reset()
    x = [-1.89, -0.79, -0.79, -1.59, -1.59, -1.19, -1.19, -1.19, -1.19, -1.59, -0.79]
    y = [0, -0.4, 0.4, -0.2, 0.2, -0.6, 0.6, -0.2, 0.2, 0, 0]
    home = np.column_stack([x, y, [1] * 11, [0] * 11, [0] * 11])

    np.testing.assert_allclose(env.state().reshape(-1, 5), [*home, *-home, [0] * 5], atol=1e-7)


@pytest.mark.parametrize(("held", "distance"), [(False, 0.025), (True, 0.02)])
def test_forward_is_slower_with_the_ball(held, distance):
    env = position({"home_0": (0, 0, math.atan2(3, 4))}, "home_0" if held else (1, 0))

    step(env, home_0=FORWARD)

    assert player(env, "home_0") == near(0.8 * distance, 0.6 * distance, 0.8, 0.6, float(held))
    assert ball(env)[:2] == (near(0.016, 0.012) if held else near(1, 0))


@pytest.mark.parametrize(
    ("name", "action", "heading"),
    [
        ("home_0", TO_BALL, (-0.6, -0.8)),
        ("home_0", TO_GOAL, (1, -0.5)),
        ("away_0", TO_GOAL, (-3.02, -0.5)),
        ("home_0", SHOOT, (0, 1)),
        ("home_0", LEFT, (-math.sin(math.radians(15)), math.cos(math.radians(15)))),
        ("home_0", RIGHT, (math.sin(math.radians(15)), math.cos(math.radians(15)))),
        ("home_0", TO_OWN_GOAL, (-3.02, -0.5)),
        ("away_0", TO_OWN_GOAL, (1, -0.5)),
        ("home_0", TO_TEAMMATE, (0, 1)),
    ],
)
def test_turns(name, action, heading):
    env = position({name: (1.01, 0.5, math.pi / 2)}, (0.71, 0.1), action_set="extended")

    step(env, **{name: action})

    assert player(env, name)[:4] == near(1.01, 0.5, *np.divide(heading, math.hypot(*heading)))


@pytest.mark.parametrize(("side", "other", "sign"), [("home", "away", 1), ("away", "home", -1)])
def test_turn_to_teammate_skips_those_behind_and_opponents(side, other, sign):
    spots = [(0, 0), (-0.1, 0), (0.3, 0.4), (0.6, 0)]
    players = {f"{side}_{n}": (sign * x, sign * y) for n, (x, y) in enumerate(spots)}
    env = position(players | {f"{other}_0": (sign * 0.1, 0)}, action_set="extended")

    step(env, **{f"{side}_0": TO_TEAMMATE})

    assert player(env, f"{side}_0")[2:4] == near(sign * 0.6, sign * 0.8)


def test_turning_to_a_ball_at_ones_centre_changes_nothing():
    env = position({"home_0": (0, 0, math.pi / 2)}, "home_0")

    step(env, home_0=TO_BALL)

    assert player(env, "home_0") == near(0, 0, 0, 1, 1)


def test_only_the_player_addressed_acts():
    for name in ("home_0", "home_2", "away_1"):
        env = soccer.parallel_env(team_size=3)
        env.reset(seed=0)
        before = env.state().reshape(-1, 5)

        env.step(dict.fromkeys(env.agents, SHOOT) | {name: FORWARD})

        changed = (env.state().reshape(-1, 5) != before).any(axis=1)
        assert np.flatnonzero(changed).tolist() == [env.agents.index(name)]


@pytest.mark.parametrize(
    ("x", "action", "collects"),
    [
        (0.025, TO_GOAL, True),
        (0.0251, TO_GOAL, False),
        (0.049, FORWARD, True),
        (0.051, FORWARD, False),
    ],
)
def test_collecting_before_and_after_acting(x, action, collects):
    env = position({"home_0": (0, 0)}, (x, 0))

    step(env, home_0=action)

    assert player(env, "home_0")[4] == collects
    assert ball(env)[0] == (player(env, "home_0")[0] if collects else approx(x))


def test_shots_are_uniform_within_five_degrees_and_turn_the_shooter():
    batch = soccer.BatchEnv(4000)
    batch.reset(seed=0, options={"players": {"home_0": (0, 0)}, "ball": "home_0"})

    batch.step(np.full((4000, 2), SHOOT))

    shooter, _, shot = batch.state().reshape(4000, 3, 5).transpose(1, 0, 2)
    degrees = np.sort(np.degrees(np.arctan2(shot[:, 3], shot[:, 2])))
    assert abs(degrees - np.linspace(-5, 5, 4000)).max() < 0.3  # Kolmogorov-Smirnov at 0.1%
    assert abs(degrees).max() <= 5.0001
    np.testing.assert_array_equal(shooter[:, 2:4], shot[:, 2:4])
    np.testing.assert_allclose(shot[:, :2], 0.12 * shot[:, 2:4], atol=1e-7)
    np.testing.assert_allclose(shot[:, 4], 0.115, atol=1e-7)
    assert not shooter[:, 4].any()


def test_a_shot_rolls_one_and_a_half_and_stops():
    env = position({}, (-1, 0.5), (0.12, 0))

    for _ in range(30):
        step(env)

    assert ball(env) == approx([-1 + 0.005 * 24 * 25 / 2, 0.5, 0, 0, 0], abs=1e-5)


@pytest.mark.parametrize(
    ("start", "velocity", "after"),
    [
        ((1.95, 0.5), (0.1, 0), (1.95, 0.5, -1, 0, 0.085)),
        ((0, -0.98), (0.06, -0.08), (0.06, -0.94, 0.6, 0.8, 0.085)),
        ((-1.98, 0.98), (-0.06, 0.08), (-1.96, 0.94, 0.6, -0.8, 0.075)),
        ((1.995, 0.2), (0.01, 0), (1.995, 0.2, 0, 0, 0)),
    ],
    ids=["end", "side", "corner", "post"],
)
def test_rebounds(start, velocity, after):
    env = position({}, start, velocity)

    step(env)

    assert ball(env) == near(*after)


@pytest.mark.parametrize(
    ("start", "held", "end"),
    [
        ((0, 0.97, math.atan2(4, 3)), False, (0.015, 0.975)),
        ((1.97, 0.0, 0), False, (1.975, 0)),
        ((1.97, 0.3, 0), True, (1.975, 0.3)),
        ((1.97, 0.1, 0), True, (1.99, 0.1)),
    ],
    ids=["glide", "mouth without the ball", "wall with the ball", "mouth with the ball"],
)
def test_walls(start, held, end):
    env = position({"home_0": start}, "home_0" if held else (0, 0))

    step(env, home_0=FORWARD)

    assert player(env, "home_0")[:2] == near(*end)


@pytest.mark.parametrize(("sign", "end_on_goal"), [(1, False), (-1, False), (1, True)])
def test_a_goal_rewards_everyone_and_restarts(sign, end_on_goal):
    env = position(
        {},
        (sign * 1.95, 0.15),
        (sign * 0.1, 0),
        team_size=2,
        end_on_goal=end_on_goal,
        rules=soccer.PAPER_RULES,
    )

    _, rewards, terminated, truncated, infos = step(env)

    assert list(rewards.values()) == [sign, sign, -sign, -sign]
    assert infos["home_1"] == {"goals_for": sign > 0, "goals_against": sign < 0}
    assert infos["away_0"] == {"goals_for": sign < 0, "goals_against": sign > 0}
    assert set(terminated.values()) == {end_on_goal}
    assert set(truncated.values()) == {False}
    assert ball(env) == near(0, 0, 0, 0, 0)
    assert player(env, "home_1") == near(-0.79, -0.4, 1, 0, 0)


def test_the_ball_can_be_carried_in():
    env = position({"home_0": (1.97, 0.1)}, "home_0")

    assert [step(env, home_0=FORWARD)[1]["home_0"] for _ in range(2)] == [0, 1]


@pytest.mark.parametrize(("before", "after"), [("home_0", "away_0"), ("away_0", "home_0")])
def test_a_collision_stops_the_mover_and_hands_the_ball_over(before, after):
    env = position({"home_0": (0, 0), "away_0": (0.04, 0)}, before)

    step(env, home_0=FORWARD)

    assert (player(env, "home_0")[0], player(env, "away_0")[0]) == near(0, 0.04)
    assert (player(env, before)[4], player(env, after)[4]) == (0, 1)
    assert ball(env)[0] == player(env, after)[0]


def test_a_player_who_is_hit_goes_back_to_where_it_began_the_tick():
    # Whoever moves first is clear of the other, and is then run into.
    for seed in range(8):
        env = position({"home_0": (0, 0), "away_0": (0.06, 0)}, seed=seed, rules=soccer.PAPER_RULES)

        step(env, home_0=FORWARD, away_0=FORWARD)

        assert (player(env, "home_0")[0], player(env, "away_0")[0]) == near(0, 0.06)


@pytest.mark.parametrize(("y", "share"), [(0.015, 0.5), (0.014, 1.0)], ids=["tie", "nearer"])
def test_the_nearest_player_is_hit_and_ties_favour_nobody(y, share):
    players = {"home_0": (0, 0), "away_0": (0.03, -0.015), "away_1": (0.03, y)}
    batch = soccer.BatchEnv(2000, team_size=(1, 2))
    batch.reset(seed=0, options={"players": players, "ball": "home_0"})

    batch.step(np.tile([FORWARD, TO_GOAL, TO_GOAL], (2000, 1)))

    assert batch.state()[:, 14].mean() == approx(share, abs=0.045)


@pytest.mark.parametrize("size", [2, 11])
def test_the_order_of_play_is_uniform(size):
    env = soccer.env(team_size=size, max_cycles=3000)
    env.reset(seed=0)
    counts = Counter()
    for turn, agent in enumerate(env.agent_iter(3000 * 2 * size)):
        counts[agent, turn % (2 * size)] += 1
        env.step(TO_GOAL)

    expected, freedom = 3000 / (2 * size), (2 * size - 1) ** 2
    chi_squared = sum((count - expected) ** 2 / expected for count in counts.values())
    assert len(counts) == (2 * size) ** 2
    assert chi_squared < freedom + 5 * math.sqrt(2 * freedom)


@pytest.mark.parametrize("options", VARIANTS.values(), ids=VARIANTS)
def test_random_play_keeps_the_invariants(options):
    batch = soccer.BatchEnv(48, **options)
    observations, _ = batch.reset(seed=1)
    random, chaser, goals = np.random.default_rng(1), soccer.Chaser(), 0
    rules, home = batch.options.rules, batch.options.team_size[0]
    space, count = batch.single_observation_space, batch.single_action_space.n
    for _ in range(500):
        actions = random.integers(count, size=observations.shape[:2])
        if (
            batch.options.observation != "polar"
        ):  # Chasers crowd the ball, the walls and each other.
            actions[::2] = np.where(
                actions[::2] == 0, 0, chaser.predict(observations[::2, :, :14])[0]
            )

        observations, rewards, _, _, info = batch.step(actions)

        state = batch.state()
        players, free = state.reshape(48, -1, 5)[:, :-1], state[:, -5:]
        assert (abs(players[..., :2]) <= (rules.half_length, rules.half_width)).all()
        assert (abs(free[:, :2]) <= (rules.half_length, rules.half_width)).all()
        assert (players[..., 4].sum(axis=1) <= 1).all()
        held = players[..., 4] == 1
        np.testing.assert_array_equal(players[held][:, :2], free[held.any(axis=1), :2])
        np.testing.assert_allclose(np.hypot(players[..., 2], players[..., 3]), 1, atol=1e-6)
        assert (rewards[:, :home] + rewards[:, -1:] == 0).all()
        assert (rewards[:, home:] + rewards[:, :1] == 0).all()
        assert ((space.low <= observations) & (observations <= space.high)).all()
        assert ((batch.state_space.low <= state) & (state <= batch.state_space.high)).all()
        goals = max(goals, (info["goals_for"] + info["goals_against"]).max())
    assert goals > 0 or batch.options.observation == "polar"


def test_a_match_takes_under_two_kilobytes():
    world = soccer.BatchEnv(1000, team_size=11).arena.arrays.values()

    assert sum(array.nbytes for array in world) / 1000 < 2000
