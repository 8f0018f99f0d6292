"""Every player's inputs, in a frame in which its own team attacks +x."""

from indoor_soccer_env.jit import Array, kernel, routine
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.geometry import direction_of, length, wrap
from indoor_soccer_env.robocup.model.state import MatchState, forwards, side_of, team_of
from indoor_soccer_env.robocup.observations import inputs as at
from indoor_soccer_env.robocup.observations.hearing import hear
from indoor_soccer_env.robocup.observations.vision import see
from indoor_soccer_env.robocup.rules.touches import is_back_pass


@kernel
def _own_inputs(game: MatchState, side: int, number: int, out: Array) -> None:
    setup, match, me, own = game.setup, game.match, game.players[number], at.own_of(out)
    (first, last), stopped = team_of(setup, side), match.mode != p.PLAY_ON
    own.clock, own.mode = min(1.0, match.clock / setup.max_cycles), match.mode
    own.our_restart = stopped * (1 if match.side == side else -1)
    own.restart_time, own.server = (
        stopped * min(match.mode_time, p.DROP_BALL_TIME),
        game.rules.server,
    )
    own.team_size, own.opponents = last - first, setup.total - last + first
    own.stamina, own.effort, own.recovery = me.stamina, me.effort, me.recovery
    own.capacity, own.neck, own["view"] = max(0.0, me.capacity), me.neck, me.view_width
    own.tackle_ban, own.catch_ban = max(0, me.tackle_ban - 1), max(0, me.catch_ban - 1)
    own.number = number - first


@kernel
def _status_inputs(game: MatchState, number: int, out: Array) -> None:
    me, status = game.players[number], at.status_of(out)
    status.pause, status.foul_ban, status.cards = (
        game.match.pause,
        max(0, me.foul_ban - 1),
        me.cards,
    )
    status.player_decay, status.inertia_moment = me.player_decay, me.inertia_moment
    status.dash_power_rate, status.kickable_margin = me.dash_power_rate, me.kickable_margin
    status.effort_max, status.stamina_inc_max = me.effort_max, me.stamina_inc_max
    status.catchable_area_l_stretch = me.catchable_area_l_stretch


@kernel
def write_state(game: MatchState, side: int, out: Array) -> None:
    """Write the ball, then a side's players and then the other side's."""
    ball, sign, first = game.match, forwards(side), team_of(game.setup, side)[0]
    out[0], out[1] = sign * ball.ball_x, sign * ball.ball_y
    out[2], out[3] = sign * ball.ball_vx, sign * ball.ball_vy
    for number, player in enumerate(game.players):
        row = out[4 + at.PLAYER_STATE * (number - first + game.setup.total * (number < first)) :]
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


@kernel
def _own_view_of_state(game: MatchState, side: int, number: int, row: Array) -> None:
    match, is_goalie = game.match, game.players[number].is_goalie
    row[at.TOOK_RESTART] = match.taker == number
    row[at.BACK_PASS] = is_goalie and is_back_pass(game.setup, match, number)
    _aim(game, number, match.ball_x, match.ball_y, row[at.BALL_AIM :])
    _aim(game, number, forwards(side) * p.HALF_LENGTH, 0.0, row[at.GOAL_AIM :])


@routine
def observe(game: MatchState, first: int, coding: int, scale: Array, out: Array) -> None:
    """Fill each row of ``out`` with a player's inputs, from player ``first`` on."""
    state_end = at.STATE_PLAYERS + at.PLAYER_STATE * game.setup.total
    for place in range(len(out)):
        number, row, is_shared = first + place, out[place], False
        side = side_of(game.setup, number)
        _own_inputs(game, side, number, row)
        if at.has_status(row, game.setup.total):
            _status_inputs(game, number, row)
        if coding & at.VISION:
            see(game, number, row[: len(row) - at.STATUS])
            hear(game, number, row)
        else:
            _own_view_of_state(game, side, number, row)
            is_shared = place > 0 and number != game.setup.home
            if is_shared:  # A teammate's row has the rest, and has it scaled.
                shared, copy = out[place - 1, at.STATE_BALL : state_end], row[at.STATE_BALL :]
                for entry in range(len(shared)):
                    copy[entry] = shared[entry]
            else:
                write_state(game, side, row[at.STATE_BALL :])
        if coding & at.SCALED and is_shared:
            _divide(row[: at.STATE_BALL], scale)
            _divide(row[state_end:], scale[state_end:])
        elif coding & at.SCALED:
            _divide(row, scale)
