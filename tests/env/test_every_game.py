"""Conformance, determinism, snapshots and bad input, for every game through every interface."""

import copy
import functools
import pickle

import gymnasium
import joblib
import numpy as np
import pettingzoo.test as zoo_tests
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from pettingzoo.test.state_test import test_parallel_env as check_state
from support import same_games
from toy import Tug

import indoor_soccer_env as soccer
from indoor_soccer_env import robocup
from indoor_soccer_env.core.play import play, record
from indoor_soccer_env.core.spec import game_class
from indoor_soccer_env.envs.single import PlayerEnv, TeamEnv
from indoor_soccer_env.envs.vector import PlayerVectorEnv, TeamVectorEnv
from indoor_soccer_env.sb3 import SoccerVecEnv

equal = np.testing.assert_array_equal
SMALL = soccer.Rules(half_length=0.5, half_width=0.3, goal_half_width=0.3)
GAMES = {
    "indoor": {"game": "indoor", "rules": SMALL},
    "robocup": {"game": "robocup", "action_set": "discrete"},
    "vision": {"game": "robocup", "action_set": "discrete", "observation": "vision"},
    "commands": {"game": "robocup"},
    "toy": {"game": Tug},
}


class Counter:
    """Keeps state, and plays its count of calls in this episode, modulo 3."""

    def __init__(self, action_set):
        self.action_set = action_set

    def predict(self, observation, state=None, episode_start=None, deterministic=False):
        state = np.zeros(len(observation), int) if state is None else state.copy()
        state[episode_start] = 0
        return (state + 1) % 3, state + 1


def counter(game):
    return Counter({"indoor": "paper", "toy": "pulls"}.get(game, "discrete"))


def bot(game):
    """One that runs compiled and draws from the match, where the game has one."""
    return game_class(GAMES[game]["game"]).bot or soccer.Graded(counter(game), 0.5)


def action(env, number):
    """Return what one player does, in the environment's action set."""
    own = getattr(env, "batch", env).arena.action_set
    return (
        own.from_numbers(np.array(number))
        if isinstance(number, int) and 0 <= number < 3
        else number
    )


def spread(env, number, *shape):
    one = action(env, number)
    return np.full(shape, one, getattr(one, "dtype", None))


# How to make each form with two learners, and how to step it with one action for all.
FORMS = {
    "parallel": (
        soccer.parallel_env,
        lambda e, a: e.step(dict.fromkeys(e.possible_agents, action(e, a))),
    ),
    "turn-based": (soccer.env, lambda e, a: e.step(a)),
    "player": (PlayerEnv, lambda e, a: e.step(action(e, a))),
    "team": (TeamEnv, lambda e, a: e.step(spread(e, a, 2))),
    "vector": (functools.partial(PlayerVectorEnv, 3), lambda e, a: e.step(spread(e, a, 3))),
    "team vector": (functools.partial(TeamVectorEnv, 3), lambda e, a: e.step(spread(e, a, 3, 2))),
    "batch": (functools.partial(soccer.BatchEnv, 3), lambda e, a: e.step(spread(e, a, 3, 2))),
    "sb3": (functools.partial(SoccerVecEnv, 3), lambda e, a: e.step(spread(e, a, 6))),
}
PAIRS = [
    (game, form)
    for game in GAMES
    for form in FORMS
    if (form != "turn-based" or game == "indoor") and (game, form) != ("commands", "sb3")
]
every_game = pytest.mark.parametrize("game", GAMES)
every_form = pytest.mark.parametrize(("game", "form"), PAIRS)


def make(game, form, **options):
    roles = {"opponent": bot(game)} | (
        {"teammates": bot(game)} if form in ("player", "vector") else {}
    )
    return FORMS[form][0](**GAMES[game] | {"team_size": 2} | roles | options)


def play_on(form, env, steps=40):
    states = []
    for number in np.random.default_rng(0).integers(3, size=steps).tolist():
        FORMS[form][1](env, number)
        states.append(env.state())
    return states


def game_of(env):
    return {name: array.tobytes() for name, array in env.snapshot().arrays.items()}


def whole_game(function, game, /, *sides, **options):
    own = dict(GAMES[game])
    return function(game_class(own.pop("game")), *sides, **own | options)


@pytest.mark.filterwarnings("ignore:reset ignores the unknown options")
@every_game
@pytest.mark.parametrize("team_size", [(2, 3), (2, 0)], ids=str)
def test_pettingzoos_checks(game, team_size):
    parallel = functools.partial(soccer.parallel_env, **GAMES[game], team_size=team_size)

    zoo_tests.parallel_api_test(parallel(max_cycles=30), num_cycles=60)
    zoo_tests.parallel_seed_test(parallel, num_cycles=30)
    check_state(parallel())


# They advise a range of ±1, which the server's commands do not have.
@pytest.mark.filterwarnings("ignore:.*symmetric and normalized")
@every_game
@pytest.mark.parametrize("form", ["player", "team"])
def test_gymnasiums_and_sb3s_checks(game, form):
    from stable_baselines3.common.env_checker import check_env as sb3_check_env

    check_env(make(game, form), skip_render_check=True)
    if game != "commands":
        sb3_check_env(make(game, form))


@every_game
@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(("form", "single"), [("vector", "player"), ("team vector", "team")])
def test_each_autoreset_mode_matches_sync_vector_env(game, form, single, mode):
    options = {"max_cycles": 25, "end_on_goal": True}
    native = make(game, form, autoreset_mode=mode, **options)
    sync = SyncVectorEnv([lambda: make(game, single, **options)] * 3, autoreset_mode=mode)
    native.action_space.seed(0)
    ends = 0

    assert native.metadata["autoreset_mode"] is mode
    assert data_equivalence(native.reset(seed=3), sync.reset(seed=3), exact=True)
    for _ in range(70):
        actions = native.action_space.sample()
        result = native.step(actions)
        assert data_equivalence(result, sync.step(actions), exact=True)
        ends += (mask := result[2] | result[3]).sum()
        if mode is AutoresetMode.DISABLED and mask.any():
            restarts = (env.reset(options={"reset_mask": mask}) for env in (native, sync))
            assert data_equivalence(*restarts, exact=True)
    assert ends >= 6


@every_game
def test_every_interface_plays_the_game_that_play_did(game):
    options, home, away = {"team_size": 2, "max_cycles": 60}, counter(game), bot(game)
    replay = whole_game(record, game, home, away, seed=5, game=2, **options)
    results = whole_game(play, game, home, away, seed=5, games=3, **options)
    seed = int(results.seeds[2])
    seen = replay.transitions(replay.options.observation)[0][:, :2]
    assert (results.home_goals[2], results.away_goals[2]) == tuple(replay.score[-1])
    assert replay.reproduces()

    for form in [form for name, form in PAIRS if name == game and form != "turn-based"]:
        roles = {"teammates": home} if form in ("player", "vector") else {}
        env = make(game, form, **options | roles)
        is_single = form in ("parallel", "player", "team")
        if form == "sb3":
            env.seed(seed - 2)
        env.reset(**{} if form == "sb3" else {"seed": seed if is_single else seed - 2})
        for tick in range(1, 60):
            found = FORMS[form][1](env, tick % 3)[0]
            found = np.ravel(list(found.values()) if form == "parallel" else found)
            expected = seen[tick, : 1 if roles else 2].ravel()
            equal(found[-len(expected) :], expected, form)


@every_game
def test_games_depend_on_no_thread_count_and_no_number_of_games(game):
    series = functools.partial(
        whole_game, play, game, bot(game), bot(game), team_size=3, max_cycles=150
    )
    batches = [
        soccer.BatchEnv(701, **GAMES[game], team_size=11, threads=n, opponent=bot(game))
        for n in (1, 3)
    ]
    for batch in batches:
        batch.reset(seed=0)

    assert same_games(series(games=61, threads=1), series(games=61, threads=3))
    equal(series(games=5).home_goals, series(games=61).home_goals[:5])
    for number in (0, 1, 2):
        np.testing.assert_equal(*(one.step(spread(one, number, 701, 11)) for one in batches))


@every_form
def test_copies_and_snapshots_play_on_identically_and_independently(game, form, tmp_path):
    env = make(
        game, form, opponent=soccer.Mixture([bot(game), counter(game)]), render_mode="rgb_array"
    )
    env.reset()
    play_on(form, env, 11)
    env.render()
    saved, state = env.snapshot(), env.state()
    joblib.dump(env, tmp_path / "env")
    twins = [
        copy.deepcopy(env),
        pickle.loads(pickle.dumps(env)),
        joblib.load(tmp_path / "env", "r"),
    ]

    expected = play_on(form, env)

    for twin in twins:
        equal(twin.state(), state)
        equal(play_on(form, twin), expected)
    for snapshot in (saved, saved, pickle.loads(pickle.dumps(saved))):
        env.restore(snapshot)
        equal(play_on(form, env), expected)
    with pytest.raises(ValueError, match="team_size"):
        make(game, form, team_size=(2, 1)).restore(saved)


@every_form
def test_what_a_caller_keeps_never_changes(game, form):
    env, kept = make(game, form, max_cycles=12, render_mode="rgb_array"), []

    def keep(value):
        kept.append((value, copy.deepcopy(value)))

    for _ in range(2):
        keep(env.reset())
        for number in [0, 1, 2] * 4:
            keep(FORMS[form][1](env, number))
            keep(env.last() if form == "turn-based" else None)
            keep(env.state())
        keep(env.render())

    for value, as_it_was in kept:
        np.testing.assert_equal(value, as_it_was)


@every_form
def test_rendering_shows_the_game_and_does_not_change_it(game, form):
    plain, shown = (make(game, form, render_mode=mode) for mode in (None, "rgb_array"))
    plain.reset()
    shown.restore(plain.snapshot())
    before = np.array(shown.render())

    equal(play_on(form, shown, 20), play_on(form, plain, 20))

    assert before.dtype == np.uint8
    assert len(np.unique(before[..., ::7, ::7, :].reshape(-1, 3), axis=0)) > 10
    assert (np.array(shown.render()) != before).any()


@every_form
def test_a_bad_action_is_named_and_changes_nothing(game, form):
    env = make(game, form)
    env.reset()
    play_on(form, env, 2)
    before = game_of(env)

    for wrong in [-1, 49, 2**16, 2**40, 1.5, float("nan"), None]:
        named = "a dict with 'kind'" if game == "commands" else f"from 0 to.*got {wrong}"
        with pytest.raises(ValueError, match=named):
            FORMS[form][1](env, wrong)
    for wrong in [np.zeros((5, 5), int), [], "0"]:
        with pytest.raises((ValueError, TypeError), match="must"):
            env.step(wrong)

    assert game_of(env) == before


@every_form
def test_calls_before_reset(game, form):
    env = make(game, form, render_mode="rgb_array")

    for call in (lambda: FORMS[form][1](env, 0), env.state, env.snapshot, env.render):
        with pytest.raises(RuntimeError, match=r"call reset\(\) before"):
            call()


@every_game
@pytest.mark.parametrize("form", ["parallel", "player", "team", "vector"])
def test_a_step_after_the_end(game, form):
    env = make(
        game, form, max_cycles=1, **({"autoreset_mode": "Disabled"} if form == "vector" else {})
    )
    env.reset()
    FORMS[form][1](env, 0)

    with pytest.raises(RuntimeError, match="ended; call reset"):
        FORMS[form][1](env, 0)


@every_form
def test_a_bad_option(game, form):
    for options, message in [
        ({"team_size": 12}, "from 1 to 11 or a pair of them, got 12"),
        ({"team_size": 0}, "got 0"),
        ({"team_size": 2.0}, "got 2.0"),
        ({"team_size": (1, 2, 3)}, "pair"),
        ({"max_cycles": 0}, "max_cycles must be an integer from 1"),
        ({"observation": "raw"}, "observation must be one of .*got 'raw'"),
        ({"action_set": 8}, "action_set must be one of .*got 8"),
        ({"end_on_goal": "no"}, "True or False, got 'no'"),
        ({"opponent": "brother"}, "one of .*'bro', 'idle', 'chaser'.*got 'brother'"),
        ({"teamsize": 3}, "did you mean 'team_size'"),
        ({"oponent": None}, "did you mean 'opponent'"),
        ({"shaping": -1}, "shaping must be a number from 0"),
        ({"learners": [2]}, "a learner must be an integer from 0 to 1, got 2"),
        ({"learners": [0, 0]}, "different players"),
        ({"learners": [1], "teammates": None}, "needs teammates="),
        ({"start": {"bal": (0, 0)}}, "did you mean 'ball'|takes no starting position"),
    ]:
        with pytest.raises((ValueError, TypeError), match=message):
            make(game, form, **options)


@every_form
def test_a_setting_holds_or_is_refused(game, form):
    env = make(game, form)
    assign = env.set_attr if form == "sb3" else functools.partial(setattr, env)

    for name in ("end_on_goal", "team_size", "opponent"):
        with pytest.raises(AttributeError, match=f"{name} is fixed"):
            assign(name, 1)
    assign("max_cycles", 7)

    assert getattr(env, "batch", env).arena.spec.max_cycles == 7
    env.reset()
    play_on(form, env, 12 if form == "turn-based" else 6)
    assert not getattr(env, "batch", env).arena.over().any()
    result = FORMS[form][1](env, 0)
    if form != "turn-based":
        ended = result[2 if form == "sb3" else 3]
        assert np.all(list(ended.values()) if form == "parallel" else ended)


@every_game
@pytest.mark.parametrize("learners", [[2], [0, 3], [3, 1, 2]], ids=str)
def test_any_players_can_learn_while_a_policy_plays_the_rest(game, learners):
    options = {"team_size": (4, 2), "max_cycles": 40}
    replay = whole_game(record, game, bot(game), bot(game), **options)
    seen, own = replay.transitions(replay.options.observation)[0], sorted(learners)
    sides = {"opponent": bot(game), "teammates": bot(game)}
    env = soccer.parallel_env(**GAMES[game], **options, **sides, learners=learners)
    played = list(env.options.action_sets.values())[-1].from_stored(replay.actions, 6)
    if env.options.action_set == "discrete":
        played = (
            played[list(robocup.COMMAND.names)][..., None] == robocup.DISCRETE_ACTIONS
        ).argmax(axis=-1)
    env.reset(seed=replay.seed)

    assert env.agents == [f"home_{number}" for number in own]
    for tick in range(39):
        equal(list(env.step_all(played[tick, own])[0].values()), seen[tick + 1, own])


@every_game
def test_a_side_may_be_empty(game):
    for team_size, names in [((2, 0), ["home_0", "home_1"]), ((0, 1), ["away_0"])]:
        batch = soccer.BatchEnv(3, **GAMES[game], team_size=team_size, max_cycles=20)
        batch.reset(seed=0)
        for _ in range(30):
            observations = batch.step(spread(batch, 1, 3, len(names)))[0]

        assert batch.agents == names
        assert all(row in batch.single_observation_space for row in observations[0])
        assert whole_game(
            record, game, bot(game), bot(game), team_size=team_size, max_cycles=50
        ).reproduces()


@every_game
def test_a_batch_keeps_the_last_state_and_fills_a_trainers_buffers(game):
    batch, single = make(game, "batch", max_cycles=4), make(game, "parallel", max_cycles=4)
    first, info = batch.reset(seed=0)
    single.reset(seed=2)
    out = np.zeros((5, *first.shape), np.float32), np.full((5, 3, 2), np.nan, np.float32)

    for tick in range(4):
        result = batch.step(spread(batch, 1, 3, 2), out=(out[0][tick], out[1][tick]))
        seen, rewards, *_ = FORMS["parallel"][1](single, 1)

        assert np.shares_memory(result[0], out[0])
        assert result[4].keys() == info.keys()
        equal(result[4]["final_obs"][2], list(seen.values()))
        equal(result[4]["final_state"][2], single.state())
        equal(out[1][tick, 2], list(rewards.values()))
    equal(out[0][3, 2], list(single.reset()[0].values()))
    equal(batch.state()[2], single.state())
    for wrong in (out[0][0].astype(float), np.asfortranarray(out[0][0]), out[0][0, :2]):
        with pytest.raises(ValueError, match="writeable C-ordered float32"):
            batch.step(spread(batch, 1, 3, 2), out=(wrong, out[1][0]))


def test_aways_state_is_mirrored_and_lists_its_players_first():
    start = {"players": {"home_0": (0.5, 0.25, 0), "away_1": (1, -0.5, 0)}, "ball": (0.125, 0.75)}
    indoor, outdoor = (
        make(team_size=(1, 2), start=start) for make in (soccer.parallel_env, robocup.parallel_env)
    )
    indoor.reset()
    outdoor.reset()

    assert indoor.state(1)[5:].tolist() == [
        -1,
        0.5,
        -1,
        0,
        0,
        -0.5,
        -0.25,
        -1,
        0,
        0,
        -0.125,
        -0.75,
        0,
        0,
        0,
    ]
    assert outdoor.state(1).tolist() == [
        *(-0.125, -0.75, 0, 0),
        *(-50, 0, 0, 0, 0),
        *(-1, 0.5, 0, 0, 180),
        *(-0.5, -0.25, 0, 0, 180),
    ]


@pytest.mark.parametrize(
    ("game", "form"), [pair for pair in PAIRS if pair[0] in ("indoor", "robocup")]
)
def test_a_start_of_ones_own_holds_in_every_episode(game, form):
    env = make(game, form, max_cycles=1, start={"ball": (0.25, 0.125)})
    ball = slice(-5, -3) if game == "indoor" else slice(2)

    for _ in range(3):
        env.reset()
        assert (env.state()[..., ball] == (0.25, 0.125)).all()
    if form in ("vector", "team vector", "batch", "sb3"):
        assert (np.array(play_on(form, env, 9))[..., ball] == (0.25, 0.125)).all()


def test_masks_reach_each_form_and_any_policy_that_asks():
    class Asking:
        def predict(self, observation, action_masks, **_):
            equal(action_masks[:, 2], observation[:, 1])
            return np.zeros(len(observation), int), None

    for form in ("player", "team", "batch", "sb3"):
        env = make("toy", form, opponent=Asking())
        env.reset()
        assert not env.action_masks().reshape(-1, 3)[:, 2].any()
        play_on(form, env, 2)
        assert env.action_masks().all()
    for game, count in [("indoor", 4), ("robocup", 49)]:
        (batch := make(game, "batch")).reset()
        assert (batch.action_masks().shape, batch.action_masks().dtype) == ((3, 2, count), bool)


@every_game
def test_a_replay_survives_its_file(game, tmp_path):
    start = None if game == "toy" else {"ball": np.array([0.2, 0.1]), "ball_velocity": (0.05, 0)}
    whole_game(record, game, bot(game), bot(game), team_size=2, max_cycles=30, start=start).save(
        tmp_path / "game"
    )

    replay = soccer.Replay.load(tmp_path / "game")

    assert replay.reproduces()
    assert replay.ball[0, :2] == pytest.approx((0.2, 0.1) if start else (0, 0))
    replay.save_gif(tmp_path / "game.gif", ticks=2)


@pytest.mark.parametrize(
    "name",
    [
        "IndoorSoccer-v1",
        "IndoorSoccerTeam-v1",
        "RoboCup-v1",
        "RoboCupTeam-v1",
        "RoboCupDribble-v0",
        "RoboCupGoalie-v0",
    ],
)
def test_gymnasiums_step_limit_and_json_work_for_each_name(name):
    options = {"rules": SMALL} if name.startswith("Indoor") else {"noise": False}
    spec = gymnasium.make(name, **options).spec
    again = gymnasium.make(type(spec).from_json(spec.to_json()))
    vector = gymnasium.make_vec(name, 2, max_episode_steps=3, **options)
    vector.reset(seed=0)
    vector.action_space.seed(0)
    actions = np.full(2, 16) if "Dribble" in name else vector.action_space.sample()

    assert again.options == vector.options
    assert [vector.step(actions)[3].all() for _ in range(7)] == [0, 0, 1, 0, 0, 0, 1]
