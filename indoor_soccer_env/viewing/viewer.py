"""A replay as a web page that needs nothing else."""

import base64
import gzip
import json
from pathlib import Path
from string import Template
from typing import Any

import numpy as np

from indoor_soccer_env.common.files import StrPath, atomic_write
from indoor_soccer_env.viewing.recording import Recording

_HERE = Path(__file__).parent
_STEPS = 1000  # Positions are rounded to this many steps from the centre to a wall.


def viewer_data(replay: Recording) -> dict[str, Any]:
    """Return what ``mountReplay`` in viewer.js takes."""
    pitch = replay.pitch
    scale = _STEPS / np.array([pitch.half_length, pitch.up * pitch.half_width])
    degrees = np.degrees(np.arctan2(pitch.up * replay.players[..., 3:], replay.players[..., 2:3]))
    players = np.concatenate([replay.players[..., :2] * scale, degrees], axis=2)
    columns = np.column_stack(
        [replay.ball[:, :2] * scale, replay.holder, players.reshape(len(players), -1)]
    )
    changes = np.diff(np.rint(columns.T), prepend=0).astype("<i2")
    return {
        "names": replay.names,
        "pitch": pitch._asdict(),
        "ticks": len(replay),
        "goals": replay.goals,
        "steps": _STEPS,
        "tracks": base64.b64encode(gzip.compress(changes.tobytes(), 6, mtime=0)).decode(),
    }


def viewer_assets() -> dict[str, str]:
    """Return the viewer's ``style`` and ``script``, for a page to include."""
    files = {"style": "viewer.css", "script": "viewer.js"}
    return {part: (_HERE / name).read_text("utf-8") for part, name in files.items()}


def save(replay: Recording, path: StrPath) -> None:
    """Write the page."""
    # Without "<", no name can end the script that holds it.
    data = json.dumps(viewer_data(replay)).replace("<", "\\u003c")
    page = Template((_HERE / "viewer.html").read_text("utf-8")).substitute(
        viewer_assets(), data=data
    )
    with atomic_write(path) as file:
        file.write(page.encode())
