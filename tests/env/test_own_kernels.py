"""Users' kernels play as their code stands now, and cannot corrupt a game."""

import sys
import types

import numba
import numpy as np
import pytest
from support import python

import indoor_soccer_env as soccer
from indoor_soccer_env import robocup
from indoor_soccer_env.jit import kernel

SHIFT, TABLE, settings = 0, np.zeros(1), types.ModuleType("settings")


@kernel
def helper():
    return SHIFT


@numba.njit
def jitted_helper():
    return TABLE[0]


settings.extra, settings.helper = 0, helper


@kernel
def summed(parameters, sheet, count, greedy):
    for player in range(count):
        sheet.actions[0, player] = settings.helper() + jitted_helper() + settings.extra


def bot(choose, **attributes):
    return type("Bot", (soccer.Policy,), {"choose": choose, **attributes})()


def first_actions(policy):
    """Return what a policy does in a game, and through predict."""
    return soccer.record(policy, max_cycles=1).actions[0, 0], policy.predict(np.zeros(14))[0]


def test_a_sweep_over_globals_and_helpers_plays_each_value(monkeypatch):
    assert first_actions(bot(summed)) == (0, 0)
    monkeypatch.setattr(sys.modules[__name__], "SHIFT", 1)
    assert first_actions(bot(summed)) == (1, 1)
    monkeypatch.setattr(settings, "extra", 1)
    assert first_actions(bot(summed)) == (2, 2)
    monkeypatch.setattr(sys.modules[__name__], "TABLE", np.ones(1))
    assert first_actions(bot(summed)) == (3, 3)


def constant(value):
    def choose(parameters, sheet, count, greedy):
        sheet.actions[0, :count] = value

    return choose


def test_each_closure_plays_its_own_value():
    assert [first_actions(bot(constant(value))) for value in (1, 2)] == [(1, 1), (2, 2)]


def test_a_new_process_never_plays_an_earlier_ones_kernel(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import os, indoor_soccer_env as soccer\n"
        "ACTION = int(os.environ['ACTION'])\n"
        "def choose(parameters, sheet, count, greedy):\n"
        "    sheet.actions[0, :count] = ACTION\n"
        "class Bot(soccer.Policy):\n"
        "    choose = choose\n"
    )
    code = "import mine; print(mine.Bot().predict([0] * 14)[0])"

    assert [python(code, cwd=tmp_path, ACTION=value) for value in "12"] == ["1", "2"]


@kernel
def told(parameters, sheet, count, greedy):
    if parameters[0] == -2:
        raise ValueError("my bot is broken")
    if parameters[0] == -3:
        sheet.memory[0, 0] = 1
    for player in range(count * (parameters[0] != -4)):
        sheet.actions[0, player] = parameters[0]


def telling(value, **attributes):
    return bot(told, parameters=lambda self: np.array([value], float), **attributes)


def test_parameters_of_any_type_play_alike_everywhere():
    assert first_actions(telling(2)) == (2, 2)


@pytest.mark.parametrize(
    ("value", "error", "message"),
    [
        *((value, ValueError, "an action of its action set") for value in (4, 200, -1, -4, np.nan)),
        (-2, ValueError, "my bot is broken"),
        (-3, IndexError, "out of bounds"),
    ],
)
def test_a_kernels_fault_ends_the_call(value, error, message):
    roomy = telling(0, memory_size=3)  # Another policy's memory must not hide the fault.
    for call in (
        lambda policy: soccer.play(policy, roomy, games=30, threads=2, max_cycles=2),
        lambda policy: soccer.record(roomy, policy, max_cycles=2),
        lambda policy: policy.predict(np.zeros(14)),
    ):
        with pytest.raises(error, match=message):
            call(telling(value))


def test_decide_refuses_a_memory_that_it_cannot_hold():
    rows, draws = np.zeros((3, 14)), np.zeros(3)

    with pytest.raises(ValueError, match=r"memory must be .* \(3, 0\)"):
        soccer.Chaser().decide(rows, draws, np.zeros((3, 500), np.float32), False)
    with pytest.raises(ValueError, match="one draw"):
        soccer.Chaser().decide(rows, draws[:2], np.zeros((3, 0), np.float32), False)


@kernel
def order_all(parameters, memory, scratch, rows, commands, stream):
    for command in commands:
        command.kind, command.power = parameters[0], 100
    if parameters[0] == 0:
        memory[0] = 1


class Ordered(robocup.Team):
    def __init__(self, kind):
        super().__init__()
        self.parameters = lambda: [kind]

    def chooser(self, vision):
        return order_all


@pytest.mark.parametrize(("kind", "error"), [(9, ValueError), (0, IndexError)])
def test_a_teams_kernel_is_checked_too(kind, error):
    seen = robocup.parallel_env(team_size=1).reset()[0]["home_0"]

    assert robocup.record(Ordered(1), "random", max_cycles=1).actions[0, 0, :2].tolist() == [1, 100]
    with pytest.raises(error):
        robocup.play(Ordered(kind), "random", games=1, max_cycles=2)
    with pytest.raises(error):
        Ordered(kind).predict(seen)


@kernel
def _use_scratch(parameters, memory, scratch, observations, commands, stream):
    scratch[99] = 7
    commands[0].kind, commands[0].direction = 2, scratch[99]


def test_a_team_that_replaces_another_gets_its_scratch_space():
    class Spacious(robocup.Team):
        scratch_size = 100

        def chooser(self, vision):
            return _use_scratch

    batch = robocup.BatchEnv(team_size=1, action_set="discrete", opponent="random")
    batch.reset(seed=0)
    batch.set_opponent(Spacious())
    batch.reset(seed=0)
    batch.step([[0]])

    assert batch.last_actions()["direction"][0, 1] == 7
