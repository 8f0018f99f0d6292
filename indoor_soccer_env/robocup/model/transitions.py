"""The server's dynamics as functions from states and commands to the next states."""

import secrets
from collections.abc import Mapping
from typing import Annotated, Any

import numpy as np

from indoor_soccer_env.common import checks
from indoor_soccer_env.jit import Array, as_int, kernel, run
from indoor_soccer_env.kernels import rng
from indoor_soccer_env.kernels.compiler_hints import prefetch
from indoor_soccer_env.kernels.records import Record, Records
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.commands import (
    Chance,
    Stance,
    kick,
    obey,
    reads_stance,
    stance_at,
    stance_of,
    to_ball,
    touching,
)
from indoor_soccer_env.robocup.model.movement import (
    collide,
    collide_one,
    move_ball,
    move_player,
    overlaps_ball,
    recover,
)
from indoor_soccer_env.robocup.model.settings import (
    LATEST,
    RULE_NAMES,
    STANDARD,
    PlayerType,
    Rules,
    checked_changes,
    checked_server,
    rules_of,
)
from indoor_soccer_env.robocup.model.state import (
    BALL,
    COMMAND,
    CONTACT,
    MATCH_COMMAND,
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
def advance(
    state: State, command: Order, stance: Stance, build: PlayerType, rules: Rules, chance: Chance
) -> None:
    """Play one cycle of a lone player and the ball, in place."""
    touched, ax, ay = obey(state, state, command, stance, build, rules, chance)
    _move(state, ax, ay, build, rules, chance)
    if not (command.kind == p.CATCH and touched):
        collide_one(state, state, build, rules, chance)


@kernel
def _move(
    state: State, ax: float, ay: float, build: PlayerType, rules: Rules, chance: Chance
) -> None:
    move_player(state, build, rules, chance)
    move_ball(state, ax, ay, rules, chance)
    recover(state, build, rules)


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
    states: States, orders: Orders, out: States, block: _Block, rules: Rules, noise: bool, seed: Any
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
            if reads_stance(kind):  # Side by side, the stances vectorise.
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
                touched, x, y = obey(state, state, commands[index], stance, rules, rules, chance)
                block.held[index] = touched & (kind == p.CATCH)
                block.pushes[index, 0], block.pushes[index, 1] = x, y
        colliding = np.uintp(0)
        for index in range(len(after)):
            state, chance = after[index], Chance(noise, rng.later(seed, start + index), as_int(0))
            # Memory then works on the next block while the CPU works on this one.
            prefetch(states, start + _BLOCK + index)
            prefetch(out, start + _BLOCK + index)
            prefetch(orders, start + _BLOCK + index)
            _move(state, block.pushes[index, 0], block.pushes[index, 1], rules, rules, chance)
            block.queues[0, colliding] = index
            overlaps = overlaps_ball(state, state, touching(rules, rules))
            colliding += np.uintp(overlaps & (block.held[index] == 0))
        for index in block.queues[0, :colliding]:
            chance = Chance(noise, rng.later(seed, start + index), as_int(0))
            collide_one(after[index], after[index], rules, rules, chance)
    return True


# The default rules have copies of their own, which are faster for knowing every value. So does
# play without noise, since the noise's code slows the other down by a tenth.
@kernel
def _calm(states: States, orders: Orders, out: States, block: Any, seed: Any) -> bool:
    return _transition(states, orders, out, block[0], STANDARD[LATEST], False, seed)


@kernel
def _noisy(states: States, orders: Orders, out: States, block: Any, seed: Any) -> bool:
    return _transition(states, orders, out, block[0], STANDARD[LATEST], True, seed)


@kernel
def _under(
    states: States, orders: Orders, out: States, block: Any, rules: Any, noise: bool, seed: Any
) -> bool:
    return _transition(states, orders, out, block[0], rules[0], noise, seed)


@kernel
def expand_one(
    state: State, commands: Orders, out: States, build: PlayerType, rules: Rules, stream: Any
) -> None:
    """Write one state's noise-free successors."""
    stance, still = stance_of(state, state), Chance(False, stream, as_int(0))
    # Under every kick the player coasts alike. The last entry holds that until its own turn.
    coasted = len(commands) - 1
    out[coasted] = state
    move_player(out[coasted], build, rules, still)
    recover(out[coasted], build, rules)
    for action in range(len(commands)):
        command, successor = commands[action], out[action]
        chance = Chance(False, rng.later(stream, action), as_int(0))
        prefetch(out, action + 48)
        if command.kind == p.KICK:
            out[action] = out[np.uintp(coasted)]
            _, ax, ay = kick(state, state, command, stance, build, rules, still)
            move_ball(successor, ax, ay, rules, still)
            collide_one(successor, successor, build, rules, chance)
        else:
            out[action] = state
            advance(successor, command, stance, build, rules, chance)


@kernel
def _expand(states: States, orders: Orders, out: Any, rules: Rules, noise: bool, seed: Any) -> bool:
    for command in orders:
        if not _is_sound(command):
            return False
    for index in range(len(states) if len(orders) else 0):
        if not _copy_finite(states[index : index + 1], out[index]):
            return False
        state, stream = states[index], rng.later(seed, index * len(orders))
        if not noise:
            expand_one(state, orders, out[index], rules, rules, stream)
            continue
        stance = stance_of(state, state)
        for action, command in enumerate(orders):
            out[index, action], chance = state, Chance(True, rng.later(stream, action), as_int(0))
            advance(out[index, action], command, stance, rules, rules, chance)
    return True


@kernel
def _expand_standard(states: States, orders: Orders, out: Any, noise: bool, seed: Any) -> bool:
    return _expand(states, orders, out, STANDARD[LATEST], noise, seed)


@kernel
def _expand_under(
    states: States, orders: Orders, out: Any, rules: Any, noise: bool, seed: Any
) -> bool:
    return _expand(states, orders, out, rules[0], noise, seed)


@kernel
def _joint(out: Array, orders: Array, contacts: Array, given: Any, noise: bool, seed: Any) -> None:
    rules: Rules = given[0]
    for index in range(len(out)):
        players: States = out[index]
        commands: Orders = orders[index]
        ball, stream = players[0], rng.later(seed, index)
        holder, ax, ay = -1, 0.0, 0.0
        for number in range(len(players)):
            player, command = players[number], commands[number]
            chance, stance = Chance(noise, stream, PLAYER_SLOTS * number), stance_of(player, ball)
            touched, x, y = obey(player, ball, command, stance, rules, rules, chance)
            holder = number if touched and command.kind == p.CATCH else holder
            ax, ay = ax + x, ay + y
            move_player(player, rules, rules, chance)
            recover(player, rules, rules)
        is_free = holder < 0
        move_ball(ball, ax * is_free, ay * is_free, rules, Chance(noise, stream, as_int(0)))
        collide(players, ball, contacts, holder, not is_free, stream)


def transition(
    states: Array,
    commands: Array,
    server: int = 19,
    noise: bool = False,
    seed: int | None = None,
    rules: Mapping[str, float] | None = None,
) -> Array:
    """Return the state after one cycle for each state and its command.

    Arguments out of range are clamped, as on the server. Any player may catch, and no command is
    barred by an earlier one: a state has no memory of tackles and catches. As in open play without
    opponents, a move does nothing, and a foul is a tackle.

    Args:
        states: An array of ``STATE``.
        commands: An array of ``COMMAND``, of the same shape.
        server: The version of the server whose rules hold, 16 to 19.
        noise: Whether to add the server's noise. A tackle's success is random even without it.
        seed: Decides the noise and the luck of tackles. With None, each call draws differently.
        rules: Any of the server's parameters by name, or a player type's, to change them.
    """
    states, commands = _paired(states, commands)
    changed, noise, stream = _settings(server, rules, noise, seed)
    out, block = np.empty(states.size, STATE), np.empty(1, _Block.dtype)
    arrays = states.reshape(-1), commands.reshape(-1), out, block
    if changed is None:
        is_sound = run(_noisy if noise else _calm, *arrays, stream)
    else:
        is_sound = run(_under, *arrays, changed, noise, stream)
    if not is_sound:
        _refuse(states, commands)
    return out.reshape(states.shape)


def expand(
    states: Array,
    commands: Array,
    server: int = 19,
    noise: bool = False,
    seed: int | None = None,
    rules: Mapping[str, float] | None = None,
) -> Array:
    """Return every state's successor under every command, with an axis added for the commands.

    Args:
        states: An array of ``STATE``.
        commands: An array of ``COMMAND``, each of which is tried in every state.
        server: The version of the server whose rules hold, 16 to 19.
        noise: Whether to add the server's noise, which is drawn anew for each successor.
        seed: Decides the noise and the luck of tackles. With None, each call draws differently.
        rules: Any of the server's parameters by name, or a player type's, to change them.
    """
    states, commands = _checked(states, commands, np.size(states) * np.size(commands))
    changed, noise, stream = _settings(server, rules, noise, seed)
    out = np.empty((states.size, commands.size), STATE)
    arrays = states.reshape(-1), commands.reshape(-1), out
    if changed is None:
        is_sound = run(_expand_standard, *arrays, noise, stream)
    else:
        is_sound = run(_expand_under, *arrays, changed, noise, stream)
    if not is_sound:
        _refuse(states, commands)
    return out.reshape(states.shape + commands.shape)


def joint_transition(
    states: Array,
    commands: Array,
    server: int = 19,
    noise: bool = False,
    seed: int | None = None,
    rules: Mapping[str, float] | None = None,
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
        rules: Any of the server's parameters by name, or a player type's, to change them.
    """
    states, commands = _paired(states, commands)
    players = checks.whole("the number of players", (1, *states.shape)[-1], 1, 2 * p.MAX_TEAM_SIZE)
    _refuse(states, commands)
    out, contacts = states.reshape(-1, players).copy(), np.zeros(players + 1, CONTACT)
    changed, noise, stream = _settings(server, rules, noise, seed)
    own = STANDARD[LATEST:] if changed is None else changed
    contacts["radius"] = [own[0].player_size] * players + [own[0].ball_size]
    run(_joint, out, commands.reshape(-1, players), contacts, own, noise, stream)
    for name in BALL:
        out[name] = out[name][:, :1]
    return out.reshape(states.shape)


@kernel
def all_sound(commands: Orders) -> bool:
    """Tell whether all kinds and views are known, and no number is NaN."""
    sound = True
    for command in commands:
        sound &= _is_sound(command) and command.neck_turn == command.neck_turn
        sound &= 0 <= command["view"] < _VIEWS
    return sound


def check_commands(commands: Array) -> None:
    """Refuse unknown kinds and views, and NaN, in a C-ordered array of commands."""
    if run(all_sound, commands.ravel()):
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


def _settings(server: Any, rules: Any, noise: Any, seed: Any) -> tuple[Array | None, bool, Any]:
    """Return the rules unless they are the default ones, the noise, and the stream."""
    seed = secrets.randbits(64) if seed is None else checks.whole("seed", seed, 0) % 2**64
    changes = () if rules is None else checked_changes("rules", rules, RULE_NAMES)
    is_standard = checked_server(server) == Rules.server and not changes
    changed = None if is_standard else rules_of(checked_server(server), changes)
    return changed, checks.flag("noise", noise), rng.stream_of(seed)


def _typed(name: str, given: Any, dtype: np.dtype[Any]) -> Array:
    """Return an array in the only layout that kernels take, copying it if it has another."""
    array = np.asarray(given)
    if array.dtype is dtype and array.flags.c_contiguous and array.flags.carray:
        return array
    if dtype is COMMAND and array.dtype.names == MATCH_COMMAND.names:
        array = array[list(Order.fields)]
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
