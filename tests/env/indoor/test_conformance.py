"""The frameworks' own checks, for every option."""

import functools
import types

import gymnasium
import pettingzoo
import pettingzoo.test as zoo_tests
import pytest
from gymnasium.utils.env_checker import check_env
from support import VARIANTS

import indoor_soccer_env as soccer

pytestmark = pytest.mark.filterwarnings("error", "ignore:reset ignores the unknown options")
every_variant = pytest.mark.parametrize("options", VARIANTS.values(), ids=VARIANTS)


@every_variant
@pytest.mark.parametrize("opponent", [None, "chaser"])
def test_pettingzoo(options, opponent):
    turn_based = functools.partial(soccer.env, opponent=opponent, **options)
    parallel = functools.partial(soccer.parallel_env, opponent=opponent, **options)

    zoo_tests.api_test(turn_based(max_cycles=30), num_cycles=60)
    zoo_tests.parallel_api_test(parallel(max_cycles=30), num_cycles=60)
    zoo_tests.seed_test(turn_based, num_cycles=30)
    zoo_tests.parallel_seed_test(parallel, num_cycles=30)
    zoo_tests.state_test(turn_based(), parallel())
    zoo_tests.max_cycles_test(types.SimpleNamespace(env=turn_based, parallel_env=parallel))


@pytest.mark.parametrize("name", ["default", "together"])
def test_pettingzoo_rendering(name):
    zoo_tests.render_test(functools.partial(soccer.env, **VARIANTS[name]))


@every_variant
@pytest.mark.parametrize("name", ["IndoorSoccer-v1", "IndoorSoccerTeam-v1"])
def test_gymnasium_and_sb3(name, options):
    from stable_baselines3.common.env_checker import check_env as sb3_check_env

    check_env(gymnasium.make(name, **options), skip_render_check=bool(options))
    sb3_check_env(gymnasium.make(name, **options))


@pytest.mark.parametrize(("kind", "form"), [("parallel", soccer.parallel_env), ("aec", soccer.env)])
def test_pettingzoo_registry_passes_options_on(kind, form):
    env = pettingzoo.make(kind, "IndoorSoccer-v1", max_cycles=7, team_size=2)

    assert type(env) is form
    assert (env.max_cycles, env.possible_agents) == (7, ["home_0", "home_1", "away_0", "away_1"])


def test_pettingzoo_can_convert_between_the_forms():
    from pettingzoo.utils import parallel_to_aec

    zoo_tests.api_test(parallel_to_aec(soccer.parallel_env(team_size=2, max_cycles=20)))


def test_the_turn_based_form_does_not_claim_a_fixed_order():
    from pettingzoo.utils import aec_to_parallel

    assert soccer.parallel_env().metadata["is_parallelizable"]
    with pytest.raises(AssertionError, match="is_parallelizable"):
        aec_to_parallel(soccer.env())


@pytest.mark.parametrize("game", [{}, {"game": "robocup", "action_set": "discrete"}], ids=str)
def test_supersuits_frame_skip_follows_the_seed(game):
    import supersuit

    env, ticks = supersuit.frame_skip_v0(soccer.parallel_env(**game), (2, 5)), []
    for _ in range(2):
        env.reset(seed=0)
        for _ in range(20):
            env.step(dict.fromkeys(env.agents, 0))
        ticks.append(env.unwrapped.arena.matches["tick"].item())

    assert 40 < ticks[0] == ticks[1] < 100
