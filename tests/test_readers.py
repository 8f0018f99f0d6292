"""Seeded fuzzing of every stored format. A reader gives a working object or a clear error."""

import copy
import io
import json
import random
import shutil
import zipfile

import numpy as np
import pytest
from support import DATA, tamper

import indoor_soccer_env as soccer
from indoor_soccer_agents import load
from indoor_soccer_env import evaluation, robocup
from indoor_soccer_env.common.archive import BadFileError, write_archive

FILES = DATA / "format-1"
ODD = [None, -1, 0, 2**70, 1e308, 0.5, "x", "os:system", [], [1] * 3, {}, {"a": 1}, True]


def use_policy(path):
    policy = load(path)
    policy.predict(np.full((3, getattr(policy, "input_size", 7)), 0.5))
    if hasattr(policy, "learn") and policy.options.max_cycles <= 5000:
        policy.learn(1, opponent="bro", progress=False)


READERS = dict.fromkeys(["pipe", "tdq", "network", "dribbler"], use_policy)
READERS["replay"] = lambda path: soccer.Replay.load(path).scene(1)
READERS["robocup-replay"] = lambda path: robocup.Replay.load(path).scene(1)
each_format = pytest.mark.parametrize("name", READERS)


def spoil(header, arrays, chance):
    if chance.random() < 0.5:
        place, key = header, chance.choice(sorted(header))
        while isinstance(place[key], dict | list) and place[key] and chance.random() < 0.8:
            place = place[key]
            key = chance.choice(sorted(place) if isinstance(place, dict) else range(len(place)))
        place[key] = copy.deepcopy(chance.choice(ODD))
        return
    array = arrays[name := chance.choice(sorted(arrays))]
    changes = [array[1:], array.T, array.ravel(), array.astype(float), array[:0], array.copy()]
    changed = arrays[name] = chance.choice(changes + changes[-1:] * 5)
    if changed.size:
        value = np.array(chance.choice([-1, 127, 10**6, 2**31 - 1])).astype(changed.dtype)
        changed.flat[chance.randrange(changed.size)] = value


@pytest.mark.filterwarnings("ignore")
@each_format
def test_odd_contents_behind_good_checksums(name, tmp_path):
    chance, path, refused = random.Random(name), tmp_path / "odd.npz", 0
    READERS[name](FILES / f"{name}.npz")
    for _ in range(150):
        shutil.copy(FILES / f"{name}.npz", path)
        tamper(path, lambda header, arrays: spoil(header, arrays, chance))
        try:
            READERS[name](path)
        except (ValueError, FloatingPointError):
            refused += 1

    assert refused > 40


@each_format
def test_flipped_and_missing_bytes(name, tmp_path):
    chance, whole = random.Random(name), (FILES / f"{name}.npz").read_bytes()
    path, refused = tmp_path / "odd.npz", 0
    for _ in range(60):
        spoilt = bytearray(whole[: chance.choice([len(whole), chance.randrange(1, len(whole))])])
        spoilt[chance.randrange(len(spoilt))] ^= chance.randrange(1, 256)
        path.write_bytes(spoilt)
        try:
            READERS[name](path)
        except BadFileError:
            refused += 1

    assert refused > 40


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


@each_format
def test_a_pickle_inside_never_runs(name, tmp_path):
    path, trap = shutil.copy(FILES / f"{name}.npz", tmp_path / "odd.npz"), Trap(tmp_path / "ran")
    tamper(path, lambda header, arrays: arrays.update(extra=np.array([trap])))

    with pytest.raises(BadFileError):
        READERS[name](path)
    assert not trap.path.exists()


def test_an_array_that_claims_to_be_huge_is_refused(tmp_path):
    claim = {"descr": "<f8", "fortran_order": False, "shape": (10**12,)}
    np.lib.format.write_array_header_1_0(member := io.BytesIO(), claim)
    with zipfile.ZipFile(tmp_path / "huge.npz", "w") as archive:
        archive.writestr("header.npy", member.getvalue() + json.dumps({}).encode())

    with pytest.raises(BadFileError):
        load(tmp_path / "huge.npz")


def test_a_damaged_store_gives_its_rows_or_an_error(tmp_path):
    chance, whole, refused = random.Random(0), (FILES / "results.db").read_bytes(), 0
    for trial in range(60):
        spoilt, path = bytearray(whole), tmp_path / f"{trial}.db"
        for _ in range(40):
            spoilt[chance.randrange(len(spoilt))] = chance.randrange(256)
        path.write_bytes(spoilt)
        try:
            with evaluation.Store(path) as store:
                store.matches()
        except (ValueError, OSError):
            refused += 1

    assert refused > 0


def test_a_cut_or_changed_store_never_gives_other_games(tmp_path):
    def contents(path):
        with evaluation.Store(path) as store:
            return store.matches(), store.history()

    small = {"games": 40, "max_cycles": 300, "cores": 1, "store": tmp_path / "whole.db"}
    evaluation.compare("chaser", "idle", ["bro"], **small)
    chance, whole, true = random.Random(0), small["store"].read_bytes(), contents(small["store"])
    for cut in (1, 100, 4096):
        (path := tmp_path / "cut.db").write_bytes(whole[:-cut])
        with pytest.raises(BadFileError):
            contents(path)
    refused = 0
    for place in chance.sample([place for place, byte in enumerate(whole) if byte], 150):
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :])
        try:
            assert all(one.equals(other) for one, other in zip(contents(path), true, strict=True))
        except (BadFileError, OSError):
            refused += 1

    assert refused > 100


@pytest.mark.parametrize(
    "array", [np.broadcast_to(np.int8(0), 2**29), np.array([np.nan]), np.array([None])]
)
def test_what_could_not_be_read_replaces_nothing(array, tmp_path):
    (path := tmp_path / "old.npz").write_text("old")

    with pytest.raises(ValueError, match=r"over the limit|NaN"):
        write_archive(path, "network", {}, {"weights": array})
    assert path.read_text() == "old"
