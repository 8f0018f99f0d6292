"""TeamPPO's kernels against torch's autograd, and against numbers worked out by hand."""

import numpy as np
import pytest
import torch
from gymnasium.spaces import Box, Discrete, MultiDiscrete, Tuple
from torch.distributions import Categorical, Normal

from indoor_soccer_agents.learners.team_ppo.arithmetic import scaling
from indoor_soccer_agents.learners.team_ppo.arithmetic.layers import weights_and_biases
from indoor_soccer_agents.learners.team_ppo.arithmetic.model import (
    act,
    new_model,
    new_scratch,
    policy_layers,
)
from indoor_soccer_agents.learners.team_ppo.arithmetic.rollout import (
    draw,
    estimate_advantages,
    new_rollout,
)
from indoor_soccer_agents.learners.team_ppo.arithmetic.update import Loss, Plan, optimise
from indoor_soccer_agents.learners.team_ppo.settings import Settings
from indoor_soccer_agents.learners.team_ppo.shape import Actions, Shape
from indoor_soccer_env.jit import run
from indoor_soccer_env.kernels.pinning import pinned

SAMPLES, INPUTS, STATES = 256, 19, 6
LOSS = Loss(0.2, 0.03, 0.7, advantage_mean=0.1, advantage_gain=1.3, value_gain=0.9)
# Each has its space, the options of each choice, and the option that uses each number.
KINDS = {
    "numbered": (Discrete(6), [6], []),
    "several choices": (MultiDiscrete([3, 4]), [3, 4], []),
    "continuous": (Box(-1, 1, (3,)), [], [None] * 3),
    "choice with parameters": (
        Tuple([Discrete(3), Tuple([Box(-1, 1, (size,)) for size in (2, 0, 1)])]),
        [3],
        [0, 0, 2],
    ),
}


class Problem:
    """Random networks and samples, and the same written with torch in float64."""

    def __init__(self, kind, critic, hidden=(37, 10)):
        space, self.options, self.owners = KINDS[kind]
        self.shape = Shape(INPUTS, STATES * (critic == "central"), Actions(space), masked=True)
        random = np.random.default_rng(0)
        self.model = model = new_model(self.shape, Settings(hidden=hidden, critic=critic), random)
        for array in self.views(model.parameters):
            array[:] = random.normal(0, 0.8 / np.sqrt(array.shape[-1]), array.shape)
        model.scaling[:] = random.uniform(0.3, 1, model.scaling.shape)
        self.tensors = [torch.tensor(a, dtype=float).requires_grad_() for a in self.views(model[0])]

        self.rollout = rollout = new_rollout(SAMPLES, self.shape)
        for array in rollout.observations, rollout.states, rollout.advantages:
            array[:] = random.normal(size=array.shape)
        rollout.weights[:] = random.uniform(0.2, 2, SAMPLES)
        rollout.masks[:] = random.random(rollout.masks.shape) < 0.7
        rollout.masks[:, np.cumsum(self.options, dtype=int) - 2] = True
        self.act()

    def views(self, vector):
        layers = [*self.model.actor, *self.model.critic]
        return [array for layer in layers for array in weights_and_biases(vector, layer)]

    def act(self):
        self.shape.actions.noise(np.random.default_rng(1), self.rollout.actions)
        scratch, samples = new_scratch(self.model, self.shape), np.arange(len(self.rollout.values))
        run(act, *map(pinned, (self.model, self.rollout, scratch)), samples)

    def optimise(self, minibatches, rate, max_gradient):
        steps, parts, _ = minibatches.shape
        moments, gradients = (np.zeros((n, len(self.model[0])), np.float32) for n in (2, parts))
        shared = moments, gradients, np.zeros((parts, 5, 8), np.float32), np.zeros(3, np.int64)
        plan = Plan(minibatches, np.full(steps, rate), 0, max_gradient, *shared)
        scratch = new_scratch(self.model, self.shape)
        run(optimise, *map(pinned, (self.model, self.rollout, scratch)), LOSS, plan)
        return plan

    def outputs(self):
        def network(tensors, x):
            for weights, biases in zip(tensors[:-2:2], tensors[1:-2:2], strict=True):
                x = torch.relu(x @ weights.T + biases)
            return x @ tensors[-2].T + tensors[-1]

        centre, gain = torch.tensor(self.model.scaling, dtype=float)
        inputs = (torch.tensor(np.hstack(self.rollout[:2])) - centre) * gain
        split = 2 * len(self.model.actor)
        outputs = network(self.tensors[:split], inputs[:, :INPUTS])
        values = network(self.tensors[split:], inputs) if self.tensors[split:] else outputs
        return outputs, values[:, -1]

    def distribution(self):
        """Return the log-probabilities of the rollout's actions, the entropies and the values."""
        (outputs, values), actions = self.outputs(), torch.tensor(self.rollout.actions, dtype=float)
        log_probability = entropy = at = 0
        for choice, count in enumerate(self.options):
            allowed = torch.tensor(self.rollout.masks[:, at : at + count])
            found = Categorical(logits=outputs[:, at : at + count].masked_fill(~allowed, -1e9))
            log_probability += found.log_prob(actions[:, choice])
            entropy, at = entropy + found.entropy(), at + count
        for number, owner in enumerate(self.owners):
            deviation = outputs[:, at + len(self.owners) + number].clamp(-5, 1).exp()
            found = Normal(outputs[:, at + number], deviation)
            is_used = True if owner is None else actions[:, 0] == owner
            log_probability += is_used * found.log_prob(actions[:, len(self.options) + number])
            entropy = entropy + is_used * found.entropy()
        return log_probability, entropy, values

    def loss(self, samples):
        rollout = self.rollout._make(map(torch.tensor, self.rollout))
        log_probability, entropy, values = self.distribution()
        ratio = (log_probability - rollout.log_probabilities).exp()
        advantage = (rollout.advantages - LOSS.advantage_mean) * LOSS.advantage_gain
        policy = -torch.min(ratio * advantage, ratio.clamp(0.8, 1.2) * advantage)
        value = 0.5 * (values - (rollout.values + rollout.advantages) * LOSS.value_gain) ** 2
        each = policy + LOSS.value_weight * value - LOSS.entropy * entropy
        return (rollout.weights * each)[samples.ravel()].mean()

    def age(self):
        """Make the rollout look like an earlier policy's, so that about half the ratios clip."""
        self.rollout.log_probabilities[:] += np.random.default_rng(2).normal(0, 0.3, SAMPLES)
        self.rollout.values[:] += 0.5


@pytest.mark.parametrize("critic", ["shared", "separate", "central"])
@pytest.mark.parametrize("kind", KINDS)
def test_gradients_are_autograds(kind, critic):
    problem = Problem(kind, critic)
    log_probabilities, _, values = (one.detach().numpy() for one in problem.distribution())
    assert problem.rollout.log_probabilities == pytest.approx(log_probabilities, abs=1e-4)
    assert problem.rollout.values == pytest.approx(values, abs=1e-5)
    problem.age()
    samples = np.random.default_rng(3).permutation(SAMPLES).reshape(1, 2, -1)

    gradient = problem.optimise(samples, 0.0, 1.0).gradients[0]

    problem.loss(samples).backward()
    for found, tensor in zip(problem.views(gradient), problem.tensors, strict=True):
        assert abs(found - tensor.grad.numpy()).max() < 1e-5 * tensor.grad.abs().max()
        found[:] = 0
    assert not gradient.any(), "the padding has no gradient"


@pytest.mark.parametrize("hidden", [(), (64, 5, 33)])
def test_steps_are_those_of_torchs_adam(hidden):
    problem = Problem("choice with parameters", "central", hidden)
    problem.age()
    minibatches = np.random.default_rng(3).integers(SAMPLES, size=(5, 3, 64))

    problem.optimise(minibatches, 0.01, 0.1)

    adam = torch.optim.Adam(problem.tensors, 0.01, betas=(0.9, 0.99), eps=1e-6)
    for samples in minibatches:
        adam.zero_grad()
        problem.loss(samples).backward()
        assert torch.nn.utils.clip_grad_norm_(problem.tensors, 0.1) > 0.1
        adam.step()
    for found, tensor in zip(problem.views(problem.model[0]), problem.tensors, strict=True):
        assert found == pytest.approx(tensor.detach().numpy(), abs=1e-4)


def test_actions_follow_their_distribution_and_masks():
    problem = Problem("choice with parameters", "shared", ())
    problem.rollout = rollout = new_rollout(20_000, problem.shape)
    problem.model.parameters[:] = 0
    problem.views(problem.model[0])[1][:9] = *np.log([1, 9, 3]), 0.5, 0, 0, np.log(0.1), 0, 0
    rollout.masks[:] = True, False, True

    problem.act()

    assert np.bincount(rollout.actions[:, 0].astype(int)) / 20_000 == pytest.approx(
        [0.25, 0, 0.75], abs=0.01
    )
    assert 1 not in rollout.actions[:, 0]
    numbers = rollout.actions[:, 1]
    assert (numbers.mean(), numbers.std()) == pytest.approx((0.5, 0.1), abs=0.003)


def test_the_saved_layers_include_the_scaling():
    problem = Problem("numbered", "shared")
    x = problem.rollout.observations

    for weights, biases, activation in policy_layers(problem.model, 6):
        x = x @ weights.T + biases
        x = np.maximum(x, 0) if activation == "relu" else x

    assert x == pytest.approx(problem.outputs()[0][:, :6].detach().numpy(), abs=1e-5)


def test_advantages_worked_out_by_hand():
    # With γ = λ = 1/2, rewards 1, 2, 3 (after scaling) and values 2, 4, 6, 8, the surprises of an
    # episode that goes on are 1 + 2 − 2, 2 + 3 − 4 and 3 + 4 − 6: all 1.
    shape = Shape(1, 0, Actions(Discrete(2)), masked=False)
    table = new_rollout(20, shape).part(np.arange(20).reshape(4, 5))
    table.rewards[:3], table.values[:] = [[10], [20], [30]], [[2], [4], [6], [8]]
    table.terminated[1, [1, 3, 4]] = table.truncated[1, [2, 3]] = table.absent[2, 4] = True
    table.final_values[1] = 20

    run(estimate_advantages, pinned(table), 3, 0.5, 0.5, 10.0)

    assert table.advantages[:3].T.tolist() == [
        [1 + 1.25 / 4, 1 + 1 / 4, 1],
        [1 - 2 / 4, 2 - 4, 1],  # Terminated: nothing follows.
        [1 + 8 / 4, 2 + 10 - 4, 1],  # Truncated: the final observation's value follows.
        [1 - 2 / 4, 2 - 4, 1],  # Both at once is a termination.
        [1 - 2 / 4, 2 - 4, 0],  # The player has left.
    ]


@pytest.mark.parametrize("offset", [0.0, 0.3, 0.999999])
def test_draws_are_in_proportion(offset):
    drawn = np.empty(16, np.int64)

    run(draw, np.array([0, 0, 1, 0, 4, 2, 1, 0], np.float32), offset, drawn)

    assert drawn.tolist() == [2] * 2 + [4] * 8 + [5] * 4 + [6] * 2


def test_inputs_are_standardised_unless_rare_or_constant():
    values = np.zeros((50, 8, 3), np.float32)
    values[:, ::2, 0], values[:, 1::2, 0], values[0, 0, 1], values[..., 2] = 1, 5, 400, 7
    table = scaling.no_statistics(3)

    run(scaling.measure, values[:9], table, 0)
    run(scaling.measure, values[9:], table, 0)
    centres, gains = scaling.centres_and_gains(table)

    assert centres == pytest.approx([3, 1, 7])
    assert gains == pytest.approx([1 / 2, 10 / 399, 0])
