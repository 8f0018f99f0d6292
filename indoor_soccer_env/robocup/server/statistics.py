"""The statistics of a logged match, counted as the model counts those of its own."""

from typing import Any

import numpy as np

from indoor_soccer_env.core import statistics as tallies
from indoor_soccer_env.core.spec import SIDES
from indoor_soccer_env.jit import Array
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.rules.cycle import count_kick
from indoor_soccer_env.robocup.server.frames import CALLS, COUNTS, GameLog

_EXCUSED = p.KICKED | p.CAUGHT | p.RED_CARD  # The server counts no kick or catch that misses.
_SHORTEST_SILENCE = 20  # Frames. After a tackle, the server itself counts nothing for ten.


def statistics_of(log: GameLog) -> dict[str, float]:
    """Return what ``play`` counts, and the longest that a player of each side sent no command."""
    spec, frames, counts = log.options, log.frames, tallies.new_tallies(1)
    tally: Any = counts[0]
    runs, rules = np.diff(frames["clock"], prepend=frames["clock"][0]) > 0, spec.squads().rules[0]
    tackled = log.newly("tackle") & log.has(p.TACKLED) & ~log.has(p.TACKLE_MISSED)
    kicked = log.newly("kick") | tackled
    kickers = np.where(kicked.any(axis=1), kicked.argmax(axis=1), -1)
    events = kickers, frames["holder"], frames["mode"], runs
    for number, (kicker, holder, mode, is_running) in enumerate(
        zip(*(one.tolist() for one in events), strict=True)
    ):
        (state, pause, _), frame = CALLS.get(mode, CALLS["play_on"]), frames[number]
        if holder >= 0:
            tallies.count_touch(tally, holder, int(holder >= spec.team_size[0]))
        elif kicker >= 0 and not pause and state in (p.PLAY_ON, p.GOAL_KICK):
            count_kick(tally, kicker, int(kicker >= spec.team_size[0]), frame, rules)
        elif state != p.PLAY_ON and (state != p.GOAL_KICK or mode != frames["mode"][number - 1]):
            tallies.count_stoppage(tally)
        if is_running:
            tallies.count_tick(tally, frame.clock, frame.ball_x, frame.ball_y, p.HALF_LENGTH)
    length, dashed = int(runs.sum()), log.newly("dash") & runs[:, None]
    for half, own in enumerate(
        np.split(dashed, [np.searchsorted(runs.cumsum(), length // 2, "right")])
    ):
        tally.runs[half, : own.shape[1]] = own.sum(axis=0)
    found = tallies.statistics_of(counts, spec.team_size, length)
    silences = _longest_runs(~(log.newly(*COUNTS) | log.has(_EXCUSED)))
    silences = silences * (silences >= _SHORTEST_SILENCE) / len(frames)
    return {name: one[0].item() for name, one in found.items()} | {
        f"{name}_longest_silence": float(silences[spec.team(side)].max(initial=0))
        for side, name in enumerate(SIDES)
    }


def _longest_runs(flags: Array) -> Array:
    """Return each column's longest run of True."""
    places = np.arange(1, len(flags) + 1)[:, None]
    return (places - np.maximum.accumulate(places * ~flags)).max(axis=0)  # type: ignore[no-any-return]
