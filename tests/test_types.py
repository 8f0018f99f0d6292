"""The annotations are strong enough for mypy to catch slips of the pen."""

import re

from mypy import api
from support import ROOT

PROGRAM = """
import indoor_soccer_env as soccer
from indoor_soccer_env import robocup
from indoor_soccer_env.indoor.state import Match

soccer.parallel_env(team_size=3, opponent="bro", observation="full")
soccer.parallel_env(team_sise=3)  # wrong
soccer.BatchEnv(8, oponent="bro")  # wrong
soccer.BatchEnv(8, observation="ful")  # wrong
soccer.play("bro", max_cycle=10)  # wrong
robocup.parallel_env(noize=False)  # wrong

def speed(match: Match) -> None:
    print(match.ball_speed)
    print(match.ball_sped)  # wrong
"""


def test_mypy_catches_a_misspelt_option_and_a_misspelt_field(tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    (tmp_path / "slips.py").write_text(PROGRAM)
    quick = ["--follow-imports=silent", "--no-site-packages", "--ignore-missing-imports"]

    report, _, _ = api.run([*quick, f"--cache-dir={tmp_path}", str(tmp_path / "slips.py")])

    wrong = {number for number, line in enumerate(PROGRAM.split("\n"), 1) if "# wrong" in line}
    assert set(map(int, re.findall(r"slips\.py:(\d+): error", report))) == wrong, report
