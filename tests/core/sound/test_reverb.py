"""Reverberation times, and the materials that they come from."""

import numpy as np
import pytest

from hammerite_addon.core.level.entities import Surface
from hammerite_addon.core.sound.bands import AIR, SIXTY_DB, SPEED_OF_SOUND
from hammerite_addon.core.sound.presets import PRESETS
from hammerite_addon.core.sound.reverb import estimated_reverb
from support.levels import box, graph_of
from support.sound import HALL, STREET, acoustics_of, hole, walk

ABSORPTION = {preset.key: preset.absorption for preset in PRESETS}


def times(*brushes, of="Hall", **entities):
    acoustics = acoustics_of(*brushes, **entities)
    graph = acoustics.graph
    return np.array(acoustics.room_reverb(graph.rooms.id[graph.room_brushes.name.tolist().index(of)]))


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
    assert times(HALL, STREET, hole("Window", (-2, 2)))[0] < times(HALL)[0]
    assert (times(hall(sky=True)) < 0.7 * times(HALL)).all()


def test_overlapping_rooms_ring_as_one():
    halves = box("Hall", (0.3, -3, 0), (6, 3, 3)), box("Other", (4, -3, 0), (8.3, 3, 3))
    assert times(*halves) == pytest.approx(times(HALL), rel=0.05)
    assert times(*halves, of="Other") == pytest.approx(times(HALL), rel=0.05)


def test_a_large_room_rings_longer_in_its_nave_than_in_its_padded_wing():
    nave, wing = box("Nave", (0, -5, 0), (10, 5, 8)), box("Wing", (10, -2, 0), (30, 2, 2.5), material="felt")
    acoustics = acoustics_of(nave, wing, surfaces=[Surface("felt", "", (0.6,) * 3)])
    along = acoustics.reverb_at(walk((5, 0, 1.5), (28, 0, 1.5), step=0.1))[:, 1]
    assert along[0] > 4 * along[-1] > 0
    assert np.abs(np.diff(along)).max() < 0.1


def test_the_estimate_in_a_plain_export_is_near_the_baked_time_however_the_hall_is_cut():
    quarters = [box(f"Hall {x} {y}", (x, y, 0), (x + 10, y + 10, 4)) for x in (0, 10) for y in (0, 10)]
    whole = box("Hall", (0, 0, 0), (20, 20, 4))
    (estimate,) = estimated_reverb(graph_of(whole))
    assert estimated_reverb(graph_of(*quarters)) == pytest.approx(np.tile(estimate, (4, 1)))
    assert estimate == pytest.approx(times(whole), rel=0.15)


def test_an_override_wins():
    assert acoustics_of(hall(reverb=(3.0, 2.0, 1.0))).reverb_at([(4, 0, 1)])[0] == pytest.approx([3, 2, 1])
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
    assert estimated_reverb(acoustics_of().graph).shape == (0, 3)


def test_air_adds_its_own_rate_of_decay_in_a_vast_hall():
    """It takes the same share in each second, whatever way the sound goes. The walls are alike in all bands."""
    acoustics = acoustics_of(box("Hangar", (0, 0, 0), (100, 100, 100)), surfaces=[Surface("", "", (0.3,) * 3)])
    rates = SIXTY_DB / SPEED_OF_SOUND / acoustics.reverb_at([(50, 50, 50)])[0]
    assert rates[2] - rates[0] == pytest.approx(AIR[2] - AIR[0], rel=0.2)
