"""The algorithm: play, estimate advantages, draw samples, and take clipped steps.

It is PPO (Schulman et al., 2017) with one network for all players, and it knows nothing of soccer.
"""

import itertools
import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from indoor_soccer_agents.learners.team_ppo.arithmetic import scaling
from indoor_soccer_agents.learners.team_ppo.arithmetic.layers import BLOCK, END
from indoor_soccer_agents.learners.team_ppo.arithmetic.model import (
    act,
    copy_weights,
    new_model,
    new_scratch,
    tables,
    value_head,
)
from indoor_soccer_agents.learners.team_ppo.arithmetic.rollout import (
    add_up_returns,
    draw,
    estimate_advantages,
    new_rollout,
    row_types,
)
from indoor_soccer_agents.learners.team_ppo.arithmetic.update import TALLIES, Loss, Plan, optimise
from indoor_soccer_agents.learners.team_ppo.fields.field import Field
from indoor_soccer_agents.learners.team_ppo.settings import Settings
from indoor_soccer_agents.learners.team_ppo.shape import Shape
from indoor_soccer_env.common import checks
from indoor_soccer_env.common.archive import MAX_BYTES, checked_array
from indoor_soccer_env.jit import Array, run
from indoor_soccer_env.kernels.lanes import LANES, aligned_zeros
from indoor_soccer_env.kernels.perceptron import MAX_UNITS
from indoor_soccer_env.kernels.pinning import pinned
from indoor_soccer_env.kernels.threads import share

_COUNTED = ("updates", "ticks", "samples", "adam_steps")
_MEASURE_EVERY = 8  # Updates between measurements of the inputs, once these have settled
_NEWEST_RETURNS = 0.05  # The least share that an update has in the running size of returns


class Report(NamedTuple):
    """What one update measured."""

    episode_return: float
    """A player's mean return in the episodes that ended; NaN if none did."""
    policy_loss: float
    value_loss: float
    entropy: float
    kl: float
    """The approximate KL divergence from the policy that played."""
    clipped: float
    """The share of probability ratios that were outside the clipping range."""


class PPO:
    """Networks, and all that their training remembers.

    Args:
        shape: What a player reads and does.
        settings: How to learn.
        seed: Decides the first weights and every draw.
    """

    def __init__(self, shape: Shape, settings: Settings, seed: int) -> None:
        self.shape, self.settings, self.seed = shape, settings, seed
        self.check_size(1)
        self.model = new_model(shape, settings, np.random.default_rng(seed))
        self.moments = aligned_zeros(2, len(self.model.parameters))
        self.inputs = scaling.no_statistics(shape.inputs + shape.states)
        self.value_scale = np.ones(1)
        """The size of returns, in units of which the critic estimates them."""
        self.clock = {name: np.zeros((), np.int64) for name in _COUNTED}
        self.fields: Sequence[Field] = ()

    @property
    def arrays(self) -> dict[str, Array]:
        """Everything that an update changes."""
        learned = {"parameters": self.model.parameters, "scaling": self.model.scaling}
        running = {"moments": self.moments, "inputs": self.inputs, "value_scale": self.value_scale}
        return learned | running | self.clock

    def restore(self, stored: Mapping[str, Array]) -> None:
        """Check and take over a copy of ``arrays``."""
        for name, array in self.arrays.items():
            values = checked_array(stored[name], name, array.dtype, array.shape)
            array[...] = values.reshape(array.shape)

    def start_from(self, other: "PPO", columns: Array, sources: Array) -> None:
        """Copy another learner's networks, and the scales that they work at.

        Args:
            other: A learner that differs at most in its inputs.
            columns: The inputs that both have. Any others start with no weight.
            sources: Where the other learner has each of those.
        """
        for name in "scaling", "inputs":
            self.arrays[name][:, columns] = other.arrays[name][:, sources]
        self.value_scale[:] = other.value_scale
        copy_weights(other.model, self.model, columns, sources)

    def check_size(self, players: int) -> None:
        """Refuse networks or a rollout for so many players that would be too large."""
        shape, settings = self.shape, self.settings
        for name, count in ("inputs", shape.inputs), ("outputs", shape.actions.outputs):
            checks.whole(f"the number of a network's {name}", count, 1, MAX_UNITS)
        weights = 4 * int(np.concatenate(tables(shape, settings))[-1, END])
        if weights * (3 + settings.snapshots * bool(settings.self_play)) > MAX_BYTES:
            raise ValueError(
                f"hidden={settings.hidden} needs a file of over {MAX_BYTES:,} bytes, the limit"
            )
        samples = settings.rollout * settings.threads + 3 * players
        each = sum(row.itemsize for row in row_types(shape)) + 32 + 8 * settings.epochs
        draws = 8 * settings.minibatch * settings.threads
        checks.memory(
            f"{samples:,} samples and {settings.threads} threads",
            samples * each + draws + weights * (8 + 2 * settings.threads),
        )

    def attach(self, fields: Sequence[Field]) -> None:
        """Learn on these fields from now on, and allocate what that needs."""
        self.check_size(sum(players := [field.players for field in fields]))
        self.fields, busy = fields, min(self.settings.threads, len(fields))
        self.steps = max(1, round(self.settings.rollout * busy / sum(players)))
        self._ticks = self.steps * sum(field.matches for field in fields)
        # After its steps, a field has a row for where it stands and one for final observations.
        rows = self.steps + 2
        self.rollout = new_rollout(rows * sum(players), self.shape)
        edges = itertools.pairwise(np.cumsum([0, *players]) * rows)
        self._samples = [np.arange(start, stop).reshape(rows, -1) for start, stop in edges]
        self._tables = [self.rollout.part(samples) for samples in self._samples]
        self._rows = [[self.rollout.part(row) for row in samples] for samples in self._samples]
        threads = range(self.settings.threads)
        shared = pinned(self.model), pinned(self.rollout)
        self._work = [(*shared, pinned(new_scratch(self.model, self.shape))) for _ in threads]
        self._pinned_tables = list(map(pinned, self._tables))
        self._gradients = aligned_zeros(len(threads), len(self.model.parameters))

    def update(self) -> Report:
        """Play one rollout and learn from it. After any error, the networks are as before."""
        before = {name: array.copy() for name, array in self.arrays.items()}
        try:
            with np.errstate(all="ignore"):  # The checks for NaN say more than NumPy's warnings.
                return self._update()
        except BaseException:
            for name, array in self.arrays.items():
                array[...] = before[name]
            raise

    def _update(self) -> Report:
        settings, rollout, clock = self.settings, self.rollout, self.clock

        # Each thread plays its fields.
        endings = np.zeros((len(self.fields), 2))

        def play(thread: int, number: int, _: int) -> None:
            endings[number] = self._play(number, thread)

        share(play, len(self.fields), 1, settings.threads)
        present = ~rollout.absent
        samples = int(np.count_nonzero(present))
        clock["updates"] += 1
        clock["samples"] += samples
        clock["ticks"] += self._ticks

        # Bring inputs, values and advantages to a size near 1.
        if clock["updates"] < 4 * _MEASURE_EVERY or clock["updates"] % _MEASURE_EVERY == 0:
            self._rescale_inputs()
        mean = float(rollout.advantages.sum()) / samples
        variance = float(np.square(rollout.advantages).sum()) / samples - mean**2
        self._require_finite("a reward or a value, and so the loss,", variance)
        value_gain = self._rescale_values(present, samples)
        advantage_gain = 1 / (math.sqrt(max(variance, 0.0)) + 1e-8)
        loss = Loss(
            settings.clip, settings.entropy, settings.value_weight, mean, advantage_gain, value_gain
        )

        # All threads work through the minibatches together.
        plan = self._plan(self._draw(present, samples))

        def learn(thread: int, *_: int) -> None:
            run(optimise, *self._work[thread], loss, plan)

        share(learn, settings.threads, 1, settings.threads)
        clock["adam_steps"] += len(plan.samples)
        tallies = plan.tallies.sum(axis=(0, 2)) / plan.samples.size
        self._require_finite("the loss", tallies, self.model.parameters, self.moments)
        total, episodes = endings.sum(axis=0)
        return Report(float(total / episodes), *tallies.tolist())

    def _play(self, number: int, thread: int) -> tuple[float, int]:
        """Fill one field's part of the rollout. Return the sum and count of finished returns."""
        field, table, rows = self.fields[number], self._tables[number], self._rows[number]
        samples, work, steps = self._samples[number], self._work[thread], self.steps
        own = self._pinned_tables[number]
        generator = np.random.default_rng([self.seed, int(self.clock["updates"]), number + 1])
        self.shape.actions.noise(generator, table.actions.reshape(samples.size, -1))

        for array in table.rewards, table.terminated, table.truncated, table.absent:
            array.fill(0)
        field.observe(rows[0])
        if not field.play_compiled(work, own, samples):
            for t in range(steps):
                run(act, *work, samples[t])
                if field.step(rows[t], rows[t + 1], rows[-1]):
                    # A time limit is no end of the world: the critic says what was still to come.
                    cut = rows[t].truncated
                    run(act, *work, samples[-1, cut])
                    rows[t].final_values[cut] = rows[-1].values[cut]
        run(act, *work, samples[steps])
        table.absent[steps:] = True

        discounts = self.settings.gamma, self.settings.gae_lambda
        run(estimate_advantages, own, steps, *discounts, float(self.value_scale[0]))
        return run(add_up_returns, own, steps, field.returns)  # type: ignore[no-any-return]

    def _rescale_inputs(self) -> None:
        for table in self._tables:
            run(scaling.measure, table.observations[: self.steps], self.inputs, 0)
            run(scaling.measure, table.states[: self.steps], self.inputs, self.shape.inputs)
        self._require_finite("an observation", self.inputs)
        self.model.scaling[:] = scaling.centres_and_gains(self.inputs)

    def _rescale_values(self, present: Array, samples: int) -> float:
        """Follow the size of the returns, and keep the critic's estimates as they are.

        This is PopArt (van Hasselt et al., 2016) without its shift. Returns the factor from
        values on the old scale to values on the new one.
        """
        returns = (self.rollout.values + self.rollout.advantages) * present
        square = float(np.square(returns).sum()) / samples
        newest = max(1 / int(self.clock["updates"]), _NEWEST_RETURNS)
        growth = math.sqrt(1 - newest + newest * square) if square else 1.0
        self.value_scale *= growth
        for array in value_head(self.model):
            array /= growth
        return 1 / growth

    def _draw(self, present: Array, samples: int) -> Array:
        """Draw the minibatches, shaped (minibatches, threads, draws), and weight their samples.

        The gradients of both losses are proportional to a sample's advantage, so a draw that
        favours large advantages learns about as much from fewer samples.
        """
        settings, sizes = self.settings, abs(self.rollout.advantages)
        total = float(sizes.sum())
        priority = settings.priority if total else 0.0
        chances = sizes * (priority * samples / (total or 1)) + present * np.float32(1 - priority)
        np.divide(1, chances, out=self.rollout.weights)

        part = BLOCK * max(1, round(settings.minibatch / BLOCK))
        count = max(1, round(settings.epochs * samples / (settings.threads * part)))
        drawn = np.empty(count * settings.threads * part, np.int64)
        generator = np.random.default_rng([self.seed, int(self.clock["updates"])])
        run(draw, chances, generator.random(), drawn)
        generator.shuffle(drawn)
        return drawn.reshape(count, settings.threads, part)

    def _plan(self, minibatches: Array) -> Plan:
        settings, earlier = self.settings, int(self.clock["adam_steps"])
        rates = np.full(len(minibatches), settings.learning_rate)
        if settings.total_ticks:
            rates *= 1 - (self.clock["ticks"] - self._ticks) / settings.total_ticks
        elif settings.halve_after:
            rates /= 1 + (earlier + np.arange(len(rates))) / settings.halve_after
        tallies = np.zeros((settings.threads, len(TALLIES), LANES), np.float32)
        shared = self.moments, self._gradients, tallies, np.zeros(3, np.int64)
        return Plan(minibatches, rates, earlier, settings.max_gradient, *shared)

    def _require_finite(self, what: str, *values: Array | float) -> None:
        if not all(np.isfinite(value).all() for value in values):
            raise FloatingPointError(
                f"{what} became NaN or infinite in update {self.clock['updates']}; the learner and "
                "any checkpoint are as they were before it. Check the environment's rewards and "
                "observations, or lower learning_rate"
            )
