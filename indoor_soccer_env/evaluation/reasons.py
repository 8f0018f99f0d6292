"""Saying in words what is odd about a match."""

import re
from typing import Any

from indoor_soccer_env.evaluation.features import SIDE, parts_of

_COUNTS = {
    "shots": "{team} shot {value} times",
    "shots_on_target": "{team} had {value} shots on target",
    "passes": "{team} completed {value} passes",
    "turnovers": "{team} lost the ball {value} times",
    "goal_times (timing)": "{team} scored, on average, at tick {value}",
}
_SHARES = {
    "possession": "{team} had the ball {value} of the time",
    "territory": "{team} kept the ball in the other half {value} of the time",
    "running": "the players of {team} ran {value} of the time",
    "least_running": "the laziest player of {team} ran {value} of the time",
    "late_running": "the players of {team} ran {value} of the second half",
    "longest_silence": "a player of {team} sent no command for {value} of the match",
    "standstill": "play stood still {value} of the time",
}


def in_words(column: str, value: float, usual: float, teams: dict[str, Any]) -> str:
    """Describe one odd value. ``teams`` has the names of "home" and "away"."""
    side, statistic = parts_of(column)
    is_known = side in teams or statistic == "standstill"
    is_share = is_known and statistic in _SHARES and max(value, usual) <= 1
    shown, typical = (f"{one:.0%}" if is_share else _number(one) for one in (value, usual))
    if is_share and shown == typical:
        shown, typical = f"{value:.2%}", f"{usual:.2%}"
    if is_share or (is_known and statistic in _COUNTS):
        words = (_COUNTS | _SHARES)[statistic].format(team=teams.get(side), value=shown)
        words = re.sub(r" 1 (time|shot|pass)e?s\b", r" 1 \1", words)
    else:  # A column of the user's own
        label = re.sub(SIDE, lambda found: str(teams[found[0].lower()]), column.replace("_", " "))
        words = f"{label} {shown}"
    return f"{words} (usually {typical})"


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
