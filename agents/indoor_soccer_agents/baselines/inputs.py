"""A fixed rescaling of the inputs, which lets a network tell near from very near."""

import numpy as np
import torch
from gymnasium.spaces import Box
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor

from indoor_soccer_env import INPUT_NAMES

# One step changes a scaled distance by only 0.005, and the ball's speed stays under 0.12.
_CENTRE_AND_GAIN = {"ball_distance": (0.95, 16.0), "ball_speed": (0.03, 25.0)}
_OTHER_DISTANCES = 0.6, 8.0


class Magnified(BaseFeaturesExtractor):
    """Centres and magnifies the scaled distances and speed. ``export`` folds it into the layers."""

    centre: torch.Tensor
    gain: torch.Tensor

    def __init__(self, observation_space: Box) -> None:
        super().__init__(observation_space, observation_space.shape[0])
        table = np.tile(np.array([0, 1], np.float32), (self.features_dim, 1))
        for row, name in enumerate(INPUT_NAMES):
            usual = _OTHER_DISTANCES if name.endswith("distance") else table[row]
            table[row] = _CENTRE_AND_GAIN.get(name, usual)
        self.register_buffer("centre", torch.tensor(table[:, 0]))
        self.register_buffer("gain", torch.tensor(table[:, 1]))

    def forward(self, observations: torch.Tensor) -> torch.Tensor:
        """Return the rescaled inputs."""
        return (observations - self.centre) * self.gain
