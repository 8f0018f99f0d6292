"""TeamPPO beside SB3's PPO: steps a second, time to a score, two threads, and memory.

    python benchmarks/team_ppo.py [--only steps|score|threads|memory] [--runs FOLDER]

Run it on an idle machine. It needs the sb3 extra and psutil.
"""

import argparse
import time

import numpy as np
import psutil
from timing import SIZES, in_turns

from indoor_soccer_agents import TeamPPO
from indoor_soccer_agents.experiments.curves import curves_of, interquartile_mean
from indoor_soccer_agents.experiments.protocols import DATA
from indoor_soccer_agents.experiments.runs import read_scores


def team_rate(clock=time.process_time, ticks=1_000_000, **settings):
    """Return steps a second over a whole 3v3 run, with its set-up."""
    start = clock()
    team = TeamPPO(3, 0, hidden=(64, 64), **settings).learn(ticks, progress=False)
    return team.steps / (clock() - start)


def steps(_):
    from indoor_soccer_agents.baselines.training import train

    def sb3_rate(ticks=150_000):
        start = time.process_time()
        model = train("ppo", ticks, team_size=3, progress=False)
        return model.num_timesteps / (time.process_time() - start)

    sb3_rate(1)
    theirs, ours, plain = in_turns(sb3_rate, team_rate, lambda: team_rate(epochs=1), rounds=3)
    print(f"Steps a CPU second at 3v3: SB3's PPO {theirs:,.0f}")
    print(f"  TeamPPO {ours:,.0f} ({ours / theirs:.1f}×)")
    print(f"  TeamPPO with epochs=1 {plain:,.0f} ({plain / theirs:.1f}×)")


def score(arguments):
    curves = curves_of(read_scores(arguments.runs))
    for size in SIZES:
        sb3, team = curves["ppo", size, "bro"], curves["team-ppo", size, "bro"]
        theirs, ours = (interquartile_mean(c.goals_for - c.goals_against) for c in (sb3, team))
        whole, seconds = sb3.cpu_seconds[-1].mean(), team.cpu_seconds.mean(axis=1)
        last = np.flatnonzero(seconds <= whole / 20)[-1]
        print(f"{size}v{size}: SB3's PPO has {theirs[-1]:.0f} after {whole:.1f} s")
        print(f"  Within a twentieth, TeamPPO has {ours[last]:.0f} after {seconds[last]:.2f} s")
        for test in np.flatnonzero(ours >= theirs[-1])[:1]:
            sooner = f"{seconds[test]:.2f} s ({whole / seconds[test]:.0f}×)"
            print(f"  It first has SB3's figure after {team.ticks[test]:,} ticks and {sooner}")


def threads(_):
    one, two = in_turns(
        lambda: team_rate(time.perf_counter),
        lambda: team_rate(time.perf_counter, 2_000_000, threads=2),
    )
    print(f"Steps a second: one thread {one:,.0f}, two {two:,.0f} ({two / one:.2f}×)")


def memory(_):
    for label, settings in [("against bro", {}), ("in self-play", {"self_play": 0.5})]:
        team, sizes = TeamPPO(3, 0, **settings), []
        for _ in range(5):
            team.learn(2_000_000, progress=False)
            sizes.append(f"{psutil.Process().memory_info().rss / 1e6:.1f}")
        print(f"Resident MB {label}, every 2 million ticks: {', '.join(sizes)}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (steps, score, threads, memory)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", choices=parts, action="append", help="one part; repeatable")
    parser.add_argument(
        "--runs",
        default=DATA / "benchmark.csv",
        help="a folder of `indoor-soccer reproduce benchmark`, in place of the shipped runs",
    )
    arguments = parser.parse_args()
    TeamPPO(3, 0).learn(1, progress=False)  # Compiles before any clock starts.
    for name in arguments.only or parts:
        parts[name](arguments)
