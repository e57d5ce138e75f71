"""Heavy air brushes are carved in blocks, and nothing but the cells shows it."""

from dataclasses import replace

import numpy as np
import pytest

from hammerite_addon.core.arrays.table import Ragged
from hammerite_addon.core.carve import blocks, carve, no_carving, validate
from hammerite_addon.core.level.shell import sealed_shell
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


def sculpted(brush, around, lift):
    vertices = brush.mesh.vertices.copy()
    vertices[np.linalg.norm(vertices - vertices[around], axis=1) < 1.5] += lift
    return replace(brush, mesh=replace(brush.mesh, vertices=vertices))


def shell_of(carving):
    shell = sealed_shell(carving.graph.rooms)
    return len(shell.faces), sorted(set(zip(shell.walls.source, shell.walls.face, shell.walls.material, strict=True)))


@pytest.mark.parametrize("flat", [False, True])
def test_a_sculpt_stroke_on_a_terrain_carves_only_its_blocks(flat):
    yard, ground = shapes.terrain(np.random.default_rng(0), 24)
    if flat:
        ground.mesh.vertices[: 8 * 25, 2] = 3
    level = keyed([yard, ground])
    carving = carve(level)
    for around in (0, 500):  # the first face speaks for all that are flat
        level, before = level | {2: sculpted(level[2], around, (0, 0, 0.7))}, carving
        carving, fresh = carve(level, before), carve(level)
        assert np.isin(carving.level.parts.revision, before.level.parts.revision).any()
        assert shell_of(carving) == shell_of(fresh)
    check_all(carving, list(level.values()), np.random.default_rng(0))


def test_a_stroke_on_a_cave_keeps_its_ids_and_warnings():
    cave = shapes.torus("Cave", 8, 2, 48)
    level = keyed([cave, box("Short", (-14, -1, -1), (-10.02, 1, 1)), box("Way in", (-1, 9, -1), (1, 14, 1))])
    before = carve(level)
    level[1] = sculpted(cave, 3 * 48 + 6, (-0.2, -0.2, -0.2))
    after = carve(level, before)
    assert np.isin(after.level.parts.revision, before.level.parts.revision).mean() > 0.5
    assert [each.code for each in after.graph.diagnostics] == ["rooms-nearly-touch"]
    assert (sorted(after.graph.rooms.id), after.graph.portals.id) == ([1, 2, 3], before.graph.portals.id)
    assert_same_level(after.graph, carve(level).graph)


def test_painting_a_face_renews_only_the_walls_near_it():
    yard, ground = shapes.terrain(np.random.default_rng(0), 24)
    white = np.ones((len(ground.mesh.corners), 4))
    painted = white.copy()
    painted[4 * 30] = 0
    levels = [keyed([yard, replace(ground, mesh=replace(ground.mesh, attributes={"c": c}))]) for c in (white, painted)]
    before = carve(levels[0])
    parts = carve(levels[1], before).level.parts
    renewed = ~np.isin(parts.revision, before.level.parts.revision)
    assert renewed.sum() < len(parts) / 2
    assert 30 in parts.walls[renewed].values.face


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
