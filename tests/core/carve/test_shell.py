from dataclasses import replace

import numpy as np
import pytest

from hammerite_addon.core.arrays.table import Ragged
from hammerite_addon.core.geometry import polygons as poly
from hammerite_addon.core.level.shell import loose_shell
from support.levels import box, graph_of, moved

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
