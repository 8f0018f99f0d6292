"""A side with no players. The kernels run as plain Python, which checks every index."""

import numpy as np
import pytest

from indoor_soccer_agents.robocup.perception.world import NEVER, OPPONENTS, WORLD, foresee, is_ours
from indoor_soccer_env.core.statistics import new_tallies
from indoor_soccer_env.robocup import PLAYER_TYPE, Mode
from indoor_soccer_env.robocup.model.settings import rules_of
from indoor_soccer_env.robocup.model.state import (
    CONTACT,
    MATCH,
    MATCH_COMMAND,
    PLAYER,
    SETUP,
    MatchState,
)
from indoor_soccer_env.robocup.observations.inputs import SAW, bounds
from indoor_soccer_env.robocup.observations.vision import see
from indoor_soccer_env.robocup.rules.cycle import play_cycle, start
from indoor_soccer_env.robocup.rules.restarts import award, open_play


@pytest.fixture(params=[0, 1], ids=["only home", "only away"])
def side(request):
    with np.errstate(over="ignore"):  # Random numbers wrap round.
        yield request.param


@pytest.fixture
def game(side):
    """Two players of one side, at the start of a match of 100 cycles."""
    setup, match = np.zeros(1, SETUP)[0], np.zeros(1, MATCH)[0]
    setup.home, setup.total, setup.max_cycles, setup.half_time = 0 if side else 2, 2, 100, 50
    game = MatchState(setup, rules_of(19)[0], match, np.zeros(2, PLAYER), np.zeros(3, CONTACT))
    start(game, np.zeros(0, PLAYER_TYPE), np.arange(2))
    return game


def played_to(game, x, y):
    open_play(game, 0.98 * x, 0.98 * y)
    game.match.toucher, game.match.ball_vx, game.match.ball_vy = 1, 0.02 * x, 0.02 * y
    return play_cycle(game, np.zeros(2, MATCH_COMMAND), new_tallies(1)[0])


def test_the_side_with_players_takes_every_kick_off(game, side):
    calls = [(game.match.mode, game.match.side)]
    for end in (1, -1):
        assert played_to(game, 53.0 * end, 0.0) == end
        calls.append((game.match.mode, game.match.side))
    game.match.clock = 49
    played_to(game, 10.0, 0.0)

    assert [*calls, (game.match.mode, game.match.side)] == [(Mode.KICK_OFF, side)] * 4


@pytest.mark.parametrize(
    ("out", "dropped"),
    # A goal kick would lie in the penalty area, so it goes to the area's corner.
    [((10, 35), (10, 34)), ((-53, 20), (-51.5, 33)), ((53, 20), (36, 20.16))],
    ids=["kick-in", "corner", "goal kick"],
)
def test_the_empty_sides_restart_is_a_drop_ball(game, side, out, dropped):
    sign, match, player = 1 - 2 * side, game.match, game.players[1]
    player.player_x, player.player_y = sign * dropped[0], dropped[1] - 1

    played_to(game, sign * out[0], out[1])

    assert match.mode == Mode.PLAY_ON
    assert (sign * match.ball_x, match.ball_y) == pytest.approx(dropped)
    assert np.hypot(player.player_x - match.ball_x, player.player_y - match.ball_y) > 9.15


def test_the_other_side_keeps_its_restarts(game, side):
    award(game, Mode.FREE_KICK, side, 5.0, 5.0)

    assert (game.match.mode, game.match.side) == (Mode.FREE_KICK, side)


def test_a_player_sees_its_teammate(game):
    names = list(bounds("vision", (2, 0)))
    see(game, 0, row := np.zeros(len(names), np.float32))

    assert row[SAW] == row[names.index("player_0_team")] == 1
    assert row[names.index("player_0_distance")] == pytest.approx(40, rel=0.05)


def test_without_opponents_the_first_of_them_never_arrives():
    world = np.zeros(1, WORLD)[0]
    world.team_size, world.x[1] = 2, -20.0  # The goalie is at the ball, but leaves it.

    foresee(world, -1)

    assert world.first_opponent >= OPPONENTS
    assert world.reach[world.first_opponent] == NEVER
    assert is_ours(world)
