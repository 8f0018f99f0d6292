"""How often a searched tape of actions, which reads no input, scores first against a team.

python benchmarks/tapes.py champion --team-size 3

Each search starts from what one team did in single episodes. The best tape of all is measured on
seeds that no search saw.
"""

import argparse

import numpy as np

import indoor_soccer_env as soccer
from indoor_soccer_agents import load
from indoor_soccer_agents.learners.tapes import TapeSearch

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("team")
parser.add_argument("--team-size", type=int, default=3)
parser.add_argument("--teacher", action="append", help="default: chaser, ppo, champion, playmaker")
parser.add_argument("--generations", type=int, default=30)
parser.add_argument("--seed", type=int, default=2027)
given = parser.parse_args()
size, generator = given.team_size, np.random.default_rng(given.seed)
teachers = given.teacher or ["chaser", "ppo", "champion", "playmaker"][: 3 + (size in (3, 11))]
search = TapeSearch(soccer.Indoor.of(team_size=size), load(given.team, size), generator)
found = []
for teacher in teachers:
    parents = search.best(search.lessons([load(teacher, size)]))
    found += [search.best(search.improve(parents, given.generations), 200)[-1]]
winner = search.best(np.array(found), 1000)[-1:]
scored, conceded = search.outcomes(winner, 4000)["goals"].mean(axis=(0, 1))
print(f"{given.team} at {size}v{size}: a tape scores first in {scored:.1%}, it in {conceded:.1%}")
