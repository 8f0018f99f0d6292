"""The PettingZoo turn-based (AEC) environment: the paper's exact cycle."""

import copy
from collections.abc import Callable, Mapping
from typing import Any, Unpack

import numpy as np
from pettingzoo import AECEnv

from indoor_soccer_env.common import checks
from indoor_soccer_env.core.arena import Snapshot
from indoor_soccer_env.envs.base import EnvOptions
from indoor_soccer_env.envs.parallel import NamedAgents
from indoor_soccer_env.indoor.game import IndoorSimulator
from indoor_soccer_env.indoor.match import observe_matches, take_turns
from indoor_soccer_env.indoor.state import NOBODY, Turns
from indoor_soccer_env.jit import Array, bind

_BOOKS = (
    "agents",
    "agent_selection",
    "rewards",
    "_cumulative_rewards",
    "terminations",
    "truncations",
    "infos",
    "_skip_agent_selection",
    "_turns",
    "_player",
)


class TurnBasedSoccer(NamedAgents, AECEnv):  # type: ignore[misc]
    """Indoor soccer in which each agent observes when its turn comes.

    Every tick has a fresh random order. An agent sees the field after the earlier players have
    acted and after its own first attempt to collect the ball. All else, arguments included, is
    as in ``ParallelSoccer``: the same seed and actions give the same game. An ``opponent``
    decides before the tick.
    """

    def __init__(self, **options: Unpack[EnvOptions]) -> None:
        super().__init__(**options)
        if not isinstance(self.arena.simulator, IndoorSimulator):
            raise ValueError(f"{self.options.environment} has no turn-based form")
        self._turns, self._everyone = np.zeros(1, Turns.dtype), self.options.players

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state, _turns=state["_turns"].copy())  # It may arrive read-only.

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        """Start an episode, and select the first agent of the first tick."""
        self._begin(seed, options)
        self._read_match()
        self.agents = list(self._names)
        self.rewards = self._no_rewards.copy()
        self._cumulative_rewards = self._no_rewards.copy()
        self.terminations, self.truncations = self._all_false.copy(), self._all_false.copy()
        self.infos = self._infos()
        self._skip_agent_selection = None
        self._open_tick()

    def observe(self, agent: str) -> Array:
        """Return an agent's inputs at this moment."""
        checks.started(self.arena.started, "observe()")
        calls, buffer = self.arena.one_step.calls, self.arena.one_step.observations[:1]
        if agent not in calls:
            player = self._everyone.index(checks.agent(agent, self._no_rewards))
            coding = self.options.coding_number(self.options.coding)
            which = np.arange(1), player, player + 1, coding
            calls[agent] = self._bind(observe_matches, *which, buffer[None])
        calls[agent]()
        return buffer.flatten()

    def _bind(self, loop: Callable[..., Any], *arguments: Any) -> Callable[[], Any]:
        simulator: Any = self.arena.simulator
        return bind(loop, *simulator.context(), *arguments)

    def last(self, observe: bool = True) -> Any:
        """Return the selected agent's observation, cumulative reward, flags and info."""
        checks.started(self.arena.started, "last()")
        return super().last(observe)

    def agent_iter(self, max_iter: int = 2**63) -> Any:
        """Yield the selected agent until the episode has ended for all."""
        checks.started(self.arena.started, "agent_iter()")
        return super().agent_iter(max_iter)

    def step(self, action: Any) -> None:
        """Carry out the selected agent's action, which is None once the episode has ended."""
        if not self.agents:
            self._require_running()
        agent = self.agent_selection
        if not self._running:
            if action is not None:
                raise ValueError(
                    f"the episode has ended, so {agent}'s action must be None, got {action!r}"
                )
            # Callers may have kept these, and PettingZoo deletes from them.
            self.agents, self.infos = list(self.agents), dict(self.infos)
            self._was_dead_step(None)
            return
        is_plain = type(action) is int and 0 <= action < self.arena.action_set.count
        chosen = action if is_plain else self._checked([agent], [action])[0]
        # An opponent in Python is asked for the next tick within this call, and may fail.
        before = self.snapshot() if self.arena.calls_python else None
        try:
            self._take_turn(agent, chosen)
        except Exception:
            if before is not None:
                self.restore(before)
            raise

    def _take_turn(self, agent: str, action: int) -> None:
        self.arena.seats.numbers[0, self._player] = action
        is_tick_over, eventful = self._go_on(False)
        self._cumulative_rewards[agent] = 0.0
        self.rewards = self._no_rewards.copy()
        if not is_tick_over:
            return
        if eventful:
            self._read_match()
            self.rewards = dict(zip(self._names, self.arena.one_step.rewards.tolist(), strict=True))
            self._accumulate_rewards()
            self.terminations = dict.fromkeys(self._names, self._terminated)
            self.truncations = dict.fromkeys(self._names, self._truncated)
        self.infos = self._infos()
        self._show()
        if self._running:
            self._open_tick()
        else:
            self.agent_selection = self._names[0]

    def _open_tick(self) -> None:
        if self.arena.calls_python:
            self.arena.consult_python()
        self._go_on(True)

    def _go_on(self, opening: bool) -> tuple[bool, bool]:
        """Select the next agent of the tick; tell if there was none, and if there was an event."""
        one = self.arena.one_step
        if opening not in one.calls:
            one.calls[opening] = self._bind(take_turns, self._turns, one.rewards, opening)
        self._player, eventful = one.calls[opening]()
        if self._player != NOBODY:
            self.agent_selection = self._everyone[self._player]
        return self._player == NOBODY, eventful

    def snapshot(self) -> Snapshot:
        """Save the game, with its place in the tick, for ``restore``."""
        checks.started(self.arena.started, "snapshot()")
        return self.arena.snapshot(copy.deepcopy({name: getattr(self, name) for name in _BOOKS}))

    def restore(self, saved: Snapshot) -> dict[str, Array]:
        """Return to a snapshot, and give every agent's observation there."""
        self.arena.restore(saved, has_form=True)
        self._turns[:] = saved.form["_turns"]
        self.__dict__.update(copy.deepcopy(saved.form), _turns=self._turns)
        return self._observations()
