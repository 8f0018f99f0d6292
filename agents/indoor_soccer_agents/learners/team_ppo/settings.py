"""TeamPPO's settings."""

from dataclasses import dataclass
from typing import Any, Literal

from indoor_soccer_env.common import checks
from indoor_soccer_env.kernels.perceptron import MAX_UNITS
from indoor_soccer_env.kernels.threads import MAX_THREADS

MAX_LAYERS = 16


@dataclass(frozen=True)
class Settings:
    """How TeamPPO learns. A sample is one step of one player."""

    hidden: tuple[int, ...] = (64, 64)
    """The widths of the hidden ReLU layers."""
    critic: Literal["shared", "separate", "central"] = "shared"
    """What estimates values: one more output of the policy's network, a second network on the same
    inputs, or a second network that also reads the global state, as in MAPPO (Yu et al., 2022)."""

    players: int = 384
    """About how many learning players each thread plays. It decides the number of matches."""
    rollout: int = 9216
    """About how many samples each thread collects for one update."""
    epochs: float = 0.3
    """How many samples an update draws from its rollout, as a multiple of the rollout's size."""
    priority: float = 0.95
    """The share of draws made in proportion to the size of a sample's advantage. The loss weights
    each draw to undo that preference. With 0, all samples are drawn equally often, as in PPO's
    paper."""
    minibatch: int = 512
    """About how many draws each thread adds to one step of Adam."""

    learning_rate: float = 1.2e-3
    """Adam's first step size."""
    halve_after: int | None = 3000
    """The step size is halved after this many steps of Adam, a third after twice as many, and so
    on, which needs no budget to be known. None keeps it constant."""
    total_ticks: int | None = None
    """If given, the step size instead falls in a straight line, to zero after so many ticks."""
    gamma: float = 0.99
    """The discount of each step."""
    gae_lambda: float = 0.96
    """How far advantages trust rewards over values (Schulman et al., 2016)."""
    clip: float = 0.2
    """How far an action's probability ratio may leave 1 before its gradient stops."""
    entropy: float = 0.004
    """The weight of the bonus for keeping actions varied."""
    value_weight: float = 1.0
    """The weight of the critic's loss."""
    max_gradient: float = 1.0
    """A gradient with a greater norm is shortened to this."""

    ramp: int = 0
    """Over so many ticks, the opponents' chance of acting at random falls from 1 to 0."""
    self_play: float = 0.0
    """The share of play against itself. In half of it both sides learn, and in the other half it
    meets snapshots of itself."""
    snapshots: int = 8
    """How many snapshots the pool keeps."""
    pool_every: int = 100_000
    """Ticks between changes of the pool, each of which takes a snapshot under self-play."""
    focus: float = 2.0
    """How strongly the pool favours the opponents that it does worst against; 0 for not at all."""
    blind: float = 0.0
    """Indoors, the pool's share of blind tapes of actions. Each change of the pool searches on for
    tapes that beat the learner, which teaches it not to be predictable."""

    threads: int = 1
    """How many threads play and learn. The result depends on their number, but not on timing."""

    def __post_init__(self) -> None:
        if not isinstance(self.hidden, tuple | list) or len(self.hidden) > MAX_LAYERS:
            raise ValueError(
                f"hidden must be a tuple of up to {MAX_LAYERS} widths, such as (64, 64), "
                f"got {self.hidden!r}"
            )
        checks.one_of("critic", self.critic, ("shared", "separate", "central"))
        widths = tuple(checks.whole("a hidden width", n, 1, MAX_UNITS) for n in self.hidden)
        checked: dict[str, Any] = {"hidden": widths}
        for name, (check, *limits) in _RANGES.items():
            value = getattr(self, name)
            if value is not None or name not in ("halve_after", "total_ticks"):
                checked[name] = check(name, value, *limits)
        vars(self).update(checked)  # As plain Python numbers, which JSON can store.


_RANGES: dict[str, Any] = {
    **dict.fromkeys(["players", "rollout", "minibatch", "pool_every"], (checks.whole, 1)),
    **dict.fromkeys(["halve_after", "total_ticks"], (checks.whole, 1)),
    **dict.fromkeys(["gamma", "gae_lambda", "self_play", "blind"], (checks.number, 0, 1)),
    **dict.fromkeys(["learning_rate", "entropy", "value_weight"], (checks.number, 0)),
    **dict.fromkeys(["clip", "max_gradient"], (checks.number, 1e-6)),
    "epochs": (checks.number, 0.01, 100),
    "priority": (checks.number, 0, 0.99),
    "ramp": (checks.whole, 0),
    "snapshots": (checks.whole, 1, 100),
    "focus": (checks.number, 0, 10),
    "threads": (checks.whole, 1, MAX_THREADS),
}

PATIENT: dict[str, Any] = {
    "rollout": 24576,
    "epochs": 0.2,
    "learning_rate": 3.5e-3,
    "halve_after": 2000,
    "gamma": 0.995,
    "gae_lambda": 0.95,
    "entropy": 0.01,
}
"""The defaults with ``self_play`` or a ``ramp``, for long runs. Strong opponents give goals away
rarely, so the learner looks further ahead, and keeps exploring for longer."""

FOR_OUTSIDE: dict[str, Any] = {
    "critic": "separate",
    "rollout": 2048,
    "epochs": 10.0,
    "priority": 0.0,
    "minibatch": 64,
    "learning_rate": 3e-4,
    "halve_after": None,
    "gae_lambda": 0.95,
    "entropy": 0.0,
}
"""The defaults with ``env=``, after CleanRL's ``ppo_continuous_action.py``. Steps of an outside
environment cost far more than gradients, so each is used many times."""
