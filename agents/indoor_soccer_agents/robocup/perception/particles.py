"""The kernels of self-localisation.

A reading is a rounded function of the pose, so it rules a particle in or out. Given a position,
the directions only narrow the body's angle, so a particle carries an interval of angles, and its
weight is the share of that interval which survives.
"""

from typing import Any

import numpy as np

from indoor_soccer_env.jit import Array, as_int, kernel, routine
from indoor_soccer_env.kernels import rng
from indoor_soccer_env.kernels.records import Records
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.commands import Chance, dash, turn
from indoor_soccer_env.robocup.model.geometry import direction_of, length, rotate, unit, wrap
from indoor_soccer_env.robocup.model.movement import move_player
from indoor_soccer_env.robocup.model.settings import PlayerType, Rules
from indoor_soccer_env.robocup.model.state import BodyOrder, Runner
from indoor_soccer_env.robocup.observations import landmarks as marks


class Particle(Runner):
    """One guess at a player's pose."""

    spread: float  # The body's angle lies within so many degrees of ``body``.
    weight: float


PARTICLE = Particle.dtype
Particles = Records[Particle]
_SLACK = 1e-3  # For readings that were rounded once more on their way
_JITTER, _SHAKE = 0.002, 0.08
"""The metres by which particles are moved before each view, and again if none of them fits."""
_TRIES = 30  # For each particle that is drawn afresh


@routine
def predict(
    particles: Particles,
    command: BodyOrder,
    effort: float,
    build: PlayerType,
    rules: Rules,
    stream: Any,
) -> None:
    """Move each particle through one noisy cycle of the server's dynamics."""
    for index, one in enumerate(particles):
        chance = Chance(True, rng.later(stream, index), as_int(0))
        if command.kind == p.DASH:
            one.stamina, one.effort = rules.stamina_max, effort
            dash(one, command.power, command.direction, build, rules, chance)
        elif command.kind == p.TURN:
            before = one.body + one.spread * rng.signed_uniform(chance.stream, 0)
            one.body = 0.0
            turn(one, command.direction, build, rules, Chance(False, chance.stream, as_int(0)))
            one.body, one.spread = before + one.body, max(0.01, rules.player_rand * abs(one.body))
        move_player(one, build, rules, chance)


@kernel
def _nearest_landmark(x: float, y: float) -> int:
    best, least = 0, np.inf
    for index in range(marks.FIRST_LINE):
        gap = length(marks.SPOTS[index, 0] - x, marks.SPOTS[index, 1] - y)
        if gap < least:
            best, least = index, gap
    return best


@kernel
def _meets_line(one: Particle, line: int, face: float, spread: float, reported: float) -> bool:
    cosine, sine = unit(90.0 * line)
    gap = marks.LINE_DISTANCES[line] - (one.player_x * cosine + one.player_y * sine)
    towards, across = unit(face - 90.0 * line)
    play = abs(across) * np.radians(spread) + 1e-4
    least, most = marks.true_range(marks.FLAG_EDGES, reported)
    is_ahead = gap * towards > 0 or abs(towards) < play
    least, most = least * (abs(towards) - play), most * (abs(towards) + play)
    return bool(is_ahead and least <= abs(gap) <= most)


@routine
def weigh(one: Particle, neck: float, view: Array) -> float:
    """Narrow a particle's angles to those that fit a view, and return the share that is left."""
    face, low, high = one.body + neck, -one.spread, one.spread
    for slot in range(marks.SLOTS):
        reported, direction = np.float64(view[2 * slot]), np.float64(view[2 * slot + 1])
        if reported < 0:
            continue
        if marks.FIRST_LINE <= slot < marks.FIRST_UNNAMED:
            error = wrap(2 * (90.0 * (slot - marks.FIRST_LINE) - 90 - direction - face)) / 2
        else:
            index = slot
            if slot >= marks.FIRST_UNNAMED:
                x, y = unit(face + direction)
                index = _nearest_landmark(one.player_x + reported * x, one.player_y + reported * y)
            x, y = marks.SPOTS[index, 0] - one.player_x, marks.SPOTS[index, 1] - one.player_y
            least, most = marks.true_range(marks.FLAG_EDGES, reported)
            if not least - _SLACK <= length(x, y) <= most + _SLACK:
                return 0.0
            error = wrap(direction_of(x, y) - direction - face)
        low, high = max(low, error - 0.5 - _SLACK), min(high, error + 0.5 + _SLACK)
        if low >= high:
            return 0.0
    middle, spread = (low + high) / 2, (high - low) / 2
    for line in range(len(marks.LINES)):
        reported = np.float64(view[2 * (marks.FIRST_LINE + line)])
        if reported >= 0 and not _meets_line(one, line, face + middle, spread, reported):
            return 0.0
    share = spread / one.spread
    one.body, one.spread = wrap(one.body + middle), spread
    return float(share)


@kernel
def _rough_face(view: Array, anchor: int) -> tuple[float, float, bool]:
    """Return the face's direction, how far off that may be, and if it may be the opposite one."""
    for line in range(len(marks.LINES)):
        if view[2 * (marks.FIRST_LINE + line)] >= 0:
            return 90.0 * line - 90 - view[2 * (marks.FIRST_LINE + line) + 1], 0.5, True
    face, doubt, (x, y) = 0.0, 180.0, unit(np.float64(view[2 * anchor + 1]))
    for other in range(marks.FIRST_LINE):
        dx = marks.SPOTS[other, 0] - marks.SPOTS[anchor, 0]
        dy = marks.SPOTS[other, 1] - marks.SPOTS[anchor, 1]
        near, far = view[2 * anchor], view[2 * other]
        if far >= 0 and other != anchor:
            # A reading is off by about 1% of its distance, and by its rounding to 0.1 m.
            error = np.degrees((0.011 * (near + far) + 0.1) / length(dx, dy))
            if error < doubt:
                u, v = unit(np.float64(view[2 * other + 1]))
                seen = direction_of(far * u - near * x, far * v - near * y)
                face, doubt = direction_of(dx, dy) - seen, error
    return face, doubt, False


@routine
def _scatter(particles: Particles, neck: float, view: Array, stream: Any) -> bool:
    """Draw particles from this view alone, around its nearest flag. Tell whether it has one."""
    anchor = -1
    for slot in range(marks.FIRST_LINE):
        if view[2 * slot] >= 0 and (anchor < 0 or view[2 * slot] < view[2 * anchor]):
            anchor = slot
    if anchor < 0:
        return False
    face, doubt, may_flip = _rough_face(view, anchor)
    least, most = marks.true_range(marks.FLAG_EDGES, np.float64(view[2 * anchor]))
    found = 0
    for attempt in range(_TRIES * len(particles) + 1000):
        one, (share, angle) = particles[found], rng.fractions(rng.later(stream, attempt), 0)
        course = face + 180.0 * (may_flip and attempt & 1) + (doubt + 0.5) * (2 * angle - 1)
        x, y = rotate(least + share * (most - least), 0.0, *unit(course + view[2 * anchor + 1]))
        one.player_x, one.player_y = marks.SPOTS[anchor, 0] - x, marks.SPOTS[anchor, 1] - y
        one.body, one.spread = course - neck, 0.5
        is_inside = abs(one.player_x) <= p.LIMIT_X + 1 and abs(one.player_y) <= p.LIMIT_Y + 1
        one.weight = weigh(one, neck, view) if is_inside else 0.0
        if one.weight > 0:
            # A player who was moved may or may not have kept its speed.
            one.player_vx, one.player_vy = one.player_vx * (found & 1), one.player_vy * (found & 1)
            found += 1
            if found == len(particles):
                break
    for one in particles[found:]:
        one.weight = 0.0
    return found > 0


@routine
def update(both: Particles, neck: float, view: Array, is_located: bool, stream: Any) -> bool:
    """Fit the particles to a view, and tell whether they have a position.

    They are the first half of ``both``. If none fits, they are shaken and tried again, and then
    drawn afresh. A view that no pose explains changes nothing.
    """
    count = len(both) // 2
    particles, drafts, total = both[:count], both[count:], 0.0
    for attempt in range(3):
        for index in range(count):
            drafts[index] = particles[index]
            one = drafts[index]
            if attempt < 2 and is_located:
                x, y = rng.fractions(rng.later(stream, index), 8 + attempt)
                size = 2 * (_SHAKE if attempt else _JITTER)
                one.player_x += size * (x - 0.5)
                one.player_y += size * (y - 0.5)
                one.spread += 0.005 + attempt
                one.weight = weigh(one, neck, view)
                total += one.weight
        if attempt == 2 and _scatter(drafts, neck, view, rng.mix(stream)):
            for one in drafts:
                total += one.weight
        if total > 0:
            _resample(drafts, particles, total, rng.fractions(stream, 10)[0])
            return True
    return is_located


@kernel
def _resample(drafts: Particles, particles: Particles, total: float, offset: float) -> None:
    """Copy the drafts in proportion to their weights, at even steps."""
    filled, reached, last = 0, 0.0, 0
    for index in range(len(drafts)):
        reached += drafts[index].weight * len(particles) / total
        last = index if drafts[index].weight > 0 else last
        while filled < len(particles) and filled + offset < reached:
            particles[filled] = drafts[index]
            filled += 1
    for index in range(filled, len(particles)):
        particles[index] = drafts[last]


@routine
def estimate(particles: Particles) -> tuple[float, float, float]:
    """Return the mean x, y and body angle."""
    x, y, turned, first = 0.0, 0.0, 0.0, particles[0].body
    for one in particles:
        x, y, turned = x + one.player_x, y + one.player_y, turned + wrap(one.body - first)
    return x / len(particles), y / len(particles), wrap(first + turned / len(particles))
