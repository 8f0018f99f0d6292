"""How often a searched tape of actions, which reads no input, scores first against a team.

python benchmarks/tapes.py champion --team-size 3

The search starts from what strong teams did in single episodes. It then keeps the best tapes, and
mutates, shifts and crosses them. The winner is measured on seeds that the search never saw.
"""

import argparse

import numpy as np

import indoor_soccer_env as soccer
from indoor_soccer_agents import load

TICKS, TAPES, KEPT, TRIES = 200, 256, 24, 24


def first_goals(rival, game, episodes, seed, act):
    """Play episodes, and return who scored first in each, as 1, −1 or 0, and the actions."""
    batch = soccer.BatchEnv(episodes, opponent=rival, end_on_goal=True, **game)
    seen, outcome, actions = batch.reset(seed=seed)[0], np.zeros(episodes), []
    for tick in range(TICKS):
        actions.append(act(seen, tick).astype(np.int8))
        seen, rewards, *_ = batch.step(actions[-1])
        outcome = np.where(outcome, outcome, rewards[:, 0])
    return outcome, np.stack(actions, 1)


def success(tapes, rival, game, tries, seed):
    played = np.repeat(tapes, tries, 0).swapaxes(0, 1).copy()
    outcome = first_goals(rival, game, len(tapes) * tries, seed, lambda _, tick: played[tick])[0]
    return (outcome > 0).reshape(-1, tries).mean(1)


def offspring(parents, random):
    tapes = parents[random.integers(len(parents), size=TAPES - len(parents))]
    for tape in tapes:
        player, cut = random.integers(tape.shape[1]), random.integers(TICKS - 8)
        match random.integers(4):
            case 0:
                changed = random.random(tape.shape) < 0.01
                tape[changed] = random.integers(8, size=changed.sum())
            case 1:
                tape[cut:, player] = np.roll(tape[cut:, player], random.integers(-4, 5))
            case 2:
                tape[cut:, player] = parents[random.integers(len(parents))][cut:, player]
            case 3:  # Turn to the goal and shoot, or turn to the ball and run.
                tape[cut : cut + 3, player] = [(2, 3, 1), (1, 0, 0)][random.integers(2)]
    return np.concatenate([parents, tapes])


def search(rival, teachers, game, generations):
    random, lessons = np.random.default_rng(0), []
    for teacher in teachers:
        reads = game | {"observation": teacher.observation}
        lessons += [first_goals(rival, reads, TAPES, 0, lambda x, _, t=teacher: t.predict(x)[0])[1]]
    tapes = np.concatenate(lessons)
    for generation in range(1, generations + 1):
        best = tapes[np.argsort(success(tapes, rival, game, TRIES, generation * 10**5))[-KEPT:]]
        tapes = offspring(best, random)
    winner = best[[success(best, rival, game, 200, 10**8).argmax()]]
    return success(winner, rival, game, 4000, 10**9)[0]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("team")
    parser.add_argument("--team-size", type=int, default=3)
    parser.add_argument("--generations", type=int, default=30)
    parser.add_argument("--spread", type=float, default=soccer.Rules().start_spread)
    given = parser.parse_args()
    size, rules = given.team_size, soccer.Rules(start_spread=given.spread)
    names = ["chaser", "champion", "playmaker"][: 2 + (size in (3, 11))]
    game = {"team_size": size, "rules": rules, "action_set": "extended"}
    teachers = [load(name, size) for name in names]
    share = search(load(given.team, size), teachers, game, given.generations)
    print(f"A tape scores first against {given.team} at {size}v{size} in {share:.1%} of episodes.")
