"""The navigation mesh, with shapely's triangulation where the export has Blender's."""

from dataclasses import replace

import numpy as np
import pytest
import shapely
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components
from scipy.spatial import cKDTree

from hammerite_addon.core.level.entities import Door, Entities
from hammerite_addon.core.navigation.navmesh import SPACING, navmesh
from support.doorways import CASES, EAST, WEST, doorway
from support.levels import box, graph_of
from support.voxel_walker import CEILING, PIT, STRETCH, THINGS, WALKER, WIDTH, convex_solid, lane, route_along


def delaunay(points, edges):
    faces = shapely.polygonize(shapely.linestrings(np.array(points)[np.array(edges)]))
    triangles = shapely.orient_polygons(shapely.get_parts(shapely.constrained_delaunay_triangles(faces)))
    return cKDTree(points).query(shapely.get_coordinates(triangles))[1].reshape(-1, 4)[:, :3].tolist()


def mesh_of(brushes, *doors):
    mesh = navmesh(replace(graph_of(*brushes), entities=Entities(doors)), WALKER, delaunay)
    assert not cKDTree(mesh.vertices).query_pairs(SPACING - 1e-9)
    return mesh


def islands(mesh, points):
    """For each point, the part of the mesh under it. Triangles are joined by the edges that they share."""
    edges = np.sort(np.stack([mesh.triangles, np.roll(mesh.triangles, 1, axis=1)], axis=2)).reshape(-1, 2)
    edge, uses = np.unique(edges, axis=0, return_inverse=True, return_counts=True)[1:]
    assert uses.max() <= 2
    sides = coo_matrix((np.ones(len(edges)), (np.arange(len(edges)) // 3, edge.ravel())))
    corners = mesh.vertices[mesh.triangles]
    aside = shapely.distance(shapely.points(points)[:, None], shapely.polygons(corners))
    aside += np.abs(corners[:, :, 2].mean(axis=1) - np.array(points)[:, 2:]) > 0.45
    assert aside.min(axis=1).max() < 1e-6
    return connected_components(sides @ sides.T)[1][aside.argmin(axis=1)].tolist()


def test_a_plain_room_is_two_triangles_that_keep_clear_of_its_walls():
    mesh = mesh_of([box("One", (0, 0, 0), (2, 3, 3)), box("Other", (2, 0, 0), (5, 3, 3))])
    assert len(mesh.triangles) == 2
    assert np.allclose(
        [mesh.vertices.min(axis=0), mesh.vertices.max(axis=0)], [(0.3, 0.3, 0), (4.7, 2.7, 0)], atol=2e-3
    )
    assert len(mesh_of([]).triangles) == 0


def test_a_slot_that_is_lower_than_a_step_has_no_mesh():
    mesh = mesh_of([box("Room", (0, 0, 0), (2, 3, 3)), box("Slot", (2, 0, 0), (9, 3, 0.25))])
    assert mesh.vertices[:, 0].max() == pytest.approx(1.7, abs=2e-3)


@pytest.mark.parametrize("seed", range(len(THINGS), 2 * len(THINGS)))
def test_it_joins_what_routes_join(seed):
    mesh = mesh_of([box("Lane", (-0.8, 0, PIT), (STRETCH, WIDTH, CEILING)), *map(convex_solid, lane(seed))])
    one, other = islands(mesh, [(-0.45, 0.7, 0), (STRETCH - 0.35, 0.7, 0)])
    assert (one == other) == bool(route_along(lane(seed)))


@pytest.mark.parametrize("case", sorted(set(CASES) - {"solid wall"}))
def test_a_door_parts_it_and_a_link_leads_across(case):
    brushes, sides = CASES[case]()[0], [(-3, 0, 0), (3, 0, 0)]
    assert len(set(islands(mesh_of(brushes), sides))) == 1
    mesh = mesh_of(brushes, Door("Door", "", (0.1, 0.3, 1)))
    assert len(mesh.links.ends) == (2 if case == "post" else 1)
    assert mesh.links.doors.values.tolist() == [0] * len(mesh.links.ends)
    west, east = islands(mesh, sides)
    assert west != east
    assert all(set(islands(mesh, ends)) == {west, east} for ends in mesh.links.ends)


@pytest.mark.parametrize(("width", "needed", "openness"), [(2, [[0], [1]], 0.6), (1, [[0, 1], [0, 1]], 1)])
def test_a_leaf_has_a_link_that_needs_its_neighbour_only_if_it_is_narrow(width, needed, openness):
    links = mesh_of([WEST, doorway(width), EAST], Door("A", "", (0.15, 0.3, 1)), Door("B", "", (0.15, -0.3, 1))).links
    assert [links.doors.row(row).tolist() for row in range(len(links))] == needed
    assert links.openness.values == pytest.approx(openness)
