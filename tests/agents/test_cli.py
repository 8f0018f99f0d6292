import json
import os
import shlex
import shutil
import sys
import types

import numpy as np
import pytest
from PIL import Image
from support import command

import indoor_soccer_env as soccer
from indoor_soccer_agents import PIPE, load
from indoor_soccer_agents.cli import main
from indoor_soccer_agents.loading import ZOO


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", main.commands)
def test_help_has_an_example_and_json(name):
    text = command(name, "--help").output

    assert f"Example: indoor-soccer {name}" in text
    assert "--json" in text


def test_play_reports_what_the_library_gives():
    expected = soccer.play(load("champion", 3), "chaser", team_size=(3, 1), games=3, seed=4)
    words = ["play", "champion", "chaser", "--team-size", "3v1", "--games", 3, "--seed", 4]

    assert json.loads(command(*words, "--json").stdout).items() >= expected.summary().items()
    assert (
        f"champion {expected.home_goals.sum()} : {expected.away_goals.sum()} chaser in 3 games"
        in command(*words).output
    )


def test_play_and_replay_write_their_files(tmp_path):
    played = command(
        "play", "chaser", "bro", "--max-cycles", 300, "--show", 2, "--replay", "r.npz", "--json"
    )
    outputs = [
        "--gif",
        "r.gif",
        "--ticks",
        8,
        "--html",
        "r.html",
        "--heat-map",
        "r.png",
        "--arrays",
        "a.npz",
    ]

    described = json.loads(command("replay", "r.npz", *outputs, "--json").stdout)

    assert described["seed"] == json.loads(played.stdout)["seeds"][2]
    assert described["reproduces"]
    assert np.load("a.npz")["observations"].shape == (300, 2, 14)
    assert {file.name for file in tmp_path.iterdir()} == {
        "r.npz",
        "r.gif",
        "r.html",
        "r.png",
        "a.npz",
    }


@pytest.mark.parametrize("words", [["idle", "bro", "--watch"], ["keyboard", "champion"]])
def test_windows(words):
    assert "0 : 0" in command("play", *words, "--max-cycles", 3).output


@pytest.mark.parametrize(
    "words",
    [["play", "bro", "bro", "--gif"], ["train", "pipe", "--out"], ["train", "ppo", "--out"]],
)
def test_an_existing_file_is_not_replaced(words, tmp_path):
    (tmp_path / "precious").write_text("results")

    assert "--force" in command(*words, "precious", code=2).output
    assert (tmp_path / "precious").read_text() == "results"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["play", "bro", "nobody"], "'nobody' is not a file"),
        (["play", "bro", "bro", "--team-size", 12], "from 1 to 11"),
        (["play", "bro", "chaser@2"], "randomness must be"),
        (["train", "tdq", "--set", "gamma=0.9"], "no setting 'gamma'; it has discount"),
        (["train", "ppo", "--set", "discount=0.9"], "no setting 'discount'"),
        (["replay", "absent.npz"], "No such file"),
    ],
)
def test_errors_are_one_line(words, message):
    output = command(*words, code=2).output

    assert message in output
    assert output.count("\n") == 1


def test_training_resumes_and_the_stored_command_makes_the_same_policy():
    words = [
        "train",
        "pipe",
        "--team-size",
        2,
        "--seed",
        5,
        "--set",
        "population_size=4",
        "--out",
        "p.npz",
    ]
    command(*words, "--games", 10)
    command(*words, "--games", 30, "--resume")
    command(*shlex.split(load("p.npz").command)[1:], "--out", "again.npz")

    expected = PIPE(2, 5, population_size=4).learn(30)
    assert load("p.npz").history == load("again.npz").history == expected.history
    assert "same options" in command(*words, "--opponent", "idle", "--resume", code=2).output


def test_training_a_baseline_leaves_the_policy_the_model_the_tests_and_logs(tmp_path):
    command(
        "train",
        "a2c",
        "--ticks",
        5000,
        "--opponent",
        "chaser@0.5",
        "--opponent",
        "tdq",
        "--self-play",
        0.2,
    )

    stem = tmp_path / "runs" / "a2c-1v1-seed0"
    assert load(f"{stem}.npz").kind == "network"
    assert load(f"{stem}.zip").num_timesteps == 5000
    assert "a2c,1,0,5000,chaser,20," in stem.with_suffix(".csv").read_text()
    assert b"test/bro_goals_for" in next(tmp_path.rglob("events.out.*")).read_bytes()


def test_demo_leaves_a_gif_a_curve_and_a_policy_and_never_replaces_them(tmp_path):
    (tmp_path / "demo").mkdir()

    result = json.loads(command("demo", "--games", 20, "--team-size", 1, "--json").stdout)

    assert load("demo-2/pipe.npz").formulas() == result["programs"]
    with Image.open(result["gif"]) as gif, Image.open(result["curve"]) as curve:
        assert (gif.n_frames > 400, curve.format) == (True, "PNG")


def test_a_smaller_budget_leaves_the_stored_command_true():
    for games in (3, 1):
        command("train", "pipe", "--games", games, "--resume", "--out", "p.npz")

    assert load("p.npz").command == "indoor-soccer train pipe --games 3 --seed 0"


def test_the_stored_command_names_only_the_policy_that_training_started_from():
    small = ["train", "a2c", "--ticks", 50, "--matches", 2]
    command(*small, "--out", "warm.npz")
    command(*small, "--start", "warm.zip", "--out", "true.npz")
    shutil.copy(ZOO / "ppo-1.npz", "warm.npz")
    command(*small, "--start", "warm.zip", "--out", "other.npz")
    np.savez("warm.npz", unrelated=np.zeros(1))
    command(*small, "--start", "warm.zip", "--out", "unrelated.npz")

    chained = ["&&" in load(f"{name}.npz").command for name in ("true", "other", "unrelated")]
    assert chained == [True, False, False]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("play bro bro --games 9999999 --show 9999999 --gif a.gif", "from 0 to 9,999,998"),
        ("play bro bro --max-cycles 2000000000 --replay a.npz", "of a recording"),
        ("train pipe --games 99999999 --out file/a.npz", "file"),
        ("train ppo --ticks 9999999999 --set policy_kwargs={'net_arch':[5000]} --out a", "5000"),
        ("reproduce --out file/runs", "file"),
        ("replay r.npz --arrays a.npz --gif a.gif --start 99", "start must be"),
        ("replay r.npz --gif a.gif --arrays a.npz --observation none", "observation must be"),
        ("replay r.npz --arrays r.npz --force", "twice"),
    ],
)
def test_checks_come_before_the_work(words, message, tmp_path):
    (tmp_path / "file").touch()
    soccer.record("bro", max_cycles=5).save("r.npz")

    assert message in command(*words.split(), code=2).output
    assert {file.name for file in tmp_path.iterdir()} == {"file", "r.npz"}


def test_a_pattern_reaches_compare_whole_on_windows(monkeypatch, capsys):
    for name in ("a.npz", "b.npz"):
        shutil.copy(ZOO / "ppo-1.npz", name)
    monkeypatch.setattr("click.core.os", types.SimpleNamespace(**vars(os) | {"name": "nt"}))
    small = ["--games", "10", "--max-cycles", "10"]
    monkeypatch.setattr(sys, "argv", ["indoor-soccer", "compare", "*.npz", "bro", *small])

    main(standalone_mode=False)

    assert "Verdict on *.npz" in capsys.readouterr().out


def test_importing_a_policy_leaves_the_import_path_in_its_order(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    before = list(sys.path)

    load("indoor_soccer_env:Chaser")

    assert sys.path == before
