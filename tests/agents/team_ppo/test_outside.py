"""TeamPPO on environments that are not this project's."""

from typing import ClassVar

import gymnasium
import numpy as np
import pytest
from gymnasium.spaces import Box, Dict, Discrete, MultiBinary, MultiDiscrete, Tuple
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from pettingzoo import ParallelEnv

import indoor_soccer_env as soccer
from indoor_soccer_agents import TeamPPO, load

QUICK = {"seed": 0, "rollout": 256, "learning_rate": 3e-3, "hidden": (32,)}


def mean_return(team, env, episodes):
    total = 0.0
    for episode in range(episodes):
        observation, is_over = env.reset(seed=1000 + episode)[0], False
        while not is_over:
            action = team.predict(observation, deterministic=True)[0]
            assert action in env.action_space
            observation, reward, terminated, truncated, _ = env.step(action)
            total, is_over = total + reward, terminated or truncated
    return total / episodes


def test_it_solves_cart_pole():
    env = gymnasium.make("CartPole-v1")

    team = TeamPPO(env=gymnasium.make_vec("CartPole-v1", 8), seed=0).learn(80_000)

    assert mean_return(team, env, 3) >= env.spec.reward_threshold


def test_it_swings_up_the_pendulum():
    env = gymnasium.make("Pendulum-v1")

    team = TeamPPO(env=gymnasium.make_vec("Pendulum-v1", 8), seed=0).learn(60_000)

    assert mean_return(team, env, 5) > -400  # Hanging still costs 200 π², or 1,974.


class Aim(gymnasium.Env):
    """One step. Option 0 pays most with its number at 15, and option 1 with its own at −3."""

    observation_space = Box(0, 1, (1, 2))
    action_space = Tuple([Discrete(2), Tuple([Box(10, 20, (1,)), Box(-4, 0, (1,))])])

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.wanted = self.np_random.integers(2)
        return np.eye(2, dtype=np.float32)[[self.wanted]], {}

    def step(self, action):
        option, numbers = action
        miss = abs(numbers[option][0] - (15, -3)[option]) / (10, 4)[option]
        return np.zeros((1, 2), np.float32), (option == self.wanted) - miss, True, False, {}


def test_it_learns_a_choice_with_parameters_and_keeps_it_in_a_file(tmp_path):
    TeamPPO(env=Aim(), **QUICK | {"learning_rate": 5e-4}).learn(5000).save(tmp_path / "aim.npz")

    team = load(tmp_path / "aim.npz")

    assert mean_return(team, Aim(), 10) > 0.95
    assert team.predict(np.eye(2)[:, None], deterministic=True)[0][0].tolist() == [0, 1]
    with pytest.raises(ValueError, match="pass env="):
        team.learn(1)
    with pytest.raises(ValueError, match="but env has"):
        team.learn(1, env=gymnasium.make("CartPole-v1"))
    with pytest.raises(ValueError, match="another environment's"):
        soccer.play(team)
    assert team.learn(1000, env=Aim()).ticks == 6144


class Wage(gymnasium.Env):
    """Episodes of one step, half of which show 1 and pay 1. The rest show and pay 0."""

    observation_space = Box(0, 1, (1,))

    def __init__(self, terminates=False, action_space=None, fault=None):
        self.terminates, self.action_space = terminates, action_space or Discrete(2)
        self.fault, self.steps = fault, 0

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.is_rich = self.np_random.integers(2)
        return np.float32([self.is_rich]), {}

    def step(self, action):
        assert action in self.action_space
        self.steps += 1
        result = {"observation": np.float32([self.is_rich]), "reward": float(self.is_rich)}
        if self.fault and self.steps > 600:
            result[self.fault] *= np.nan
        return *result.values(), self.terminates, not self.terminates, {}


class Wages(ParallelEnv):
    """The same for two agents, and the second stays for one more step."""

    metadata: ClassVar = {}
    possible_agents = ("first", "second")
    state_space = Box(0, 1, (1,))

    def __init__(self, terminates):
        self.wage = Wage(terminates)

    def observation_space(self, agent):
        return self.wage.observation_space

    def action_space(self, agent):
        return self.wage.action_space

    def state(self):
        return np.float32([self.wage.is_rich])

    def reset(self, seed=None, options=None):
        self.agents = list(self.possible_agents)
        return dict.fromkeys(self.agents, self.wage.reset(seed=seed)[0]), {}

    def step(self, actions):
        assert list(actions) == self.agents
        seen, reward, *ends, _ = self.wage.step(0)
        leaving = self.agents.pop(0)
        flags = ({name: end and name == leaving for name in actions} for end in ends)
        return dict.fromkeys(actions, seen), dict.fromkeys(actions, reward), *flags, {}


def vector(mode):
    return lambda ends: SyncVectorEnv([lambda: Wage(ends)] * 8, autoreset_mode=mode)


@pytest.mark.parametrize(
    ("make", "terminates", "value"),
    [
        # With γ = 1/2, a wage of 1 that only the clock ends is worth 1 + 1/2 + 1/4 + ... = 2.
        (Wage, False, 2),
        (Wage, True, 1),
        *((vector(mode), False, 2) for mode in AutoresetMode),
        (vector(AutoresetMode.NEXT_STEP), True, 1),
        (Wages, False, 2),
        (Wages, True, 1.2),  # One step in three is followed by another: v = 1 + v / 6, so 1.2.
    ],
)
def test_truncation_is_bootstrapped_from_the_final_observation(make, terminates, value):
    critic = "central" if make is Wages else "shared"
    team = TeamPPO(env=make(terminates), gamma=0.5, gae_lambda=0, critic=critic, **QUICK)

    ppo = team.learn(3000)._ppo

    values, is_rich = ppo.rollout.values * ppo.value_scale, ppo.rollout.observations[:, 0] == 1
    assert values[is_rich & ~ppo.rollout.absent] == pytest.approx(value, abs=0.12)
    assert values[~is_rich & ~ppo.rollout.absent] == pytest.approx(0, abs=0.12)


class Masked(Wage):
    """Bars action 0, and says so in one of three ways."""

    mask = np.int8([0, 1, 1])

    def __init__(self, way):
        super().__init__(action_space=Discrete(3))
        self.way = way
        if way == "method":
            self.action_masks = lambda: self.mask
        if way == "observation":
            parts = {"observation": self.observation_space, "action_mask": MultiBinary(3)}
            self.observation_space = Dict(parts)

    def shown(self, seen, *rest):
        if self.way == "observation":
            seen = {"observation": seen, "action_mask": self.mask}
        return seen, *rest[:-1], {"action_mask": self.mask} if self.way == "info" else {}

    def reset(self, **keywords):
        return self.shown(*super().reset(**keywords))

    def step(self, action):
        assert action != 0
        return self.shown(*super().step(action))


@pytest.mark.parametrize("way", ["info", "method", "observation"])
def test_barred_actions_are_never_taken(way):
    team = TeamPPO(env=Masked(way), **QUICK).learn(512)

    assert set(team.predict(np.ones((50, 1)), action_masks=[[1, 0, 0]] * 50)[0]) == {0}
    assert team.act({"a": {"observation": [1], "action_mask": [1, 0, 0]}}) == {"a": 0}


def test_any_nest_of_actions_survives_a_file(tmp_path):
    numbers = Box(np.float32([-np.inf, 0.1]), np.float32([np.inf, 0.3]))
    space = Dict(
        a=Discrete(3, start=5), b=Tuple([numbers, MultiDiscrete([[2, 3]], start=[[1, 7]])])
    )
    TeamPPO(env=Wage(action_space=space), **QUICK).learn(1).save(tmp_path / "team.npz")

    team = load(tmp_path / "team.npz").learn(1, env=Wage(action_space=space))

    assert team.predict([0])[0] in space


@pytest.mark.parametrize("fault", ["reward", "observation"])
def test_nan_ends_the_run_and_spares_the_checkpoint(fault, tmp_path):
    team, path = TeamPPO(env=Wage(fault=fault), **QUICK), tmp_path / "team.npz"

    with pytest.raises(FloatingPointError, match="NaN"):
        team.learn(5000, callback=lambda team: team.save(path))

    assert team.ticks == load(path).ticks == 512
    assert np.array_equal(team.parameters(), load(path).parameters())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"env": "CartPole-v1"}, "env must be a Gymnasium"),
        ({"env": gymnasium.make("FrozenLake-v1")}, "FlattenObservation"),
        ({"env": Wage(action_space=MultiBinary(2))}, "actions must be Discrete"),
        ({"env": Wage(), "critic": "central"}, "state"),
        ({"env": Wage(), "team_size": 3}, "team_size= is for this project's games"),
        ({"env": Wage(), "opponent": "bro"}, "opponent= is for"),
        ({"env": Wage(), "self_play": 0.5}, "self_play= is for"),
    ],
)
def test_what_cannot_work_is_refused(arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        TeamPPO(**arguments)
