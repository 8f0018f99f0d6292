"""TeamPPO beside SB3's PPO: steps a second, time to a score, two threads, and memory.

    python benchmarks/team_ppo.py [--only steps|score|threads|memory] [--rerun-sb3]

Run it on an idle machine. It needs the sb3 extra and psutil.
"""

import argparse
import time

import numpy as np
import psutil
from timing import SIZES, in_turns

import indoor_soccer_env as soccer
from indoor_soccer_agents import TeamPPO
from indoor_soccer_agents.experiments.curves import curves_of, interquartile_mean
from indoor_soccer_agents.experiments.protocols import BENCHMARK, DATA, Job, run_job
from indoor_soccer_agents.experiments.runs import read_scores

SEEDS = range(5)
"""The settings were tuned on seeds from 100 on."""
SHARES = (80, 60, 50, 40, 35, 30, 25, 22, 20)
"""TeamPPO is tested when it has used one in so many of SB3's CPU seconds."""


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


def margins_at(size, seed, deadlines):
    """Return the goal difference in 20 games of the last update to end within each CPU time."""
    start, actors = time.process_time(), {}
    team = TeamPPO(size, seed)

    def keep(team):
        nonlocal start
        paused = time.process_time()
        due = [deadline for deadline in deadlines if paused - start <= deadline]
        if due and (due[0] not in actors or due[0] - (paused - start) < 0.02):
            actors.update(dict.fromkeys(due, team.actor()))
        start += time.process_time() - paused
        return bool(due)

    team.learn(10**9, callback=keep, progress=False)
    series = {"team_size": size, "games": 100, "seed": 10**9 + seed}
    return [np.subtract(*soccer.play(actors[at], **series).per_20_games) for at in deadlines]


def score(arguments):
    for size in SIZES:
        if arguments.rerun_sb3:
            scores = [one for seed in SEEDS for one in run_job(BENCHMARK, Job("ppo", size, seed))]
        else:
            scores = read_scores(DATA / "benchmark.csv")
        sb3 = curves_of(scores)["ppo", size, "bro"]
        target = interquartile_mean(sb3.goals_for - sb3.goals_against)[-1]
        deadlines = [sb3.cpu_seconds[-1].mean() / share for share in SHARES]
        margins = np.transpose([margins_at(size, seed, deadlines) for seed in SEEDS])
        middle = interquartile_mean(margins)
        reached = [i for i in range(len(SHARES)) if middle[i] >= target]
        first = f"{deadlines[reached[0]]:.2f} s ({SHARES[reached[0]]}×)" if reached else "no test"
        print(f"{size}v{size}: SB3's PPO has {target:.0f} after {20 * deadlines[-1]:.1f} s")
        print(f"  TeamPPO has {middle[-1]:.0f} after {deadlines[-1]:.2f} s: {margins[-1].round()}")
        print(f"  It first reaches SB3's figure at {first}")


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
        "--rerun-sb3",
        action="store_true",
        help="train SB3 here for the score, in 12 minutes, in place of reading its shipped runs",
    )
    arguments = parser.parse_args()
    TeamPPO(3, 0).learn(1, progress=False)  # Compiles before any clock starts.
    for name in arguments.only or parts:
        parts[name](arguments)
