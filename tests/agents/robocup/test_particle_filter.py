import math

import numpy as np
import pytest
from recordings import recording, views_of

from indoor_soccer_agents.robocup import ParticleFilter
from indoor_soccer_env.jit import compiled
from indoor_soccer_env.robocup import Command, landmarks
from indoor_soccer_env.robocup.vision import see_landmarks


def errors(rows, view_of):
    tracker, found = ParticleFilter(seed=0), []
    for row in rows:
        if (view := view_of(row)) is not None:
            tracker.neck = row.neck
            tracker.update(view)
            found.append(math.dist(tracker.position, (row.px, row.py)))
        tracker.predict(Command[row.cmd.upper()], row.power, row.dir, row.turn_neck, row.effort)
    return np.array(found)


def test_it_halves_the_error_of_a_fit_to_single_views():
    views = views_of()

    assert errors(recording("wander_v19").itertuples(), lambda r: views.get(r.cycle)).mean() < 0.027


@pytest.mark.parametrize("width", [1, 3], ids=["narrow", "wide"])
def test_it_copes_with_other_views(width):
    def view_of(row):
        view = np.full((landmarks.SLOTS, 2), -1, np.float32)
        compiled(see_landmarks)(row.px, row.py, row.body + row.neck, width, view.ravel())
        seen = [(n, *pair) for n, pair in zip(landmarks.NAMES, view, strict=True) if pair[0] >= 0]
        return None if row.Index % width else seen

    assert errors(recording("wander_v19").itertuples(), view_of).mean() < 0.058


def test_it_recovers_within_three_views_of_a_move():
    views, walk = views_of(), list(recording("wander_v19").itertuples())
    stretches = [walk[start : start + 20] for start in (400, 100, 560, 240, 0, 320)]

    found = errors([row for rows in stretches for row in rows], lambda r: views.get(r.cycle))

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
