"""Finding a teammate to play the ball to."""

from indoor_soccer_agents.robocup.behaviours.kicking import possible_speed, strike
from indoor_soccer_agents.robocup.perception.world import (
    NEVER,
    OPPONENTS,
    Flight,
    Order,
    World,
    after,
    cycles_to,
    is_goalie,
)
from indoor_soccer_env.jit import kernel, routine
from indoor_soccer_env.robocup.aiming import kick_strength
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.geometry import length

_KINDS = ((0.0, 1.4), (3.0, 1.1), (7.0, 0.7), (13.0, 0.5))
"""The metres ahead of the receiver, and the ball's speed there."""
_LONGEST, _EASE, _EASE_WORTH = 28, 5, 1.5
"""The most cycles that a pass takes, the most spare cycles that count, and the worth of each."""
_NEAREST, _FURTHEST, _FRESH, _SLOWEST = 3, 35, 8, 0.8
"""A receiver's distances, the age at which its sighting is stale, and a pass's least speed."""
_SHOOTING_ZONE, _ACROSS = 22.0, 0.8
"""This near the goal each metre counts twice, and a metre across the pitch counts this much."""
INSIDE_X, INSIDE_Y, ENOUGH_ROOM = p.HALF_LENGTH - 2, p.HALF_WIDTH - 2, 7.0
"""Plans keep the ball so far inside the lines, and more room than this is worth no more."""
ANY = -1e9
"""A worth that everything beats."""


@kernel
def worth_of(x: float, y: float) -> float:
    """Return how good it is to have the ball at a point, in metres."""
    way = length(p.HALF_LENGTH - x, _ACROSS * y)
    return -way + max(0.0, _SHOOTING_ZONE - way)


@kernel
def can_receive(world: World, mate: int) -> bool:
    """Tell whether a teammate is onside, near enough, and was seen lately."""
    way = length(world.x[mate] - world.ball_x, world.y[mate] - world.ball_y)
    is_onside = world.x[mate] < world.offside_x or p.KICK_IN <= world.mode <= p.GOAL_KICK
    is_other = mate != world.number and not is_goalie(world, mate)
    return bool(is_other and is_onside and _NEAREST < way < _FURTHEST and world.age[mate] < _FRESH)


@routine
def pass_worth(world: World, mate: int, flight: Flight, to_beat: float) -> float:
    """Return the worth of where a teammate gets a ball, plus its time to spare there."""
    cycles = cycles_to(world, mate, flight, _LONGEST)
    x, y = after(flight, cycles)
    worth, spare = worth_of(x, y), _EASE
    is_out = abs(x) > INSIDE_X or abs(y) > INSIDE_Y
    # A goal kick must leave the penalty area, and gets 1 m to spare.
    if is_out or cycles == _LONGEST or (world.mode == p.GOAL_KICK and x < 1 - p.PENALTY_X):
        return ANY
    for slot in range(OPPONENTS, OPPONENTS + world.opponents):
        if spare < 1 or worth + _EASE_WORTH * spare <= to_beat:
            return ANY
        if world.age[slot] < NEVER:
            spare = cycles_to(world, slot, flight, cycles + spare) - cycles
    return worth + _EASE_WORTH * spare if spare >= 1 else ANY


@routine
def pass_ball(world: World, command: Order, to_beat: float) -> bool:
    """Play the best pass that no opponent can cut out, if it is worth more than ``to_beat``."""
    best_x, best_y, best_speed, strength = 0.0, 0.0, 0.0, kick_strength(world, world)
    for mate in range(world.team_size if world.passing else 0):
        if not can_receive(world, mate):
            continue
        # It is led to just short of the goal line, and part of the way in from the wing.
        run_x, run_y = p.HALF_LENGTH - 4 - world.x[mate], -0.4 * world.y[mate]
        run = length(run_x, run_y) + 1e-9
        for lead, arrival in _KINDS:
            x, y = world.x[mate] + lead * run_x / run, world.y[mate] + lead * run_y / run
            if worth_of(x, y) + _EASE_WORTH * _EASE + 2 <= to_beat:  # It may run 2 m further.
                continue
            way = length(x - world.ball_x, y - world.ball_y) + 1e-9
            ux, uy = (x - world.ball_x) / way, (y - world.ball_y) / way
            speed = min(arrival + (1 - p.BALL_DECAY) * way, possible_speed(world, strength, ux, uy))
            flight = world.ball_x, world.ball_y, speed * ux, speed * uy
            worth = pass_worth(world, mate, flight, to_beat)
            if worth > to_beat and speed > _SLOWEST:
                best_x, best_y, best_speed, to_beat = x, y, speed, worth
    if best_speed:
        strike(world, command, best_x, best_y, best_speed)
    return best_speed > 0
