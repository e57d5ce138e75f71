from collections import defaultdict
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from shapely import LineString, Polygon

from hammerite_addon.core.level.brush import Brush
from hammerite_addon.core.modelling import shapes
from hammerite_addon.core.modelling.flat_faces import alike_faces, flat_face_at, flat_faces
from hammerite_addon.core.modelling.tiling import Tiling
from support.levels import mesh_of

OUTLINE = [(0, 0), (5, 0), (5, 3), (3, 1), (0, 4)]
ROOM = Brush("Room", mesh_of(*shapes.prism(OUTLINE, 3)))
PLAIN = Tiling(
    flat_face_at(ROOM, np.array([1, 1, 0]), np.array([0, 0, -1])), np.array([2, 1]), np.zeros(2), np.ones(2), 0
)


def repeats(tiling, points):
    return np.insert(points, 3, 1, axis=-1) @ tiling.projection.T / tiling.size


@pytest.mark.parametrize("seed", range(6))
def test_any_tiling_is_read_back_fitted_justified_and_drawn(seed):
    rng = np.random.default_rng(seed)
    tiling = (
        PLAIN.turned(rng.uniform(-3, 3))
        .scaled(rng.uniform(0.4, 1, 2) * rng.choice((-1, 1), 2))
        .sheared(rng.uniform(-1, 1) * (seed % 2))
        .moved(rng.normal(size=2))
    )
    corners = np.insert(np.array(OUTLINE, float), 2, 0, axis=1)
    assert Tiling.from_projection(tiling.face, tiling.size, tiling.projection).projection == approx(tiling.projection)
    shift = repeats(tiling.placed(), corners) - repeats(tiling, corners)
    assert shift == approx(shift.round())
    spans = repeats(tiling.fitted((2, 3)), corners)
    assert [*spans.min(axis=0), *spans.max(axis=0)] == approx([0, 0, 2, 3])
    spans = repeats(tiling.justified("CENTRE"), corners)
    assert spans.min(axis=0) + spans.max(axis=0) == approx([1, 1])
    wall = Polygon(repeats(tiling, corners))
    grid = [LineString(np.array([(at, -99), (at, 99)])[:, ::way]) for at in range(-60, 60) for way in (1, -1)]
    drawn = np.linalg.norm(np.diff(repeats(tiling, tiling.lines()), axis=1), axis=2).sum()
    assert drawn == approx(sum(line.intersection(wall).length for line in grid))


def test_it_turns_to_each_edge_in_turn():
    tiling, angles = PLAIN, []
    for _ in range(4):
        angles.append(np.degrees((tiling := tiling.along_next_edge()).rotation) % 360)
    assert angles == approx([90, 135, 225, 270])


def test_a_sheared_texture_keeps_its_uprights_plumb_along_a_slope():
    slope = PLAIN.turn_to_edge(0.7)
    tiling = PLAIN.turned(0.7 + slope).sheared(np.pi / 4)
    along, plumb = repeats(tiling, np.array([[(3, 1, 0), (5, 3, 0)], [(1, 0, 0), (1, 3, 0)]]))
    assert along[0, 1] == approx(along[1, 1]) and plumb[0, 0] == approx(plumb[1, 0])


def test_a_wrapped_texture_has_one_seam_round_a_round_room():
    brush = Brush("Tower", mesh_of(*shapes.cylinder((5, 5, 3), 11)))
    first, *others = (replace(PLAIN, face=face) for face in flat_faces(brush, alike_faces(brush, np.eye(3)[0])))
    ring = [first.moved((0.3, 0)), *first.moved((0.3, 0)).wrapped_round(others)]
    at_corners = defaultdict(list)
    for tiling in ring:
        for corner in tiling.face.edges[:, 0]:
            at_corners[tuple(corner)].append(repeats(tiling, corner))
    jumps = sorted(abs(one - other).max() for one, other in at_corners.values())
    assert jumps == approx([0] * 20 + [11 * 5 * np.tan(np.pi / 11) / 2] * 2, abs=1e-5)


def test_faces_that_join_in_one_plane_are_one():
    brush = Brush("Arch", mesh_of(*shapes.prism([(0, 0), (2, 0), (4, 0), (4, 3), (3, 3), (2, 1), (1, 3), (0, 3)], 1)))
    assert sorted(len(face.rows) for face in flat_faces(brush)) == [1] * 8 + [2]
    assert flat_face_at(brush, np.array([3.2, 3, 0.5]), np.array([0, 1, 0])).middle == approx([3.5, 3, 0.5])
    assert flat_face_at(brush, np.array([2, 3, 0.5]), np.array([0, 1, 0])) is None
