"""Every player's inputs, in a frame in which its own team attacks +x."""

from indoor_soccer_env.jit import Array, kernel, routine
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.geometry import direction_of, length, wrap
from indoor_soccer_env.robocup.model.state import MatchState, forwards, side_of, team_of
from indoor_soccer_env.robocup.observations import inputs as at
from indoor_soccer_env.robocup.observations.vision import see
from indoor_soccer_env.robocup.rules.referee import is_back_pass


@kernel
def _own_inputs(game: MatchState, side: int, number: int, out: Array) -> None:
    setup, match, me, own = game.setup, game.match, game.players[number], at.own_of(out)
    (first, last), stopped = team_of(setup, side), match.mode != p.PLAY_ON
    own.clock, own.mode = min(1.0, match.tick / setup.max_cycles), match.mode
    own.our_restart = stopped * (1 if match.side == side else -1)
    own.restart_time, own.server = stopped * match.mode_time, setup.server
    own.team_size, own.opponents = last - first, setup.total - last + first
    own.stamina, own.effort, own.recovery = me.stamina, me.effort, me.recovery
    own.capacity, own.neck, own["view"] = me.capacity, me.neck, me.view_width
    own.tackle_ban, own.catch_ban = max(0, me.tackle_ban - 1), max(0, me.catch_ban - 1)
    own.number, own.took_restart = number - first, match.taker == number
    own.back_pass = number == first and is_back_pass(setup, match, first)


@kernel
def write_state(game: MatchState, side: int, out: Array) -> None:
    """Write the ball, then a side's players and then the other side's."""
    ball, sign, first = game.match, forwards(side), team_of(game.setup, side)[0]
    out[0], out[1] = sign * ball.ball_x, sign * ball.ball_y
    out[2], out[3] = sign * ball.ball_vx, sign * ball.ball_vy
    for number, player in enumerate(game.players):
        row = out[4 + 5 * (number - first + game.setup.total * (number < first)) :]
        row[0], row[1] = sign * player.player_x, sign * player.player_y
        row[2], row[3] = sign * player.player_vx, sign * player.player_vy
        row[4] = wrap(player.body + 180.0 * side)


@kernel
def _aim(game: MatchState, number: int, x: float, y: float, out: Array) -> None:
    me = game.players[number]
    x, y = x - me.player_x, y - me.player_y
    out[0], out[1] = length(x, y), wrap(direction_of(x, y) - me.body)


@kernel
def _divide(row: Array, scale: Array) -> None:
    for place in range(len(row)):
        row[place] /= scale[place]


@routine
def observe(game: MatchState, first: int, coding: int, scale: Array, out: Array) -> None:
    """Fill each row of ``out`` with a player's inputs, from player ``first`` on."""
    for place in range(len(out)):
        number, row, own = first + place, out[place], out.shape[1]
        side = side_of(game.setup, number)
        _own_inputs(game, side, number, row)
        if coding & at.VISION:
            see(game, number, row)
        else:
            _aim(game, number, game.match.ball_x, game.match.ball_y, row[at.OWN :])
            _aim(game, number, forwards(side) * p.HALF_LENGTH, 0.0, row[at.OWN + 2 :])
            if place == 0 or number == game.setup.home:
                write_state(game, side, row[at.STATE_BALL :])
            else:  # Teammates share the rest, which is already scaled.
                own, shared, copy = (
                    at.STATE_BALL,
                    out[place - 1, at.STATE_BALL :],
                    row[at.STATE_BALL :],
                )
                for entry in range(len(shared)):
                    copy[entry] = shared[entry]
        if coding & at.SCALED:
            _divide(row[:own], scale)
