"""Tournaments and comparisons of policies that are given by name, and their TOML grids."""

import glob
import itertools
import math
import os
import re
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from indoor_soccer_agents.loading import SHIPPED, load, parse_name
from indoor_soccer_env import evaluation
from indoor_soccer_env.common import checks
from indoor_soccer_env.common.files import StrPath
from indoor_soccer_env.core.spec import game_class
from indoor_soccer_env.evaluation import Comparison, Entrant, Tournament
from indoor_soccer_env.evaluation.entrants import MAX_ENTRANTS

MAX_SETTINGS = 200
_POOLS = {"indoor": ["bro", "chaser@0.3", "chaser"], "robocup": ["chasers", "united"]}


def tournament(
    entrants: Mapping[str, Any] | Iterable[Any], *, game: str = "indoor", **keywords: Any
) -> Tournament:
    """Call ``evaluation.tournament``, with anything that ``load`` takes as an entrant.

    Args:
        entrants: Names, files and policies, as a list or by the names that they are to have.
        game: "indoor" or "robocup". In RoboCup, ``chasers`` joins as the default anchor.
        **keywords: The other arguments of ``evaluation.tournament``, and the game's options.
    """
    field = _entrants(entrants, game, keywords)
    if game == "robocup" and keywords.get("anchor") is None:
        keywords["anchor"] = anchor = _POOLS[game][0]
        if anchor not in [entrant.name for entrant in field]:
            field += _entrants([anchor], game, keywords)
    return evaluation.tournament(field, game=game, **keywords)


def compare(
    candidate: Any, baseline: Any, opponents: Any = None, *, game: str = "indoor", **keywords: Any
) -> Comparison:
    """Call ``evaluation.compare``, with anything that ``load`` takes as a policy.

    Args:
        candidate: A name, a file or a policy. Several training seeds are a list, a pattern such
            as ``runs/ppo-*.npz``, or names between commas.
        baseline: What the candidate is measured against, in any of those forms.
        opponents: The pool that both play. By default it is bro, chaser@0.3 and chaser, or in
            RoboCup chasers and united.
        game: "indoor" or "robocup".
        **keywords: The other arguments of ``evaluation.compare``, and the game's options.
    """
    checks.one_of("game", game, _POOLS)
    new, old = (_entrants(_several(side), game, keywords) for side in (candidate, baseline))
    pool = _entrants(opponents or _POOLS[game], game, keywords)
    return evaluation.compare(new, old, pool, game=game, **keywords)


def _several(side: Any) -> Any:
    if not isinstance(side, str) or Path(side).is_file():
        return side if isinstance(side, list | tuple) else [side]
    names = re.split(r",(?![^()]*\))", side)
    return [found for name in names for found in sorted(glob.glob(name)) or [name]]  # noqa: PTH207


def _entrants(given: Any, game: str, keywords: dict[str, Any]) -> list[Entrant]:
    known = game_class(game).option_names()
    size = game_class(game).from_json({k: v for k, v in keywords.items() if k in known}).team_size
    given = [given] if isinstance(given, str) else given
    pairs = given.items() if isinstance(given, Mapping) else ((None, one) for one in given)
    found = []
    for name, one in pairs:
        if isinstance(one, str | os.PathLike):
            found.append(_loaded(name, one, size))
        else:
            found += evaluation.entrants.entrants_of([one] if name is None else {name: one})
    return found


def _loaded(name: str | None, given: StrPath, size: tuple[int, int]) -> Entrant:
    """Load a policy, and note the word for which ``play`` gives it on either side."""
    policy, text = load(given, size), os.fspath(given)
    base, settings, _ = parse_name(text)
    variant = repr((base, sorted(settings.items()))) if settings or ":" in base else ""
    source, file = text, base if os.path.isfile(base) else None  # noqa: PTH113
    is_bare_path = not isinstance(given, str) and text == Path(text).stem
    if is_bare_path or text == "keyboard" or text.startswith("-"):
        source = f"./{text}"  # play would take it for a bot or an option.
    elif base in SHIPPED and size[0] != size[1]:  # play would pick one for each side's own size.
        source = text.replace(base, f"{base}-{load(base, size).options.team_size[0]}", 1)
    return Entrant(name or text, policy, source, variant, file)


class Grid(NamedTuple):
    """What a TOML file asks for."""

    entrants: dict[str, str]
    """What ``load`` takes, by name."""
    settings: list[dict[str, Any]]
    """The options of each tournament."""
    series: dict[str, Any]
    """Whichever of ``games``, ``seed`` and ``anchor`` it gives."""


def read_grid(path: StrPath) -> Grid:
    """Read a TOML file in which a list stands for one variant with each of its values."""
    try:
        file = tomllib.loads(Path(path).read_text("utf-8-sig"))
        checks.known_options(file, ("games", "seed", "anchor", "game", "entrants"))
        checks.whole("games", file.get("games", 2), 2)
        game, listed = dict(_table(file.pop("game", {}), "game")), file.pop("entrants", {})
        rules = _variants(_table(game.pop("rules", {}), "game.rules"), MAX_SETTINGS)
        settings = _variants(game | ({"rules": rules} if rules != [{}] else {}), MAX_SETTINGS)
        for setting in settings:
            if isinstance(size := setting.get("team_size"), str):
                setting["team_size"] = tuple(map(int, size.lower().split("v")))
        if isinstance(listed, list):
            listed = {str(name): {} for name in listed}
        entrants: dict[str, str] = {}
        for name, table in _table(listed, "entrants").items():
            table = {"policy": table} if isinstance(table, str) else table
            varied = [key for key, value in _table(table, name).items() if isinstance(value, list)]
            for variant in _variants({"policy": name} | table, MAX_ENTRANTS):
                label = " ".join([name, *(f"{key}={variant[key]}" for key in varied)])
                entrants[label] = _source(**variant)
        return Grid(entrants, settings, file)
    except UnicodeDecodeError as error:
        raise ValueError(f"{path} is not UTF-8 text: {error}") from None
    except (ValueError, TypeError) as error:
        raise ValueError(f"{path}: {error}") from None


def _table(value: Any, name: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"{name} must be a table, got {value!r}")
    return value


def _variants(table: dict[str, Any], limit: int) -> list[dict[str, Any]]:
    axes = [value if isinstance(value, list) else [value] for value in table.values()]
    checks.whole(f"the variants of {', '.join(table)}", math.prod(map(len, axes)), 1, limit)
    return [dict(zip(table, values, strict=True)) for values in itertools.product(*axes)]


def _source(policy: str, randomness: float = 0.0, **settings: Any) -> str:
    arguments = ", ".join(f"{name}={value!r}" for name, value in settings.items())
    chance = checks.number("randomness", randomness, 0, 1)
    return str(policy) + f"({arguments})" * bool(settings) + f"@{chance:g}" * bool(chance)
