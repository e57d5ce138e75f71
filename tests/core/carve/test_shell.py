from dataclasses import replace

import numpy as np
import pytest

from hammerite_addon.core.arrays.table import Ragged
from hammerite_addon.core.carve import blocks, carve
from hammerite_addon.core.geometry import polygons as poly
from hammerite_addon.core.level.shell import loose_shell, sealed_shell
from support import shapes
from support.levels import box, graph_of, keyed, moved, shift, turn

HALL = box("Hall", (0, 0, 0), (4, 4, 3), material="plaster")


def polygons_of(shell):
    return Ragged(shell.vertices[shell.faces.values], shell.faces.counts)


def areas_by_material(*brushes):
    graph = graph_of(*brushes)
    shell = loose_shell(graph.rooms)
    totals = np.bincount(shell.walls.material, poly.areas(polygons_of(shell)))
    return {name: pytest.approx(total) for name, total in zip(graph.materials, totals, strict=False) if total}


def test_walls_face_inward():
    walls = polygons_of(loose_shell(graph_of(HALL).rooms))
    assert (poly.dot(poly.area_vectors(walls), (2, 2, 1.5) - poly.middles(walls)) > 0).all()


def test_each_wall_has_the_material_of_its_brush():
    pillar = box("Pillar", (1, 1, -1), (2, 2, 4), solid=True, material="stone")
    assert areas_by_material(HALL, pillar) == {"plaster": 78, "stone": 12}


def test_an_opening_has_no_wall_on_either_side():
    assert areas_by_material(HALL, box("Niche", (4, 1, 0), (5, 2, 2), material="wood")) == {"plaster": 78, "wood": 8}


def test_where_two_walls_coincide_the_bigger_rooms_shows():
    assert areas_by_material(box("Alcove", (3, 1, 0), (5, 2, 2), material="wood"), HALL) == {"plaster": 78, "wood": 8}


def test_scaling_a_brush_does_not_stretch_its_texture():
    shell = loose_shell(graph_of(moved(HALL, np.diag([3, 0.5, 1, 1]))).rooms)
    uv_polygons = Ragged(np.pad(shell.uvs, ((0, 0), (0, 1))), shell.faces.counts)
    assert poly.area_vectors(uv_polygons)[:, 2] == pytest.approx(poly.areas(polygons_of(shell)))


def test_own_uvs_outlast_the_cuts():
    def mapping(points):
        return points @ [[0.1, 0.3], [0.2, -0.1], [0.5, 0.25]] + 0.125

    hall = replace(HALL, mesh=replace(HALL.mesh, uvs=mapping(HALL.mesh.vertices[HALL.mesh.corners])))
    shell = loose_shell(graph_of(hall, box("Pillar", (1, 1, -1), (2, 2, 4), solid=True)).rooms)
    own = (shell.walls.source == 1)[shell.faces.owners]
    assert own.sum() > 24
    assert shell.uvs[own] == pytest.approx(mapping(polygons_of(shell).values[own]))


def test_a_bare_face_takes_the_material_of_a_solid_that_touches_it():
    rug = box("Rug", (1, 1, -1), (3, 2, 0), solid=True, material="wool")
    assert areas_by_material(replace(HALL, materials=()), rug) == {"": 78, "wool": 2}
    assert areas_by_material(HALL, rug) == {"plaster": 80}


def test_each_wall_knows_its_face():
    shell = loose_shell(graph_of(HALL, box("Crate", (1, 1, -1), (2, 2, 1), solid=True)).rooms)
    outward = np.repeat(np.eye(3), 2, axis=0) * np.tile([-1, 1], 3)[:, None]
    assert shell.walls.plane[:, :3] == pytest.approx(outward[shell.walls.face] * (3 - 2 * shell.walls.source[:, None]))


def test_a_face_that_only_cells_cut_is_whole():
    shell = loose_shell(graph_of(HALL, box("Lamp", (1, 1, 1), (2, 2, 2), solid=True)).rooms)
    assert shell.faces.counts.tolist() == [4] * 12


@pytest.mark.parametrize("block_size", [8, 1000])
@pytest.mark.parametrize("motion", [np.eye(4), shift(300, 40) @ turn(31, (1, 2, 9))], ids=["square", "turned"])
def test_the_sealed_shell_has_only_the_corners_of_the_level(block_size, motion, monkeypatch):
    monkeypatch.setattr(blocks, "MOST_FACETS", block_size)
    posts = [box("Post", (x, y, -1), (x + 1, y + 1, 2), solid=True) for x in (1, 4, 7) for y in (1, 3, 6.5)]
    level = [box("Yard", (0, 0, 0), (9, 9, 5)), *posts]
    shell = sealed_shell(graph_of(*[moved(brush, motion) for brush in level]).rooms)
    assert (len(shell.vertices), len(shell.faces)) == (80, 2 * 80 - 4)
    assert poly.areas(polygons_of(shell)).sum() == pytest.approx(2 * 81 + 4 * 45 + 9 * 8)


@pytest.mark.parametrize("shell_of", [loose_shell, sealed_shell])
def test_a_terrain_has_about_its_own_triangles(shell_of):
    yard, ground = shapes.terrain(np.random.default_rng(1), 24)
    assert (shell_of(graph_of(yard, ground).rooms).faces.counts - 2).sum() < 1.25 * len(ground.mesh.triangles)


def test_so_has_one_whose_faces_are_within_a_millimetre_of_each_others_planes():
    yard, ground = shapes.terrain(np.random.default_rng(1), 24)
    x, y, z = ground.mesh.vertices.T
    gentle = np.column_stack([x, y, np.where(z > -2, np.sin(x / 30) * np.cos(y / 40), z)])
    graph = graph_of(yard, replace(ground, mesh=replace(ground.mesh, vertices=gentle)))
    assert len(sealed_shell(graph.rooms).faces) < 1.25 * len(ground.mesh.triangles)


def test_blocks_that_make_no_convex_shape_each_have_a_whole_ceiling():
    parts = carve(keyed(shapes.terrain(np.random.default_rng(1), 24))).level.parts
    inner_corner = np.linalg.norm(parts.center[:, :2], axis=1).argmin()
    bent = parts[np.arange(len(parts)) != inner_corner]
    assert (loose_shell(bent).walls.plane[:, 2] == 1).sum() == len(bent)
    assert (loose_shell(parts).walls.plane[:, 2] == 1).sum() == 1
