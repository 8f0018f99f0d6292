"""What the viewer says about a RoboCup match: commands, the referee's calls, stamina and sight."""

from typing import Any

import numpy as np

from indoor_soccer_env.core.spec import SIDES
from indoor_soccer_env.jit import Array
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.viewing.commentary import Commentary, Event

_SHOT_SPEED = 1.5  # A slower ball is no shot in the statistics either.
_ARGUMENTS = {
    p.Command.NONE: "",
    p.Command.DASH: " {0} at {1}°",
    p.Command.TURN: " {1}°",
    p.Command.KICK: " {0} at {1}°",
    p.Command.MOVE: " to {0}, {1}",
}
_MODES = {p.KICK_OFF: "kick-off", p.KICK_IN: "kick-in", p.GOALIE_HOLDS: "goalie's ball"}
_AFTER_A_FAULT = (p.FREE_KICK, p.INDIRECT_FREE_KICK)
_FAULTS = {p.FOUL_CHARGE: "foul", p.FREE_KICK_FAULT: "second touch", p.CATCH_FAULT: "hands"}
_DEEDS = {p.DASH: p.DASHED, p.TURN: p.TURNED, p.MOVE: p.MOVED, p.KICK: p.KICKED}
_DEEDS |= {p.TACKLE: p.TACKLED | p.TACKLE_MISSED, p.CATCH: p.CAUGHT}


def commentary(replay: Any) -> Commentary:
    """Describe a replay. One that today's rules cannot play again has only its commands."""
    (home, away), speed, states = replay.pitch.team_size, replay.ball[:, 4], replay.states()
    verbs, deeds = [kind.name.lower() for kind in p.Command], replay.actions
    if deeds is None:  # A game log alone tells what players did, but not the arguments.
        events = states["players"]["events"][1:, :, None]
        deeds = np.select([events & bits != 0 for bits in _DEEDS.values()], list(_DEEDS))
    else:
        verbs = [kind.name.lower() + _ARGUMENTS.get(kind, " at {1}°") for kind in p.Command]
    said = Commentary(
        verbs=verbs,
        deeds=deeds[..., :3],
        reach=p.KICKABLE,
        roll=speed / (1 - p.BALL_DECAY) * (speed > _SHOT_SPEED),
        goalies=[first for first, size in [(0, home), (home, away)] if size],
    )
    if states is None:
        return said._replace(modes=[""] * (len(replay) + 1))  # Unknown, and not "play on"
    matches, players = states["matches"], states["players"]
    cones = 60.0 * players["view_width"]
    bodies = np.stack([100 * players["stamina"] / p.STAMINA_MAX, players["neck"], cones], -1)
    modes = [_mode(*one) for one in matches[["mode", "pause", "side"]].tolist()]
    calls = _calls(matches, modes) + _cards(players["cards"], replay.options.players, home)
    clock = matches["clock"] if replay.options.stoppages else None
    return said._replace(modes=modes, calls=calls, bodies=bodies, clock=clock)


def _mode(mode: int, pause: int, side: int) -> str:
    if pause == p.BEFORE_KICK_OFF:
        return "before the kick-off"
    if pause:
        words = _FAULTS.get(pause) or p.Pause(pause).name.lower().replace("_", " ")
        return f"{words}, {SIDES[1 - side]}"
    words = _MODES.get(mode) or p.Mode(mode).name.lower().replace("_", " ")
    return words if mode == p.PLAY_ON else f"{words}, {SIDES[side]}"


def _calls(matches: Array, modes: list[str]) -> list[Event]:
    """Return an event for half time, and each fault or restart that play went on from."""
    found, pauses = [], matches["pause"]
    has_scored = np.diff(matches["goals"].sum(axis=1), prepend=matches["goals"][0].sum()) > 0
    is_new_half = np.diff(matches["half"], prepend=matches["half"][0]) > 0
    for tick, (mode, pause, side) in enumerate(matches[["mode", "pause", "side"]][:-1].tolist()):
        is_new, words = not tick or modes[tick] != modes[tick - 1], modes[tick].capitalize()
        if is_new_half[tick]:
            found.append(Event(tick, "half", None, "Half time"))
        if is_new and pause > p.GOAL:
            found.append(Event(tick, "foul", 1 - side, words))
        elif is_new and mode != p.PLAY_ON and not pause:
            # Where the stoppage was skipped, only its free kick tells of the fault.
            kind = "foul" if mode in _AFTER_A_FAULT and not pauses[tick - 1] else "restart"
            found.append(Event(tick + int(has_scored[tick]), kind, side, words))
    return found


def _cards(cards: Array, names: list[str], home: int) -> list[Event]:
    found = []
    for tick, player in np.argwhere(np.diff(cards, axis=0) > 0).tolist():
        colour = "Red" if cards[tick + 1, player] > 1 else "Yellow"
        found.append(
            Event(tick + 1, "foul", int(player >= home), f"{colour} card, {names[player]}")
        )
    return found
