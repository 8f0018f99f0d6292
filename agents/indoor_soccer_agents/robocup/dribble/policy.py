"""Policies for ``RoboCupDribble-v0``, and their test."""

from typing import Any, NamedTuple, Self

import numpy as np

from indoor_soccer_agents.robocup.dribble.search import INPUTS, new_search, sweep
from indoor_soccer_env.common import checks
from indoor_soccer_env.common.archive import write_archive
from indoor_soccer_env.common.files import StrPath
from indoor_soccer_env.core.play import final_info
from indoor_soccer_env.jit import Array, run
from indoor_soccer_env.kernels.perceptron import Layers, Perceptron, stored_layers
from indoor_soccer_env.kernels.threads import cores, share
from indoor_soccer_env.policies.player import Player, Query
from indoor_soccer_env.robocup import Dribble

_SLICE = 128


def checked_inputs(observation: Any) -> Array:
    """Return one or more rows of a dribbler's inputs in the only layout that kernels take."""
    given = np.asarray(observation)
    if given.shape[-1:] != (INPUTS,) or given.dtype.kind not in "biuf":
        raise ValueError(
            f"a dribbler reads the {INPUTS} inputs of {Dribble.title}, "
            f"got observations of shape {given.shape} and dtype {given.dtype}"
        )
    checks.memory(f"{given.size // INPUTS:,} observations", given.size * 8)  # A copy and results
    with np.errstate(over="ignore"):
        inputs = np.array(given, np.float32, order="C")
    if not np.isfinite(inputs).all():
        raise ValueError("observations must be finite, got NaN or infinity")
    return inputs


class DribblePolicy(Player):
    """A policy for the dribble task that never samples. A subclass gives ``choose``."""

    plays, input_size = Dribble.title, INPUTS
    observation, action_set = Dribble().coding

    def choose(self, rows: Array) -> Array:
        """Return an action for each row."""
        raise NotImplementedError

    def respond(self, query: Query, state: Any) -> tuple[Array, None]:
        """Return an action for each row."""
        return self.choose(query.rows), None


class Dribbler(DribblePolicy):
    """Tries every action in the model, and takes the best by reward plus γV. It needs no torch.

    Args:
        layers: The value network V, as each layer's weights, biases and activation. It has seven
            inputs and one output.
        discount: γ, by which a reward counts less for each cycle that it lies ahead.
        margin: The metres by which a successor must have the ball inside kicking range.
        mirror: Whether V sees every state as if the ball were on the right.
        run_on: A successor is followed for up to so many full dashes before V judges it.
    """

    kind = "dribbler"
    command: str | None = None
    """The command line that made it, if one did."""
    threads: int | None = None
    """The most that share a large batch; all cores by default."""

    def __init__(
        self, layers: Layers, discount: float, margin: float, mirror: bool, run_on: int
    ) -> None:
        super().__init__()
        self.perceptron = Perceptron(layers)
        if (self.perceptron.inputs, self.perceptron.outputs) != (INPUTS, 1):
            raise ValueError(f"a value network needs {INPUTS} inputs and 1 output")
        self.search = {
            "discount": checks.number("discount", discount, 0, 1),
            "margin": checks.number("margin", margin, 0, 0.5),
            "mirror": checks.flag("mirror", mirror),
            "run_on": checks.whole("run_on", run_on, 0, 100),
        }
        own = np.array(list(self.search.values()), np.float32)
        self.parameters = np.concatenate([own, self.perceptron.packed])

    def backups(self, rows: Array) -> tuple[Array, Array]:
        """Return the best action for each row of seven inputs, and its reward plus γV.

        Args:
            rows: Observations of ``RoboCupDribble-v0``, of any numeric type and layout. Both
                results have one entry for each.
        """
        rows = checked_inputs(rows).reshape(-1, INPUTS)
        parameters = np.array(self.parameters, np.float32)  # joblib may have made them read-only.
        actions, values = np.empty(len(rows), np.int64), np.empty(len(rows))
        threads = 1 if len(rows) <= _SLICE else self.threads or cores()
        searches = [new_search(self.perceptron.scratch_size) for _ in range(threads)]

        def job(thread: int, start: int, stop: int) -> None:
            part = slice(start, stop)
            run(sweep, parameters, searches[thread], rows[part], actions[part], values[part])

        share(job, len(rows), _SLICE, threads)
        return actions, values

    def choose(self, rows: Array) -> Array:
        """Return the number of the best action for each row of seven inputs."""
        return self.backups(rows)[0]

    def save(self, path: StrPath) -> None:
        """Write the policy to exactly this path, without pickle."""
        header, arrays = self.perceptron.contents()
        header |= {
            "environment": Dribble.environment,
            "command": self.command,
            "search": self.search,
        }
        write_archive(path, self.kind, header, arrays)

    @classmethod
    def from_archive(cls, header: dict[str, Any], arrays: dict[str, Array]) -> Self:
        """Check and rebuild what ``save`` wrote."""
        dribbler = cls(stored_layers(header, arrays), **header["search"])
        dribbler.command = header["command"]
        return dribbler


class DribbleScore(NamedTuple):
    """How a policy did."""

    distance: float
    """The mean, in metres."""
    lost: float
    """The share of episodes in which it lost the ball."""


def score_dribbler(
    policy: Any, episodes: int = 1000, noise: bool = False, seed: int = 0
) -> DribbleScore:
    """Test a policy, which takes its likeliest actions.

    Args:
        policy: Anything with ``predict``.
        episodes: How many it plays.
        noise: Add the server's noise.
        seed: Decides every random draw. Each episode gets its own seed, derived from this one.
    """
    info = final_info(Dribble.of(noise=noise), policy, episodes, seed)
    return DribbleScore(float(info["distance"].mean()), float(info["terminated"].mean()))
