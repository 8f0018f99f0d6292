"""Blind tapes, the search for them, and training against them."""

import numpy as np
import pytest

import indoor_soccer_env as soccer
from indoor_soccer_agents import TeamPPO, load
from indoor_soccer_agents.learners.tapes import TICKS, Tapes, TapeSearch


def test_a_whole_side_plays_one_tape_and_starts_it_again():
    tapes = np.random.default_rng(0).integers(8, size=(2, TICKS, 3), dtype=np.int8)
    game = {"team_size": 3, "max_cycles": 2 * TICKS}

    played = [soccer.record("idle", Tapes(tapes), game=n, **game).actions[:, 3:] for n in range(8)]

    which = [[(np.tile(tape, (2, 1)) == one).all() for tape in tapes] for one in played]
    assert np.sum(which, axis=1).tolist() == [1] * 8
    assert np.any(which, axis=0).all()


def test_a_tape_solves_the_papers_fixed_kick_off_and_not_a_varied_one():
    def success(rules):
        search = TapeSearch(soccer.Indoor.of(rules=rules), "chaser", np.random.default_rng(0))
        best = search.improve(search.best(search.lessons(["chaser"])), 15)[-1:]
        return search.outcomes(best, 500)["goals"][..., 0].mean()

    assert success(soccer.PAPER_RULES) > 2 * success(soccer.Rules())


def test_training_against_tapes_resumes_to_the_same_team(tmp_path):
    settings = {
        "hidden": (16,),
        "players": 32,
        "rollout": 512,
        "pool_every": 800,
        "max_cycles": 60,
    }
    settings |= {"seed": 0, "team_size": 3, "shaping": 1, "self_play": 0.5, "blind": 0.5}
    TeamPPO(**settings).learn(1000).save(tmp_path / "team.npz")

    resumed = load(tmp_path / "team.npz").learn(1000)

    whole, sighted = (TeamPPO(**settings | {"blind": share}).learn(2000) for share in (0.5, 0))
    np.testing.assert_array_equal(resumed.parameters(), whole.parameters())
    assert not np.array_equal(whole.parameters(), sighted.parameters())


@pytest.mark.parametrize("game", [{"team_size": (2, 1)}, {"game": "robocup", "team_size": 1}])
def test_tapes_need_an_indoor_match_of_equal_sides(game):
    with pytest.raises(ValueError, match="blind needs an indoor match of equal sides"):
        TeamPPO(blind=0.5, **game).learn(1)
