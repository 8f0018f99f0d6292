"""What PIPE and TD-Q share: the loop, other environments, and checkpoints."""

import contextlib
import tracemalloc

import numpy as np
import pytest
from gymnasium.spaces import Box, Discrete
from pettingzoo import ParallelEnv
from pettingzoo.utils import BaseParallelWrapper
from support import DATA, Visiting, digest, same_games, tamper

import indoor_soccer_env as soccer
from indoor_soccer_agents import PIPE, TDQ, load
from indoor_soccer_env.common.archive import BadFileError

both = pytest.mark.parametrize("learner", [PIPE, TDQ])
PAPER = {"rules": soccer.PAPER_RULES}
SHORT = {"seed": 3, "max_cycles": 600}


def same_learner(first, second):
    np.testing.assert_equal(first.contents()[1], second.contents()[1])
    np.testing.assert_equal(first.parameters(), second.parameters())
    return first.random.bit_generator.state == second.random.bit_generator.state


class Guess(ParallelEnv):
    """Each agent sees which of three actions, numbered from 5, pays. One leaves early."""

    possible_agents = ("guesser_0", "guesser_1", "bystander_0")

    def observation_space(self, agent):
        return Box(0, 1, (3, 1))

    def action_space(self, agent):
        return Discrete(3, start=5)

    def reset(self, seed=None, options=None):
        self.agents, self.random, self.tick = (
            list(self.possible_agents),
            np.random.default_rng(seed),
            0,
        )
        return self.deal(), {}

    def deal(self):
        self.answers = {agent: self.random.integers(3) for agent in self.agents}
        return {agent: np.eye(3)[answer, :, None] for agent, answer in self.answers.items()}

    def step(self, actions):
        assert set(actions) == set(self.agents)
        rewards = {
            agent: float(action - 5 == self.answers[agent]) for agent, action in actions.items()
        }
        self.tick += 1
        self.agents = [a for a in self.agents if self.tick < (5 if a == "guesser_0" else 10)]
        return self.deal(), rewards, {}, {}, {}


@pytest.mark.parametrize(
    ("learner", "settings", "games"),
    [(PIPE, {}, 800), (TDQ, {"learning_rate": 0.05, "discount": 0.1, "total_games": 200}, 200)],
)
def test_they_learn_on_someone_elses_environment(learner, settings, games, tmp_path):
    learner(seed=0, **settings).learn(games, env=Guess()).save(tmp_path / "guess.npz")
    policy = load(tmp_path / "guess.npz")

    assert policy.predict(np.eye(3), deterministic=True)[0].tolist() == [0, 1, 2]
    with pytest.raises(ValueError, match="another environment's"):
        soccer.play(policy)
    with pytest.raises(ValueError, match=r"pass env= to learn"):
        policy.learn(1)


@both
def test_on_a_wrapped_env_of_ours_they_play_home_and_can_then_play_compiled(learner):
    env = BaseParallelWrapper(soccer.parallel_env(team_size=2, observation="polar", max_cycles=400))

    policy = learner(seed=0, env=env, opponent="idle").learn(3)

    assert (policy.observation, policy.options.team_size, policy.games) == ("polar", (2, 2), 3)
    assert all(game.reward == game.goals_for - game.goals_against for game in policy.history)
    assert len(soccer.play(policy, games=2, team_size=5)) == 2


@both
def test_the_opponent_may_be_any_policy(learner):
    compiled, visiting = (
        learner(**SHORT, opponent=one).learn(2) for one in ("chaser", Visiting(soccer.Chaser()))
    )
    mixed = learner(**SHORT).learn(2, opponent=soccer.Mixture([compiled, "idle"]))

    assert same_learner(compiled, visiting)
    assert mixed.games == 2


@both
def test_they_plug_into_the_ordinary_loop(learner):
    policy, env = learner(2, **SHORT).learn(12), soccer.parallel_env(team_size=2, opponent="bro")
    game = soccer.record(soccer.Greedy(policy), team_size=2, max_cycles=50)
    observations, _ = env.reset(seed=game.seed)

    for played in game.actions:
        actions = policy.act(observations, deterministic=True)
        assert list(actions.values()) == played[:2].tolist()
        observations = env.step(actions)[0]


@both
@pytest.mark.parametrize("env", [None, Guess()], ids=["compiled", "env"])
def test_a_checkpoint_resumes_to_exactly_an_unbroken_run(learner, env, tmp_path):
    broken = learner(**SHORT).learn(27, env=env)
    broken.predict(np.zeros(broken.input_size))
    broken.save(tmp_path / "checkpoint")

    resumed = load(tmp_path / "checkpoint").learn(18, env=env)

    assert same_learner(resumed, learner(**SHORT).learn(45, env=env))


@both
def test_an_interrupted_game_leaves_no_trace(learner):
    class Interrupting(Visiting):
        def __init__(self):
            self.calls, self.observation = 0, None

        def predict(self, observation, **_):
            self.calls += 1
            if self.calls == 1100:
                raise KeyboardInterrupt
            return soccer.Chaser().predict(observation)

    policy = learner(**SHORT, opponent=Interrupting())
    with pytest.raises(KeyboardInterrupt):
        policy.learn(5)

    assert same_learner(policy.learn(1), learner(**SHORT, opponent="chaser").learn(2))


@both
def test_a_callback_sees_every_game_and_can_stop_learning(learner):
    seen = []

    policy = learner(**SHORT).learn(9, callback=lambda it: seen.append(it.games) or it.games < 3)

    assert (seen, policy.games) == ([1, 2, 3], 3)


@both
def test_memory_stays_flat(learner):
    policy = learner(seed=0, max_cycles=100).learn(100)
    tracemalloc.start()

    policy.learn(500)

    grown, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert grown < 500 * 1000


@both
@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda learner: learner(learning_rte=1), "the settings are .*learning_rate"),
        (lambda learner: learner(learning_rate=-1), "learning_rate must be a number"),
        (lambda learner: learner().learn(-1), "games must be"),
        (lambda learner: learner().learn(1, env=soccer.env()), "parallel environment"),
        (lambda learner: learner().learn(1).learn(1, env=Guess()), "learned on 14 scaled inputs"),
        (
            lambda learner: (
                learner().learn(1).learn(1, env=soccer.parallel_env(observation="polar"))
            ),
            "14 polar",
        ),
        (lambda learner: learner().predict(np.zeros(24)), "reads 14 'scaled' inputs"),
        (
            lambda learner: soccer.play(learner(3, observation="full"), team_size=(4, 2)),
            "full_padded",
        ),
    ],
)
def test_bad_calls(learner, call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call(learner)


def test_a_checkpoint_asks_for_an_opponent_that_it_could_not_store(tmp_path):
    TDQ(**SHORT, opponent=soccer.Graded("chaser", 0.5)).learn(1).save(tmp_path / "tdq.npz")

    with pytest.raises(ValueError, match=r"pass opponent= to learn"):
        load(tmp_path / "tdq.npz").learn(1)


def test_a_failed_save_keeps_the_old_file(tmp_path, monkeypatch):
    TDQ(seed=0).save(path := tmp_path / "tdq.npz")
    before = path.read_bytes()

    def full_disk(file, **arrays):
        file.write(b"half")
        raise OSError("No space left on device")

    monkeypatch.setattr(np, "savez_compressed", full_disk)
    with pytest.raises(OSError, match="No space"):
        TDQ(seed=1).save(path)

    assert [file.read_bytes() for file in tmp_path.iterdir()] == [before]


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("pipe", lambda h, a: h["programs"][0].insert(0, [0, 0]), "lacks an argument"),
        ("pipe", lambda h, a: h["programs"][0].append([9, 0]), "one tree"),
        ("pipe", lambda h, a: h["programs"].__setitem__(0, [[23, 0]]), "an instruction must be"),
        ("pipe", lambda h, a: h["programs"].__setitem__(0, [[4, 0]] * 40 + [[9, 0]]), "32 deep"),
        ("pipe", lambda h, a: h["programs"].pop(), "number of programs"),
        ("pipe", lambda h, a: h.update(opponent="os:system"), "opponent must be one of"),
        ("tdq", lambda h, a: a.update(weights=a["weights"][:, :9]), "weights is float64"),
        ("tdq", lambda h, a: a["weights"].fill(np.nan), "NaN"),
        ("tdq", lambda h, a: h.update(format=99), "upgrade"),
        ("network", lambda h, a: a.update(weights_1=a["weights_1"][:, :2]), "layer 1 is"),
    ],
)
def test_a_file_with_wrong_contents(name, change, message, tmp_path):
    path = tmp_path / "policy.npz"
    path.write_bytes((DATA / "format-1" / f"{name}.npz").read_bytes())
    tamper(path, change)

    with pytest.raises(BadFileError, match=message):
        load(path)


@pytest.mark.parametrize("name", ["pipe", "tdq", "network"])
@pytest.mark.filterwarnings("ignore:the policy learned on")
def test_no_header_value_makes_loading_or_playing_crash(name, tmp_path):
    random, path, refused = np.random.default_rng(0), tmp_path / "policy.npz", 0
    strange = [None, -1, 0, 7, 10**30, 1e308, "x", [], {}, [[1]], True]

    def scramble(header, arrays):
        holder = header
        while True:
            keys = list(holder) if isinstance(holder, dict) else range(len(holder))
            key = keys[random.integers(len(keys))]
            if not (isinstance(holder[key], dict | list) and holder[key] and random.random() < 0.7):
                break
            holder = holder[key]
        holder[key] = strange[random.integers(len(strange))]

    for _ in range(150):
        path.write_bytes((DATA / "format-1" / f"{name}.npz").read_bytes())
        tamper(path, scramble)
        try:
            policy = load(path)
        except BadFileError:
            refused += 1
            continue
        with contextlib.suppress(ValueError):
            soccer.play(policy, games=1, max_cycles=20)
    assert refused > 75


@pytest.mark.parametrize(
    "content", [b"", b"not a zip", (DATA / "format-1" / "tdq.npz").read_bytes()[:-30]], ids=len
)
def test_a_damaged_file(content, tmp_path):
    (tmp_path / "policy.npz").write_bytes(content)

    with pytest.raises(BadFileError, match=r"policy\.npz is damaged"):
        load(tmp_path / "policy.npz")


@pytest.mark.parametrize(
    ("name", "recorded"),
    [("pipe", "a9c556f488fe66dc"), ("tdq", "3743bfbc2f319792"), ("network", "004f1b81d17a9295")],
)
def test_policies_of_format_1_still_open_and_play_their_recorded_game(name, recorded):
    policy = load(DATA / "format-1" / f"{name}.npz")

    assert digest(soccer.record(policy, max_cycles=500, **PAPER)) == recorded
    with pytest.warns(UserWarning, match="learned on IndoorSoccer-v0, and this is IndoorSoccer-v1"):
        soccer.play(policy, games=1, max_cycles=1)


@both
def test_checkpoints_of_format_1_still_resume(learner):
    resumed = load(DATA / "format-1" / f"{learner.kind}.npz").learn(10)

    whole = learner(**SHORT, **PAPER).learn(35)
    assert same_games(soccer.play(resumed, **PAPER), soccer.play(whole, **PAPER))
