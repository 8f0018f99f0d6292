"""The viewer in a browser, at the size of a laptop and of a phone."""

import dataclasses

import numpy as np
import pytest
from support import DATA

import indoor_soccer_env as soccer
from indoor_soccer_agents import Network
from indoor_soccer_agents.robocup import Chasers
from indoor_soccer_env import robocup

NAME = '</script><img src=x onerror="document.title=1">$data'
both_sizes = pytest.mark.parametrize("page", ["laptop", "phone"], indirect=True)
# The bounding box of the canvas's pixels of one colour
WHERE = """(colour) => {
    const canvas = document.querySelector("canvas"), xs = [], ys = [];
    const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    for (let i = 0; i < data.length; i += 4)
        if (colour.every((part, n) => data[i + n] === part))
            xs.push((i / 4) % width), ys.push(Math.floor(i / 4 / width));
    return [xs, ys].map((all) => [Math.min(...all), Math.max(...all)]);
}"""
ORANGE, WHITE = [255, 122, 51], [255] * 3


@pytest.fixture(scope="module")
def game():
    return soccer.record("chaser", "bro", team_size=3, seed=0, max_cycles=800)


def show(page, replay, folder, moment=""):
    replay.save_html(folder / "game.html")
    page.goto((folder / "game.html").as_uri() + moment)
    page.wait_for_selector("[data-ready]")


def tick(page):
    return int(page.input_value("[type=range]"))


def colour_at(page, x, y):
    pen = "document.querySelector('canvas').getContext('2d')"
    return page.evaluate(f"[...{pen}.getImageData({x}, {y}, 1, 1).data].slice(0, 3)")


def test_names_stay_text_and_it_plays_pauses_and_scrubs(page, game, tmp_path):
    show(page, dataclasses.replace(game, names=(NAME, "bro")), tmp_path)

    assert page.text_content("header .home") == NAME
    assert page.locator("img").count() == 0
    page.click(".play")
    page.wait_for_function("document.querySelector('[type=range]').value > 3")
    page.click(".play")
    paused = tick(page)
    page.wait_for_timeout(100)
    assert tick(page) == paused
    page.fill("[type=range]", "800")
    assert page.text_content(".score") == "{} : {}".format(*game.score[-1])


@both_sizes
def test_steps_and_keys_work_after_any_control_and_the_address_follows(page, game, tmp_path):
    show(page, game, tmp_path, "#tick=137")
    assert tick(page) == 137

    for control in (".step", ".step", ".back"):
        page.click(control)
    assert tick(page) == 138
    page.focus("[type=range]")
    page.keyboard.press("ArrowRight")
    page.select_option("select", "0.02")
    page.keyboard.press("Shift+ArrowLeft")
    assert (tick(page), page.input_value("select")) == (129, "0.02")
    page.wait_for_function("location.hash === '#tick=129'")

    page.locator(".events .goal").nth(1).click()
    page.keyboard.press("Space")
    run_up = max(game.goals[1][0] - 90, game.goals[0][0] + 1)
    assert (page.text_content(".play"), tick(page)) == ("Play", pytest.approx(run_up + 2, abs=2))
    page.keyboard.press("End")
    page.uncheck("[name=shot]")
    page.keyboard.press("p")
    assert (tick(page), page.text_content(".mode")) == (game.goals[-1][0], "goal, home")
    page.evaluate("location.hash = 'tick=5'")
    page.wait_for_function("document.querySelector('[type=range]').value === '5'")


def test_events_are_in_words_with_the_score(page, game, tmp_path):
    show(page, game, tmp_path)

    rows = [row.locator("span").all_text_contents() for row in page.locator(".events .goal").all()]

    assert len(game.goals) > 1
    assert rows == [
        [str(at), "Goal for chaser (home)", f"{n} : 0"] for n, (at, _) in enumerate(game.goals, 1)
    ]


@both_sizes
def test_tapping_the_holder_shows_its_action_and_probabilities(page, tmp_path):
    policy = Network([(np.zeros((4, 14)), np.log([0.1, 0.2, 0.3, 0.4]), "none")])
    start = {"players": {"home_1": (0.0, 0.0, 0.0)}, "ball": "home_1"}
    game = soccer.record(policy, "idle", team_size=2, start=start, max_cycles=9)
    show(page, game, tmp_path)
    action = soccer.Action(game.actions[0, 1]).name.lower().replace("_", " ")

    assert page.text_content(".at-ball") == f"home_1 at the ball: {action}"
    box = page.locator("canvas").bounding_box()
    assert colour_at(page, box["width"] / 2 - 5, box["height"] / 2 + 3) != WHITE  # Not the ball
    page.click("canvas")  # In its middle

    lines = page.locator(".selected > *").all_text_contents()
    assert lines[0] == f"home_1: {action}"
    assert lines[1:] == ["go forward10%", "turn to ball20%", "turn to goal30%", "shoot40%"]
    page.wait_for_function("location.hash === '#tick=0&player=home_1'")


@both_sizes
def test_the_ball_is_drawn_in_the_goal(page, tmp_path):
    start = {"players": {"home_0": (1.9, 0.0, 0.0)}, "ball": "home_0"}
    drill = soccer.record("chaser", team_size=(1, 0), start=start, end_on_goal=True)
    show(page, drill, tmp_path)
    goal = np.mean(page.evaluate(WHERE, ORANGE), axis=1)  # Only the goal is orange.
    assert colour_at(page, *goal) != WHITE
    page.keyboard.press("End")
    assert colour_at(page, *goal) == WHITE
    assert page.text_content(".mode") == "goal, home"


class KickingOut:
    def predict(self, observation, state=None, episode_start=None, deterministic=False):
        commands = np.zeros(len(observation), robocup.COMMAND)
        commands["kind"], commands["power"] = robocup.Command.KICK, 100
        return commands, None


@both_sizes
def test_robocup_fits_the_window_and_shows_the_mode_stamina_and_sight(page, tmp_path):
    start = {"ball": "home_9", "players": {"home_9": (10, 32.5, 90)}}
    match = robocup.record(KickingOut(), Chasers(), start=start, max_cycles=300)
    show(page, match, tmp_path, "#tick=0&player=away_0")
    width, height = page.viewport_size.values()

    for part in ("canvas", "[type=range]", ".play", "select", ".clock"):
        box = page.locator(part).bounding_box()
        assert box["y"] + box["height"] <= height
        assert box["x"] + box["width"] <= width
    assert page.locator("[type=range]").bounding_box()["width"] > 0.7 * width
    assert np.ptp(page.evaluate(WHERE, [255, 201, 232]), axis=1).min() >= 11  # The goalie's inside
    assert page.text_content(".at-ball") == "home_9 at the ball: kick 100 at 0°"
    assert page.text_content(".selected").startswith("away_0, goalie")
    assert "stamina100%view cone120°" in page.text_content(".selected")
    assert "Half time" in page.text_content(".events")
    page.locator(".events .restart", has_text="Kick-in").first.click()
    assert page.text_content(".mode") == "kick-in, away"


@both_sizes
def test_a_real_servers_log_shows_its_calls_and_its_stopped_clock(page, tmp_path):
    # The log has back_pass_l at 1242, and indirect_free_kick_r at 1243.
    show(page, robocup.Replay.load(DATA / "rcssserver" / "logs" / "back-pass.rcg.xz"), tmp_path)

    page.click(".events .foul")
    page.keyboard.press("Shift+ArrowRight")
    assert page.text_content(".mode") == "back pass, home"
    assert page.text_content(".clock").endswith("clock 1242")
    page.keyboard.press("n")
    assert page.text_content(".mode") == "indirect free kick, away"


@pytest.mark.parametrize("feature", ["DecompressionStream", "ResizeObserver"])
def test_a_browser_that_lacks_a_feature_gets_a_message(feature, page, game, tmp_path):
    game.save_html(tmp_path / "game.html")
    page.add_init_script(f"delete window.{feature}")

    page.goto((tmp_path / "game.html").as_uri())

    assert "needs JavaScript, and a browser from 2023" in page.inner_text("body")
