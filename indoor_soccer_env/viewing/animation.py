"""A replay in a window, or as a GIF."""

from PIL import Image

from indoor_soccer_env.common import checks
from indoor_soccer_env.common.files import StrPath, atomic_write
from indoor_soccer_env.viewing.recording import Recording
from indoor_soccer_env.viewing.render import Painter
from indoor_soccer_env.viewing.window import Window

MAX_GIF_FRAMES = 5001
_FRAME_MS, _GOAL_MS = 40, 600


def watch(replay: Recording, speed: float) -> None:
    """Show a replay until it ends or its window is closed."""
    rate = replay.pitch.rate * checks.number("speed", speed, 0.01, 1000)
    painter, window = Painter(replay.pitch, replay.names), Window(required=True)
    goals = dict(replay.goals)
    try:
        for tick in range(len(replay) + 1):
            pace = speed * 1000 / _GOAL_MS if tick in goals else rate
            window.show(painter.draw(replay.scene(tick)), pace)
            if not window.is_open:
                break
    finally:
        window.close()


def save_gif(replay: Recording, path: StrPath, start: int, ticks: int, every: int) -> None:
    """Write part of a replay at 25 frames a second, resting on each goal."""
    start = checks.whole("start", start, 0, len(replay))
    stop = min(start + checks.whole("ticks", ticks, 1), len(replay))
    regular = range(start, stop + 1, checks.whole("every", every, 1))
    checks.whole("the number of frames", len(regular), 1, MAX_GIF_FRAMES)
    goals = [tick for tick, _ in replay.goals if tick >= start]
    ends = sorted({*regular, stop}) if stop == len(replay) else regular
    # A goal takes the place of the next frame, so that none falls between two.
    shown = [next((goal for goal in goals if end - every < goal <= end), end) for end in ends]
    times = [_GOAL_MS if tick in goals else _FRAME_MS for tick in shown]
    painter = Painter(replay.pitch, replay.names)
    # One palette for all frames keeps the file small. A scene with a holder has every colour.
    sample = Image.fromarray(painter.frame(replay.scene(start)._replace(holder=0)))
    palette = sample.quantize(128, Image.Quantize.MAXCOVERAGE)
    pictures = (Image.fromarray(painter.frame(replay.scene(tick))) for tick in shown)
    frames = (picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures)
    with atomic_write(path) as file:
        next(frames).save(file, "GIF", save_all=True, append_images=frames, duration=times, loop=0)
