"""Workers play a user's code as it stands in the calling process, and report its faults."""

import importlib
import logging
import os
import sys

import pytest
from support import command

import indoor_soccer_env as soccer
from indoor_soccer_env.common import workers
from indoor_soccer_env.evaluation import tournament

BOT = """
import numpy as np
import indoor_soccer_env as soccer
from kit import helper

AWAKE = True

class Bot:
    awake = True

    def predict(self, observation, state=None, episode_start=None, deterministic=False):
        from kit import late
        helper.note = 1
        if AWAKE and self.awake and helper.is_awake() and late.AWAKE and helper.cached():
            return soccer.Chaser().predict(observation)
        return np.ones(len(observation), int), None
"""
HELPER = """
import functools
AWAKE, note = True, 0
def is_awake():
    return AWAKE and note
@functools.cache
def cached():
    return True
"""
ANY_PORT = "127.0.0.1:0"
SMALL = {"games": 2, "max_cycles": 400}


@pytest.fixture(scope="module")
def cluster():
    from distributed import LocalCluster

    local = {"host": "127.0.0.1", "silence_logs": logging.CRITICAL}
    with LocalCluster(
        n_workers=1, threads_per_worker=1, dashboard_address=ANY_PORT, **local
    ) as started:
        yield started


@pytest.fixture(params=["here", "processes", "dask"])
def where(request):
    if request.param == "dask":
        return {"scheduler": request.getfixturevalue("cluster").scheduler_address}
    return {"cores": 1 if request.param == "here" else 2}


@pytest.fixture
def kit(tmp_path, monkeypatch, request):
    """A user's package, in the working directory or the folder that a test names."""
    (folder := tmp_path / getattr(request, "param", ".") / "kit").mkdir(parents=True)
    for name, text in {"__init__": "", "bot": BOT, "helper": HELPER, "late": "AWAKE = 1"}.items():
        (folder / f"{name}.py").write_text(text)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(folder.parent)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield folder
    for name in [name for name in sys.modules if name.partition(".")[0] == "kit"]:
        del sys.modules[name]


def scores(policy, **where):
    matches = tournament({"mine": policy, "bro": "idle"}, **SMALL, **where).matches
    return bool(matches["home_goals"][0])


@pytest.mark.parametrize("kit", [".", "site-packages"], indirect=True)
def test_workers_play_the_code_as_it_stands_in_memory(kit, where, monkeypatch):
    bot = importlib.import_module("kit.bot")
    assert scores(bot.Bot(), **where)
    late = importlib.import_module("kit.late")
    for owner, name in [(bot, "AWAKE"), (bot.helper, "AWAKE"), (late, "AWAKE"), (bot.Bot, "awake")]:
        with monkeypatch.context() as change:
            change.setattr(owner, name, False)
            assert not scores(bot.Bot(), **where), (owner, name)

    (kit / "helper.py").write_text(HELPER.replace("return True", "return False"))
    assert scores(bot.Bot(), **where)
    importlib.reload(bot.helper)
    assert not scores(bot.Bot(), **where)


def test_a_script_keeps_its_own_globals_after_a_tournament(kit):
    script = {"__name__": "script"}
    exec(BOT, script)

    assert scores(script["Bot"](), cores=1)
    script["AWAKE"] = False
    assert not scores(script["Bot"](), cores=1)


def test_code_that_cannot_be_copied_plays_here_or_is_refused(kit):
    (kit / "helper.py").write_text(f"{HELPER}import threading\nLOCK = threading.Lock()")
    bot = importlib.import_module("kit.bot").Bot()

    assert scores(bot, cores=2)
    with pytest.raises(ValueError, match="cannot be copied to workers"):
        scores(bot, scheduler="never used")


def test_a_users_kernels_compile_on_a_worker(kit):
    (kit / "fast.py").write_text(
        "from indoor_soccer_env import Policy\nfrom indoor_soccer_env.jit import kernel\n"
        "@kernel\ndef to_ball():\n    return 1\n"
        "@kernel\ndef watch(parameters, sheet, count, greedy):\n"
        "    for column in range(count):\n        sheet.actions[0, column] = to_ball()\n"
        "class Watcher(Policy):\n    choose = watch\n"
    )
    watcher, bot = importlib.import_module("kit.fast").Watcher, importlib.import_module("kit.bot")

    matches = tournament({"mine": bot.Bot(), "bro": watcher()}, cores=2, **SMALL).matches

    alone = soccer.play("chaser", "idle", games=1, max_cycles=400)
    assert matches["home_goals"][0] == alone.home_goals[0] > 0


@pytest.mark.parametrize(
    "fault", ["observation[:, 99]", "int('x')", "raise SystemExit(1)", "odd()"]
)
def test_a_bots_crash_is_exit_code_2_with_its_line(fault, kit, where):
    (kit / "faulty.py").write_text(
        f"class Bot:\n    def predict(self, observation, *_, **__):\n        {fault}\n"
        "class Odd(Exception):\n    def __init__(self, a, b): super().__init__(a)\n"
        "def odd():\n    raise Odd(1, 2)\n"
    )
    ((option, value),) = where.items()

    words = ["compare", "kit.faulty:Bot", "bro", "--games", 10, f"--{option}", value]
    assert 'faulty.py", line 3, in predict' in command(*words, code=2).output


@pytest.mark.parametrize("text", ["class Bot(", "raise SystemExit(0)", "{}[1]"])
def test_a_module_that_fails_to_import_is_exit_code_2(text, kit):
    (kit / "faulty.py").write_text(text)

    assert 'faulty.py", line 1' in command("compare", "kit.faulty:Bot", "bro", code=2).output


def test_jobs_run_on_a_clusters_only_worker(cluster):
    done = dict(workers.run_all([os.getpid] * 4, scheduler=cluster.scheduler_address))

    assert sorted(done) == [0, 1, 2, 3]
    assert os.getpid() not in done.values()


def test_a_job_that_kills_its_worker_ends_the_run(cluster, monkeypatch):
    monkeypatch.setattr(cluster.scheduler, "allowed_failures", 0)

    with pytest.raises(OSError, match="died"):
        list(workers.run_all([lambda: os._exit(1)], scheduler=cluster.scheduler_address))


def test_a_cluster_without_workers_ends_the_run(monkeypatch):
    from distributed import LocalCluster

    monkeypatch.setattr(workers, "_PATIENCE", 0)
    empty = LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=ANY_PORT)

    with empty, pytest.raises(OSError, match="no worker"):
        list(workers.run_all([os.getpid], scheduler=empty.scheduler_address))
