"""What a player hears, and the details of what it sees."""

from collections import Counter

import pytest
from positions import DASH, Position, kick

from indoor_soccer_env import robocup
from indoor_soccer_env.robocup import Command

VISION, NARROW = {"observation": "vision"}, {"kind": Command.NONE, "view": 1}


def say(text, **more):
    return {"kind": Command.NONE, "say": text} | more


def heard(inputs, who="teammate"):
    return robocup.message_text([inputs[f"heard_{who}_message_{part}"] for part in range(3)])


@pytest.mark.parametrize("text", ["", "0", "_" * 10, "a (b) *?<>"])
def test_a_text_and_its_number_are_one_message(text):
    assert robocup.message_text(robocup.message_number(text)) == text


def test_a_message_carries_50_metres_for_one_cycle_with_its_direction():
    game = Position((0, 0), options=VISION, away_1=(10, 20))

    seen = game.inputs("home_1", home_2=say("__________"), away_1=say("hi"), away_0=say("far"))
    later = game.inputs("home_1", home_1=say("me"), away_0=say("far"))

    assert (heard(seen), heard(seen, "opponent")) == ("__________", "hi")
    assert (seen["heard_teammate_number"], seen["heard_teammate_direction"]) == (2, -90)
    assert (heard(later), heard(later, "opponent"), later["heard_teammate_number"]) == ("", "", -1)


def test_a_player_hears_whom_it_attends_to_and_otherwise_anybody():
    game, speakers = Position((0, 0), options=VISION), {"home_0": say("a"), "home_2": say("b")}

    def listen(attention):
        game.step(home_1=say(0, attention=attention))
        return Counter(heard(game.inputs("home_1", **speakers)) for _ in range(40))

    assert listen(1 + 2) == listen(0) == {"b": 40}
    assert min(listen(-1)[text] for text in "ab") > 10


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        (say("eleven long"), "up to 10"),
        (say("a,b"), "a,b"),
        (say(-1), "say"),
        (say(0, attention=23), "-1 to 22"),
    ],
)
def test_what_the_server_would_not_carry_is_refused(wrong, message):
    with pytest.raises(ValueError, match=message):
        Position((0, 0)).step(home_1=wrong)


def test_vision_has_none_of_the_referees_memory():
    assert not {"took_restart", "back_pass"} & set(robocup.parallel_env(**VISION).input_names)


def test_kicks_and_tackles_are_seen():
    game = Position((0, 0), options=VISION, home_1=(-10, 0), away_1=(-5, 1), away_2=(5, 1))

    first = game.inputs("home_1", home_1=NARROW, away_1=kick(10), away_2={"kind": Command.TACKLE})
    second = game.inputs("home_1")

    assert [[one[f"player_{n}_action"] for n in (0, 1)] for one in (first, second)] == [
        [1, 2],
        [0, 2],
    ]


def test_a_near_flag_is_seen_to_change():
    seen = Position((0, 9), options=VISION, home_1=(-10.6, 0)).inputs(
        "home_1", home_1=NARROW | DASH
    )

    # It nears by 0.24 from 10 m, and 0.024 rounds to 0.02.
    assert (seen["f c_detailed"], seen["f c_distance_change"]) == pytest.approx((1, -0.2))
    assert seen["g r_detailed"] == 0


@pytest.mark.parametrize(("server", "team"), [(17, 0), (18, -1)])
def test_servers_before_18_do_not_show_a_far_players_team(server, team):
    game = Position((0, 0), options=VISION | {"server": server}, home_0=(-50, 30))

    seen = game.inputs("home_0", home_0=NARROW)

    assert (seen["player_1_distance"], seen["player_1_team"]) == (pytest.approx(66.7), team)
