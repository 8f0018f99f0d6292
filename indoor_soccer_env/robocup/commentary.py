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
}
_MODES = {p.KICK_OFF: "kick-off", p.KICK_IN: "kick-in", p.GOALIE_HOLDS: "goalie's ball"}
_AFTER_A_FAULT = (p.FREE_KICK, p.INDIRECT_FREE_KICK)


def commentary(replay: Any) -> Commentary:
    """Describe a replay. One that today's rules cannot play again has only its commands."""
    (home, away), speed = replay.pitch.team_size, replay.ball[:, 4]
    said = Commentary(
        verbs=[kind.name.lower() + _ARGUMENTS.get(kind, " at {1}°") for kind in p.Command],
        deeds=replay.actions[..., :3],
        reach=p.KICKABLE,
        roll=speed / (1 - p.BALL_DECAY) * (speed > _SHOT_SPEED),
        goalies=[first for first, size in [(0, home), (home, away)] if size],
    )
    if (states := replay.states()) is None:
        return said
    matches, players = states["matches"], states["players"]
    bodies = 100 * players["stamina"] / p.STAMINA_MAX, players["neck"], 60 * players["view_width"]
    modes = [_mode(*one) for one in matches[["mode", "side"]].tolist()]
    return said._replace(modes=modes, calls=_calls(matches, modes), bodies=np.stack(bodies, -1))


def _mode(mode: int, side: int) -> str:
    words = _MODES.get(mode) or p.Mode(mode).name.lower().replace("_", " ")
    return words if mode == p.PLAY_ON else f"{words}, {SIDES[side]}"


def _calls(matches: Array, modes: list[str]) -> list[Event]:
    """Return an event for each change to a restart that play went on from."""
    found = []
    has_scored = np.diff(matches["goals"].sum(axis=1), prepend=0) > 0
    for tick, (mode, side) in enumerate(matches[["mode", "side"]][:-1].tolist()):
        is_new = not tick or modes[tick] != modes[tick - 1]
        if mode == p.KICK_OFF and tick and is_new and not has_scored[tick]:
            found.append(Event(tick, "half", None, "Half time"))
        if mode != p.PLAY_ON and is_new:
            kind = "foul" if mode in _AFTER_A_FAULT else "restart"
            found.append(Event(tick + int(has_scored[tick]), kind, side, modes[tick].capitalize()))
    return found
