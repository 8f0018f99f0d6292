"""What a picture of a game shows."""

from typing import NamedTuple

from indoor_soccer_env.jit import Array


class Pitch(NamedTuple):
    """What stays the same all game, in the game's units."""

    team_size: tuple[int, int]
    max_cycles: int
    half_length: float
    half_width: float
    goal_half_width: float
    player_radius: float
    ball_radius: float
    boxes: tuple[tuple[float, float], ...] = ()
    """The depth and half width of each area marked before a goal. A hall has none, but walls."""
    up: int = 1
    """The sign of y at the top of the picture."""
    rate: int = 60
    """Ticks shown in a second."""


class Scene(NamedTuple):
    """One moment of one match."""

    players: Array  # (players, 4): x, y and the heading's x and y
    ball: Array  # (2,)
    holder: int  # A player's number, or −1
    score: tuple[int, int]
    tick: int
