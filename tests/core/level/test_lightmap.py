"""Lightmap UVs, measured with shapely."""

import numpy as np
import pytest
import shapely

from hammerite_addon.core.arrays.table import Ragged
from hammerite_addon.core.geometry import polygons as poly
from hammerite_addon.core.geometry.atlas import pack
from hammerite_addon.core.level.lightmap import TEXEL, unwrap
from hammerite_addon.core.level.shell import sealed_shell
from support import shapes
from support.graphs import house
from support.levels import box, graph_of, moved, turn


def check(vertices, faces, normals, groups):
    lightmap = unwrap(vertices, faces, normals, groups, groups.max() + 1)
    texels = lightmap.uvs * lightmap.size
    x, y, width, height = lightmap.rectangles[groups[faces.owners]].T
    assert (texels > np.c_[x, y] + 1).all()
    assert (texels < np.c_[x + width, y + height] - 1).all()
    assert (lightmap.rectangles[:, :2] + lightmap.rectangles[:, 2:]).max() <= lightmap.size

    flat = shapely.make_valid(shapely.polygons(shapely.linearrings(texels, indices=faces.owners)))
    assert shapely.union_all(flat, grid_size=1e-6).area == pytest.approx(shapely.area(flat).sum(), rel=1e-5)
    areas = poly.areas(Ragged(vertices[faces.values], faces.counts))
    density = (shapely.area(flat) * TEXEL**2 / areas)[areas > 0.01]
    assert 0.87 < density.min() <= density.max() < 1.01
    charts = shapely.get_parts(shapely.union_all(shapely.buffer(flat, 1e-3, join_style="bevel")))
    return len(charts)


def check_triangles(vertices, corners):
    faces = Ragged(corners.ravel(), np.full(corners.size // 3, 3))
    normals = poly.unit(poly.area_vectors(Ragged(vertices[faces.values], faces.counts)))
    return check(vertices, faces, normals, np.zeros(len(faces), np.intp))


def check_level(graph):
    shell = sealed_shell(graph.rooms)
    return check(shell.vertices, shell.faces, -shell.walls.plane[:, :3], graph.room_rows(shell.room))


@pytest.mark.parametrize("kind", [shapes.on_a_grid, shapes.tumbled, shapes.curved])
@pytest.mark.parametrize("seed", range(2))
def test_faces_do_not_overlap_and_have_texels_by_their_size(kind, seed):
    check_level(graph_of(*kind(np.random.default_rng(seed))))


def test_a_house_and_a_dome_have_few_charts():
    assert check_level(graph_of(shapes.sphere("Dome", 5, 48))) < 2 * 26  # of 1,152 faces, in 26 directions
    graph = house()
    assert check_level(graph) <= 8 * len(graph.rooms)


def test_the_walls_of_a_turned_room_lie_square_in_the_map():
    shell = sealed_shell(graph_of(moved(box("Hall", (0, 0, 0), (20, 20, 10)), turn(33))).rooms)
    lightmap = unwrap(shell.vertices, shell.faces, -shell.walls.plane[:, :3], shell.room * 0, 1)
    assert lightmap.rectangles[0, 2:].prod() * TEXEL**2 < 1.4 * 1600


def test_a_spiral_ramp_does_not_lie_over_itself():
    angles = np.arange(49) * np.pi / 12
    vertices = np.array([(r * np.cos(a), r * np.sin(a), 0.4 * a) for a in angles for r in (4, 6)])
    assert check_triangles(vertices, np.arange(48)[:, None] * 2 + [0, 1, 3, 0, 3, 2]) <= 8


def test_the_lips_of_a_slit_do_not_lie_over_each_other():
    """Their edges meet only at the slit's ends, and so never cross."""
    vertices = np.array([(-2, 0, 0), (2, 0, 0), (0, -0.1, 0.2), (0, 0.1, -0.2), (0, 2, 0), (0, -2, 0), (-3, 0, 0)])
    check_triangles(vertices, np.array([(0, 2, 4), (2, 1, 4), (0, 5, 3), (5, 1, 3), (0, 4, 6), (0, 6, 5)]))


def test_rectangles_pack_closely_and_apart():
    rng = np.random.default_rng(0)
    sizes, groups = np.sort(rng.lognormal(2, 0.8, (900, 2)).astype(np.int64) + 1)[:, ::-1], rng.choice([0, 2], 900)
    corners, extents = pack(sizes, groups, 3)
    assert extents[1].tolist() == [0, 0]
    for group in (0, 2):
        boxes = shapely.box(*np.c_[corners, corners + sizes][groups == group].T)
        assert shapely.union_all(boxes).area == shapely.area(boxes).sum() > 0.75 * extents[group].max() ** 2
