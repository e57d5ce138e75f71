"""Carving again after an edit: what is redone, and which ids last."""

from dataclasses import replace

import numpy as np
import pytest

from hammerite_addon.core.carve import carve, carving_steps
from hammerite_addon.core.level.brush import Brush, Zone
from support.levels import BOX_FACES, box, keyed, mesh_of, moved, shift, turn
from support.shapes import on_a_grid

HALL = box("Hall", (0, 0, 0), (10, 4, 3))
PORCH = box("Porch", (10, 1, 0), (12, 2, 2))


def wall(x):
    return box("Wall", (x, -1, -1), (x + 0.5, 5, 4), solid=True)


def ids_at(carving, *xs):
    return carving.graph.rooms_at(np.array([(x, 1.5, 1) for x in xs])).tolist()


@pytest.fixture(params=["carving", "stored graph"])
def again(request):
    """Ids pass on alike from the last carving, and from a graph that was saved."""
    return lambda brushes, last: carve(brushes, last if request.param == "carving" else last.graph)


def test_the_bigger_part_of_a_split_keeps_the_id(again):
    whole = carve({1: HALL})
    assert ids_at(again({1: HALL, 2: wall(3)}, whole), 1, 9) == [2, 1]
    assert ids_at(again({1: HALL, 2: wall(7)}, whole), 1, 9) == [1, 2]


def test_a_merged_room_takes_the_id_that_it_holds_most_of(again):
    split = again({1: HALL, 2: wall(3)}, carve({1: HALL, 2: wall(7)}))
    assert ids_at(again({1: HALL}, split), 1) == ids_at(split, 9)


def test_an_id_is_never_used_again(again):
    carving, seen = carve({1: HALL}), []
    for _ in range(3):
        carving = again({1: HALL, 2: wall(3)}, carving)
        seen += ids_at(carving, 1)
        carving = again({1: HALL}, carving)
    assert seen == [2, 3, 4]


def test_ids_go_with_a_level_that_is_moved(again):
    level = {1: HALL, 2: wall(3), 3: PORCH, 4: box("Pier", (10, 1.4, 0), (11, 1.6, 2), solid=True)}
    motion, before = shift(3, 40) @ turn(180), carve(level).graph
    after = again({key: moved(brush, motion) for key, brush in level.items()}, carve(level)).graph
    assert after.rooms_at(before.rooms.center @ motion[:3, :3].T + motion[:3, 3]).tolist() == before.rooms.id.tolist()
    was, now = (each.portals.center[each.portals.id.argsort()] for each in (before, after))
    assert len(was) == 2
    assert now == pytest.approx(was @ motion[:3, :3].T + motion[:3, 3])


def test_a_brush_that_is_open_for_a_while_gets_its_room_back(again):
    broken = Brush("Hall", mesh_of(HALL.mesh.vertices, BOX_FACES[:5]))
    whole = carve({1: HALL, 2: PORCH})
    carving = again({1: moved(broken, shift(z=0.1)), 2: PORCH}, again({1: broken, 2: PORCH}, whole))
    assert ids_at(again({1: HALL, 2: PORCH}, carving), 1, 11) == ids_at(whole, 1, 11)


def test_brushes_that_leave_and_come_back_have_all_their_ids(again):
    level = {1: HALL, 2: wall(3), 3: PORCH, 4: box("Pier", (10, 1.4, 0), (11, 1.6, 2), solid=True)}
    carving = whole = carve(level)
    for keys in ((2, 3, 4), (), (1, 2)):
        carving = again({key: level[key] for key in keys}, carving)
    before, after = whole.graph, again({key: moved(brush, shift(y=9)) for key, brush in level.items()}, carving).graph
    for was, now in ((before.rooms, after.rooms), (before.portals, after.portals)):
        assert sorted(now.id) == sorted(was.id)
        assert now.center[now.id.argsort()] - (0, 9, 0) == pytest.approx(was.center[was.id.argsort()])
    assert not len(after.tombstones)


def ids_by_place(graph):
    rooms = zip(graph.rooms.brush, graph.rooms.center.round(3).tolist(), graph.rooms.id, strict=True)
    ends = np.sort(graph.portals.rooms, axis=1).tolist()
    return sorted(rooms), sorted(zip(graph.portals.id, ends, graph.portals.center.round(3).tolist(), strict=True))


@pytest.mark.parametrize("seed", range(3))
def test_a_room_that_is_moved_away_and_back_gives_the_same_ids(again, seed):
    rng = np.random.default_rng(seed)
    level = keyed(on_a_grid(rng))
    carving = carve(level)
    before = ids_by_place(carving.graph)
    for key in [key for key, brush in level.items() if not brush.solid][:4]:
        away = level | {key: moved(level[key], shift(*rng.integers(-3, 4, 3)))}
        carving = again(level, again(away, carving))
        assert ids_by_place(carving.graph) == before


def test_a_room_that_a_solid_fills_for_a_while_gets_its_id_back(again):
    level = {1: HALL, 2: wall(3), 3: PORCH}
    whole = carve(level)
    filled = again(level | {4: box("Fill", (3, -1, -1), (13, 5, 4), solid=True)}, whole)
    assert ids_by_place(again(level, filled).graph) == ids_by_place(whole.graph)


def redone(before, after):
    return set(after.graph.room_brushes.name[~np.isin(after.graph.rooms.revision, before.graph.rooms.revision)])


def test_an_edit_redoes_only_its_neighbourhood():
    row = {key: box(f"Room {key}", (4 * key, 0, 0), (4 * key + 4, 4, 3)) for key in range(1, 10)}
    before = carve(row)
    after = carve(row | {5: moved(row[5], shift(y=1))}, before)
    assert redone(before, after) == {"Room 4", "Room 5", "Room 6"}


def test_a_setting_needs_no_carve():
    before = carve({1: HALL})
    after = carve({1: replace(HALL, zone=Zone.EXTERIOR)}, before)
    assert not redone(before, after)
    assert after.graph.zone.tolist() == [Zone.EXTERIOR]


def test_a_carve_that_is_stopped_leaves_the_last_one_usable():
    before = carve({1: HALL})
    assert any(share > 0.5 for share in carving_steps({1: HALL, 2: wall(3)}, before))
    assert ids_at(carve({1: HALL, 2: wall(3)}, before), 1, 9) == [2, 1]
