"""How often the RoboCup model makes of a logged frame and its commands what the server did.

python benchmarks/fidelity.py GAME.rcg GAME.rcl --json

The match must have been played without noise. docs/robocup-logs.md has the server's options.
"""

import argparse
import json

import numpy as np

from indoor_soccer_env import robocup

METRES, DEGREES, STAMINA = 0.001, 0.01, 0.02


def is_near(ours, theirs, thing):
    """Tell where both the place and the velocity agree."""
    pairs = [(f"{thing}_x", f"{thing}_y"), (f"{thing}_vx", f"{thing}_vy")]
    gaps = [np.hypot(ours[x] - theirs[x], ours[y] - theirs[y]) for x, y in pairs]
    return np.maximum(*gaps) <= METRES


def compare(match, keep_digits=True):
    """Return, for each cycle, what agrees. The referee counts where either changed the mode."""
    model, log = match.predicted(keep_digits), match.log
    frames, players, before = log.frames[1:], log.players[1:], log.frames["mode"][:-1]
    bodies = is_near(model.players, players, "player")
    for angle in ("body", "neck"):
        bodies &= abs((model.players[angle] - players[angle] + 180) % 360 - 180) <= DEGREES
    ball = is_near(model.frames, frames, "ball")
    placed = np.hypot(*(model.frames[one] - frames[one] for one in ("ball_x", "ball_y"))) <= METRES
    calls = (model.frames["mode"] == frames["mode"]) & placed
    calls &= (model.frames["goals"] == frames["goals"]).all(axis=1)
    whistled = (frames["mode"] != before) | (model.frames["mode"] != before)
    present = log.has(robocup.Event.PRESENT)[:-1]
    stamina = abs(model.players["stamina"] - players["stamina"]) <= STAMINA
    wrong = whistled & ~calls
    misses = zip(
        frames["clock"][wrong], frames["mode"][wrong], model.frames["mode"][wrong], strict=True
    )
    agreed = {"players": bodies[present], "ball": ball, "referee": calls[whistled]}
    listed = [
        {"clock": int(at), "server": str(theirs), "model": str(ours)} for at, theirs, ours in misses
    ]
    return agreed | {"stamina": stamina[present]}, listed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game_log")
    parser.add_argument("command_log", nargs="?", help="by default the one beside the game log")
    parser.add_argument(
        "--rounded",
        action="store_true",
        help="start each cycle from the log's four decimals, without the model's further digits",
    )
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    try:
        match = robocup.read_log(arguments.game_log, arguments.command_log)
        agreed, misses = compare(match, keep_digits=not arguments.rounded)
    except (OSError, ValueError) as error:
        parser.error(str(error))
    shares = {name: float(one.mean()) if one.size else None for name, one in agreed.items()}
    if arguments.json:
        counts = {name: one.size for name, one in agreed.items()}
        print(json.dumps(shares | {"compared": counts, "missed_calls": misses}))
        return
    for name, one in agreed.items():
        print(
            f"{name}: {one.sum():,} of {one.size:,}" + (f", {one.mean():.3%}" if one.size else "")
        )
    for miss in misses:
        print("at {clock}: {server} on the server, and {model} in the model".format(**miss))


if __name__ == "__main__":
    main()
