"""What the server tells a player that it sees."""

import math

import numpy as np

from indoor_soccer_env.jit import Array, as_int, kernel, routine
from indoor_soccer_env.kernels.rng import fractions, random_bits
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.geometry import clamp, direction_of, length, rotate, unit, wrap
from indoor_soccer_env.robocup.model.movement import Course
from indoor_soccer_env.robocup.model.state import (
    PLAYER_SLOTS,
    SIGHT_SLOT,
    MatchState,
    Player,
    forwards,
    side_of,
    team_of,
)
from indoor_soccer_env.robocup.observations import inputs as at
from indoor_soccer_env.robocup.observations import landmarks as marks

_NEAR, _FAR, _TOO_FAR, _DIAGONAL = 20.0, 40.0, 60.0, 125.096
_FLAG_SLOTS = 32  # Among a view's draws, after those of the players
_EDGE = 1e-12  # Something exactly on the cone's edge is outside, whatever the rounding.
Eye = tuple[float, float, float, float, float]
"""A position, the cosine and sine of the face's direction, and the cosine of half the cone."""


@kernel
def _locate(eye: Eye, x: float, y: float) -> tuple[float, float, float, bool]:
    """Return a point's offset along and across the face, its distance, and if it is in the cone."""
    ahead, aside = rotate(x - eye[0], y - eye[1], eye[2], -eye[3])
    distance = length(ahead, aside)
    return ahead, aside, distance, ahead > (eye[4] + _EDGE) * distance and distance < _DIAGONAL


@kernel
def _quantised(value: float, step: float) -> float:
    return float(step * np.rint(value / step))


@routine
def see_landmarks(x: float, y: float, face: float, view: int, felt: float, out: Array) -> None:
    """Write the distance and direction of each flag, goal and line that is seen from a pose.

    A flag outside the cone is noticed, without its name, if it is no further than ``felt``.
    """
    eye, unnamed = (x, y, *unit(face), unit(30.0 * view)[0]), marks.FIRST_UNNAMED
    for index in range(marks.FIRST_LINE):
        ahead, aside, distance, in_cone = _locate(eye, marks.SPOTS[index, 0], marks.SPOTS[index, 1])
        if in_cone or (distance <= felt and unnamed < marks.SLOTS):
            slot, unnamed = index if in_cone else unnamed, unnamed + (not in_cone)
            out[2 * slot] = marks.reading(marks.FLAG_EDGES, distance)
            out[2 * slot + 1] = np.rint(direction_of(ahead, aside))
    for line in range(4):
        cosine, sine = unit(90.0 * line)
        near, along = rotate(x, y, cosine, -sine)
        towards, across = rotate(eye[2], eye[3], cosine, -sine)
        gap, half = marks.LINE_DISTANCES[line] - near, marks.LINE_DISTANCES[line ^ 1]
        if gap * towards > 0 and abs(along + across * gap / towards) <= half:
            slot, angle = marks.FIRST_LINE + line, wrap(90.0 * line + 180.0 * (gap < 0) - face)
            out[2 * slot] = marks.reading(marks.FLAG_EDGES, gap / towards)
            out[2 * slot + 1] = np.rint(angle - 90 if angle > 0 else angle + 90)


@kernel
def _see_change(dx: float, dy: float, vx: float, vy: float, reported: float, out: Array) -> None:
    """Write how fast the distance and the direction of something at this offset change."""
    distance = length(dx, dy)
    away, around = rotate(vx, vy, dx / distance, -dy / distance)
    out[0], out[1] = 1, clamp(reported * _quantised(away / distance, 0.02), 8.0)
    out[2] = clamp(_quantised(math.degrees(around / distance), 0.1), 720.0)


@kernel
def _is_clear(luck: float, reported: float, near: float, far: float) -> bool:
    """Tell whether a detail is seen that is lost ever more often between two distances."""
    return luck >= (reported - near) / (far - near)


@kernel
def _see_flags_change(me: Player, sign: float, luck: np.uint64, out: Array) -> None:
    for index in range(marks.FIRST_LINE):
        reported = np.float64(out[at.SEEN_LANDMARKS + 2 * index])
        if reported >= 0 and _is_clear(
            fractions(luck, _FLAG_SLOTS + index)[0], reported, _NEAR, _FAR
        ):
            dx = sign * marks.SPOTS[index, 0] - me.player_x
            dy = sign * marks.SPOTS[index, 1] - me.player_y
            own = out[at.FLAG_CHANGES + at.CHANGE * index :]
            _see_change(dx, dy, -me.player_vx, -me.player_vy, reported, own)


@kernel
def _see_mover(eye: Eye, course: Course, felt: float, luck: float, out: Array) -> int:
    """Write a sighting of something with this place and relative velocity.

    Return 0 if it is unseen, 1 if it is only sensed nearby, and 2 if it is in the cone.
    """
    x, y, vx, vy = course
    ahead, aside, distance, in_cone = _locate(eye, x, y)
    if not in_cone and distance > felt:
        return 0
    reported = marks.reading(marks.MOVER_EDGES, distance)
    out[at.DISTANCE], out[at.DIRECTION] = reported, np.rint(direction_of(ahead, aside))
    if in_cone and _is_clear(luck, reported, _NEAR, _FAR):
        _see_change(x - eye[0], y - eye[1], vx, vy, reported, out[at.DETAILED :])
    return 1 + in_cone


@kernel
def _see_players(game: MatchState, number: int, eye: Eye, luck: np.uint64, out: Array) -> None:
    """List the other players nearest first, so that the order gives nobody's number away."""
    me, side, count = game.players[number], side_of(game.setup, number), 0
    for index, other in enumerate(game.players):
        if index == number or other.is_absent:
            continue
        row, theirs = out[count * at.PLAYER_SIGHTING :], side_of(game.setup, index)
        vx, vy = other.player_vx - me.player_vx, other.player_vy - me.player_vy
        (draw, team_draw), course = fractions(luck, index), (other.player_x, other.player_y, vx, vy)
        seen = _see_mover(eye, course, game.rules.visible_distance, draw, row)
        if not seen:
            continue
        shows_team = game.rules.server > 17 or _is_clear(
            team_draw, np.float64(row[at.DISTANCE]), _FAR, _TOO_FAR
        )
        if seen == 2 and shows_team:
            row[at.TEAM] = 1 if theirs == side else -1
            row[at.ACTION] = 2 if other.tackle_ban > 1 else int(other.events & p.KICKED != 0)
        if row[at.DETAILED]:
            row[at.NUMBER] = index - team_of(game.setup, theirs)[0]
            row[at.BODY] = np.rint(wrap(other.body - me.body - me.neck))
            row[at.HEAD] = np.rint(wrap(other.body + other.neck - me.body - me.neck))
        for place in range(count * at.PLAYER_SIGHTING, 0, -at.PLAYER_SIGHTING):
            before = place - at.PLAYER_SIGHTING
            if (out[before], out[before + 1]) <= (out[place], out[place + 1]):
                break
            for part in range(at.PLAYER_SIGHTING):
                out[before + part], out[place + part] = out[place + part], out[before + part]
        count += 1


@kernel
def _feel(me: Player, out: Array) -> None:
    course = wrap(direction_of(me.player_vx, me.player_vy) - me.body - me.neck)
    out[at.SPEED] = _quantised(length(me.player_vx, me.player_vy), 0.01)
    out[at.SPEED + 1] = np.trunc(course + math.copysign(1e-5, course)) * (out[at.SPEED] > 0)
    out[at.COLLIDED] = (me.events & p.HIT_BALL != 0) + 2 * (me.events & p.HIT_PLAYER != 0)


@routine
def see(game: MatchState, number: int, out: Array) -> None:
    """Write a player's own speed and, in a cycle with a view, all that it sees."""
    me, ball, side = game.players[number], game.match, side_of(game.setup, number)
    out[at.OWN :] = 0
    out[at.SEEN_LANDMARKS : at.SEEN_BALL + 1 : 2] = at.UNSEEN
    out[at.SEEN_PLAYERS :: at.PLAYER_SIGHTING] = at.UNSEEN
    out[at.SEEN_PLAYERS + at.NUMBER :: at.PLAYER_SIGHTING] = at.UNSEEN
    _feel(me, out)
    if me.since_view or me.is_absent:
        return
    out[at.SAW], face, sign = 1, me.body + me.neck, forwards(side)
    x, y, felt = sign * me.player_x, sign * me.player_y, game.rules.visible_distance
    see_landmarks(x, y, face + 180.0 * side, as_int(me.view_width), felt, out[at.SEEN_LANDMARKS :])
    eye = me.player_x, me.player_y, *unit(face), unit(30.0 * me.view_width)[0]
    luck = random_bits(ball.stream, PLAYER_SLOTS * number + SIGHT_SLOT)
    vx, vy = ball.ball_vx - me.player_vx, ball.ball_vy - me.player_vy
    draw = fractions(luck, number)[0]
    _see_mover(eye, (ball.ball_x, ball.ball_y, vx, vy), felt, draw, out[at.SEEN_BALL :])
    _see_flags_change(me, sign, luck, out)
    _see_players(game, number, eye, luck, out[at.SEEN_PLAYERS :])
