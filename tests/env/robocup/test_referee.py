"""Set up a position, play, and check the referee's decision against the server's rules."""

import numpy as np
import pytest
from positions import CATCH, DASH, Position, kick, move

from indoor_soccer_env import robocup
from indoor_soccer_env.robocup import Command, Mode, Pause


@pytest.mark.parametrize(("sign", "kicks_off"), [(1, "away"), (-1, "home")])
def test_a_goal_pays_both_sides_and_the_other_kicks_off(sign, kicks_off):
    game = Position((52 * sign, 5), (sign, 0))

    _, rewards, _, _, infos = game.step()

    assert (rewards["home_2"], rewards["away_0"]) == (sign, -sign)
    assert infos["away_1"] == {"goals_for": sign < 0, "goals_against": sign > 0}
    assert game.call == (Mode.KICK_OFF, kicks_off, (0, 0))


def test_a_goal_goes_by_where_the_ball_crossed_the_line():
    # It crosses x = 52.585 at y = 6.39, and ends at y = 8.
    game = Position((52, 6), (3, 2), options={"end_on_goal": True})

    _, rewards, terminated, _, _ = game.step()

    assert (rewards["home_0"], terminated["home_0"]) == (1, True)


@pytest.mark.parametrize(
    ("kicker", "call"),
    [
        ("home_1", (Mode.GOAL_KICK, "away", (47, -9.16))),
        ("away_1", (Mode.CORNER_KICK, "home", (51.5, -33))),
    ],
)
def test_the_last_touch_decides_between_goal_kick_and_corner(kicker, call):
    game = Position((50, -20), **{kicker: (49.5, -20)})

    game.step(**{kicker: kick(100)})

    assert game.until_whistle() == call


def test_a_kick_in_goes_to_the_other_side_and_clears_opponents():
    game = Position((10, 33), home_1=(9.5, 33))

    game.step(home_1=kick(100, 90))

    assert game.call == (Mode.KICK_IN, "away", (10, 34))
    assert game.gap("home_1") == pytest.approx(9.45, abs=1e-4)


@pytest.mark.parametrize(
    ("receiver", "mode", "is_offside"),
    [(31, Mode.PLAY_ON, True), (29.9, Mode.PLAY_ON, False), (31, Mode.KICK_IN, False)],
    ids=["beyond", "level", "from a kick-in"],
)
def test_offside_is_judged_at_the_pass(receiver, mode, is_offside):
    game = Position((20, 0), mode=mode, home_1=(19.5, 0), home_2=(receiver, 0.7))

    game.step(home_1=kick(60))
    while game.gap("home_2") > 1:
        game.step()
    assert game.match.mode == Mode.PLAY_ON  # Being near is no offence.
    game.step(home_2=kick(10))

    # The second-last opponent stands at x = 30.
    assert (game.call == (Mode.FREE_KICK, "away", (30, 0.7))) == is_offside


@pytest.mark.parametrize("dashes", [False, True])
def test_the_taker_may_touch_again_only_without_a_dash(dashes):
    game = Position((0, 0), mode=Mode.FREE_KICK, home_1=(-0.5, 0))

    game.step(home_1=kick(5))
    game.step(home_1=DASH | {"power": 5} if dashes else {"kind": Command.NONE})
    game.step(home_1=kick(5))

    assert game.call[:2] == ((Mode.FREE_KICK, "away") if dashes else (Mode.PLAY_ON, "home"))


def test_an_indirect_free_kick_cannot_score():
    game = Position((47, 0), mode=Mode.INDIRECT_FREE_KICK, home_1=(46.5, 0))

    game.step(home_1=kick(100))

    assert game.until_whistle()[:2] == (Mode.GOAL_KICK, "away")


def test_a_caught_ball_follows_the_goalie():
    game = Position((-49, 0), (-2, 0))

    game.step(home_0=CATCH)
    assert game.call == (Mode.GOALIE_HOLDS, "home", (-49, 0))
    game.step(home_0=DASH)

    assert game.call[2] == (-48.4, 0)


def test_only_a_goalie_catches_and_only_in_its_area():
    outside, fielder = Position((-30, 0), home_0=(-31, 0)), Position((-45, 0), home_1=(-46, 0))

    outside.step(home_0=CATCH)
    fielder.step(home_1=CATCH)

    assert outside.call == (Mode.FREE_KICK, "away", (-30, 0))
    assert fielder.match.mode == Mode.PLAY_ON


def test_catching_a_back_pass_gives_an_indirect_free_kick():
    game = Position((-48.5, 0), home_1=(-48, 0))

    observations = game.step(home_1=kick(20, 180))[0]
    game.step(home_0=CATCH)

    assert observations["home_0"][game.env.input_names.index("back_pass")] == 1
    assert game.call == (Mode.INDIRECT_FREE_KICK, "away", (-47, 0))


def test_a_missed_catch_bars_the_next_four():
    game = Position((-49, 0))

    game.step(home_0=CATCH | {"direction": -90})
    game.step(4, home_0=CATCH)
    assert game.match.mode == Mode.PLAY_ON
    game.step(home_0=CATCH)

    assert game.match.mode == Mode.GOALIE_HOLDS


def test_a_tackle_bars_the_next_nine_commands():
    game = Position((0, 0))

    game.step(home_1={"kind": Command.TACKLE})
    game.step(9, home_1=DASH)
    assert game.players["home_1"].player_x == -20
    game.step(home_1=DASH)

    assert game.players["home_1"].player_x == pytest.approx(-19.4)


def test_a_goal_kick_lasts_until_the_ball_leaves_the_area():
    game = Position((-47, 9.16), mode=Mode.GOAL_KICK, home_1=(-47.5, 9.16), away_1=(-37, 0))

    game.step(home_1=kick(100))
    assert (game.match.mode, game.players["away_1"].player_x) == (Mode.GOAL_KICK, -35.7)
    game.step(4)

    assert game.match.mode == Mode.PLAY_ON


@pytest.mark.parametrize("mode", [Mode.PLAY_ON, Mode.FREE_KICK])
def test_a_ball_that_nobody_plays_is_dropped_after_100_cycles(mode):
    game = Position((40, 5), mode=mode, home_1=(39, 5))

    game.step(99)
    assert game.call == (mode, "home", (40, 5))
    game.step()

    assert game.call[::2] == (Mode.PLAY_ON, (36, 20.16))


def test_the_other_side_kicks_off_the_second_half_with_everyone_fresh():
    game = Position((5, 5), options={"max_cycles": 100})

    game.step(49, home_1=DASH)
    assert game.players["home_1"].stamina == 8000 - 49 * 55
    game.step()

    assert game.call == (Mode.KICK_OFF, "away", (0, 0))
    assert game.players["home_1"].stamina == 8000


@pytest.mark.parametrize(("sign", "goalie"), [(-1, "home_0"), (1, "away_0")])
def test_after_both_sides_kick_at_once_no_catch_is_a_back_pass(sign, goalie):
    spots = {goalie: (sign * 46.15, 0, 90 + 90 * sign)}
    game = Position((sign * 45, 0), home_1=(sign * 45, 0.7), away_1=(sign * 45, -0.7), **spots)

    game.step(home_1=kick(1), away_1=kick(1))
    game.step(**{goalie: CATCH})

    assert game.match.mode == Mode.GOALIE_HOLDS


def test_defenders_may_stand_on_their_goal_line_at_an_indirect_free_kick():
    game = Position((47, 0), mode=Mode.INDIRECT_FREE_KICK, away_0=(52.5, 0), away_1=(51, 2))

    game.step()

    assert [game.spot("away_0"), game.spot("away_1")] == [(52.5, 0), (52.5, 2.75)]


def test_a_cleared_player_slides_along_the_limit():
    game = Position((0, 34), mode=Mode.KICK_IN, away_1=(1, 38))

    game.step()

    assert game.spot("away_1") == (round(np.sqrt(9.45**2 - 5**2), 3), 39)


def test_a_goal_kick_rebounds_from_a_teammate():
    game = Position((-47, 9.16), mode=Mode.GOAL_KICK, home_0=(-47.5, 9.16), home_1=(-44.3, 9.16))

    game.step(home_0=kick(100))

    assert game.match.ball_vx == pytest.approx(-0.1 * 0.94 * 2.7 * (1 - 0.115 / 0.7 / 4))


def test_a_goal_kick_is_taken_again_if_an_opponent_plays_it():
    game = Position((-36.5, -5), mode=Mode.GOAL_KICK, away_1=(-35.7, -5))

    game.step(away_1=kick(50))

    assert game.call == (Mode.GOAL_KICK, "home", (-47, -9.16))


@pytest.mark.parametrize(("heading", "mode"), [(0, Mode.PLAY_ON), (180, Mode.FREE_KICK)])
def test_a_missed_tackle_is_offside_only_if_the_ball_is_ahead(heading, mode):
    game = Position((33, 0), home_1=(32.5, 0), home_2=(35.3, 0, heading))

    game.step(home_1=kick(1))
    game.step(home_2={"kind": Command.TACKLE})

    assert game.match.mode == mode


def test_a_rule_can_be_switched_off():
    options = {"rules": {"back_passes": False}}
    game = Position((-48.5, 0), options=options, home_1=(-48, 0))

    game.step(home_1=kick(20, 180))
    game.step(home_0=CATCH)

    assert game.match.mode == Mode.GOALIE_HOLDS


STOPPAGES, FOUL = {"stoppages": True}, {"kind": Command.FOUL}


def test_the_clock_stands_for_51_cycles_after_a_goal_and_players_move_to_their_places():
    game = Position((52, 5), (1, 0), options=STOPPAGES, home_2=(30, -20))

    game.step()
    game.step(away_1=move(-5, 7), home_1=kick(100))
    game.step(49)
    assert (game.match.pause, game.match.clock, game.match.ball_x) == (Pause.GOAL, 1, 53)
    game.step()

    assert (game.match.pause, game.match.clock, game.call) == (
        0,
        2,
        (Mode.KICK_OFF, "away", (0, 0)),
    )
    assert [game.spot("away_1"), game.spot("home_2")] == [(5, -7), (-0.3, -20)]


def test_a_skipped_stoppage_is_one_that_everybody_idles_through():
    games = [Position((-30, 0), options=one, home_0=(-31, 0)) for one in (None, STOPPAGES)]
    for game, idle in zip(games, (0, 30), strict=True):
        game.step(20, away_1=DASH)
        game.step(home_0=CATCH, away_1=DASH)
        game.step(idle)

    assert games[0].call == games[1].call == (Mode.FREE_KICK, "away", (-30, 0))
    assert games[0].env.state().tolist() == games[1].env.state().tolist()
    assert games[0].players["away_1"].stamina == 8000


def test_without_stoppages_a_team_may_move_in_the_first_cycle_of_a_kick_off():
    game = Position((52, 5), (1, 0))

    game.step(home_1=move(-20, 3))
    game.step(home_2=move(-20, 3))
    game.step(home_2=move(-30, 9))

    assert [game.spot("home_1"), game.spot("home_2")] == [(-10, 0), (-20, 3)]


def test_a_goalie_moves_twice_with_the_ball_and_must_stay_in_its_area():
    game, strayed = Position((-49, 0)), Position((-49, 0))

    for one in (game, strayed):
        one.step(home_0=CATCH)
    for y in (5, 10, 15):
        game.step(home_0=move(-40, y))
    strayed.step(home_0=move(-30, 0))

    assert game.call == (Mode.GOALIE_HOLDS, "home", (-39.615, 10))
    assert strayed.call == (Mode.FREE_KICK, "away", (-29.615, 0))


def runner_fouled(command, seed=0, **rules):
    """Let home_1 tackle from behind an opponent who has just dashed after the ball."""
    options = STOPPAGES | {"rules": rules}
    game = Position((11.2, 0), options=options, seed=seed, home_1=(10, 0), away_1=(10.7, 0))
    game.step(away_1=DASH | {"power": 1})
    game.step(home_1=command)
    return game


def test_the_referee_sees_half_of_the_fouls_and_books_those_from_behind():
    games = [runner_fouled(FOUL, seed) for seed in range(100)]
    called = [game for game in games if game.match.pause == Pause.FOUL_CHARGE]

    assert len(called) == pytest.approx(50, abs=15)  # The tackle succeeds 99.4% of the time.
    assert {(game.call, game.players["home_1"].cards) for game in called} == {
        ((Mode.FREE_KICK, "away", (10, 0)), 1)
    }


def test_a_fair_tackle_from_behind_is_a_foul_without_a_card():
    game = runner_fouled({"kind": Command.TACKLE}, foul_detect_probability=1)

    assert (game.match.pause, game.players["home_1"].cards) == (Pause.FOUL_CHARGE, 0)


def test_a_fouled_player_is_down_for_four_cycles_and_the_fouler_is_not():
    game = runner_fouled(FOUL, foul_detect_probability=0)
    turn = {"kind": Command.TURN, "direction": 10}

    game.step(5, home_1=turn, away_1=turn)

    bodies = [game.players[name].body for name in ("home_1", "away_1")]
    assert bodies == pytest.approx([50, 10], abs=0.1)


def test_a_red_card_sends_a_player_off_for_good():
    game = runner_fouled(FOUL, foul_detect_probability=1, red_card_probability=1)

    game.step(40, home_1=DASH)

    assert (game.spot("home_1"), game.inputs("home_1")["cards"]) == ((-6, -37), 2)


@pytest.mark.parametrize("stoppages", [False, True])
def test_a_coin_decides_the_kick_off(stoppages):
    batch = robocup.BatchEnv(2000, team_size=1, stoppages=stoppages)

    ours = batch.reset(seed=0)[0][:, 0, batch.input_names.index("our_restart")]

    assert ours.mean() == pytest.approx(0, abs=0.07)
