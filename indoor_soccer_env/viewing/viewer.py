"""A replay as a web page that needs nothing else."""

import base64
import gzip
import json
from pathlib import Path
from string import Template
from typing import Any

import numpy as np

from indoor_soccer_env.common.files import StrPath, atomic_write
from indoor_soccer_env.jit import Array
from indoor_soccer_env.viewing import commentary
from indoor_soccer_env.viewing.recording import Recording

_PAGE = Path(__file__).parent / "page"
_SCRIPTS = ("tracks.js", "pitch.js", "panel.js", "viewer.js")
_STEPS = 1000  # A track's values are rounded to this many steps from 0 to the largest.
_LIKELIEST = 8  # Of a larger action set, only so many probabilities are shown.
_FALLBACK = (
    "This replay needs JavaScript, and a browser from 2023 or later: Chrome 105, Firefox 113 or "
    "Safari 16.4."
)


def viewer_data(replay: Recording) -> dict[str, Any]:
    """Return what ``mountReplay`` in viewer.js takes."""
    pitch, said, (players, ball, holder) = replay.pitch, replay.commentary, replay.shown
    modes, mode = np.unique(commentary.modes(replay), return_inverse=True)
    is_ending = (ball != replay.ball[:, :2]).any(axis=1)
    step, down = pitch.half_length / _STEPS, np.array([1, -pitch.up])  # On a canvas, y points down.
    tracks = {
        "ball": _track(ball * down, step),
        "players": _track(players[..., :2] * down, step),
        "heading": _track(np.degrees(np.arctan2(down[1] * players[..., 3], players[..., 2]))),
        "holder": _track(holder),
        "atBall": _track(np.where(is_ending, -1, commentary.at_the_ball(replay))),
        "ending": _track(is_ending),
        "mode": _track(mode),
        "score": _track(replay.score),
        "deeds": _track(said.deeds),
    }
    optional = {"clock": said.clock, "bodies": said.bodies}
    tracks |= {name: _track(values) for name, values in optional.items() if values is not None}
    thoughts = replay.thoughts(0), replay.thoughts(1)
    for side, (_, chances, values) in enumerate(thoughts):
        if chances is not None:
            best = np.sort(np.argsort(-chances, axis=2, kind="stable")[..., :_LIKELIEST], axis=2)
            tracks[f"choices{side}"] = _track(best)
            tracks[f"chances{side}"] = _track(100 * np.take_along_axis(chances, best, axis=2))
        if values is not None:
            tracks[f"values{side}"] = _track(values, float(np.max(np.abs(values))) / _STEPS or 1.0)
    return {
        "names": replay.names,
        "pitch": pitch._asdict(),
        "ticks": len(replay),
        "events": [event._asdict() for event in commentary.events(replay)],
        "goalies": list(said.goalies),
        "modes": modes.tolist(),
        "verbs": list(said.verbs),
        "choices": [[name.replace("_", " ") for name in one.actions] for one in thoughts],
        "tracks": tracks,
    }


def _track(values: Any, step: float = 1.0) -> dict[str, Any]:
    """Pack an array with a row for each tick. Each column's changes over time compress well."""
    table: Array = np.rint(np.reshape(values, (len(values), -1)).T / step)
    changes = np.diff(table, prepend=0).astype("<i4", order="C").view(np.uint8).reshape(-1, 4)
    packed = gzip.compress(changes.T.tobytes(), 6, mtime=0)  # The high bytes are all but constant.
    return {"shape": np.shape(values), "step": step, "data": base64.b64encode(packed).decode()}


def viewer_assets() -> dict[str, str]:
    """Return the viewer's ``style`` and ``script``, and the ``fallback`` text that it replaces."""
    script = "\n".join((_PAGE / name).read_text("utf-8") for name in _SCRIPTS)
    style = (_PAGE / "viewer.css").read_text("utf-8")
    return {"style": style, "script": script, "fallback": _FALLBACK}


def save(replay: Recording, path: StrPath) -> None:
    """Write the page."""
    # Without "<", no name can end the script that holds it.
    data = json.dumps(viewer_data(replay)).replace("<", "\\u003c")
    template = Template((_PAGE / "viewer.html").read_text("utf-8"))
    with atomic_write(path) as file:
        file.write(template.substitute(viewer_assets(), data=data).encode())
