"""Sound through walls and floors whose material passes it."""

import numpy as np
import pytest

from hammerite_addon.core.level.entities import Sound, Surface
from support.levels import box
from support.sound import RAIN, acoustics_of

PASSED, ABSORBED = np.array([0.02, 0.01, 0.002]), 0.1
SURFACES = [Surface("boards", "", (ABSORBED,) * 3, tuple(PASSED)), Surface("stone", "", (ABSORBED,) * 3)]
STEP = Sound("Step", (1, 3, 3.4))


def storeys(thickness=0.1, below="stone", above="boards"):
    lower, upper = (
        box("Lower", (0, 0, 0), (4, 4, 3), material=below),
        box("Upper", (0, 0, 3 + thickness), (4, 4, 6), material=above),
    )
    return acoustics_of(lower, upper, surfaces=SURFACES)


def test_by_default_nothing_passes():
    assert storeys(above="stone").sound_at((2, 2, 1.5), STEP).level_db <= -60


@pytest.mark.parametrize(
    ("thickness", "below", "above"), [(0.1, "stone", "boards"), (0.2, "boards", "stone"), (0.3, "boards", "boards")]
)
def test_the_level_difference_is_the_textbooks_with_the_mass_law(thickness, below, above):
    """In diffuse rooms, the second has τS / A of the first one's sound. Air takes too much of the high band to tell."""
    there, here = storeys(thickness, below, above).sound_along([(2, 2, 1.5), (3, 1, 5)], Sound("Bell", (1, 3, 5)))
    expected = 10 * np.log10(PASSED * (0.1 / thickness) ** 2 * 16 / (ABSORBED * 80))
    assert np.subtract(there.bands_db, here.all_round_db)[:2] == pytest.approx(expected[:2], abs=1)


def test_footsteps_overhead_come_from_overhead():
    heard = storeys().sound_at((1.5, 2.5, 1.5), STEP)
    assert heard.apparent_position == pytest.approx(STEP.position, abs=0.01)
    assert heard.arrivals[0].level_db > heard.level_db - 20


def test_so_they_do_when_a_stairwell_leads_there_too():
    rooms = box("Lower", (0, 0, 0), (12, 4, 3)), box("Upper", (0, 0, 3.1), (12, 4, 6), material="boards")
    acoustics = acoustics_of(*rooms, box("Stairwell", (11, 0, 3), (12, 2, 3.1), passage=True), surfaces=SURFACES)
    assert acoustics.sound_at((1, 3, 1.5), STEP).arrivals[0].direction[2] > 0.9


def test_rain_on_a_thin_roof_is_heard_in_the_attic_from_above():
    attic, sky = box("Attic", (0, 0, 0), (4, 4, 3), material="boards"), box("Sky", (-2, -2, 3.1), (6, 6, 6), sky=True)
    heard = acoustics_of(attic, sky, surfaces=SURFACES).weather_at((2, 2, 1.5), RAIN)
    assert heard.bands_db[:2] == pytest.approx(10 * np.log10(PASSED * 16 / (ABSORBED * 80))[:2], abs=0.7)
    (arrival,) = heard.arrivals
    assert (arrival.portal, arrival.direction[2]) == (None, pytest.approx(1, abs=0.02))


def test_nothing_passes_more_than_a_metre_of_solid():
    assert storeys(1.2).sound_at((2, 2, 1.5), Sound("Bell", (1, 3, 5))).level_db <= -60


def test_a_wall_that_passes_more_than_it_absorbs_makes_no_sound_of_its_own():
    attic, sky = box("Attic", (0, 0, 0), (4, 4, 3), material="foil"), box("Sky", (0, 0, 3.002), (4, 4, 6), sky=True)
    bands = acoustics_of(attic, sky, surfaces=[Surface("foil", "", (0.01,) * 3, (1, 1, 1))]).weather_bands([(2, 2, 1)])
    assert -1 < bands[0, 0] < -0.1
