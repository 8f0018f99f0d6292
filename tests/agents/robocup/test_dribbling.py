import json

import numpy as np
import pytest
from support import DATA, ROOT, command, python

from indoor_soccer_agents import load
from indoor_soccer_agents.robocup import Dribbler, score_dribbler
from indoor_soccer_agents.robocup.dribble.fvi import FittedValueIteration
from indoor_soccer_env import robocup
from indoor_soccer_env.robocup.dribbling import ACTIONS

SMALL = {"states": 300, "grow_to": 600, "growth": 200}


def test_a_backup_is_the_best_reward_plus_discounted_value_among_kept_balls():
    weights = np.array([[1.0, -2.0, 3.0, 0.5, 4.0, 0.0, 0.0]])
    policy = Dribbler([(weights, [2.0], "none")], 0.9, 0.0, False, 0)
    inputs = np.array([[0.5, 0.6, 0.4, -0.1, 0.3, 0.0, 0.25]], np.float32)
    state = robocup.fresh_states(1)
    names = ["ball_x", "ball_y", "ball_vx", "ball_vy", "player_vx", "player_vy"]
    state[names] = tuple(inputs[0, :6])
    after = robocup.expand(state, ACTIONS)[0]
    me, facing = after["player_x"] + 1j * after["player_y"], np.exp(1j * np.radians(after["body"]))
    ball = (after["ball_x"] + 1j * after["ball_y"] - me) / facing
    roll, run = ((after[f"{n}_vx"] + 1j * after[f"{n}_vy"]) / facing for n in ("ball", "player"))
    value = 2 + ball.real - 2 * ball.imag + 3 * roll.real + 0.5 * roll.imag + 4 * run.real
    worth = np.where(abs(ball) <= 1.085, (me * np.exp(-0.25j)).real + 0.9 * value, -np.inf)

    actions, values = policy.backups(inputs)

    assert (actions[0], values[0]) == (worth.argmax(), pytest.approx(worth.max(), abs=1e-5))


@pytest.mark.parametrize(
    ("name", "noise", "least"),
    # The paper's best are 82.41 and 74.24, and its hand-coded dribbler's 81.67.
    [("dribble", False, 88), ("dribble-noisy", True, 81), ("dribble-hand-coded", False, 81.67)],
)
def test_shipped_dribblers_beat_the_papers(name, noise, least):
    score = score_dribbler(load(name), 100, noise, seed=99)

    assert least < score.distance < 93
    assert score.lost <= 0.01


@pytest.mark.parametrize("noise", [False, True])
def test_it_learns(noise):
    settings = {"states": 1000, "grow_to": 3000, "growth": 500, "optimiser": "adam", "epochs": 20}
    learner = FittedValueIteration(0, noise=noise, iterations=12, mirror=True, **settings)
    before = score_dribbler(learner.policy, 30, noise).distance

    assert score_dribbler(learner.learn().policy, 30, noise).distance > max(50, before + 15)
    assert len(learner.batch) == 3000


def test_a_run_depends_on_its_seed_alone():
    whole = FittedValueIteration(1, 1, **SMALL).learn(3)
    parts = FittedValueIteration(1, 2, **SMALL).learn(1).learn(2)

    assert np.array_equal(whole.policy.parameters, parts.policy.parameters)
    assert type(whole.optimiser).__name__ == "Rprop"


def test_the_command_saves_a_policy_that_plays_without_torch(tmp_path):
    words = ["train", "dribble", "--set", "states=100", "--set", "iterations=1", "--json"]
    words += ["--set", "hidden=(8,)", "--out", out := tmp_path / "own.npz"]
    assert json.loads(command(*words).stdout)["distance"] > 0
    assert "exists" in command(*words, code=2).output
    assert "does not apply" in command("train", "dribble", "--team-size", 3, code=2).output
    assert "did you mean 'noise'" in command("train", "dribble", "--set", "nois=1", code=2).output

    code = f"import sys, indoor_soccer_agents as a; p = a.load({str(out)!r}); "
    assert (
        python(code + "print(p.predict([0.5] * 7)[0].shape, 'torch' in sys.modules)") == "() False"
    )


def test_the_experiment_runs_and_its_shipped_table_is_in_the_docs(tmp_path):
    small = "--iterations", 1, "--scale", 0.001, "--runs", 1, "--cores", 1
    assert "| growing |" in command("reproduce", "dribble", *small, "--out", tmp_path).stdout
    command("reproduce", "dribble", "--shipped", "--out", tmp_path)

    table = (tmp_path / "dribble.md").read_text()
    assert table in (ROOT / "docs" / "dribbling.md").read_text("utf-8")


def test_bad_observations_are_refused():
    policy = load(DATA / "format-1" / "dribbler.npz")

    with pytest.raises(ValueError, match="7 inputs"):
        policy.predict(np.zeros(14))
    with pytest.raises(ValueError, match="finite"):
        policy.predict(np.full(7, np.nan))
