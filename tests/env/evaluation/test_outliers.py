"""Outlier detection, and the CSV files that it reads."""

import json
import shlex

import numpy as np
import pandas as pd
import pytest
from support import TO_BALL, command

import indoor_soccer_env as soccer
from indoor_soccer_env.evaluation import Store, find_outliers, read_matches, save_csv, tournament
from indoor_soccer_env.evaluation.features import deviations


class Faulty:
    """A chaser with some players who only watch, from some tick on."""

    def __init__(self, players, start):
        self.players, self.start, self.chaser = players, start, soccer.Chaser()

    def predict(self, observation, state=None, episode_start=None, deterministic=False):
        actions = self.chaser.predict(observation)[0].reshape(-1, 3)
        if (state or 0) >= self.start:
            actions[:, self.players] = TO_BALL
        return actions.ravel(), (state or 0) + 1


def test_planted_faults_rank_in_the_top_20_with_their_reasons():
    def series(home, games, seed):
        options = {"team_size": 3, "max_cycles": 2000, "statistics": True}
        return soccer.play(home, "chaser", games=games, seed=seed, **options).to_frame()

    parts = [series(Faulty([1], 0), 3, 1), series(Faulty([0, 1, 2], 1000), 2, 2)]
    ranked = find_outliers(pd.concat([*parts, series("chaser", 995, 3)], ignore_index=True))

    assert set(range(5)) <= set(ranked.index[:20])
    assert "the laziest player of home ran 0% of the time" in ranked["reasons"][0]
    assert "the players of home ran 0% of the second half" in ranked["reasons"][4]


def league(rows=200, seed=0):
    random = np.random.default_rng(seed)
    counts = {
        name: random.poisson(mean, rows)
        for name, mean in [("home_goals", 1.5), ("away_goals", 1), ("fouls", 9)]
    }
    return pd.DataFrame(counts | {"possession": random.normal(50, 4, rows).round(2)})


def test_a_surprising_result_and_a_surprising_course_come_first():
    frame = league().set_axis([f"match {number}" for number in range(200)])
    frame.loc["match 7", "away_goals"], frame.loc["match 9", "possession"] = 9, 10

    ranked = find_outliers(frame)

    assert set(ranked.index[:2]) == {"match 7", "match 9"}
    assert ranked.loc[frame.index, frame.columns].equals(frame)
    assert ranked["reasons"]["match 9"].startswith("possession 10 (usually ")


def test_each_pairing_has_its_own_usual():
    level, lopsided = league().assign(home="a"), league(seed=1).assign(home="b")
    lopsided["home_goals"] += 12
    level.loc[3, "home_goals"] = 13

    assert find_outliers(pd.concat([level, lopsided], ignore_index=True)).index[0] == 3


def two_legs(games=20):
    """A team that loses the ball about 130 times against one that does about 10 times."""
    random, rows = np.random.default_rng(0), []
    for game in range(games):
        teams = [("clumsy", 0, 130 + game % 5), ("neat", random.poisson(4), 10 + game % 3)]
        rows.append(np.ravel(np.array(teams[:: 1 if game % 2 else -1], object)))
    names = [f"{side}{part}" for side in ("home", "away") for part in ("", "_goals", "_turnovers")]
    return pd.DataFrame(rows, columns=names).infer_objects()


@pytest.mark.parametrize(("row", "side"), [(3, "home"), (4, "away")])
def test_both_legs_are_one_pairing_and_reasons_name_the_team(row, side):
    frame = two_legs(12)
    frame.loc[row, f"{side}_turnovers"] = 264
    own = np.where(frame["home"] == "clumsy", frame["home_turnovers"], frame["away_turnovers"])

    first = find_outliers(pd.concat([frame, league(40).assign(home="a", away="b")])).iloc[0]

    assert f"clumsy lost the ball 264 times (usually {np.median(own):g})" in first["reasons"]
    assert "other pairings" not in first["reasons"]
    assert (first["oddest"], first["oddest_usual"]) == (f"{side}_turnovers", np.median(own))


def test_a_match_says_so_if_it_was_not_judged_by_its_own_pairing():
    frame = pd.concat([two_legs(6), league(40).assign(home="a", away="b")], ignore_index=True)

    says_so = find_outliers(frame)["reasons"].str.contains("its own has only 6 of the matches")

    assert says_so.sort_index().tolist() == [True] * 6 + [False] * 40


@pytest.mark.parametrize(("options", "count"), [({}, 1), ({"team_size": (2, 1)}, 2)])
def test_the_legs_of_an_uneven_game_are_two_pairings(options, count, tmp_path):
    held = tournament(["chaser"], games=4, max_cycles=9, store=tmp_path / "r.db", **options)

    with Store(tmp_path / "r.db") as store:
        assert held.matches["pairing"].nunique() == store.matches()["pairing"].nunique() == count


def test_labels_and_constant_or_empty_columns_change_nothing():
    frame = league()
    labels = {"Match ID": [*range(199), 10**6], "seed": frame["fouls"] ** 3, "n": range(200)}

    cluttered = find_outliers(frame.assign(**labels, referee="x", halves=2, cards=np.nan))

    assert cluttered["strangeness"].equals(find_outliers(frame)["strangeness"])


@pytest.mark.parametrize("rows", [3, 200])
def test_rows_with_empty_cells_or_only_a_score_are_kept(rows):
    frame = league(rows).astype(float)
    frame.iloc[1, 0] = frame.iloc[2, 3] = np.nan

    for table in (frame, frame.iloc[:, :2], frame * 0):
        ranked = find_outliers(table)
        assert sorted(ranked.index) == list(range(rows))
        assert np.isfinite(ranked["strangeness"]).all()
        assert "score is missing" in ranked["reasons"][1]


@pytest.mark.parametrize(
    "saved",
    [
        lambda clean: clean.replace(",", ";").replace(".", ","),
        lambda clean: "\ufeff" + clean.replace("\n", "\r\n"),
        lambda clean: clean.replace("\n", "\n,,,\n\n"),
        lambda clean: "Season 2026, all matches\n\n" + clean.upper(),
        lambda clean: clean.replace(",", "\t").replace("\n", "\t\n"),
        lambda clean: clean.replace("_goals", " Goals"),
        lambda clean: clean.replace("\n", "\n-,-,-\n", 1),
        lambda clean: "sep=;\n" + clean.replace(",", " ; "),
    ],
)
def test_a_file_saved_by_a_spreadsheet_reads_like_a_clean_one(saved, tmp_path):
    (tmp_path / "m.csv").write_bytes(saved(league().to_csv(index=False)).encode())

    assert read_matches(tmp_path / "m.csv").equals(league())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"a;b;passes\n1;2;1,234\n0;0;987", "line 2 has '1,234' under passes, which may be"),
        (b"a;b;x\n1;2;0,5\n0;0;0.25", "line 3 has '0.25' under x, but the decimal mark is ','"),
        (b"a,b\n1,2\n1,2\n1,two", "line 4 has 'two' under b"),
        (b"a,b\n1,2\n1,2,5", "line 3 has 3 cells under 2 columns"),
        (b"a,b,A\n1,2,3", "two columns are named 'a'"),
        (b"x,y\n1,2", "no line has the columns a, b"),
        (b"a,b\n1,2\n1,2\n-1,2", "a must hold numbers of goals, got -1"),
        ("a,b\n1,2".encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_doubtful_file_names_the_cause(text, message, tmp_path):
    (tmp_path / "m.csv").write_bytes(text)
    words = ["outliers", tmp_path / "m.csv", "--home-goals", "A", "--away-goals", "b"]

    assert message in command(*words, code=2).output


def test_the_command_replays_the_outlier(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    game = ["--team-size", "2v1", "--rule", "shot_noise=20", "--max-cycles", 900]
    command("tournament", "chaser@0.2", "--games", 40, *game, "--csv", "m.csv")

    first, again = (
        json.loads(command("outliers", *file, "--json").stdout) for file in ([], ["m.csv"])
    )

    match = first["outliers"][0]
    assert again["matches"] == first["matches"] == 40
    words = [word for word in shlex.split(match["replay"])[1:] if word != "--watch"]
    command(*words, "--replay", "r.npz")
    goals = soccer.Replay.load("r.npz").goals
    assert " ".join(str(tick) for tick, by in goals if by == 0) == match["home_goal_times"]


def test_a_row_of_totals_is_not_taken_for_a_match(tmp_path):
    rows = "".join(f"{n},{n % 3},{n % 2}\n" for n in range(9))
    (path := tmp_path / "sums.csv").write_text(f"id,home_goals,away_goals\n{rows}Total,9,4\n")

    with pytest.raises(ValueError, match="line 11 is the total"):
        read_matches(path)


@pytest.mark.parametrize("others", [0, 1, 5])
def test_a_match_of_a_rare_pairing_is_judged_among_all(others):
    frame = league().assign(home="a")
    frame.loc[7 : 7 + others, "home"] = "b"
    frame.loc[7, "home_goals"] = 30

    assert find_outliers(frame).index[0] == 7


@pytest.mark.parametrize("crowd", ["95 000", "95\xa0000", "95\u202f000", "95'000", "95.000,0"])
def test_thousands_are_numbers_and_dates_are_text(crowd, tmp_path):
    text = f"date;home_goals;away_goals;crowd\n01.03.2024;1;0;{crowd}\n02.03.2024;0;0;800\n"
    (tmp_path / "m.csv").write_text(text, "utf-8")

    matches = read_matches(tmp_path / "m.csv")

    assert matches["crowd"].tolist() == [95000, 800]
    assert matches["date"].tolist() == ["01.03.2024", "02.03.2024"]


def test_no_exported_cell_or_heading_is_a_formula(tmp_path):
    frame = league(5).assign(team="'=1+1", note=["@a", "+b", "-c", None, "d"], day="2024-03-01")
    frame.rename(columns={"fouls": "=2+2"}).to_csv(tmp_path / "m.csv", index=False)

    command("outliers", tmp_path / "m.csv", "--by", "team", "--csv", tmp_path / "out.csv")

    out = pd.read_csv(tmp_path / "out.csv", keep_default_na=False).sort_values("row")
    assert out["note"].tolist() == ["'@a", "'+b", "'-c", "", "d"]
    assert (out["team"][0], out["day"][0]) == ("'=1+1", "2024-03-01")
    assert out["'=2+2"].tolist() == frame["fouls"].tolist()


def test_a_file_beyond_the_limits_is_refused(tmp_path, monkeypatch):
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(2**29 + 1)
    (tmp_path / "wide.csv").write_text("home_goals,away_goals" + "," * 98 + "\n1" * 11)
    monkeypatch.setattr("indoor_soccer_env.common.tables.MAX_CELLS", 1000)

    for name, message in [("large.csv", "to 536,870,912"), ("wide.csv", "limit of 1,000")]:
        with pytest.raises(ValueError, match=message):
            read_matches(tmp_path / name)


@pytest.mark.parametrize("limit", ["MAX_CELLS", "MAX_BYTES"])
def test_a_table_that_could_not_be_read_back_replaces_nothing(limit, tmp_path, monkeypatch):
    (path := tmp_path / "m.csv").write_text("old")
    monkeypatch.setattr(f"indoor_soccer_env.common.tables.{limit}", 99)

    with pytest.raises(ValueError, match="99"):
        save_csv(league(), path)
    assert path.read_text() == "old"


def test_one_short_standstill_is_not_strange_and_a_long_one_is():
    table = pd.DataFrame({"standstill": [0.0] * 98 + [0.02, 0.3]})

    assert deviations(table)[-2:, 0] == pytest.approx([1, 15])
