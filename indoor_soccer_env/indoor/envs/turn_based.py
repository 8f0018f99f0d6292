"""The PettingZoo turn-based (AEC) environment: the paper's exact cycle."""

import copy
from collections.abc import Mapping
from typing import Any

from pettingzoo import AECEnv

from indoor_soccer_env.common import checks
from indoor_soccer_env.indoor.arena import Snapshot
from indoor_soccer_env.indoor.envs.parallel import NamedAgents
from indoor_soccer_env.indoor.match import take_turns
from indoor_soccer_env.indoor.state import NOBODY
from indoor_soccer_env.jit import Array, run

_BOOKS = (
    "agents",
    "agent_selection",
    "rewards",
    "_cumulative_rewards",
    "terminations",
    "truncations",
    "infos",
    "_skip_agent_selection",
)


class TurnBasedSoccer(NamedAgents, AECEnv):  # type: ignore[misc]
    """Indoor soccer in which each agent observes when its turn comes.

    Every tick has a fresh random order. An agent sees the field after the earlier players have
    acted and after its own first attempt to collect the ball. All else, arguments included, is
    as in ``ParallelSoccer``: the same seed and actions give the same game. An ``opponent``
    decides before the tick.
    """

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        """Start an episode, and select the first agent of the first tick."""
        self._start(seed, options)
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
        self.arena.require_started("observe()")
        number = self._names.index(checks.agent(agent, self._no_rewards))
        return self.arena.observe_one(number)

    def last(self, observe: bool = True) -> Any:
        """Return the selected agent's observation, cumulative reward, flags and info."""
        self.arena.require_started("last()")
        return super().last(observe)

    def agent_iter(self, max_iter: int = 2**63) -> Any:
        """Yield the selected agent until the episode has ended for all."""
        self.arena.require_started("agent_iter()")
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
        chosen = self._check_action(agent, action)
        # A visiting opponent is asked for the next tick within this call, and may fail.
        before = self.snapshot() if self.arena.has_visitors else None
        try:
            self._take_turn(agent, chosen)
        except Exception:
            if before is not None:
                self.restore(before)
            raise

    def _take_turn(self, agent: str, action: int) -> None:
        arena = self.arena
        arena.first_actions[self._names.index(agent)] = action
        following, eventful = run(take_turns, arena.world, arena.work, self._rewards, False)
        self._cumulative_rewards[agent] = 0.0
        self.rewards = self._no_rewards.copy()
        if following != NOBODY:
            self.agent_selection = self._names[following]
            return
        if eventful:
            self._read_match()
            self.rewards = dict(zip(self._names, self._rewards[0].tolist(), strict=True))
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
        arena = self.arena
        if arena.has_visitors:
            arena.consult_visitors()
        first, _ = run(take_turns, arena.world, arena.work, self._rewards, True)
        self.agent_selection = self._names[first]

    def snapshot(self) -> Snapshot:
        """Save the game, with its place in the tick, for ``restore``."""
        self.arena.require_started("snapshot()")
        books = {name: getattr(self, name) for name in _BOOKS}
        tick = self.arena.work.turns.copy(), self.arena.world.actions.copy()
        return self.arena.snapshot((copy.deepcopy(books), *tick))

    def restore(self, saved: Snapshot) -> dict[str, Array]:
        """Return to a snapshot, and give every agent's observation there."""
        self._restore(saved, turn_based=True)
        books, self.arena.work.turns[:], self.arena.world.actions[:] = saved.form
        for name, value in copy.deepcopy(books).items():
            setattr(self, name, value)
        self._read_match()
        return dict(zip(self._names, self.arena.observe()[0], strict=True))
