"""Sections against manifold3d's slices of the same brushes, combined with shapely."""

import manifold3d
import numpy as np
import pytest
import shapely

from hammerite_addon.core.plan.circles import circles
from hammerite_addon.core.plan.slicing import AXES, Cut, best_depth, label_spots, section
from support.levels import box, graph_of, moved, prism, shift, turn

L_SHAPE = [(-2, -2), (2, -2), (2, 0), (0, 0), (0, 2), (-2, 2)]


def random_level(rng, turned):
    brushes = []
    for number in range(9):
        settings = {"solid": number % 3 == 2}
        if turned:
            shape = prism(f"b{number}", L_SHAPE, -1, 1, **settings)
            brushes.append(moved(shape, shift(*rng.uniform(-3, 3, 3)) @ turn(rng.uniform(0, 360), rng.normal(size=3))))
        else:
            low = rng.integers(-3, 2, 3)
            brushes.append(box(f"b{number}", low, low + rng.integers(2, 5, 3), **settings))
    return brushes


def sliced_by_manifold(brush, cut):
    mesh = brush.mesh
    points = (mesh.vertices @ brush.matrix[:3, :3].T + brush.matrix[:3, 3])[:, [*cut.across, cut.axis]]
    triangles = mesh.corners[mesh.triangles][:, :: -1 if cut.view == "FRONT" else 1]
    solid = manifold3d.Manifold(manifold3d.Mesh64(points.copy(), np.array(triangles, np.uint64)))
    # Rounding closes the hairline slits that would otherwise part abutting rooms.
    return shapely.union_all([shapely.Polygon(ring.round(6)) for ring in solid.slice(cut.level).to_polygons()])


def flat_fills(found):
    return np.array([shapely.Polygon(found.fills.row(row)[:, found.cut.across]) for row in range(len(found.fills))])


def flat_lines(found, *kinds):
    ends = np.concatenate([found.lines[kind].ends for kind in kinds])
    return shapely.MultiLineString(ends[..., found.cut.across].tolist())


def strays(lines, allowed):
    return lines.difference(allowed.buffer(2e-3)).length


@pytest.mark.parametrize("turned", [False, True])
@pytest.mark.parametrize("view", AXES)
@pytest.mark.parametrize("seed", range(6))
def test_sections_agree_with_manifold(seed, view, turned):
    rng = np.random.default_rng(seed)
    brushes = random_level(rng, turned)
    # On the grid, the slice lies exactly in the planes of faces.
    graph, cut = graph_of(*brushes), Cut(view, rng.uniform(-1, 1) if turned else 0.0)
    found = section(graph, cut)
    solids = shapely.union_all([sliced_by_manifold(brush, cut) for brush in brushes if brush.solid])
    own_air = [sliced_by_manifold(brush, cut).difference(solids) for brush in brushes if not brush.solid]
    air = shapely.union_all(own_air)
    assert air.area > 1

    fills = flat_fills(found)
    assert shapely.union_all(fills, grid_size=1e-9).symmetric_difference(air, grid_size=1e-9).area < 2e-3
    assert shapely.area(fills).sum() == pytest.approx(air.area, abs=2e-3), "fills overlap"

    kept = flat_lines(found, "walls", "sky")
    assert strays(kept, air.boundary) < 0.01
    assert strays(air.boundary, kept) < 0.01
    # Every other part of a room's outline is an opening, or lies in another room.
    outlines = shapely.union_all([each.boundary for each in own_air if not each.is_empty])
    gone = flat_lines(found, "removed", "openings")
    assert strays(gone, outlines) < 0.01
    assert strays(outlines, kept.union(gone)) < 0.01
    assert gone.intersection(air.boundary.buffer(1e-4)).length < 0.02

    large = shapely.area(fills) > 0.01
    clear_of_faces = cut.level + 2e-4
    middles = np.insert(shapely.get_coordinates(shapely.centroid(fills[large])), cut.axis, clear_of_faces, axis=1)
    assert (graph.cells_at(middles) == (graph.rooms.cells.starts[found.room] + found.cell)[large]).all()


def test_a_level_sliced_in_parts_gives_the_same_drawing():
    graph, cut = graph_of(*random_level(np.random.default_rng(3), turned=False)), Cut("TOP", 0.5)
    whole = section(graph, cut)
    parts = [section(graph, cut, np.array([row])) for row in range(len(graph.rooms))]
    for row, part in enumerate(parts):
        assert sum(fill.area for fill in flat_fills(part)) == pytest.approx(
            shapely.area(flat_fills(whole)[whole.room == row]).sum()
        )
    for kind in whole.lines:
        assert sum(flat_lines(part, kind).length for part in parts) == pytest.approx(flat_lines(whole, kind).length)


def test_a_plan_shows_the_steps_and_the_hatch_under_its_slice_but_not_the_cellar():
    graph = graph_of(
        box("Hall", (0, 0, 0), (8, 6, 3)),
        box("Dais", (5, 2, 0), (7, 4, 0.4), solid=True),
        box("Hatch", (1, 1, -0.3), (2, 3, 0)),
        box("Cellar", (0.5, 0.5, -3), (4, 5, -0.3)),
    )
    found, inner = section(graph, Cut("TOP", 1.5)), shapely.box(0.1, 0.1, 7.9, 5.9)
    for kind, outline in (("steps", shapely.box(5, 2, 7, 4)), ("hatches", shapely.box(1, 1, 2, 3))):
        drawn = flat_lines(found, kind).intersection(inner)
        assert strays(drawn, outline.boundary) == strays(outline.boundary, drawn) == 0
        assert not len(section(graph, Cut("FRONT", 2.5)).lines[kind].ends)


def test_each_kind_of_line():
    graph = graph_of(
        box("Yard", (-4, 0, 0), (0, 4, 3), sky=[0]),
        box("Hall", (0, 1, 0), (6, 3, 3)),
        box("Niche", (5, 1.5, 0), (7, 2.5, 3)),
    )
    found = section(graph, Cut("TOP", 1))
    lengths = {kind: flat_lines(found, kind).length for kind in found.lines}
    assert lengths == pytest.approx(
        {"sky": 4, "openings": 2, "removed": 4, "walls": 26, "seams": 0, "steps": 0, "hatches": 0}, abs=0.01
    )


def test_a_slice_between_storeys_shows_the_upper_one():
    graph = graph_of(box("Cellar", (0, 0, -3), (9, 9, 0)), box("Hall", (0, 0, 0), (4, 4, 3)))
    for depth, names in ((0, ["Hall"]), (-3, ["Cellar"]), (3, []), (1e30, [])):
        assert graph.room_brushes.name[section(graph, Cut("TOP", depth)).room].tolist() == names


def test_the_best_depth_goes_through_doors_and_windows():
    graph = graph_of(
        box("Cellar", (0, 0, -9), (20, 20, -1)),
        box("Yard", (-9, 0, 0), (-0.5, 9, 12)),
        box("Hall", (0, 0, 0), (9, 9, 12)),
        box("Door", (-0.5, 1, 0), (0, 2, 2)),
        box("Window", (-0.5, 4, 1.2), (0, 5, 3)),
    )
    assert best_depth(graph, "TOP") == 1.6
    assert best_depth(graph_of(), "TOP") == 0


def test_names_lie_in_their_rooms_and_passages_have_none():
    graph = graph_of(
        box("Cloister", (0, 0, 0), (9, 9, 3)),
        box("Core", (1, 1, 0), (8, 8, 3), solid=True),
        box("Doorway", (9, 1, 0), (10, 2, 2), passage=True),
        box("Plain", (10, 0, 0), (14, 6, 3)),
    )
    rooms, spots, widths = label_spots(graph, section(graph, Cut("TOP", 1)))
    names = graph.room_brushes.name[rooms].tolist()
    assert sorted(names) == ["Cloister", "Plain"]
    assert (graph.rooms_at(spots) == graph.rooms.id[rooms]).all()
    plain = names.index("Plain")
    assert [*spots[plain, :2], widths[plain]] == pytest.approx([12, 3, 4])


def test_a_warning_on_another_storey_is_faint():
    graph = graph_of(box("Hall", (0, 0, 0), (4, 4, 3)), box("Corridor", (4.02, 1, 0), (9, 2, 2)))
    points, colours = circles(graph, Cut("TOP", 1))
    assert points[0, 0] == pytest.approx(4.01, abs=0.011)
    assert colours[0, 3] == 1
    assert circles(graph, Cut("TOP", 5))[1][0, 3] < 0.5
