"""Bots, their scores, and the ways to field a policy."""

import math
import runpy

import numpy as np
import pytest
from support import FORWARD, ROOT, SHOOT, TO_BALL, TO_GOAL, VARIANTS, Visiting, position, same_games

import indoor_soccer_env as soccer
from indoor_soccer_env.jit import kernel

SCORES = runpy.run_path(str(ROOT / "benchmarks" / "scores.py"))


@pytest.mark.parametrize("column", range(3), ids=["1v1", "3v3", "11v11"])
@pytest.mark.parametrize("pairing", SCORES["REFERENCE"], ids="-".join)
def test_scores_agree_with_a_separate_implementation(pairing, column):
    results = soccer.play(
        *pairing, team_size=SCORES["SIZES"][column], games=200, seed=1, rules=soccer.PAPER_RULES
    )

    home, away = SCORES["REFERENCE"][pairing][column]
    assert SCORES["agrees"](results.home_goals, home)
    assert SCORES["agrees"](results.away_goals, away)


class Roamer(soccer.Chaser):
    """Graded, it takes the extended actions too."""

    action_set = "extended"


@pytest.mark.parametrize(
    "name",
    ["default", "polar", "padded", "extended", "end_on_goal", "shaping", "rules", "random_starts"],
)
def test_equal_teams_score_equally(name):
    team = soccer.Graded(Roamer(), 0.2) if name == "extended" else "chaser"

    results = soccer.play(team, team, games=600, seed=2, **VARIANTS[name])

    margin = results.home_goals - results.away_goals
    assert abs(20 * margin.mean()) < 4 * SCORES["standard_error"](margin)


@pytest.mark.parametrize(
    ("holding", "degrees", "action"),
    [(True, 2.4, SHOOT), (True, -2.6, TO_GOAL), (False, -13.9, FORWARD), (False, 14.1, TO_BALL)],
)
def test_chaser(holding, degrees, action):
    env = position({"home_0": (0, 0, math.radians(degrees))}, "home_0" if holding else (1, 0))

    assert soccer.Chaser().act(env.first)["home_0"] == action


def test_bro_is_uniform_and_idle_only_watches():
    observations = np.zeros((100, 200, 14))

    actions, state = soccer.BRO(seed=0).predict(observations, deterministic=True)

    assert (actions.shape, state) == ((100, 200), None)
    assert np.bincount(actions.ravel()) / 20_000 == pytest.approx([0.25] * 4, abs=0.013)
    assert (soccer.Idle().predict(observations)[0] == TO_BALL).all()


@pytest.mark.parametrize("inner", ["idle", Visiting(soccer.Idle())], ids=["compiled", "visiting"])
def test_a_graded_policy_acts_at_random_with_its_chance(inner):
    graded, shares = soccer.Graded(inner, 0.4, seed=0), [0.1, 0.7, 0.1, 0.1]

    in_game = soccer.record(graded, team_size=11, max_cycles=2000).actions[:, :11]
    outside = graded.predict(np.zeros((22_000, 14)))[0]

    for actions in (in_game, outside):
        assert np.bincount(actions.ravel()) / 22_000 == pytest.approx(shares, abs=0.013)


def test_each_match_draws_one_of_a_mixture_for_each_episode():
    mixture = soccer.Mixture(["idle", Visiting(soccer.Chaser()), "bro"], [1, 3, 0])
    batch = soccer.BatchEnv(2000, opponent=mixture, max_cycles=3, rules=soccer.PAPER_RULES)
    batch.reset(seed=0)

    chasing = []
    for _ in range(6):
        batch.step(np.zeros((2000, 1), int))
        chasing.append(batch.last_actions()[:, 1] == FORWARD)

    assert np.mean(chasing, axis=1) == pytest.approx([0.75] * 6, abs=0.04)
    assert (chasing[0] == chasing[2]).all()
    assert np.mean(chasing[2] != chasing[3]) == pytest.approx(2 * 0.75 * 0.25, abs=0.045)


def test_a_new_opponent_waits_for_each_matchs_next_episode_and_snapshots_keep_the_old():
    batch = soccer.BatchEnv(2, opponent="idle")
    batch.reset(seed=0)
    saved = batch.snapshot()

    def away_actions():
        batch.step([[0], [0]])
        return batch.last_actions()[:, 1].tolist()

    batch.set_opponent("bro")
    batch.set_opponent("chaser")
    assert away_actions() == [TO_BALL, TO_BALL]
    batch.reset(mask=np.array([False, True]))
    assert away_actions() == [TO_BALL, FORWARD]
    batch.restore(saved)
    batch.reset()
    assert away_actions() == [TO_BALL, TO_BALL]


class Spy:
    def __init__(self, observation=None):
        self.observation, self.calls = observation, []

    def predict(self, observation, state=None, episode_start=None, deterministic=False):
        self.calls.append((observation, state, episode_start.tolist(), deterministic))
        return np.zeros(len(observation), int), len(self.calls)


def test_predict_is_called_once_a_tick_on_all_matches_with_its_own_coding():
    polar, plain = Spy("polar"), Spy()

    soccer.play(
        polar,
        plain,
        team_size=(2, 1),
        games=3,
        max_cycles=2,
        observation="full",
        deterministic=True,
        rules=soccer.PAPER_RULES,
    )

    assert [call[1:] for call in polar.calls] == [(None, [True] * 6, True), (1, [False] * 6, True)]
    assert polar.calls[0][0].shape == (6, 14)
    assert polar.calls[0][0][0, 3] == pytest.approx(3.9)
    assert plain.calls[0][0].shape == (3, 28)


@kernel
def count_to_three(parameters, sheet, count, greedy):
    for column in range(count):
        sheet.actions[0, column] = sheet.memory[0, column] % 3
        sheet.memory[0, column] += 1


class Counting(soccer.Policy):
    choose = count_to_three
    memory_size = 1


def test_memory_is_kept_for_each_player_cleared_each_episode_and_saved_in_snapshots():
    batch = soccer.BatchEnv(2, team_size=2, opponent=Counting(), max_cycles=4)
    batch.reset()

    def away_actions(ticks):
        played = []
        for _ in range(ticks):
            batch.step(np.ones((2, 2), int))
            played.append(set(batch.last_actions()[:, 2:].ravel()))
        return played

    assert away_actions(2) == [{0}, {1}]
    saved = batch.snapshot()
    assert away_actions(4) == [{2}, {0}, {0}, {1}]
    away_actions(1)
    batch.restore(saved)
    assert away_actions(1) == [{2}]


def test_memory_works_through_predict_and_act():
    policy, seen = Counting(), {"home_0": np.zeros(14)}

    assert [policy.act(seen)["home_0"] for _ in range(2)] == [0, 1]
    policy.reset()
    assert policy.act(seen) == {"home_0": 0}
    series = {"games": 3, "max_cycles": 900}
    assert same_games(soccer.play(Visiting(policy), **series), soccer.play(policy, **series))
