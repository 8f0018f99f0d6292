"""The server's dynamics as functions from states and commands to the next states."""

import secrets
from typing import Annotated, Any

import numpy as np

from indoor_soccer_env.common import checks
from indoor_soccer_env.jit import Array, as_int, kernel, routine, run
from indoor_soccer_env.kernels import rng
from indoor_soccer_env.kernels.compiler_hints import prefetch
from indoor_soccer_env.kernels.records import Record, Records
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.commands import (
    Chance,
    Stance,
    kick,
    obey,
    stance_at,
    stance_of,
    to_ball,
)
from indoor_soccer_env.robocup.model.movement import (
    collide,
    collide_one,
    move_ball,
    move_player,
    overlaps_ball,
    recover,
)
from indoor_soccer_env.robocup.model.state import (
    BALL,
    COMMAND,
    CONTACT,
    PLAYER_SLOTS,
    STATE,
    Order,
    State,
)

States = Records[State]
Orders = Records[Order]
_BLOCK = 256
_KINDS, _VIEWS = len(p.Command), len(p.View)


class _Block(Record):
    """Scratch space for a block of states."""

    counts: Annotated[Array, "u4", 8]  # How many have each kind of command
    queues: Annotated[Array, "u4", (8, _BLOCK)]  # And which
    seen: Annotated[Array, "f8", (3, _BLOCK)]
    pushes: Annotated[Array, "f8", (_BLOCK, 2)]
    held: Annotated[Array, "u1", _BLOCK]


@kernel
def advance(state: State, command: Order, stance: Stance, server: int, chance: Chance) -> None:
    """Play one cycle of a lone player and the ball, in place."""
    touched, ax, ay = obey(state, state, command, stance, server, chance)
    _move(state, ax, ay, chance)
    if not (command.kind == p.CATCH and touched):
        collide_one(state, state, chance)


@kernel
def _move(state: State, ax: float, ay: float, chance: Chance) -> None:
    move_player(state, chance)
    move_ball(state, ax, ay, chance)
    recover(state)


@kernel
def _is_sound(command: Order) -> bool:
    numbers = (command.power == command.power) & (command.direction == command.direction)
    return bool(numbers & (command.kind >= 0) & (command.kind < _KINDS))


@kernel
def _copy_finite(states: Any, out: Any) -> bool:
    """Copy states as plain numbers, which vectorises, and tell whether all are finite."""
    numbers, copies, faults = states.view(np.float64), out.view(np.float64), 0
    for index in range(len(numbers)):
        copies[index] = numbers[index]
        faults += not abs(numbers[index]) < np.inf
    return faults == 0


@kernel
def _transition(
    states: States, orders: Orders, out: States, block: _Block, server: int, noise: bool, seed: Any
) -> bool:
    """Do what ``advance`` does, one stage and one kind of command at a time for a block of states.

    The CPU can then foresee the branches, and overlap the work on several states.
    """
    for start in range(0, len(states), _BLOCK):
        commands, after = orders[start:], out[start : start + _BLOCK]
        block.counts[:], sound = 0, _copy_finite(states[start : start + _BLOCK], after)
        for index in range(len(after)):
            sound &= _is_sound(commands[index])
            kind = commands[index].kind & 7
            block.queues[kind, block.counts[kind]] = index
            block.counts[kind] += 1
        if not sound:
            return False
        for kind in range(_KINDS):
            queue, seen = block.queues[kind, : block.counts[kind]], block.seen
            if p.KICK <= kind <= p.TACKLE:  # Side by side, the stances vectorise.
                for place in range(len(queue)):
                    state: State = after[queue[place]]
                    seen[0, place], seen[1, place] = to_ball(state, state)
                    seen[2, place] = state.body
                for place in range(len(queue)):
                    stance = stance_at(seen[0, place], seen[1, place], seen[2, place])
                    seen[0, place], seen[1, place] = stance
            for place in range(len(queue)):
                index, stance = queue[place], (seen[0, place], seen[1, place])
                chance = Chance(noise, rng.later(seed, start + index), as_int(0))
                state = after[index]
                touched, x, y = obey(state, state, commands[index], stance, server, chance)
                block.held[index] = touched & (kind == p.CATCH)
                block.pushes[index, 0], block.pushes[index, 1] = x, y
        colliding = np.uintp(0)
        for index in range(len(after)):
            state, chance = after[index], Chance(noise, rng.later(seed, start + index), as_int(0))
            # Memory then works on the next block while the CPU works on this one.
            prefetch(states, start + _BLOCK + index)
            prefetch(out, start + _BLOCK + index)
            prefetch(orders, start + _BLOCK + index)
            _move(state, block.pushes[index, 0], block.pushes[index, 1], chance)
            block.queues[0, colliding] = index
            colliding += np.uintp(overlaps_ball(state, state) & (block.held[index] == 0))
        for index in block.queues[0, :colliding]:
            chance = Chance(noise, rng.later(seed, start + index), as_int(0))
            collide_one(after[index], after[index], chance)
    return True


# One copy for each setting, since the noise's code slows the other down by a tenth.
@kernel
def _calm(states: States, orders: Orders, out: States, block: Any, server: int, seed: Any) -> bool:
    return _transition(states, orders, out, block[0], server, False, seed)


@kernel
def _noisy(states: States, orders: Orders, out: States, block: Any, server: int, seed: Any) -> bool:
    return _transition(states, orders, out, block[0], server, True, seed)


@routine
def expand_one(state: State, commands: Orders, out: States, server: int, stream: Any) -> None:
    """Write one state's noise-free successors."""
    stance, still = stance_of(state, state), Chance(False, stream, as_int(0))
    # Under every kick the player coasts alike. The last entry holds that until its own turn.
    coasted = len(commands) - 1
    out[coasted] = state
    move_player(out[coasted], still)
    recover(out[coasted])
    for action in range(len(commands)):
        command, successor = commands[action], out[action]
        chance = Chance(False, rng.later(stream, action), as_int(0))
        prefetch(out, action + 48)
        if command.kind == p.KICK:
            out[action] = out[np.uintp(coasted)]
            _, ax, ay = kick(state, state, command.power, command.direction, stance, still)
            move_ball(successor, ax, ay, still)
            collide_one(successor, successor, chance)
        else:
            out[action] = state
            advance(successor, command, stance, server, chance)


@kernel
def _expand(states: States, orders: Orders, out: Any, server: int, noise: bool, seed: Any) -> bool:
    for command in orders:
        if not _is_sound(command):
            return False
    for index in range(len(states) if len(orders) else 0):
        if not _copy_finite(states[index : index + 1], out[index]):
            return False
        state, stream = states[index], rng.later(seed, index * len(orders))
        if not noise:
            expand_one(state, orders, out[index], server, stream)
            continue
        stance = stance_of(state, state)
        for action, command in enumerate(orders):
            out[index, action], chance = state, Chance(True, rng.later(stream, action), as_int(0))
            advance(out[index, action], command, stance, server, chance)
    return True


@kernel
def _joint(out: Array, orders: Array, contacts: Array, server: int, noise: bool, seed: Any) -> None:
    for index in range(len(out)):
        players: States = out[index]
        commands: Orders = orders[index]
        ball, stream = players[0], rng.later(seed, index)
        holder, ax, ay = -1, 0.0, 0.0
        for number in range(len(players)):
            player, command = players[number], commands[number]
            chance = Chance(noise, stream, PLAYER_SLOTS * number)
            touched, x, y = obey(player, ball, command, stance_of(player, ball), server, chance)
            holder = number if touched and command.kind == p.CATCH else holder
            ax, ay = ax + x, ay + y
            move_player(player, chance)
            recover(player)
        move_ball(ball, ax * (holder < 0), ay * (holder < 0), Chance(noise, stream, as_int(0)))
        collide(players, ball, contacts, holder, holder >= 0, stream)


def transition(
    states: Array, commands: Array, server: int = 19, noise: bool = False, seed: int | None = None
) -> Array:
    """Return the state after one cycle for each state and its command.

    Arguments out of range are clamped, as on the server. Any player may catch, and no command is
    barred by an earlier one: a state has no memory of tackles and catches.

    Args:
        states: An array of ``STATE``.
        commands: An array of ``COMMAND``, of the same shape.
        server: The version of the server whose rules hold, 16 to 19.
        noise: Whether to add the server's noise. A tackle's success is random even without it.
        seed: Decides the noise and the luck of tackles. With None, each call draws differently.
    """
    states, commands = _paired(states, commands)
    server, noise, stream = _settings(server, noise, seed)
    arrays = states.reshape(-1), commands.reshape(-1), (out := np.empty(states.size, STATE))
    if not run(_noisy if noise else _calm, *arrays, np.empty(1, _Block.dtype), server, stream):
        _refuse(states, commands)
    return out.reshape(states.shape)


def expand(
    states: Array, commands: Array, server: int = 19, noise: bool = False, seed: int | None = None
) -> Array:
    """Return every state's successor under every command, with an axis added for the commands.

    Args:
        states: An array of ``STATE``.
        commands: An array of ``COMMAND``, each of which is tried in every state.
        server: The version of the server whose rules hold, 16 to 19.
        noise: Whether to add the server's noise, which is drawn anew for each successor.
        seed: Decides the noise and the luck of tackles. With None, each call draws differently.
    """
    states, commands = _checked(states, commands, np.size(states) * np.size(commands))
    settings = _settings(server, noise, seed)
    out = np.empty((states.size, commands.size), STATE)
    if not run(_expand, states.reshape(-1), commands.reshape(-1), out, *settings):
        _refuse(states, commands)
    return out.reshape(states.shape + commands.shape)


def joint_transition(
    states: Array, commands: Array, server: int = 19, noise: bool = False, seed: int | None = None
) -> Array:
    """Return the states after one cycle of players who share one pitch and one ball.

    They collide with each other, and their kicks add up. The ball is that of the first player's
    state, and comes back in everyone's.

    Args:
        states: An array of ``STATE``, whose last axis holds the players of one pitch, up to 22.
        commands: An array of ``COMMAND``, of the same shape.
        server: The version of the server whose rules hold, 16 to 19.
        noise: Whether to add the server's noise.
        seed: Decides the noise and the luck of tackles. With None, each call draws differently.
    """
    states, commands = _paired(states, commands)
    players = checks.whole("the number of players", (1, *states.shape)[-1], 1, 2 * p.MAX_TEAM_SIZE)
    _refuse(states, commands)
    out, contacts = states.reshape(-1, players).copy(), np.zeros(players + 1, CONTACT)
    run(_joint, out, commands.reshape(-1, players), contacts, *_settings(server, noise, seed))
    for name in BALL:
        out[name] = out[name][:, :1]
    return out.reshape(states.shape)


def checked_server(server: Any) -> int:
    """Return a server's version, if its rules are known."""
    return checks.whole("server", server, p.SERVERS[0], p.SERVERS[-1])


@kernel
def all_sound(commands: Orders) -> bool:
    """Tell whether all kinds and views are known, and no number is NaN."""
    sound = True
    for command in commands:
        sound &= _is_sound(command) and command.neck_turn == command.neck_turn
        sound &= 0 <= command["view"] < _VIEWS
    return sound


def check_commands(commands: Array) -> None:
    """Refuse unknown kinds and views, and NaN."""
    if run(all_sound, _typed("commands", commands, COMMAND).ravel()):
        return
    for name, known in [("kind", p.Command), ("view", p.View)]:
        if (wrong := (commands[name] < 0) | (commands[name] >= len(known))).any():
            allowed = ", ".join(f"{one.value} {one.name}" for one in known)
            raise ValueError(
                f"a command's {name} must be one of {allowed}, got {commands[name][wrong][0]}"
            )
    for name in ("power", "direction", "neck_turn"):
        if np.isnan(commands[name]).any():
            raise ValueError(f"a command's {name} must be a number, got NaN")


def _settings(server: Any, noise: Any, seed: Any) -> tuple[int, bool, Any]:
    seed = secrets.randbits(64) if seed is None else checks.whole("seed", seed, 0) % 2**64
    return checked_server(server), checks.flag("noise", noise), rng.stream_of(seed)


def _typed(name: str, given: Any, dtype: np.dtype[Any]) -> Array:
    """Return an array in the only layout that kernels take, copying it if it has another."""
    array = np.asarray(given)
    if array.dtype is dtype and array.flags.c_contiguous and array.flags.carray:
        return array
    if array.dtype.names != dtype.names or not np.can_cast(array.dtype, dtype, "same_kind"):
        wanted = f"robocup.{name[:-1].upper()}"
        raise TypeError(f"{name} must be an array of {wanted}, got {array.dtype}")
    return array.astype(dtype, order="C")


def _checked(states: Any, commands: Any, successors: int) -> tuple[Array, Array]:
    needed = (successors + np.size(states)) * STATE.itemsize + np.size(commands) * COMMAND.itemsize
    checks.memory(f"{successors:,} successors and their inputs", needed)
    return _typed("states", states, STATE), _typed("commands", commands, COMMAND)


def _paired(states: Any, commands: Any) -> tuple[Array, Array]:
    states, commands = _checked(states, commands, np.size(states))
    if states.shape != commands.shape:
        raise ValueError(
            f"states and commands must have the same shape, got {states.shape} and {commands.shape}"
        )
    return states, commands


def _refuse(states: Array, commands: Array) -> None:
    """Name what is wrong, if anything is."""
    for name in STATE.names or ():
        if (wrong := np.flatnonzero(~(abs(states[name]) < 1e300))).size:
            value = str(states[name].flat[wrong[0]]).replace("nan", "NaN")
            raise ValueError(f"states must be finite, but state {wrong[0]} has {name}={value}")
    check_commands(commands)
