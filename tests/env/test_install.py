"""Compilation, caching, processes and other CPUs. Most of these start new interpreters."""

import shutil
import sys

import pytest
from support import ROOT, python

import indoor_soccer_env as soccer

GAMES = """
import hashlib, indoor_soccer_env as soccer
from support import VARIANTS, digest
for options in VARIANTS["11v11"], VARIANTS["together"]:
    game = soccer.record("chaser", soccer.Graded("chaser", 0.5), max_cycles={ticks}, **options)
    seen = game.transitions(game.options.observation)[0]
    print(digest(game), hashlib.sha256(seen.tobytes()).hexdigest())
start = dict(ball="home_1", players=dict(home_1=(40, 3), away_1=(41, 2)))
game = soccer.robocup.record("random", "random", team_size=3, max_cycles={ticks}, start=start)
print(digest(game), hashlib.sha256(game.transitions("vision")[0].tobytes()).hexdigest())
"""


def test_a_generic_cpu_without_fma_plays_the_same_games(tmp_path):
    other = python(
        GAMES.format(ticks=5000),
        NUMBA_CPU_NAME="generic",
        NUMBA_CPU_FEATURES="",
        GLIBC_TUNABLES="glibc.cpu.hwcaps=-FMA,-AVX2",
        NUMBA_CACHE_DIR=str(tmp_path),
    )

    assert other == python(GAMES.format(ticks=5000))


def test_kernels_run_as_plain_python_with_the_same_bits():
    games = GAMES.format(ticks=120)

    assert python(games, NUMBA_DISABLE_JIT="1") == python(games)


@pytest.fixture
def copied(tmp_path):
    ignore = shutil.ignore_patterns("__pycache__")
    return shutil.copytree(
        ROOT / "indoor_soccer_env", tmp_path / "indoor_soccer_env", ignore=ignore
    )


# Only the smallest kernel that crosses files, since each of these runs compiles it afresh.
RESTART = """
import indoor_soccer_env as soccer
arena = soccer.BatchEnv(1).arena
arena.reset()
print(arena.matches["ball_x"][0])
"""


def test_an_edit_to_the_physics_is_never_hidden_by_the_cache(copied):
    assert python(RESTART, cwd=copied.parent) == "0.0"
    cached = set(copied.rglob("*.nbi"))
    physics = copied / "indoor" / "restarts.py"

    physics.write_text(physics.read_text().replace("= ZERO, ZERO, NOBODY", "= 0.5, ZERO, NOBODY"))

    assert python(RESTART, cwd=copied.parent) == "0.5"
    assert cached
    assert not any(file.exists() for file in cached)


def test_it_works_where_no_cache_can_be_written(copied):
    # A file where each folder should be stops even root.
    for folder in [copied, *filter(lambda path: path.is_dir(), copied.rglob("*"))]:
        (folder / "__pycache__").touch()
    home = str(copied / "py.typed")

    assert python(RESTART, cwd=copied.parent, HOME=home, XDG_CACHE_HOME=home) == "0.0"
    assert not list(copied.rglob("*.nbi"))


def test_a_full_disk_or_a_damaged_cache_only_costs_time(tmp_path):
    full = "import indoor_soccer_env, resource; resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))"
    settings = {"NUMBA_CACHE_DIR": str(tmp_path), "PYTHONDONTWRITEBYTECODE": "1"}

    assert python(full + RESTART, **settings) == python(RESTART, **settings) == "0.0"
    for suffix in ("nbc", "nbi"):
        for file in (files := list(tmp_path.rglob(f"*.{suffix}"))):
            file.write_bytes(file.read_bytes()[:40])
        assert python(RESTART, **settings) == "0.0"
        assert max(file.stat().st_size for file in files) > 40


def test_imports_stay_light():
    heavy = "print(*(name in sys.modules for name in ('torch', 'pygame', 'matplotlib', 'pandas')))"
    playing = "import sys, indoor_soccer_env, indoor_soccer_agents as a; a.load('champion'); "

    assert python(playing + heavy) == "False False False False"
    assert python("import sys, indoor_soccer_agents.cli; print('numba' in sys.modules)") == "False"


def test_a_missing_extra_names_its_install_command(monkeypatch):
    monkeypatch.delitem(sys.modules, "indoor_soccer_env.sb3", raising=False)
    monkeypatch.setitem(sys.modules, "stable_baselines3.common.vec_env.base_vec_env", None)

    with pytest.raises(ModuleNotFoundError, match=r'pip install "\.\[sb3\]"'):
        import indoor_soccer_env.sb3  # noqa: F401


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_can_start_after_threads_have_played(tmp_path, method):
    (tmp_path / "worker.py").write_text(
        "import indoor_soccer_env as soccer\n"
        "def goals(env):\n"
        "    env.step({'home_0': 0})\n"
        "    return soccer.play('chaser', games=4, threads=2).home_goals.tolist()\n"
    )
    code = f"""
import multiprocessing, indoor_soccer_env as soccer, worker
env = soccer.parallel_env(opponent="chaser")
env.reset()
worker.goals(env)
with multiprocessing.get_context({method!r}).Pool(1) as pool:
    print(pool.apply(worker.goals, [env]))
"""
    assert python(code, cwd=tmp_path) == str(soccer.play("chaser", games=4).home_goals.tolist())
