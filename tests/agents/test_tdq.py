"""TD-Q's update against arithmetic."""

import dataclasses
import math

import numpy as np
import pytest

import indoor_soccer_env as soccer
from indoor_soccer_agents import TDQ
from indoor_soccer_agents.learners.tdq.trials import learn_from_trial, new_trial
from indoor_soccer_env.jit import run


def learned(weights, histories, slots=3, rates=(0.5, 0.5, 0.1)):
    """Each history is a player's (input, action, reward) steps, with one input."""
    weights, trial = np.array(weights, float), new_trial(slots, 1, len(histories))
    for player, history in enumerate(histories):
        for step, entry in enumerate(history):
            for array, value in zip(
                (trial.inputs, trial.actions, trial.rewards), entry, strict=True
            ):
                array[step % slots, player] = value
        trial.steps[player] = len(history)
    run(learn_from_trial, weights, trial, *rates)
    return weights, trial.targets


def test_the_defaults_are_the_papers():
    tdq = TDQ(seed=0)

    assert dataclasses.astuple(tdq.settings) == (0.99, 0.9, 0.0001, 100, 0.01, 60, 3300)
    assert tdq.weights.shape == (4, 15)
    assert 0.009 < abs(tdq.weights).max() <= 0.01


def test_targets_look_one_step_ahead_and_all_use_the_old_weights():
    # Q0 = x and Q1 = 1, so the best values at x = 0, 4 and 2 are 1, 4 and 2.
    weights, targets = learned([[1, 0], [0, 1]], [[(0, 1, 0), (4, 0, 0), (2, 0, 1)]])

    # 1; then 0.5 (0.5 × 1 + 0.5 × 2) = 0.75; then 0.5 (0.5 × 0.75 + 0.5 × 4) = 1.1875.
    assert targets[:, 0] == pytest.approx([1.1875, 0.75, 1])
    # Net 0 errs by −3.25 at x = 4, which leaves (−0.3, −0.325); then by 1.925 at x = 2.
    assert weights == pytest.approx(np.array([[0.085, -0.1325], [0, 1.01875]]))


def test_entries_are_learned_across_players_first():
    histories = [[(0, 0, 1), (0, 0, 2)], [(0, 0, 4), (0, 0, 8)]]

    weights, _ = learned([[0, 0]], histories, rates=(0.0, 0.0, 0.5))

    # Halfway to 1, 4, 2 and 8 in turn: 0.5, 2.25, 2.125, 5.0625.
    assert weights[0, 1] == 5.0625


def test_only_the_last_steps_are_kept_and_histories_may_differ_in_length():
    long = [(0, 0, 100), (0, 0, 1), (0, 0, 2)]

    weights, _ = learned([[0, 0]], [long, [(0, 0, 4)]], slots=2, rates=(0.0, 0.0, 0.5))

    assert weights[0, 1] == 2.125  # Halfway to 1, 4 and 2


def test_greediness_rises_over_the_stored_total_and_then_stays():
    tdq = TDQ(seed=0, total_games=4, max_cycles=10)

    assert [tdq.learn(games).greediness for games in (0, 1, 2, 5)] == [0, 15, 45, 60]


def test_actions_follow_the_boltzmann_rule():
    tdq = TDQ(seed=0, total_games=1, max_cycles=1).learn(1)
    tdq.weights[:] = 0
    tdq.weights[1, 14], tdq.weights[2, 0] = math.log(4) / 60, math.log(2) / 120
    inputs = np.full((40_000, 14), 2.0)

    shares = np.bincount(tdq.predict(inputs)[0]) / len(inputs)

    assert shares == pytest.approx([1 / 8, 4 / 8, 2 / 8, 1 / 8], abs=0.01)


class Noting(TDQ):
    def learn_from(self, trial):
        self.trials.append([array.copy() for array in trial])
        super().learn_from(trial)


@pytest.mark.parametrize("env", [False, True], ids=["compiled", "env"])
def test_trials_end_at_goals_and_hold_what_the_players_saw_and_did(env):
    options = {"team_size": (9, 2), "opponent": "chaser", "max_cycles": 1500}
    tdq = Noting(seed=0, env=soccer.parallel_env(**options)) if env else Noting(seed=0, **options)
    tdq.trials = []

    game = tdq.learn(1).history[0]

    assert len(tdq.trials) == game.goals_for + game.goals_against + 1 > 2
    assert sum(trial[3][0] for trial in tdq.trials) == 1500
    assert sum(trial[2][(trial[3][0] - 1) % 100, 8] for trial in tdq.trials) == game.reward


def test_a_compiled_trial_records_the_game_that_was_played():
    tdq = Noting(3, seed=0, max_cycles=60)
    tdq.trials, untrained = [], TDQ(3, seed=0, max_cycles=60)
    env = soccer.BatchEnv(1, team_size=3, opponent="bro")
    observations, _ = env.reset(seed=untrained.random.integers(2**48))

    inputs, actions, *_ = tdq.learn(1).trials[0]

    for tick in range(60):
        np.testing.assert_array_equal(inputs[14 * tick : 14 * tick + 14, :3].T, observations[0])
        observations = env.step(actions[tick : tick + 1, :3].astype(int))[0]


def test_divergence_is_an_error_and_loses_nothing():
    tdq = TDQ(11, seed=0, learning_rate=1.0, observation="polar")
    before = tdq.weights.copy()

    with pytest.raises(FloatingPointError, match="learning_rate=1"):
        tdq.learn(5)

    np.testing.assert_array_equal(tdq.weights, before)
