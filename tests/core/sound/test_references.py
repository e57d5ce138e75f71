"""The model against a brute-force ray tracer, a visibility graph and pyroomacoustics."""

import numpy as np
import pytest

from support.levels import box
from support.ray_tracer import RayTracer
from support.sound import LAYOUTS
from support.sound_references import BOX_ROOMS, reverb_ratios, route_ratios, traced_errors


def test_the_ray_tracer_gives_the_known_level_of_a_sound_in_the_open():
    tracer = RayTracer([box("Void", (-99, -99, -99), (99, 99, 99))])
    heard = tracer.sound((0, 0, 0), 2 * np.concatenate([np.eye(3), -np.eye(3)]), 30_000, np.random.default_rng(0))
    assert heard[:, 0].mean() == pytest.approx(-6, abs=0.3)


@pytest.mark.parametrize("name", LAYOUTS)
def test_weather_and_point_sounds_are_near_traced_rays(name):
    weather, sound = traced_errors(LAYOUTS[name], 10, 800)
    assert np.median(np.abs(weather)) < 1.5
    assert np.median(np.abs(sound)) < 1.5


def test_distances_and_paths_among_walls_are_about_the_shortest():
    distances, paths = np.concatenate([route_ratios(seed) for seed in range(4)], axis=1)
    assert np.percentile(np.abs(distances - 1), 90) < 0.08
    assert paths.min() > 0.999
    assert np.percentile(paths, 90) < 1.1


@pytest.mark.parametrize(("size", "absorption"), BOX_ROOMS)
def test_reverberation_times_are_within_15_percent_of_pyroomacoustics(size, absorption):
    assert reverb_ratios(size, absorption) == pytest.approx(1, abs=0.15)
