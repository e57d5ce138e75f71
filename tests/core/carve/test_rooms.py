"""What brushes become: cells, rooms and portals."""

from dataclasses import replace

import numpy as np
import pytest

from hammerite_addon.core.geometry import polygons as poly
from hammerite_addon.core.level.brush import Brush
from hammerite_addon.core.level.outlines import outlines
from support.invariants import summary
from support.levels import BOX_FACES, box, box_corners, graph_of, mesh_of, moved, prism, shift, turn
from support.shapes import joined_boxes

HALL = box("Hall", (0, 0, 0), (4, 4, 3))


def areas(graph):
    return sorted(graph.portals.area[graph.portals.aperture].tolist())


def test_no_brushes_make_no_rooms():
    graph = graph_of()
    assert (len(graph.rooms), len(graph.portals), graph.diagnostics) == (0, 0, ())
    assert graph.rooms_at(np.zeros((1, 3))).tolist() == [0]


def test_a_box_is_one_cell():
    graph = graph_of(HALL)
    assert graph.rooms.cells.counts.tolist() == [1]
    assert graph.rooms.volume == pytest.approx([48])


def test_a_flush_corner_pillar_leaves_no_slivers():
    graph = graph_of(HALL, box("Pillar", (0, 0, 0), (1, 1, 3), solid=True))
    assert graph.rooms.volume == pytest.approx([45])
    assert graph.rooms.cells.counts.tolist() == [2]


def test_a_wall_across_makes_two_rooms_that_share_their_settings():
    graph = graph_of(replace(HALL, excluded=True), box("Wall", (1, -1, -1), (2, 5, 4), solid=True))
    assert sorted(graph.rooms.volume) == pytest.approx([12, 24])
    assert graph.room_brushes.excluded.all()
    assert not len(graph.portals)


def test_an_edge_connects_nothing():
    pillars = [box("A", (0, 0, 0), (2, 2, 3), solid=True), box("B", (2, 2, 0), (4, 4, 3), solid=True)]
    assert len(graph_of(HALL, *pillars).rooms) == 2
    assert not len(graph_of(HALL, box("Next", (4, 4, 0), (6, 6, 3))).portals)


@pytest.mark.parametrize("offset", [0.1, 1 / 3, 1000.1])
def test_the_graph_is_the_same_wherever_the_level_is(offset):
    level = [HALL, box("Doorway", (4, 1, 0), (4.3, 2, 2)), box("Next", (4.3, 0, 0), (8, 4, 3))]
    rounded = np.float32(shift(offset, offset, offset)).astype(float)
    assert summary(graph_of(*[moved(brush, rounded) for brush in level])) == summary(graph_of(*level))
    assert areas(graph_of(*level)) == pytest.approx([2, 2])


def test_a_long_corridor_turned_as_an_object_abuts():
    # As Blender rounds a quarter turn.
    quarter = np.float32(turn(np.degrees(np.float32(np.pi / 2)))).astype(float)
    corridor = moved(box("Corridor", (0, -1, 0), (40, 1, 2)), shift(2, -40) @ quarter)
    graph = graph_of(HALL, corridor)
    assert graph.portals.aperture.tolist() == [True]
    assert areas(graph) == pytest.approx([4], abs=1e-3)
    assert graph.diagnostics == ()


@pytest.mark.parametrize("corner", [(4, 1, 1), (4, 4, 1), (4, 4, 3)], ids=["face", "edge", "point"])
def test_a_solid_that_only_touches_changes_nothing(corner):
    graph = graph_of(HALL, box("Solid", corner, np.add(corner, 1), solid=True))
    assert graph.rooms.cells.counts.tolist() == [1]
    assert graph.rooms.volume == pytest.approx([48])


def test_a_door_and_two_windows_under_one_lintel_are_three_apertures():
    holes = [((4, 0.5, 1), (5, 1, 2)), ((4, 1.5, 0), (5, 2.5, 2)), ((4, 3, 1.25), (5, 3.8, 2))]
    assert areas(graph_of(HALL, joined_boxes("Holes", holes))) == pytest.approx([0.5, 0.6, 2])
    piers = [box("Pier", (4, y, 0), (5, y + 0.5, 3), solid=True) for y in (1, 2.5)]
    assert areas(graph_of(HALL, box("Next", (4, 0, 0), (8, 4, 2)), *piers)) == pytest.approx([2, 2, 2])


def test_a_concave_brush_is_one_room_of_several_cells():
    graph = graph_of(prism("L", [(0, 0), (4, 0), (4, 1), (1, 1), (1, 4), (0, 4)], 0, 2))
    assert graph.rooms.volume == pytest.approx([14])
    assert graph.rooms.cells.counts[0] > 1


def test_an_aperture_with_a_hole_has_two_loops():
    graph = graph_of(HALL, box("Next", (4, 0, 0), (8, 4, 3)), box("Plug", (3, 1, 1), (5, 2, 2), solid=True))
    loops = outlines(graph.portals).row(0)
    assert areas(graph) == pytest.approx([11])
    assert loops.counts.tolist() == [4, 4]
    assert poly.area_vectors(loops) @ graph.portals.normal[0] == pytest.approx([12, -1])


@pytest.mark.parametrize(("gap", "apertures"), [(0.001, 1), (-0.001, 1), (0.0012, 0), (-0.0012, 0)])
def test_faces_touch_within_a_millimetre(gap, apertures):
    assert len(areas(graph_of(HALL, box("Next", (4 + gap, 0, 0), (8, 4, 3))))) == apertures


def test_the_sides_of_a_thin_wedge_do_not_touch():
    assert not len(graph_of(HALL, prism("Next", [(4, 0), (8, 0), (8, 4), (4.02, 4)], 0, 3)).portals)


def test_rooms_that_overlap_here_and_abut_there_have_both_portals():
    hook = prism("Hook", [(3, 0), (6, 0), (6, 4), (4, 4), (4, 3), (5, 3), (5, 1), (3, 1)], 0, 3)
    assert sorted(graph_of(HALL, hook).portals.aperture) == [False, True]


def test_shared_space_counts_for_both_and_belongs_to_the_bigger():
    graph = graph_of(box("Small", (3, 0, 0), (5, 2, 3)), HALL)
    ids = dict(zip(graph.room_brushes.name, graph.rooms.id, strict=True))
    points = np.array([(3.5, 1, 1), (4.5, 1, 1), (9, 9, 9), (np.nan, 0, 0)])
    assert sorted(graph.rooms.volume) == pytest.approx([12, 48])
    assert graph.rooms_at(points).tolist() == [ids["Hall"], ids["Small"], 0, 0]


def test_a_tie_for_shared_space_does_not_depend_on_the_order_of_brushes():
    pair = [HALL, box("Twin", (2, 0, 0), (6, 4, 3))]
    graphs, shared = (graph_of(*pair), graph_of(*pair[::-1])), np.array([[3, 1, 1]])
    first, second = (each.room_brushes.name[each.room_rows(each.rooms_at(shared))] for each in graphs)
    assert first == second


@pytest.mark.parametrize(("air", "solid", "volume"), [(0, 0, 45), (1, 0, 48), (1, 2, 45), (-2, -3, 48)])
def test_a_solid_fills_air_up_to_its_own_order(air, solid, volume):
    pillar = box("Pillar", (1, 1, 0), (2, 2, 3), solid=True, order=solid)
    assert graph_of(replace(HALL, order=air), pillar).rooms.volume == pytest.approx([volume])


def test_normals_do_not_matter():
    faces = [face[::-1] if index % 2 else face for index, face in enumerate(BOX_FACES)]
    assert graph_of(Brush("Mixed", mesh_of(HALL.mesh.vertices, faces))).rooms.volume == pytest.approx([48])


def test_a_brush_is_the_union_of_its_islands():
    boxes = [((0, 0, 0), (2, 1, 1)), ((1, 0, 0), (3, 1, 1)), ((3, 0, 0), (4, 1, 1)), ((6, 0, 0), (7, 1, 1))]
    assert sorted(graph_of(joined_boxes("Joined", boxes)).rooms.volume) == pytest.approx([1, 4])


def nested(*boxes):
    """One brush of boxes ``(low, high, whether it faces out)``."""
    corners = [corner for low, high, _ in boxes for corner in box_corners([low] * 3, [high] * 3)]
    faces = [np.add(face, 8 * n)[:: 1 if out else -1] for n, (*_, out) in enumerate(boxes) for face in BOX_FACES]
    return Brush("Nested", mesh_of(corners, faces))


@pytest.mark.parametrize(
    ("boxes", "volumes"),
    [
        ([(0, 6, True), (1, 5, False)], [152]),
        ([(0, 6, False), (1, 5, True)], [152]),
        ([(0, 6, True), (1, 5, True)], [216]),
        ([(0, 6, True), (0, 5, False)], [91]),
        ([(0, 6, True), (1, 5, False), (2, 4, True)], [8, 152]),
        ([(0, 6, True), (1, 5, False), (2, 4, True), (2.5, 3.5, False)], [7, 152]),
        ([(0, 6, True), (5, 7, False)], [223]),
    ],
)
def test_an_island_inside_another_that_faces_the_other_way_is_a_cavity(boxes, volumes):
    assert sorted(graph_of(nested(*boxes)).rooms.volume) == pytest.approx(volumes)


@pytest.mark.parametrize(("sunk", "volume"), [(0, 48 - 0.2), (0.02, 48.072)])
def test_a_thin_wedge_is_a_cavity_on_its_hosts_floor_but_not_through_it(sunk, volume):
    wedge = [(x, y, z - sunk) for x, z in ((1, 0), (3, 0), (3, 0.1)) for y in (1, 3)]
    faces = [[8, 10, 11, 9], [10, 12, 13, 11], [12, 8, 9, 13], [8, 12, 10], [9, 11, 13]]
    mesh = mesh_of([*box_corners((0, 0, 0), (4, 4, 3)), *wedge], BOX_FACES + faces)
    assert graph_of(Brush("Hall", mesh)).rooms.volume.sum() == pytest.approx(volume, abs=0.02)


def test_a_mesh_with_t_junctions_is_closed():
    corners = [*box_corners((0, 0, 0), (4, 4, 3)), (1, 0, 3), (1, 4, 3), (1, 2, 3), (4, 2, 3)]
    ceiling = [[4, 8, 9, 6], [8, 5, 11, 10], [10, 11, 7, 9]]
    motion = shift(700, 300) @ turn(33, (1, 2, 3))
    rounded = np.float32(np.array(corners) @ motion[:3, :3].T + motion[:3, 3])
    graph = graph_of(Brush("Hall", mesh_of(rounded, BOX_FACES[:5] + ceiling)))
    assert (graph.rooms.volume, graph.diagnostics) == (pytest.approx([48], abs=0.01), ())


def test_a_brush_that_crosses_itself_is_all_that_it_encloses():
    star = [(np.cos(angle), np.sin(angle), z) for z in (0, 1) for angle in np.arange(5) * 0.8 * np.pi]
    sides = [[i, (i + 1) % 5, (i + 1) % 5 + 5, i + 5] for i in range(5)]
    caps = [face for i in range(5) for face in ([10, (i + 1) % 5, i], [11, i + 5, (i + 1) % 5 + 5])]
    graph = graph_of(Brush("Pentagram", mesh_of([*star, (0, 0, 0), (0, 0, 1)], sides + caps)))
    inner_radius = np.cos(0.4 * np.pi) / np.cos(0.2 * np.pi)
    assert (graph.rooms.volume, graph.diagnostics) == (pytest.approx([5 * inner_radius * np.sin(0.2 * np.pi)]), ())


def test_a_mesh_split_at_every_seam_is_closed():
    corners = np.array(box_corners((0, 0, 0), (4, 4, 3)))[np.ravel(BOX_FACES)]
    graph = graph_of(Brush("Imported", mesh_of(corners, np.arange(24).reshape(6, 4))))
    assert graph.rooms.volume == pytest.approx([48])


def test_a_bent_face_is_cut_along_its_own_triangles():
    corners = np.array(box_corners((0, 0, 0), (1, 1, 1)), float)
    corners[7, 2] = 2
    mesh = mesh_of(corners, BOX_FACES)
    top = np.flatnonzero(mesh.triangles.min(axis=1) >= 20)
    for diagonal, volume in (([[20, 21, 22], [20, 22, 23]], 4 / 3), ([[20, 21, 23], [21, 22, 23]], 7 / 6)):
        triangles = mesh.triangles.copy()
        triangles[top] = diagonal
        assert graph_of(Brush("Bent", replace(mesh, triangles=triangles))).rooms.volume == pytest.approx([volume])
