"""Where the players and the ball spent a game."""

import numpy as np
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure

from indoor_soccer_env.common.files import StrPath, atomic_write
from indoor_soccer_env.jit import Array
from indoor_soccer_env.viewing.recording import Recording

CELLS = 40, 20


def occupancy(replay: Recording) -> list[Array]:
    """Return home's, away's and the ball's share of time in each cell, indexed by x and then y."""
    pitch, home = replay.pitch, replay.pitch.team_size[0]
    corner = np.array([pitch.half_length, pitch.half_width])
    shares = []
    for track in (replay.players[:, :home, :2], replay.players[:, home:, :2], replay.ball[:, :2]):
        points = np.clip(track.reshape(-1, 2), -corner, corner)
        counts, _ = np.histogramdd(points, CELLS, [(-half, half) for half in corner])
        shares.append(counts / max(len(points), 1))
    return shares


def save(replay: Recording, path: StrPath) -> None:
    """Draw the three maps side by side."""
    pitch = replay.pitch
    length, width, mouth = pitch.half_length, pitch.half_width, pitch.goal_half_width
    figure = Figure((13, 3.2), dpi=100, layout="constrained")
    titles = f"{replay.names[0]}, attacking →", f"← {replay.names[1]}, attacking", "the ball"
    panels = zip(
        figure.subplots(1, 3),
        occupancy(replay),
        titles,
        ("Blues", "Oranges", "Greens"),
        strict=True,
    )
    for axes, shares, title, colours in panels:
        # Kick-off spots dwarf all else, so the scale stops short of the fullest cells.
        fullest = np.quantile(shares[shares > 0], 0.98) if shares.any() else 1
        scale = PowerNorm(0.6, 0, 100 * float(fullest))
        image = axes.imshow(
            100 * shares.T, colours, scale, origin="lower", extent=(-length, length, -width, width)
        )
        axes.axvline(0, color="0.4", linewidth=0.8)
        axes.vlines([-length, length], -mouth, mouth, "black", linewidth=4, clip_on=False)
        axes.set(xticks=[], yticks=[], ylim=(-pitch.up * width, pitch.up * width))
        axes.set_title(title, parse_math=False)
        figure.colorbar(image, location="bottom", label="% of the time", extend="max", shrink=0.7)
    with atomic_write(path) as file:
        figure.savefig(file, format="png")
