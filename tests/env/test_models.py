"""A policy gets what it was made for, and is called in one way wherever it plays."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest
import torch
from sb3_contrib import QRDQN, MaskablePPO, RecurrentPPO
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.callbacks import EvalCallback
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import DummyVecEnv, VecFrameStack, VecMonitor, VecNormalize
from support import digest
from toy import Tug

import indoor_soccer_env as soccer
from indoor_soccer_agents import Network, export, load
from indoor_soccer_agents.robocup import goals_per_shot, score_dribbler
from indoor_soccer_env import robocup
from indoor_soccer_env.core.play import record
from indoor_soccer_env.sb3 import RoboCupVecEnv, SoccerVecEnv

equal = np.testing.assert_array_equal
GAMES = {
    "indoor": (soccer, SoccerVecEnv, "bro", {}),
    "robocup": (robocup, RoboCupVecEnv, "random", {"action_set": "discrete"}),
}
each_game = pytest.mark.parametrize("game", GAMES)


def lessons(game, **options):
    return GAMES[game][1](2, **{"team_size": 2, "opponent": GAMES[game][2]} | options)


def decided(model):
    """Give a model opinions that depend on its inputs, as training would."""
    with torch.no_grad():
        for parameter in model.policy.parameters():
            parameter.normal_(0, 0.5, generator=torch.Generator().manual_seed(parameter.numel()))
    return model


def taught(env, algorithm=PPO):
    own = {"buffer_size": 99} if algorithm is DQN else {"n_steps": 16, "batch_size": 64}
    return decided(algorithm("MlpPolicy", env, seed=0, **own).learn(64))


def game_of(game, policy, **options):
    return GAMES[game][0].record(
        policy, GAMES[game][2], **{"team_size": 2, "max_cycles": 40} | options
    )


def as_sb3_plays(game, model, wrap):
    """Return the positions of a game that SB3's own wrappers and predict play."""
    plain = lessons(game, max_cycles=40)
    env, states = wrap(plain), []
    env.seed(game_of(game, GAMES[game][2]).seed)
    observations = env.reset()
    for _ in range(39):
        observations = env.step(model.predict(observations, deterministic=True)[0])[0]
        states.append(plain.batch.arena.scene(0).players)
    return states


def normalised_like(original):
    def wrap(env):
        twin = pickle.loads(pickle.dumps(original))
        twin.set_venv(env)
        twin.training = False
        return twin

    return wrap


@each_game
@pytest.mark.parametrize("algorithm", [PPO, DQN])
def test_a_normalised_model_plays_on_what_it_learned_on(game, algorithm, tmp_path):
    model = taught(env := VecNormalize(lessons(game), clip_obs=2), algorithm)
    expected = as_sb3_plays(game, model, normalised_like(env))
    model.save(zipped := tmp_path / "model.zip")
    env.save(stats := tmp_path / "stats.pkl")

    for policy in (model, export(model), load(f"{zipped}(normalize={str(stats)!r})")):
        equal(game_of(game, policy, deterministic=True).players[1:-1], expected)
    for use in (export, lambda policy: game_of(game, policy)):
        with pytest.raises(ValueError, match="learned under VecNormalize"):
            use(load(zipped))


def test_normalising_only_rewards_needs_no_statistics(tmp_path):
    model = taught(VecNormalize(lessons("indoor"), norm_obs=False))
    model.save(tmp_path / "model.zip")

    assert digest(game_of("indoor", load(tmp_path / "model.zip"))) == digest(
        game_of("indoor", model)
    )


def test_a_normalised_model_is_noticed_even_if_its_inputs_stay_within_the_bounds(tmp_path):
    env = VecNormalize(DummyVecEnv([lambda: gymnasium.make("RoboCupDribble-v0")]), clip_obs=0.4)
    PPO("MlpPolicy", env, n_steps=8, batch_size=8).learn(8).save(tmp_path / "model.zip")

    with pytest.raises(ValueError, match="learned under VecNormalize"):
        score_dribbler(load(tmp_path / "model.zip"), episodes=1)


@each_game
@pytest.mark.parametrize("order", ["alone", "normalised before", "normalised after"])
def test_stacked_frames_play_once_they_are_declared(game, order):
    inner = VecNormalize(lessons(game)) if order == "normalised before" else lessons(game)
    outer = (
        VecNormalize(VecFrameStack(inner, 3))
        if order == "normalised after"
        else VecFrameStack(inner, 3)
    )
    model = taught(outer)
    wrap = {
        "alone": lambda env: VecFrameStack(env, 3),
        "normalised before": lambda env: VecFrameStack(normalised_like(inner)(env), 3),
        "normalised after": lambda env: normalised_like(outer)(VecFrameStack(env, 3)),
    }[order]

    found = game_of(game, soccer.SB3Policy(model, frames=3), deterministic=True)

    equal(found.players[1:-1], as_sb3_plays(game, model, wrap))
    with pytest.raises(ValueError, match="frames=N"):
        game_of(game, model)


def test_inputs_of_the_right_length_and_another_meaning_are_refused():
    stacked = PPO("MlpPolicy", VecFrameStack(SoccerVecEnv(team_size=5), 4))  # 56, like "full"
    full = PPO("MlpPolicy", SoccerVecEnv(team_size=(3, 1), observation="full"))
    outdoor = PPO("MlpPolicy", RoboCupVecEnv(team_size=(3, 1)))
    rescaled = PPO(
        "MlpPolicy", gymnasium.wrappers.NormalizeObservation(gymnasium.make("IndoorSoccer-v1"))
    )
    unsized = Network([(np.zeros((4, 40)), np.zeros(4), "none")], observation="full")

    for call, message in [
        (lambda: soccer.play(stacked, team_size=5), "frames=N"),
        (lambda: export(stacked), "frames=N"),
        (lambda: soccer.play(full, team_size=2), r"team_size=\(3, 1\), but plays at \(2, 2\)"),
        (lambda: soccer.play("bro", full, team_size=(3, 1)), r"plays at \(1, 3\)"),
        (lambda: robocup.play(outdoor, "random", team_size=2), r"team_size=\(3, 1\)"),
        (lambda: robocup.play(export(outdoor), "random", team_size=2), r"team_size=\(3, 1\)"),
        (lambda: soccer.play(outdoor), "plays RoboCup matches, not indoor soccer"),
        (lambda: score_dribbler(full), "plays indoor soccer"),
        (lambda: soccer.play(rescaled), "bounds that no coding has"),
        (lambda: soccer.play(unsized, team_size=3), "give it the observation= and team_size="),
    ]:
        with pytest.raises(ValueError, match=message):
            call()


@pytest.mark.parametrize("observation", ["scaled", "polar", "full_padded"])
def test_a_model_from_before_spaces_said_their_meaning_is_told_by_its_bounds(observation):
    other_rules = soccer.Rules(half_length=3.0, shot_speed=0.2)
    model = taught(lessons("indoor", observation=observation, rules=other_rules))
    expected = digest(game_of("indoor", model))
    for space in (model.observation_space, model.action_space):
        del space.made_for

    assert digest(game_of("indoor", model)) == expected


def test_act_refuses_observations_that_show_another_coding():
    def first(make, **options):
        return make(opponent=None, **options).reset(seed=0)[0]

    layers = [(np.zeros((49, 56)), np.zeros(49), "none")]
    outdoor, polar = Network(layers, game="robocup", team_size=2), soccer.Chaser()
    polar.observation = "polar"

    for policy, seen, message in [
        (load("champion"), first(soccer.parallel_env, observation="polar"), "got 'polar'"),
        (soccer.Graded("chaser", 0.1), first(soccer.parallel_env, observation="polar"), "'polar'"),
        (polar, first(soccer.parallel_env), "got 'scaled'"),
        (
            load("playmaker"),
            first(
                soccer.parallel_env,
                observation="full",
                team_size=(2, 4),
                start={"players": {"away_0": (-1.8, 0)}},
            ),
            "other teams",
        ),
        (outdoor, first(robocup.parallel_env, team_size=2), "unscaled"),
        (outdoor, first(robocup.parallel_env, team_size=(3, 1), action_set="discrete"), "3v1"),
    ]:
        with pytest.raises(ValueError, match=message):
            policy.act(seen)


def test_each_side_has_its_own_input_names():
    env = robocup.parallel_env(team_size=(3, 1))
    seen = dict(zip(env.input_names_of("away_0"), env.reset()[0]["away_0"], strict=True))

    assert (seen["teammate_0_x"], seen["opponent_0_x"], seen["opponent_2_x"]) == (-10, 50, 28)
    assert env.input_names == env.input_names_of("home_2")


def test_a_dataset_has_the_coding_that_each_side_acted_on(tmp_path):
    sides = load("playmaker"), load("champion", 3)
    soccer.record(*sides, team_size=3, max_cycles=50, deterministic=True).save(tmp_path / "game")
    replay = soccer.Replay.load(tmp_path / "game")

    for side, policy in enumerate(sides):
        seen, actions = replay.transitions(side=side)
        equal(policy.predict(seen, deterministic=True)[0], actions)
        equal(replay.transitions()[0][:, 3 * side : 3 * side + 3, : policy.input_size], seen)


@each_game
@pytest.mark.parametrize("algorithm", [MaskablePPO, RecurrentPPO, QRDQN])
def test_contrib_models_follow_the_games_seed_whatever_their_batch(game, algorithm):
    kind = "MlpLstmPolicy" if algorithm is RecurrentPPO else "MlpPolicy"
    own = {"buffer_size": 9} if algorithm is QRDQN else {}
    model = algorithm(kind, lessons(game), seed=0, **own)
    model.exploration_rate, options = 0.5, {"team_size": 2, "max_cycles": 12, **GAMES[game][3]}
    single, batch = (GAMES[game][0].BatchEnv(count, opponent=model, **options) for count in (1, 19))
    single.reset(seed=18)
    batch.reset(seed=0)

    for _ in range(30):
        for env in (single, batch):
            env.step(np.zeros((env.num_matches, 2), int))
        equal(single.last_actions()[0], batch.last_actions()[18])


def test_a_recurrent_model_plays_with_its_state():
    model, state = decided(RecurrentPPO("MlpLstmPolicy", lessons("indoor"), seed=0)), None

    seen, actions = game_of("indoor", model, deterministic=True).transitions(side=0)

    for rows, played in zip(seen, actions, strict=True):
        expected, state = model.predict(rows, state, deterministic=True)
        equal(played, expected)
    assert len(np.unique(actions)) > 1


def test_a_maskable_model_learns_and_plays_with_the_games_masks():
    model = MaskablePPO("MlpPolicy", SoccerVecEnv(2, game=Tug, opponent=None), n_steps=16, seed=0)

    seen, actions = record(Tug, model.learn(64), model, max_cycles=200).transitions()

    assert set(actions[seen[..., 1] == 0]) == {0, 1}
    assert set(actions[seen[..., 1] == 1]) == {0, 1, 2}


def test_the_drills_scorers_pass_the_state_on_and_are_greedy():
    calls = []

    class Spy:
        action_space = gymnasium.spaces.Discrete(49)

        def predict(self, observation, state=None, episode_start=None, deterministic=False):
            calls.append((state, episode_start.all(), deterministic))
            return np.full(len(observation), 16), 1 + (state or 0)

    goals_per_shot(Spy(), 5)
    Spy.action_space, first = None, len(calls)
    score_dribbler(Spy(), 5)

    for start in (0, first):
        assert calls[start : start + 3] == [(None, True, True), (1, False, True), (2, False, True)]


@each_game
def test_a_seated_model_stays_as_it_was_and_can_be_copied(game):
    model = PPO("MlpPolicy", lessons(game), n_steps=16, learning_rate=0.1, seed=0).learn(64)
    env = GAMES[game][0].BatchEnv(2, team_size=2, opponent=model, **GAMES[game][3])

    def course(env):
        env.reset(seed=0)
        return [env.step(np.ones((2, 2), int))[0] for _ in range(30)]

    before, twin = course(env), copy.deepcopy(env)
    model.learn(128)

    equal([course(env), course(twin)], [before, before])


@pytest.mark.parametrize(
    "keep", [np.array, lambda rows: {"n": (np.array(rows),)}, list], ids=["array", "nested", "list"]
)
def test_in_a_mixture_a_python_policy_plays_only_its_matches_and_keeps_their_state(keep):
    rows = []

    class Counter:
        def predict(self, observation, state=None, episode_start=None, deterministic=False):
            rows.append(len(observation))
            state = state["n"][0] if isinstance(state, dict) else state
            counts = np.where(episode_start, 0, 0 if state is None else state)
            return 2 + counts % 2, keep(counts + 1)

    batch = soccer.BatchEnv(40, team_size=2, opponent=soccer.Mixture([Counter(), "idle"]))
    batch.reset(seed=0)
    for step in range(12):
        batch.reset(mask=np.arange(40) % 5 == step % 5)
        ticks = batch.arena.matches["tick"].copy()
        batch.step(np.ones((40, 2), int))
        played = batch.last_actions()[:, 2]

        equal(played[played != 1], 2 + ticks[played != 1] % 2)
        assert rows[-1] == (80 if keep is list else 2 * np.count_nonzero(played != 1))


def test_export_refuses_a_model_that_does_more_than_its_layers_say():
    normed, doubled = (decided(PPO("MlpPolicy", SoccerVecEnv())) for _ in range(2))
    normed.policy.mlp_extractor.policy_net.insert(1, torch.nn.LayerNorm(64))
    doubled.policy.action_net.register_forward_hook(lambda layer, given, out: 2 * out)

    with pytest.raises(ValueError, match="got 'layernorm'"):
        export(normed)
    with pytest.raises(ValueError, match="outputs differ"):
        export(doubled)


@pytest.mark.parametrize("observation", ["state", "vision"])
def test_a_robocup_export_plays_the_models_game_compiled(observation, tmp_path):
    model = taught(lessons("robocup", observation=observation))
    export(model).save(tmp_path / "policy.npz")
    network = load(tmp_path / "policy.npz")

    assert not robocup.BatchEnv(team_size=2, opponent=network).arena.calls_python
    assert digest(game_of("robocup", network)) == digest(game_of("robocup", model))


def test_ten_episodes_of_sb3s_evaluation_are_ten_matches():
    env = SoccerVecEnv(10, team_size=3, max_cycles=300, scenario="random_starts", opponent="chaser")
    model = decided(PPO("MlpPolicy", env, n_steps=8, batch_size=240, seed=0))
    judged = VecMonitor(env.for_evaluation(model))
    judged.seed(0)

    returns, _ = evaluate_policy(model, judged, 10, return_episode_rewards=True)

    games = soccer.play(
        model, "chaser", seeds=range(10), deterministic=True, **env.batch.options.keywords()
    )
    assert returns == (games.home_goals - games.away_goals).tolist()
    assert len(set(returns)) > 1
    slots = VecMonitor(SoccerVecEnv(team_size=3))
    with pytest.raises(ValueError, match=r"3 episodes.*for_evaluation"):
        evaluate_policy(model, slots)
    model.set_env(VecMonitor(env))
    with pytest.raises(ValueError, match=r"3 episodes.*for_evaluation"):
        model.learn(1, EvalCallback(slots, eval_freq=1))


@each_game
def test_sb3s_options_last_and_its_attributes_are_there(game):
    env, ball = lessons(game, max_cycles=2), slice(-5, -3) if game == "indoor" else slice(2)
    env.set_options([{}, {}, *[{"ball": (1.0, 0.5)}] * 2])
    env.reset()
    for _ in range(6):
        env.step(np.ones(4, int))

    usual, own = env.state()[:, ball].tolist()
    assert (usual[0], own) == (0, [1, 0.5])  # A kick-off has the ball on the halfway line.
    env.reset()
    assert not env.state()[:, ball][:, 0].any()
    assert env.get_attr("action_space") == [env.action_space] * 4
    assert env.get_attr("observation_space", 0) == [env.observation_space]
