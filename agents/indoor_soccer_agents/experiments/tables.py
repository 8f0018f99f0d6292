"""The results of both protocols as rows, and as Markdown."""

import re
from collections.abc import Iterable
from typing import Any

from indoor_soccer_agents.experiments.curves import Statistic, curves_of, interval
from indoor_soccer_agents.experiments.runs import Score

LABELS = {
    "team-ppo": "TeamPPO",
    "pipe": "PIPE",
    "tdq": "TD-Q",
    "ppo": "PPO",
    "dqn": "DQN",
    "a2c": "A2C",
}


def summarise(
    scores: Iterable[Score], statistic: Statistic, budget: int = 0
) -> list[dict[str, Any]]:
    """Return a row for each curve's last test, and for any test at ``budget`` ticks."""
    rows = []
    for (method, size, opponent), curves in curves_of(scores).items():
        for test, ticks in enumerate(curves.ticks):
            if ticks != curves.ticks[-1] and not 0 < ticks == budget:
                continue
            row = {"method": method, "team_size": size, "opponent": opponent, "ticks": ticks}
            row["seeds"] = curves.goals_for.shape[1]
            for name in ("goals_for", "goals_against"):
                values = getattr(curves, name)[test]
                row[name] = float(statistic(values))
                row[f"{name}_interval"] = interval(values, statistic).tolist()
            rows.append(row | {"cpu_seconds": float(curves.cpu_seconds[test].mean())})
    return rows


def markdown(rows: list[dict[str, Any]]) -> str:
    """Lay out ``summarise``'s rows with a column for each opponent."""
    opponents = list(dict.fromkeys(row["opponent"] for row in rows))
    lines: dict[tuple[int, int, str], dict[str, Any]] = {}
    for row in sorted(rows, key=lambda row: (row["team_size"], row["ticks"])):
        lines.setdefault((row["team_size"], row["ticks"], row["method"]), {})[row["opponent"]] = row
    table = [
        [
            "Size",
            "Method",
            "Ticks",
            "Seeds",
            *(f"Against {_escaped(name)}" for name in opponents),
            "CPU time",
        ]
    ]
    table.append(["---"] * len(table[0]))
    for (size, ticks, method), cells in lines.items():
        first = next(iter(cells.values()))
        scores = [_score(cells[name]) if name in cells else "" for name in opponents]
        label = LABELS.get(method, _escaped(method))
        table.append(
            [
                f"{size}v{size}",
                label,
                f"{ticks / 1e6:g}M",
                str(first["seeds"]),
                *scores,
                f"{first['cpu_seconds']:.1f} s",
            ]
        )
    return "".join(f"| {' | '.join(line)} |\n" for line in table)


def _score(row: dict[str, Any]) -> str:
    return " : ".join(
        "{:.0f} ({:.0f}-{:.0f})".format(row[name], *row[f"{name}_interval"])
        for name in ("goals_for", "goals_against")
    )


def _escaped(name: str) -> str:
    return re.sub(r"([\\|*_`<>\[\]&])", r"\\\1", " ".join(name.split()))
