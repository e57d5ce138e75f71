"""The acoustic model's errors against independent references, for the tests and the benchmark."""

import numpy as np
import pyroomacoustics
import shapely
from scipy.sparse.csgraph import dijkstra

from hammerite_addon.core.level.entities import Sound, Surface
from hammerite_addon.core.sound.bands import level_db
from support.levels import box, prism
from support.ray_tracer import AIR, RayTracer
from support.sound import acoustics_of, levels

BOX_ROOMS = [
    ((4, 3, 2.5), (0.10, 0.20, 0.30)),
    ((8, 6, 3), (0.10, 0.20, 0.30)),
    ((5, 5, 5), (0.05, 0.07, 0.08)),
    ((15, 10, 6), (0.13, 0.20, 0.24)),
    ((12, 2, 2.5), (0.11, 0.07, 0.06)),
]
"""Sizes, and the absorption by band."""


def traced_errors(brushes, listeners, rays):
    """The model's dB less the ray tracer's, at random places that are not Exterior: for weather, then a point sound.

    The sound and its listeners keep clear of walls, as the tracer's receivers must.
    """
    rng, tracer, acoustics = np.random.default_rng(0), RayTracer(brushes), acoustics_of(*brushes)
    points = tracer.enclosed_points(4 * listeners, rng)
    weather = levels(acoustics, points[:listeners]) - level_db(tracer.weather(points[:listeners], rays, rng))
    clear = np.all([acoustics.graph.rooms_at(points + 0.4 * step) for step in (*np.eye(3), *-np.eye(3))], axis=0)
    source, *others = points[clear & (points[:, 0] > 0.4)][: listeners + 1]
    heard = [one.level_db for one in acoustics.sound_along(others, Sound("Bell", tuple(source)))]
    return weather, heard - level_db(tracer.sound(source, others, 3 * rays, rng))


def route_ratios(seed):
    """Among random walls, a point sound's distances and the lengths of its paths, over a visibility graph's."""
    rng = np.random.default_rng(seed)
    walls = []
    for start in rng.uniform(0, 30, (rng.choice([10, 25, 40]), 2)):
        angle, long = rng.choice([0, np.pi / 2, rng.uniform(0, np.pi)]), rng.choice([1, 4, 10])
        along, across = np.array([np.cos(angle), np.sin(angle)]), np.array([-np.sin(angle), np.cos(angle)])
        walls.append(start + np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) @ [long * along, rng.choice([0.2, 1]) * across])
    air = shapely.box(0, 0, 30, 30).difference(shapely.union_all(shapely.polygons(walls)))
    air = max(shapely.get_parts(air), key=shapely.area)
    places = rng.uniform(0, 30, (100, 2))
    places = places[shapely.contains_xy(air, *places.T)]
    shortest = _shortest_from_first(air, places)

    solids = [prism(f"Wall {number}", wall, -1, 4, solid=True) for number, wall in enumerate(walls)]
    acoustics = acoustics_of(box("Yard", (0, 0, 0), (30, 30, 3), sky=True), *solids)
    source, *listeners = [(x, y, 1.5) for x, y in places]
    heard = acoustics.sound_along(listeners, Sound("Bell", source))
    audible = np.array([one.level_db > -60 for one in heard])
    heard = [one for one in heard if one.level_db > -60]
    lengths = [(one.distance, np.linalg.norm(np.diff(one.path, axis=0), axis=1).sum()) for one in heard]
    return np.transpose(lengths) / shortest[1:][audible]


def _shortest_from_first(air, places):
    nodes = np.concatenate([places, np.unique(shapely.get_coordinates(air), axis=0)])
    pairs, air = np.column_stack(np.triu_indices(len(nodes), 1)), air.buffer(1e-6)
    shapely.prepare(air)
    first, second = pairs[shapely.covers(air, shapely.linestrings(nodes[pairs]))].T
    lengths = np.zeros((len(nodes), len(nodes)))
    lengths[first, second] = np.linalg.norm(nodes[first] - nodes[second], axis=1)
    return dijkstra(lengths, directed=False, indices=0)[: len(places)]


def reverb_ratios(size, absorption):
    """By band, the model's reverberation time over what pyroomacoustics measures with scattering walls."""
    acoustics = acoustics_of(box("Room", (0, 0, 0), size), surfaces=[Surface("", "", absorption)])
    measured = [_measured_time(size, *band) for band in zip(absorption, AIR, strict=True)]
    return np.divide(acoustics.room_reverb(1), measured)


def _measured_time(size, absorption, air):
    np.random.seed(0)
    pyroomacoustics.random.seed(0)
    walls = pyroomacoustics.Material(absorption, 0.9)
    room = pyroomacoustics.ShoeBox(size, fs=8000, materials=walls, max_order=0, ray_tracing=True)
    room.set_ray_tracing(n_rays=2000, energy_thres=1e-9)
    room.add_source(np.multiply(size, (0.3, 0.4, 0.45)))
    room.add_microphone(np.multiply(size, (0.7, 0.65, 0.55)))
    room.compute_rir()
    # Its own air model stops short of the high band, so the air is applied to the response here.
    response = room.rir[0][0]
    response = response * np.exp(-air / 2 * room.c * np.arange(len(response)) / room.fs)
    return pyroomacoustics.experimental.measure_rt60(response, room.fs, decay_db=30)
