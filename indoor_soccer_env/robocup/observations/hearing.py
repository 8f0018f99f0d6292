"""What the server tells a player that it hears: at most one message from each team."""

import numpy as np

from indoor_soccer_env.jit import Array, kernel, routine
from indoor_soccer_env.kernels.rng import fractions
from indoor_soccer_env.robocup.model import speech
from indoor_soccer_env.robocup.model.geometry import direction_of, wrap
from indoor_soccer_env.robocup.model.state import (
    HEARING_SLOT,
    NOBODY,
    PLAYER_SLOTS,
    MatchState,
    Player,
    side_of,
    team_of,
)
from indoor_soccer_env.robocup.observations import inputs as at


@kernel
def _is_audible(speaker: Player, listener: int) -> bool:
    return speaker.said != 0 and speaker.earshot >> listener & 1 != 0


@kernel
def _speaker(game: MatchState, listener: int, side: int, luck: float) -> int:
    """Return whom of a side a player hears: the one it attends to, or else any, or NOBODY."""
    (first, last), count = team_of(game.setup, side), 0
    for number in range(first, last):
        if _is_audible(game.players[number], listener):
            if number == game.players[listener].attention:
                return number
            count += 1
    skipped = int(luck * count)
    for number in range(first, last if count else first):
        skipped -= _is_audible(game.players[number], listener)
        if skipped < 0:
            return number
    return NOBODY


@kernel
def _write(me: Player, speaker: Player, out: Array) -> None:
    for part in range(speech.PARTS):
        out[part] = speech.part_of(speaker.said, part)
    angle = direction_of(speaker.player_x - me.player_x, speaker.player_y - me.player_y)
    angle = wrap(angle - me.body)
    out[speech.PARTS] = np.trunc(angle + np.copysign(1e-5, angle))


@routine
def hear(game: MatchState, number: int, out: Array) -> None:
    """Write what a player hears of the last cycle's messages, into a row that is zero there."""
    me, side = game.players[number], side_of(game.setup, number)
    out[at.HEARD_NUMBER] = NOBODY
    if me.is_absent:
        return
    luck = fractions(game.match.stream, PLAYER_SLOTS * number + HEARING_SLOT)
    teammate = _speaker(game, number, side, luck[0])
    if teammate != NOBODY:
        _write(me, game.players[teammate], out[at.HEARD_TEAMMATE :])
        out[at.HEARD_NUMBER] = teammate - team_of(game.setup, side)[0]
    opponent = _speaker(game, number, 1 - side, luck[1])
    if opponent != NOBODY:
        _write(me, game.players[opponent], out[at.HEARD_OPPONENT :])
