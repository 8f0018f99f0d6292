import math

import pytest
from recordings import recording, walk_errors

from indoor_soccer_agents.robocup import ParticleFilter


@pytest.mark.parametrize(
    ("width", "most"), [(None, 0.027), (1, 0.058), (3, 0.058)], ids=["recorded", "narrow", "wide"]
)
def test_it_halves_the_error_of_a_fit_to_single_views(width, most):
    assert walk_errors(width=width).mean() < most


def test_it_recovers_within_three_views_of_a_move():
    walk = list(recording("wander_v19").itertuples())

    found = walk_errors([row for at in (400, 100, 560, 240, 0, 320) for row in walk[at : at + 20]])

    assert found.reshape(6, 10)[:, 2:].max() < 0.15


def test_one_flag_puts_it_on_a_ring_and_bad_sightings_are_named():
    tracker = ParticleFilter(seed=0)
    assert math.isnan(tracker.position[0])
    tracker.update([("f c", 22.4, -27), ("b", 3.0, 0)])
    assert math.hypot(*tracker.position) < 3

    for sighting, message in [
        (("f x", 1, 0), "'f x'"),
        (("f c", math.nan, 0), "nan"),
        ("f c", "is"),
    ]:
        with pytest.raises(ValueError, match=message):
            tracker.update([sighting])
