"""United and the chasers. They share one file, so that one worker compiles them."""

import json
import runpy

import numpy as np
import pytest
from support import ROOT, command, same_games

from indoor_soccer_agents import load
from indoor_soccer_agents.robocup import Chasers, United, goals_per_shot
from indoor_soccer_agents.robocup.perception.world import WORLD
from indoor_soccer_agents.robocup.team_cycle import memory_size
from indoor_soccer_env import robocup


def test_united_beats_the_chasers_from_either_side_by_passing():
    home = robocup.play(United(), Chasers(), games=3, seed=1, statistics=True)
    away = robocup.play(Chasers(), United(), games=3, seed=1, threads=1)

    assert (home.home_goals - home.away_goals).mean() >= 5
    assert (away.away_goals - away.home_goals).mean() >= 5
    assert (home.statistics["home_passes"] > 3 * home.statistics["away_passes"]).all()
    assert same_games(away, robocup.play(Chasers(), United(), games=3, seed=1, threads=2))


def test_every_restart_is_taken_and_the_ball_is_never_dropped():
    env, team, modes = robocup.parallel_env(opponent=United()), United(), set()
    match = env.arena.batch.matches[0]
    for seed in range(4):
        seen, state = env.reset(seed=seed)[0], None
        while env.agents:
            commands, state = team.predict(np.array(list(seen.values())), state)
            seen = env.step_all(commands)[0]
            modes.add(robocup.Mode(match.mode).name)
            assert match.mode_time < 99

    assert {"KICK_OFF", "KICK_IN", "GOAL_KICK", "CORNER_KICK", "GOALIE_HOLDS"} <= modes


def test_the_ordinary_loop_plays_the_compiled_match():
    options = {"team_size": (5, 4), "max_cycles": 400}
    game = robocup.record(United(), Chasers(), seed=3, **options)
    env, team = robocup.parallel_env(opponent=Chasers(), **options), United()
    seen, _ = env.reset(seed=game.seed)
    while env.agents:
        actions = team.act(seen)
        assert actions["home_1"] in env.action_space("home_1")
        seen = env.step(actions)[0]

    assert env.state()[:2].tolist() == game.ball[-1, :2].tolist()
    with pytest.raises(ValueError, match="a row for each"):
        team.act({"home_1": seen["home_1"]})


def test_with_vision_a_player_knows_where_it_and_the_ball_are():
    env = robocup.parallel_env(opponent=United(), observation="vision")
    env.reset(seed=0)
    memory, found = env.arena.batch.memory[0, 1].reshape(11, memory_size(1, True)), []
    for _ in range(600):
        truth = -env.state()  # Away's frame, before the step in which it decides
        env.step_all(np.zeros(11, robocup.COMMAND))
        world = memory[3, : WORLD.itemsize].view(WORLD)[0]
        me, ball = truth[4 + 5 * 14 :][:2], truth[:2]
        own = np.hypot(*(me - (world.player_x, world.player_y)))
        found.append(
            [own, np.hypot(*(ball - (world.ball_x, world.ball_y))) / np.hypot(*(ball - me))]
        )

    assert (np.median(found, axis=0) < (0.1, 0.05)).all()
    assert env.arena.batch.matches["goals"][0, 1] > 0


def test_the_old_goalie_suffers_under_the_new_rules():
    old, new = United(goalie="old"), United()
    before, after = (goals_per_shot(old, 1000, server) for server in (16, 19))

    assert after > 1.8 * before
    assert goals_per_shot(new, 1000) < 0.4 * after


def test_the_example_replaces_behaviours(monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["", "--games", "1", "--cycles", "100"])

    runpy.run_path(str(ROOT / "examples" / "own_behaviour.py"))

    assert "mine 0 : 0 chasers" in capsys.readouterr().out


def test_a_behaviour_can_be_replaced_in_plain_python():
    calls = []

    def keep_goal(world, command):
        calls.append(int(world.number))
        command.kind, command.direction = robocup.Command.TURN, 30

    team = United(replace={"keep_goal": keep_goal})
    game = robocup.record(team, Chasers(), team_size=2, max_cycles=60)

    assert set(calls) == {0}
    assert np.count_nonzero(game.actions[:, 0, 2] == 30) >= len(calls) > 10
    assert team.fingerprint() is None
    with pytest.raises(ValueError, match=r"'shoot'.*got 'shot'"):
        United(replace={"shot": keep_goal})


def test_the_commands_work_on_robocup_teams(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    game = "--game", "robocup", "--max-cycles", 300, "--json"
    held = command("tournament", "united", "united(passing=False)", "--games", 4, *game)
    gate = command("compare", "united", "united", "--opponent", "chasers", "--games", 10, *game)
    played = command("play", "united", "chasers", "--games", 1, "--replay", "one.npz", *game)

    ratings = json.loads(held.stdout)["tournaments"][0]["ratings"]
    assert {row["entrant"] for row in ratings} == {"united", "united(passing=False)", "chasers"}
    assert json.loads(gate.stdout)["overall"]["difference"] == 0
    assert "--game robocup" in command("outliers").stdout
    shown = json.loads(command("replay", "one.npz", "--arrays", "seen.npz", "--json").stdout)
    assert (shown["seed"], shown["reproduces"]) == (json.loads(played.stdout)["seeds"][0], True)
    assert "RoboCup" in command("play", "united", "bro", code=2).output
    assert "RoboCup" in command("play", "bro", "united", *game, code=2).output
    assert load("united(goalie='old')").fingerprint() != load("united").fingerprint()
