"""Finding where in a replay the match turned strange."""

import numpy as np

from indoor_soccer_env.evaluation.features import parts_of
from indoor_soccer_env.jit import Array
from indoor_soccer_env.viewing.commentary import at_the_ball, shots
from indoor_soccer_env.viewing.recording import Recording

_COUNTED = ("goals", "shots", "shots_on_target", "passes", "turnovers")


def turning_point(replay: Recording, column: str, value: float, usual: float) -> int:
    """Return the tick that starts the stretch in which a statistic strayed most from the usual.

    Args:
        replay: The match.
        column: One of a tournament's columns, such as ``away_turnovers``. For any other it is 0.
        value: The statistic in this match.
        usual: Its usual value.
    """
    side, statistic = parts_of(column)
    if (course := _courses(replay, int(side == "away")).get(statistic)) is None:
        return 0
    # Page's cumulative sum (1954), against a rate halfway between the usual one and this match's
    rate = (value + usual) / 2
    if statistic in _COUNTED:  # Positions show only some of these, so the rate is scaled to them.
        rate *= course.mean() / max(value, 1)
    drift = np.concatenate([[0], np.cumsum(np.sign(value - usual) * (course - rate))])
    end = np.argmax(drift - np.minimum.accumulate(drift))
    return int(np.argmin(drift[: end + 1]))


def _courses(replay: Recording, side: int) -> dict[str, Array]:
    """Return, for each statistic of a side, roughly what each tick adds to it."""
    is_own = (np.arange(replay.players.shape[1]) >= replay.pitch.team_size[0]) == side
    holders = at_the_ball(replay)
    last = holders[np.maximum.accumulate(np.arange(len(holders)) * (holders >= 0))]
    owns = (last >= 0) & is_own[last]
    shooting = np.zeros(len(replay))
    shooting[[tick for tick, player, _ in shots(replay) if is_own[player]]] = 1
    runs = np.linalg.norm(np.diff(replay.players[:, is_own, :2], axis=0), axis=2)
    runs = runs > runs.mean() / 4 if runs.size else np.zeros((len(runs), 1))
    later = np.minimum(np.arange(len(replay)) + 80, len(replay))
    travel = np.linalg.norm(replay.ball[later, :2] - replay.ball[:-1, :2], axis=1)
    return {
        "standstill": travel < 0.04 * replay.pitch.half_length,
        "goals": np.diff(replay.score[:, side]),
        "shots": shooting,
        "shots_on_target": shooting,
        "passes": owns[:-1] & owns[1:] & (last[:-1] != last[1:]),
        "turnovers": owns[:-1] & ~owns[1:],
        "possession": owns[1:],
        "territory": replay.ball[1:, 0] * (1 - 2 * side) > 0,
        "running": runs.mean(axis=1),
        "late_running": runs.mean(axis=1),
        "least_running": runs[:, runs.sum(axis=0).argmin()],
    }
