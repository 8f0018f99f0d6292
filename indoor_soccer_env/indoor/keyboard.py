"""Playing ``home_0`` from the keyboard."""

from collections.abc import Sequence
from typing import Unpack

from indoor_soccer_env.common import checks
from indoor_soccer_env.core.arena import Arena
from indoor_soccer_env.core.replay import Replay, Tape
from indoor_soccer_env.core.results import one_seed
from indoor_soccer_env.core.spec import GameOptions
from indoor_soccer_env.indoor.game import Indoor
from indoor_soccer_env.indoor.rules import Action
from indoor_soccer_env.policies.opponents import Side
from indoor_soccer_env.viewing.recording import name_of
from indoor_soccer_env.viewing.render import Painter
from indoor_soccer_env.viewing.window import Window

KEYS = {
    "space": Action.SHOOT,
    "left": Action.TURN_LEFT,
    "right": Action.TURN_RIGHT,
    "b": Action.TURN_TO_BALL,
    "g": Action.TURN_TO_GOAL,
    "o": Action.TURN_TO_OWN_GOAL,
    "t": Action.TURN_TO_TEAMMATE,
    "up": Action.GO_FORWARD,
}


def keyboard_action(held: Sequence[str], tick: int, holding: bool) -> Action:
    """Return the action for the keys that are down. Several take turns, so a player can swerve."""
    if held:
        return KEYS[held[tick % len(held)]]
    # The game has no action for standing still, but one of these two always does nothing.
    return Action.TURN_TO_BALL if holding else Action.SHOOT


def play_by_keyboard(
    opponent: Side = "bro",
    *,
    teammates: Side = "chaser",
    seed: int = 0,
    rate: float = 30,
    **options: Unpack[GameOptions],
) -> Replay:
    """Play ``home_0`` in a window, until full time, Escape or the window is closed.

    Up runs, left and right turn, and space shoots. B, G, O and T turn to the ball, the goal,
    the own goal and the nearest teammate ahead.

    Args:
        opponent: Who plays away.
        teammates: Who plays home's other players.
        seed: Decides every random draw.
        rate: Ticks a second.
        **options: The options of the game, such as ``team_size``.
    """
    checked, names = Indoor.of(**options), ("you", name_of(opponent))
    game_seed = one_seed(seed, 0, None)
    rate = checks.number("rate", rate, 1, 10_000)
    arena = Arena(checked, 1, (teammates, opponent), agents=[0])
    arena.reset(game_seed)
    tape, painter, window = (
        Tape(arena),
        Painter(checked.pitch, names, marked=0),
        Window(required=True),
    )
    try:
        while True:
            scene = arena.scene(0)
            window.show(painter.draw(scene), rate)
            held = [key for key in KEYS if key in window.keys]
            arena.seats.numbers[0, 0] = keyboard_action(held, scene.tick, scene.holder == 0)
            if not (tape.step() and window.is_open):
                return tape.replay(game_seed, names)
    finally:
        window.close()
