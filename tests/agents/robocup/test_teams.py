"""United and the chasers. They share one file, so that one worker compiles them."""

import json
import re
import runpy

import numpy as np
import pytest
from support import ROOT, command, digest, same_games

import indoor_soccer_env as soccer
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
    match = env.arena.matches[0]
    for seed in range(4):
        seen, state = env.reset(seed=seed)[0], None
        while env.agents:
            commands, state = team.predict(np.array(list(seen.values())), state)
            seen = env.step_all(commands)[0]
            modes.add(robocup.Mode(match.mode).name)
            assert match.mode_time < 99

    assert {"KICK_OFF", "KICK_IN", "GOAL_KICK", "CORNER_KICK", "GOALIE_HOLDS"} <= modes


@pytest.mark.parametrize("observation", ["state", "vision"])
def test_united_takes_its_places_while_the_clock_stands(observation):
    start = {"ball": (52, 5), "ball_velocity": (2, 0), "players": {"home_1": (40, 20, 90)}}
    options = {"team_size": 3, "max_cycles": 20, "stoppages": True, "observation": observation}

    game = robocup.record(United(), Chasers(), start=start, **options)

    assert game.players[52, 1, :3] == pytest.approx([-10, 0, 1], abs=0.1)


@pytest.mark.parametrize("end_on_goal", [False, True])
def test_equal_teams_score_equally_often(end_on_goal):
    options = {"team_size": 1, "max_cycles": 600, "end_on_goal": end_on_goal}

    results = robocup.play(Chasers(), Chasers(), games=1000, **options)

    home, away = results.home_goals.sum(), results.away_goals.sum()
    assert home > 50
    assert abs(home - away) < 3 * np.sqrt(home + away)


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
    memory, found = (
        env.arena.arrays["memory"][0, 1].view(np.uint8).reshape(11, memory_size(1, True)),
        [],
    )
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
    assert env.arena.matches["goals"][0, 1] > 0


def test_the_old_goalie_suffers_under_the_new_rules():
    old, new = United(goalie="old"), United()
    before, after = (goals_per_shot(old, 1000, server) for server in (16, 19))

    assert after > 1.8 * before
    assert goals_per_shot(new, 1000) < 0.4 * after


def test_the_example_replaces_behaviours(monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["", "--games", "1", "--cycles", "3000"])

    teams = runpy.run_path(str(ROOT / "examples" / "own_behaviour.py"))["teams"]

    assert re.search(r"mine [1-9]\d* : 0 chasers", capsys.readouterr().out)
    assert (
        len({digest(robocup.record(one, Chasers(), max_cycles=200)) for one in teams.values()}) == 2
    )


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


@pytest.mark.parametrize(
    ("home", "away", "options", "recorded"),
    [
        ("united", "chasers", {"max_cycles": 3000}, "d0f8eb0253631f97"),
        (
            "united",
            "united",
            {"team_size": (5, 4), "server": 16, "max_cycles": 2000},
            "67de17338823d12d",
        ),
        (
            "chasers",
            "united",
            {"team_size": 1, "noise": False, "end_on_goal": True},
            "902a117ca37e6688",
        ),
        (
            "united",
            "chasers",
            {"observation": "vision", "team_size": (7, 4), "max_cycles": 600},
            "9edec33b0db1df21",
        ),
    ],
)
def test_recorded_matches_pin_this_version(home, away, options, recorded):
    assert digest(robocup.record(load(home), load(away), seed=2023, **options)) == recorded


def test_a_learner_inside_united_can_play_uniteds_match():
    options = {"team_size": 4, "max_cycles": 300}
    game = robocup.record(United(), Chasers(), **options)
    env = robocup.parallel_env(opponent=Chasers(), teammates=United(), learners=[1], **options)
    env.reset(seed=game.seed)
    for kind, power, direction, *_ in game.actions[:, 1]:
        env.step({"home_1": {"kind": int(kind), "power": power, "direction": direction}})

    assert env.possible_agents == ["home_1"]
    assert env.state()[:2].tolist() == game.ball[-1, :2].tolist()


def test_teams_can_be_graded_mixed_and_replaced():
    still = np.zeros((300, 2), robocup.COMMAND)
    batch = robocup.BatchEnv(300, team_size=2, opponent=load("united@0.3"))
    batch.reset(seed=0)
    batch.step(still)
    seen = robocup.BatchEnv(300, team_size=2).reset(seed=0)[0][:, 2:]
    own = United().predict(seen.reshape(600, -1))[0].reshape(300, 2)
    slipped = batch.last_actions()[:, 2:][["kind", "power"]] != own[["kind", "power"]]

    assert 0.2 < slipped.mean() < 0.35  # A slip may also hit on the same kind and power.
    batch.set_opponent(soccer.Mixture([Chasers(), "random"], [3, 1]))
    batch.reset()
    assert batch.arena.seats.playing[:, 1].mean() == pytest.approx(0.25, abs=0.08)
    seen = robocup.parallel_env(opponent="random").reset()[0]
    assert load("united@1").act(seen)["home_3"] in batch.single_action_space


def test_united_scores_freely_without_opponents():
    results = robocup.play(United(), team_size=(3, 0), games=2, max_cycles=1000, statistics=True)

    assert results.home_goals.min() >= 5
    assert results.statistics["away_running"].tolist() == [0, 0]


def test_sb3_trains_a_robocup_team_from_the_command_line(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    game = "--game", "robocup", "--team-size", 2, "--max-cycles", 50

    command(
        "train",
        "a2c",
        *game,
        "--ticks",
        100,
        "--matches",
        2,
        "--self-play",
        0.5,
        "--out",
        "team.npz",
    )

    assert load("team.npz").options.environment == "RoboCup-v1"
    assert "in 2 games" in command("play", "team.npz", "team.zip", *game, "--games", 2).output
    assert "does not apply" in command("train", "pipe", *game, code=2).output
