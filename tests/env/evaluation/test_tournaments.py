"""Tournaments, their store and their workers."""

import json
import math
import shlex
import shutil
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import DATA, ROOT, Visiting, command

import indoor_soccer_env as soccer
from indoor_soccer_agents import Network, load, tournaments
from indoor_soccer_agents.loading import ZOO
from indoor_soccer_agents.tournaments import read_grid
from indoor_soccer_env.evaluation import Entrant, Store, read_matches, save_csv, tournament
from indoor_soccer_env.evaluation.ratings import cross_table, ratings

SHORT = {"games": 6, "max_cycles": 300, "cores": 1}
BOTS = """
import os, pathlib, signal, numpy as np, indoor_soccer_env as soccer

class Lazy:
    fingerprint = "1"

    def __init__(self, rest=0.1):
        self.rest, self.random, self.chaser = rest, np.random.default_rng(0), soccer.Chaser()

    def predict(self, observation, state=None, episode_start=None, deterministic=False):
        try:
            pathlib.Path(__file__).with_name("die").unlink()
            os.kill(os.getpid(), signal.SIGKILL)
        except FileNotFoundError:
            resting = self.random.random(len(observation)) < self.rest
            return np.where(resting, 1, self.chaser.predict(observation)[0]), None
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "own_bots.py").write_text(BOTS)
    monkeypatch.chdir(tmp_path)
    yield tmp_path
    sys.modules.pop("own_bots", None)


def matches_of(*results):
    """Each result is (home, away, home's goals, away's goals, how many such matches)."""
    rows = [result[:4] for result in results for _ in range(result[4])]
    frame = pd.DataFrame(rows, columns=["home", "away", "home_goals", "away_goals"])
    return frame.assign(seed=frame.index)


def test_ratings_are_the_log_odds_with_one_more_draw():
    table = cross_table(
        matches_of(("a", "bro", 1, 0, 7), ("bro", "a", 1, 0, 2), ("b", "a", 3, 0, 50))
    )

    found = ratings(table, "bro")["rating"]

    first = 400 * math.log10(7.5 / 2.5)
    assert found.to_dict() == pytest.approx(
        {"b": first + 400 * math.log10(101), "a": first, "bro": 0}
    )


def test_the_cross_table_has_a_t_interval():
    row = cross_table(matches_of(("a", "b", 3, 0, 2), ("b", "a", 1, 0, 2))).iloc[0]

    assert (row["wins"], row["losses"], row["goals_for"], row["margin"]) == (2, 2, 1.5, 1)
    assert row["high"] == pytest.approx(1 + 3.182 * 2 / math.sqrt(3), abs=1e-3)


def test_sides_are_swapped_and_each_match_is_the_game_of_its_seed():
    held = tournament(["chaser"], team_size=2, **SHORT | {"games": 7})

    assert held.matches["home"].tolist() == ["chaser"] * 4 + ["bro"] * 3
    alone = soccer.play("bro", "chaser", team_size=2, games=3, max_cycles=300, statistics=True)
    assert held.matches[4:].reset_index()[list(alone.columns())].equals(alone.to_frame())
    assert held.ratings.index.tolist() == ["chaser", "bro"]


def test_only_what_changed_is_played_again(tmp_path):
    def played(policy, **changes):
        return tournament({"mine": policy}, store=tmp_path / "r.db", **SHORT | changes).played

    def linear(bias):
        return Network([(np.zeros((4, 14)), [bias, 0, 0, 0], "none")])

    assert [played(linear(1)), played(linear(1)), played(linear(2))] == [6, 0, 6]
    assert [played(linear(1), games=10), played(linear(1), seed=1)] == [4, 6]
    assert [played(linear(1), rules={"friction": 0.004}), played(soccer.Greedy(linear(1)))] == [
        6,
        6,
    ]
    visiting = Visiting(soccer.Chaser())
    assert [played(visiting), played(visiting)] == [6, 6]
    visiting.fingerprint = "1"
    assert [played(visiting), played(visiting), played(soccer.Graded(visiting, 0.5))] == [6, 0, 6]


def test_an_sb3_model_is_known_by_its_weights():
    from stable_baselines3 import PPO

    one, same, other = (PPO("MlpPolicy", "IndoorSoccer-v1", seed=seed) for seed in (0, 0, 1))

    prints = [Entrant("ppo", model).fingerprint() for model in (one, same, other)]
    assert prints[0] == prints[1] != prints[2]
    assert len(tournament({"ppo": one.learn(1)}, **SHORT | {"max_cycles": 5}).matches) == 6


def run(*words, out):
    small = ["own_bots:Lazy", "chaser", "--games", 8, "--max-cycles", 200]
    command("tournament", *small, *words, "--store", f"{out}.db", "--csv", f"{out}.csv")
    return pd.read_csv(f"{out}.csv")


def test_cores_and_dask_give_the_same_matches_even_if_a_worker_is_killed(folder):
    from distributed import LocalCluster

    alone = run("--cores", 1, out="alone")
    (folder / "die").touch()
    assert run("--cores", 2, out="two").equals(alone)
    assert not (folder / "die").exists()

    cluster = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    )
    with cluster:
        (folder / "die").touch()
        assert run("--scheduler", cluster.scheduler_address, out="dask").equals(alone)
        assert not (folder / "die").exists()
        small = ["reproduce", "--runs", 1, "--games", 20, "--team-size", 1, "--json", "--out"]
        there = command(*small, "there", "--scheduler", cluster.scheduler_address)
    here = command(*small, "here", "--cores", 1)
    goals = [[row["goals_for"] for row in json.loads(one.stdout)["rows"]] for one in (here, there)]
    assert goals[0] == goals[1]


def stored(path):
    with Store(path) as store:
        return store.matches()


def test_a_killed_run_resumes_and_two_runs_share_a_file(folder):
    words = ["tournament", "idle", "--games", "9000", "--cores", "1", "--json", "--store"]
    start = [sys.executable, "-m", "indoor_soccer_agents.cli", *words, "r.db"]
    command("tournament", "chaser", "--games", 2, "--store", "r.db")
    process = subprocess.Popen(start)
    while process.poll() is None and len(stored("r.db")) == 2:
        time.sleep(0.1)
    process.kill()
    process.wait()
    kept = len(stored("r.db")) - 2

    beside = subprocess.Popen([*start, "--games", "2000", "--seed", "1"])
    (resumed,) = json.loads(command(*words, "r.db").stdout)["tournaments"]

    assert beside.wait() == 0
    assert 0 < kept == 9000 - resumed["played"] < 9000
    assert len(stored("r.db")) == 11_002
    whole = tournament(["idle"], games=9000).cross_table
    assert resumed["cross_table"][0]["goals_against"] == pytest.approx(whole["goals_against"][0])


def test_a_toml_grid_crosses_entrants_and_options(folder):
    (folder / "grid.toml").write_text(
        '\ufeffgames = 2\n[game]\nteam_size = [1, "2v1"]\nmax_cycles = 50\n'
        "[game.rules]\nshot_noise = [0, 9]\n"
        '[entrants.lazy]\npolicy = "own_bots:Lazy"\nrest = [0.0, 0.5]\n'
        "[entrants.chaser]\nrandomness = 0.25\n"
    )

    output = command("tournament", "--config", "grid.toml", "--cores", 1, "--json").stdout

    assert read_grid("grid.toml").entrants == {
        "lazy rest=0.0": "own_bots:Lazy(rest=0.0)",
        "lazy rest=0.5": "own_bots:Lazy(rest=0.5)",
        "chaser": "chaser@0.25",
    }
    assert load("own_bots:Lazy(rest=0.5)").rest == 0.5
    held = json.loads(output)["tournaments"]
    assert [one["played"] for one in held] == [12] * 4
    assert held[3]["setting"] == "--team-size 2v1 --rule shot_noise=9.0 --option max_cycles=50"


def test_the_example_grid_reads():
    assert len(read_grid(ROOT / "examples" / "grid.toml").settings) == 4


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("game = 3", "game must be a table"),
        ("gmes = 3", "did you mean 'games'"),
        ("[game]\nteam_sise = 3", "did you mean 'team_size'"),
        ("[game.rules]\nfriction = 'a'", "rules.friction must be a number"),
        ("[game]\nmax_cycles = []", "from 1 to 200, got 0"),
        (f"[game]\nmax_cycles = {list(range(1, 30))}\nshaping = {list(range(9))}", "got 261"),
        ("games = 99999999", "over the limit"),
        ("[entrants.bro]\ndepth = 1", "bro takes no settings"),
        ("[game", "grid.toml: Expected"),
    ],
)
def test_a_faulty_grid_names_the_cause(text, message, folder):
    (folder / "grid.toml").write_text(text)

    assert (
        message in command("tournament", "chaser", "idle", "--config", "grid.toml", code=2).output
    )


def test_other_files_are_not_taken_for_a_store(folder):
    (folder / "notes.db").write_text("my notes " * 100)
    database = sqlite3.connect("other.db")
    database.execute("CREATE TABLE games (x)")
    database.close()
    before = {file: file.read_bytes() for file in folder.glob("*.db")}

    for file in before:
        assert file.name in command("tournament", "idle", "--store", file, code=2).output
    assert "twice" in command("tournament", "idle", "--store", "a", "--csv", "a", code=2).output
    assert before == {file: file.read_bytes() for file in before}


@pytest.mark.parametrize("sample", ["format-1", "format-2"])
def test_a_store_of_each_format_opens(sample, tmp_path):
    with Store(shutil.copy(DATA / sample / "results.db", tmp_path)) as store:
        assert store.matches()["home"].value_counts().to_dict() == {
            "candidate": 5,
            "baseline": 5,
            "bro": 10,
        }
        assert store.history()["commit"].tolist() == ["first"]


def test_names_stay_text_in_a_spreadsheet(tmp_path):
    names = ["=1+1", "007", "'a", 'ö,"b"']
    held = tournament(dict.fromkeys(names, "idle"), **SHORT)

    save_csv(held.matches, tmp_path / "m.csv")

    assert set(pd.read_csv(tmp_path / "m.csv")["home"]) == {"'=1+1", "'007", "''a", 'ö,"b"', "bro"}
    assert read_matches(tmp_path / "m.csv")["away"].equals(held.matches["away"])


def test_a_store_of_format_1_takes_new_games(tmp_path):
    path = shutil.copy(DATA / "format-1" / "results.db", tmp_path)

    tournament(["idle"], store=path, **SHORT)

    assert (stored(path)["replay"] != "").tolist() == [False] * 20 + [True] * 6


@pytest.mark.parametrize("entrant", ["champion", "champion@0.1", Path("idle"), "keyboard", "-a"])
def test_a_replay_command_gives_its_game_on_either_side(entrant, folder):
    for name in ("idle", "keyboard", "-a"):
        shutil.copy(ZOO / "champion-1.npz", name)
    small = SHORT | {"games": 2, "team_size": (3, 1), "max_cycles": 1000}

    held = tournaments.tournament({"mine": entrant, "bro": "chaser"}, **small)

    for match in held.matches.itertuples():
        words = [word for word in shlex.split(match.replay)[1:] if word != "--watch"]
        command(*words, "--replay", "r.npz", "--force")
        goals = soccer.Replay.load("r.npz").goals
        times = [" ".join(str(tick) for tick, by in goals if by == side) for side in (0, 1)]
        assert times == [match.home_goal_times, match.away_goal_times] != ["", ""]


def test_no_command_is_given_that_would_play_another_game(folder):
    for entrants in [{"chaser": soccer.Graded("chaser", 0.5)}, ["own_bots:Lazy"]]:
        assert set(tournaments.tournament(entrants, **SHORT).matches["replay"]) == {""}
    assert tournament({"a": "idle"}, **SHORT).matches["replay"][0].split()[2:4] == ["idle", "bro"]

    shutil.copy(ZOO / "ppo-1.npz", "mine.npz")
    tournaments.tournament(["mine.npz"], store="r.db", **SHORT)
    assert stored("r.db")["replay"].str.contains("mine.npz").all()
    shutil.copy(ZOO / "champion-1.npz", "mine.npz")
    assert set(stored("r.db")["replay"]) == {""}


def test_more_matches_than_fit_in_memory_are_refused():
    with pytest.raises(ValueError, match=r"10,000,000 matches need 20\.0 GB"):
        tournament(["chaser"], games=10_000_000)


def test_the_game_that_play_saves_is_the_one_that_it_counts(folder):
    (folder / "moody.py").write_text(
        "import numpy as np, indoor_soccer_env as soccer\n"
        "class Bot:\n"
        "    calls = 0\n"
        "    def predict(self, rows, **_):  # It plays only after the first game.\n"
        "        self.calls += 1\n"
        "        return np.where(self.calls > 400, soccer.Chaser().predict(rows)[0], 1), None\n"
    )
    words = "play", "moody:Bot", "idle", "--games", 1, "--max-cycles", 400, "--replay", "r.npz"

    counted = json.loads(command(*words, "--json").stdout)["home_goals"]

    assert counted == [soccer.Replay.load("r.npz").score[-1, 0]] != [0]
