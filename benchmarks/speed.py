"""Time the public calls beside the peers, in one run and on one thread each.

python3.12 -m venv .venv-peers && .venv-peers/bin/pip install haxballgym frondori-football
python benchmarks/speed.py .venv-peers/bin/python
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import gymnasium
import numpy as np
from timing import BATCHES, SIZES, batch_rate, in_turns, parallel_rate, peer_rate, rate, ratio

import indoor_soccer_env as soccer
from indoor_soccer_agents import PIPE, TDQ, export


def batch(size, matches, **options):
    env = soccer.BatchEnv(matches, team_size=size, **options)
    env.reset(seed=0)
    # Enough different actions that the CPU cannot learn the branches, and players who have
    # left the kick-off.
    shape = max(7, 2**17 // matches + 1), matches, 2 * size
    actions = np.random.default_rng(0).integers(env.single_action_space.n, size=shape)
    return batch_rate(env.step, actions, warm_up=min(200, 2**21 // (matches * size)))


def best_batch(size, **options):
    return max(batch(size, matches, **options) for matches in BATCHES)


def play(size, home="bro", games=200, threads=1):
    return (
        games * 5000 * rate(lambda: soccer.play(home, team_size=size, games=games, threads=threads))
    )


def single(size, name):
    env = gymnasium.make(name, team_size=size)
    actions = [env.action_space.sample() for _ in range(5000)]
    return 5000 * rate(lambda: (env.reset(), [env.step(action) and None for action in actions]))


def vector(size):
    env = gymnasium.make_vec("IndoorSoccerTeam-v1", 1024, team_size=size)
    env.reset(seed=0)
    return batch_rate(env.step, [env.action_space.sample() for _ in range(129)], warm_up=200)


def learning(size, learner):
    learner(size).learn(1, progress=False)
    start = time.perf_counter()
    learner(size, seed=0).learn(3300, progress=False)
    return 3300 * 5000 / (time.perf_counter() - start)


def robocup_batch(size):
    game = {"game": "robocup", "action_set": "discrete"}
    return max(batch(size, matches, **game) for matches in BATCHES[:3])


def robocup_slots(size):
    from indoor_soccer_env.sb3 import RoboCupVecEnv

    env = RoboCupVecEnv(256, team_size=size)
    env.reset()
    actions = np.random.default_rng(0).integers(env.action_space.n, size=(129, env.num_envs))
    return batch_rate(env.step, actions, warm_up=100) / env.players


def beside_peers(interpreter):
    rows = [
        ("`BatchEnv.step`", best_batch, "haxballgym"),
        ("`BatchEnv.step`, `full`", lambda n: best_batch(n, observation="full"), "haxballgym"),
        (
            "`BatchEnv.step`, `full_padded`",
            lambda n: best_batch(n, observation="full_padded"),
            "haxballgym",
        ),
        ("`robocup.BatchEnv.step`, `discrete`", robocup_batch, "haxballgym"),
        ("`RoboCupVecEnv.step`", robocup_slots, "haxballgym"),
        ("Gymnasium vector, team", vector, "haxballgym"),
        ('`play("bro", "bro")`', play, "haxballgym"),
        ("`PIPE.learn`, 3,300 games", lambda n: learning(n, PIPE), "haxballgym"),
        ("`TDQ.learn`, 3,300 games", lambda n: learning(n, TDQ), "haxballgym"),
        (
            "`parallel_env.step`",
            lambda n: parallel_rate(soccer.parallel_env(team_size=n)),
            "frondori",
        ),
        ("`IndoorSoccer-v1`", lambda n: single(n, "IndoorSoccer-v1"), "frondori"),
        ("`IndoorSoccerTeam-v1`", lambda n: single(n, "IndoorSoccerTeam-v1"), "frondori"),
    ]
    peers = [
        (name, partial(peer_rate, interpreter, name), name) for name in ("haxballgym", "frondori")
    ]
    rows, rates = peers + rows, {}
    for size in SIZES:
        found = in_turns(*(partial(measure, size) for _, measure, _ in rows), rounds=2)
        rates[size] = dict(zip((row[0] for row in rows), found, strict=True))
    print("| Ticks a second | Peer | 1v1 | 3v3 | 11v11 |\n|---|---|---|---|---|")
    for label, _, name in rows:
        cells = (
            f"{one[label] / 1e3:,.0f}k ({one[label] / one[name]:.1f}×) |" for one in rates.values()
        )
        print(f"| {label} | {name} |", *cells, flush=True)


def scaling(_):
    for size in (1, 11):
        alone = partial(play, size, games=2000 // size)
        gain = ratio(partial(alone, threads=2), alone)
        print(f"play at {size}v{size}, two threads ÷ one: {gain:.2f}")
    for size, matches in [(11, 4096), (11, 1024), (11, 64), (1, 4096)]:
        gain = ratio(partial(batch, size, matches, threads=2), partial(batch, size, matches))
        print(f"BatchEnv at {size}v{size}, {matches} matches, two threads ÷ one: {gain:.2f}")
    for size in (1, 11):
        growth = ratio(partial(batch, size, 10_000), partial(batch, size, 100_000))
        world = soccer.BatchEnv(100_000, team_size=size).arena.arrays.values()
        state = sum(array.nbytes for array in world) / 100_000
        print(f"{size}v{size}: time per match, 100,000 ÷ 10,000: {growth:.2f}; {state:.0f} bytes")


def start_up(_):
    code = "import indoor_soccer_env as s; e = s.parallel_env(team_size=11, opponent='bro'); "
    code += "e.reset(); e.step(dict.fromkeys(e.agents, 0))"
    demo = ["-m", "indoor_soccer_agents.cli", "demo"]
    for label, words in [("first step", ["-c", code]), ("demo", demo)]:
        with tempfile.TemporaryDirectory() as folder:
            for cache in ("cold", "warm"):
                start, settings = time.perf_counter(), os.environ | {"NUMBA_CACHE_DIR": folder}
                subprocess.run(
                    [sys.executable, *words],
                    env=settings,
                    cwd=folder,
                    check=True,
                    capture_output=True,
                )
                print(
                    f"{label} in a new process, {cache} cache: {time.perf_counter() - start:.2f} s"
                )


def with_sb3(_):
    import torch
    from stable_baselines3 import PPO

    from indoor_soccer_env.sb3 import SoccerVecEnv

    class DoesNothing(SoccerVecEnv):
        """Hands back real observations, since zeros would make torch's work cheaper too."""

        def reset(self):
            first = super().reset()
            for _ in range(100):
                self.batch.step(
                    np.random.default_rng(0).integers(4, size=(self.num_matches, self.players))
                )
            self.result = SoccerVecEnv.step(self, np.zeros(self.num_envs, int))[:3]
            self.result += ([{}] * self.num_envs,)
            return first

        def step(self, actions):
            return self.result

    class ThroughPredict:
        def __init__(self, model):
            self.predict = model.predict

    torch.set_num_threads(1)
    for size in SIZES:
        matches, seconds = 352 // size, {}
        for kind in [SoccerVecEnv, DoesNothing] * 3:
            env = kind(matches, team_size=size, end_on_goal=True)
            model = PPO(
                "MlpPolicy", env, n_steps=256, batch_size=8 * env.num_envs, n_epochs=3, seed=0
            )
            model.learn(1)
            start = time.perf_counter()
            model.learn(1, reset_num_timesteps=False)
            seconds[kind] = min(time.perf_counter() - start, seconds.get(kind, np.inf))
        share = seconds[DoesNothing] / seconds[SoccerVecEnv]
        print(f"PPO at {size}v{size}, ours ÷ a VecEnv that does nothing: {share:.2f}")

        def ticks(policy, games, size=size):
            series = {"team_size": size, "games": games, "max_cycles": 200, "threads": 1}
            return games * 200 * rate(lambda: soccer.play(policy, **series), repeats=2)

        slow = max(ticks(ThroughPredict(model), rows // size) for rows in (256, 1024, 4096, 16384))
        fast = ticks(export(model), 400)
        print(f"{size}v{size}: exported, {fast / 1e3:.0f}k ticks/s, ÷ predict: {fast / slow:.1f}")


def evaluating(_):
    from indoor_soccer_env import evaluation

    for size in SIZES:
        series = {"team_size": size, "games": 2000 // size}
        bare = partial(soccer.play, "bro", threads=1, **series)
        cost = ratio(partial(rate, bare), partial(rate, partial(bare, statistics=True))) - 1
        print(f"{size}v{size}, bro v bro: statistics cost {cost:.1%}")
        series["games"] *= 3
        bare = partial(soccer.play, "chaser", threads=1, **series)
        held = partial(evaluation.tournament, ["chaser"], cores=1, **series)
        share = ratio(partial(rate, held, repeats=1), partial(rate, bare, repeats=1))
        print(f"{size}v{size}: tournament ÷ play: {share:.2f}")
    for games in (100, 10_000, 100_000):  # The first only loads the libraries.
        with tempfile.TemporaryDirectory() as folder:
            start, store = time.perf_counter(), Path(folder, "results.db")
            held = evaluation.tournament(["chaser"], games=games, max_cycles=300, store=store)
            evaluation.save_report(held, Path(folder, "report.html"))
            print(f"{games:,} matches stored, rated, reported: {time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    parts = {"peers": beside_peers, "scaling": scaling, "start-up": start_up, "sb3": with_sb3}
    parts["evaluation"] = evaluating
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peers", help="the Python of the peers' venv")
    parser.add_argument("--only", choices=parts, action="append")
    arguments = parser.parse_args()
    for part in arguments.only or parts:
        parts[part](arguments.peers)
