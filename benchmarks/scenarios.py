"""How often PPO succeeds in each scenario, beside the bots.

python benchmarks/scenarios.py
"""

import argparse

import numpy as np

import indoor_soccer_env as soccer
from indoor_soccer_agents import export
from indoor_soccer_agents.baselines.training import train

OPPONENTS = dict.fromkeys(soccer.SCENARIOS, "chaser") | {"empty_goal": "idle"}


def success(policy, scenario):
    """Scoring first; or, in defence, not conceding."""
    series = {"scenario": scenario, "end_on_goal": True, "games": 2000, "seed": 5, "threads": 1}
    results = soccer.play(policy, OPPONENTS[scenario], **series)
    return np.mean(results.away_goals == 0 if "defend" in scenario else results.home_goals > 0)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--ticks", type=int, default=1_000_000)
parser.add_argument("--seeds", type=int, default=3)
arguments = parser.parse_args()
print("| Scenario | Opponent | `bro` | `chaser` | PPO, each seed |\n|---|---|---|---|---|")
for scenario, opponent in OPPONENTS.items():
    drill = {"scenario": scenario, "shaping": 1.0, "opponents": [opponent], "progress": False}
    models = (train("ppo", arguments.ticks, seed=seed, **drill) for seed in range(arguments.seeds))
    learned = ", ".join(f"{success(export(model), scenario):.0%}" for model in models)
    bots = " | ".join(f"{success(bot, scenario):.0%}" for bot in ("bro", "chaser"))
    print(f"| `{scenario}` | `{opponent}` | {bots} | {learned} |", flush=True)
