"""The rules of one tick: those of section 2 of the paper, and those that version 1 adds.

All arithmetic is float32 about the centre spot, where both halves of the field round alike.
``players`` is one match's matrix, with rows X, Y, HEADING_X and HEADING_Y.
"""

import numpy as np

from indoor_soccer_env.core.spec import AWAY, HOME
from indoor_soccer_env.core.statistics import LOOK_EVERY
from indoor_soccer_env.indoor.ball import hold, is_on_target, roll
from indoor_soccer_env.indoor.restarts import end_any_stall, kick_off
from indoor_soccer_env.indoor.rules import Action
from indoor_soccer_env.indoor.space import clamp, nearest, within
from indoor_soccer_env.indoor.state import (
    ACTION_SLOTS,
    BUMP,
    DROP,
    HEADING_X,
    HEADING_Y,
    LONG_AGO,
    NOBODY,
    ORDER_SLOTS,
    RESTART_SLOT,
    SHOT,
    SHOT_ON_TARGET,
    TOUCH,
    ZERO,
    Match,
    Setup,
    Turns,
    X,
    Y,
)
from indoor_soccer_env.jit import Array, as_int, kernel
from indoor_soccer_env.kernels.elementary import cos, sin
from indoor_soccer_env.kernels.lanes import (
    LANES,
    bits,
    first_lane,
    load,
    splat,
    sqrt,
    store,
    where,
)
from indoor_soccer_env.kernels.rng import advanced, random_bits, signed_uniform, uniform

GO_FORWARD, TURN_TO_BALL, TURN_TO_GOAL, SHOOT = map(int, list(Action)[:4])
TURN_LEFT, TURN_RIGHT, TURN_TO_OWN_GOAL = map(int, list(Action)[4:7])
ACTION = 2
"""The row of ``turns.noted`` after X and Y."""
_FRACTION_BITS = np.uint64(58)
_FRACTION = np.uint64(2**58 - 1)


@kernel
def tick(setup: Setup, match: Match, players: Array, turns: Turns, actions: Array) -> int:
    """Play one tick, and return 1 for a home goal, −1 for an away goal, or 0."""
    is_near, count = begin_tick(setup, match, players, turns), 0
    # With nobody near the ball, most actions depend on nothing that happens in this tick. Listing
    # the others first spares the CPU a branch that it cannot predict.
    for turn in range(setup.total):
        who = turns.order[np.uintp(turn)]
        turns.noted[ACTION, who], turns.busy[np.uintp(count)] = actions[who], who
        count += is_near | (actions[who] == GO_FORWARD) | (actions[who] > SHOOT)
    for turn in range(count):
        player = as_int(turns.busy[np.uintp(turn)])
        if is_near:
            collect(setup, match, players, turns, player)
        act(setup, match, players, turns, player, actions[player])
    finish_turning(setup, players, turns)
    return end_tick(setup, match, players, turns)


@kernel
def begin_tick(setup: Setup, match: Match, players: Array, turns: Turns) -> bool:
    """Note where all stand, draw the order of play, and tell if anyone could get to the ball."""
    near, ball_x, ball_y = 0, splat(match.ball_x), splat(match.ball_y)
    for lane in range(0, players.shape[1], LANES):
        x, y = load(players, X, lane), load(players, Y, lane)
        store(turns.start, X, lane, x)
        store(turns.start, Y, lane, y)
        store(turns.noted, X, lane, ball_x)
        store(turns.noted, Y, lane, ball_y)
        near |= bits(
            (x - ball_x) * (x - ball_x) + (y - ball_y) * (y - ball_y) <= setup.near_squared
        )
    turns.ball[X], turns.ball[Y] = match.ball_x, match.ball_y
    turns.event_count = 0
    # Fisher-Yates. Each pick is the whole part of a random fraction times the choices, and the
    # rest of the product is the next fraction. Eight picks a draw keep the bias under 1e-8.
    order = turns.order
    order[0] = 0
    fraction = np.uint64(0)
    for player in range(1, setup.total):
        if player % 8 == 1:
            fraction = random_bits(match.stream, ORDER_SLOTS + player // 8)
        fraction = (fraction & _FRACTION) * np.uint64(player + 1)
        place = fraction >> _FRACTION_BITS
        order[np.uintp(player)] = order[place]
        order[place] = player
    return near != 0


@kernel
def collect(setup: Setup, match: Match, players: Array, turns: Turns, player: int) -> None:
    """Let a player take a free ball within its reach."""
    if match.holder == NOBODY:
        dx, dy = match.ball_x - players[X, player], match.ball_y - players[Y, player]
        if dx * dx + dy * dy <= setup.reach * setup.reach:
            hold(match, players, player)
            match.won_at = LONG_AGO
            note(turns, player, as_int(TOUCH))


@kernel
def note(turns: Turns, player: int, kind: int) -> None:
    """Log an event of this tick, for the statistics."""
    turns.events[turns.event_count, 0], turns.events[turns.event_count, 1] = player, kind
    turns.event_count += 1


@kernel
def act(setup: Setup, match: Match, players: Array, turns: Turns, player: int, action: int) -> None:
    """Carry out one action. Turns are only noted, for ``finish_turning``."""
    turns.noted[X, player], turns.noted[Y, player] = match.ball_x, match.ball_y
    turns.noted[ACTION, player] = action
    if action == GO_FORWARD:
        go_forward(setup, match, players, turns, player)
    elif match.holder == player and action == SHOOT:
        shoot(setup, match, players, player)
        note(turns, player, as_int(SHOT_ON_TARGET if is_on_target(setup, match, player) else SHOT))
    elif action > SHOOT:
        # The extended turns are carried out like a turn to a ball that lies at their target.
        turns.noted[X, player], turns.noted[Y, player] = target(
            setup, players, turns, player, action
        )
        turns.noted[ACTION, player] = TURN_TO_BALL


@kernel
def target(
    setup: Setup, players: Array, turns: Turns, player: int, action: int
) -> tuple[np.float32, np.float32]:
    """Return the point that an extended action turns a player to."""
    x, y, aim = players[X, player], players[Y, player], setup.aims[0, player]
    if action <= TURN_RIGHT:
        across = setup.turn_sin if action == TURN_LEFT else -setup.turn_sin
        dx, dy = rotated(players, player, setup.turn_cos, across)
        return x + dx, y + dy
    if action == TURN_TO_OWN_GOAL:
        return -aim, ZERO
    ahead = 0  # One bit for each teammate who is further up the field
    for other in range(setup.total):
        further = (players[X, other] - x) * aim > ZERO
        ahead |= as_int(further & (setup.aims[0, other] == aim)) << other
    teammate = nearest(players, turns, ahead, x, y) if ahead else player
    return players[X, teammate], players[Y, teammate]


@kernel
def rotated(
    players: Array, player: int, along: np.float32, across: np.float32
) -> tuple[np.float32, np.float32]:
    """Return a player's heading, turned by the angle with this cosine and sine."""
    x, y = players[HEADING_X, player], players[HEADING_Y, player]
    return along * x - across * y, across * x + along * y


@kernel
def go_forward(setup: Setup, match: Match, players: Array, turns: Turns, player: int) -> None:
    """Move a player along its heading, gliding on walls, unless it collides."""
    holding = match.holder == player
    speed = setup.dribble_speed if holding else setup.run_speed
    x = players[X, player] + speed * players[HEADING_X, player]
    y = players[Y, player] + speed * players[HEADING_Y, player]
    y = clamp(y, setup.half_width - setup.player_radius)
    if not (holding and abs(y) < setup.goal_half_width):
        x = clamp(x, setup.half_length - setup.player_radius)

    touched = within(players, x, y, setup.collision_distance) & ~(1 << player)
    if touched and collide(
        setup, match, players, turns, player, nearest(players, turns, touched, x, y)
    ):
        return
    players[X, player], players[Y, player] = x, y
    if holding:
        hold(match, players, player)
    # Only a move can bring the ball within reach, so only a move needs the second attempt.
    collect(setup, match, players, turns, player)


@kernel
def collide(
    setup: Setup, match: Match, players: Array, turns: Turns, mover: int, other: int
) -> bool:
    """Stop a mover, unless it squeezes past, and tell whether it was stopped.

    The other player goes back to where it began the tick. If either has the ball, and has not only
    just won it, it changes hands.
    """
    has_ball = match.holder == mover or match.holder == other
    hands_over = has_ball and match.tick - match.won_at >= setup.guard_ticks
    if not hands_over and uniform(match.stream, ACTION_SLOTS + mover) < setup.squeeze_chance:
        return False
    players[X, other], players[Y, other] = turns.start[X, other], turns.start[Y, other]
    if hands_over:
        match.holder, match.won_at = mover + other - match.holder, match.tick
        note(turns, as_int(match.holder), as_int(BUMP))
    if has_ball:
        hold(match, players, as_int(match.holder))
    return True


@kernel
def shoot(setup: Setup, match: Match, players: Array, player: int) -> None:
    """Turn the holder by the shot's noise, and release the ball along its heading."""
    noise = splat(signed_uniform(match.stream, ACTION_SLOTS + player) * setup.shot_radians)
    x, y = rotated(players, player, first_lane(cos(noise)), first_lane(sin(noise)))
    length = np.sqrt(x * x + y * y)
    match.ball_dx, match.ball_dy, match.ball_speed = x / length, y / length, setup.shot_speed
    players[HEADING_X, player], players[HEADING_Y, player] = match.ball_dx, match.ball_dy
    match.holder = NOBODY


@kernel
def finish_turning(setup: Setup, players: Array, turns: Turns) -> None:
    """Carry out the noted turns, eight players at a time.

    A player that turns has not moved in this tick, and nothing reads its heading before the next.
    """
    for lane in range(0, players.shape[1], LANES):
        action = load(turns.noted, ACTION, lane)
        to_ball, to_goal = action == TURN_TO_BALL, action == TURN_TO_GOAL
        x = where(to_ball, load(turns.noted, X, lane), load(setup.aims, 0, lane))
        y = where(to_ball, load(turns.noted, Y, lane), 0.0)
        x, y = x - load(turns.start, X, lane), y - load(turns.start, Y, lane)
        length = sqrt(x * x + y * y)
        turned = (to_ball | to_goal) & (length > 1e-15)
        # Choosing before dividing avoids a masked store, which some CPUs are very slow at.
        length = where(turned, length, 1.0)
        store(players, HEADING_X, lane, where(turned, x, load(players, HEADING_X, lane)) / length)
        store(players, HEADING_Y, lane, where(turned, y, load(players, HEADING_Y, lane)) / length)


@kernel
def end_tick(setup: Setup, match: Match, players: Array, turns: Turns) -> int:
    """Move the ball and the clock, and return 1 for a home goal, −1 for an away goal, or 0."""
    if match.ball_dx != ZERO or match.ball_dy != ZERO:
        roll(setup, match)
    goal = 0
    if abs(match.ball_x) > setup.half_length:
        goal = 1 if match.ball_x > ZERO else -1
        match.goals[HOME if goal > 0 else AWAY] += 1
        match.terminated = setup.end_on_goal
        kick_off(setup, match, players, as_int(RESTART_SLOT))
    elif (
        match.tick % LOOK_EVERY == 0 and setup.stall_ticks and end_any_stall(setup, match, players)
    ):
        note(turns, as_int(0), as_int(DROP))
    match.tick += 1
    match.truncated = match.tick >= setup.max_cycles
    match.stream = advanced(match.stream)
    return goal
