"""The report in a browser, at the size of a laptop and of a phone."""

import numpy as np
import pytest

import indoor_soccer_env as soccer
from indoor_soccer_env.evaluation import Entrant, compare, save_report, tournament

SMALL = {"games": 10, "max_cycles": 300, "cores": 1}
both_sizes = pytest.mark.parametrize("page", ["laptop", "phone"], indirect=True)


def show(page, found, folder, outliers=0):
    save_report(found, folder / "report.html", outliers)
    page.goto((folder / "report.html").as_uri())


def test_names_stay_text_and_each_replay_plays_and_is_linked_on_its_own(page, tmp_path):
    name = "</script><img src=x onerror=alert(1)>{{7*7}}$\\x$"
    small = SMALL | {"store": tmp_path / "r.db"}
    compare("chaser", "idle", {name: "bro"}, commit=name, **small)

    show(page, tournament({name: "chaser"}, **small), tmp_path, outliers=2)

    page.wait_for_function("document.querySelectorAll('[data-ready]').length === 2")
    assert page.locator(".ratings tr th:first-child").all_inner_texts() == ["Entrant", name, "bro"]
    assert name in page.locator(".history").inner_text()
    assert name in page.locator(".replay header").first.inner_text()
    assert page.locator("img").count() == 0
    first, second = page.locator("[type=range]").all()
    before = first.input_value()
    page.locator(".step").last.click()
    page.keyboard.press("End")
    assert (first.input_value(), second.input_value()) == (before, "300")
    page.wait_for_function("location.hash === '#replay=match-1-2&tick=300'")


@both_sizes
def test_a_comparison_leads_with_its_names_and_keeps_pools_apart(page, tmp_path):
    small = SMALL | {"store": tmp_path / "r.db"}
    commits = [f"a-long-branch-name-{number}" for number in range(3)]
    for commit, pool in zip(commits, [["bro", "idle"], ["chaser"], ["idle", "bro"]], strict=True):
        found = compare("idle", "chaser", pool, commit=commit, **small)

    show(page, found, tmp_path, outliers=1)

    assert page.title() == page.inner_text("h1") == "idle is worse than chaser"
    assert page.locator(".ratings").count() == 0
    assert "candidate" not in page.inner_text("article h4").replace("(candidate)", "")
    latest, other = page.locator(".trend").all()
    assert [commit in latest.inner_text() for commit in commits] == [True, False, True]
    assert commits[1] in other.inner_text()
    heights = [dot.get_attribute("cy") for dot in latest.locator("g.baseline circle").all()]
    assert heights == heights[:1] * 2
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


@both_sizes
def test_a_grid_has_contents_and_tables_that_keep_their_names(page, tmp_path):
    field = {f"methodical_experiment_{number}": "chaser" for number in range(5)}
    settings = [{}, {"team_size": (3, 1), "rules": soccer.Rules(shot_noise=15)}]
    held = [tournament(field, **SMALL | {"games": 2}, **one) for one in settings]

    show(page, held, tmp_path)

    assert page.locator("nav a").all_inner_texts() == [
        "Indoor soccer, 1 v 1, 300 ticks",
        "Indoor soccer, 3 v 1, 300 ticks, shot noise 15",
    ]
    text = page.inner_text("body")
    assert "inf" not in text
    assert "--" not in text
    assert "too few games" in text
    assert "clearly ahead" in page.locator(".legend").first.inner_text()
    table = page.locator(".cross").first
    table.evaluate("(table) => (table.parentNode.scrollLeft = 9999)")
    name = table.locator("tr:nth-child(2) th")
    assert 0 <= name.bounding_box()["x"] < page.viewport_size["width"] / 2
    lines_of_each_word = """(table) => [...table.querySelectorAll("th")]
        .flatMap((cell) => [...cell.childNodes]).filter((node) => node.data?.trim())
        .map((node) => {
            const range = new Range();
            range.selectNode(node);
            return range.getClientRects().length;
        })"""
    assert set(table.evaluate(lines_of_each_word)) == {1}


class Quitter:
    """A chaser that only watches from tick 400 on."""

    def predict(self, observation, state=None, episode_start=None, deterministic=False):
        actions = soccer.Chaser().predict(observation)[0]
        return np.where((state or 0) < 400, actions, 1), (state or 0) + 1


def test_a_strange_match_is_explained_and_opens_where_it_turned(page, tmp_path):
    small = SMALL | {"games": 20, "max_cycles": 1000}
    held = tournament([Entrant("ours", "chaser")], **small)
    faulty = tournament([Entrant("ours", Quitter())], **small | {"games": 2})
    held.matches.iloc[0], held.entrants[0] = faulty.matches.iloc[0], faulty.entrants[0]

    show(page, held, tmp_path, outliers=1)

    page.wait_for_selector("[data-ready]")
    assert "of ours ran 0% of the second half (usually 9" in page.inner_text(".reasons")
    assert int(page.input_value("[type=range]")) == pytest.approx(400, abs=15)
