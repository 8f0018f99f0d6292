"""Export from SB3, loading, training budgets, and the shipped policies."""

import random

import gymnasium
import numpy as np
import pytest
import torch
from stable_baselines3 import A2C, DQN, PPO
from support import digest

import indoor_soccer_env as soccer
from indoor_soccer_agents import Network, Run, export, load
from indoor_soccer_agents.baselines import Ladder, MatchEvaluation, make_model, train
from indoor_soccer_agents.loading import SHIPPED, SHIPPED_SIZES, ZOO
from indoor_soccer_env.sb3 import SoccerVecEnv


def excited(model):
    """Give a model decided opinions, as training would."""
    with torch.no_grad():
        for parameter in model.policy.parameters():
            parameter.normal_(0, 0.3)
    return model


def cumulative_probabilities(policy, observations):
    """Find by bisection the draw at which the kernel passes each action."""
    ends = []
    for action in range(policy.action_count - 1):
        low, high = np.zeros(len(observations), np.float32), np.ones(len(observations), np.float32)
        for _ in range(22):
            middle = (low + high) / 2
            passed = (
                policy.decide(observations, middle, np.zeros((len(middle), 0), np.float32), False)
                > action
            )
            low, high = np.where(passed, low, middle), np.where(passed, middle, high)
        ends.append(high)
    return np.transpose(ends)


@pytest.mark.parametrize(
    ("algorithm", "shape", "options"),
    [
        (PPO, {}, {}),
        (PPO, {"net_arch": []}, {"observation": "polar"}),
        (
            A2C,
            {"net_arch": [37, 5, 70], "activation_fn": torch.nn.ReLU},
            {"observation": "full", "action_set": "extended"},
        ),
    ],
)
def test_an_export_has_the_models_probabilities(algorithm, shape, options, tmp_path):
    model = excited(
        algorithm("MlpPolicy", SoccerVecEnv(1, team_size=2, **options), policy_kwargs=shape, seed=0)
    )
    game = soccer.record("chaser", team_size=2, max_cycles=250, **options)
    observations = game.transitions(game.options.observation)[0].reshape(1000, -1)
    export(model).save(tmp_path / "policy.npz")

    found = np.diff(
        cumulative_probabilities(load(tmp_path / "policy.npz"), observations), prepend=0, append=1
    )

    expected = model.policy.get_distribution(torch.tensor(observations)).distribution.probs
    np.testing.assert_allclose(found, expected.detach(), atol=1e-4)


def test_an_exported_dqn_is_greedy():
    model = excited(DQN("MlpPolicy", SoccerVecEnv(1), buffer_size=10, seed=0))
    observations = np.random.default_rng(0).normal(0, 1, (500, 14))

    actions = export(model).predict(observations)[0]

    np.testing.assert_array_equal(actions, model.predict(observations, deterministic=True)[0])
    assert len(set(actions)) > 1


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: PPO("MlpPolicy", gymnasium.make("IndoorSoccerTeam-v1")), "Discrete actions"),
        (
            lambda: PPO(
                "MlpPolicy", SoccerVecEnv(1), policy_kwargs={"activation_fn": torch.nn.ELU}
            ),
            "got 'elu'",
        ),
    ],
)
def test_what_cannot_be_exported_is_refused(make, message):
    with pytest.raises(ValueError, match=message):
        export(make())


def test_a_network_must_fit_the_game():
    with pytest.raises(ValueError, match="3 outputs"):
        Network([(np.zeros((3, 14)), np.zeros(3), "none")])
    with pytest.raises(ValueError, match="reads 9 inputs, but 'scaled' observations have 14"):
        soccer.play(Network([(np.zeros((4, 9)), np.zeros(4), "none")]))


@pytest.mark.parametrize("algorithm", ["ppo", "a2c", "dqn"])
def test_loading_an_sb3_zip_leaves_the_global_generators_alone(algorithm, tmp_path):
    model = excited(make_model(algorithm, SoccerVecEnv(1), seed=0))
    model.save(tmp_path / "model.zip")

    def states():
        return random.getstate(), np.random.get_state()[1].tolist(), torch.get_rng_state().tolist()  # noqa: NPY002

    random.seed(5)
    before = states()
    loaded = load(tmp_path / "model.zip")

    assert states() == before
    assert type(loaded) is type(model)
    assert digest(soccer.record(export(loaded))) == digest(soccer.record(export(model)))


def test_an_sb3_zip_under_another_name_is_not_unpickled(tmp_path):
    make_model("ppo", SoccerVecEnv(1)).save(tmp_path / "model.zip")

    with pytest.raises(ValueError, match="is not a stored pipe or tdq or network"):
        load((tmp_path / "model.zip").rename(tmp_path / "policy.npz"))


def test_names_for_load(tmp_path, monkeypatch):
    (tmp_path / "my_team.py").write_text("from indoor_soccer_env import Chaser\nready = Chaser()\n")
    monkeypatch.chdir(tmp_path)

    assert type(load("my_team:ready")) is type(load("my_team:Chaser")) is soccer.Chaser
    assert (type(load("idle@0.25").policy), load("idle@0.25").randomness) == (soccer.Idle, 0.25)
    assert [load("ppo", size).options.team_size[0] for size in (1, 4, 9)] == [1, 3, 11]
    with pytest.raises(FileNotFoundError, match=r"'champ' is not a file.*champion"):
        load("champ")
    with pytest.raises(ValueError, match="cannot import"):
        load("my_team:absent")


@pytest.mark.parametrize("size", [1, 3])
@pytest.mark.parametrize("algorithm", ["ppo", "a2c", "dqn"])
def test_budgets_tests_and_updates_count_match_ticks_at_any_size(algorithm, size):
    run = Run(algorithm, size, 0, ["bro"], games=2)
    settings = {"learning_starts": 100 * size * 150} if algorithm == "dqn" else {}

    model = train(algorithm, 20_000, team_size=size, run=run, test_every=10_000, settings=settings)

    assert model.num_timesteps == 20_000 * size
    assert [(score.ticks, score.games) for score in run.scores] == [
        (0, 2),
        (10_000, 2),
        (20_000, 2),
    ]
    assert model._n_updates == {"ppo": 6, "a2c": 8, "dqn": 50}[algorithm]


def test_testing_does_not_change_training():
    plain, tested = (
        train("a2c", 10_000, run=run, test_every=2500) for run in (None, Run("a2c", 1, 0, games=1))
    )

    np.testing.assert_array_equal(
        plain.policy.parameters_to_vector(), tested.policy.parameters_to_vector()
    )


def test_the_ladder_hardens_opponents_and_freezes_snapshots():
    ladder = Ladder(["chaser", "idle"], ramp=10_000, self_play=0.4, snapshots=2, every=2500)
    model = make_model("a2c", SoccerVecEnv(100), seed=0)

    model.learn(10_000, [ladder, MatchEvaluation(Run("a2c", 1, 0, games=1))])

    lineup = model.get_env().batch.arena.lineups[1][:4]
    assert [member.name for member in lineup] == ["Chaser", "Idle", "Network", "Network"]
    assert [member.weight for member in lineup] == pytest.approx([0.3, 0.3, 0.2, 0.2])
    assert lineup[0].randomness == pytest.approx(0.25)
    assert (lineup[2].program.parameters != lineup[3].program.parameters).any()


def test_a_ladder_with_focus_favours_the_opponent_that_beats_the_model():
    ladder = Ladder(["chaser", "idle"], every=20_000, focus=2)
    env = SoccerVecEnv(100, end_on_goal=True, max_cycles=300)

    make_model("a2c", env, seed=0, learning_rate=0.0).learn(65_000, ladder)

    # A player who acts at random loses most episodes to chaser, and draws with idle.
    chaser, idle = ladder.pool.named
    assert chaser.score < 0.3 < 0.45 < idle.score
    assert env.batch.arena.lineups[1][0].weight > 0.6


def test_ppo_learns_to_score_on_an_empty_goal():
    drill = {"scenario": "empty_goal", "shaping": 1.0}

    policy = export(train("ppo", 150_000, **drill))

    assert soccer.play("bro", games=500, **drill).home_goals.mean() < 0.2
    assert soccer.play(policy, games=500, **drill).home_goals.mean() > 0.6


def test_the_zoo_is_small_and_says_how_it_was_made():
    assert sum(file.stat().st_size for file in ZOO.glob("*.npz")) < 3_000_000
    for name in SHIPPED:
        for size in SHIPPED_SIZES:
            assert f"--team-size {size}v{size}" in load(name, size).command
            assert "--seed" in load(name, size).command


@pytest.mark.parametrize("size", SHIPPED_SIZES)
def test_shipped_policies_reach_their_stated_scores(size):
    def score(home, away, games=60):
        sides = load(home, size), load(away, size)
        return soccer.play(*sides, team_size=size, games=games, seed=8).per_20_games

    scored, conceded = score("ppo", "bro")
    assert scored >= 500
    assert conceded < 15
    scored, conceded = score("champion", "chaser")
    assert scored >= max(200, 1.3 * conceded)
    for rival in ("pipe", "tdq", "ppo"):
        assert np.subtract(*score("champion", rival, 20)) > 0
    for rival in ("chaser", "ppo", "champion") if size > 1 else ():
        scored, conceded = score("playmaker", rival, 20)
        assert scored >= max(100, (1.5 if (rival, size) == ("champion", 11) else 2) * conceded)
