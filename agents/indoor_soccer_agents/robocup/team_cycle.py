"""A team's cycle: update the world model, let each player decide, and run the learned skill."""

from typing import Any

import numpy as np

from indoor_soccer_agents.robocup.behaviours.looking import has_lost_ball, look
from indoor_soccer_agents.robocup.behaviours.play import decide
from indoor_soccer_agents.robocup.dribble.search import best_action, dash_on, margin_of, search_in
from indoor_soccer_agents.robocup.perception.particles import PARTICLE
from indoor_soccer_agents.robocup.perception.tracking import track
from indoor_soccer_agents.robocup.perception.world import (
    SETTINGS,
    WORLD,
    World,
    become,
    foresee,
    read_state,
)
from indoor_soccer_env.jit import Array, as_int, kernel, routine
from indoor_soccer_env.kernels import rng
from indoor_soccer_env.robocup.aiming import order
from indoor_soccer_env.robocup.dribbling import ACTIONS, inputs_of, pose
from indoor_soccer_env.robocup.model import parameters as p
from indoor_soccer_env.robocup.model.player_types import copy_type
from indoor_soccer_env.robocup.model.state import Order
from indoor_soccer_env.robocup.model.transitions import Orders
from indoor_soccer_env.robocup.observations.inputs import TOOK_RESTART

PARTICLES = 16
_ON_COURSE = 10  # Degrees from the wanted direction within which a player just dashes on
_WORLD_SIZE, _DRIBBLER = WORLD.itemsize, len(SETTINGS)
_SEER_SIZE = _WORLD_SIZE + 2 * PARTICLES * PARTICLE.itemsize


def memory_size(players: int, vision: bool) -> int:
    """Return the bytes of one world model for the team, or of one with particles for each."""
    return players * _SEER_SIZE if vision else _WORLD_SIZE


@routine
def run_dribbler(parameters: Array, scratch: Array, world: World, command: Order) -> None:
    """Let the learned policy choose, unless a dash along the course plainly keeps the ball."""
    search, inputs = search_in(scratch), inputs_of(world, command.direction)
    is_on_course = abs(pose(search.states[0], inputs)) < _ON_COURSE
    copy_type(world, search.build[0])
    search.states[0].effort = world.effort_max
    if is_on_course and dash_on(search, as_int(0), margin_of(parameters, search), 0):
        chosen = ACTIONS[0]
    else:
        chosen = ACTIONS[best_action(parameters, search, inputs)[0]]
    order(command, chosen.kind, chosen.power, chosen.direction)


@kernel
def read_settings(world: World, parameters: Array) -> None:
    """Take in the team's settings, which are the first of its parameters."""
    world.passing, world.learned_dribble = parameters[0] > 0, parameters[1] > 0
    world.set_pieces, world.old_goalie = parameters[2] > 0, parameters[3] > 0
    world.chasing, world.cycle = parameters[4] > 0, world.cycle + 1


@kernel
def think(parameters: Array, scratch: Array, world: World, command: Order) -> None:
    """Fill in one player's command."""
    order(command, p.NONE, 0.0, 0.0)
    command.neck_turn, command["view"], world.dribbling = 0.0, 0, False
    if not world.is_out_of_play:
        decide(world, command)
    if world.dribbling:
        run_dribbler(parameters[_DRIBBLER:], scratch, world, command)


@kernel
def choose_by_state(
    parameters: Array, memory: Array, scratch: Array, rows: Array, commands: Orders, stream: Any
) -> None:
    """Play from the full state, for which all players share one world model."""
    world: World = memory[:_WORLD_SIZE].view(WORLD)[0]
    barred = -1
    for number in range(len(rows)):
        barred = number if rows[number, TOOK_RESTART] else barred
    read_settings(world, parameters)
    read_state(world, rows[0])
    foresee(world, barred)
    for number in range(len(rows)):
        become(world, rows[number])
        think(parameters, scratch, world, commands[number])


@kernel
def choose_by_vision(
    parameters: Array, memory: Array, scratch: Array, rows: Array, commands: Orders, stream: Any
) -> None:
    """Play from the view cones. Each player has its own world model, and they share nothing."""
    for number in range(len(rows)):
        own, command = memory[number * _SEER_SIZE : (number + 1) * _SEER_SIZE], commands[number]
        world: World = own[:_WORLD_SIZE].view(WORLD)[0]
        particles = own[_WORLD_SIZE:].view(PARTICLE)
        world.vision = True
        read_settings(world, parameters)
        track(world, particles, rows[number], np.uint64(rng.random_bits(stream, number)))
        foresee(world, number if world.took_restart else -1)
        think(parameters, scratch, world, command)
        if not has_lost_ball(world):
            look(world, command)
        world.kind, world.power, world.direction = command.kind, command.power, command.direction
