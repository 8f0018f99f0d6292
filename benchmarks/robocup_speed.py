"""Time the RoboCup model beside a plain C one, and full matches beside haxballgym.

python benchmarks/robocup_speed.py TRANSITION.c .venv-peers/bin/python

The C program prints its transitions a second, on a random mix of the four field commands.
"""

import argparse
import functools
import subprocess
import tempfile

import numpy as np
from timing import peer_rate, rate

from indoor_soccer_agents import load
from indoor_soccer_env import robocup
from indoor_soccer_env.robocup.dribbling import ACTIONS


def random_mix(count):
    random = np.random.default_rng(0)
    states, commands = robocup.fresh_states(count), np.zeros(count, robocup.COMMAND)
    limits = {"player_vx": 0.3, "player_vy": 0.3, "body": 180}
    for name, limit in (limits | dict.fromkeys(robocup.STATE.names[5:9], 1)).items():
        states[name] = random.uniform(-limit, limit, count)
    commands["kind"], commands["power"] = (
        random.integers(1, 5, count),
        random.uniform(0, 100, count),
    )
    commands["direction"] = random.uniform(-180, 180, count)
    return states, commands


def model(source):
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            ["cc", "-O3", "-march=native", source, "-o", f"{folder}/plain", "-lm"], check=True
        )
        plain = max(float(subprocess.check_output([f"{folder}/plain"])) for _ in range(3))
    print(f"C: {plain / 1e6:.1f} million a second")
    for count in (1000, 16_384, 100_000, 1_000_000):
        for noise in (False, True):
            call = functools.partial(robocup.transition, *random_mix(count), noise=noise, seed=0)
            print(f"transition, {count:,} states, noise {noise}: {count * rate(call) / plain:.1f}×")
    for count in (20, 200, 2000):
        call = functools.partial(robocup.expand, random_mix(count)[0], ACTIONS, seed=0)
        print(f"expand, {count:,} states: {count * len(ACTIONS) * rate(call) / plain:.1f}×")


def matches(interpreter):
    def cycles(away, games, **options):
        sides, series = (load("united"), load(away)), {"games": games, "threads": 1}
        robocup.play(*sides, games=1, max_cycles=1, **options)
        return 6000 * games * rate(lambda: robocup.play(*sides, **series, **options), repeats=2)

    peer = peer_rate(interpreter, "haxballgym", 11)
    print(f"haxballgym at 11v11: {peer / 1e3:.1f}k ticks a second")
    for away in ("united", "chasers"):
        state, vision = cycles(away, 10), cycles(away, 1, observation="vision")
        print(f"united v {away}: {state / 1e3:.1f}k, {state / peer:.2f}×", end="; ")
        print(f"with vision {vision / 1e3:.1f}k, {state / vision:.1f}× slower")


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("source", help="the C program")
parser.add_argument("peers", nargs="?", help="the Python of the peers' venv")
arguments = parser.parse_args()
model(arguments.source)
if arguments.peers:
    matches(arguments.peers)
