"""PIPE's parameters."""

from dataclasses import dataclass

from indoor_soccer_env.common import checks


@dataclass(frozen=True)
class Settings:
    """The defaults are those of section 5 of the paper, whose symbol each entry names."""

    population_size: int = 10
    """PS: programs in a generation, each of which plays one game."""
    terminal_probability: float = 0.8
    """P_T: the chance of a terminal at a new node."""
    learning_rate: float = 0.2
    """lr."""
    epsilon: float = 1.0
    """ε: how little the step depends on fitness."""
    elitist_probability: float = 0.0
    """P_el: the chance of learning towards the best so far, in place of a generation."""
    mutation_probability: float = 0.1
    """P_M."""
    mutation_rate: float = 0.2
    """mr."""
    constant_threshold: float = 0.3
    """T_R: above this probability, R is a node's stored constant."""
    prune_threshold: float = 0.999999
    """T_P."""

    def __post_init__(self) -> None:
        # At 1, the learning rate and the elitist probability would each loop for ever.
        limits = {"learning_rate": 0.99, "elitist_probability": 0.99, "epsilon": 1e9}
        for name, value in vars(self).items():
            if name == "population_size":
                value = checks.whole(name, value, 1, 100_000)
            else:
                low = 1e-9 if name in ("epsilon", "terminal_probability") else 0
                value = checks.number(name, value, low, limits.get(name, 1))
            object.__setattr__(self, name, value)
