"""Episode ends, restarts and scenarios."""

import gymnasium
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode
from support import FORWARD, SHOOT, VARIANTS, position, same_games, step

import indoor_soccer_env as soccer

equal = np.testing.assert_array_equal
SMALL = soccer.Rules(half_length=0.5, half_width=0.3, goal_half_width=0.3)


def test_the_vector_form_is_native_and_restarts_on_the_next_step_by_default():
    env = gymnasium.make_vec("IndoorSoccer-v1", num_envs=4)

    assert not isinstance(env, gymnasium.vector.SyncVectorEnv)
    assert env.metadata["autoreset_mode"] is AutoresetMode.NEXT_STEP


def test_a_batch_restarts_in_the_last_step_and_keeps_its_observation_and_score():
    options = {"opponent": "chaser", "max_cycles": 500}
    batch, env = soccer.BatchEnv(2, **options), soccer.parallel_env(**options)
    _, first_info = batch.reset(seed=10)
    env.reset(seed=11)

    for _ in range(2):
        while env.agents:
            last, _, _, _, score = env.step({"home_0": 1})
            observations, _, terminated, truncated, info = batch.step([[1], [1]])
            equal(info["final_obs"][1, 0], last["home_0"])
        assert (terminated.tolist(), truncated.tolist()) == ([False] * 2, [True] * 2)
        assert info["goals_against"][1] == score["home_0"]["goals_against"] > 0
        assert info.keys() == first_info.keys()
        equal(observations[1, 0], env.reset()[0]["home_0"])


def test_a_partial_reset_touches_no_other_match_and_not_the_callers_options():
    env = gymnasium.make_vec("IndoorSoccer-v1", 3, rules=soccer.PAPER_RULES)
    env.reset(seed=0)
    for _ in range(5):
        env.step([0, 0, 0])
    before, options = env.arena.matches.copy(), {"reset_mask": np.array([False, True, False])}

    env.reset(seed=9, options=options)

    equal(env.arena.matches[[0, 2]], before[[0, 2]])
    assert env.state()[:, 0] == pytest.approx([-1.765, -1.89, -1.765])
    assert list(options) == ["reset_mask"]


def test_the_turn_based_form_observes_after_collecting():
    env = soccer.env(opponent="idle")
    start = {"players": {"home_0": (0, 0)}, "ball": (0.02, 0)}

    env.reset(options=start)

    assert env.last()[0][0] == 1
    assert position(start["players"], start["ball"]).first["home_0"][0] == -1


def test_the_turn_based_form_credits_each_goal_once_to_each_agent():
    env, chaser = soccer.env(team_size=(2, 1), max_cycles=1500), soccer.Chaser()
    env.reset(seed=0)
    returns, margins = dict.fromkeys(env.agents, 0), {}

    for agent in env.agent_iter():
        observation, reward, _, truncated, info = env.last()
        returns[agent] += reward
        margins[agent] = info["goals_for"] - info["goals_against"]
        env.step(None if truncated else chaser.predict(observation)[0] if "home" in agent else 1)

    assert returns == margins
    assert returns["home_0"] == -returns["away_0"] > 0


@pytest.mark.parametrize(
    ("scenario", "sizes", "holder"),
    [
        ("empty_goal", (1, 1), 0),
        ("against_keeper", (1, 1), 0),
        ("3v1", (3, 1), 0),
        ("defend_1v2", (1, 2), 1),
    ],
)
def test_drills_set_the_teams_the_holder_and_a_short_episode(scenario, sizes, holder):
    game = soccer.record("idle", "idle", scenario=scenario)

    assert (game.options.team_size, game.holder[0], len(game)) == (sizes, holder, 200)
    assert game.options.end_on_goal


def test_random_starts_are_uniform_apart_and_new_after_a_goal():
    rules = soccer.Rules(collision_distance=0.15)
    batch = soccer.BatchEnv(2000, team_size=11, scenario="random_starts", rules=rules)
    batch.reset(seed=0)
    things = batch.state().reshape(2000, 23, 5)
    spots = things[:, :22, :2]

    gaps = np.linalg.norm(spots[:, :, None] - spots[:, None], axis=-1) + np.eye(22)
    assert gaps.min() >= 0.15 - 1e-6
    assert abs(things[..., :4].mean(axis=0)).max() < 0.12
    assert things[..., :2].std(axis=(0, 1)) == pytest.approx(
        [1.975 / 3**0.5, 0.975 / 3**0.5], rel=0.03
    )
    game = soccer.record("chaser", "idle", scenario="random_starts")
    restarts = game.ball[[0] + [tick for tick, _ in game.goals]]
    assert len(np.unique(restarts, axis=0)) == len(restarts) > 3


@pytest.mark.parametrize("end_on_goal", [False, True])
def test_shaping_is_the_discounted_change_of_the_potential(end_on_goal):
    # On the x axis the potential is x / 2.01.
    env = position(
        {"away_0": (0, 0.5)},
        (1.85, 0),
        (0.1, 0),
        shaping=2.0,
        shaping_discount=0.9,
        end_on_goal=end_on_goal,
    )

    rolling, scoring = step(env), step(env)

    assert rolling[1]["home_0"] == pytest.approx(2 * (0.9 * 1.95 - 1.85) / 2.01, abs=1e-6)
    assert scoring[1]["away_0"] == pytest.approx(-1 + 2 * 1.95 / 2.01, abs=1e-6)
    assert scoring[4]["home_0"] == {"goals_for": 1, "goals_against": 0}


def test_shaping_sums_to_minus_the_first_potential_when_an_episode_terminates():
    options = {
        "scenario": "random_starts",
        "end_on_goal": True,
        "shaping": True,
        "shaping_discount": 1,
    }
    env = position({"home_0": (1.005, 0), "away_0": (0, 0.5)}, "home_0", **options)

    total = step(env, home_0=FORWARD)[1]["home_0"]
    while env.agents:
        total += step(env, home_0=SHOOT)[1]["home_0"]

    assert total == pytest.approx(1 - 0.5, abs=1e-5)


@pytest.mark.parametrize("name", ["11v11", "together", "drill_3v1"])
def test_shaping_changes_neither_a_game_nor_its_score(name):
    plain, shaped = (VARIANTS[name] | {"shaping": weight} for weight in (0, 3))

    equal(soccer.record("chaser", **plain).players, soccer.record("chaser", **shaped).players)
    assert same_games(soccer.play("chaser", **plain), soccer.play("chaser", **shaped))
