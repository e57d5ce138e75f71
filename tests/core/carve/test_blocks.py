"""Heavy air brushes are carved in blocks, and nothing but the cells shows it."""

from dataclasses import replace

import numpy as np
import pytest

from hammerite_addon.core.arrays.table import Ragged
from hammerite_addon.core.carve import blocks, carve, no_carving, validate
from support import shapes
from support.invariants import assert_alike, check_all, edited, summary, wall_areas
from support.levels import box, keyed, moved, shift

YARD = box("Yard", (0, 0, 0), (40, 40, 5), sky=True)
POSTS = [box("Post", (x, y, -1), (x + 1, y + 1, 2), solid=True) for x in range(2, 38, 3) for y in range(2, 38, 3)]


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(blocks, "MOST_FACETS", 8)


def assert_same_level(graph, other):
    assert_alike(summary(graph), summary(other))
    assert summary(graph)["diagnostics"] == summary(other)["diagnostics"]
    assert wall_areas(graph) == pytest.approx(wall_areas(other), rel=1e-3)


@pytest.mark.parametrize("kind", shapes.CLEAN)
def test_borders_show_in_no_room_portal_wall_or_warning(kind, request):
    brushes = [box("Hall", (-4, -4, -4), (7, 7, 7)), *kind(np.random.default_rng(0))]
    whole = carve(keyed(brushes))
    request.getfixturevalue("small_blocks")
    divided = carve(keyed(brushes))
    assert len(divided.blocks) > len(whole.blocks)
    check_all(divided, brushes, np.random.default_rng(0))
    assert_same_level(divided.graph, whole.graph)


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("kind", [shapes.on_a_grid, shapes.tumbled, shapes.islands])
@pytest.mark.parametrize("reopened", [False, True])
def test_any_series_of_edits_equals_a_fresh_carve(kind, reopened):
    rng = np.random.default_rng(reopened)
    level, spare = keyed([box("Hall", (-4, -4, -4), (7, 7, 7)), *kind(rng)]), kind(rng)
    carving = carve(level)
    for _ in range(4):
        level = edited(level, spare, rng)
        carving = carve(level, replace(carving, brushes={}, islands=no_carving().islands) if reopened else carving)
        validate(carving)
        assert_same_level(carving.graph, carve(level).graph)


def test_an_edit_carves_only_the_blocks_that_it_reaches():
    level = keyed([YARD, box("Shed", (40, 30, 0), (44, 34, 3)), *POSTS])
    before = carve(level)
    after = carve(level | {3: moved(level[3], shift(0.5))}, before)
    assert len(before.blocks) > 4
    assert len(np.setdiff1d(after.level.parts.revision, before.level.parts.revision)) == 1
    assert np.isin(after.level.parts.revision, before.level.parts.revision).sum() == len(after.level.parts) - 1
    assert sorted(after.graph.rooms.id) == sorted(before.graph.rooms.id)
    assert after.graph.portals.id == before.graph.portals.id
    validate(after)


def test_after_opening_only_the_brushes_near_an_edit_are_read():
    level = keyed([YARD, *POSTS])
    opened = replace(carve(level), brushes={}, islands=no_carving().islands)
    assert len(carve(level | {2: moved(level[2], shift(0.5))}, opened).islands) < len(POSTS) / 2


def test_a_wall_across_many_blocks_parts_a_room_and_the_bigger_side_keeps_the_id():
    level = keyed([YARD, *POSTS])
    whole = carve(level)
    parted = carve(level | {999: box("Wall", (9.5, -1, -1), (10, 41, 6), solid=True)}, whole)
    points = np.array([(1, 1, 1), (39, 1, 1)])
    assert parted.graph.rooms_at(points).tolist() == [2, 1]
    assert carve(level, parted).graph.rooms_at(points).tolist() == [1, 1]


def test_a_wall_that_comes_to_lie_on_a_border_is_a_wall():
    level = keyed([YARD, *POSTS])
    before = carve(level)
    border = before.blocks.box[before.blocks.borders[:, 0], 0].min()
    level[999] = box("Screen", (border, 0.5, 3), (border + 0.5, 1.5, 4), solid=True)
    assert wall_areas(carve(level, before).graph)[0] == pytest.approx(wall_areas(before.graph)[0] + 4)


def test_a_box_is_one_cell_again_when_its_solids_have_gone():
    level = keyed([YARD, *POSTS])
    carving = carve(level)
    for count in range(len(level) - 24, 0, -24):
        carving = carve({key: level[key] for key in range(1, count + 1)}, carving)
    assert carving.graph.rooms.cells.counts.tolist() == [1]


def test_a_terrain_makes_about_a_cell_for_each_triangle():
    brushes = shapes.terrain(np.random.default_rng(0), 24)
    carving = carve(keyed(brushes))
    check_all(carving, brushes, np.random.default_rng(0))
    assert len(carving.graph.cells) < 1.2 * 2 * 24**2


def test_a_broken_invariant_is_named():
    carving = carve(keyed([YARD, POSTS[0]]))
    rooms = carving.graph.rooms
    unlinked = rooms.having(links=Ragged(rooms.links.values[:0], np.zeros(1, np.intp)))
    with pytest.raises(AssertionError, match=r"invariants: rooms_are_connected, walls_and_links_cover_their_cells$"):
        validate(replace(carving, graph=replace(carving.graph, rooms=unlinked)))
