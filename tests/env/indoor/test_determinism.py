"""One seed, one game: through every interface, batch size and thread count."""

import pickle

import gymnasium
import numpy as np
import pytest
from support import VARIANTS, Visiting, digest, same_games

import indoor_soccer_env as soccer
from indoor_soccer_env.sb3 import SoccerVecEnv

equal = np.testing.assert_array_equal


@pytest.mark.parametrize(
    ("home", "away", "size", "recorded"),
    [
        ("bro", "bro", 11, "919d7c194dfb8e9a"),
        ("chaser", "bro", 3, "1b048be8c2b0e56e"),
        ("chaser", "chaser", 1, "029999830e016349"),
    ],
)
def test_recorded_games_of_version_0(home, away, size, recorded):
    game = soccer.record(home, away, team_size=size, seed=1997, rules=soccer.PAPER_RULES)

    assert (game.environment, digest(game)) == ("IndoorSoccer-v0", recorded)


@pytest.mark.parametrize(
    ("home", "away", "size", "recorded"),
    [("bro", "idle", 11, "6efdb4c14620bd62"), ("chaser", "chaser", 3, "26c6baf44fab48d5")],
)
def test_recorded_games_of_version_1(home, away, size, recorded):
    """If these change, so must the environment's version."""
    game = soccer.record(home, away, team_size=size, seed=1997)

    assert (soccer.VERSION, game.environment, digest(game)) == (1, "IndoorSoccer-v1", recorded)


@pytest.mark.parametrize("options", VARIANTS.values(), ids=VARIANTS)
def test_every_interface_plays_the_game_that_play_did(options):
    options = {"max_cycles": 400} | options
    home = soccer.Graded("chaser", 0.1)
    game = soccer.record(home, "bro", seed=5, game=2, **options)
    results = soccer.play(home, "bro", seed=5, games=3, **options)
    seed, size = results.seeds[2], game.options.team_size[0]
    seen, actions = game.transitions(game.options.observation)
    assert (results.home_goals[2], results.away_goals[2]) == tuple(game.score[-1])

    parallel, turns = soccer.parallel_env(**options), soccer.env(**options)
    against_bro, turns_against_bro = (
        f(opponent="bro", **options) for f in (soccer.parallel_env, soccer.env)
    )
    team = gymnasium.make("IndoorSoccerTeam-v1", **options)
    one = gymnasium.make("IndoorSoccer-v1", teammates=home, **options)
    vector = gymnasium.make_vec("IndoorSoccerTeam-v1", 2, **options)
    batch, sb3 = soccer.BatchEnv(101, **options), SoccerVecEnv(2, **options)
    for env in (parallel, turns, against_bro, turns_against_bro, team, one):
        env.reset(seed=seed)
    vector.reset(seed=int(seed) - 1)
    batch.reset(seed=seed - 100)
    sb3.seed(int(seed) - 1)
    sb3.reset()

    for tick, played in enumerate(actions[:-1]):
        chosen, expected = dict(zip(parallel.agents, played, strict=True)), seen[tick + 1]
        observations, rewards, *_ = parallel.step(chosen)
        equal(list(observations.values()), expected)
        ours = {agent: chosen[agent] for agent in against_bro.agents}
        equal(list(against_bro.step(ours)[0].values()), expected[:size])
        equal(against_bro.last_actions()[0], played)
        for env in (turns, turns_against_bro):
            for _ in env.agents:
                env.step(chosen[env.agent_selection])
            assert env.rewards["home_0"] == rewards["home_0"]
            assert env.infos["home_0"]["goals_for"] == game.score[tick + 1, 0]
        equal(team.step(played[:size])[0], expected[:size].ravel())
        assert one.step(played[0])[1] == rewards["home_0"]
        equal(one.state(), parallel.state())
        equal(vector.step(np.tile(played[:size], (2, 1)))[0][1], expected[:size].ravel())
        equal(batch.step(np.tile(played, (101, 1)))[0][100], expected)
        equal(sb3.step(np.tile(played[:size], 2))[0][size:], expected[:size])
    for env in (turns, turns_against_bro):
        for _ in env.agents:
            env.step(actions[-1, game.options.players.index(env.agent_selection)])
        equal(env.state().reshape(-1, 5)[:-1, :4], game.players[-1])


def test_play_depends_on_no_thread_count_and_no_number_of_games():
    series = {"team_size": 3, "max_cycles": 700, "seed": 4}
    one, three = (soccer.play("chaser", games=61, threads=threads, **series) for threads in (1, 3))

    assert same_games(one, three)
    equal(soccer.play("chaser", games=5, **series).home_goals, one.home_goals[:5])
    assert not set(one.seeds) & set(soccer.play("idle", games=61, **series | {"seed": 5}).seeds)


def test_a_policy_plays_alike_compiled_and_through_predict():
    series = {"team_size": (3, 2), "games": 5, "max_cycles": 600}

    visiting = soccer.play(Visiting(soccer.Chaser()), Visiting(soccer.Chaser()), **series)

    assert same_games(visiting, soccer.play("chaser", "chaser", **series))


def scatter(env, seed=None):
    env.reset(seed=seed)
    return env.state()


def test_unseeded_matches_and_copies_all_differ():
    batch = soccer.BatchEnv(50, scenario="random_starts")
    twin = pickle.loads(pickle.dumps(batch))

    states = np.vstack([scatter(batch), scatter(twin), scatter(batch)])

    assert len(np.unique(states, axis=0)) == 150


def test_a_seed_gives_one_game_whatever_came_before():
    env = soccer.parallel_env(scenario="random_starts", opponent="bro")
    first = [scatter(env, 7), scatter(env)]
    for _ in range(30):
        env.step({"home_0": 0})

    equal([scatter(env, 7), scatter(env)], first)


def test_a_snapshot_restores_across_goals_and_full_time():
    env = soccer.parallel_env(opponent="chaser", max_cycles=900)
    first, _ = env.reset(seed=0)
    saved = env.snapshot()

    def finish():
        while env.agents:
            info = env.step({"home_0": 1})[4]
        return info["home_0"]["goals_against"], env.state().tolist()

    ending = finish()
    equal(env.restore(saved)["home_0"], first["home_0"])
    assert finish() == ending
    assert ending[0] > 0
