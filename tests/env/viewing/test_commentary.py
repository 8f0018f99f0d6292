"""What the viewer and the GIF say about a game, before any browser."""

import pickle

import numpy as np
import pytest
import torch
from PIL import Image
from sb3_contrib import RecurrentPPO
from stable_baselines3 import DQN, PPO
from support import DATA, SHOOT

import indoor_soccer_env as soccer
from indoor_soccer_agents import TDQ, Network, TeamPPO
from indoor_soccer_agents.learners.team_ppo.arithmetic.model import act, new_scratch, value_head
from indoor_soccer_agents.robocup import Chasers
from indoor_soccer_env import robocup
from indoor_soccer_env.evaluation.turning_point import turning_point
from indoor_soccer_env.jit import run
from indoor_soccer_env.sb3 import SoccerVecEnv
from indoor_soccer_env.viewing.commentary import events, modes
from indoor_soccer_env.viewing.viewer import viewer_data

ROLLING_IN = {"ball": (1.7, 0.0), "ball_velocity": (0.1, 0.02), "players": {"away_0": (0, 0.9)}}


def test_a_goals_ball_is_in_the_net_on_its_own_line_and_a_drill_ends_there():
    drill = soccer.record("idle", "idle", start=ROLLING_IN, end_on_goal=True)

    last = drill.scene(len(drill))

    assert drill.ball[-1, 0] == 0  # The game itself has lined up again.
    assert last.ball[0] > 2
    assert last.ball[1] == pytest.approx(0.3 * 0.02 / 0.1, abs=1e-4)
    np.testing.assert_array_equal(last.players, drill.players[-2])
    assert modes(drill)[-1] == "goal, home"


def test_a_gif_skips_no_goal_and_rests_on_it(tmp_path):
    game = soccer.record("idle", "idle", start=ROLLING_IN, max_cycles=20)

    game.save_gif(tmp_path / "goal.gif", every=10)

    with Image.open(tmp_path / "goal.gif") as gif:
        gif.seek(1)
        assert (gif.n_frames, gif.info["duration"]) == (3, 600)
        # The line is at x = 840, and the ball 0.04 behind it and 0.06 up.
        assert min(gif.convert("RGB").getpixel((848, 264))) > 240


def test_a_shot_names_its_player():
    start = {"players": {"away_1": (-1.5, 0.0, np.pi), "home_0": (0, 0.9)}, "ball": "away_1"}
    game = soccer.record("idle", "chaser", team_size=(1, 2), start=start, max_cycles=9)

    assert game.actions[0, 2] == SHOOT
    assert [event.words for event in events(game)] == [
        "Shot on target, away_1",
        "Goal for chaser (away)",
    ]


def test_a_stalled_ball_that_is_dropped_is_a_restart():
    rules, start = soccer.Rules(stall_ticks=40), {"ball": "home_0"}
    game = soccer.record("idle", "idle", rules=rules, start=start, max_cycles=99)

    (drop,) = events(game)

    assert game.holder[drop.tick - 1 : drop.tick + 1].tolist() == [0, -1]
    assert (drop.kind, modes(game)[drop.tick]) == ("restart", "dropped ball")


def test_robocups_shots_on_target_are_nearly_those_of_its_statistics():
    sides, options = (Chasers(), Chasers()), {"team_size": 3, "max_cycles": 3000}
    counted = robocup.play(*sides, games=1, statistics=True, **options).statistics

    found = events(robocup.record(*sides, **options))

    on_target = counted["home_shots_on_target"][0] + counted["away_shots_on_target"][0]
    assert sum("on target" in event.words for event in found) == pytest.approx(on_target, 0.05)
    assert on_target > 4
    assert [event.words for event in found if event.kind == "half"] == ["Half time"]


def thoughts(policy, **options):
    game = soccer.record(policy, "bro", max_cycles=30, **options)
    return game.thoughts(0), game.transitions(side=0)[0]


def test_probabilities_are_the_policys_own():
    fixed = Network([(np.zeros((4, 14)), np.log([0.1, 0.2, 0.3, 0.4]), "none")])

    assert np.allclose(thoughts(fixed)[0].probabilities, [0.1, 0.2, 0.3, 0.4])
    graded = thoughts(soccer.Mixture(["bro", soccer.Graded(fixed, 0.5)], [0, 1]))[0]
    assert np.allclose(graded.probabilities, [0.175, 0.225, 0.275, 0.325])


def test_tdqs_formula_agrees_with_what_its_kernel_plays():
    policy = TDQ(seed=0, total_games=1, initial_weight=0.02).learn(1)
    found, seen = thoughts(policy)

    tried = soccer.Policy.explain(policy, seen).probabilities

    np.testing.assert_allclose(found.probabilities, tried, atol=0.011)
    assert np.ptp(tried) > 0.3


def test_an_sb3_model_gives_its_probabilities_and_values():
    env = SoccerVecEnv(team_size=2)
    ppo, dqn = PPO("MlpPolicy", env, seed=0), DQN("MlpPolicy", env, buffer_size=1, seed=0)
    (found, seen), (greedy, its) = thoughts(ppo, team_size=2), thoughts(dqn, team_size=2)

    with torch.no_grad():
        rows = torch.as_tensor(seen[7])
        chances = ppo.policy.get_distribution(rows).distribution.probs.numpy()
        assert np.allclose(found.probabilities[7], chances, atol=1e-6)
        assert np.allclose(
            found.values[7], ppo.policy.predict_values(rows).numpy().ravel(), atol=1e-6
        )
        assert np.allclose(greedy.values[7], dqn.q_net(torch.as_tensor(its[7])).numpy().max(1))
    assert greedy.probabilities is None


def test_a_recurrent_model_is_explained_with_its_memory():
    model = RecurrentPPO("MlpLstmPolicy", SoccerVecEnv(), seed=0)
    game = soccer.record(model, "bro", max_cycles=60, deterministic=True)

    likeliest = game.thoughts(0).probabilities.argmax(axis=2)

    np.testing.assert_array_equal(likeliest, game.actions[:, :1])


@pytest.mark.parametrize("critic", ["shared", "separate"])
def test_team_ppos_values_are_its_critics(critic):
    team = TeamPPO(seed=0, critic=critic, hidden=(16,)).learn(1)
    ppo = team._ppo
    value_head(ppo.model)[0][:], ppo.value_scale[:] = np.arange(16), 3.0
    run(act, ppo.model, ppo.rollout, new_scratch(ppo.model, ppo.shape), np.arange(8))

    found = team.explain(ppo.rollout.observations[None, :8]).values

    assert found.any()
    np.testing.assert_allclose(found[0], ppo.rollout.values[:8] * ppo.value_scale, 1e-3, 1e-7)


def test_no_opinion_is_shown_of_a_policy_that_has_since_changed():
    learner = TDQ(seed=0)
    game = soccer.record(learner, "bro", max_cycles=9)
    assert "values0" in viewer_data(game)["tracks"]
    assert "values0" not in viewer_data(pickle.loads(pickle.dumps(game)))["tracks"]

    learner.weights += 1

    assert "values0" not in viewer_data(game)["tracks"]


@pytest.mark.parametrize("name", ["replay", "robocup-replay"])
def test_a_replay_of_the_first_release_still_shows(name):
    replay = soccer.Replay.load(DATA / "format-1" / f"{name}.npz")

    tracks = viewer_data(replay)["tracks"]

    assert tracks["players"]["shape"] == (*replay.players.shape[:2], 2)


class Tiring:
    """A chaser that only watches from tick 600 on."""

    def predict(self, observation, state=None, episode_start=None, deterministic=False):
        actions = soccer.Chaser().predict(observation)[0]
        return np.where((state or 0) < 600, actions, 1), (state or 0) + 1


@pytest.mark.parametrize("statistic", ["running", "least_running"])
def test_the_turning_point_is_where_a_fault_begins(statistic):
    game = soccer.record("idle", Tiring(), max_cycles=1000)

    assert turning_point(game, f"away_{statistic}", 0.55, 0.92) == pytest.approx(600, abs=10)
    assert turning_point(game, "weather", 1, 2) == 0
