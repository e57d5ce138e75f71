import json
from dataclasses import replace

import numpy as np
import pytest

from hammerite_addon.core.problems.errors import HammeriteError
from hammerite_addon.core.tiles import bands, packing
from hammerite_addon.core.tiles.grid import Grid, Shape
from hammerite_addon.core.tiles.rooms import find_rooms
from hammerite_addon.core.tiles.summary import summarise
from hammerite_addon.core.tiles.tilemap import FLIP_X, classify
from support.tiles import LAYOUTS, drawn, flood_fill, passed_on, touching


def rooms_of(*rows, previous=None, empty_is_outside=False):
    tiles = drawn(*rows)
    grid = Grid(tiles.shape[::-1])
    return find_rooms(grid, classify(grid, [tiles], (range(1, 2),), empty_is_outside), previous)


@pytest.mark.parametrize("band_cells", [1, 75, 2**16])
@pytest.mark.parametrize(("shape", "columns", "even"), LAYOUTS)
def test_random_edits_match_a_flood_fill(shape, columns, even, band_cells, monkeypatch):
    monkeypatch.setattr(bands, "_BAND_CELLS", band_cells)
    chance = np.random.default_rng([LAYOUTS.index((shape, columns, even)), band_cells])
    rooms, old_ids, next_id = None, {}, 1
    for _ in range(4):
        size, first = chance.integers(1, 16, 2).tolist(), chance.integers(-3, 3, 2).tolist()
        grid = Grid(tuple(size), tuple(first), Shape(shape), columns, even)
        around = touching(grid)
        kinds = chance.choice(3, size[::-1], p=[0.54, 0.44, 0.02]).astype(np.uint8)
        for _ in range(12):
            kinds = kinds.copy()
            row, column = chance.integers(0, kinds.shape)
            kinds[row : row + chance.choice([1, 1, 6]), column : column + chance.choice([1, 1, 6])] = chance.integers(2)
            rooms = find_rooms(grid, kinds, rooms)
            expected = flood_fill(grid, kinds, around)
            ids, next_id = passed_on([cells for cells, _ in expected], old_ids, next_id)
            assert {room.id: (set(room.cells), room.area, room.open) for room in rooms.all()} == {
                room_id: (cells, len(cells), is_open) for room_id, (cells, is_open) in zip(ids, expected, strict=True)
            }
            old_ids = {cell: room_id for room_id, (cells, _) in zip(ids, expected, strict=True) for cell in cells}
        rooms = packing.unpack_rooms(packing.pack_rooms(rooms))


def test_corners_do_not_join_rooms():
    rooms = rooms_of("####", "#.##", "##.#", "####")
    assert (rooms.closed, rooms.area.tolist()) == (2, [1, 1])


def test_the_bigger_part_keeps_the_id_and_no_id_comes_back():
    whole = rooms_of("#....#")
    split = rooms_of("#.#..#", previous=whole)
    assert split.cell_ids.tolist() == [[0, 2, 0, 1, 1, 0]]
    joined = rooms_of("#....#", previous=split)
    assert joined.id.tolist() == [1]
    assert rooms_of("#.#..#", previous=joined).id.tolist() == [3, 1]


def test_a_hole_in_the_floor_opens_a_room_only_if_empty_is_outside():
    hull = ("#####", "#. .#", "#####")
    assert [(room.area, room.open) for room in rooms_of(*hull).all()] == [(3, False)]
    assert [(room.area, room.open) for room in rooms_of(*hull, empty_is_outside=True).all()] == [(1, True), (1, True)]


def test_walls_count_on_any_layer_however_flipped_and_colliders_plug_holes():
    grid = Grid((4, 1))
    layers = [drawn("#.  ") | np.array([FLIP_X, 0, 0, 0], np.uint32), drawn("..  ")]
    covered = np.array([[False, False, True, False]])
    assert classify(grid, layers, (range(1, 2),), True, covered).tolist() == [[1, 0, 1, 2]]


def test_an_edit_redoes_only_its_own_band():
    grid, kinds = Grid((512, 512)), np.zeros((512, 512), np.uint8)
    before = find_rooms(grid, kinds.copy())
    kinds[200, 200] = 1
    after = find_rooms(grid, kinds, before)
    assert [old is new for old, new in zip(before.bands, after.bands, strict=True)] == [True, False, True]
    assert after.area.tolist() == [512 * 512 - 1]


def test_a_summary_lists_runs_by_room():
    rooms = rooms_of("#####", "#..#.", "#.###", "#####")
    rooms = find_rooms(replace(rooms.grid, first=(-2, 5)), rooms.kinds)
    summary = summarise("Map", np.eye(4), rooms)
    assert [(room.id, room.area, room.open, room.runs) for room in summary.rooms] == [
        (1, 3, False, [[-1, 6, 2], [-1, 7, 1]]),
        (2, 1, True, [[2, 6, 1]]),
    ]
    assert summarise("Map", np.eye(4), rooms_of("#")).rooms == ()


def test_version_1_of_a_stored_layer_is_read_and_a_later_one_refused():
    stored = '{"version": 1, "first": [-1, 2], "columns": 2, "tiles": "eAFjZGBgYAJiAAAYAAQ="}'
    tiles, first = packing.unpack_layer(stored)
    assert (tiles.tolist(), first) == ([[1, 2]], (-1, 2))
    with pytest.raises(HammeriteError, match="newer"):
        packing.unpack_layer(stored.replace('"version": 1', '"version": 2'))


def test_a_comb_is_one_room():
    kinds = np.zeros((2, 20_001), np.uint8)
    kinds[0, 1::2] = 1
    assert find_rooms(Grid(kinds.shape[::-1]), kinds).area.tolist() == [30_002]


def test_version_1_of_stored_rooms_is_read():
    rooms = packing.unpack_rooms(
        json.dumps(
            {
                "version": 1,
                "grid": {
                    "size": [3, 1],
                    "first": [-1, 2],
                    "shape": "HEX",
                    "stagger_columns": False,
                    "stagger_even": False,
                    "cell_size": [1.0, 1.0],
                    "hex_side": 0.5,
                },
                "next_id": 9,
                "kinds": "eAFjYGQAAAAFAAI=",
                "ids": "eAFjZ4AAFigNAACgAAw=",
            }
        )
    )
    assert ([(room.id, room.cells) for room in rooms.all()], rooms.next_id) == ([(4, [(1, 2)]), (7, [(-1, 2)])], 9)
