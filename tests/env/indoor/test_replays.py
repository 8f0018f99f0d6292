import dataclasses

import numpy as np
import pygame
import pytest
from PIL import Image
from support import DATA, FORWARD, LEFT, SHOOT, VARIANTS, digest, tamper

import indoor_soccer_env as soccer
from indoor_soccer_env.common.archive import BadFileError
from indoor_soccer_env.indoor.keyboard import play_by_keyboard
from indoor_soccer_env.viewing.heat_map import occupancy
from indoor_soccer_env.viewing.render import GOLD, TEAMS, Painter


@pytest.fixture(scope="module")
def game():
    return soccer.record("chaser", "bro", team_size=3, max_cycles=800)


@pytest.mark.parametrize("options", VARIANTS.values(), ids=VARIANTS)
def test_a_stored_replay_is_whole_and_its_actions_reproduce_it(tmp_path, options):
    start = {
        "players": {"home_0": (0.3, -0.5, 1.0)},
        "ball": (0.5, 0.5),
        "ball_velocity": (0.05, 0),
    }
    original = soccer.record("chaser", start=start, **{"max_cycles": 700} | options)

    original.save(tmp_path / "game")
    loaded = soccer.Replay.load(tmp_path / "game")

    for field in dataclasses.fields(original):
        np.testing.assert_equal(getattr(loaded, field.name), getattr(original, field.name))
    assert loaded.reproduces()


def test_a_replay_of_format_1_still_opens():
    stored = soccer.Replay.load(DATA / "format-1" / "replay.npz")

    again = soccer.record("chaser", "bro", max_cycles=300, rules=soccer.PAPER_RULES)
    assert digest(stored) == digest(again)
    assert stored.reproduces()


def test_a_replay_still_shows_after_the_rules_change(game, tmp_path):
    faster = dataclasses.replace(game.options, rules=soccer.Rules(run_speed=0.03))
    dataclasses.replace(game, options=faster).save(tmp_path / "old.npz")

    old = soccer.Replay.load(tmp_path / "old.npz")

    assert not old.reproduces()
    np.testing.assert_array_equal(old.transitions()[0], game.transitions()[0])


def test_damage_anywhere_is_reported_or_harmless(game, tmp_path):
    path, random = tmp_path / "game.npz", np.random.default_rng(0)
    game.save(path)
    whole, refused = path.read_bytes(), 0

    for place in random.integers(len(whole), size=150):
        flipped = whole[:place] + bytes([whole[place] ^ 0x10]) + whole[place + 1 :]
        for damaged in (flipped, whole[:place]):
            path.write_bytes(damaged)
            try:
                assert digest(soccer.Replay.load(path)) == digest(game)
            except BadFileError:
                refused += 1
    assert refused > 280


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda header, arrays: header.update(format=2), "has format 2.*upgrade"),
        (lambda header, arrays: header.update(kind="pipe"), "holds a 'pipe', not a replay"),
        (lambda header, arrays: header["options"].update(team_size=4), "actions is"),
        (lambda header, arrays: arrays.pop("ball"), "lacks 'ball'"),
        (lambda header, arrays: arrays["holder"].fill(6), "out of range"),
        (lambda header, arrays: arrays.update(score=np.array([{}])), "allow_pickle"),
    ],
)
def test_a_file_that_is_not_a_replay(game, tmp_path, change, message):
    game.save(path := tmp_path / "game.npz")
    tamper(path, change)

    with pytest.raises(BadFileError, match=message):
        soccer.Replay.load(path)


def test_transitions_pair_each_observation_with_the_action_taken_on_it(game):
    observations, actions = game.transitions()

    np.testing.assert_array_equal(soccer.Chaser().predict(observations[:, :3])[0], actions[:, :3])
    assert game.transitions("full_padded")[0].shape == (800, 6, 125)


def test_a_frame_shows_the_teams_and_the_holder_where_they_are():
    start = {"players": {"home_0": (1, 0.5), "away_0": (-1, -0.5)}, "ball": "away_0"}
    still = soccer.record("idle", "idle", start=start, max_cycles=1)

    frame = Painter(still.pitch).frame(still.scene(0)).astype(int)

    # The field is 800 by 400 pixels about (440, 276).
    assert np.allclose(frame[176, 640], TEAMS[0], atol=6)
    rows, columns = np.nonzero(abs(frame - GOLD).max(axis=2) < 12)
    assert (columns.mean(), rows.mean()) == pytest.approx((240, 376), abs=2)


def test_gif_and_heat_map(game, tmp_path):
    game.save_gif(tmp_path / "game.gif", start=100, ticks=20)
    game.save_heat_map(tmp_path / "heat.png")

    with Image.open(tmp_path / "game.gif") as gif, Image.open(tmp_path / "heat.png") as heat:
        assert (gif.n_frames, gif.size) == (11, (880, 496))
        assert len(heat.getcolors(10**6)) > 100


def test_occupancy_counts_where_things_stood():
    start = {"players": {"home_0": (-1.95, 0.95)}, "ball": (0.05, -0.05)}

    home, _, ball = occupancy(soccer.record("idle", "idle", start=start, max_cycles=9))

    assert (home[0, 19], ball[20, 9]) == (1, 1)


def press(*events):
    pygame.display.init()
    pygame.display.set_mode((880, 496))
    for kind, key in events:
        pygame.event.post(pygame.event.Event(kind, key=key))


def test_held_keys_take_turns_and_the_game_is_recorded():
    press((pygame.KEYDOWN, pygame.K_UP), (pygame.KEYDOWN, pygame.K_LEFT))

    played = play_by_keyboard("chaser", team_size=2, max_cycles=4, rate=1000)

    assert played.actions[:, 0].tolist() == [LEFT, FORWARD, LEFT, FORWARD]
    assert played.reproduces()


def test_a_tap_counts_once_and_without_keys_the_player_stands_still():
    press((pygame.KEYDOWN, pygame.K_SPACE), (pygame.KEYUP, pygame.K_SPACE))

    played = play_by_keyboard("idle", scenario="empty_goal", max_cycles=3, rate=1000)

    assert played.actions[0, 0] == SHOOT
    assert played.holder.tolist() == [0, -1, -1, -1]
    np.testing.assert_array_equal(played.players[1, 0], played.players[3, 0])


def test_escape_ends_the_game():
    press((pygame.KEYDOWN, pygame.K_ESCAPE))

    assert len(play_by_keyboard(rate=1000)) == 1


def test_a_side_without_players_has_an_empty_heat_map(tmp_path):
    replay = soccer.record("chaser", team_size=(1, 0), max_cycles=20)

    replay.save_heat_map(tmp_path / "heat.png")

    assert [share.sum() for share in occupancy(replay)] == pytest.approx([1, 0, 1])


@pytest.mark.parametrize("names", [("one",), (1, 2), "ab"])
def test_names_that_no_file_could_hold_are_refused(names):
    with pytest.raises(ValueError, match="two strings"):
        soccer.record("bro", max_cycles=1, names=names)
