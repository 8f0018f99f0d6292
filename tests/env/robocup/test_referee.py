"""Set up a position, play, and check the referee's decision against the server's rules."""

import numpy as np
import pytest

from indoor_soccer_env import robocup
from indoor_soccer_env.robocup import Command, Mode

FAR = {"home_0": (-50, 0), "home_1": (-20, 20), "home_2": (-20, -20)}
FAR |= {"away_0": (50, 30), "away_1": (20, 30), "away_2": (30, 30)}


def kick(power, direction=0):
    return {"kind": Command.KICK, "power": power, "direction": direction}


DASH, CATCH = {"kind": Command.DASH, "power": 100}, {"kind": Command.CATCH}


class Position:
    """A noise-free 3v3 match in open play, in which everyone faces +x."""

    def __init__(self, ball, velocity=(0, 0), mode=Mode.PLAY_ON, options=None, **spots):
        self.env = robocup.parallel_env(team_size=3, noise=False, **options or {})
        self.env.reset(seed=0)
        batch = self.env.arena.arrays
        self.match, self.players = (
            batch["matches"][0],
            dict(zip(FAR, batch["players"][0], strict=True)),
        )
        self.match.mode = mode
        self.match.ball_x, self.match.ball_y = self.match.anchor_x, self.match.anchor_y = ball
        self.match.ball_vx, self.match.ball_vy = velocity
        for name, player in self.players.items():
            player.player_x, player.player_y, player.body = *(FAR | spots)[name], 0

    def step(self, times=1, **actions):
        for _ in range(times):
            result = self.env.step({name: {"kind": Command.NONE} for name in FAR} | actions)
        return result

    def until_whistle(self):
        for _ in range(120):
            if self.match.mode == Mode.PLAY_ON:
                self.step()
        return self.call

    @property
    def call(self):
        spot = round(self.match.ball_x, 3), round(self.match.ball_y, 3)
        return Mode(self.match.mode), ("home", "away")[self.match.side], spot

    def gap(self, name):
        player = self.players[name]
        return np.hypot(player.player_x - self.match.ball_x, player.player_y - self.match.ball_y)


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


def test_away_kicks_off_the_second_half_with_everyone_fresh():
    game = Position((5, 5), options={"max_cycles": 100})

    game.step(49, home_1=DASH)
    assert game.players["home_1"].stamina == 8000 - 49 * 55
    game.step()

    assert game.call == (Mode.KICK_OFF, "away", (0, 0))
    assert game.players["home_1"].stamina == 8000
