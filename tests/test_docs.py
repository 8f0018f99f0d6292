"""The manual's code and the examples run, and its links lead somewhere."""

import pkgutil
import re
import runpy
import sys

import pytest
from support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def code_of(page):
    return "\n".join(re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL))


@pytest.mark.parametrize("page", list(filter(code_of, PAGES)), ids=lambda page: page.name)
def test_a_pages_code_runs_to_its_end(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    script = tmp_path / "page.py"
    script.write_text(code_of(page) + "\nprint('The end')", "utf-8")

    runpy.run_path(str(script))

    assert capsys.readouterr().out.endswith("The end\n")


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
