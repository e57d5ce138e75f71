import numpy as np
import pytest
import shapely

from hammerite_addon.core.carve import carve
from hammerite_addon.core.level.brush import Brush
from hammerite_addon.core.tiles.doorways import find_doorways
from hammerite_addon.core.tiles.grid import Grid, Shape
from hammerite_addon.core.tiles.prisms import footprints, prisms
from hammerite_addon.core.tiles.rooms import find_rooms
from hammerite_addon.core.tiles.tilemap import classify
from support.levels import mesh_of
from support.tiles import LAYOUTS, drawn


@pytest.fixture(params=LAYOUTS, ids=str)
def rooms(request):
    shape, columns, even = request.param
    grid = Grid((11, 10), (-3, -4), Shape(shape), columns, even, (1.5, 0.75), 0.4)
    return find_rooms(
        grid, (np.random.default_rng(LAYOUTS.index(request.param)).random((10, 11)) < 0.45).astype(np.uint8)
    )


def test_footprints_cover_each_room_once(rooms):
    parts = footprints(rooms)
    for row, room_id in enumerate(rooms.id):
        cells = shapely.union_all(
            shapely.polygons(rooms.grid.corners(np.array(rooms.room(room_id).cells))), grid_size=1e-6
        )
        polygons = shapely.polygons(parts.row(row))
        assert shapely.is_ccw(shapely.get_exterior_ring(polygons)).all()
        assert shapely.area(polygons).sum() == pytest.approx(cells.area)
        assert shapely.symmetric_difference(shapely.union_all(polygons, grid_size=1e-6), cells).area < 1e-4


def test_prisms_carve_into_the_same_rooms(rooms):
    parts = footprints(rooms)
    brushes = {
        int(room_id): Brush("Room", mesh_of(*prisms(parts.row(row), 2)[:2])) for row, room_id in enumerate(rooms.id)
    }
    graph = carve(brushes).graph
    cell_volume = 2 * shapely.Polygon(rooms.grid.outline).area
    assert dict(zip(graph.rooms.brush, graph.rooms.volume, strict=True)) == pytest.approx(
        dict(zip(rooms.id, rooms.area * cell_volume, strict=True))
    )
    assert (len(graph.rooms), len(graph.portals), graph.diagnostics) == (len(rooms.id), 0, ())


@pytest.mark.parametrize(("shape", "most"), [(Shape.SQUARE, 1), (Shape.HEX, 400)])
def test_a_large_room_has_few_parts(shape, most):
    assert len(footprints(find_rooms(Grid((100, 100), shape=shape), np.zeros((100, 100), np.uint8))).values) <= most


def doorways_of(*rows):
    """``#`` is solid, ``2`` a marked door tile, and ``3`` a wall tile that can be walked through."""
    tiles = drawn(*rows)
    grid = Grid(tiles.shape[::-1])
    rooms = find_rooms(grid, classify(grid, [tiles], (range(1, 4),), True))
    found = find_doorways(rooms, marked=tiles == 3, walkable=tiles == 4)
    return [(room.cells, outdoors) for room, outdoors in zip(found.patches.all(), found.outdoors, strict=True)]


def test_doorways_are_marked_or_set_into_a_wall():
    assert doorways_of("#######", "2.#.#.#", "#.3.#.#", "#.3.#2#", "##### #") == [
        ([(0, 1)], True),
        ([(2, 2), (2, 3)], False),
        ([(5, 3)], True),
    ]


def test_other_wall_tiles_stay_walls():
    assert doorways_of("...", ".3.", "...") == []
    assert doorways_of("." * 18, "#" + "3" * 17, "." * 18) == []
    assert doorways_of("###.", "#2#.", "###.") == []
