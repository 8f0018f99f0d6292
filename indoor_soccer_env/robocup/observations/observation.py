"""Every player's inputs, in a frame in which its own team attacks +x."""

from indoor_soccer_env.jit import Array, kernel, routine
from indoor_soccer_env.kernels.lanes import LANES, load, store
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
def _aims(game: MatchState, side: int, number: int, out: Array) -> None:
    """Write the distance and direction of the ball and the goal, which are worked out as a pair."""
    me, ball = game.players[number], game.match
    x, y = ball.ball_x - me.player_x, ball.ball_y - me.player_y
    goal_x, goal_y = forwards(side) * p.HALF_LENGTH - me.player_x, 0.0 - me.player_y
    angles = wrap(direction_of(x, y) - me.body), wrap(direction_of(goal_x, goal_y) - me.body)
    out[0], out[1], out[2], out[3] = length(x, y), angles[0], length(goal_x, goal_y), angles[1]


@kernel
def _divide(out: Array, row: int, start: int, stop: int, scale: Array) -> None:
    """Scale part of a row in whole vectors. The last overlaps another, so it is read first."""
    end = stop - LANES
    last = load(out, row, end) / load(scale, 0, end)
    for column in range(start, end, LANES):
        store(out, row, column, load(out, row, column) / load(scale, 0, column))
    store(out, row, end, last)


@kernel
def _copy_state(out: Array, row: int, state_end: int) -> None:
    """Copy the ball and the players from the row before, which is a teammate's."""
    shared, copy = out[row - 1, at.STATE_BALL : state_end], out[row, at.STATE_BALL :]
    for entry in range(len(shared)):
        copy[entry] = shared[entry]


@kernel
def _own_view_of_state(game: MatchState, side: int, number: int, row: Array) -> None:
    match, is_goalie = game.match, game.players[number].is_goalie
    row[at.TOOK_RESTART] = match.taker == number
    row[at.BACK_PASS] = is_goalie and is_back_pass(game.setup, match, number)
    _aims(game, side, number, row[at.AIMS :])


@routine
def observe(game: MatchState, first: int, coding: int, scale: Array, out: Array) -> None:
    """Fill each row of ``out`` with a player's inputs, from player ``first`` on."""
    for place in range(len(out)):
        number, row = first + place, out[place]
        side = side_of(game.setup, number)
        _own_inputs(game, side, number, row)
        if at.has_status(row, game.setup.total):
            _status_inputs(game, number, row)
        if coding & at.VISION:
            see(game, number, row[: len(row) - at.STATUS])
            hear(game, number, row)
        else:
            _own_view_of_state(game, side, number, row)
            if place == 0 or number == game.setup.home:
                write_state(game, side, row[at.STATE_BALL :])
    state_end, width = at.STATE_PLAYERS + at.PLAYER_STATE * game.setup.total, out.shape[1]
    for place in range(len(out)):
        if coding & at.VISION or place == 0 or first + place == game.setup.home:
            if coding & at.SCALED:
                _divide(out, place, 0, width, scale)
            continue
        if coding & at.SCALED:  # What it shares with its teammates is scaled only once.
            _divide(out, place, 0, at.STATE_BALL, scale)
            _divide(out, place, state_end, width, scale)
        _copy_state(out, place, state_end)
