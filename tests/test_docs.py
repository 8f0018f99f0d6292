"""The manual's code and the examples run, and its links lead somewhere."""

import pkgutil
import re
import runpy
import sys

import numpy as np
import pytest
from support import ROOT

import indoor_soccer_env as soccer
from indoor_soccer_agents import PIPE
from indoor_soccer_agents.robocup import ParticleFilter
from indoor_soccer_env import robocup
from indoor_soccer_env.envs.base import Form
from indoor_soccer_env.evaluation import Tournament

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def code_of(page):
    return "\n".join(re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL))


def home_wins(results):
    return results.home_goals.sum() > results.away_goals.sum()


# For each page, a kind of value that its code makes, and what must hold for one of them. They are
# found by kind and not by name, so a page can be reworded and can gain examples.
CLAIMS = {
    "README.md": (soccer.Results, home_wins),
    "dribbling.md": (dict, lambda info: info.get("distance", 0) > 60),
    "environments.md": (soccer.Results, home_wins),
    "evaluation.md": (Tournament, lambda held: held.ratings["rating"]["chaser"] > 200),
    "paper.md": (PIPE, lambda pipe: len(pipe.history) >= 50),
    "policies.md": (soccer.Results, home_wins),
    "replays.md": (soccer.Replay, lambda replay: replay.reproduces()),
    "robocup-logs.md": (robocup.LoggedMatch, lambda match: match.is_complete),
    "robocup-matches.md": (Form, lambda env: env.arena.matches["tick"].all()),
    "robocup-model.md": (np.ndarray, lambda a: a.dtype == robocup.STATE and a["ball_vx"].all()),
    "robocup-teams.md": (ParticleFilter, lambda found: abs(found.position[0] + 20) < 1),
    "scenarios.md": (Form, lambda env: env.arena.scene(0).holder >= 0),
    "team-ppo.md": (soccer.Results, home_wins),
}


@pytest.mark.parametrize("page", list(filter(code_of, PAGES)), ids=lambda page: page.name)
def test_a_pages_code_does_what_the_page_says(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    # A line that assigns an array may give its shape in a comment.
    stated = r"^(\w+)\b.* = .*  # (\(\d+(?:, \d+)+\)).*$"
    code = re.sub(stated, r"\g<0>\nassert \1.shape == \2", code_of(page), flags=re.MULTILINE)
    (tmp_path / "page.py").write_text(code, "utf-8")

    made = runpy.run_path("page.py").values()

    assert not re.search(r"\bnan\b|^None$| object at 0x", capsys.readouterr().out, re.MULTILINE)
    if page.name in CLAIMS:
        kind, holds = CLAIMS[page.name]
        assert any(holds(value) for value in made if isinstance(value, kind))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_names_that_a_page_gives_can_be_imported(page):
    dotted = re.findall(
        r"`((?:soccer|robocup|indoor_soccer_\w+)(?:\.\w+)+)", page.read_text("utf-8")
    )
    for name in dotted:
        short = re.sub("^robocup", "soccer.robocup", name)
        assert pkgutil.resolve_name(re.sub("^soccer", "indoor_soccer_env", short)) is not None


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for path, anchor in re.findall(r"]\(([^)#:]*)(?:#([^)]*))?\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


@pytest.mark.parametrize(
    ("line", "printed"),
    [
        ("dribble_ppo.py --steps 1", r"PPO: .* m.*\nhand-coded: 8\d\.\d m"),
        ("own_bot.py", r"^Dribbler (.*)\nCompiledDribbler \1\n"),
        ("own_method.py --ticks 100000 --seeds 1", r"method='CEM'.*ticks=100000"),
        ("pettingzoo_loop.py --games 10", r"PIPE \d+ : \d+ BRO"),
        ("self_play.py --ticks 40000", r"\d+ : \d+ against chaser"),
        ("train_ppo.py --ticks 10000 --games 1", r"PPO \d+ : \d+ bro"),
    ],
    ids=lambda value: value.split()[0],
)
def test_an_example_runs(line, printed, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", line.split())

    runpy.run_path(str(ROOT / "examples" / sys.argv[0]), run_name="__main__")

    assert re.search(printed, capsys.readouterr().out)
