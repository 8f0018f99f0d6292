"""Goals per shot for both goalies, under both sets of rules.

python benchmarks/goalies.py
"""

import argparse

from indoor_soccer_agents.robocup import United, goals_per_shot

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--shots", type=int, default=10_000)
shots = parser.parse_args().shots
print("| Goalie | Server 16 | Server 19 |\n|---|---|---|")
teams = {
    "Old": United(goalie="old"),
    "New": United(),
    "New, never closing down": United(replace={"is_one_on_one": lambda world: False}),
}
for goalie, team in teams.items():
    rates = (goals_per_shot(team, shots, server=server, seed=2027) for server in (16, 19))
    print(f"| {goalie} |", *(f"{rate:.3f} |" for rate in rates))
