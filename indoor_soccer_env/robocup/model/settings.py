"""The server's parameters and those of its player types, as data and under the server's names.

The values here are the defaults of server 19. Lengths are metres, times are cycles of 100 ms, and
angles are degrees. Where the server has a minimum that mirrors a maximum, only the maximum is here.
"""

import functools
from collections.abc import Mapping
from typing import Any

import numpy as np

from indoor_soccer_env.common import checks
from indoor_soccer_env.jit import Array
from indoor_soccer_env.kernels.records import Record

SERVERS = (16, 17, 18, 19)
Changes = tuple[tuple[str, float], ...]
"""Parameters by name, in a form that can be hashed."""


class PlayerType(Record):
    """What sets one player's body apart from another's."""

    player_decay: float = 0.4
    player_size: float = 0.3
    player_speed_max: float = 1.05
    inertia_moment: float = 5.0
    dash_power_rate: float = 0.006
    stamina_inc_max: float = 45.0
    extra_stamina: float = 50.0
    effort_max: float = 1.0
    effort_min: float = 0.6
    kickable_margin: float = 0.7
    kick_power_rate: float = 0.027
    kick_rand: float = 0.1
    catchable_area_l_stretch: float = 1.0
    foul_detect_probability: float = 0.5


class Rules(PlayerType):
    """All that a server can be set to. As a ``PlayerType``, it is type 0."""

    server: int = 19
    # Movement
    ball_size: float = 0.085
    ball_decay: float = 0.94
    ball_rand: float = 0.05
    ball_speed_max: float = 3.0
    ball_accel_max: float = 2.7
    player_rand: float = 0.1
    player_accel_max: float = 1.0
    # Commands
    min_dash_power: float = 0.0
    max_dash_power: float = 100.0
    side_dash_rate: float = 0.4
    back_dash_rate: float = 0.7
    dash_angle_step: float = 1.0
    maxpower: float = 100.0
    maxmoment: float = 180.0
    maxneckmoment: float = 180.0
    maxneckang: float = 90.0
    tackle_dist: float = 2.0
    tackle_back_dist: float = 0.0
    tackle_width: float = 1.25
    tackle_exponent: int = 6
    tackle_cycles: int = 10
    tackle_power_rate: float = 0.027
    tackle_rand_factor: float = 2.0
    max_tackle_power: float = 100.0
    max_back_tackle_power: float = 0.0
    catchable_area_l: float = 1.2
    catchable_area_w: float = 1.0
    catch_probability: float = 1.0
    catch_ban_cycle: int = 5
    max_catch_angle: float = 90.0
    goalie_max_moves: int = 2  # Without limit if negative
    # Stamina
    stamina_max: float = 8000.0
    stamina_capacity: float = 130600.0  # Without limit if negative
    effort_dec_thr: float = 0.3
    effort_dec: float = 0.005
    effort_inc_thr: float = 0.6
    effort_inc: float = 0.01
    recover_dec_thr: float = 0.3
    recover_dec: float = 0.002
    recover_min: float = 0.5
    # The referee
    nr_normal_halfs: int = 2
    kick_off_wait: int = 100
    drop_ball_time: int = 100  # Never if 0
    ball_stuck_area: float = 3.0
    ckick_margin: float = 1.0
    offside_active_area_size: float = 2.5
    offside_kick_margin: float = 9.15
    foul_exponent: int = 10
    foul_cycles: int = 5
    red_card_probability: float = 0.0
    use_offside: bool = True
    forbid_kick_off_offside: bool = True
    free_kick_faults: bool = True
    back_passes: bool = True
    # The senses
    visible_distance: float = 3.0
    audio_cut_dist: float = 50.0
    # How types are drawn, and how many of a team may have the same
    player_types: int = 18
    pt_max: int = 1
    allow_mult_default_type: bool = False
    player_speed_max_min: float = 0.75
    player_speed_max_delta_min: float = 0.0
    player_speed_max_delta_max: float = 0.0
    player_decay_delta_min: float = -0.1
    player_decay_delta_max: float = 0.1
    inertia_moment_delta_factor: float = 25.0
    dash_power_rate_delta_min: float = 0.0
    dash_power_rate_delta_max: float = 0.0
    player_size_delta_factor: float = -100.0
    new_dash_power_rate_delta_min: float = -0.0012
    new_dash_power_rate_delta_max: float = 0.0008
    new_stamina_inc_max_delta_factor: float = -6000.0
    kickable_margin_delta_min: float = -0.1
    kickable_margin_delta_max: float = 0.1
    kick_rand_delta_factor: float = 1.0
    extra_stamina_delta_min: float = 0.0
    extra_stamina_delta_max: float = 50.0
    effort_max_delta_factor: float = -0.004
    effort_min_delta_factor: float = -0.004
    kick_power_rate_delta_min: float = 0.0
    kick_power_rate_delta_max: float = 0.0
    foul_detect_probability_delta_factor: float = 0.0
    catchable_area_l_stretch_min: float = 1.0
    catchable_area_l_stretch_max: float = 1.3


PLAYER_TYPE, RULES = PlayerType.dtype, Rules.dtype
RULE_NAMES = tuple(name for name in Rules.fields if name != "server")
MAX_TYPES = 100
_SERVER_16 = {"min_dash_power": -100.0, "back_dash_rate": 0.6, "max_catch_angle": 180.0}
_RANGES = {
    "ball_size ball_speed_max player_size kickable_margin tackle_dist tackle_width": (0.001, 20),
    "player_speed_max ball_accel_max player_accel_max ckick_margin": (0, 20),
    "ball_decay": (0.001, 0.999),
    "player_decay side_dash_rate back_dash_rate ball_rand player_rand recover_min": (0, 1),
    "catch_probability red_card_probability foul_detect_probability": (0, 1),
    "maxpower max_dash_power": (1, 100),
    "min_dash_power": (-100, 0),
    "maxmoment maxneckmoment maxneckang max_catch_angle dash_angle_step": (0, 180),
    "tackle_exponent foul_exponent tackle_cycles catch_ban_cycle foul_cycles": (0, 100),
    "player_types": (1, MAX_TYPES),
    "stamina_capacity goalie_max_moves drop_ball_time ball_stuck_area pt_max": (-1, 1e9),
    "kick_off_wait nr_normal_halfs": (0, 100_000),
}
_RANGE_OF = {name: span for names, span in _RANGES.items() for name in names.split()}


def checked_server(server: Any) -> int:
    """Return a server's version, if its rules are known."""
    return checks.whole("server", server, SERVERS[0], SERVERS[-1])


def _checked_value(name: str, value: Any) -> float:
    low, high = _RANGE_OF.get(name, (-1e9 if "_delta_" in name else 0, 1e9))
    if Rules.fields[name] is bool:
        return checks.flag(name, bool(value) if value in (0, 1) else value)
    if Rules.fields[name] is int:
        is_whole = isinstance(value, float) and value.is_integer()
        return checks.whole(name, int(value) if is_whole else value, int(low), int(high))
    return checks.number(name, value, low, high)


def checked_changes(what: str, given: Any, known: tuple[str, ...]) -> Changes:
    """Check a dict of parameters, or one element of an array of ``PLAYER_TYPE``."""
    if isinstance(given, np.void) and given.dtype.names:
        given = zip(given.dtype.names, given.tolist(), strict=True)
    try:
        values = dict(given)
    except (TypeError, ValueError):
        raise ValueError(
            f"{what} must be a dict of the server's parameters, got {given!r:.80}"
        ) from None
    checks.known_options(values, known)
    return tuple((name, _checked_value(name, values[name])) for name in known if name in values)


@functools.lru_cache(maxsize=64)
def _packed(server: int, changes: Changes) -> bytes:
    values: Mapping[str, Any] = {name: getattr(Rules, name) for name in Rules.fields}
    values = {**values, **(_SERVER_16 if server == 16 else {}), "server": server, **dict(changes)}
    return np.array([tuple(values.values())], RULES).tobytes()


def rules_of(server: int, changes: Changes = ()) -> Array:
    """Return one element of ``RULES``: a version's defaults, with some checked changes."""
    return np.frombuffer(bytearray(_packed(server, changes)), RULES)


STANDARD = np.frombuffer(bytearray(b"".join(_packed(one, ()) for one in SERVERS)), RULES)
"""Each version's defaults. In a kernel, the compiler knows the values of ``STANDARD[LATEST]``."""
LATEST = len(SERVERS) - 1
