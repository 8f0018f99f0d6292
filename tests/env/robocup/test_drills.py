import hashlib
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode

from indoor_soccer_env import robocup
from indoor_soccer_env.robocup.dribbling import ACTIONS

DRIBBLE, GOALIE = "RoboCupDribble-v0", "RoboCupGoalie-v0"
DRILLS = [(DRIBBLE, {}), (DRIBBLE, {"noise": True}), (GOALIE, {"server": 16})]
each_drill = pytest.mark.parametrize(("name", "options"), DRILLS)


@pytest.mark.filterwarnings("error")
@each_drill
def test_both_frameworks_checks_pass(name, options):
    from stable_baselines3.common.env_checker import check_env as sb3_check

    check_env(env := gymnasium.make(name, render_mode="rgb_array", **options))
    sb3_check(env)

    assert env.render().std() > 20


@pytest.mark.parametrize("mode", list(AutoresetMode))
@each_drill
def test_the_vector_form_equals_single_environments(name, options, mode):
    ours = gymnasium.make_vec(name, 3, autoreset_mode=mode, **options)
    theirs = gymnasium.make_vec(name, 3, "sync", {"autoreset_mode": mode}, **options)
    np.testing.assert_equal(ours.reset(seed=5), theirs.reset(seed=5))
    ours.action_space.seed(0)
    endings = 0
    for _ in range(120):
        actions = ours.action_space.sample()
        np.testing.assert_equal((step := ours.step(actions))[:4], theirs.step(actions)[:4])
        ended = step[2] | step[3]
        endings += ended.sum()
        if mode is AutoresetMode.DISABLED and ended.any():
            again = (env.reset(options={"reset_mask": ended})[0] for env in (ours, theirs))
            np.testing.assert_equal(*again)

    assert endings > 0


@each_drill
def test_bad_calls_change_nothing_and_copies_play_on(name, options):
    env = gymnasium.make(name, **options)
    with pytest.raises(RuntimeError, match="reset"):
        env.step(0)
    env.reset(seed=0)
    saved, twin = env.snapshot(), pickle.loads(pickle.dumps(env))
    for action in (-1, 576, 1.5, None, [0, 1]):
        with pytest.raises(ValueError, match="actions must"):
            env.step(action)

    expected = env.step(20)
    env.restore(saved)

    np.testing.assert_equal([env.step(20), twin.step(20)], [expected, expected])


def test_the_action_set_has_the_papers_size():
    assert len(np.unique(ACTIONS)) == 576
    assert np.bincount(ACTIONS["kind"]).tolist() == [0, 16, 48, 512]


def test_dribbling_starts_at_rest_with_the_ball_anywhere_in_range():
    seen, _ = gymnasium.make_vec(DRIBBLE, 20_000).reset(seed=0)
    reach = np.hypot(seen[:, 0], seen[:, 1])

    assert not seen[:, 2:6].any()
    assert 0.385 <= reach.min() < reach.max() <= 1.085 + 1e-6
    assert np.median(reach) == pytest.approx(np.sqrt((0.385**2 + 1.085**2) / 2), abs=0.01)
    assert np.quantile(seen[:, 6], [0.25, 0.75]) == pytest.approx([-1.57, 1.57], abs=0.05)


def test_the_reward_is_the_way_along_the_target_until_the_ball_is_lost():
    env = gymnasium.make_vec(DRIBBLE, 200, autoreset_mode="Disabled")
    seen, _ = env.reset(seed=0)
    gap = np.hypot(seen[:, 0] - 0.6, seen[:, 1])  # After one full dash

    _, rewards, terminated, _, info = env.step(np.zeros(200, int))

    free = gap > 0.385
    assert rewards[free] == pytest.approx(0.6 * np.cos(seen[free, 6]), abs=1e-6)
    assert terminated.tolist() == (gap > 1.085).tolist()
    assert info["distance"].tolist() == rewards.tolist()


def test_dribbling_is_cut_off_after_100_cycles():
    env = gymnasium.make(DRIBBLE)
    env.reset(seed=0)

    assert [env.step(16)[3] for _ in range(100)] == [False] * 99 + [True]


def test_the_attacker_shoots_once_and_mostly_beats_a_goalie_who_stands_still():
    env = gymnasium.make_vec(GOALIE, 300, action_set="commands", autoreset_mode="SameStep")
    env.reset(seed=0)
    results = []
    for _ in range(100):
        _, rewards, ended, _, info = env.step(np.zeros(300, robocup.COMMAND))
        if ended.any():
            final = info["final_info"]
            assert (rewards[ended] == -final["goals_against"][ended]).all()
            results += zip(final["shots"][ended], final["goals_against"][ended], strict=True)

    shots, goals = np.mean(results, axis=0)
    assert shots > 0.97
    assert goals > 0.8


def rush(seen, random):
    """Run to the ball, and there kick, tackle or catch, which brings about every kind of call."""
    commands, count = np.zeros(len(seen), robocup.COMMAND), len(seen)
    near, angle = seen[:, 18] < 1.6, seen[:, 19]
    commands["kind"] = np.where(
        near, random.choice([1, 3, 3, 4, 5, 5], count), 1 + (abs(angle) > 15)
    )
    commands["power"] = np.where(near, random.uniform(-20, 100, count), 100)
    commands["direction"] = angle + near * random.uniform(-180, 180, count) * random.random(count)
    return commands


@pytest.mark.parametrize(
    ("name", "options", "released"),
    [
        (DRIBBLE, {"noise": True}, "099e075b9bd9c8db"),
        (GOALIE, {"server": 16}, "fd1ee6cf61cea1e0"),
        (GOALIE, {"action_set": "commands"}, "7e453ce898468503"),
    ],
)
def test_the_games_are_those_of_release_0_1_0(name, options, released):
    env, random = gymnasium.make_vec(name, 300, **options), np.random.default_rng(0)
    seen, digest = env.reset(seed=1)[0], hashlib.sha256()
    for _ in range(200):
        choices = getattr(env.single_action_space, "n", 0)
        actions = random.integers(choices, size=300) if choices else rush(seen, random)
        seen, rewards, terminated, _, _ = env.step(actions)
        digest.update(seen.tobytes() + rewards.astype(float).tobytes() + terminated.tobytes())

    assert digest.hexdigest()[:16] == released
