"""Drawing player types as the server does: each gain is paid for with a loss."""

import numpy as np

from indoor_soccer_env.jit import Array, kernel, routine
from indoor_soccer_env.kernels import rng
from indoor_soccer_env.kernels.records import Records
from indoor_soccer_env.robocup.model.commands import between
from indoor_soccer_env.robocup.model.settings import PlayerType, Rules

_TRIALS, _DRAWS = 1000, 8


@kernel
def copy_type(source: PlayerType, out: PlayerType) -> None:
    """Give one record the type of another."""
    out.player_decay, out.player_size = source.player_decay, source.player_size
    out.player_speed_max, out.inertia_moment = source.player_speed_max, source.inertia_moment
    out.dash_power_rate, out.stamina_inc_max = source.dash_power_rate, source.stamina_inc_max
    out.effort_max, out.effort_min = source.effort_max, source.effort_min
    out.extra_stamina, out.kickable_margin = source.extra_stamina, source.kickable_margin
    out.kick_power_rate, out.kick_rand = source.kick_power_rate, source.kick_rand
    out.catchable_area_l_stretch = source.catchable_area_l_stretch
    out.foul_detect_probability = source.foul_detect_probability


@kernel
def _vary(rules: Rules, stream: np.uint64, first: int, out: PlayerType) -> None:
    """Draw each of the eight trade-offs uniformly, from the slots from ``first`` on."""
    r = rules
    out.player_speed_max = r.player_speed_max + between(
        stream, first, r.player_speed_max_delta_min, r.player_speed_max_delta_max
    )
    more = between(stream, first + 1, r.player_decay_delta_min, r.player_decay_delta_max)
    out.player_decay = r.player_decay + more
    out.inertia_moment = r.inertia_moment + more * r.inertia_moment_delta_factor
    more = between(stream, first + 2, r.dash_power_rate_delta_min, r.dash_power_rate_delta_max)
    out.player_size = r.player_size + more * r.player_size_delta_factor
    low, high = r.new_dash_power_rate_delta_min, r.new_dash_power_rate_delta_max
    more = between(stream, first + 3, low, high)
    out.dash_power_rate = r.dash_power_rate + more
    out.stamina_inc_max = r.stamina_inc_max + more * r.new_stamina_inc_max_delta_factor
    more = between(stream, first + 4, r.kickable_margin_delta_min, r.kickable_margin_delta_max)
    out.kickable_margin = r.kickable_margin + more
    out.kick_rand = r.kick_rand + more * r.kick_rand_delta_factor
    more = between(stream, first + 5, r.extra_stamina_delta_min, r.extra_stamina_delta_max)
    out.extra_stamina = r.extra_stamina + more
    out.effort_max = r.effort_max + more * r.effort_max_delta_factor
    out.effort_min = r.effort_min + more * r.effort_min_delta_factor
    more = between(stream, first + 6, r.kick_power_rate_delta_min, r.kick_power_rate_delta_max)
    out.kick_power_rate = r.kick_power_rate + more
    out.foul_detect_probability = (
        r.foul_detect_probability + more * r.foul_detect_probability_delta_factor
    )
    low, high = r.catchable_area_l_stretch_min, r.catchable_area_l_stretch_max
    out.catchable_area_l_stretch = between(stream, first + 7, low, high)


@kernel
def _is_allowed(rules: Rules, one: PlayerType) -> bool:
    """Tell whether a type makes physical sense, and is neither too slow nor too fast."""
    least = min(one.player_decay, 1 - one.player_decay, one.dash_power_rate, one.player_size)
    least = min(least, one.stamina_inc_max, one.kickable_margin, one.effort_max, one.effort_min)
    if least <= 0 or min(one.inertia_moment, one.kick_rand, one.extra_stamina) < 0:
        return False
    top_speed = rules.maxpower * one.dash_power_rate * one.effort_max / (1 - one.player_decay)
    return rules.player_speed_max_min <= top_speed <= one.player_speed_max


@routine
def draw_type(rules: Rules, stream: np.uint64, number: int, out: PlayerType) -> None:
    """Write the type with this number among those of a stream. Type 0 is never drawn."""
    for trial in range(_TRIALS if number else 0):
        _vary(rules, rng.mix(rng.later(stream, number)), _DRAWS * trial, out)
        if _is_allowed(rules, out):
            return
    copy_type(rules, out)


@kernel
def draw_types(rules: Records[Rules], stream: np.uint64, out: Array) -> None:
    """Fill an array of ``PLAYER_TYPE`` with the types of a stream."""
    for number in range(len(out)):
        draw_type(rules[0], stream, number, out[number])
