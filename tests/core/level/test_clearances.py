import itertools

import numpy as np
import pytest
import shapely

from hammerite_addon.core.geometry.clear import largest_rectangle
from hammerite_addon.core.level.clearances import clearances
from hammerite_addon.core.level.frames import frames
from support.levels import box, graph_of, moved, prism, shift, turn
from support.sound import portal_row

WEST, EAST = box("West", (-5, -4, -0.5), (0, 4, 4)), box("East", (0.4, -4, 0), (5, 4, 4))


def links_of(graph):
    return clearances(graph, frames(graph))


def link_at(point, *brushes, motion=None):
    motion = np.eye(4) if motion is None else motion
    graph = graph_of(*[moved(brush, motion) for brush in brushes])
    links, row = links_of(graph), graph.portal_openings[portal_row(graph, (motion @ [*point, 1])[:3])]
    return [links.width[row], links.height[row], *sorted(links.sills[row]), frames(graph).in_floor[row]]


def shaped(outline, **settings):
    """An opening from West to East, drawn as (y, z)."""
    return moved(prism("Opening", outline, 0, 0.4, **settings), turn(120, (1, 1, 1)))


@pytest.mark.parametrize("motion", [None, shift(900, -700, 30) @ turn(37)])
def test_a_window_has_its_size_and_a_sill_on_each_side(motion):
    window = box("Window", (0, 1, 1), (0.4, 2.5, 2), passage=True)
    for end in (0, 0.4):
        assert link_at((end, 2, 1.5), WEST, window, EAST, motion=motion) == pytest.approx([1.5, 1, 1, 1.5, 0], abs=1e-4)


def test_an_unmarked_doorway_has_a_sill_at_each_end():
    links = links_of(graph_of(WEST, box("Doorway", (0, 0, 0), (0.4, 1, 2)), EAST))
    assert sorted(links.sills.max(axis=1)) == pytest.approx([0, 0.5])


def test_a_concave_opening_gives_what_fits_and_not_its_bounds():
    door_and_window = shaped([(0, 0), (1.2, 0), (1.2, 1.5), (3, 1.5), (3, 2.1), (0, 2.1)])
    assert link_at((0.4, 1, 1), WEST, door_and_window, EAST) == pytest.approx([1.2, 2.1, 0, 0, 0], abs=1e-4)


def test_an_opening_with_a_hole_gives_its_best_side():
    brushes = WEST, box("Gap", (0, 0, 0), (0.4, 3, 3)), box("Beam", (-1, 0.5, 0.5), (1, 1.8, 2.5), solid=True), EAST
    assert link_at((0.4, 2, 1), *brushes) == pytest.approx([1.2, 3, 0, 0, 0], abs=1e-4)


def test_a_round_window_holds_a_square():
    circle = shaped([(np.cos(angle), 2 + np.sin(angle)) for angle in np.linspace(0, 2 * np.pi, 64, endpoint=False)])
    assert link_at((0.4, 0, 2), WEST, circle, EAST)[:2] == pytest.approx([2**0.5] * 2, abs=0.02)


def test_a_passage_is_as_clear_as_its_narrowest_part():
    brushes = WEST, box("Doorway", (0, 0, 0), (0.4, 2, 2), passage=True), EAST
    post = box("Post", (0.1, 0.5, 0), (0.3, 0.7, 2), solid=True)
    for end in (0, 0.4):
        assert link_at((end, 1, 1), *brushes, post) == pytest.approx([1.3, 2, 0, 0.5, 0], abs=1e-4)


def test_a_passage_that_bends_is_judged_by_its_mouth():
    bend = box("Bend", (0, 0, 0), (1, 1, 2), passage=True)
    assert link_at((0, 0.5, 1), WEST, bend, box("North", (0.2, 1, 0), (4, 4, 3)))[:2] == pytest.approx([1, 2])


@pytest.mark.parametrize("motion", [None, turn(25)])
def test_a_hatch_is_in_a_floor_above_a_drop(motion):
    brushes = EAST, box("Hatch", (1, 1, -0.3), (3, 1.8, 0), passage=True), box("Cellar", (1, -4, -3), (5, 4, -0.3))
    assert link_at((2, 1.4, 0), *brushes, motion=motion) == pytest.approx([0.8, 2, 0, 3, 1], abs=1e-4)


def test_overlaps_and_empty_levels_have_no_size():
    assert len(links_of(graph_of())) == 0
    assert links_of(graph_of(WEST, box("Other", (-1, 0, 0), (3, 2, 2)))).width.tolist() == []


@pytest.mark.parametrize("seed", range(12))
def test_the_largest_rectangle_fits_and_no_tried_one_beats_it(seed):
    rng = np.random.default_rng(seed)
    blobs = [shapely.MultiPoint(rng.uniform(0, 4, (5, 2))).convex_hull for _ in range(3)]
    shape = shapely.union_all(blobs).difference(shapely.Point(rng.uniform(1, 3, 2)).buffer(0.3, 2))
    rings = [np.array(ring.coords) for ring in shapely.get_rings(shapely.get_parts(shapely.orient_polygons(shape)))]
    found = largest_rectangle(np.vstack([ring[:-1] for ring in rings]), np.vstack([ring[1:] for ring in rings]))
    assert shape.buffer(1e-9).contains(shapely.box(*found))
    spans = np.array(list(itertools.combinations(np.linspace(0, 4, 22), 2)))
    tried = shapely.box(spans[:, None, 0], spans[:, 0], spans[:, None, 1], spans[:, 1])
    shapely.prepare(shape)
    assert shapely.box(*found).area >= 0.97 * shapely.area(tried[shapely.contains(shape, tried)]).max()
