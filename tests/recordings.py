"""The real server's recordings, as states and commands."""

import math

import numpy as np
import pandas as pd
from support import DATA

from indoor_soccer_agents.robocup import ParticleFilter
from indoor_soccer_env import robocup
from indoor_soccer_env.jit import compiled
from indoor_soccer_env.robocup.observations import landmarks
from indoor_soccer_env.robocup.observations.vision import see_landmarks

COLUMNS = ("px", "py", "pvx", "pvy", "body", "bx", "by", "bvx", "bvy")
FIELDS = dict(zip((*COLUMNS, *robocup.STATE.names[9:]), robocup.STATE.names, strict=True))


def recording(name):
    return pd.read_csv(DATA / "rcssserver" / f"{name}.csv.xz")


def inputs_of(table, prefix=""):
    states, commands = robocup.fresh_states(len(table)), np.zeros(len(table), robocup.COMMAND)
    for column, field in FIELDS.items():
        states[field] = table.get(prefix + column, table.get(column, states[field]))
    if prefix + "cmd" in table:
        commands["kind"] = [robocup.Command[word.upper()] for word in table[prefix + "cmd"]]
        commands["power"], commands["direction"] = (
            table.get(prefix + "power", 0),
            table[prefix + "dir"],
        )
    return states, commands


def agrees(after, table, prefix=""):
    """Tell for each row whether it is within the rounding of the server's protocol."""
    good = np.ones(len(table), bool)
    for column, field in FIELDS.items():
        expected = table.get(f"{prefix}{column}_next", table.get(f"{column}_next"))
        if expected is not None:
            error = after[field] - expected.to_numpy()
            tolerance = {"body": 1e-3, "capacity": 1.01}.get(column, 1e-6)
            if column in COLUMNS and column != "body":
                tolerance = np.where(abs(expected) < 10, 1e-5, 1e-4)
            good &= abs((error + 180) % 360 - 180 if column == "body" else error) <= tolerance
    return good


def views_of():
    """Return what the wandering player saw, by cycle."""
    groups = recording("wander_v19_sightings").groupby("cycle")
    return {cycle: rows[["name", "dist", "dir"]].values.tolist() for cycle, rows in groups}


def simulated_view(row, width):
    """Return what the wandering player would see with a cone of another width."""
    view = np.full((landmarks.SLOTS, 2), -1, np.float32)
    compiled(see_landmarks)(row.px, row.py, row.body + row.neck, width, 3.0, view.ravel())
    pairs = zip(landmarks.NAMES, view.tolist(), strict=True)
    return [(name, round(way, 1), angle) for name, (way, angle) in pairs if way >= 0]


def walk_errors(rows=None, width=None):
    """Return a filter's error after each view of the walk: the recorded ones, or simulated."""
    tracker, views, found = ParticleFilter(seed=0), views_of(), []
    for row in rows or recording("wander_v19").itertuples():
        if row.Index % width == 0 if width else row.saw:
            tracker.neck = row.neck
            tracker.update(simulated_view(row, width) if width else views[row.cycle])
            found.append(math.dist(tracker.position, (row.px, row.py)))
        kind = robocup.Command[row.cmd.upper()]
        tracker.predict(kind, row.power, row.dir, row.turn_neck, row.effort)
    return np.array(found)
