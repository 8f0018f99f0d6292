"""Time each remaining call beside its floor: the least work that any version of it must do.

python benchmarks/interfaces.py

It uses settings that nothing was tuned on: 7v4, other rules and odd batch sizes.
"""

import argparse
import copy
import functools
import io
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import gymnasium
import numpy as np
from PIL import Image
from timing import in_turns, rate

import indoor_soccer_agents as agents
import indoor_soccer_env as soccer
from indoor_soccer_env import robocup

GAME = {"team_size": (7, 4), "rules": soccer.Rules(half_length=1.7, shot_speed=0.15)}
RANDOM = np.random.default_rng(0)


def row(name, call, floor_name, floor, per=1):
    rates = in_turns(*(functools.partial(rate, one, 0.1, 1) for one in (call, floor)), rounds=2)
    ours, least = (1e6 / (per * one) for one in rates)
    print(
        f"| {name} | {ours:,.2f} | {floor_name} | {least:,.2f} | {ours / least:.1f} |", flush=True
    )


def started(env):
    env.reset(seed=0)
    return env


def stepper(env, action):
    def step():
        env.step(action)
        if not env.agents:
            env.reset()

    return step


def dicts_for(env):
    """Build what a PettingZoo step must read and return, and nothing else."""
    names, rows = env.possible_agents, np.zeros((len(env.possible_agents), 14), np.float32)
    actions = dict.fromkeys(names, 0)
    return lambda: (
        [actions[name] for name in names],
        dict(zip(names, rows.copy(), strict=True)),
        *(dict.fromkeys(names, 0) for _ in range(3)),
        {name: {"goals_for": 0, "goals_against": 0} for name in names},
    )


def single_forms():
    env = started(soccer.parallel_env(**GAME))
    row(
        "`parallel_env.step`",
        stepper(env, dict.fromkeys(env.agents, 0)),
        "Its dicts",
        dicts_for(env),
    )
    row("`parallel_env.reset`", lambda: env.reset(seed=1), "Its dicts", dicts_for(env))
    saved = env.snapshot()
    row(
        "`snapshot` and `restore`",
        lambda: env.restore(env.snapshot()),
        "`deepcopy`",
        lambda: copy.deepcopy(saved),
    )
    from pettingzoo.utils import parallel_to_aec

    def turns(env):
        for _ in env.agent_iter(11):
            env.last()
            env.step(0)

    long = GAME | {"max_cycles": 10**9}
    ours, theirs = (
        started(soccer.env(**long)),
        started(parallel_to_aec(soccer.parallel_env(**long))),
    )
    row("Turn-based tick", lambda: turns(ours), "`parallel_to_aec`", lambda: turns(theirs))
    pole = started(gymnasium.make("Pendulum-v1").unwrapped)
    for name, options, action in [
        ("IndoorSoccer-v1", long, 0),
        ("IndoorSoccerTeam-v1", long, np.zeros(7, int)),
        ("RoboCupDribble-v0", {}, 16),
        ("RoboCupGoalie-v0", {}, 8),
    ]:
        one = started(gymnasium.make(name, **options))

        def step(one=one, action=action):
            return any(one.step(action)[2:4]) and one.reset()

        row(f"`{name}` step", step, "Pendulum's", functools.partial(pole.step, np.zeros(1)))
    for observation in ("state", "vision"):
        env = started(robocup.parallel_env(team_size=(7, 4), observation=observation))
        orders = dict.fromkeys(env.agents, {"kind": 1, "power": 50.0})  # noqa: RUF024
        row(f"RoboCup step, {observation}", stepper(env, orders), "Its dicts", dicts_for(env))


def batches():
    for matches in (777, 7777):
        for options in (
            {},
            {"observation": "polar"},
            {"observation": "full"},
            {"action_set": "extended"},
        ):
            batch = soccer.BatchEnv(matches, **GAME, **options)
            seen, usual = (
                batch.reset(seed=0)[0],
                started(soccer.BatchEnv(matches, team_size=(6, 5))),
            )
            actions = RANDOM.integers(batch.single_action_space.n, size=(matches, 11))
            step = functools.partial(batch.step, actions)
            floor = functools.partial(
                lambda env, acts, seen: (env.step(acts), seen[..., 14:].copy()),
                usual,
                actions % 4,
                seen,
            )
            name = f"`BatchEnv({matches}).step` {', '.join(options.values())}, a match"
            row(name, step, "The default 6v5, and a copy of further inputs", floor, matches)
        row(
            f"`BatchEnv({matches}).reset`, a match",
            functools.partial(batch.reset, 0),
            "A step",
            step,
            matches,
        )
        poles = started(gymnasium.make_vec("CartPole-v1", matches))
        for name, action in [("RoboCupDribble-v0", 16), ("RoboCupGoalie-v0", 8)]:
            step = functools.partial(
                started(gymnasium.make_vec(name, matches)).step, np.full(matches, action)
            )
            floor = functools.partial(poles.step, np.zeros(matches, int))
            row(f"`{name}` × {matches}, an episode", step, "CartPole's vector form", floor, matches)


def policies():
    seen = soccer.parallel_env(opponent="bro", **GAME).reset(seed=0)[0]
    network = agents.load("ppo", 7)

    def by_numpy(rows):
        for weights, biases, _ in network.layers:
            rows = np.maximum(rows @ weights.T + biases, 0)
        chances = np.exp(rows).cumsum(axis=1)
        return (chances < RANDOM.random((len(rows), 1)) * chances[:, -1:]).sum(axis=1)

    def dict_by_numpy():
        return dict(zip(seen, by_numpy(np.array(list(seen.values()))).tolist(), strict=True))

    for name in ("pipe", "tdq", "ppo"):
        row(
            f"`{name}.act`",
            functools.partial(agents.load(name, 7).act, seen),
            "`ppo` in NumPy",
            dict_by_numpy,
        )
    for count in (777, 77_777):
        rows = RANDOM.random((count, 14), np.float32)
        calls = (functools.partial(call, rows) for call in (network.predict, by_numpy))
        row(f"`ppo.predict` of {count:,}, a row", next(calls), "NumPy", next(calls), count)
    env = soccer.parallel_env(opponent="bro", max_cycles=500, **GAME)

    def episode():
        seen = env.reset()[0]
        while env.agents:
            seen = env.step(network.act(seen))[0]

    for learner in (agents.PIPE(env=env, seed=0), agents.TDQ(env=env, seed=0)):
        learn = functools.partial(learner.learn, 1, progress=False)
        row(
            f"`{type(learner).__name__}.learn(env=)`, a tick",
            learn,
            "`act` and `step`",
            episode,
            500,
        )
    for name in ("pipe", "champion"):
        file = Path(agents.__file__).with_name("zoo") / f"{name}-11.npz"
        row(
            f"`load` of `{name}`",
            functools.partial(agents.load, file),
            "`np.load`",
            lambda file=file: dict(np.load(file)),
        )


def pictures():
    env = started(soccer.parallel_env(render_mode="rgb_array", **GAME))
    picture = Image.fromarray(env.render()).convert("RGBX")
    row(
        "`render`",
        env.render,
        "Copying a picture out as RGB",
        lambda: np.array(picture.copy().convert("RGB")),
    )
    for ticks in (5000, 50_000):
        series = {"max_cycles": ticks, **GAME}
        batch, actions = started(soccer.BatchEnv(1, **series)), np.zeros((1, 11), int)
        record = functools.partial(soccer.record, "chaser", **series)
        floor = functools.partial(
            lambda n, step, acts: [step(acts) and None for _ in range(n)],
            ticks,
            batch.step,
            actions,
        )
        row(f"`record` of {ticks:,}, a tick", record, "`BatchEnv(1).step`", floor, ticks)
        game = record()
        zipped = functools.partial(
            lambda game: np.savez_compressed(io.BytesIO(), game.players), game
        )
        for name in ("save", "save_html"):
            row(
                f"`{name}` of {ticks:,}, a tick",
                functools.partial(getattr(game, name), "out"),
                "Zipping the positions",
                zipped,
                ticks,
            )
    game.save_gif("out.gif", ticks=200)
    with Image.open("out.gif") as gif:
        frames = [gif.seek(n) or gif.convert("RGB").quantize(128) for n in range(gif.n_frames)]
    encode = functools.partial(frames[0].save, "out.gif", save_all=True, append_images=frames[1:])
    row(
        "`save_gif`, a frame",
        lambda: game.save_gif("out.gif", ticks=200),
        "Pillow's encoder",
        encode,
        101,
    )


def evaluating():
    from sklearn.ensemble import IsolationForest
    from sklearn.neighbors import LocalOutlierFactor

    from indoor_soccer_env import evaluation

    for games in (1001, 10_001):
        held = evaluation.tournament(["chaser"], games=games, max_cycles=1000, **GAME)
        table = held.matches.drop(columns="seed").select_dtypes("number").to_numpy()
        table = (table - table.mean(axis=0)) / (table.std(axis=0) + 1e-9)

        def fit(table=table):
            return LocalOutlierFactor(35).fit(table), IsolationForest().fit(table).score_samples(
                table
            )

        row(
            f"`find_outliers` of {games:,}, a match",
            functools.partial(evaluation.find_outliers, held.matches),
            "Both models",
            fit,
            games,
        )
        row(
            f"`save_report` of {games:,}, a match",
            functools.partial(evaluation.save_report, held, "out"),
            "Both models",
            fit,
            games,
        )


def commands():
    def python(*words):
        return functools.partial(
            subprocess.run, [sys.executable, *words], check=True, capture_output=True
        )

    ours, core = ("-m", "indoor_soccer_agents.cli"), "import numba, gymnasium, pettingzoo"
    compiles = f"{core}; numba.njit(lambda: 0)()"
    for line, name, floor in [
        ("--help", "Importing click", "import click"),
        ("play chaser bro --games 1 --replay one.npz --force", "Starting numba", compiles),
        ("replay one.npz", "Starting numba", compiles),
        ("play united chasers --game robocup --games 1", "Starting numba", compiles),
        ("train tdq --games 1 --force", "Starting numba", compiles),
        (
            "reproduce --shipped",
            "With matplotlib and SciPy",
            f"{core}, matplotlib.figure, scipy.stats",
        ),
        (
            "tournament chaser --games 20",
            "With pandas",
            f"{compiles}; import pandas, scipy.special",
        ),
        ("compare ppo ppo --games 10", "With pandas", f"{compiles}; import pandas, scipy.special"),
        ("outliers", "With scikit-learn", f"{core}, pandas, sklearn.ensemble"),
    ]:
        label = " ".join(line.split()[: 2 if line.startswith("play") else 1])
        row(
            f"`indoor-soccer {label}`, in ms",
            python(*ours, *line.split()),
            name,
            python("-c", floor),
            1000,
        )


if __name__ == "__main__":
    parts = {
        part.__name__: part
        for part in (single_forms, batches, policies, pictures, evaluating, commands)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts, action="append")
    chosen = parser.parse_args().only or parts
    print("| Call | µs | Floor | µs | Ratio |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in chosen:
            parts[name]()
