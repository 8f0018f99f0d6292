"""Tournaments and comparisons as one web page that needs nothing else."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd
from markupsafe import Markup

from indoor_soccer_env.common import checks
from indoor_soccer_env.common.files import StrPath, atomic_write
from indoor_soccer_env.common.user_code import Parcel
from indoor_soccer_env.core.play import record
from indoor_soccer_env.core.spec import GameSpec
from indoor_soccer_env.evaluation.comparisons import Comparison
from indoor_soccer_env.evaluation.entrants import portable
from indoor_soccer_env.evaluation.outliers import find_outliers
from indoor_soccer_env.evaluation.tournaments import Tournament
from indoor_soccer_env.evaluation.turning_point import turning_point
from indoor_soccer_env.viewing.viewer import viewer_assets, viewer_data

_TREND_POINTS = 40
_MAX_REPLAY_TICKS = 50_000
_PHRASES = {"team_size": "{0[0]} v {0[1]}", "max_cycles": "{:,} ticks", "scenario": "the drill {}"}


def save_report(
    tournaments: Tournament | Comparison | Sequence[Tournament], path: StrPath, outliers: int = 5
) -> None:
    """Write the ratings or the verdict, the trend, and the strangest matches with replays.

    Args:
        tournaments: A comparison, a tournament, or several tournaments with a section each.
        path: The HTML file.
        outliers: How many of each tournament's strangest matches to show.
    """
    given = tournaments.tournament if isinstance(tournaments, Comparison) else tournaments
    count = checks.whole("outliers", outliers, 0, 100)
    sections = [_section(one, count) for one in (given if isinstance(given, Sequence) else [given])]
    jinja = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    jinja.filters["name"] = _breakable
    page = jinja.get_template("report.html").render(sections=sections, **viewer_assets())
    with atomic_write(path) as file:
        file.write(page.encode())


def _section(tournament: Tournament, count: int) -> dict[str, Any]:
    names, matches = _own_names(tournament), tournament.matches
    matches = matches.assign(**{side: matches[side].map(names) for side in ("home", "away")})
    strangest = find_outliers(matches).head(count) if count and len(matches) > 2 else matches[:0]
    policies = {names[entrant.name]: entrant.policy for entrant in tournament.entrants}
    cells = tournament.cross_table.to_dict("records")
    return {
        "title": _in_words(tournament.game),
        "environment": tournament.game.environment,
        "matches": len(matches),
        "comparison": tournament.comparison,
        "anchor": tournament.anchor,
        "ratings": tournament.ratings.reset_index().to_dict("records"),
        "cells": {(cell["entrant"], cell["opponent"]): cell for cell in cells},
        "trends": _trends(tournament.game, tournament.history),
        "outliers": [
            match | _replay(tournament.game, policies, match)
            for match in strangest.to_dict("records")
        ],
    }


def _own_names(tournament: Tournament) -> dict[str, str]:
    """Return what the page calls each entrant. A role stays only where two have one name."""
    roles = [entrant.name for entrant in tournament.entrants]
    own = tournament.comparison["names"] if tournament.comparison else []
    names = [*own, *roles[len(own) :]]
    return {
        role: f"{name} ({role})" if role != name and names.count(name) > 1 else name
        for role, name in zip(roles, names, strict=True)
    }


def _in_words(game: GameSpec) -> str:
    """Name the game, its team sizes, and the options that are not as usual."""
    own = game.to_json()
    usual = game.of(**{"scenario": own["scenario"]} if own.get("scenario") else {}).to_json()
    for options in (own, usual):
        options |= options.pop("rules", None) or {}
    words = [game.title[0].upper() + game.title[1:]]
    for name, value in own.items():
        if value != usual[name] or (value and name in ("team_size", "scenario")):
            shown = ("off", "on")[value] if isinstance(value, bool) else value
            shown = f"{shown:g}" if isinstance(shown, float) else shown
            words.append(_PHRASES.get(name, f"{name} {{}}").format(shown).replace("_", " "))
    return ", ".join(words)


def _trends(game: GameSpec, history: pd.DataFrame) -> list[list[dict[str, Any]]]:
    """Return the game's comparisons for each pool of opponents, the latest pool first."""
    is_own = (history["environment"] == game.environment) & (history["setting"] == game.flags())
    pools: dict[frozenset[str], list[dict[str, Any]]] = {}
    for row in reversed(history[is_own].to_dict("records")):
        pools.setdefault(frozenset(row["opponents"].split(", ")), []).append(row)
    return [rows[:_TREND_POINTS][::-1] for rows in pools.values()]


def _replay(game: GameSpec, policies: dict[str, Any], match: dict[str, Any]) -> dict[str, Any]:
    """Record a match again. A policy that draws its own random numbers may play another one."""
    if game.max_cycles > _MAX_REPLAY_TICKS:
        return {"viewer": None}
    names = match["home"], match["away"]
    with (parcel := Parcel()).opened() as unpack:
        sides = [unpack(parcel.pack(portable(policies[name]))) for name in names]
    replay = record(game, *sides, game_seed=match["seed"], names=names)
    times = [" ".join(str(tick) for tick, by in replay.goals if by == side) for side in (0, 1)]
    if times != [match["home_goal_times"], match["away_goal_times"]]:
        return {"viewer": None}
    odd = match["oddest"], match.get(match["oddest"], 0), match["oddest_usual"]
    return {"viewer": viewer_data(replay), "turned": turning_point(replay, *odd)}


def _breakable(name: Any) -> Markup:
    """Let a long name wrap after its punctuation, and so never inside a word."""
    return Markup("<wbr>").join(re.split(r"(?<=[/\\_:,=])", str(name)))
