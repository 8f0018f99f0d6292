"""Compiled readers for the frames of a game log, which are nearly all of its bytes.

Each reads on from a place until it meets an entry that is no frame, and leaves that to Python. The
data must end in a line feed, at which every number and word stops.
"""

import math

import numpy as np

from indoor_soccer_env.jit import Array, kernel, routine
from indoor_soccer_env.robocup.model.parameters import MAX_TEAM_SIZE
from indoor_soccer_env.robocup.server.frames import COUNTS, LOGGED_PLAYER

Progress = tuple[int, int, int, int]
"""Why a reader stopped, the start and the end of the entry there, and the frames read so far."""
FINISHED, OTHER_ENTRY, DAMAGED, CUT_OFF = range(4)
CLOCK, MOMENT = 4, 5
"""A moment is the ball's x, y, vx and vy, and then the clock."""


def _column(name: str) -> int:
    return int((LOGGED_PLAYER.fields or {})[name][1] // 8)  # type: ignore[index]


COLUMNS = LOGGED_PLAYER.itemsize // 8
_X, _BODY, _NECK, _VIEW, _STAMINA, _COUNTS = map(
    _column, ["player_x", "body", "neck", "view_angle", "stamina", "counts"]
)
_JSON_FIELDS = {"type": 0, "state": 1, "x": _X, "y": _X + 1, "vx": _X + 2, "vy": _X + 3}
_JSON_FIELDS |= {"body": _BODY, "neck": _NECK, "vw": _VIEW}
_JSON_FIELDS |= {name: _STAMINA + n for n, name in enumerate(["stamina", "effort", "recovery"])}
_JSON_FIELDS |= {"capacity": _STAMINA + 3} | {name: _COUNTS + n for n, name in enumerate(COUNTS)}
_NUMBER, _SIDE, _TIME, _BALL, _IGNORED = range(COLUMNS, COLUMNS + 5)
_JSON_FIELDS |= {"time": _TIME, "ball": _BALL, "side": _SIDE, "unum": _NUMBER}
_KEYS = np.array([int.from_bytes(name.encode()[-7:]) for name in _JSON_FIELDS])
_KEY_COLUMNS = np.array(list(_JSON_FIELDS.values()))
SCRATCH = _IGNORED + 1
_POSE = np.array([0, 1, _X, _X + 1, _X + 2, _X + 3, _BODY, _NECK])
_SHOW, _TENS, _LARGEST = np.frombuffer(b"(show ", np.uint8), 10.0 ** np.arange(23), 1e9
_FEED, _SPACE, _OPEN, _CLOSE, _MINUS, _PLUS, _POINT, _ZERO, _NINE = b"\n ()-+.09"
_QUOTE, _ESCAPE, _BEGIN, _END, _COMMA, _LAST = b'"\\{},]'
_A, _B, _C, _E, _F, _L, _R, _S, _V, _HEX, _LOWER_CASE = b"abceflrsvx "
_COUNTED = len(COUNTS)


@kernel
def _digits(data: Array, at: int, value: float) -> tuple[float, int]:
    while _ZERO <= data[at] <= _NINE:
        value, at = 10 * value + (data[at] - _ZERO), at + 1
    return value, at


@kernel
def _hexadecimal(data: Array, at: int) -> tuple[float, int]:
    value = 0.0
    while _ZERO <= data[at] <= _NINE or _A <= data[at] | _LOWER_CASE <= _F:
        value, at = 16 * value + (data[at] & 15) + 9 * (data[at] > _NINE), at + 1
    return value, at


@routine
def _number(data: Array, start: int) -> tuple[float, int]:
    """Return the number at a place and the place after it. A malformed or huge one is NaN."""
    first = start + (data[start] == _MINUS)
    value, at = _digits(data, first, 0.0)
    power = 0.0 if at > first else math.inf
    if data[at] == _POINT:
        value, end = _digits(data, at + 1, value)
        power, at = power + (at + 1 - end), end
    if data[at] == _HEX:
        value, at = _hexadecimal(data, at + 1)
    elif data[at] | _LOWER_CASE == _E:
        sign = data[at + 1]
        more, at = _digits(data, at + 1 + (sign in (_MINUS, _PLUS)), 0.0)
        power += -more if sign == _MINUS else more
    scale = _TENS[int(abs(power))] if abs(power) < len(_TENS) else math.inf
    value = value / scale if power < 0 else value * scale
    if not (value < _LARGEST and (data[at] <= _SPACE or data[at] in (_CLOSE, _COMMA, _END))):
        return math.nan, at
    return -value if first > start else value, at


@kernel
def _line_end(data: Array, at: int) -> int:
    while data[at] != _FEED:
        at += 1
    return at


@kernel
def _read_numbers(data: Array, at: int, out: Array, first: int, most: int) -> tuple[int, int]:
    """Read the numbers that follow, and keep up to so many. Return their count, or −1."""
    count = 0
    while True:
        while data[at] == _SPACE:
            at += 1
        if not (_ZERO <= data[at] <= _NINE or data[at] == _MINUS):
            return count, at
        value, at = _number(data, at)
        if value != value:
            return -1, at
        if count < most:
            out[first + count] = value
        count += 1


@routine
def _read_show(data: Array, at: int, moment: Array, players: Array, row: Array) -> tuple[bool, int]:
    """Read the rest of a line that starts a frame, and tell whether it is whole."""
    found, at = _read_numbers(data, at, moment, CLOCK, 1)
    depth, player, has_ball, is_sound = 1, -1, False, found == 1
    while is_sound and data[at] != _FEED:
        letter, at = data[at], at + 1
        depth += int(letter == _OPEN) - int(letter == _CLOSE)
        if letter != _OPEN or data[at] == _FEED:
            continue
        tag, least = data[at], 0
        if data[at - 2] == _OPEN and tag == _B and data[at + 1] == _CLOSE:
            found, at = _read_numbers(data, at + 2, moment, 0, 4)
            depth, has_ball, least = depth - 1, True, 4
        elif data[at - 2] == _OPEN:
            found, at = _read_numbers(data, at + 1, row, 0, 1)
            if not (found == 1 and tag in (_L, _R) and data[at] == _CLOSE):
                return False, at
            if not 1 <= row[0] <= MAX_TEAM_SIZE:
                return False, at
            player = int(row[0]) - 1 + MAX_TEAM_SIZE * (tag == _R)
            found, at = _read_numbers(data, at + 1, row, 0, len(_POSE))
            for place in range(len(_POSE)):
                players[player, _POSE[place]] = row[place]
            depth, least = depth - 1, len(_POSE)
        elif player >= 0 and data[at + 1] == _SPACE and data[at + 2] != _FEED:
            if tag == _V:  # The view's quality comes first.
                (found, at), least = _read_numbers(data, at + 3, players[player], _VIEW, 1), 1
            elif tag == _S:
                (found, at), least = _read_numbers(data, at + 1, players[player], _STAMINA, 4), 3
            elif tag == _C:
                found, at = _read_numbers(data, at + 1, players[player], _COUNTS, _COUNTED)
        is_sound = found >= least
    return is_sound and has_ball and depth == 0, at


@kernel
def scan_text(
    data: Array, at: int, count: int, moments: Array, players: Array, row: Array
) -> Progress:
    """Read the frames of a log of version 4, 5 or 6, which has an entry on each line."""
    while at < len(data):
        if data[at] <= _SPACE:
            at += 1
            continue
        start, matched = at, 0
        while matched < len(_SHOW) and data[start + matched] == _SHOW[matched]:
            matched += 1
        if matched < len(_SHOW) or count == len(moments):
            return OTHER_ENTRY, start, _line_end(data, at), count
        is_whole, at = _read_show(data, at + matched, moments[count], players[count], row)
        if not is_whole:
            end = _line_end(data, at)
            return CUT_OFF if end == len(data) - 1 else DAMAGED, start, end, count
        count += 1
    return FINISHED, at, at, count


@kernel
def _read_string(data: Array, at: int) -> tuple[int, int]:
    """Return a string's last seven bytes as a number, and the place after its closing quote."""
    key = 0
    while at < len(data) - 1 and data[at] != _QUOTE:
        key, at = (key & (2**48 - 1)) << 8 | data[at], at + 1 + (data[at] == _ESCAPE)
    return key, at + 1


@kernel
def _place_of(key: int, last: int) -> int:
    """Find a key, or return −1. The server's next one mostly follows the last."""
    for step in range(1, len(_KEYS) + 1):
        place = last + step - len(_KEYS) * (last + step >= len(_KEYS))
        if _KEYS[place] == key:
            return place
    return -1


@kernel
def _keep_object(row: Array, is_ball: bool, moment: Array, players: Array) -> bool:
    """Copy the numbers of the ball or of a player, if none of its place and velocity is missing."""
    if math.isnan(row[_X] + row[_X + 1] + row[_X + 2] + row[_X + 3]):
        return False
    if is_ball:
        for place in range(4):
            moment[place] = row[_X + place]
    elif 1 <= row[_NUMBER] <= MAX_TEAM_SIZE and row[_SIDE] in (0.0, 1.0):
        player = int(row[_NUMBER]) - 1 + MAX_TEAM_SIZE * int(row[_SIDE])
        for column in range(COLUMNS):
            players[player, column] = 0.0 if math.isnan(row[column]) else row[column]
    else:
        return False
    return True


@kernel
def scan_json(
    data: Array, at: int, count: int, moments: Array, players: Array, row: Array
) -> Progress:
    """Read the frames of a JSON log: the objects of its list that have a ball."""
    depth, start, column, last, clock = 0, at, _IGNORED, 0, math.nan
    in_ball, has_ball, is_sound = False, False, True
    while at < len(data) - 1:
        letter = data[at]
        if letter == _QUOTE:
            key, at = _read_string(data, at + 1)
            if column == _SIDE:
                row[_SIDE], column = 0.0 if key == _L else 1.0 if key == _R else math.nan, _IGNORED
            else:
                place = _place_of(key, last)
                column, last = (_KEY_COLUMNS[place], place) if place >= 0 else (_IGNORED, last)
            continue
        if column != _IGNORED and (_ZERO <= letter <= _NINE or letter == _MINUS):
            row[column], at = _number(data, at)
            is_sound &= not math.isnan(row[column])
            clock, column = row[column] if column == _TIME else clock, _IGNORED
            continue
        at += 1
        if letter == _BEGIN:
            if depth == 0:
                start, clock, has_ball, is_sound = at - 1, math.nan, False, True
            depth, in_ball, column, row[:] = depth + 1, column == _BALL, _IGNORED, math.nan
            has_ball |= in_ball
        elif letter == _END:
            if count < len(moments) and (in_ball or not math.isnan(row[_NUMBER])):
                is_sound &= _keep_object(row, in_ball, moments[count], players[count])
            depth, in_ball, row[_NUMBER] = depth - 1, False, math.nan
            if depth == 0 and not (has_ball and count < len(moments)):
                return OTHER_ENTRY, start, at, count
            if depth < 0 or (depth == 0 and not (is_sound and clock == clock)):
                return DAMAGED, start, at, count
            if depth == 0:
                moments[count, CLOCK], count = clock, count + 1
        elif letter == _COMMA:
            column = _IGNORED
    return CUT_OFF if depth else FINISHED, start, len(data), count
