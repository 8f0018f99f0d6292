"""The rules that version 1 adds, and the ways back to the paper's game."""

import gymnasium
import numpy as np
import pettingzoo
import pytest
from pytest import approx  # noqa: PT013
from support import FORWARD, TO_BALL, TO_GOAL, ball, command, player, position, step

import indoor_soccer_env as soccer
from indoor_soccer_agents import load
from indoor_soccer_env.indoor.rules import kick_off_spots


def starts(**options):
    """Return (episodes, players and then the ball, 5) at the start of many episodes."""
    batch = soccer.BatchEnv(2000, **options)
    batch.reset(seed=0)
    return batch.state().reshape(2000, -1, 5)


@pytest.mark.parametrize("size", [1, 2, 11])
def test_a_kick_off_varies_and_is_the_same_for_both_sides(size):
    home, away, balls = np.split(starts(team_size=size)[..., :2], [size, 2 * size], 1)

    moves = home - kick_off_spots(soccer.Rules(), (size, 0))
    assert abs(moves).max() <= 0.25 + 1e-6
    assert moves[..., 1].std() == approx(0.25 / 3**0.5, rel=0.05)
    np.testing.assert_array_equal(home * (-1, 1), away)
    assert (balls[..., 0] == 0).all()
    assert balls[..., 1].std() == approx(0.975 / 3**0.5, rel=0.05)


def test_nobody_starts_off_the_field_or_on_another_player():
    spots = starts(team_size=11, rules=soccer.Rules(start_spread=3, collision_distance=0.15))
    spots = spots[:, :-1, :2]

    gaps = np.linalg.norm(spots[:, :, None] - spots[:, None], axis=-1) + np.eye(22)
    assert gaps.min() >= 0.15 - 1e-6
    assert abs(spots).max((0, 1)) == approx((1.975, 0.975))


def test_a_drill_varies_and_the_holder_keeps_the_ball():
    state = starts(scenario="3v1")

    assert state[:, :4, :2].std(0) == approx(0.25 / 3**0.5, rel=0.06)
    np.testing.assert_array_equal(state[:, 0, :2], state[:, -1, :2])


def test_one_blocked_move_in_eight_goes_through():
    batch = soccer.BatchEnv(4000)
    batch.reset(seed=0, options={"players": {"home_0": (0, 0.5), "away_0": (0.04, 0.5)}})

    batch.step(np.tile([FORWARD, TO_GOAL], (4000, 1)))

    assert (batch.state()[:, 0] > 0).mean() == approx(1 / 8, abs=0.02)


def test_a_ball_won_in_a_collision_is_safe_for_three_ticks():
    rules = soccer.Rules(squeeze_chance=0)
    env = position({"home_0": (0, 0), "away_0": (0.04, 0)}, "away_0", rules=rules)

    has_ball = [step(env, home_0=FORWARD) and player(env, "home_0")[4] for _ in range(7)]

    assert has_ball == [1, 1, 1, 0, 0, 0, 1]


@pytest.mark.parametrize(
    ("spot", "start"),
    [((-1, 0.3), "home_0"), ((1.975, 0.975), (2.0, 1.0))],
    ids=["held", "out of reach in a corner"],
)
def test_a_stalled_ball_is_dropped_on_the_halfway_line(spot, start):
    env = position({"home_0": spot}, start)

    lines = [step(env) and ball(env)[0] == 0 for _ in range(410)]

    assert lines.index(True) == 400
    assert not player(env, "home_0")[4]


def test_a_ball_with_nobody_at_it_stays():
    env = position({}, (1.0, 0.5))

    for _ in range(500):
        step(env, home_0=TO_BALL)

    assert ball(env)[:2] == approx((1.0, 0.5))


@pytest.mark.parametrize(("away", "size"), [("chaser", 3), ("idle", 11)])
def test_chasers_jam_in_the_papers_game_and_not_in_this_one(away, size):
    def standstill(rules):
        games = soccer.play("chaser", away, team_size=size, rules=rules, statistics=True)
        return games.statistics["standstill"].mean()

    assert standstill(soccer.PAPER_RULES) > 0.1
    assert standstill(soccer.Rules()) < 0.02


@pytest.mark.parametrize(("size", "paper"), [(1, 71.5), (11, 108.6)])
def test_with_fixed_kick_offs_bro_still_scores_as_in_the_paper(size, paper):
    games = soccer.play(
        "bro", "idle", team_size=size, games=200, rules=soccer.Rules(start_spread=0)
    )

    assert games.per_20_games[0] == approx(paper, abs=12)  # The least noise of a sum of 20 games


@pytest.mark.filterwarnings("ignore:.*out of date")
@pytest.mark.parametrize(
    "make",
    [
        lambda **given: gymnasium.make("IndoorSoccer-v0", **given),
        lambda **given: gymnasium.make_vec("IndoorSoccerTeam-v0", 2, **given),
        lambda **given: pettingzoo.make("parallel", "IndoorSoccer-v0", **given),
        lambda **given: pettingzoo.make("aec", "IndoorSoccer-v0", **given),
    ],
)
def test_the_names_of_version_0_give_the_papers_rules_with_any_constants(make):
    plain, noisy = make().unwrapped, make(rules=soccer.Rules(shot_noise=9)).unwrapped

    assert (plain.options.rules, plain.metadata["name"]) == (soccer.PAPER_RULES, "IndoorSoccer-v0")
    assert noisy.options.rules == soccer.PAPER_RULES._replace(shot_noise=9)
    with pytest.raises(ValueError, match=r"version 0 has no rules\.guard_ticks"):
        make(rules=soccer.Rules(guard_ticks=9))


def test_a_checkpoint_of_release_0_1_0_resumes_by_its_own_command(tmp_path):
    words, old = ("train", "tdq", "--max-cycles", 300), ("--game", "indoor-v0")
    command(*words, *old, "--games", 9, "--out", whole := tmp_path / "whole.npz")
    command(*words, *old, "--games", 4, "--out", path := tmp_path / "part.npz")
    part = load(path)
    part.command = part.command.replace(" --game indoor-v0", "")
    part.save(path)

    command(*words, "--games", 9, "--out", path, "--resume")

    np.testing.assert_array_equal(load(path).weights, load(whole).weights)
    assert load(path).command == load(whole).command
