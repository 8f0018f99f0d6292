import gymnasium
import numpy as np
import pytest
import torch
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.vec_env import VecMonitor
from support import same_games

import indoor_soccer_env as soccer
from indoor_soccer_env.sb3 import SoccerVecEnv


def test_full_time_is_a_truncation_and_the_last_observation_survives():
    env = SoccerVecEnv(2, team_size=2, max_cycles=2, rules=soccer.PAPER_RULES)
    first = env.reset()
    env.step(np.zeros(4, int))

    observations, _, dones, infos = env.step(np.zeros(4, int))

    assert dones.all()
    assert [info["TimeLimit.truncated"] for info in infos] == [True] * 4
    assert infos[2]["terminal_observation"][3] == pytest.approx((5 - 3.85) / 5)
    np.testing.assert_array_equal(observations, first)


def test_a_goal_terminates_and_each_side_sees_its_own_score():
    env = VecMonitor(SoccerVecEnv(2, opponent=None, end_on_goal=True))
    scoring = {"ball": (1.99, 0.15), "ball_velocity": (0.1, 0)}
    env.set_options([{}, {}, scoring, scoring])
    env.reset()

    _, rewards, dones, infos = env.step(np.ones(4, int))

    assert (rewards.tolist(), dones.tolist()) == ([0, 0, 1, -1], [False, False, True, True])
    assert [(info["goals_for"], info["goals_against"]) for info in infos[2:]] == [(1, 0), (0, 1)]
    assert not infos[2]["TimeLimit.truncated"]
    assert infos[3]["episode"]["r"] == -1


def test_a_seed_applies_to_the_next_reset_only():
    env = SoccerVecEnv(2, scenario="random_starts")

    env.seed(3)
    first, second = env.reset(), env.reset()
    env.seed(3)

    np.testing.assert_array_equal(env.reset(), first)
    assert (first != second).any()


def trained(seed=0, **options):
    env = SoccerVecEnv(4, team_size=2, **options)
    return PPO("MlpPolicy", env, n_steps=32, batch_size=128, n_epochs=1, seed=seed).learn(512)


def test_two_runs_with_one_seed_end_with_equal_weights():
    first, second = (trained().policy.parameters_to_vector() for _ in range(2))

    np.testing.assert_array_equal(first, second)


def test_a_model_samples_from_the_matchs_stream_whatever_the_batch():
    model, series = trained(), {"team_size": 2, "max_cycles": 300}
    before = torch.get_rng_state()

    alone = soccer.record(model, model, game=3, **series)
    batch = soccer.BatchEnv(37, opponent=model, **series)
    batch.reset(seed=alone.seed - 36)
    for actions in alone.actions:
        batch.step(np.tile(actions[:2], (37, 1)))
        np.testing.assert_array_equal(batch.last_actions()[36], actions)

    assert torch.equal(torch.get_rng_state(), before)
    assert len(np.unique(alone.actions)) == 4


def test_dqn_plays_greedily():
    model = DQN("MlpPolicy", SoccerVecEnv(1), buffer_size=10, seed=0)
    model.exploration_rate = 1.0

    observations, actions = soccer.record(model, max_cycles=50).transitions()

    np.testing.assert_array_equal(
        actions[:, 0], model.predict(observations[:, 0], deterministic=True)[0]
    )


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("IndoorSoccer-v1", {"observation": "polar"}),
        ("IndoorSoccer-v1", {"observation": "full", "action_set": "extended"}),
        ("IndoorSoccerTeam-v1", {}),
    ],
)
def test_a_models_spaces_tell_what_it_reads(name, options):
    model = PPO("MlpPolicy", gymnasium.make(name, team_size=2, **options), seed=0)

    game = soccer.record("chaser", model, team_size=2, max_cycles=60, deterministic=True)

    observations, actions = game.transitions(options.get("observation"))
    rows = observations[:, 2:].reshape(-1, *model.observation_space.shape)
    np.testing.assert_array_equal(
        actions[:, 2:].ravel(), model.predict(rows, deterministic=True)[0].ravel()
    )


def test_a_model_for_another_team_size_is_refused():
    with pytest.raises(ValueError, match=r"shape \(32,\), which no coding gives at 3v3"):
        soccer.play(trained(observation="full"), team_size=3)


def test_play_repeats_with_a_model():
    model, series = trained(), {"games": 3, "max_cycles": 200, "scenario": "empty_goal"}

    assert same_games(soccer.play(model, **series), soccer.play(model, **series))


def test_an_option_assigned_to_the_vec_env_holds_or_is_refused():
    env = SoccerVecEnv(1)
    env.max_cycles = 2
    env.reset()

    assert [env.step(np.ones(1, int))[2][0] for _ in range(2)] == [False, True]
    with pytest.raises(AttributeError, match="set_opponent"):
        env.opponent = "chaser"
