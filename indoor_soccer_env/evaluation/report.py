"""Tournaments as one web page that needs nothing else."""

import base64
import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from indoor_soccer_env.common import checks
from indoor_soccer_env.common.files import StrPath, atomic_write
from indoor_soccer_env.common.user_code import Parcel
from indoor_soccer_env.core.play import record
from indoor_soccer_env.evaluation.entrants import portable
from indoor_soccer_env.evaluation.outliers import find_outliers
from indoor_soccer_env.evaluation.tournaments import Tournament
from indoor_soccer_env.viewing.viewer import viewer_assets, viewer_data

_TREND_POINTS = 40
_MAX_REPLAY_TICKS = 50_000


def save_report(
    tournaments: Tournament | Sequence[Tournament], path: StrPath, outliers: int = 5
) -> None:
    """Write the ratings, the cross-table, the trend, and the strangest matches with replays.

    Args:
        tournaments: One or several, each of which gets a section.
        path: The HTML file.
        outliers: How many of each tournament's strangest matches to show.
    """
    many = [tournaments] if isinstance(tournaments, Tournament) else tournaments
    count = checks.whole("outliers", outliers, 0, 100)
    template = (Path(__file__).parent / "report.html").read_text("utf-8")
    jinja = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    sections = [_section(one, count) for one in many]
    page = jinja.from_string(template).render(sections=sections, **viewer_assets())
    with atomic_write(path) as file:
        file.write(page.encode())


def _section(tournament: Tournament, count: int) -> dict[str, Any]:
    game, history, matches = tournament.game, tournament.history, tournament.matches
    history = history[
        (history["environment"] == game.environment) & (history["setting"] == game.flags())
    ].tail(_TREND_POINTS)
    strangest = find_outliers(matches).head(count) if count and len(matches) > 2 else matches[:0]
    cells = tournament.cross_table.to_dict("records")
    return {
        "title": f"{game.environment} {game.flags()}",
        "matches": len(matches),
        "anchor": tournament.anchor,
        "ratings": tournament.ratings.reset_index().to_dict("records"),
        "cells": {(cell["entrant"], cell["opponent"]): cell for cell in cells},
        "history": history.to_dict("records"),
        "trend": _trend(history) if len(history) else None,
        "outliers": [
            match | {"viewer": _replay(tournament, match)} for match in strangest.to_dict("records")
        ],
    }


def _replay(tournament: Tournament, match: dict[str, Any]) -> dict[str, Any] | None:
    """Record a match again. A policy that draws its own random numbers may play another one."""
    if tournament.game.max_cycles > _MAX_REPLAY_TICKS:
        return None
    policies = {entrant.name: portable(entrant.policy) for entrant in tournament.entrants}
    names = match["home"], match["away"]
    with (parcel := Parcel()).opened() as unpack:
        sides = [unpack(parcel.pack(policies[name])) for name in names]
    replay = record(tournament.game, *sides, game_seed=match["seed"], names=names)
    times = [" ".join(str(tick) for tick, by in replay.goals if by == side) for side in (0, 1)]
    is_same = times == [match["home_goal_times"], match["away_goal_times"]]
    return viewer_data(replay) if is_same else None


def _trend(history: pd.DataFrame) -> str:
    from matplotlib.figure import Figure

    figure = Figure((9, 4.2), layout="constrained")
    level, gap = figure.subplots(2, sharex=True)
    steps = range(len(history))
    for role in ("candidate", "baseline"):
        level.plot(steps, history[f"{role}_margin"], marker="o", label=role)
    level.legend(frameon=False)
    level.set_ylabel("Goal difference\nagainst the pool")
    colours = history["verdict"].map({"worse": "#b91c1c", "better": "#15803d"}).fillna("#475569")
    gap.axhline(0, color="0.6", linewidth=0.8)
    gap.vlines(steps, history["low"], history["high"], list(colours))
    gap.scatter(steps, history["difference"], c=list(colours))
    gap.set_ylabel("Candidate\nminus baseline")
    labels = [commit[:14] or str(n + 1) for n, commit in enumerate(history["commit"])]
    gap.set_xticks(steps, labels, rotation=45, ha="right", parse_math=False)
    for axes in (level, gap):
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(picture := io.BytesIO(), format="svg", metadata={"Date": None})
    return base64.b64encode(picture.getvalue()).decode()
