"""Keeping a 4-3-3 shape around the ball."""

import numpy as np

from indoor_soccer_agents.robocup.behaviours.moving import cruising_power, face_ball, go_to_point
from indoor_soccer_agents.robocup.perception.world import Order, World
from indoor_soccer_env.jit import kernel, routine
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.geometry import clamp, length

# With the ball on the centre spot: x and y. Then how far each follows the ball along and across
# the pitch, and its least and greatest x. A small team takes the first roles.
ROLES = np.array(
    [
        (-50, 0, 0, 0, -50, -50),  # Goalie
        (16, 0, 0.75, 0.25, -12, 46),  # Centre forward
        (-21, -5, 0.62, 0.25, -46, -1),  # Centre back
        (-10, 0, 0.7, 0.4, -40, 24),  # Holding midfielder
        (-21, 5, 0.62, 0.25, -46, -1),  # Centre back
        (14, -17, 0.75, 0.25, -15, 46),  # Wings
        (14, 17, 0.75, 0.25, -15, 46),
        (-1, -10, 0.8, 0.35, -35, 38),  # Midfielders
        (-1, 10, 0.8, 0.35, -35, 38),
        (-19, -16, 0.66, 0.25, -46, 8),  # Full backs
        (-19, 16, 0.66, 0.25, -46, 8),
    ]
)
ONSIDE = 1.2
"""How far short of the offside line a player stays."""
_NARROWS_FROM, _NARROWING = 28, 0.025
"""Beyond this x, the formation loses such a share of its width with each metre."""
_FINAL_THIRD, _SPARE_STAMINA = 25, 4000
"""A player sprints to a place beyond this x while it has so much stamina."""


@kernel
def is_defender(world: World) -> bool:
    """Tell whether the player belongs to the back four."""
    return bool(ROLES[world.number, 0] < -15)  # Only they and the goalie start further back.


@routine
def home_spot(world: World) -> tuple[float, float]:
    """Return the player's place in the formation, onside. It narrows near either goal."""
    role = ROLES[world.number + (world.team_size == 1)]
    x = min(max(role[0] + role[2] * world.play_x, role[4]), role[5], world.offside_x - ONSIDE)
    width = 1 - _NARROWING * max(0.0, abs(x) - _NARROWS_FROM)
    y = width * (role[1] + role[3] * world.play_y)
    return x, clamp(y, p.HALF_WIDTH - 3)  # With room to control a pass before the line


@routine
def take_position(world: World, command: Order, x: float, y: float) -> None:
    """Go to a point and face the ball: in a hurry if it is behind a defender, or if offside."""
    way = length(world.play_x - world.player_x, world.play_y - world.player_y)
    # It is over 2 m ahead of its place, and the ball is less than 10 m ahead of it.
    is_beaten = is_defender(world) and world.player_x > x + 2 and world.play_x < world.player_x + 10
    attacks = x > _FINAL_THIRD and world.stamina > _SPARE_STAMINA
    is_urgent = is_beaten or world.player_x > world.offside_x or attacks
    power = p.MAX_POWER if is_urgent else cruising_power(world)
    # The further off the ball, the less exact the place: that saves stamina.
    if not go_to_point(world, command, x, y, power, min(0.7 + 0.06 * way, 3.0)):
        face_ball(world, command)


@routine
def keep_formation(world: World, command: Order) -> None:
    """Take the player's place in the formation."""
    x, y = home_spot(world)
    take_position(world, command, x, y)
