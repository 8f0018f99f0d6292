"""Test the paper's explanation of TD-Q's breakdown: rare surprising trials, felt 11-fold.

A trial counts as a surprise if the team scores although, in the ticks that it learns from, an
opponent held the ball within 1.0 of its goal. If the paper is right, leaving those trials out
prevents the breakdown, and an 11-fold step brings it about at 1v1.

python benchmarks/surprises.py
"""

import argparse

import joblib
import numpy as np

import indoor_soccer_env as soccer
from indoor_soccer_agents import TDQ
from indoor_soccer_agents.experiments.curves import interval, mean

THEIRS, DANGER = map(soccer.INPUT_NAMES.index, ["opponent_has_ball", "ball_own_goal_distance"])
PAPER = {"rules": soccer.PAPER_RULES}
CONDITIONS = {
    "11v11, the paper's settings": (11, 1.0, None),
    "11v11, without surprises": (11, 1.0, "surprises"),
    "11v11, without as many other goals": (11, 1.0, "others"),
    "11v11, learning rate ÷ 11": (11, 1 / 11, None),
    "1v1, the paper's settings": (1, 1.0, None),
    "1v1, learning rate × 11": (1, 11.0, None),
}


class Watched(TDQ):
    """Notes each trial's step in weight space, and can leave trials out."""

    leave_out, owed = None, 0

    def learn_from(self, trial):
        slots, steps = len(trial.actions), int(trial.steps[0])
        seen = trial.inputs.reshape(slots, 14, -1)[: min(steps, slots), :, 0]
        scored = trial.rewards[(steps - 1) % slots, 0] > 0
        surprise = scored and bool(
            ((seen[:, THEIRS] > 0) & (seen[:, DANGER] > (5 - 1.0) / 5)).any()
        )
        self.owed += surprise
        if self.leave_out == "surprises" and surprise:
            return
        if self.leave_out == "others" and scored and not surprise and self.owed:
            self.owed -= 1
            return
        before = self.weights.copy()
        super().learn_from(trial)
        self.notes.append((scored, surprise, np.linalg.norm(self.weights - before)))


def run(size, factor, leave_out, seed, games):
    tdq = Watched(size, seed, learning_rate=0.0001 * factor, total_games=games, **PAPER)
    tdq.leave_out, tdq.notes, margins = leave_out, [], []
    for test in range(11):
        tdq.learn(games // 11, progress=False)
        results = soccer.play(
            tdq, team_size=size, games=40, seed=1000 * seed + test, threads=1, **PAPER
        )
        margins.append(np.subtract(*results.per_20_games))
    scored, surprise, moves = np.transpose(tdq.notes)
    typical = [
        np.median(moves[chosen > 0]) if chosen.any() else np.nan
        for chosen in (surprise, scored - surprise)
    ]
    return margins, [surprise.mean(), *typical]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=10)
    parser.add_argument("--games", type=int, default=3300)
    parser.add_argument("--cores", type=int, default=-1)
    arguments = parser.parse_args()
    for name, condition in CONDITIONS.items():
        jobs = (
            joblib.delayed(run)(*condition, seed, arguments.games) for seed in range(arguments.runs)
        )
        margins, notes = map(np.array, zip(*joblib.Parallel(arguments.cores)(jobs), strict=True))
        print(name)
        print("  goal difference at each eleventh:", np.round(margins.mean(axis=0)).tolist())
        print(
            "  at the end: {:.0f} ({:.0f} to {:.0f})".format(
                margins[:, -1].mean(), *interval(margins[:, -1], mean)
            )
        )
        share, surprising, usual = notes.mean(axis=0)
        steps = f"median step {surprising:.5f}, other goals {usual:.5f}"
        print(f"  surprises: {share:.2%} of trials; {steps}", flush=True)


if __name__ == "__main__":
    main()
