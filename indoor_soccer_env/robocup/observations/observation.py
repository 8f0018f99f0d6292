"""Every player's inputs, in a frame in which its own team attacks +x."""

from indoor_soccer_env.jit import Array, as_int, kernel, routine
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.geometry import direction_of, length, wrap
from indoor_soccer_env.robocup.model.state import MatchState, forwards, team_of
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


@routine
def observe(game: MatchState, out: Array) -> None:
    """Write a row for each player."""
    for side in range(2):
        first, last = team_of(game.setup, side)
        shared = out[first, at.STATE_BALL :]
        if not game.setup.vision:
            write_state(game, side, shared)
        for number in range(first, last):
            row = out[number]
            _own_inputs(game, side, number, row)
            if game.setup.vision:
                see(game, number, row)
                continue
            _aim(game, number, game.match.ball_x, game.match.ball_y, row[at.OWN :])
            _aim(game, number, forwards(side) * p.HALF_LENGTH, 0.0, row[at.OWN + 2 :])
            copy = row[at.STATE_BALL :]
            for place in range(len(shared) * as_int(number > first)):
                copy[place] = shared[place]
