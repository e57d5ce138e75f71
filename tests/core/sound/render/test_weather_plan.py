import numpy as np
import pytest

from hammerite_addon.core.geometry import polygons as poly
from hammerite_addon.core.plan.palette import WEATHER_RAMP
from hammerite_addon.core.plan.slicing import Cut, section
from hammerite_addon.core.plan.weather import WeatherMesh, weather_patches
from hammerite_addon.core.sound.acoustics import Acoustics
from hammerite_addon.core.steps import finish
from support.levels import box, graph_of

LEVEL = (
    box("Yard", (-6, -3, 0), (0, 3, 3), sky=True),
    box("Window", (0, -0.5, 1), (0.2, 0.5, 2)),
    box("Hall", (0.2, -1, 0), (20, 1, 3)),
    box("Vault", (22, -1, 0), (24, 1, 3)),
)


@pytest.mark.parametrize(("cut", "area"), [(Cut("TOP", 1.5), 79.8), (Cut("FRONT", 0.1), 83.6)])
def test_patches_cover_the_slice_and_darken_away_from_the_window(cut, area):
    graph = graph_of(*LEVEL)
    patches, colours = weather_patches(Acoustics(graph).draft, section(graph, cut).fills)
    assert poly.areas(patches).sum() == pytest.approx(area)
    x = poly.middles(patches)[:, 0]
    assert (colours[x < 0] == WEATHER_RAMP[0][1]).all()
    assert (colours[x > 21] == WEATHER_RAMP[-1][1]).all()
    greens = [colours[(x > start) & (x < start + 1), 1].mean() for start in (0.2, 4, 15)]
    assert (np.diff(greens) < 0).all()


def test_no_corner_takes_its_colour_from_beyond_a_thin_wall():
    graph = graph_of(LEVEL[0], box("Vault", (0.005, -3, 0), (4, 3, 3)))
    mesh = WeatherMesh(graph, section(graph, Cut("TOP", 1.5)).fills)
    colours, inside = finish(mesh.colouring(Acoustics(graph))), mesh.patches.values[:, 0] > 0.001
    assert (colours[inside] == WEATHER_RAMP[-1][1]).all()
    assert (colours[~inside] == WEATHER_RAMP[0][1]).all()


def test_a_slice_that_misses_the_level_has_no_patches():
    graph = graph_of(*LEVEL)
    patches, colours = weather_patches(Acoustics(graph), section(graph, Cut("TOP", 50)).fills)
    assert len(patches) == len(colours) == 0
    assert not len(finish(WeatherMesh(graph, patches).colouring(Acoustics(graph))))
