"""What the compiled game counts, against scripted positions and against replays."""

import numpy as np
import pytest
from support import FORWARD, SHOOT, TO_BALL, VARIANTS, Visiting, same_games

import indoor_soccer_env as soccer
from indoor_soccer_env.core.arena import Arena
from indoor_soccer_env.core.statistics import new_tallies, statistics_of


class Always:
    def __init__(self, action):
        self.action = action

    def predict(self, observation, state=None, episode_start=None, deterministic=False):
        return np.full(len(observation), self.action), None


def counted(players, ball, ticks=10, action=SHOOT):
    """Let home shoot whenever it can, without noise, while away stands."""
    sizes = [sum(name.startswith(side) for name in players) for side in ("home", "away")]
    options = soccer.Indoor.of(team_size=sizes, max_cycles=ticks, rules=soccer.Rules(shot_noise=0))
    arena = Arena(options, 1, (Always(action), Always(TO_BALL)))
    arena.reset(0, placement=options.placement({"players": players, "ball": ball}))
    arena.tallies = new_tallies(1)
    arena.play()
    found = statistics_of(arena.tallies, options.team_size, ticks)
    return {name: values[0] for name, values in found.items()}


# A shot rolls 0.12 + 0.115 + ... + 0.005 = 1.5.
@pytest.mark.parametrize(
    ("x", "y", "on_target"), [(0.52, 0.19, 1), (0.48, 0.0, 0), (1.0, 0.21, 0), (-1.0, 0.0, 0)]
)
def test_a_shot_is_on_target_if_it_would_roll_in(x, y, on_target):
    found = counted({"home_0": (x, y), "away_0": (0, 0.9)}, (x, y), ticks=4)

    assert (found["home_shots"], found["home_shots_on_target"]) == (1, on_target)
    assert (found["home_possession"], found["home_territory"]) == (1, x > 0)


@pytest.mark.parametrize(("taker", "passes", "turnovers"), [("home_1", 1, 0), ("away_1", 0, 1)])
def test_the_next_player_on_the_ball_makes_a_pass_or_a_turnover(taker, passes, turnovers):
    found = counted({"home_0": (-1, 0), taker: (-1 + 0.235, 0), "away_0": (0, 0.9)}, (-1, 0))

    assert (found["home_passes"], found["home_turnovers"]) == (passes, turnovers)
    assert found["away_possession"] == pytest.approx(0.8 * turnovers)  # It arrives in two ticks.


def test_a_bump_between_teammates_is_no_pass():
    players = {"home_0": (0, 0), "home_1": (0.04, 0, np.pi), "away_0": (0, 0.9)}

    found = counted(players, "home_0", ticks=30, action=FORWARD)

    assert (found["home_passes"], found["home_turnovers"], found["home_possession"]) == (0, 0, 1)


@pytest.mark.parametrize(
    ("action", "ticks", "share"), [(TO_BALL, 72, 0), (TO_BALL, 200, 192 / 200), (FORWARD, 160, 0)]
)
def test_play_stands_still_once_the_ball_has_stayed_for_80_ticks(action, ticks, share):
    # The first look, at tick 8, finds the spot. Carried, the ball takes 175 ticks to the goal.
    found = counted({"home_0": (-1.5, 0), "away_0": (0, 0.9)}, "home_0", ticks, action)

    assert found["standstill"] == pytest.approx(share)


@pytest.mark.parametrize("variant", ["default", "11v11", "together", "drill_3v1"])
def test_statistics_leave_the_game_alone_and_agree_with_its_replay(variant):
    options = VARIANTS[variant] | {"max_cycles": 601}
    sides = soccer.Graded("chaser", 0.2), "bro"

    results = soccer.play(*sides, games=20, statistics=True, threads=2, **options)

    assert same_games(results, soccer.play(*sides, games=20, **options))
    game = soccer.record(*sides, game_seed=results.seeds[17], **options)
    runs = game.actions[:, : game.options.team_size[0]] == FORWARD
    found = results.to_frame().iloc[17]
    assert results.goal_times[17] == tuple([t for t, by in game.goals if by == s] for s in (0, 1))
    assert found["home_running"] == pytest.approx(runs.mean())
    assert found["home_least_running"] == pytest.approx(runs.mean(axis=0).min())
    assert found["home_late_running"] == pytest.approx(
        runs[300:].sum(axis=0).mean() / max(1, len(game) - 300)
    )
    assert found["away_territory"] == pytest.approx(np.mean(game.ball[1:, 0] < 0))


def test_a_python_policy_gets_the_same_statistics():
    series = {"team_size": 2, "games": 3, "max_cycles": 400, "statistics": True}

    visiting = soccer.play(Visiting(soccer.Chaser()), **series).to_frame()

    assert visiting.equals(soccer.play("chaser", **series).to_frame())


def test_a_subclass_with_its_own_predict_is_obeyed():
    class Frozen(soccer.Chaser):
        predict = Always(TO_BALL).predict

    assert soccer.play(Frozen(), "idle", games=1, max_cycles=400).home_goals[0] == 0
