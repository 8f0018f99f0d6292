"""``train team-ppo``, ``exploit`` and the demo."""

import json
import shlex
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import command

import indoor_soccer_env as soccer
from indoor_soccer_agents import TeamPPO, load
from indoor_soccer_agents.experiments.runs import read_scores

SMALL = ["--set", "players=16", "--set", "rollout=320", "--set", "hidden=(8,)"]


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_train_resumes_to_the_same_team_and_keeps_its_tests():
    load("pipe").save("rival.npz")
    words = ["train", "team-ppo", *SMALL, "--self-play", 0.5, "--opponent", "rival.npz"]
    words += ["--max-cycles", 100]

    whole = json.loads(command(*words, "--ticks", 1000, "--out", "whole.npz", "--json").stdout)
    command(*words, "--ticks", 500, "--out", "parts.npz")
    parts = command(*words, "--ticks", 1000, "--out", "parts.npz", "--resume", "--json")

    assert json.loads(parts.stdout) == whole | {"policy": "parts.npz"}
    assert np.array_equal(load("parts.npz").parameters(), load("whole.npz").parameters())
    assert load("parts.npz").command == load("whole.npz").command
    ticks = [score.ticks for score in read_scores("parts.csv") if score.opponent == "bro"]
    assert ticks == [*range(0, 500, 50), *range(500, 1001, 100)]
    refused = command(*words, "--out", "parts.npz", "--resume", "--seed", 1, code=2)
    assert "--resume needs the same options" in refused.output


def test_a_run_that_starts_from_another_records_both_commands_and_resumes():
    words = ["train", "team-ppo", *SMALL, "--max-cycles", 100]
    command(*words, "--ticks", 2, "--out", "first.npz")
    words += ["--team-size", 2, "--start", "first.npz", "--out", "second.npz"]

    command(*words, "--ticks", 1)
    Path("first.npz").unlink()
    command(*words, "--ticks", 2, "--resume")

    trained = load("second.npz")
    first, second = (shlex.split(line)[1:] for line in trained.command.split(" && "))
    command(*first, "--force")
    command(*second, "--out", "again.npz")
    assert np.array_equal(load("again.npz").parameters(), trained.parameters())


def test_train_takes_robocups_commands():
    game = ["--game", "robocup", "--team-size", 1, "--action-set", "commands", "--max-cycles", 20]

    command("train", "team-ppo", *SMALL, *game, "--ticks", 1, "--out", "team.npz")

    assert (load("team.npz").plays, load("team.npz").action_set) == ("RoboCup matches", "commands")


def test_a_diverging_run_ends_with_one_line():
    wild = ["--set", "learning_rate=1e30", "--set", "epochs=4", "--shaping", 1]

    result = command("train", "team-ppo", *wild, code=2)

    assert result.output.splitlines()[-1].startswith("Error: the loss became NaN or infinite")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["train", "team-ppo", "--magnify"], "--magnify does not apply to team-ppo"),
        (["train", "team-ppo", "--set", "lr=1"], "team-ppo has no setting 'lr'"),
        (["train", "team-ppo", "--out", "team.csv"], "cannot end in .csv"),
        (["train", "pipe", "--threads", 2], "--threads does not apply to pipe"),
        (["exploit", "bro", "--set", "gamma=2"], "gamma must be"),
        (["demo", "--learner", "team-ppo", "--games", 5], "--games does not apply to team-ppo"),
    ],
)
def test_bad_options_are_refused_before_any_work(words, message):
    assert message in command(*words, code=2).output
    assert not [path for path in Path().rglob("*") if path.is_file()]


def test_exploit_finds_the_weakness_of_standing_still():
    words = ["exploit", "idle", "--team-size", 3, "--ticks", 600_000, "--games", 4]

    result = json.loads(command(*words, "--out", "response.npz", "--json").stdout)

    assert result["margin"] == 5 * (sum(result["home_goals"]) - sum(result["away_goals"])) > 200
    assert result["ticks"] == load("response.npz").ticks >= 600_000


def test_exploit_plays_the_game_that_the_policy_learned_on():
    game = {"observation": "full", "action_set": "extended", "rules": soccer.PAPER_RULES}
    TeamPPO((2, 3), hidden=(), **game).save("team.npz")
    words = ["exploit", "team.npz", *SMALL, "--ticks", 1, "--games", 2, "--max-cycles", 50]

    output = command(*words, "--out", "old.npz")
    with pytest.warns(UserWarning, match="learned on IndoorSoccer-v0"):
        command(*words, "--game", "indoor", "--out", "new.npz")

    assert "at 3v2, after" in output.stdout
    assert {name: load("old.npz").options.keywords()[name] for name in game} == game
    assert load("new.npz").options.keywords()["rules"] == soccer.Rules()
    assert load("new.npz").observation == "full"


def test_the_demo_trains_a_team_against_chaser():
    result = command("demo", "--ticks", 3, "--team-size", 1)

    assert "chaser in 20 games" in result.stdout
    assert load("demo/team-ppo.npz").asked == 3
    with Image.open("demo/match.gif") as gif, Image.open("demo/learning-curve.png") as curve:
        assert gif.n_frames > 100
        assert curve.format == "PNG"
