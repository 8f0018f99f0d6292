"""Time the RoboCup model beside a plain C one, and full matches beside haxballgym.

python benchmarks/robocup_speed.py TRANSITION.c .venv-peers/bin/python

The C program prints its transitions a second, on a random mix of the four field commands.
"""

import argparse
import functools
import itertools
import resource
import subprocess
import tempfile
import time

import numpy as np
from timing import in_turns, peer_rate, rate

from indoor_soccer_agents import load
from indoor_soccer_agents.robocup.dribble.fvi import FittedValueIteration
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


def per_second(count, *call, **keywords):
    return lambda: count * rate(functools.partial(*call, **keywords), repeats=1)


def model(source):
    ours = {}
    for count, noise in itertools.product((1000, 100_000, 1_000_000), (False, True)):
        measure = per_second(count, robocup.transition, *random_mix(count), noise=noise)
        ours[f"transition, {count:,} states, noise {noise}"] = measure
    for count in (20, 200, 2000):
        arguments = robocup.expand, random_mix(count)[0], ACTIONS
        ours[f"expand, {count:,} states"] = per_second(count * len(ACTIONS), *arguments)
    with tempfile.TemporaryDirectory() as folder:
        words = ["cc", "-O3", "-march=native", source, "-o", program := f"{folder}/plain", "-lm"]
        subprocess.run(words, check=True)
        plain, *rates = in_turns(lambda: float(subprocess.check_output([program])), *ours.values())
    print(f"C: {plain / 1e6:.1f} million a second")
    for name, own in zip(ours, rates, strict=True):
        print(f"{name}: {own / 1e6:.1f} million, {own / plain:.1f}×")


def sweep():
    learner = FittedValueIteration(0, 1, states=200_000, grow_to=0).learn(1, progress=False)
    start = time.perf_counter()
    learner.learn(1, progress=False)
    seconds, peak = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"an iteration on 200,000 states: {seconds:.1f} s; peak memory {peak / 1e6:.2f} GB")


def matches(interpreter):
    def cycles(away, games, **options):
        sides, series = (load("united"), load(away)), {"games": games, "threads": 1}
        return per_second(6000 * games, robocup.play, *sides, **series, **options)

    measures = [functools.partial(peer_rate, interpreter, "haxballgym", 11)]
    for away in ("united", "chasers"):
        measures += [cycles(away, 10), cycles(away, 1, observation="vision")]
    peer, *rates = in_turns(*measures, rounds=3)
    print(f"haxballgym at 11v11: {peer / 1e3:.1f}k ticks a second")
    for away, state, vision in zip(("united", "chasers"), rates[::2], rates[1::2], strict=True):
        print(f"united v {away}: {state / 1e3:.1f}k, {state / peer:.2f}×", end="; ")
        print(f"with vision {vision / 1e3:.1f}k, {state / vision:.1f}× slower")


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("source", help="the C program")
parser.add_argument("peers", nargs="?", help="the Python of the peers' venv")
arguments = parser.parse_args()
sweep()
model(arguments.source)
if arguments.peers:
    matches(arguments.peers)
