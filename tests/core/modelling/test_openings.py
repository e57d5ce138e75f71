import manifold3d
import numpy as np
import pytest
from pytest import approx
from scipy.spatial import ConvexHull

from hammerite_addon.core.level.brush import Brush
from hammerite_addon.core.modelling import shapes
from hammerite_addon.core.modelling.openings import drawn_opening, frame_at, hull, placed_opening
from hammerite_addon.core.modelling.picking import wall_on_ray
from hammerite_addon.core.problems.errors import HammeriteError
from support.levels import box, graph_of, mesh_of, moved, prism, shift, turn

HALL = box("Hall", (-4, -4, 0), (0, 4, 3))
TOWER = Brush("Tower", mesh_of(*shapes.cylinder((6, 6, 3), 24)))
NEIGHBOURS = {
    "thin": [box("Den", (0.01, -4, 0), (4, 4, 3))],
    "thick": [box("Den", (25, -4, 0), (29, 4, 3))],
    "skewed": [prism("Den", [(0.3, -4), (6, -4), (6, 4), (3, 4)], 0, 3)],
    "leaning": [moved(box("Den", (1, -4, -1), (4, 4, 4)), turn(12, (0, 1, 0)))],
    "round": [moved(TOWER, shift(3.4))],
    "with a pilaster": [box("Den", (0.3, -4, 0), (4, 4, 3)), box("Pilaster", (0.3, 0.4, 0), (0.4, 2, 3), solid=True)],
}


def solid_of(brush):
    mesh = brush.mesh
    vertices = mesh.vertices @ brush.matrix[:3, :3].T + brush.matrix[:3, 3]
    return manifold3d.Manifold(manifold3d.Mesh64(vertices, np.uint64(mesh.corners[mesh.triangles])))


def cut_from(brushes, eye, towards, size=(1, 2), on_floor=True, arched=False):
    graph = graph_of(*brushes)
    hit = wall_on_ray(graph, eye, towards)
    return placed_opening(graph, frame_at(graph, hit.point, hit.normal), np.array(size), np.zeros(2), on_floor, arched)


@pytest.mark.parametrize("neighbour", NEIGHBOURS)
@pytest.mark.parametrize("arched", [False, True])
def test_an_opening_is_exactly_the_solid_between_the_rooms(neighbour, arched):
    rng = np.random.default_rng(len(neighbour) + arched)
    motion = shift(*rng.uniform(-500, 500, 3)) @ turn(rng.uniform(0, 360))
    brushes = [moved(brush, motion) for brush in (HALL, *NEIGHBOURS[neighbour])]
    cut = cut_from(brushes, (motion @ (-2, 0.3, 1, 1))[:3], motion[:3, 0], arched=arched)
    opening = Brush("Opening", mesh_of(cut.vertices, cut.faces), order=1)

    # By Manifold: a long bar of the outline, less the air, falls into the opening and what lies beyond the far room.
    bar = Brush("Bar", mesh_of(*(shapes.vault((1, 40, 2), 8) if arched else shapes.box((1, 40, 2)))))
    air = solid_of(brushes[1]) - solid_of(brushes[2]) if len(brushes) > 2 else solid_of(brushes[1])
    pieces = (solid_of(moved(bar, motion @ shift(19, 0.3) @ turn(90))) - air - solid_of(brushes[0])).decompose()
    wanted = max(pieces, key=lambda piece: (piece ^ solid_of(opening)).volume())
    assert solid_of(opening).volume() == approx(wanted.volume(), rel=1e-3)
    assert (solid_of(opening) ^ wanted).volume() == approx(wanted.volume(), rel=1e-3)

    graph = graph_of(*brushes, opening)
    assert graph.portals.aperture.all() and not graph.diagnostics
    assert {frozenset(pair) - {"Opening"} for pair in graph.room_brushes.name[graph.portal_rooms]} == {
        frozenset([brush.name]) for brush in brushes[:2]
    }


def test_it_slides_and_shrinks_to_where_both_rooms_are():
    closet = box("Closet", (0.3, 0, 0.5), (2, 0.8, 2))
    cut = cut_from([HALL, closet], (-2, 0.7, 1), (1, 0, 0))
    assert [*cut.vertices.min(axis=0), *cut.vertices.max(axis=0)] == approx([0, 0, 0.5, 0.3, 0.8, 2])


def test_a_hatch_lines_up_with_a_turned_room():
    rooms = [moved(brush, turn(20)) for brush in (HALL, box("Cellar", (-4, -4, -3), (0, 4, -0.4)))]
    corners = cut_from(rooms, (-2, 0, 1), (0, 0, -1)).vertices @ turn(20)[:3, :3]
    assert np.ptp(corners, axis=0) == approx([1, 2, 0.4])


def test_an_outer_wall_is_refused():
    with pytest.raises(HammeriteError, match="No room lies behind"):
        cut_from([HALL], (-2, 0, 1), (1, 0, 0))


def drawn(brushes, start, normal, end):
    """The box of the opening that a drag gives."""
    graph = graph_of(*brushes)
    frame = frame_at(graph, np.array(start, float), np.array(normal, float))
    piercing = drawn_opening(graph, frame, frame.local(np.array([start, end]))[:, [0, 2]])
    return [*piercing.vertices.min(axis=0), *piercing.vertices.max(axis=0)]


def test_a_drawn_rectangle_stops_at_the_wall_and_drops_to_a_near_floor():
    rooms = [HALL, *NEIGHBOURS["thin"]]
    assert drawn(rooms, (0, 3, 2), (1, 0, 0), (0, 9, 0.1)) == approx([0, 3, 0, 0.01, 4, 2])
    assert drawn(rooms, (0, 3, 2), (1, 0, 0), (0, 2.3, 1)) == approx([0, 2.3, 1, 0.01, 3, 2])


@pytest.mark.parametrize("way", [1, -1])
@pytest.mark.parametrize("width", [1.2, 4])
def test_a_hatch_over_stairs_is_the_rectangle_that_was_dragged(way, width):
    stairs = moved(Brush("Stairs", mesh_of(*shapes.stairs((width, 4.2, 3.3), 18)), solid=True), shift(-2, 1.9))
    rooms = [HALL, box("Landing", (-4, -4, 3.3), (0, 6, 6)), box("Cellar", (-4, -4, -3), (0, 4, -0.3)), stairs]
    start, end = [(-2.6, -0.2, 3.3), (-1.4, 4, 3.3)][::way]
    assert drawn(rooms, start, (0, 0, -1), end) == approx([-2.6, -0.2, 3, -1.4, 4, 3.3])


def test_the_hull_agrees_with_qhull():
    for points in np.random.default_rng(0).uniform(-1, 1, (20, 12, 2)):
        doubled = np.concatenate([points, points + 1e-7])
        assert hull(doubled).round(4).tolist()[0] in points.round(4).tolist()
        assert ConvexHull(hull(doubled)).volume == approx(ConvexHull(points).volume, abs=1e-3)
        assert len(hull(doubled)) <= len(ConvexHull(points).vertices)
