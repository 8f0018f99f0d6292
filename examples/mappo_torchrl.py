"""MAPPO with TorchRL: one shared actor, and a critic on the global state.

Run it in a venv of its own:  pip install . torchrl
"""

import argparse

import torch
from tensordict.nn import InteractionType, TensorDictModule
from torch import nn
from torchrl.envs import PettingZooWrapper
from torchrl.modules import MLP, ProbabilisticActor
from torchrl.objectives import ClipPPOLoss

import indoor_soccer_env as soccer
from indoor_soccer_agents import Network

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--rounds", type=int, default=25, help="rollouts of 2,000 ticks")
rounds = parser.parse_args().rounds
torch.manual_seed(0)

game = soccer.parallel_env(scenario="3v1", opponent="bro")
env = PettingZooWrapper(game, return_state=True, categorical_actions=True, seed=0)
players = len(game.possible_agents)

network = MLP(14, 4, num_cells=[64, 64], activation_class=nn.Tanh)
actor = ProbabilisticActor(
    TensorDictModule(network, [("home", "observation")], [("home", "logits")]),
    in_keys={"logits": ("home", "logits")},
    out_keys=[("home", "action")],
    distribution_class=torch.distributions.Categorical,
    default_interaction_type=InteractionType.RANDOM,
    return_log_prob=True,
)


class TeamValue(nn.Module):
    """One value for the global state, repeated for each player."""

    def __init__(self):
        super().__init__()
        self.value = MLP(game.state_space.shape[0], 1, num_cells=[64, 64])

    def forward(self, state):
        return self.value(state).unsqueeze(-2).expand(*state.shape[:-1], players, 1)


critic = TensorDictModule(TeamValue(), ["state"], [("home", "state_value")])
loss = ClipPPOLoss(actor, critic, entropy_coeff=0.01, normalize_advantage=True)
loss.set_keys(
    action=("home", "action"),
    value=("home", "state_value"),
    **{key: ("home", key) for key in ("reward", "done", "terminated")},
)
loss.make_value_estimator(gamma=0.99, lmbda=0.95)
optimiser = torch.optim.Adam(loss.parameters(), 1e-3)


def success_rate():
    """Copy the actor into a Network, so that the test games run compiled."""
    linear = [layer for layer in network if isinstance(layer, nn.Linear)]
    arrays = [(layer.weight.numpy(force=True), layer.bias.numpy(force=True)) for layer in linear]
    policy = Network(
        [(*pair, kind) for pair, kind in zip(arrays, ["tanh", "tanh", "none"], strict=True)]
    )
    return soccer.play(policy, "bro", scenario="3v1", games=1000).home_goals.mean()


print(f"before: scores in {success_rate():.0%} of episodes")
for _ in range(rounds):
    with torch.no_grad():
        rollout = env.rollout(2000, actor, break_when_any_done=False)
        loss.value_estimator(rollout)
    for _ in range(4):
        for rows in torch.randperm(len(rollout)).split(250):
            terms = loss(rollout[rows])
            optimiser.zero_grad()
            (terms["loss_objective"] + terms["loss_critic"] + terms["loss_entropy"]).backward()
            optimiser.step()
print(f"after: scores in {success_rate():.0%} of episodes")
