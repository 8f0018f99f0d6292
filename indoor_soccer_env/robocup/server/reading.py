"""Reading a game log: text of version 4 to 6, or JSON."""

import json
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from indoor_soccer_env.common.archive import BadFileError
from indoor_soccer_env.common.files import StrPath
from indoor_soccer_env.jit import Array, run
from indoor_soccer_env.robocup.game import RoboCup
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.state import BALL
from indoor_soccer_env.robocup.server import messages, scanning
from indoor_soccer_env.robocup.server.frames import (
    FRAME,
    LOGGED_PLAYER,
    MAX_FRAMES,
    GameLog,
    holders_of,
    stoppages_of,
)
from indoor_soccer_env.robocup.server.log_files import unpacked

Entry = tuple[str, Any]
"""The kind of an entry that is no frame, and what it says."""
_HEADER = re.compile(rb"\s*(?:(ULG[456])\s*?\n|(?:ULG6|JSON)?)\s*(\[?)")
_MODE = re.compile(r"\(playmode \d+ (\w{1,24})\)")
_TEAMS = re.compile(r"\(team \d+ (\S+) (\S+) (\d{1,9}) (\d{1,9})[ \d]*\)")
_UNNAMED, _LONGEST_ENTRY, _FURTHEST = ("left", "right"), 2**20, 1000


def read_game_log(path: StrPath) -> GameLog:
    """Read a game log. One that was cut off gives the frames that are whole."""
    data = unpacked(path)
    try:
        return _read(data)
    except ValueError as error:
        raise BadFileError(f"{path} cannot be read as a game log: {error}") from None


def _read(data: bytearray) -> GameLog:
    is_json, start = _format_of(data)
    room = data.count(b'"ball"' if is_json else b"(show ")
    if room > MAX_FRAMES:
        raise ValueError(f"it has {room:,} frames, and the limit is {MAX_FRAMES:,}")
    moments = np.zeros((room + 1, scanning.MOMENT))
    rows = np.zeros((room + 1, 2 * p.MAX_TEAM_SIZE, scanning.COLUMNS))
    entries = list(_entries(data, is_json, start, moments, rows))
    if (count := entries.pop()[0]) < 2:
        raise ValueError("it has fewer than two whole frames; the match may never have begun")
    frames = np.zeros(count, FRAME)
    for name, column in zip((*BALL, "clock"), moments[:count].T, strict=True):
        frames[name] = column
    frames["stoppage"] = stoppages_of(frames["clock"])
    frames["mode"] = _latest(entries, "playmode", "play_on", count)
    frames["goals"] = _latest(entries, "score", (0, 0), count)
    named = [_UNNAMED, *(said for _, (kind, said) in entries if kind == "names")][-1]
    names = named[0] or _UNNAMED[0], named[1] or _UNNAMED[1]
    stated = messages.options_of(entry for _, entry in entries if entry[0] in messages.KINDS)
    return _log_of(names, stated, frames, rows[:count].view(LOGGED_PLAYER)[..., 0])


def _latest(entries: list[tuple[int, Entry]], wanted: str, at_first: Any, count: int) -> Array:
    """Return, for each frame, what the last entry of a kind before it said."""
    news = [(0, at_first), *((at, said) for at, (kind, said) in entries if kind == wanted)]
    starts, values = map(np.array, zip(*news, strict=True))
    return values[starts.searchsorted(np.arange(count), "right") - 1]


def _format_of(data: bytearray) -> tuple[bool, int]:
    """Tell whether a log is JSON, and where its entries start."""
    header = _HEADER.match(data)
    if header and (header[1] or header[2]):
        return bool(header[2]), header.end()
    # Version 1 has no header, and starts with a frame's or a message's two-byte kind.
    if data.startswith((b"ULG\2", b"ULG\3", b"\0\1", b"\0\2")):
        raise ValueError(
            "versions 1 to 3 are binary. Convert it with librcsc's rcgverconv: "
            "rcgverconv -v 5 -o new.rcg old.rcg"
        )
    if re.match(rb"\d+(,\d+)?\t", data):
        raise ValueError("it is a command log; name the .rcg file beside it")
    start = f"starts with {bytes(data[:8])!r}" if data else "is empty"
    raise ValueError(f"it {start}, where a log starts with ULG4, ULG5, ULG6 or a JSON list")


def _entries(
    data: bytearray, is_json: bool, at: int, moments: Array, rows: Array
) -> Iterator[tuple[int, Entry]]:
    """Fill in the frames. Give every other entry, and then an empty one, with the frames so far."""
    data += b"\n"
    scan, parse = (
        (scanning.scan_json, _json_entry) if is_json else (scanning.scan_text, _text_entry)
    )
    octets, count, scratch = np.frombuffer(data, np.uint8), 0, np.zeros(scanning.SCRATCH)
    for _ in range(MAX_FRAMES):
        reason, start, at, count = run(scan, octets, at, count, moments, rows, scratch)
        is_cut = reason == scanning.CUT_OFF or (not is_json and at == len(data) - 1)
        entry = None
        if reason == scanning.OTHER_ENTRY and at - start < _LONGEST_ENTRY:
            entry = parse(data[start:at].decode(errors="replace").strip())
        # A JSON list that lost a bracket in its middle also seems to end too early.
        is_cut = is_cut and (not is_json or data.count(b'"ball"', start) <= 1)
        if entry and entry[0] == "team":
            yield from [(count, ("names", entry[1][:2])), (count, ("score", entry[1][2:]))]
        elif entry:
            yield count, entry if entry[0] in ("playmode", *messages.KINDS) else ("", None)
        elif reason == scanning.FINISHED or is_cut:
            yield count, ("", None)
            return
        else:
            line = data.count(b"\n", 0, start) + 1
            raise ValueError(f"line {line:,} is damaged: {bytes(data[start : start + 40])!r}")
    raise ValueError(f"it has over {MAX_FRAMES:,} entries that are no frames")


def _text_entry(line: str) -> Entry | None:
    """Return what a line says, or None if it is damaged."""
    if mode := _MODE.fullmatch(line):
        return "playmode", mode[1]
    if teams := _TEAMS.fullmatch(line):
        names = (None if name == "null" else name for name in teams.groups()[:2])
        return "team", (*names, int(teams[3]), int(teams[4]))
    kind = line[1:].partition(" ")[0]
    if kind in ("playmode", "team") or not (line.startswith("(") and line.endswith(")")):
        return None
    return messages.parsed(line)[0] if kind in messages.KINDS and " " in line else (kind, None)


def _json_entry(text: str) -> Entry | None:
    """Return what an object says, in the layout of server 19 or that of 17 and 18, or None."""
    try:
        said = json.loads(text, strict=False)
        kind = said.get("type") or next(iter(said), "")
        said = said.get(kind, said)
        if kind == "playmode":
            return (kind, said["mode"]) if re.fullmatch(r"\w{1,24}", said["mode"]) else None
        if kind == "team":
            teams = said.get("teams") or [said["l"], said["r"]]
            left, right = teams.values() if isinstance(teams, dict) else teams
            names = (one["name"] and str(one["name"]) for one in (left, right))
            return kind, (*names, *(np.int32(one["score"]) for one in (left, right)))
        if kind in messages.KINDS:
            values = said | said.get("params", {})
            return kind, {name: one for name, one in values.items() if isinstance(one, int | float)}
        return None if kind == "show" else (kind, None)
    except (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError):
        return None


def _log_of(names: Any, stated: dict[str, Any], frames: Array, players: Array) -> GameLog:
    """Leave out the players who never took part, and check what the frames say."""
    took_part = (players["events"] != 0).any(axis=0).reshape(2, -1)
    sizes = [int(np.flatnonzero(side).max(initial=-1)) + 1 for side in took_part]
    if not any(sizes):
        raise ValueError("no player took part in it")
    if sum(sizes) < took_part.size:
        players = players.take([*range(sizes[0]), *range(11, 11 + sizes[1])], axis=1)
    usual = {"max_cycles": max(1, int(frames["clock"][-1]))}
    options = RoboCup.of(**usual | stated, team_size=sizes, stoppages=True)
    if not players["capacity"][0].any():  # Version 4 has none.
        players["capacity"] = options.squads().rules["stamina_capacity"]
    log = checked_log(GameLog(names, options, frames, players))
    frames["holder"] = holders_of(log)
    return log


def checked_log(log: GameLog) -> GameLog:
    """Return a log unless it has a clock, a place or a player type that cannot be."""
    frames, players = log.frames, log.players
    furthest = max(
        abs(one).max()
        for one in (players["player_x"], players["player_y"], *(frames[name] for name in BALL))
    )
    for what, low, high, limit in [
        ("clock", frames["clock"].min(), frames["clock"].max(), RoboCup.longest),
        ("score", frames["goals"].min(), frames["goals"].max(), MAX_FRAMES),
        ("distance from the centre", 0, furthest, _FURTHEST),
        (
            "player type",
            players["type_number"].min(),
            players["type_number"].max(),
            log.options.squads().count - 1,
        ),
    ]:
        if not 0 <= low <= high <= limit:
            raise ValueError(
                f"it has a {what} of {low if low < 0 else high:g}, outside 0 to {limit:,}"
            )
    return log
