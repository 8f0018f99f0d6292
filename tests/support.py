"""Helpers that several test files share."""

import hashlib
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np

import indoor_soccer_env as soccer

ROOT = Path(__file__).parents[1]
DATA = ROOT / "tests" / "data"
FORWARD, TO_BALL, TO_GOAL, SHOOT, LEFT, RIGHT, TO_OWN_GOAL, TO_TEAMMATE = range(8)

# Each option on its own, and then many together.
VARIANTS = {
    "default": {},
    "3v1": {"team_size": (3, 1)},
    "11v11": {"team_size": 11},
    "polar": {"team_size": 2, "observation": "polar"},
    "full": {"team_size": (2, 3), "observation": "full"},
    "padded": {"team_size": 2, "observation": "full_padded"},
    "extended": {"team_size": 3, "action_set": "extended"},
    "end_on_goal": {"end_on_goal": True},
    "shaping": {"shaping": 0.5},
    "rules": {
        "team_size": 4,
        "rules": soccer.Rules(half_length=1.0, half_width=0.6, shot_speed=0.2),
    },
    **{scenario: {"scenario": scenario} for scenario in soccer.SCENARIOS if scenario != "3v1"},
    "drill_3v1": {"scenario": "3v1"},
    "together": {
        "team_size": (7, 4),
        "observation": "full",
        "action_set": "extended",
        "scenario": "random_starts",
        "shaping": 1.0,
    },
}


def position(players, ball=(0.0, 0.9), velocity=(0, 0), seed=0, **options):
    """Return a parallel environment with players and ball where the test wants them."""
    sizes = [max(1, sum(name.startswith(side) for name in players)) for side in ("home", "away")]
    env = soccer.parallel_env(**{"team_size": sizes} | options)
    start = {"players": players, "ball": ball, "ball_velocity": velocity}
    env.first, _ = env.reset(seed=seed, options=start)
    return env


def step(env, **actions):
    """Step with the named agents' actions. The others only turn to the ball."""
    return env.step(dict.fromkeys(env.agents, TO_BALL) | actions)


def player(env, name):
    """Return x, y, heading x, heading y, and whether the player holds the ball."""
    return env.state().reshape(-1, 5)[env.options.players.index(name)]


def ball(env):
    """Return x, y, direction x, direction y and speed."""
    return env.state()[-5:]


def digest(replay):
    parts = replay.players, replay.ball[:, :2], replay.actions
    return hashlib.sha256(b"".join(part.tobytes() for part in parts)).hexdigest()[:16]


def same_games(first, second):
    return all(
        np.array_equal(getattr(first, name), getattr(second, name))
        for name in ("home_goals", "away_goals", "seeds")
    )


def python(code, cwd=None, **environment):
    """Run code in a new interpreter, and return what it printed."""
    paths = os.pathsep.join([str(ROOT / "tests"), os.environ.get("PYTHONPATH", "")])
    done = subprocess.run(
        [sys.executable, "-c", code],
        env=os.environ | {"PYTHONPATH": paths} | environment,
        cwd=cwd,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def tamper(path, change):
    """Rewrite a stored file with valid checksums, after ``change(header, arrays)``."""
    arrays = dict(np.load(io.BytesIO(path.read_bytes())))
    header = json.loads(arrays.pop("header").tobytes())
    change(header, arrays)
    with path.open("wb") as file:
        np.savez(file, header=np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays)


def command(*words, code=0):
    """Run the indoor-soccer command in this process, and return its result."""
    from click.testing import CliRunner

    from indoor_soccer_agents.cli import main

    result = CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def disguised(array, random):
    """Return equal values with a random type, byte order, alignment, order, strides and flags."""

    def other(kind):
        return random.choice(["<", ">"]) + kind + random.choice(["4", "8"])

    dtype = np.dtype(other(array.dtype.kind))
    if names := array.dtype.names:
        fields = [(name, other(array.dtype[name].kind)) for name in names]
        dtype = random.choice([array.dtype, np.dtype(fields), np.dtype(array.dtype.descr)])
    steps = random.choice([1, 1, 1, 2, -1], array.ndim)
    shape, shift = abs(steps) * array.shape, random.integers(2)
    octets = np.zeros(shape.prod() * dtype.itemsize + shift, np.uint8)
    spacious = np.ndarray(shape, dtype, octets, shift, order=random.choice(["C", "F"]))
    twin = spacious[tuple(slice(None, None, step) for step in steps)]
    twin[...] = array
    twin.flags.writeable = bool(random.integers(2))
    return twin


class Visiting:
    """A policy seen only through ``predict``, so that Python calls it every tick."""

    def __init__(self, policy):
        self.predict = policy.predict
        self.observation = policy.observation
