"""The regression gate, and the report."""

import json

import numpy as np
import pytest
from scipy import stats
from support import command

import indoor_soccer_env as soccer
from indoor_soccer_env.evaluation import Store, compare
from indoor_soccer_env.evaluation.comparisons import difference


def test_one_policy_a_side_is_a_paired_t_test():
    new, old = np.random.default_rng(0).normal(size=(2, 1, 30))

    found = difference(new, old, 0.05)

    expected = stats.ttest_rel(new[0], old[0]).confidence_interval()
    assert (found["low"], found["high"]) == pytest.approx(tuple(expected))


def test_training_seeds_without_game_noise_are_welchs_test():
    new, old = np.array([1.0, 2, 4]), np.array([0.0, 1, 1, 5, 2])

    found = difference(*(np.tile(side[:, None], 10) for side in (new, old)), 0.05)

    expected = stats.ttest_ind(new, old, equal_var=False).confidence_interval()
    assert (found["low"], found["high"]) == pytest.approx(tuple(expected))


def test_equal_methods_seldom_raise_an_alarm_however_their_seeds_differ():
    random = np.random.default_rng(0)
    trials = random.normal(size=(1000, 2, 3, 1)) + random.normal(size=(1000, 2, 3, 20))

    assert sum(difference(new, old, 0.05)["high"] < 0 for new, old in trials) <= 40


def test_a_regression_against_one_opponent_is_an_alarm():
    found = compare(soccer.Graded("chaser", 0.2), "chaser", ["idle"], games=10, cores=1)

    assert found.regressed
    assert found.by_opponent.loc["idle", "high"] < 0


def test_the_exit_code_and_the_history(tmp_path):
    small = ["--games", 10, "--max-cycles", 1000, "--store", tmp_path / "r.db", "--json"]

    command("compare", "bro", "chaser", "--commit", "a", *small, code=1)
    command("compare", "chaser", "bro", "--commit", "b", *small)
    same = command("compare", "chaser,chaser@0.01", "chaser", "--commit", "c", *small)
    command("compare", "chasr", "chaser", *small, code=2)

    assert len(json.loads(same.stdout)["by_opponent"]) == 3
    with Store(tmp_path / "r.db") as store:
        history = store.history()[["commit", "verdict"]].to_numpy().tolist()
    assert history == [["a", "worse"], ["b", "better"], ["c", "no clear difference"]]
