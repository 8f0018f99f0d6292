"""The dynamics, against recordings of the real server."""

import numpy as np
import pytest
from recordings import COLUMNS, FIELDS, agrees, inputs_of, recording
from scipy import stats

from indoor_soccer_env import robocup
from indoor_soccer_env.robocup import Command
from indoor_soccer_env.robocup.model.geometry import direction_of, unit


def test_the_trigonometry_is_as_close_as_it_says():
    angles = np.linspace(-180, 180, 2001)[1:]
    exact = np.column_stack([np.cos(np.radians(angles)), np.sin(np.radians(angles))])

    assert np.array([unit(angle - 720) for angle in angles]) == pytest.approx(exact, abs=1e-10)
    assert [direction_of(*point) for point in 3 * exact] == pytest.approx(angles, abs=1e-6)
    assert direction_of(0.0, 0.0) == direction_of(-0.0, -0.0) == 0


@pytest.mark.parametrize(
    "name", ["one_step_v16", "one_step_v19", "catch_v16", "catch_v19", "goal_posts_v19"]
)
def test_noise_free_cycles_match_the_server(name):
    table, server = recording(name), int(name[-2:])
    states, commands = inputs_of(table)
    tackles = commands["kind"] == Command.TACKLE
    if tackles.any():
        commands["kind"][tackles & (table["success"] == 0)] = Command.NONE

    tries = np.array(
        [agrees(robocup.transition(states, commands, server, seed=n), table) for n in range(300)]
    )

    assert tries[:, ~tackles].all()
    assert tries.any(axis=0).all()  # A tackle that succeeded did so by chance.


def test_tackles_succeed_as_often_as_on_the_server():
    table = recording("one_step_v19").query("cmd == 'tackle'")
    states, commands = inputs_of(table)
    missed = robocup.transition(states, np.zeros_like(commands))

    chances = np.mean(
        [robocup.transition(states, commands, seed=n) != missed for n in range(200)], 0
    )

    spread = np.sqrt(np.sum(chances * (1 - chances)))
    assert abs(chances.sum() - table["success"][abs(table["dir"]) < 180].sum()) < 3 * spread


def test_two_players_collide_and_kick_together_as_on_the_server():
    table = recording("two_players_v19")
    states, commands = (
        np.stack(pair, 1)
        for pair in zip(inputs_of(table, "a_"), inputs_of(table, "b_"), strict=True)
    )

    after = robocup.joint_transition(states, commands)

    assert agrees(after[:, 0], table, "a_").all()
    assert agrees(after[:, 1], table, "b_").all()


def test_stamina_runs_out_as_on_the_server():
    table = recording("stamina_v19")
    state, command, found = robocup.fresh_states(1), np.zeros(1, robocup.COMMAND), []
    for power in table["dash_power"]:
        found.append(state[0].tolist()[-4:])
        command[0] = Command.DASH, power, 0, 0, 0
        state = robocup.transition(state, command)

    errors = abs(np.array(found) - table[["stamina", "effort", "recovery", "capacity"]]).max()
    assert (errors <= [1e-6, 1e-6, 1e-6, 1.01]).all()


def test_noise_has_the_servers_distribution():
    chances = []
    for _, table in recording("noisy_repeats_v19").groupby("case"):
        states, commands = (np.repeat(array[:1], 20_000) for array in inputs_of(table))
        after = robocup.transition(states, commands, noise=True, seed=0)
        for column in COLUMNS:
            ours, theirs = after[FIELDS[column]], table[f"{column}_next"]
            if theirs.nunique() == 1:
                assert ours == pytest.approx(theirs.iloc[0], abs=1e-5)
            else:
                chances.append(stats.ks_2samp(ours.round(4), theirs.round(4)).pvalue)

    assert len(chances) > 40
    assert min(chances) > 0.05 / len(chances)


@pytest.mark.parametrize("noise", [False, True])
def test_expand_and_a_pitch_of_one_are_transition(noise):
    states, commands = inputs_of(recording("one_step_v19"))

    pairs = np.broadcast_arrays(states[:30, None], commands[:90])

    expanded = robocup.expand(states[:30], commands[:90], noise=noise, seed=1)
    assert np.array_equal(expanded, robocup.transition(*pairs, noise=noise, seed=1))
    alone = robocup.joint_transition(states[:, None], commands[:, None], noise=noise, seed=1)
    assert np.array_equal(alone[:, 0], robocup.transition(states, commands, noise=noise, seed=1))


def test_a_backward_dash_went_away_with_server_17():
    state, command = (
        robocup.fresh_states(()),
        np.array((Command.DASH, -np.inf, 0, 0, 0), robocup.COMMAND),
    )
    state["ball_x"] = 9

    old, new = (robocup.transition(state, command, server) for server in (16, 17))

    assert (old["player_x"], old["stamina"]) == pytest.approx((-0.6, 8000 - 200 + 45))
    assert (new["player_x"], new["stamina"]) == (0, 8000)


@pytest.mark.parametrize("call", [robocup.transition, robocup.expand, robocup.joint_transition])
@pytest.mark.parametrize(
    ("field", "value", "message"),
    [
        ("ball_vy", np.nan, "state 2 has ball_vy=NaN"),
        ("body", np.inf, "state 2 has body=inf"),
        ("kind", 8, "kind must be one of 0 NONE.*got 8"),
        ("kind", -1, "got -1"),
        ("power", np.nan, "power must be a number"),
    ],
)
def test_bad_values_are_named(call, field, value, message):
    states, commands = robocup.fresh_states(3), np.zeros(3, robocup.COMMAND)
    (states if field in states.dtype.names else commands)[field][2] = value

    with pytest.raises(ValueError, match=message):
        call(states, commands)


def test_bad_arrays_are_refused():
    states, commands = robocup.fresh_states(3), np.zeros(3, robocup.COMMAND)

    with pytest.raises(ValueError, match=r"same shape, got \(3,\) and \(2,\)"):
        robocup.transition(states, commands[:2])
    with pytest.raises(TypeError, match=r"robocup\.STATE, got float64"):
        robocup.transition(np.zeros((3, 13)), commands)
    with pytest.raises(ValueError, match="server must be an integer from 16 to 19"):
        robocup.transition(states, commands, server=15)
    assert robocup.transition(states[:0], commands[:0]).shape == (0,)
