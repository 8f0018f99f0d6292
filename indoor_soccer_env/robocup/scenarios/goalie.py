"""The goalie drill: one attacker, who runs at the goal with the ball and shoots once."""

from indoor_soccer_env.jit import kernel, routine
from indoor_soccer_env.kernels.records import Record
from indoor_soccer_env.robocup.aiming import bearing, kick_at, order, turn_by
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.commands import between, stance_of
from indoor_soccer_env.robocup.model.geometry import length, unit
from indoor_soccer_env.robocup.model.state import START_SLOTS, Match, MatchState, Order
from indoor_soccer_env.robocup.rules.restarts import open_play

CYCLES = 150
_AFTER_SHOT, _LINE = 30, -p.HALF_LENGTH


class Plan(Record):
    """What the attacker has set out to do."""

    via_y: float  # Where it heads
    range: float  # How near it shoots, and at what
    aim_y: float
    shot_at: int  # The cycle after it did, or 0


@kernel
def _between(game: MatchState, slot: int, low: float, high: float) -> float:
    return between(game.match.stream, START_SLOTS + slot, low, high)


@kernel
def line_up(game: MatchState, plan: Plan) -> None:
    """Place the players and the ball, and draw the attacker's plan."""
    angle, way = _between(game, 0, -45.0, 45.0), _between(game, 1, 26.0, 34.0)
    (x, y), goalie, attacker = unit(angle), game.players[0], game.players[1]
    open_play(game, _LINE + (way - 0.7) * x, (way - 0.7) * y)
    attacker.player_x, attacker.player_y = _LINE + way * x, way * y
    attacker.body = 0.0
    attacker.body = bearing(attacker, _LINE, 0.0)
    goalie.player_x, goalie.player_y = _LINE + 2.5, 0.0
    plan.via_y, plan.range = _between(game, 2, -10.0, 10.0), _between(game, 3, 12.0, 22.0)
    side = 1.0 if _between(game, 4, -1.0, 1.0) > 0 else -1.0
    plan.aim_y, plan.shot_at = side * _between(game, 5, 2.0, 6.5), 0


@routine
def attack(game: MatchState, plan: Plan, command: Order) -> None:
    """Fill in the attacker's command."""
    me, ball = game.players[1], game.match
    angle = bearing(me, ball.ball_x + 2 * ball.ball_vx, ball.ball_y + 2 * ball.ball_vy)
    if plan.shot_at:
        order(command, p.NONE, 0.0, 0.0)
    elif stance_of(me, ball)[0] > p.KICKABLE - 0.2:
        if abs(angle) > 20:
            turn_by(me, command, angle)
        else:
            order(command, p.DASH, p.MAX_POWER, 0.0)
    elif length(ball.ball_x - _LINE, ball.ball_y) > plan.range:
        kick_at(me, ball, command, _LINE, plan.via_y, 0.9)
    else:
        kick_at(me, ball, command, _LINE, plan.aim_y, p.BALL_SPEED_MAX)
        plan.shot_at = ball.tick + 1


@kernel
def judge(match: Match, plan: Plan) -> None:
    """End the episode at any stoppage, a while after the shot, or at its time limit."""
    is_spent = plan.shot_at > 0 and match.tick >= plan.shot_at + _AFTER_SHOT
    match.terminated |= is_spent or match.mode != p.PLAY_ON
    match.truncated = match.tick >= CYCLES and not match.terminated
