"""Errors name the value and what is allowed, and leave the game as it was."""

import gymnasium
import numpy as np
import pytest

import indoor_soccer_env as soccer
from indoor_soccer_env.sb3 import SoccerVecEnv

# How to make each form, and how to give it one action among good ones.
FORMS = {
    "parallel": (soccer.parallel_env, lambda a: {"home_0": 0, "away_0": a}),
    "turn-based": (soccer.env, lambda a: a),
    "player": (lambda **o: gymnasium.make("IndoorSoccer-v1", **o), lambda a: a),
    "team": (lambda **o: gymnasium.make("IndoorSoccerTeam-v1", **o), lambda a: [a]),
    "vector": (lambda **o: gymnasium.make_vec("IndoorSoccer-v1", 2, **o), lambda a: [0, a]),
    "batch": (lambda **o: soccer.BatchEnv(2, **o), lambda a: [[0, 0], [0, a]]),
    "sb3": (lambda **o: SoccerVecEnv(2, **o), lambda a: np.array([0, a])),
}
every_form = pytest.mark.parametrize("form", FORMS)


def game_of(env):
    arrays = env.snapshot().arrays
    return arrays["matches"].tobytes(), arrays["players"].tobytes()


@pytest.mark.parametrize(
    ("actions", "message"),
    [
        ({"home_0": 0}, r"missing: \['away_0'\]"),
        ({"home_0": 0, "away_0": 0, "away_1": 0}, r"unknown: \['away_1'\]"),
        ({"home_0": 0, "awy_0": 0}, "missing.*unknown"),
    ],
)
def test_missing_and_unknown_agents(actions, message):
    env = soccer.parallel_env()
    env.reset()

    with pytest.raises(ValueError, match=message):
        env.step(actions)


def test_the_turn_based_form_after_the_end():
    env = soccer.env(max_cycles=1, opponent="bro")
    env.reset()
    env.step(0)

    with pytest.raises(ValueError, match="must be None, got 0"):
        env.step(0)
    env.step(None)
    with pytest.raises(RuntimeError, match="ended; call reset"):
        env.step(None)


@every_form
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scenario": "penalty"}, "'empty_goal'.*got 'penalty'"),
        ({"scenario": "3v1", "team_size": 3}, r"has team_size=\(3, 1\), got \(3, 3\)"),
        ({"rules": {"friction": 0}}, "must be an indoor_soccer_env.Rules"),
        ({"rules": soccer.Rules(friction=float("nan"))}, "rules.friction must be a number"),
        ({"rules": soccer.Rules(shot_speed=5)}, "from 0 to 1, got 5"),
        ({"rules": soccer.Rules(formation=((-2, 0),))}, r"home_0 starts at \(-4, 0\)"),
        ({"rules": soccer.Rules(formation=((-0.5, 0),)), "team_size": 2}, "has 1 spots"),
    ],
)
def test_a_bad_option(form, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        FORMS[form][0](**options)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"seed": -1}, "seed must be an integer of at least 0, got -1"),
        ({"seed": 1.5}, "got 1.5"),
        ({"seed": [1]}, "one for each of 2 matches"),
        ({"mask": [1, 0]}, "2 booleans"),
        ({"mask": [True]}, "2 booleans"),
        ({"options": {"players": {"home_0": (2, 0)}}}, r"\|x\| <= 1.975"),
        ({"options": {"players": {"home_0": (1.88, 0)}}}, "home_0 and away_0 start 0.01 apart"),
        ({"options": {"players": {"home_1": (0, 0)}}}, "keys among home_0, away_0"),
        ({"options": {"players": {"home_0": (0, float("nan"))}}}, "finite"),
        ({"options": {"players": {"home_0": "here"}}}, "got 'here'"),
        ({"options": {"ball": (0, 1.1)}}, r"\|y\| <= 1"),
        ({"options": {"ball": "home_5"}}, "a player's name"),
        ({"options": {"ball_velocity": (0.2, 0)}}, "at most 0.12"),
        ({"options": {"ball": "home_0", "ball_velocity": (0.1, 0)}}, "held ball"),
    ],
)
def test_a_bad_reset(arguments, message):
    batch = soccer.BatchEnv(2)
    batch.reset()
    batch.step([[0, 0]] * 2)
    before = game_of(batch)

    with pytest.raises(ValueError, match=message):
        batch.reset(**arguments)

    assert game_of(batch) == before


def test_an_unknown_reset_option_only_warns():
    with pytest.warns(UserWarning, match=r"unknown options \['bal'\]; it knows players, ball"):
        soccer.parallel_env().reset(options={"bal": (0, 0)})


@pytest.mark.parametrize(
    ("other", "message"),
    [
        (soccer.parallel_env(team_size=2), r"team_size=\(2, 2\)"),
        (soccer.parallel_env(opponent="bro"), "agents=1"),
        (soccer.BatchEnv(3), "num_matches=3"),
        (soccer.env(), "turn-based"),
    ],
)
def test_a_snapshot_of_another_game(other, message):
    other.reset()

    with pytest.raises(ValueError, match=message):
        soccer.parallel_env().restore(other.snapshot())


class Faulty:
    """Answers well at first, and then with whatever it was given."""

    def __init__(self, answer):
        self.answers = iter([[0], answer])

    def predict(self, observation, **_):
        return next(self.answers), None

    def __deepcopy__(self, memo):
        return self


@pytest.mark.parametrize("form", ["player", "turn-based"])
@pytest.mark.parametrize("answer", [[4], [-1], [0.5], [0, 0], None])
def test_an_opponent_that_answers_badly(form, answer):
    env = FORMS[form][0](opponent=Faulty(answer))
    env.reset()
    if form == "player":
        env.step(0)
    before = game_of(env)

    with pytest.raises(ValueError, match=r"Faulty\.predict must return 1 integers from 0 to 3"):
        env.step(0)

    assert game_of(env) == before


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: soccer.play("bro", games=0), "games must be"),
        (lambda: soccer.play("bro", games=10**9), "to 10,000,000"),
        (lambda: soccer.play("bro", threads=0), "threads must be"),
        (lambda: soccer.play("bro", None), "a policy must be"),
        (lambda: soccer.play("bro", render_mode="human"), "watch"),
        (lambda: soccer.BatchEnv(0), "num_matches must be"),
        (lambda: soccer.Graded("bro", 2), "from 0 to 1, got 2"),
        (lambda: soccer.Mixture(["bro"], [1, 2]), "weights must be 1 numbers"),
        (lambda: soccer.Chaser().predict(np.zeros(15)), "reads 14 'scaled' inputs"),
        (lambda: soccer.Chaser().predict(np.full(14, np.nan)), "finite"),
        (lambda: soccer.parallel_env().set_opponent("bro"), "no opponent"),
        (lambda: gymnasium.make("IndoorSoccer-v1", opponent=None), "a policy must be"),
    ],
)
def test_other_bad_calls(call, message):
    with pytest.raises(ValueError, match=message):
        call()
