"""The areas of the pitch, and moving players to where the referee allows them."""

import math

import numpy as np

from indoor_soccer_env.jit import as_bool, kernel, routine
from indoor_soccer_env.kernels import rng
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.geometry import clamp, length
from indoor_soccer_env.robocup.model.movement import collide
from indoor_soccer_env.robocup.model.state import (
    ABSENT,
    PLACE_SLOT,
    PLAYER_SLOTS,
    Ball,
    MatchState,
    Motion,
    Player,
    forwards,
    side_of,
    team_of,
)

KICK_OFF_SPOTS = np.array(
    [
        *((-50, 0), (-10, 0), (-28, -6), (-19, 0), (-28, 6), (-3, -19)),
        *((-3, 19), (-14, -11), (-14, 11), (-26, -18), (-26, 18)),
    ],
    np.float64,
)
"""For the team that attacks +x. A team of n takes the first n, and a lone player the second."""
BOTH = -1
_BEYOND, _ROUNDS, _NEAR_GOAL, _FROM_OFFSIDE = 1e-5, 10, p.HALF_LENGTH - p.GOAL_AREA_X, 2.5


@kernel
def kick_off_spot(number: int, team_size: int) -> tuple[float, float]:
    """Return where a player lines up, in its team's frame."""
    spot = KICK_OFF_SPOTS[number + (team_size == 1 and number == 0)]
    return spot[0], spot[1]


@kernel
def in_penalty_area(x: float, y: float, end: float, margin: float) -> bool:
    """Tell whether a point is in or behind the area at the end with this sign, plus a margin."""
    return x * end >= p.PENALTY_X - margin and abs(y) <= p.PENALTY_Y + margin


@kernel
def is_ball_in_area(game: MatchState, side: int) -> bool:
    """Tell whether any of the ball is in the penalty area that a side defends."""
    x, y, size = game.match.ball_x, game.match.ball_y, game.rules.ball_size
    return in_penalty_area(x, y, -forwards(side), size) and abs(x) <= p.HALF_LENGTH + size


@kernel
def outside_area(x: float, y: float, end: float) -> tuple[float, float]:
    """Return the nearest point of the pitch or, if that is in this area, the area's corner."""
    x, y = clamp(x, p.HALF_LENGTH), clamp(y, p.HALF_WIDTH)
    if in_penalty_area(x, y, end, 0.0):
        return end * (p.PENALTY_X - 1e-10), flank(y) * (p.PENALTY_Y + 1e-10)
    return x, y


@kernel
def outside_goal_area(x: float, y: float) -> tuple[float, float]:
    """Return the nearest point of the pitch or, if that is in a goal area, straight before it."""
    return clamp(x, p.GOAL_AREA_X if abs(y) <= p.GOAL_AREA_Y else p.HALF_LENGTH), clamp(
        y, p.HALF_WIDTH
    )


@kernel
def flank(y: float) -> float:
    """Return the sign of y, with the middle line counted as negative."""
    return 1.0 if y > 0 else -1.0


@kernel
def separate(game: MatchState, is_dead: bool) -> None:
    """Resolve a match's collisions, and leave who hit what in its contacts."""
    for number, player in enumerate(game.players):
        game.contacts[number].radius = ABSENT if player.is_absent else player.player_size
    game.contacts[game.setup.total].radius = game.rules.ball_size
    collide(game.players, game.match, game.contacts, game.match.holder, is_dead, game.match.stream)


@routine
def line_up(game: MatchState) -> None:
    """Put both teams in the usual formation for a kick-off, facing the goal that they attack."""
    for number, player in enumerate(game.players):
        side = side_of(game.setup, number)
        first, last = team_of(game.setup, side)
        x, y = kick_off_spot(number - first, last - first)
        if not player.is_absent:
            player.player_x, player.player_y = forwards(side) * x, forwards(side) * y
        player.player_vx, player.player_vy, player.body, player.neck = 0.0, 0.0, 180.0 * side, 0.0
        player.tackle_ban, player.catch_ban, player.foul_ban = 0, 0, 0


@kernel
def _is_near(player: Motion, x: float, y: float, radius: float) -> bool:
    dx, dy = player.player_x - x, player.player_y - y
    return dx * dx + dy * dy <= radius * radius


@kernel
def _offset_to_edge(player: Motion, x: float, y: float, radius: float) -> tuple[float, float]:
    """Return the vector from a circle's centre to the point of its edge nearest to a player."""
    dx, dy = player.player_x - x, player.player_y - y
    dx, dy = (dx, dy) if dx or dy else (1.0, 1.0)
    share = radius / length(dx, dy)
    return dx * share, dy * share


@routine
def _hold_off(player: Motion, x: float, y: float, radius: float) -> None:
    if _is_near(player, x, y, radius):
        dx, dy = _offset_to_edge(player, x, y, radius)
        player.player_x, player.player_y = x + dx, y + dy


@routine
def _clear(player: Player, ball: Ball, clearance: float, may_guard_line: bool) -> None:
    """Stop a player just outside the circle round the ball, at a point where there is room."""
    x, y, radius = ball.ball_x, ball.ball_y, clearance + player.player_size
    dx, dy = _offset_to_edge(player, x, y, radius + _BEYOND)
    is_in_corner = abs(x) > p.LIMIT_X - clearance and abs(y) > p.LIMIT_Y - clearance
    if is_in_corner and abs(x + dx) > p.HALF_LENGTH and abs(y + dy) > p.HALF_WIDTH:
        dx, dy = -dx, -dy
    to_x, to_y = x + dx, y + dy
    if may_guard_line and abs(to_x) > p.HALF_LENGTH:
        to_x = math.copysign(p.HALF_LENGTH, to_x)
        to_y = y + dy * (to_x - x) / dx if dx else to_y
    if abs(to_x) > p.LIMIT_X:  # It slides along the circle to the limit.
        to_x = math.copysign(p.LIMIT_X, to_x)
        to_y = y + math.copysign(_half_chord(radius, to_x - x), to_y - y)
    if abs(to_y) > p.LIMIT_Y:
        to_y = math.copysign(p.LIMIT_Y, to_y)
        to_x = x + math.copysign(_half_chord(radius, to_y - y), to_x - x)
    if abs(to_x) > p.LIMIT_X:
        to_x, to_y = 2 * x - to_x, 2 * y - to_y
    player.player_x, player.player_y, player.player_vx, player.player_vy = to_x, to_y, 0.0, 0.0


@kernel
def _half_chord(radius: float, from_centre: float) -> float:
    return math.sqrt(max(0.0, radius * radius - from_centre * from_centre)) + _BEYOND


@routine
def clear_from_ball(game: MatchState, side: int) -> None:
    """Move the players of one side, or of ``BOTH``, away from the ball."""
    match, is_foul = game.match, game.match.pause == p.FOUL_CHARGE
    is_near_goal = match.pause == p.BACK_PASS or (is_foul and is_ball_in_area(game, side))
    clearance = _NEAR_GOAL if is_near_goal else p.CLEARANCE
    may_guard_line = is_foul or match.mode == p.INDIRECT_FREE_KICK
    first, last = (0, game.setup.total) if side == BOTH else team_of(game.setup, side)
    for _ in range(_ROUNDS):
        has_moved = False
        for player in game.players[first:last]:
            if _is_near(player, match.ball_x, match.ball_y, clearance + player.player_size):
                is_on_line = may_guard_line and abs(player.player_x) >= p.HALF_LENGTH
                if not (is_on_line or player.is_absent):
                    _clear(player, match, clearance, may_guard_line)
                    has_moved = True
        if not has_moved:
            return
        separate(game, as_bool(True))


@routine
def keep_in_halves(game: MatchState) -> None:
    """Hold each team in its own half, and the one that does not kick off outside the circle."""
    match = game.match
    is_kick_off = not match.pause and game.rules.forbid_kick_off_offside
    for number, player in enumerate(game.players):
        side = side_of(game.setup, number)
        if player.is_absent:
            continue
        if player.player_x * forwards(side) > 0 and is_kick_off:
            player.player_x = -forwards(side) * player.player_size
        elif player.player_x * forwards(side) > 0:
            x, y = rng.fractions(match.stream, PLAYER_SLOTS * number + PLACE_SLOT)
            player.player_x = -forwards(side) * p.HALF_LENGTH * x
            player.player_y = p.HALF_WIDTH * (2 * y - 1)
        if side != match.side:
            _hold_off(player, 0.0, 0.0, p.CLEARANCE + player.player_size)


@kernel
def leave_area(player: Player, end: float, may_leave_behind: bool) -> None:
    """Put a player who is in a penalty area on its edge: at the front, or else at a side."""
    edge_x, edge_y = p.PENALTY_X - player.player_size, p.PENALTY_Y + player.player_size
    if in_penalty_area(player.player_x, player.player_y, end, player.player_size):
        depth, to_side = player.player_x * end, edge_y - abs(player.player_y)
        to_back = p.HALF_LENGTH + player.player_size - depth
        if depth - edge_x < to_side or (to_back < to_side and not may_leave_behind):
            player.player_x = end * edge_x
        else:
            player.player_y = math.copysign(edge_y, player.player_y)
            if depth >= p.HALF_LENGTH and not may_leave_behind:
                player.player_x = end * edge_x


@routine
def keep_out_of_area(game: MatchState) -> None:
    """Hold opponents outside the penalty area of a goal kick."""
    side = 1 - game.match.side
    first, last = team_of(game.setup, side)
    for player in game.players[first:last]:
        if abs(player.player_x) <= p.HALF_LENGTH + player.player_size:
            leave_area(player, forwards(side), False)


@routine
def keep_onside(game: MatchState) -> None:
    """Hold a team that was caught offside behind that line, and on the pitch."""
    match, side = game.match, 1 - game.match.side
    (first, last), sign = team_of(game.setup, side), forwards(side)
    for player in game.players[first:last]:
        if player.is_absent:
            continue
        _hold_off(player, match.offside_x, match.offside_y, _FROM_OFFSIDE)
        depth, line = sign * player.player_x, sign * match.offside_x
        if not -p.HALF_LENGTH <= depth <= line or abs(player.player_y) > p.HALF_WIDTH:
            nearer = line if abs(depth - line) < abs(depth + p.HALF_LENGTH) else -p.HALF_LENGTH
            player.player_x = sign * (nearer - game.rules.offside_kick_margin)
            player.player_y = clamp(player.player_y, p.HALF_WIDTH)


@kernel
def keep_within_limits(game: MatchState) -> None:
    """Bring back players who have strayed too far from the pitch."""
    for player in game.players:
        player.player_x = clamp(player.player_x, p.LIMIT_X)
        player.player_y = clamp(player.player_y, p.LIMIT_Y)
