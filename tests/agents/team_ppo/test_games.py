"""TeamPPO in this project's games: as a learner, as a policy and as a file."""

import contextlib
import copy
import gc
import json
import pickle
import tracemalloc

import gymnasium
import numpy as np
import pytest
from support import python

import indoor_soccer_env as soccer
from indoor_soccer_agents import TeamPPO, load
from indoor_soccer_agents.learners.pool import Pool, Roster, mixture
from indoor_soccer_agents.learners.team_ppo.fields.matches import CommandActions, Matches
from indoor_soccer_env import robocup
from indoor_soccer_env.common.archive import BadFileError

SMALL = {"seed": 1, "players": 24, "rollout": 480, "hidden": (16,), "max_cycles": 70}
LEAGUE = {"opponent": ["bro", "chaser@0.5"], "self_play": 0.6, "ramp": 3000}
LEAGUE |= {"snapshots": 2, "pool_every": 200, "team_size": 2, "scenario": "random_starts"}


def same(first, second):
    (header, arrays), (other_header, others) = first.contents(), second.contents()
    is_level = all(np.array_equal(array, others[name]) for name, array in arrays.items())
    return is_level and json.dumps(header) == json.dumps(other_header)


def test_it_learns_to_beat_bro_and_its_file_plays_the_same_games(tmp_path):
    team = TeamPPO(team_size=3, opponent="bro", seed=0, hidden=(64, 64))
    series = {"team_size": 3, "games": 4}

    assert team.learn(ticks=600_000) is team

    goals = soccer.play(team, "bro", **series)
    assert goals.per_20_games[0] - goals.per_20_games[1] > 300  # bro v bro is level.
    assert (team.asked, team.steps) == (600_000, 3 * team.ticks)
    team.save(tmp_path / "team.npz")
    team.network().save(tmp_path / "network.npz")
    for name in "team.npz", "network.npz":
        again = soccer.play(load(tmp_path / name), "bro", **series)
        assert again.home_goals.tolist() == goals.home_goals.tolist()


@pytest.mark.parametrize(
    "arguments",
    [
        {},
        LEAGUE | {"threads": 2, "critic": "central"},
        {"team_size": 3, "learners": [0, 2], "teammates": "chaser", "total_ticks": 4000},
        {"game": "robocup", "team_size": 2, "opponent": "chasers", "shaping": 1},
        {"game": "robocup", "team_size": 1, "action_set": "commands", "self_play": 0.5},
    ],
    ids=["plain", "league", "teammates", "robocup", "commands"],
)
def test_a_resumed_run_is_the_same_run(arguments, tmp_path):
    whole = TeamPPO(**SMALL | arguments).learn(4000)
    TeamPPO(**SMALL | arguments).learn(700).learn(1600).save(tmp_path / "part.npz")

    resumed = load(tmp_path / "part.npz")

    assert not same(resumed, whole)
    assert same(resumed.learn(1700), whole)


def test_a_saved_team_acts_alike_on_a_cpu_without_wide_vectors(tmp_path):
    TeamPPO(env=gymnasium.make("Pendulum-v1"), rollout=64).learn(1).save(tmp_path / "numbers.npz")
    TeamPPO(**SMALL | {"shaping": 1}).learn(1000).save(tmp_path / "choices.npz")
    code = """
import numpy as np, indoor_soccer_env as soccer
from indoor_soccer_agents import load
numbers, random = load("numbers.npz"), np.random.default_rng(0)
numbers.generator = random
found = numbers.predict(random.normal(size=(9, 3)))[0].tobytes().hex()
found += str(soccer.record(load("choices.npz"), max_cycles=40).actions.tolist())
"""

    there = python(f"{code}print(found)", tmp_path, NUMBA_DISABLE_JIT="1", NUMBA_CPU_FEATURES="")

    with contextlib.chdir(tmp_path):
        exec(code, here := {})
    assert there == here["found"]


def test_memory_does_not_grow_over_a_run():
    team = TeamPPO(**SMALL | LEAGUE).learn(5000)

    tracemalloc.start()
    sizes = []
    for _ in range(2):
        team.learn(20_000)
        gc.collect()
        sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()

    # Python's own caches vary by 50 KB. Keeping the 100 snapshots in between would take 400 KB.
    assert sizes[1] - sizes[0] < 150_000


def test_it_learns_to_dribble_in_robocup():
    team, returns = TeamPPO(game="dribble", seed=0, learning_rate=0.0035, gae_lambda=0.9), []

    team.learn(600_000, callback=lambda team: returns.append(team.report.episode_return))

    assert returns[0] < 0.1 < 10 < np.nanmean(returns[-10:])  # Metres


def test_ctrl_c_takes_back_the_update_in_progress():
    class Interrupting:
        calls = 0

        def predict(self, observation, **_):
            self.calls += 1
            if self.calls == 50:
                raise KeyboardInterrupt
            return np.zeros(len(observation), int), None

    team, patient = TeamPPO(opponent=Interrupting(), **SMALL), Interrupting()
    patient.calls = 50
    with pytest.raises(KeyboardInterrupt):
        team.learn(2000)

    assert team.ticks == 960
    assert same(team.learn(2000 - 960), TeamPPO(opponent=patient, **SMALL).learn(2000))


def test_a_callback_can_stop_it_and_copies_go_on_alone():
    team = TeamPPO(**SMALL).learn(10_000, callback=lambda team: team.ticks < 1000)

    twins = copy.deepcopy(team), pickle.loads(pickle.dumps(team))

    assert team.ticks == 1440
    team.learn(500)
    assert all(twin.ticks == 1440 and same(twin.learn(500), team) for twin in twins)


def test_a_diverging_loss_leaves_the_learner_as_it_was():
    arguments = SMALL | {"learning_rate": 1e30, "epochs": 4, "hidden": (16, 16), "shaping": 1}
    team = TeamPPO(**arguments)

    with pytest.raises(FloatingPointError, match="the loss became NaN"):
        team.learn(1000)

    assert same(team, TeamPPO(**arguments))


def test_it_starts_from_a_team_of_another_size():
    arguments = SMALL | {"observation": "full_padded", "shaping": 1}
    small = TeamPPO(2, **arguments).learn(2000)
    seen = soccer.BatchEnv(20, team_size=5, observation="full_padded").reset(seed=0)[0]

    # Learning nothing, it still measures the inputs of the players who were missing at 2v2.
    large = TeamPPO(5, start=small, **arguments | {"learning_rate": 0})

    assert np.array_equal(large.parameters(), small.parameters())
    assert large.ticks == 0
    weights = large.learn(100).actor().perceptron.layers[0][0]
    is_new = ~small.actor().perceptron.layers[0][0].any(axis=0) & np.ptp(seen, (0, 1)).astype(bool)
    assert is_new.sum() > 5
    assert not weights[:, is_new].any()
    with pytest.raises(ValueError, match="start has full_padded inputs"):
        TeamPPO(5, start=small, **SMALL)


def test_a_file_names_no_opponent_that_would_run_code(tmp_path):
    name = "indoor_soccer_env:Chaser"
    TeamPPO(opponent=name, **SMALL).learn(500).save(tmp_path / "team.npz")
    team = load(tmp_path / "team.npz")

    with pytest.raises(ValueError, match="pass opponent="):
        team.learn(500)

    assert same(team.learn(500, opponent=name), TeamPPO(opponent=name, **SMALL).learn(1000))


def test_a_file_with_other_arrays_is_refused(tmp_path):
    team = TeamPPO(**SMALL)
    team._ppo.moments = np.zeros(3, np.float32)
    team.save(tmp_path / "team.npz")

    with pytest.raises(BadFileError, match="moments"):
        load(tmp_path / "team.npz")


def test_it_plays_only_where_its_inputs_mean_the_same():
    team = TeamPPO(3, observation="full")

    with pytest.raises(ValueError, match="team_size"):
        soccer.play(team, team_size=2)
    with pytest.raises(ValueError, match="not RoboCup"):
        robocup.play(team, "random")


def test_commands_take_the_parameters_of_their_own_kind():
    # The numbers are dash's two, turn's, kick's two, tackle's, catch's, and the neck's.
    numbers = [0, 0.5, -0.5, 2, -1, 0.25, 0.1, 0.05]
    rows = np.float32([[kind, 3, *numbers] for kind in range(6)])

    commands = CommandActions(looks=True).decode(rows)

    assert commands["kind"].tolist() == list(range(6))
    assert commands["power"].tolist() == [0, 50, 0, 100, 0, 0]
    assert commands["direction"] == pytest.approx([0, 90, -90, -180, 45, 18])
    assert (*set(commands["neck_turn"]), *set(commands["view"])) == pytest.approx((9, 3))


def test_a_team_that_gives_commands_plays_each_game_alike_in_any_batch():
    team = TeamPPO(1, 0, game="robocup", action_set="commands")
    batches = [robocup.BatchEnv(count, team_size=1, opponent=team) for count in (1, 9)]

    for batch in batches:
        batch.reset(seed=5)
        for _ in range(20):
            batch.step({"kind": np.zeros((batch.num_matches, 1), int)})

    assert np.array_equal(batches[0].state()[0], batches[1].state()[0])
    assert len(np.unique(batches[1].last_actions()[:, 1])) > 5


def test_saved_continuous_actions_are_normal():
    team = TeamPPO(1, 0, game="robocup", action_set="commands")
    seen = robocup.BatchEnv(1, team_size=1).reset(seed=0)[0][0, 0]

    commands = team.predict(np.tile(seen, (30_000, 1)))[0]

    # The first deviation is e to the −1/2 of 180°, and half of a normal lies within 0.6745 of it.
    turns = commands["direction"][commands["kind"] == robocup.Command.TURN]
    assert len(turns) == pytest.approx(30_000 / len(robocup.Command), rel=0.05)
    assert np.quantile(turns, [0.25, 0.5, 0.75]) == pytest.approx([-73.6, 0, 73.6], abs=6)


def test_in_self_play_both_sides_learn_and_snapshots_join_the_pool():
    team = TeamPPO(**SMALL | {"self_play": 1.0, "pool_every": 300, "snapshots": 3}).learn(3000)

    # 12 players meet the pool, and 12 meet each other in 6 matches.
    assert team.steps / team.ticks == 24 / 18
    weights = [entry.weight for entry in team._league.pool.entries(team.ticks)]
    assert (weights[0], len(weights)) == (0, 4)


def test_the_pool_favours_those_it_does_worst_against():
    pool = Pool(["bro", "idle", "chaser"], focus=2)
    batch = soccer.BatchEnv(1, opponent=mixture(pool.entries(0)))

    Roster(batch, pool.entries(0)).record(np.repeat([0, 2], 4), np.repeat([3, -1], 4))

    # With one imagined draw each, its shares of the points are 0.9, 0.5 and 0.1.
    weights = [entry.weight for entry in pool.entries(0)]
    assert weights == pytest.approx(np.array([0.2, 0.6, 1.0]) ** 2 / 1.4)


def test_results_reach_the_rival_that_played():
    arguments = {"opponent": ["idle", "chaser"], "max_cycles": 500, "focus": 0}
    team = TeamPPO(**SMALL | arguments | {"learning_rate": 0, "rollout": 4800, "pool_every": 9000})

    idle, chaser = team.learn(40_000)._league.pool.named

    assert min(idle.episodes, chaser.episodes) > 5
    assert idle.score >= 0.45 > 0.15 > chaser.score


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"hiden": (8,)}, "did you mean 'hidden'"),
        ({"hidden": 64}, "hidden must be a tuple"),
        ({"hidden": (4096,) * 8}, "needs a file of over"),
        ({"rollout": 10**9}, "over the limit"),
        ({"players": 10**9}, "over the limit"),
        ({"gamma": 2}, "gamma must be"),
        ({"learning_rate": float("nan")}, "learning_rate must be"),
        ({"critic": "mappo"}, "critic must be one of"),
        ({"opponent": "nobody"}, "is not a file"),
        ({"opponent": []}, "a mixture needs"),
        ({"opponent": "chasers"}, "not indoor"),
        ({"team_size": (3, 1), "self_play": 0.5}, "two sides of one size"),
        ({"team_size": 3, "learners": [0]}, "needs teammates="),
        ({"game": "chess"}, "game must be one of"),
    ],
)
def test_bad_arguments_are_refused_at_once(arguments, message):
    with pytest.raises((TypeError, ValueError, FileNotFoundError), match=message):
        TeamPPO(**arguments)


def test_it_refuses_to_learn_past_the_end_of_its_schedule():
    with pytest.raises(ValueError, match="total_ticks=1,000"):
        TeamPPO(total_ticks=1000).learn(1001)


@pytest.mark.parametrize(
    "arguments",
    [LEAGUE, {"game": "robocup", "team_size": 2, "opponent": "chasers", "shaping": 1}],
    ids=["indoor", "robocup"],
)
def test_compiled_rollouts_are_those_that_python_steps(arguments, monkeypatch):
    arguments = SMALL | arguments | {"max_cycles": 150}
    compiled = TeamPPO(**arguments).learn(8000)
    assert all(field._kernels for field in compiled._league.fields)

    monkeypatch.setattr(Matches, "play_compiled", lambda *_: False)

    assert same(TeamPPO(**arguments).learn(8000), compiled)


def test_a_start_from_a_smaller_team_matches_the_full_inputs_by_name():
    game = {"observation": "full", **SMALL}
    small = TeamPPO(2, **game).learn(2000, progress=False)
    names = [soccer.BatchEnv(team_size=n, observation="full").input_names for n in (2, 4)]

    large = TeamPPO(4, start=small, **game)

    (before, *_), (after, *_) = (team.network().layers[0] for team in (small, large))
    shared = [names[1].index(name) for name in names[0]]
    np.testing.assert_array_equal(after[:, shared], before)
    assert before.any()
    assert not np.delete(after, shared, axis=1).any()
