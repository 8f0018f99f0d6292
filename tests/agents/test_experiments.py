"""Runs, their files, and the tables made from them."""

import json
import subprocess
import sys
import time

import numpy as np
import pytest
from support import ROOT, command

from indoor_soccer_agents.experiments.curves import curves_of, interquartile_mean, interval, mean
from indoor_soccer_agents.experiments.protocols import DATA
from indoor_soccer_agents.experiments.runs import Score, read_scores, write_scores
from indoor_soccer_agents.experiments.tables import summarise

SCORES = [
    Score("mine", 3, seed, 1000, "bro", 10, goals, 1, 2.5)
    for seed, goals in enumerate([1, 50, 3, 5, 4])
]
HEADER = "method,team_size,seed,ticks,opponent,games,goals_for,goals_against,cpu_seconds"


def test_the_interquartile_mean_of_five_seeds_is_the_middle_three_per_20_games():
    (row,) = summarise(SCORES, interquartile_mean)

    assert (row["goals_for"], row["goals_against"], row["seeds"]) == (8, 2, 5)
    assert 2 <= row["goals_for_interval"][0] < 8 < row["goals_for_interval"][1] <= 100


def test_a_bootstrap_interval_of_many_seeds_is_two_standard_errors():
    values = np.tile([-1.0, 1.0], 200)

    assert interval(values, mean) == pytest.approx([-0.098, 0.098], abs=0.008)


@pytest.mark.parametrize("name", ["=1+1", "'quoted", 'a,b"c', "größer"])
def test_names_survive_and_stay_text_in_a_spreadsheet(name, tmp_path):
    scores = [SCORES[0]._replace(method=name)]

    write_scores(tmp_path / "run.csv", scores)

    assert read_scores(tmp_path / "run.csv") == scores
    assert "\n=" not in (tmp_path / "run.csv").read_text("utf-8")


def test_a_file_saved_by_a_spreadsheet_reads_like_a_clean_one(tmp_path):
    text = f"\ufeff{HEADER.upper()},note\r\n\r\nmine, 3,0,1000.0,BRO,10,1,1,2.5,\r\n,,,,,,,,,\r\n"
    (tmp_path / "run.csv").write_bytes(text.encode())

    assert read_scores(tmp_path) == SCORES[:1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER.replace(",", "|"), "between commas, semicolons or tabs"),
        (HEADER, "no scores"),
        (
            f"{HEADER}\nmine,3,0,1000,bro,10,,1,2",
            "line 2: goals_for must be a whole number, got ''",
        ),
        (f"{HEADER}\nmine,3,0,1000,bro,0,1,1,2", "games must be at least 1"),
        (f"{HEADER}\nmine,3,0,1000,bro,10,1,1,2,5", "10 cells under 9 columns"),
    ],
)
def test_a_faulty_file_names_the_cause(text, message, tmp_path):
    (tmp_path / "run.csv").write_text(text)

    with pytest.raises(ValueError, match=message):
        read_scores(tmp_path / "run.csv")


def test_gaps_and_conflicts_between_seeds_are_refused():
    with pytest.raises(ValueError, match="no test against bro at 2000 ticks for seed 1"):
        curves_of([*SCORES, SCORES[0]._replace(ticks=2000)])
    with pytest.raises(ValueError, match="two scores"):
        curves_of([*SCORES, SCORES[0]._replace(goals_for=9)])


@pytest.mark.parametrize(
    ("experiment", "page"), [("paper", "paper.md"), ("benchmark", "baselines.md")]
)
def test_the_docs_tables_rebuild_from_the_shipped_runs(experiment, page, tmp_path):
    command("reproduce", experiment, "--shipped", "--out", tmp_path)

    assert (tmp_path / f"{experiment}.md").read_text() in (ROOT / "docs" / page).read_text("utf-8")
    assert (tmp_path / f"{experiment}.png").stat().st_size > 20_000


def without_clock(scores):
    return [score[:-1] for score in scores]


def test_the_shipped_runs_are_what_the_code_gives(tmp_path):
    command("reproduce", "--runs", 1, "--team-size", 1, "--cores", 1, "--out", tmp_path)

    shipped = [s for s in read_scores(DATA / "paper.csv") if (s.team_size, s.seed) == (1, 0)]
    assert without_clock(read_scores(tmp_path)) == without_clock(shipped)


def test_a_killed_experiment_resumes_and_repeats_nothing(tmp_path):
    words = ["reproduce", "--runs", "4", "--games", "150", "--team-size", "1", "--json", "--out"]
    killed, whole = tmp_path / "killed", tmp_path / "whole"
    process = subprocess.Popen(
        [sys.executable, "-m", "indoor_soccer_agents.cli", *words, killed, "--cores", "1"]
    )
    while process.poll() is None and not list(killed.glob("*.csv")):
        time.sleep(0.01)
    process.kill()
    process.wait()
    kept = {file: file.stat().st_mtime_ns for file in killed.glob("*.csv")}

    resumed = json.loads(command(*words, killed, "--cores", 2).stdout)
    command(*words, whole, "--cores", 1)

    assert 0 < len(kept) < 8
    assert all(file.stat().st_mtime_ns == written for file, written in kept.items())
    assert without_clock(read_scores(killed)) == without_clock(read_scores(whole))
    assert [row["seeds"] for row in resumed["rows"]] == [4, 4]
    assert (
        "choose another folder" in command("reproduce", "--games", 9, "--out", whole, code=2).output
    )


def test_the_benchmark_reruns_and_takes_added_runs(tmp_path):
    write_scores(tmp_path / "mine.csv", [s._replace(method="a|b $x") for s in SCORES])
    small = ["--runs", 1, "--games", 10, "--ticks", 25_000, "--team-size", 1, "--cores", 1]

    output = command(
        "reproduce",
        "benchmark",
        *small,
        "--method",
        "a2c",
        "--method",
        "pipe",
        "--add",
        tmp_path / "mine.csv",
        "--out",
        tmp_path / "out",
    ).output

    for start in [
        "| 1v1 | A2C | 0.025M | 1 |",
        "| 1v1 | PIPE | 0.025M |",
        "| 1v1 | PIPE | 0.05M |",
        r"| 3v3 | a\|b $x |",
    ]:
        assert start in output


def test_added_runs_may_come_from_a_continental_spreadsheet(tmp_path):
    text = f"My runs\n{HEADER.replace(',', ';')}\nmine;3;0;1.000;bro;10;1;1;2,5\n"
    (tmp_path / "RUN.CSV").write_text(text)

    assert read_scores(tmp_path) == SCORES[:1]


@pytest.mark.parametrize("experiment", ["paper", "benchmark", "dribble"])
@pytest.mark.parametrize("suffix", ["md", "png"])
def test_reproduce_replaces_no_file_of_the_users(experiment, suffix, tmp_path):
    (mine := tmp_path / f"{experiment}.{suffix}").write_text("my thesis")

    assert "--force" in command("reproduce", experiment, "--out", tmp_path, code=2).output
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(mine, "my thesis")]


@pytest.mark.parametrize("experiment", ["paper", "dribble"])
def test_reproduce_replaces_its_own_table_unless_it_has_notes(experiment, tmp_path):
    words = ["reproduce", experiment, "--shipped", "--out", tmp_path]
    command(*words)
    command(*words)
    with (tmp_path / f"{experiment}.md").open("a") as table:
        table.write("My conclusions\n")

    command(*words, code=2)
    command(*words, "--force")


def test_reproduce_finds_stray_runs_and_clashing_names_before_it_trains(tmp_path):
    write_scores(stray := tmp_path / "pipe-1v1-seed0.csv", [SCORES[0]._replace(method="pipe")])

    assert "not written by" in command("reproduce", "--out", tmp_path, code=2).output
    assert "rename" in command("reproduce", "--add", stray, "--out", tmp_path, code=2).output
    assert list(tmp_path.iterdir()) == [stray]
