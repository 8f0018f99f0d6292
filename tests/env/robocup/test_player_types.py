"""The server's parameters and its player types, as options."""

import pickle

import numpy as np
import pytest
from positions import CATCH, DASH, Position

from indoor_soccer_env import robocup
from indoor_soccer_env.robocup import Mode


class Coached:
    """Stands still, but gives its players the types that are quickest off the mark."""

    def choose_types(self, types, players):
        self.offered = types
        return np.argsort(-types["dash_power_rate"] * types["effort_max"])[:players]

    def predict(self, observation, **_):
        return {
            "kind": np.ones(len(observation), int),
            "power": np.full(len(observation), 90),
        }, None


def test_types_are_drawn_with_the_servers_trade_offs():
    batch = robocup.BatchEnv(500)
    batch.reset(seed=0)
    home, away = np.split(batch.arena.arrays["players"][list(robocup.PLAYER_TYPE.names)], 2, axis=1)
    drawn = home[:, 1:].ravel()
    top_speed = 100 * drawn["dash_power_rate"] * drawn["effort_max"] / (1 - drawn["player_decay"])

    assert (home == away).all()
    assert set(home["player_decay"][:, 0]) == {0.4}
    assert len(set(drawn["player_decay"])) == 5000
    assert (top_speed.min(), top_speed.max()) == pytest.approx((0.75, 1.05), abs=0.002)
    assert drawn["inertia_moment"] == pytest.approx(5 + 25 * (drawn["player_decay"] - 0.4))
    assert drawn["stamina_inc_max"] == pytest.approx(45 - 6000 * (drawn["dash_power_rate"] - 0.006))
    assert drawn["kick_rand"] == pytest.approx(drawn["kickable_margin"] - 0.6)
    assert drawn["effort_max"] == pytest.approx(1 - 0.004 * (drawn["extra_stamina"] - 50))


def test_a_listed_type_moves_as_its_parameters_say():
    quick = {"dash_power_rate": 0.0068, "effort_max": 0.9, "player_decay": 0.3}
    options = {"player_types": [{}, {}, quick], "assigned_types": ([0, 2, 1], None)}
    game = Position((0, 0), options=options)

    seen = game.inputs("home_1", home_1=DASH, home_2=DASH, away_2=DASH)

    assert [game.spot(name)[0] for name in ("home_1", "home_2", "away_2")] == [
        -19.388,
        -19.4,
        30.612,
    ]
    assert (seen["teammate_1_vx"], seen["player_decay"]) == pytest.approx((0.3 * 0.612, 0.3))


def test_a_stretched_reach_is_unsure_and_a_ball_that_is_not_held_bounces():
    options = {"player_types": [{"catchable_area_l_stretch": 1.25}]}  # Sure to 0.9 m, none at 1.5 m
    games = [Position((-48.65, 0), (-0.5, 0), options=options, seed=seed) for seed in range(200)]
    for game in games:
        game.step(home_0=CATCH)
    bounced = [game.match.ball_vx for game in games if game.match.mode == Mode.PLAY_ON]

    assert len(bounced) == pytest.approx(150, abs=19)
    assert bounced == pytest.approx([0.47] * len(bounced))


def test_a_team_chooses_its_types_and_the_replay_remembers_them(tmp_path):
    game = robocup.record(team := Coached(), "random", team_size=3, max_cycles=20)
    game.save(tmp_path / "match.npz")
    again = robocup.Replay.load(tmp_path / "match.npz")
    chosen = team.choose_types(team.offered, 3).tolist()

    assert len(team.offered) == 18
    assert robocup.log_of(again).players["type_number"][-1].tolist() == [*chosen, 0, 1, 2]
    assert again.reproduces()


def test_changed_rules_hold_in_matches_and_in_the_model():
    rules, states = {"ball_decay": 0.5}, robocup.fresh_states(1)
    states["ball_x"], states["ball_vx"], still = 10, 2, np.zeros(1, robocup.COMMAND)
    game = Position((10, 0), (2, 0), options={"rules": rules})
    game.step()

    assert game.match.ball_vx == 1
    for model in (robocup.transition, robocup.expand, robocup.joint_transition):
        assert model(states, still, rules=rules)["ball_vx"].item() == 1
    assert "--rule ball_decay=0.5" in game.env.options.flags()
    assert pickle.loads(pickle.dumps(game.env)).options == game.env.options


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rules": {"ball_decai": 0.9}}, "ball_decai"),
        ({"rules": {"ball_decay": 2}}, "ball_decay"),
        ({"rules": {"tackle_cycles": 2.5}}, "tackle_cycles"),
        ({"rules": {"use_offside": "no"}}, "use_offside"),
        ({"rules": 3}, "a dict"),
        ({"player_types": "fast"}, "'drawn', 'default' or a list"),
        ({"player_types": []}, "number of player_types"),
        ({"player_types": [{"ball_size": 1}]}, "ball_size"),
        ({"assigned_types": [0, 1, 2]}, "a pair"),
        ({"assigned_types": ([0], None)}, "each of 2 players"),
        ({"assigned_types": (None, [0, 18])}, "0 to 17, got 18"),
        ({"assigned_types": ([3, 3], None)}, "type 3 to 2 players"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        robocup.parallel_env(team_size=2, **options)
