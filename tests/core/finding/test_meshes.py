"""Levels of rough, fine, furnished and one-sided meshes."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from hammerite_addon.core.finding import WalledLevel, find_rooms
from hammerite_addon.core.finding.air import area_vectors, triangles_of
from hammerite_addon.core.finding.decimation import decimated
from hammerite_addon.core.finding.min_cut import min_cut
from hammerite_addon.core.geometry import polygons as poly
from hammerite_addon.core.navigation.agent import Agent
from hammerite_addon.core.navigation.navigator import Navigator
from hammerite_addon.core.steps import finish
from support.buildings import as_level, building, faults
from support.finding import brushes_of, found_graph, partition, shell, walled
from support.levels import box, graph_of
from support.rough import CHAMBERS, brush_of, cave, props, spots_for_props, terrain


def house():
    """Two rooms of 5 by 6 m, and a front door."""
    return [*shell((0, 0, 0), (10, 6, 3), without=[0]), *partition(5, 6, 3, 1), *partition(-0.1, 6, 3, 1)]


def plane_counts(brushes):
    wide = (each[poly.norm(area_vectors(each)) > 1e-3] for each in map(triangles_of, brushes))
    planes = (poly.planes_through(each[:, 0], poly.unit(area_vectors(each))) for each in wide)
    return [len(np.unique(each.round(2) + 0, axis=0)) for each in planes]


def before(meshes, distance):
    """A point in front of each triangle."""
    triangles = np.concatenate([triangles_of(mesh) for mesh in meshes])
    return triangles.mean(axis=1) + distance * poly.unit(area_vectors(triangles))


def sheets(low, high, inward=True, without=()):
    """The sides of a box, numbered as those of ``shell``."""
    mesh = box("Box", low, high).mesh
    quads = mesh.corners.reshape(-1, 4)
    offsets = (mesh.vertices[quads].mean(axis=1) - mesh.vertices.mean(axis=0)).round(6)
    sides = np.abs(offsets).argmax(axis=1) + 3 * (offsets.sum(axis=1) > 0)
    return brush_of("Sheets", mesh.vertices, quads[~np.isin(sides, without), :: -1 if inward else 1])


def test_a_cave_has_its_chambers_in_plain_brushes_that_reach_its_walls():
    meshes = cave(1)
    brushes = brushes_of(finish(find_rooms(WalledLevel(meshes=meshes))))
    graph = graph_of(*brushes)
    assert len(set(graph.rooms_at(CHAMBERS[:, :3])) - {0}) == len(CHAMBERS)
    assert (len(graph.rooms), graph.exposure.max(), graph.portals.aperture.all()) == (len(brushes), 0, True)
    assert len(graph.rooms) <= (graph.portals.area > 2).sum() <= 10
    assert max(plane_counts(brushes)) < 120
    assert (graph.rooms_at(before(meshes, 0.1)[::20]) > 0).mean() > 0.95


def test_decimation_follows_a_mesh_s_size_and_leaves_it_closed():
    counts = []
    for divisions in (120, 240):
        (lump,) = props(np.zeros((1, 3)), 1, divisions)
        fine = triangles_of(lump) * 8
        coarse = finish(decimated(fine[real := poly.norm(area_vectors(fine)) > 0], area_vectors(fine)[real]))[0]
        volumes = [poly.dot(each[:, 0], area_vectors(each)).sum() for each in (fine, coarse)]
        assert volumes[1] == pytest.approx(volumes[0], rel=0.05)
        assert area_vectors(coarse).sum(axis=0) == pytest.approx(np.zeros(3), abs=0.01)
        counts.append(len(coarse))
    assert counts[1] < 1.3 * counts[0] < 2500


def test_props_part_nothing_and_are_inside_their_rooms():
    entries = as_level(building(3, (2, 2), 1), "meshes")
    things = props(spots_for_props(entries["expected"]), 12, 30)
    graph = found_graph(WalledLevel(meshes=[*walled(entries).meshes, *things]))
    assert not list(faults(graph, entries["expected"]))
    assert graph.rooms_at(np.array([thing.mesh.vertices.mean(axis=0) for thing in things])).all()


def test_a_brush_passes_behind_relief_but_not_through_a_wall_within_its_room():
    places = list(product(np.arange(0.2, 4.6, 0.5), np.arange(0.2, 2.8, 0.5)))
    bricks = [box("Brick", (x, 0, z), (x + 0.3, 0.2, z + 0.25)) for x, z in places]
    brushes = brushes_of(
        finish(find_rooms(WalledLevel(meshes=[*house(), *bricks, box("Stub", (7, 0, 0), (7.1, 3, 3))])))
    )
    graph = graph_of(*brushes)
    assert set(graph.rooms_at(np.array([(x + 0.4, 0.05, z) for x, z in places]))) == set(
        graph.rooms_at(np.ones((1, 3)))
    )
    assert not graph.rooms_at(np.array([(7.05, 1.5, 1.5)])).any()
    assert max(plane_counts(brushes)) < 25


@pytest.mark.parametrize("kind", ["meshes", "kit"])
def test_stairs_can_be_walked(kind):
    entries = as_level(building(2, (2, 2), 2), kind, 2, 40)
    below, above = (np.array(list(entries["expected"]["rooms"].values())[row][0]) for row in (1, -1))
    assert Navigator(found_graph(walled(entries))).route(below, above, Agent(climb=0))


def test_nothing_under_a_terrain_is_a_room():
    ground = terrain(50, 50)
    graph = found_graph(WalledLevel(meshes=[*house(), ground]))
    assert sorted(graph.exposure) == [0, 0, 1]
    assert (graph.rooms_at(before([ground], 0.3)) > 0).mean() > 0.98
    assert (graph.rooms_at(before([ground], -1.2)) > 0).mean() < 0.1


def test_nor_is_the_inside_of_a_vast_ground():
    graph = found_graph(WalledLevel(meshes=[*house(), box("Ground", (-300, -300, -1), (300, 300, -0.1))]))
    assert sorted(graph.exposure) == [0, 0, 1]


def test_nor_the_rock_round_a_room_though_a_chink_leads_into_it():
    rock = sheets((-9, -9, -5), (20, 15, 8), inward=False)
    walls = [sheets((0, 0, 0), (10, 6, 3), without=[3]), sheets((0, 0, 0), (10, 5.7, 3), without=[0, 1, 2, 4, 5])]
    assert found_graph(WalledLevel(meshes=[rock, *walls])).rooms_at(np.array([(5, 3, 1), (15, 3, 1)])).tolist()[1] == 0


def test_a_closed_box_as_narrow_as_a_wall_is_a_room_if_play_goes_on_in_it():
    duct = box("Duct", (0, 0, 0), (20, 0.9, 2))
    finding = finish(find_rooms(WalledLevel(meshes=[duct], inside=[(1, 0.4, 0.5)])))
    assert ([room.outdoors for room in finding.rooms], len(finding.leak)) == ([False], 0)


def test_a_room_whose_walls_face_the_wrong_way_is_a_room_all_the_same():
    rooms = [sheets((0, 0, 0), (4.9, 6, 3), without=[3]), sheets((5.1, 0, 0), (10, 6, 3), inward=False, without=[0])]
    graph = found_graph(WalledLevel(meshes=[*rooms, *partition(5, 6, 3, 1), box("Sill", (4.8, 0, -1), (5.2, 6, 0))]))
    assert len(set(graph.rooms_at(np.array([(2, 3, 1), (8, 3, 1)]))) - {0}) == 2


@pytest.mark.parametrize("kind", ["solids", "meshes"])
def test_wide_windows_under_a_low_lintel_are_openings(kind):
    spans = (0, 0.6, 0), (3.4, 4.6, 0), (7.4, 8, 0), (0, 8, 2.3)
    front = [box("Front", (near, -0.3, foot), (far, 0, 2.9)) for near, far, foot in spans]
    walls = [*shell((0, 0, 0), (8, 4, 2.4), 0.5, without=[1, 2]), *front, box("Ground", (-4, -9, -1), (12, 9, 0))]
    graph = found_graph(WalledLevel(**{kind: [replace(wall, solid=kind == "solids") for wall in walls]}))
    assert sorted(graph.exposure) == [0, 1]
    assert graph.portals.area == pytest.approx([2.8 * 2.3] * 2, rel=0.06)


def test_high_arches_with_sky_between_them_part_nothing():
    arches = [box("Arch", (x, 0, 10), (x + 2, 9, 10.5)) for x in range(0, 25, 5)]
    sides = [box("Side", (0, y, 0), (22, y + 0.5, 10)) for y in (-0.5, 9)]
    assert len(found_graph(WalledLevel(meshes=[*arches, *sides, box("Ground", (-5, -5, -1), (30, 15, 0))])).rooms) == 1


@pytest.mark.parametrize("seed", range(5))
def test_a_cut_is_as_good_as_the_best_of_all(seed):
    rng = np.random.default_rng(seed)
    gains, ends, costs = rng.normal(size=10), rng.integers(10, size=(16, 2)), rng.random(16)
    choices = np.array([min_cut(gains, ends, costs), *product([False, True], repeat=10)])
    worth = choices @ gains - (choices[:, ends[:, 0]] != choices[:, ends[:, 1]]) @ costs
    assert worth[0] == pytest.approx(worth.max())
