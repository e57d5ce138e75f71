"""Where rooms part, and which air is a room."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from hammerite_addon.core.finding import WalledLevel, find_rooms
from hammerite_addon.core.problems.errors import HammeriteError
from hammerite_addon.core.steps import finish
from support.buildings import roughened
from support.finding import brushes_of, found_graph, partition, shell, walled
from support.levels import box, graph_of, moved, shift, turn
from support.shapes import sphere


@pytest.fixture(params=["solids", "meshes"])
def level_of(request):
    """Play goes on at one point, so that the space round the walls is no room."""

    def level_of(walls, inside=(1, 1, 1)):
        walls = [replace(wall, solid=request.param == "solids") for wall in walls]
        return WalledLevel(**{request.param: walls}, inside=[inside])

    return level_of


def two_rooms(width=1.0, lintel=2.1):
    return [*shell((0, 0, 0), (10, 6, 3)), *partition(5, 6, 3, width, lintel)]


def test_rooms_abut_in_the_middle_of_a_doorway(level_of):
    graph = found_graph(level_of(two_rooms()))
    assert graph.rooms.volume == pytest.approx([88.4, 88.4], rel=0.04)
    assert graph.portals.aperture.tolist() == [True]
    assert graph.portals.center[0] == pytest.approx((5, 3, 1.05), abs=0.002)
    assert graph.portals.area[0] == pytest.approx(2.1, rel=0.08)


def test_between_solids_a_plain_room_is_a_box():
    finding = finish(find_rooms(WalledLevel([replace(wall, solid=True) for wall in two_rooms()])))
    assert [len(room.surface.faces) for room in finding.rooms] == [6, 6]


@pytest.mark.parametrize(
    ("options", "rooms"), [({}, 2), ({"widest_opening": 1.9}, 1), ({"smallest_room": 100}, 1)], ids=str
)
def test_the_widest_opening_and_the_smallest_room(level_of, options, rooms):
    assert len(found_graph(level_of(two_rooms(width=2)), **options).rooms) == rooms


def test_a_tunnel_is_a_room_between_its_mouths(level_of):
    sides = [box("Rock", (5, near, 0), (11, far, 4)) for near, far in ((0, 3), (5, 8))]
    graph = found_graph(level_of([*shell((0, 0, 0), (16, 8, 4)), *sides, box("Rock", (5, 3, 2.5), (11, 5, 4))]))
    assert np.sort(graph.portals.center[:, 0]) == pytest.approx([5, 11], abs=0.01)


@pytest.mark.parametrize(
    "things",
    [
        [box("Corner", (4, 4, 0), (10, 10, 3))],
        [box("Pillar", (x, y, 0), (x + 0.6, y + 0.6, 3)) for x in (2, 4.5, 7) for y in (2, 7)],
        [box("Chimney", (1.5, 3, 0), (8.5, 6, 3))],
        [box("Shelves", (4, 1, 0), (4.5, 9, 1.8)), box("Table", (6, 4, 0.7), (8, 6, 0.8))],
        [moved(sphere("Boulder", 1.4, 16), shift(5, 5, 1.4))],
    ],
    ids=lambda things: things[0].name,
)
def test_what_stands_in_a_room_parts_nothing(level_of, things):
    assert len(found_graph(level_of([*shell((0, 0, 0), (10, 10, 3)), *things])).rooms) == 1


@pytest.mark.parametrize(("gap", "portals"), [(0.04, 0), (0.3, 1)])
def test_a_crack_is_closed_and_a_slit_is_not(level_of, gap, portals):
    level = level_of(two_rooms(width=gap, lintel=3))
    graph = found_graph(replace(level, inside=[(1, 1, 1), (9, 1, 1)]))
    assert (len(graph.rooms), len(graph.portals)) == (2, portals)


def test_a_level_may_lie_at_any_angle(level_of):
    motion = shift(300, -200, 50) @ turn(25, (1, 2, 3))
    graph = found_graph(level_of([moved(wall, motion) for wall in two_rooms()], (motion @ np.ones(4))[:3]))
    assert len(graph.rooms) == 2
    assert graph.portals.area == pytest.approx([2.1], rel=0.08)


def test_rooms_part_where_a_roof_begins():
    yard, roof = box("Yard", (0, 0, 0), (30, 8, 5), sky=True), box("Roof", (10, 0, 3), (30, 8, 5), solid=True)
    graph = found_graph(WalledLevel([roof], air=[yard]))
    exposures = graph.exposure[graph.room_rows(graph.rooms_at(np.array([(9.9, 4, 1), (10.1, 4, 1), (29, 4, 1)])))]
    assert (exposures[0], exposures[1] < 1, exposures[2]) == (1, True, 0)
    assert graph.rooms.volume.sum() == pytest.approx(8 * (50 + 60))


def test_a_light_well_is_outdoors():
    walls = [box("Ground", (-9, -9, -1), (9, 9, 0)), *shell((0, 0, 0), (3, 3, 4), without=(2, 5))]
    graph = found_graph(WalledLevel(meshes=walls))
    assert graph.exposure[graph.room_rows(graph.rooms_at(np.array([(1.5, 1.5, 1)])))].tolist() == [1]


def test_meshes_give_the_walls_their_materials():
    walls = [
        *shell((0, 0, 0), (4, 4, 3), without=[2], material="brick"),
        box("Rug", (-1, -1, -1), (5, 5, 0), material="wool"),
    ]
    (brush,) = brushes_of(finish(find_rooms(WalledLevel(meshes=walls, inside=[(1, 1, 1)]))))
    assert sorted(brush.materials[slot] for slot in brush.mesh.face_slots) == ["brick"] * 5 + ["wool"]


def test_the_way_out_of_a_leak_goes_through_the_hole():
    walls = [*shell((0, 0, 0), (5, 6, 3), without=[3], solid=True), *partition(5.1, 6, 3, 0.5, 0.5, solid=True)]
    finding = finish(find_rooms(WalledLevel(walls)))
    assert len(finding.rooms) == 1
    assert finding.leak[finding.leak_at] == pytest.approx((5.1, 3, 0.25), abs=0.25)
    assert not len(finish(find_rooms(WalledLevel(shell((0, 0, 0), (5, 6, 3), solid=True)))).leak)


@pytest.mark.parametrize(("gap", "leaks"), [(0.002, False), (0.01, False), (0.04, False), (0.08, True)])
def test_a_crack_is_closed_where_solids_meet_only_edge_to_edge(gap, leaks):
    sides = shell((0, 0, 0), (5, 6, 3), without=[2, 3], solid=True)
    ends = [
        box("Floor", (-0.2, -0.2, -0.2), (5, 6.2, 0), solid=True),
        box("East", (5, 0, gap), (5.2, 6, 3), solid=True),
    ]
    assert bool(len(finish(find_rooms(WalledLevel([*sides, *ends], inside=[(1, 1, 1)]))).leak)) == leaks


@pytest.mark.parametrize("seed", range(4))
def test_walls_that_are_each_a_few_millimetres_askew_do_not_leak(seed):
    rng, walls = np.random.default_rng(seed), []
    for side, row in product(range(6), range(3)):
        corners, axis = np.array([(0, 0, 0), (6, 6, 3)], float), side % 3
        corners[:, axis] = corners[side // 3, axis] + np.array([-0.5, 0]) + side // 3 * 0.5
        corners[:, axis - 1] = corners[1, axis - 1] * np.array([row, row + 1]) / 3
        matrix = np.eye(4)
        matrix[:3] = np.column_stack([Rotation.from_rotvec(rng.normal(0, 3e-4, 3)).as_matrix(), rng.normal(0, 2e-3, 3)])
        wall = box("Wall", *corners, solid=True)
        walls.append(replace(wall, matrix=matrix @ wall.matrix))
    finding = finish(find_rooms(WalledLevel(walls, inside=[(1, 1, 1)])))
    assert not len(finding.leak)
    assert graph_of(*brushes_of(finding), *walls).rooms.volume.max() == pytest.approx(108, rel=0.01)


def test_a_hut_of_solids_on_its_own_ground_has_a_yard():
    walls = [*shell((0, 0, 0), (5, 6, 3), without=[2, 3], solid=True), *partition(5.1, 6, 3, 1, solid=True)]
    finding = finish(find_rooms(WalledLevel([*walls, box("Ground", (-3, -3, -1), (9, 9, 0), solid=True)])))
    assert (sorted(room.outdoors for room in finding.rooms), len(finding.leak)) == ([False, True], 0)


def test_progress_only_rises():
    shares = list(find_rooms(WalledLevel(meshes=two_rooms())))
    assert len(shares) > 10
    assert shares == sorted(shares)
    assert 0 <= shares[0] < shares[-1] <= 1


@pytest.mark.parametrize(
    ("mesh", "message"),
    [
        (box("Dot", (0, 0, 0), (0, 0, 0)), "no faces"),
        (box("Lost", (0, 0, 0), (1, 1, np.nan)), '"Lost" has a coordinate'),
    ],
)
def test_bad_meshes_get_a_message(mesh, message):
    with pytest.raises(HammeriteError, match=message):
        finish(find_rooms(WalledLevel(meshes=[mesh])))


def test_a_finely_divided_wall_keeps_its_doorway():
    spans = (0, 1, 0), (1, 2, 2.1), (2, 3, 0)
    sheets = [[(5, near, foot), (5, far, foot), (5, far, 3), (5, near, 3)] for near, far, foot in spans]
    entries = [{"name": "Sheet", "kind": "NONE", "vertices": each, "faces": [[0, 1, 2, 3]]} for each in sheets]
    fine = walled(roughened({"brushes": entries}, spacing=0.08, height=0)).meshes
    graph = found_graph(WalledLevel(meshes=[*shell((0, 0, 0), (10, 3, 3)), *fine], inside=[(1, 1, 1)]))
    assert graph.portals.area == pytest.approx([0.948 * 2.048], rel=0.01)


def test_a_missing_floor_is_a_leak():
    walls = [*shell((0, 0, 0), (5, 6, 3), without=[2], solid=True)]
    finding = finish(find_rooms(WalledLevel(walls, inside=[(1, 1, 1)])))
    assert finding.leak[finding.leak_at, 2] == pytest.approx(-0.2, abs=0.01)
