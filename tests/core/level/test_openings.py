"""An opening is one thing, however many portals it has, and its doors shut all of it."""

import json
from dataclasses import replace

import numpy as np
import pytest

from hammerite_addon.core.formats.graph.reading import parse_graph
from hammerite_addon.core.formats.graph.writing import graph_json
from hammerite_addon.core.geometry import polygons as poly
from hammerite_addon.core.level.clearances import clearances
from hammerite_addon.core.level.doors import barriers, clear_gaps, hang_doors, transmissions
from hammerite_addon.core.level.entities import Door, Entities
from hammerite_addon.core.level.frames import frames
from hammerite_addon.core.level.rays import crossings, shown_walls
from support.doorways import CASES, EAST, WEST, doorway
from support.levels import box, graph_of, moved, prism, shift, turn
from support.shapes import CLEAN, joined_boxes


def with_doors(graph, *positions):
    doors = tuple(Door(f"Door {index}", "", position) for index, position in enumerate(positions))
    return replace(graph, entities=Entities(doors))


def crossed(pieces, starts, ends):
    planes = poly.planes_through(poly.middles(pieces), poly.unit(poly.area_vectors(pieces)))
    return np.isin(np.arange(len(starts)), crossings(pieces, planes, starts, ends)[0])


@pytest.mark.parametrize("motion", [np.eye(4), shift(700, -300, 20) @ turn(141)], ids=["plain", "turned"])
@pytest.mark.parametrize("case", CASES)
def test_a_doorway_is_one_opening_of_its_true_size_and_no_line_gets_past_its_door(case, motion):
    brushes, clear_size = CASES[case]()
    graph = with_doors(graph_of(*[moved(brush, motion) for brush in brushes]), tuple((motion @ (0.1, 0.3, 1, 1))[:3]))
    assert len(graph.openings) == 1
    clear = clearances(graph, frames(graph))
    assert (clear.width[0], clear.height[0]) == pytest.approx(clear_size, abs=0.003)

    rng = np.random.default_rng(0)
    starts, ends = (
        rng.uniform((x, -1.5, 0.5), (x, 1.5, 2.4), (3000, 3)) @ motion[:3, :3].T + motion[:3, 3] for x in (-1, 1.5)
    )
    free = ~crossed(shown_walls(graph).polygon, starts, ends)
    assert free.sum() > 100
    assert crossed(barriers(hang_doors(graph)).values, starts, ends)[free].all()


def test_the_windows_of_an_array_are_openings_of_their_own():
    windows = joined_boxes("Windows", [((0, y, 1), (0.3, y + 1, 2)) for y in (-2, -0.8, 0.4)], passage=True)
    ledge = box("Ledge", (0, -3, 0), (0.3, 3, 1.1), solid=True)
    assert graph_of(WEST, windows, ledge, EAST).openings.portals.counts.tolist() == [2, 2, 2]


def test_rooms_that_abut_round_a_corner_or_at_two_places_have_two_openings():
    wrapped = prism("Wrapped", [(0, 2), (1, 2), (1, 5), (-2, 5), (-2, 4), (0, 4)], 0, 2)
    assert len(graph_of(WEST, wrapped).openings) == 2
    chequered = joined_boxes("Two", [((0, 0, 0), (1, 1, 1)), ((0, 1, 1), (1, 2, 2)), ((1, 0, 0), (2, 2, 2))])
    assert len(graph_of(WEST, chequered).openings) == 2


def test_a_frame_reaches_from_mouth_to_mouth_and_knows_its_rooms():
    for poke in (0, 0.1):
        graph = graph_of(WEST, doorway(poke=poke), EAST)
        frame = frames(graph)
        assert [*frame.center[0], *frame.size[0]] == pytest.approx([0.15, 0, 1.05, 1, 2.1, 0.3])
        assert frame.axes[0] == pytest.approx(np.array([(0, 1, 0), (0, 0, 1), (1, 0, 0)]))
        assert graph.room_brushes.name[frame.rooms[0]].tolist() == ["West", "East"]


@pytest.mark.parametrize(
    ("positions", "layers", "passed"),
    [
        ([(0.15, -0.5, 1), (0.15, 0.5, 1)], [0, 0], [0.505]),
        ([(0.15, 0, 1), (0.15, 0, 1)], [0, 0], [0.505]),
        ([(0.1, -1, 0), (0.2, 1, 2)], [0, 0], [0.505]),
        ([(0.15, 0, 0.5), (0.15, 0, 1.6)], [0, 0], [0.505]),
        ([(0.05, 0, 1), (0.25, 0, 1)], [0, 1], [1, 0.01]),
        ([(0.35, 0, 1), (0.45, 0, 1)], [0, 1], [0.01]),
        ([(0, -0.5, 1), (0.3, 0.5, 1), (0, 0.5, 1), (0.3, -0.5, 1)], [0, 1, 0, 1], [0.505, 0.01]),
    ],
    ids=["a pair", "in one place", "on two tracks", "a stable door", "an airlock", "pane and shutter", "two pairs"],
)
def test_doors_side_by_side_share_the_area_and_one_behind_the_other_add_their_losses(positions, layers, passed):
    leaves = hang_doors(with_doors(graph_of(WEST, doorway(2), EAST), *positions))
    assert leaves.layer.tolist() == layers
    first_open = np.array([1, *[0.01] * (len(positions) - 1)])
    assert transmissions(leaves, first_open) == pytest.approx(passed)
    assert transmissions(leaves, np.tile(first_open[:, None], 3))[:, 2] == pytest.approx(passed)
    surfaces = barriers(leaves)
    assert np.bincount(surfaces.owners, poly.areas(surfaces.values)) == pytest.approx(4.2)


def test_each_leaf_shuts_its_own_side_and_open_leaves_make_one_gap():
    leaves = hang_doors(with_doors(graph_of(WEST, doorway(2), EAST), (0.1, 0.9, 0), (0.1, -0.9, 0), (9, 9, 9)))
    assert leaves.center[:2] == pytest.approx(np.array([(0.1, 0.5, 1.05), (0.1, -0.5, 1.05)]))
    assert leaves.pieces.row(0).values[:, 1].min() == pytest.approx(0)
    assert clear_gaps(leaves, np.array([1, 0, 1])) == pytest.approx([1, 0, 0])
    assert clear_gaps(leaves, np.array([0.4, 0.4, 0])) == pytest.approx([0.8, 0.8, 0])


@pytest.mark.parametrize("case", ["post", "poking", "round"])
def test_the_export_has_one_opening_whose_link_each_portal_shares_and_reads_back(case):
    brushes, clear_size = CASES[case]()
    written = graph_json(with_doors(graph_of(*brushes), (0.1, 0.3, 1)))
    document = json.loads(written)
    (opening,), (door,) = document["openings"], document["doors"]
    assert opening["portals"] == [portal["id"] for portal in document["portals"]]
    assert (door["opening"], door["share"]) == (opening["id"], 1)
    for each in (opening, *document["portals"]):
        assert (each["link"]["width"], each["link"]["height"]) == pytest.approx(clear_size, abs=0.003)
    assert len(parse_graph(document, "graph").graph.openings) == 1


@pytest.mark.parametrize("maker", CLEAN)
def test_any_brush_may_be_marked_as_a_passage(maker):
    rng = np.random.default_rng(3)
    graph = graph_of(*[replace(brush, passage=index % 3 == 0) for index, brush in enumerate(maker(rng))])
    graph = with_doors(graph, *map(tuple, graph.portals.center[graph.openings.portals.values]))
    leaves, clear = hang_doors(graph), clearances(graph, frames(graph))
    assert np.bincount(leaves.layer, leaves.share) == pytest.approx(1)
    assert np.isfinite([clear.width, clear.height, *clear.center.T, *clear.sills.T]).all()


def test_two_leaves_halfway_through_an_unmarked_doorway_are_in_one_opening():
    graph = with_doors(graph_of(WEST, doorway(2, passage=False), EAST), (0.1499, -0.5, 1), (0.1501, 0.5, 1))
    assert hang_doors(graph).share.tolist() == [0.5, 0.5]


def with_sized_doors(graph, *doors):
    sized = (Door(f"Door {index}", "", position, size=size) for index, (position, size) in enumerate(doors))
    return replace(graph, entities=Entities(tuple(sized)))


def test_unequal_leaves_share_their_opening_by_their_sizes():
    doors = ((0.15, 0.75, 0), (0.5, 2.1)), ((0.15, -0.75, 0), (1, 2.1))
    graph = with_sized_doors(graph_of(WEST, doorway(1.5), EAST), *doors)
    for each in (graph, parse_graph(json.loads(graph_json(graph)), "graph").graph):
        leaves = hang_doors(each)
        assert leaves.share == pytest.approx([1 / 3, 2 / 3])
        assert leaves.center[:, 1] == pytest.approx([0.5, -0.25])


@pytest.mark.parametrize(
    ("posts", "position", "size", "openings", "shut"),
    [
        ([0], (0, 0, 1), (0, 0), 1, 3.8),
        ([0], (0, -1, 1), (0, 0), 2, 1.9),
        ([0], (0, -0.1, 0), (0, 0), 2, 1.9),
        ([-1.2, 1], (0, 0, 1), (4, 2), 1, 3.6),
        ([0], (0, -1, 1), (2.3, 2.2), 2, 1.9),
    ],
    ids=["marker in the post", "marker in one half", "marker on a hinge", "one wide leaf", "an oversized leaf"],
)
def test_a_door_across_a_post_shuts_both_sides_though_they_have_no_name(posts, position, size, openings, shut):
    posts = [box("Post", (-0.1, y - 0.1, 0), (0.1, y + 0.1, 3), solid=True) for y in posts]
    graph = with_sized_doors(graph_of(WEST, box("Hall", (0, -2, 0), (5, 2, 2)), *posts), (position, size))
    assert len(graph.openings) == openings
    assert poly.areas(barriers(hang_doors(graph)).values).sum() == pytest.approx(2 * shut)


@pytest.mark.parametrize(("start", "end"), [(0, 10), (0, 10.1), (-0.1, 10.1)])
def test_a_door_anywhere_in_a_plain_corridor_shuts_it(start, end):
    rooms = WEST, box("Corridor", (start, -1, 0), (end, 1, 2.5)), box("Hall", (10, -3, 0), (15, 3, 3))
    surface = barriers(hang_doors(with_doors(graph_of(*rooms), (6, 0.2, 1)))).values
    assert poly.areas(surface).sum() == pytest.approx(5)
    assert surface.values[:, 0] == pytest.approx(6)


def test_a_door_in_the_middle_of_a_room_is_in_no_opening():
    graph = graph_of(WEST, doorway(), EAST, box("Den", (6, -1, 0), (8, 1, 2)))
    assert hang_doors(with_doors(graph, (3, 0, 1))).opening.tolist() == [-1]
