"""The messages in which a server states its rules, to its clients and at the top of its logs."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from indoor_soccer_env.jit import Array
from indoor_soccer_env.robocup.game import RoboCup
from indoor_soccer_env.robocup.model.settings import RULE_NAMES, PlayerType, rules_of

KINDS = ("server_param", "player_param", "player_type")
Message = tuple[str, Mapping[str, Any]]
"""One of those kinds, and its parameters."""
_CYCLES_A_SECOND = 10
_PAIR = re.compile(r'\((\w+) ("[^"]*"|[^()\s]*)\)')
_MESSAGE = re.compile(rf"\(({'|'.join(KINDS)}) ")
_OF_TYPES = ("player_types", "pt_max", "allow_mult", "catchable_area_l_stretch_")
_OF_TYPE_0 = {"effort_max": "effort_init", "catchable_area_l_stretch": None}
_MIRRORED = {"maxpower", "maxmoment", "maxneckmoment", "maxneckang", "max_catch_angle"}
_NOISES = ("player_rand", "ball_rand", "kick_rand", "kick_rand_delta_factor")
# No message names its server, but each of these parameters came with a version.
_SINCE = {19: ("dist_noise_rate", 0.0125), 18: ("unum_far_length", 20), 17: ("max_catch_angle", 90)}


def parsed(text: str) -> list[Message]:
    """Return the messages of those kinds in a text, with their numbers as floats."""
    parts = _MESSAGE.split(text)
    return [
        (kind, {name: _value(word) for name, word in _PAIR.findall(body)})
        for kind, body in zip(parts[1::2], parts[2::2], strict=True)
    ]


def _value(word: str) -> Any:
    try:
        return float(word)
    except ValueError:
        return {"true": True, "false": False}.get(word, word)


def options_of(messages: Iterable[Message]) -> dict[str, Any]:
    """Return ``server``, ``rules``, ``player_types`` and any ``max_cycles`` that messages state."""
    stated: dict[str, Any] = {}
    types: dict[Any, Mapping[str, Any]] = {}
    for kind, values in messages:
        if kind == "player_type":
            types[values.get("id")] = values
        else:
            stated |= values
    if set(types) != set(range(len(types))):
        raise ValueError("the player types must have the ids 0, 1, 2 and so on")
    stated = {"effort_max": stated.get("effort_init", 1.0)} | dict(types.get(0, {})) | stated
    server = next((version for version, (name, _) in _SINCE.items() if name in stated), 16)
    usual = rules_of(server)[0]
    rules = {
        name: stated[name] for name in RULE_NAMES if stated.get(name, usual[name]) != usual[name]
    }
    listed = [
        {name: types[number][name] for name in PlayerType.fields if name in types[number]}
        for number in range(len(types))
    ]
    found = {"server": server, "rules": rules, "player_types": listed or "default"}
    halves, seconds = stated.get("nr_normal_halfs", 2), stated.get("half_time", 300)
    if isinstance(halves, int | float) and isinstance(seconds, int | float):
        cycles = _CYCLES_A_SECOND * seconds * halves
        found |= {"max_cycles": int(cycles)} if 1 <= cycles <= RoboCup.longest else {}
    return found


def server_options(messages: str | Iterable[str]) -> dict[str, Any]:
    """Return the options under which the model plays as a running server does.

    Args:
        messages: What the server sends a player who has just connected, as one text or several.
            Only ``server_param``, ``player_param`` and ``player_type`` are read.
    """
    found = parsed(messages if isinstance(messages, str) else "\n".join(messages))
    if not any(kind == "server_param" for kind, _ in found):
        raise ValueError("the messages have no (server_param ...)")
    options = options_of(found)
    checked = RoboCup.of(**options).to_json()
    return {name: checked[name] for name in options}


def messages_for(spec: RoboCup, types: Array) -> list[str]:
    """Return the lines in which a server with these options and types would state them."""
    rules, silenced = spec.squads().rules[0], dict.fromkeys(() if spec.noise else _NOISES, 0)
    values = {name: rules[name].item() for name in RULE_NAMES} | silenced
    of_types = {
        name: values.pop(name)
        for name in RULE_NAMES
        if "_delta_" in name or name.startswith(_OF_TYPES)
    }
    own = {_OF_TYPE_0.get(name, name): value for name, value in values.items()}
    own |= {name.replace("max", "min"): -values[name] for name in sorted(_MIRRORED)}
    own["half_time"] = spec.max_cycles // max(1, values["nr_normal_halfs"]) // _CYCLES_A_SECOND
    own |= {"nr_extra_halfs": 0, "penalty_shoot_outs": 0}
    marks = dict(_SINCE[version] for version in (18, 19) if spec.server >= version)
    if spec.server == 16:
        del own["max_catch_angle"], own["min_catch_angle"]
    lines: list[tuple[str, Mapping[Any, Any]]] = [
        ("server_param", own),
        ("player_param", of_types | {"player_types": len(types)}),
    ]
    for number, one in enumerate(types.tolist()):
        fields = dict(zip(PlayerType.fields, one, strict=True))
        fields["kick_rand"] *= spec.noise
        lines.append(("player_type", {"id": number} | fields | marks))
    return [
        f"({kind} {''.join(f'({name} {value:.10g})' for name, value in pairs.items() if name)})"
        for kind, pairs in lines
    ]
