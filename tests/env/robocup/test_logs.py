"""The real server's logs: reading them, writing them, and following them with the model."""

import gzip
import json
import lzma
import random
import runpy
import shutil
import subprocess

import numpy as np
import pytest
from support import DATA, ROOT, command

import indoor_soccer_env as soccer
from indoor_soccer_env import robocup
from indoor_soccer_env.common.archive import BadFileError
from indoor_soccer_env.robocup import Command, Event
from indoor_soccer_env.robocup.server import log_files, reading

LOGS = DATA / "rcssserver" / "logs"
VERSIONS = ["version-4", "version-5", "version-6", "json"]
compare = runpy.run_path(str(ROOT / "benchmarks" / "fidelity.py"))["compare"]


def text_of(name, suffix="rcg"):
    return lzma.decompress((LOGS / f"{name}.{suffix}.xz").read_bytes())


def recorded(name):
    return robocup.Replay.load(LOGS / f"{name}.rcg.xz")


def loaded(folder, data, name="match.rcg"):
    (folder / name).write_bytes(data)
    return robocup.Replay.load(folder / name)


def is_same(one, other, ticks=None):
    names = "players", "ball", "holder", "score"
    return all(np.array_equal(getattr(one, n), getattr(other, n)[:ticks]) for n in names)


def test_a_frame_is_read_as_it_stands_in_the_file():
    line = [one for one in text_of("goal").decode().splitlines() if one.startswith("(show")][-1]
    ball, player = (line.split(tag)[1].replace(")", " ").split() for tag in ("((b)", "((r 7)"))

    game = recorded("goal")

    assert game.ball[-1, :2].tolist() == pytest.approx(list(map(float, ball[:2])))
    assert game.players[-1, 17, :2].tolist() == pytest.approx(list(map(float, player[2:4])))
    assert game.log.players[-1, 17].stamina == float(player[player.index("(s") + 1])
    assert (game.names, game.score[[0, -1]].tolist()) == (("left", "right"), [[0, 1], [0, 2]])
    assert game.options.squads().listed["player_decay"][1] == 0.433979


@pytest.mark.parametrize("name", VERSIONS)
def test_every_version_that_the_server_wrote_gives_the_same_match(name):
    game, other = recorded(name), recorded("version-6")

    assert is_same(game, other)
    assert (game.options, game.names, len(game)) == (other.options, ("left", "right"), 58)
    assert (game.log.frames == other.log.frames).all()
    assert (game.log.newly("dash", "kick") == other.log.newly("dash", "kick")).all()
    assert game.ball[:, 0].max() > 20


def older_json(text):
    """Lay the entries out as servers 17 and 18 do."""
    entries = []
    for kind, said in (next(iter(entry.items())) for entry in json.loads(text)[2:]):
        if kind == "team":
            said = {"teams": [{"side": side} | said[side] for side in "lr"]}
        is_parameters = kind.endswith(("param", "type"))
        entries.append({"type": kind} | ({"params": said} if is_parameters else said))
    return b"JSON\n" + json.dumps(entries).encode()


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("version-6", gzip.compress),
        ("version-6", lambda text: text.replace(b"\n", b"\r\n")),
        ("version-6", lambda text: text.decode().encode("utf-16")),
        ("version-6", lambda text: text.rstrip()),
        ("json", lambda text: text.decode().encode("utf-8-sig")),
        ("json", lambda text: json.dumps(json.loads(text), indent=2, sort_keys=True).encode()),
        ("json", older_json),
    ],
)
def test_a_log_reads_the_same_however_it_was_saved_or_named(name, change, tmp_path):
    game = loaded(tmp_path, change(text_of(name)), "match.rcg")

    assert is_same(game, recorded(name))
    assert game.options == recorded(name).options
    assert is_same(loaded(tmp_path, text_of(name), "renamed.txt"), game)


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lzma.compress])
@pytest.mark.parametrize("name", ["version-5", "json"])
def test_a_log_that_was_cut_off_gives_its_whole_frames(name, pack, tmp_path):
    data, whole = pack(text_of(name)), recorded(name)
    for end in random.Random(0).sample(range(len(data) * 3 // 4, len(data) * 9 // 10), 15):
        game = loaded(tmp_path, data[:end])

        assert is_same(game, whole, len(game) + 1)
        assert (game.is_complete, whole.is_complete) == (False, True)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: b"", "is empty"),
        (lambda text: b"ULG\3\0\b", "binary.*rcgverconv"),
        (lambda text: b"\0\1" + text, "binary.*rcgverconv"),
        (lambda text: b"ULG7" + text[4:], "ULG4, ULG5, ULG6"),
        (lambda text: text_of("version-6", "rcl"), "command log"),
        (lambda text: text[: text.index(b"(show")], "two whole frames"),
        (lambda text: text.replace(b"(show 2 ((b) ", b"(show 2 ((b) nan "), "line 25 is damaged"),
        (lambda text: text.replace(b"((l 2) 1 ", b"((l 2) 18 "), "player type of 18"),
        (lambda text: text.replace(b"(ball_decay 0.94)", b"(ball_decay 7)"), "ball_decay"),
        (lambda text: gzip.compress(text)[:-8] + bytes(8), "damaged"),
    ],
)
def test_what_is_no_log_is_named(change, message, tmp_path):
    with pytest.raises(BadFileError, match=message):
        loaded(tmp_path, change(text_of("version-6")))


@pytest.mark.parametrize(("module", "limit"), [(log_files, "MAX_BYTES"), (reading, "MAX_FRAMES")])
def test_a_log_past_a_limit_is_refused(module, limit, monkeypatch):
    monkeypatch.setattr(module, limit, 50)

    with pytest.raises(BadFileError, match=r"limit (of|is) 50"):
        recorded("json")


def spoilt(data, chance):
    data, odd = (
        bytearray(data),
        [b"", b"(", b")", b"{", b"}", b'"', b"\\", b"\n", b"-", b"1e99", b"77", b"\0"],
    )
    for _ in range(chance.choice([1, 1, 3])):
        at = chance.randrange(chance.choice([len(data), len(data) // 8]))
        data[at : at + chance.choice([0, 1, 1, 40])] = chance.choice(odd)
    return data


@pytest.mark.parametrize("name", ["version-6", "json"])
def test_a_spoilt_log_gives_a_working_match_or_a_clear_error(name, tmp_path):
    chance, refused = random.Random(name), 0
    for trial in range(150):
        (tmp_path / "match.rcl").write_bytes(spoilt(text_of("version-6", "rcl"), chance))
        try:
            game = loaded(tmp_path, spoilt(text_of(name), chance))
            assert np.isfinite([*game.statistics().values(), game.players.sum()]).all()
            assert trial % 5 or len(game.transitions("vision")[0]) == len(game)
        except BadFileError:
            refused += 1

    assert 20 < refused < 140


@pytest.mark.parametrize(
    ("name", "calls"),
    [
        ("goal", "foul_charge indirect_free_kick goal kick_off"),
        ("half-time", "kick_in kick_off"),
        ("back-pass", "back_pass indirect_free_kick"),
        ("catch", "free_kick catch_fault"),
        ("corner", "goal_kick corner_kick"),
        ("second-touch", "offside free_kick_fault"),
        ("drop-ball", "kick_in play_on"),
        ("version-6", "kick_off time_over"),
    ],
)
def test_the_model_follows_the_server(name, calls):
    game = recorded(name)

    agreed, misses = compare(game)

    assert set(calls.split()) <= {
        mode.removesuffix("_l").removesuffix("_r") for mode in game.log.frames["mode"]
    }
    assert (misses, agreed["ball"].all()) == ([], True)
    # The first turns of an excerpt have only the log's digits, and the break has random places.
    assert agreed["players"].mean() >= (0.98 if name == "half-time" else 0.995)
    assert agreed["stamina"].mean() >= 0.995


def test_the_comparison_notices_other_rules():
    game = recorded("goal")
    options = game.options.keywords() | {"rules": {"ball_decay": 0.93}, "player_types": [{}] * 18}
    other = game.log._replace(options=robocup.RoboCup.of(**options))

    agreed, _ = compare(robocup.LoggedMatch(other, LOGS / "goal.rcl.xz"))

    assert max(agreed["players"].mean(), agreed["ball"].mean()) < 0.95


def test_a_log_with_its_commands_gives_examples_to_imitate():
    game = recorded("version-6")
    names = robocup.parallel_env(**game.options.keywords() | {"observation": "vision"}).input_names

    (seen, actions), heard = game.transitions(), game.transitions("vision")[0]

    # At clock 6, frame 5, everyone says "hi (you)", attends to the goalie and turns its neck by 7°.
    assert actions[5, 1, [3, 5]].tolist() == [7, 1]
    assert robocup.message_text(actions[5, 1, 6:]) == "hi (you)"
    assert (
        robocup.message_text(heard[6, 0, names.index("heard_teammate_message_0") :][:3])
        == "hi (you)"
    )
    assert Command.KICK in actions[:, 1, 0]
    assert seen[:, 0, 22] == pytest.approx(game.ball[:-1, 0], abs=1e-4)


def test_the_viewer_names_a_logs_calls_with_or_without_its_commands():
    game = recorded("goal")
    bare = robocup.LoggedMatch(game.log)

    assert [event.words for event in bare.commentary.calls] == [
        "Foul, home",
        "Indirect free kick, away",
        "Kick-off, home",
    ]
    assert (bare.commentary.deeds[..., 0] == game.actions[..., 0]).mean() > 0.97
    assert "Half time" in [event.words for event in recorded("half-time").commentary.calls]


def test_missing_or_foreign_commands_are_named():
    assert recorded("json").actions is None
    with pytest.raises(ValueError, match=r"\.rcl"):
        recorded("json").transitions()
    with pytest.raises(BadFileError, match="no command of left or right in this match"):
        robocup.read_log(LOGS / "goal.rcg.xz", LOGS / "version-6.rcl.xz").transitions()


@pytest.mark.parametrize("name", ["copy.rcg", "copy.rcg.gz", "copy.npz"])
def test_a_logged_match_can_be_saved_again(name, tmp_path):
    (game := recorded("goal")).save(tmp_path / name)

    again = robocup.Replay.load(tmp_path / name)

    assert is_same(again, game)
    assert (again.options, again.statistics()) == (game.options, game.statistics())
    assert name != "copy.npz" or np.array_equal(again.actions, game.actions)


@pytest.mark.parametrize("options", [{"team_size": (3, 2), "server": 16}, {"stoppages": True}])
def test_a_match_of_the_model_becomes_a_log(options, tmp_path):
    options = options | {"max_cycles": 100, "start": {"ball": (50, 5), "ball_velocity": (2, 0)}}
    game = robocup.record("random", "random", names=("a b", "a b"), **options)
    counted = robocup.play("random", "random", games=1, statistics=True, **options).statistics
    game.save(tmp_path / "match.rcg")

    again = robocup.Replay.load(tmp_path / "match.rcg")

    assert again.players == pytest.approx(game.players, abs=1e-4)
    assert (again.goals, again.names, again.is_complete) == ([(2, 0)], ("a_b", "a_b_2"), True)
    assert again.options.server == game.options.server
    assert again.statistics()["home_running"] == pytest.approx(
        counted["home_running"][0], abs=0.002
    )


def test_a_replay_of_other_rules_keeps_its_places_and_the_indoor_game_has_no_log(tmp_path):
    old = robocup.Replay.load(DATA / "format-1" / "robocup-replay.npz")
    old.save(tmp_path / "old.rcg")

    again = robocup.Replay.load(tmp_path / "old.rcg")

    assert (again.goals, again.ball[:, :2]) == (old.goals, pytest.approx(old.ball[:, :2], abs=1e-4))
    with pytest.raises(ValueError, match="only RoboCup"):
        soccer.record("bro", "bro", max_cycles=5).save(tmp_path / "indoor.rcg")


@pytest.mark.skipif(not shutil.which("rcgvalidator"), reason="needs librcsc's rcgvalidator")
@pytest.mark.parametrize("stoppages", [False, True])
def test_the_standard_validator_accepts_our_logs(stoppages, tmp_path):
    robocup.record("random", "random", max_cycles=200, stoppages=stoppages).save(tmp_path / "m.rcg")

    done = subprocess.run(["rcgvalidator", tmp_path / "m.rcg"], capture_output=True)

    assert (done.returncode, done.stderr.count(b"\n")) == (0, 1)  # It only names the version.


def test_a_servers_messages_give_the_options_of_its_log():
    lines = text_of("goal").decode().splitlines()[1:21]

    env = robocup.parallel_env(**robocup.server_options(["(init l 1 before_kick_off)", *lines]))

    assert env.options.player_types == recorded("goal").options.player_types
    assert dict(env.options.rules)["ball_rand"] == 0
    with pytest.raises(ValueError, match="server_param"):
        robocup.server_options("(see 0)")


def test_the_commands_show_logs_and_find_a_player_who_fell_silent(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for seed in range(8):
        log = robocup.log_of(robocup.record("random", "random", seed=seed, max_cycles=100))
        if seed == 5:
            log.players["counts"][20:, 14] = log.players["counts"][20, 14]
            log.players["events"][20:, 14] = Event.PRESENT
        robocup.LoggedMatch(log).save(f"{seed}.rcg.gz")

    first = json.loads(command("outliers", ".", "5.rcg.gz", "--json").stdout)["outliers"][0]
    shown = command(
        "replay", LOGS / "goal.rcg.xz", "--html", "a.html", "--arrays", "a.npz", "--json"
    )

    assert ("5.rcg.gz" in first["replay"], "sent no command" in first["reasons"]) == (True, True)
    assert json.loads(shown.stdout)["statistics"]["away_shots_on_target"] == 1
    assert log.has(Event.GOALIE)[0].nonzero()[0].tolist() == [0, 11]
