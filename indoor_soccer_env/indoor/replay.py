"""One game, recorded tick by tick."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from indoor_soccer_env import checks, rng
from indoor_soccer_env.files import StrPath, replacing
from indoor_soccer_env.indoor.arena import Arena
from indoor_soccer_env.indoor.opponents import Side
from indoor_soccer_env.indoor.options import Options
from indoor_soccer_env.indoor.play import fielded
from indoor_soccer_env.indoor.scene import Scene
from indoor_soccer_env.jit import Array

MAX_TICKS = 1_000_000
MAX_GIF_FRAMES = 5000


@dataclass(frozen=True, eq=False)
class Replay:
    """A recorded game. Entry t of each array is the state after t ticks, from kick-off on."""

    options: Options
    seed: int
    """Of the single environment."""
    names: tuple[str, str]
    actions: Array
    """(ticks, players): what was played from state t."""
    players: Array
    """(ticks + 1, players, 4): x, y and the heading's x and y."""
    ball: Array
    """(ticks + 1, 2)."""
    holder: Array
    """(ticks + 1,): a player's number, or −1."""
    score: Array
    """(ticks + 1, 2)."""

    def __len__(self) -> int:
        return len(self.actions)

    def scene(self, tick: int) -> Scene:
        """Return the state after so many ticks."""
        home, away = self.score[tick].tolist()
        return Scene(
            self.players[tick], self.ball[tick], int(self.holder[tick]), (home, away), tick
        )

    def watch(self, speed: float = 1.0) -> None:
        """Show the game in a window, at 60 ticks a second times ``speed``, until it is closed."""
        from indoor_soccer_env.indoor.render import Painter
        from indoor_soccer_env.window import FRAMES_PER_SECOND, Window

        rate = FRAMES_PER_SECOND * checks.number("speed", speed, 0.01, 1000)
        painter, window = Painter(self.options, self.names), Window()
        try:
            for tick in range(len(self) + 1):
                window.show(painter.draw(self.scene(tick)), rate)
                if not window.is_open:
                    break
        finally:
            window.close()

    def save_gif(self, path: StrPath, start: int = 0, ticks: int = 900, every: int = 2) -> None:
        """Write an animation of ``ticks`` ticks from ``start``, showing one in ``every``."""
        from PIL import Image

        from indoor_soccer_env.indoor.render import Painter

        start = checks.whole("start", start, 0, len(self))
        stop = min(start + checks.whole("ticks", ticks, 1), len(self))
        shown = range(start, stop + 1, checks.whole("every", every, 1))
        checks.whole("the number of frames", len(shown), 1, MAX_GIF_FRAMES)
        painter = Painter(self.options, self.names)
        # One palette for all frames keeps the file small. This scene has every colour in it.
        sample = Image.fromarray(painter.frame(self.scene(start)._replace(holder=0)))
        palette = sample.quantize(128, Image.Quantize.MAXCOVERAGE)
        frames = (
            Image.fromarray(painter.frame(self.scene(tick))).quantize(
                palette=palette, dither=Image.Dither.NONE
            )
            for tick in shown
        )
        with replacing(path) as file:
            next(frames).save(file, "GIF", save_all=True, append_images=frames, duration=40, loop=0)


def record(
    home: Side,
    away: Side = "bro",
    *,
    seed: int = 0,
    game: int = 0,
    deterministic: bool = False,
    names: tuple[str, str] | None = None,
    **options: Any,
) -> Replay:
    """Record game number ``game`` of the series that ``play`` gives for the same arguments.

    ``names`` are for the scoreboard.
    """
    checked = Options.of(**options)
    checks.whole("max_cycles of a recording", checked.max_cycles, 1, MAX_TICKS)
    series = rng.game_seeds(checks.whole("seed", seed, 0), checks.whole("game", game, 0, 10**7) + 1)
    arena = Arena(checked, 1, 0, fielded(home, away, deterministic))
    arena.reset(int(series[-1]))
    world, ticks = arena.world, 0
    matches = np.empty(checked.max_cycles + 1, world.matches.dtype)
    players = np.empty((len(matches), *world.players.shape[1:]), np.float32)
    actions = np.empty((len(matches), world.actions.shape[1]), np.uint8)
    no_inputs, no_rewards = arena.new_observations(), np.empty((1, 0), np.float32)
    matches[0], players[0] = world.matches[0], world.players[0]
    while True:
        eventful = arena.step(no_inputs, no_rewards)
        actions[ticks] = world.actions[0]
        ticks += 1
        matches[ticks], players[ticks] = world.matches[0], world.players[0]
        if eventful and arena.over()[0]:
            break
    matches = matches[: ticks + 1]
    return Replay(
        options=checked,
        seed=int(series[-1]),
        names=names or (_name(home), _name(away)),
        actions=actions[:ticks],
        players=players[: ticks + 1, :, : actions.shape[1]].transpose(0, 2, 1).copy(),
        ball=np.stack([matches["ball_x"], matches["ball_y"]], axis=1),
        holder=matches["holder"].copy(),
        score=matches["goals"].copy(),
    )


def _name(side: Side) -> str:
    return side if isinstance(side, str) else type(side).__name__
