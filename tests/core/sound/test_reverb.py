"""Reverberation times, and the materials that they come from."""

import numpy as np
import pytest

from hammerite_addon.core.level.entities import Surface
from hammerite_addon.core.sound.presets import PRESETS
from hammerite_addon.core.sound.reverb import reverb_times
from support.levels import box
from support.sound import HALL, STREET, acoustics_of, hole

ABSORPTION = {preset.key: preset.absorption for preset in PRESETS}


def times(*brushes, of="Hall", **entities):
    graph = acoustics_of(*brushes, **entities).graph
    return reverb_times(graph)[graph.room_brushes.name.tolist().index(of)]


def hall(**settings):
    return box("Hall", (0.3, -3, 0), (8.3, 3, 3), **settings)


def test_presets_have_their_own_numbers():
    assert len({preset.number for preset in PRESETS}) == len(ABSORPTION) == len(PRESETS)


def test_a_material_sets_the_time_and_one_without_a_preset_is_generic():
    def made_of(key):
        return times(hall(material="wall"), surfaces=[Surface("wall", key, ABSORPTION[key])])

    assert (made_of("CONCRETE") > made_of("GENERIC")).all()
    assert (made_of("GENERIC") > made_of("CARPET")).all()
    assert (made_of("GENERIC") == times(hall(material="wall"))).all()


def test_openings_and_sky_absorb():
    assert (times(HALL, STREET, hole("Window", (-2, 2))) < times(HALL)).all()
    assert (times(hall(sky=True)) < 0.7 * times(HALL)).all()


def test_overlapping_rooms_ring_as_one():
    halves = box("Hall", (0.3, -3, 0), (6, 3, 3)), box("Other", (4, -3, 0), (8.3, 3, 3))
    assert times(*halves) == pytest.approx(times(HALL))
    assert times(*halves, of="Other") == pytest.approx(times(HALL))


def test_an_override_wins():
    assert times(hall(reverb=(3.0, 2.0, 1.0))).tolist() == [3, 2, 1]


def test_passages_and_excluded_rooms_have_none():
    assert not times(STREET, HALL, hole("Window", (0, 1)), of="Window").any()
    assert not times(hall(excluded=True)).any()


@pytest.mark.parametrize("share", [0.0, 1.0])
def test_the_extremes_of_absorption_give_finite_times(share):
    found = times(hall(material="wall"), surfaces=[Surface("wall", "", (share,) * 3)])
    assert np.isfinite(found).all()
    assert (found > 0).all()


def test_a_level_with_no_rooms_has_no_times():
    assert reverb_times(acoustics_of().graph).shape == (0, 3)
