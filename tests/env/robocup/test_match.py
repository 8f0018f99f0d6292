"""The full match through its interfaces, with teams that need no behaviours."""

import numpy as np
import pettingzoo
import pytest
from pettingzoo.test import parallel_api_test, parallel_seed_test
from pettingzoo.test.state_test import test_parallel_env as check_state
from recordings import recording, simulated_view, views_of
from support import DATA, tamper

from indoor_soccer_env import robocup
from indoor_soccer_env.robocup import Command, View

REST = {"kind": Command.NONE}
NAMES = robocup.parallel_env().input_names
BALL, GOAL = NAMES.index("ball_distance"), NAMES.index("goal_direction")


class Rushers:
    """Everyone runs to the ball, and kicks it at the goal."""

    def predict(self, observation, state=None, episode_start=None, deterministic=False):
        near, angle = observation[:, BALL] < 1, observation[:, BALL + 1]
        kind = np.where(near, Command.KICK, np.where(abs(angle) > 15, Command.TURN, Command.DASH))
        direction = np.where(near, observation[:, GOAL], angle)
        return {"kind": kind, "power": np.full(len(kind), 100), "direction": direction}, None


@pytest.mark.filterwarnings("ignore:reset ignores", "error")
@pytest.mark.parametrize("observation", ["state", "vision"])
def test_the_discrete_wrapper_passes_pettingzoos_checks(observation):
    def make():
        return robocup.DiscreteActions(
            robocup.parallel_env(team_size=(2, 3), observation=observation, max_cycles=60)
        )

    with pytest.warns(UserWarning, match="reset ignores"):
        parallel_api_test(make(), 100)
    parallel_seed_test(make, 50)
    check_state(make())


def test_the_registry_knows_it():
    env = pettingzoo.make("parallel", "RoboCup-v1", team_size=2, max_cycles=7)

    assert (env.possible_agents, env.max_cycles) == (["home_0", "home_1", "away_0", "away_1"], 7)


@pytest.mark.parametrize("observation", ["state", "vision"])
def test_inputs_stay_in_their_space(observation):
    game = robocup.record(Rushers(), Rushers(), team_size=4, max_cycles=1500)
    space = robocup.parallel_env(team_size=4, observation=observation).observation_space("home_0")

    seen, _ = game.transitions(observation)

    assert ((space.low <= seen) & (seen <= space.high)).all()


@pytest.mark.parametrize("observation", ["state", "vision"])
def test_both_sides_see_the_kick_off_alike(observation):
    env = robocup.parallel_env(observation=observation)
    seen, _ = env.reset(seed=0)
    # What is drawn at random, and whose kick-off it is, differ.
    chance = "restart", "detailed", "number", "body", "head"
    fixed = [not name.endswith(chance) for name in env.input_names]

    for number in range(11):
        gaps = (seen[f"home_{number}"] - seen[f"away_{number}"])[fixed]
        assert abs((gaps + 180) % 360 - 180).max() < 1e-4  # An angle of 180 is also one of −180.


def test_every_recorded_view_is_reproduced():
    views = views_of()
    for row in recording("wander_v19").query("saw == 1").itertuples():
        theirs = [(name.replace("G", "F"), *rest) for name, *rest in views[row.cycle]]

        assert sorted(simulated_view(row, 2)) == sorted(theirs)


@pytest.mark.parametrize(("view", "every"), [(View.NARROW, 1), (View.NORMAL, 2), (View.WIDE, 3)])
def test_wider_views_come_less_often(view, every):
    env = robocup.parallel_env(team_size=1, observation="vision")
    env.reset(seed=0)
    steps = [env.step(dict.fromkeys(env.agents, REST | {"view": view}))[0] for _ in range(6)]

    saw = [step["home_0"][env.input_names.index("saw")] for step in steps]

    assert saw == [cycle % every == 0 for cycle in range(1, 7)]


def test_a_sighting_of_a_runner_is_rounded_as_on_the_server():
    env = robocup.parallel_env(team_size=1, observation="vision", noise=False)
    env.reset(seed=0)
    actions = {"home_0": {"kind": Command.DASH, "power": 100, "view": 1}, "away_0": REST}

    seen = dict(zip(env.input_names, env.step(actions)[0]["home_0"].tolist(), strict=True))

    # The ball is 9.4 away: exp(2.2) = 9.03. It nears by 0.24, and 0.24 / 9.4 rounds to 0.02.
    assert (seen["ball_distance"], seen["ball_distance_change"]) == pytest.approx((9.0, -0.18))
    assert (seen["player_0_team"], seen["player_0_distance"]) == pytest.approx((-1, 20.1))
    assert seen["speed"] == pytest.approx(0.24)


def test_one_seed_gives_one_match_through_every_interface():
    options = {"team_size": 2, "max_cycles": 900}
    series = robocup.play(Rushers(), Rushers(), games=3, seed=4, statistics=True, **options)
    game = robocup.record(Rushers(), Rushers(), seed=4, game=2, **options)
    env = robocup.parallel_env(opponent=Rushers(), **options)
    seen, _ = env.reset(seed=int(series.seeds[2]))
    while env.agents:
        seen, *_, infos = env.step_all(Rushers().predict(np.array(list(seen.values())))[0])

    assert series.home_goals[2] + series.away_goals[2] == len(game.goals) > 0
    assert series.goal_times[2] == tuple([t for t, by in game.goals if by == s] for s in (0, 1))
    assert list(infos["home_0"].values()) == game.score[-1].tolist()
    assert env.state()[:2].tolist() == game.ball[-1, :2].tolist()
    assert series.statistics["home_shots_on_target"].sum() > 0


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (3, "a dict with 'kind'"),
        ({"power": 1}, "a dict with 'kind'"),
        ({"kind": 1, "pwer": 1}, "pwer"),
        ({"kind": 8}, "0 NONE.*got 8"),
        ({"kind": 1.5}, "1 integer, got 1.5"),
        ({"kind": None}, "got None"),
        ({"kind": 1, "power": np.nan}, "NaN"),
        ({"kind": 1, "power": [1, 2]}, "1 number"),
        ({"kind": 1, "view": -1}, "view"),
    ],
)
def test_a_bad_command_is_named_and_changes_nothing(action, message):
    env = robocup.parallel_env(team_size=1)
    env.reset(seed=0)
    before = env.state()

    with pytest.raises(ValueError, match=message):
        env.step({"home_0": {"kind": 1, "power": 100}, "away_0": action})

    assert np.array_equal(env.state(), before)


def test_calls_out_of_order_and_bad_options_are_refused():
    env = robocup.parallel_env(team_size=1, max_cycles=1)
    with pytest.raises(RuntimeError, match="reset"):
        env.step({})
    env.reset()
    with pytest.raises(ValueError, match="missing"):
        env.step({"home_0": REST})
    env.step(dict.fromkeys(env.agents, REST))
    with pytest.raises(RuntimeError, match="ended"):
        env.step({})
    with pytest.raises(ValueError, match="server must be an integer from 16 to 19, got 15"):
        robocup.parallel_env(server=15)
    with pytest.raises(ValueError, match=r'load gives "united"'):
        robocup.play("united", Rushers())


def test_a_replay_survives_its_file_and_shows_damage(tmp_path, page):
    game, path = robocup.record(Rushers(), Rushers(), max_cycles=200), tmp_path / "match.npz"
    game.save(path)
    assert robocup.Replay.load(path).reproduces()
    game.save_html(tmp_path / "match.html")
    page.goto((tmp_path / "match.html").as_uri())
    page.wait_for_selector("canvas")

    tamper(path, lambda header, arrays: arrays["actions"].__setitem__(0, 9))

    with pytest.raises(ValueError, match="damaged"):
        robocup.Replay.load(path)


def test_a_stored_match_pins_this_version():
    game = robocup.Replay.load(DATA / "format-1" / "robocup-v1-replay.npz")

    assert len(game.goals) > 0
    assert game.reproduces()


def test_a_match_of_version_0_still_opens_whole(tmp_path):
    stored = np.load(path := DATA / "format-1" / "robocup-replay.npz")
    robocup.Replay.load(path).save(tmp_path / "again.npz")

    game, again = robocup.Replay.load(tmp_path / "again.npz"), np.load(tmp_path / "again.npz")

    assert (game.environment, game.reproduces(), len(game.goals) > 0) == ("RoboCup-v0", False, True)
    assert all(np.array_equal(stored[name], again[name]) for name in stored if name != "header")


def test_the_old_name_leads_to_the_new_one():
    with pytest.raises(Exception, match="v1"):
        pettingzoo.make("parallel", "RoboCup-v0")


def test_sb3_learns_on_it_and_the_model_plays_whatever_its_batch():
    from stable_baselines3 import PPO

    from indoor_soccer_env.sb3 import RoboCupVecEnv

    options = {"team_size": 2, "max_cycles": 30}
    env = RoboCupVecEnv(2, opponent=Rushers(), **options)
    model = PPO("MlpPolicy", env, n_steps=32, seed=0).learn(128)
    env.reset()
    *_, dones, infos = [env.step(np.zeros(4, int)) for _ in range(30)][-1]
    many, one = (
        robocup.play(model, Rushers(), games=games, statistics=True, **options) for games in (5, 1)
    )

    assert dones.all()
    assert infos[3]["TimeLimit.truncated"]
    assert infos[3]["terminal_observation"][0] == 1  # The clock
    assert 0 < many.statistics["home_running"][0] == one.statistics["home_running"][0]


@pytest.mark.parametrize("observation", ["state", "vision"])
def test_the_discrete_wrapper_and_the_action_set_are_one_game(observation):
    options = {"team_size": (3, 2), "observation": observation}
    wrapped = robocup.DiscreteActions(robocup.parallel_env(**options))
    native = robocup.parallel_env(action_set="discrete", **options)
    wrapped.max_cycles = native.max_cycles = 30

    np.testing.assert_equal(wrapped.reset(seed=1), native.reset(seed=1))
    for numbers in np.random.default_rng(0).integers(49, size=(30, 5)):
        np.testing.assert_equal(result := wrapped.step_all(numbers), native.step_all(numbers))
        assert result[0]["away_1"] in wrapped.observation_space("away_1")
    assert wrapped.agents == []


def test_each_side_reads_the_observation_that_it_declares():
    class Spy:
        def __init__(self, observation):
            self.observation = observation

        def predict(self, observation, **_):
            self.width = observation.shape[1]
            return np.zeros(len(observation), robocup.COMMAND), None

    sides = Spy("vision"), Spy(None)

    robocup.play(*sides, team_size=1, games=1, max_cycles=1)

    # Own inputs and status, and between them: the body, 61 landmarks, the ball, 55 flags' changes,
    # two messages and a player; or the referee's memory, aims, the ball and both players
    assert [side.width - 16 - 10 for side in sides] == [4 + 122 + 5 + 165 + 9 + 10, 2 + 4 + 4 + 10]


def test_shaping_is_the_discounted_change_of_the_potential():
    start = {"ball": (21, 0), "ball_velocity": (2.1, 0)}
    env = robocup.parallel_env(
        team_size=1, noise=False, shaping=2, shaping_discount=0.9, start=start
    )
    env.reset()

    rewards = env.step(dict.fromkeys(env.agents, REST))[1]

    # On the x axis the potential is x / 52.5.
    assert (
        rewards["home_0"]
        == -rewards["away_0"]
        == pytest.approx(2 * (0.9 * 23.1 - 21) / 52.5, abs=1e-6)
    )


def test_a_player_who_starts_with_the_ball_can_score_at_once():
    start = {"players": {"home_0": (50, 1, -10)}, "ball": "home_0"}
    env = robocup.parallel_env(team_size=(1, 0), noise=False)
    env.reset(options=start)

    assert env.step({"home_0": {"kind": Command.KICK, "power": 100}})[1] == {"home_0": 1}
    for wrong, message in [
        ({"ball": (60, 0)}, r"\|x\| <= 52.5"),
        ({"players": {"home_0": (0, 40)}}, r"\|y\| <= 39"),
        ({"ball_velocity": (3, 1)}, "at most 3"),
    ]:
        with pytest.raises(ValueError, match=message):
            env.reset(options=wrong)
