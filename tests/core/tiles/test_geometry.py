import numpy as np
import pytest
import shapely

from hammerite_addon.core.tiles import strokes
from hammerite_addon.core.tiles.colliders import covered_cells
from hammerite_addon.core.tiles.grid import Grid, Shape
from hammerite_addon.core.tiles.rooms import find_rooms
from support.tiles import LAYOUTS, drawn, flood_fill, touching


@pytest.fixture(params=LAYOUTS, ids=str)
def grid(request):
    shape, columns, even = request.param
    return Grid((12, 11), (-5, -4), Shape(shape), columns, even, (1.5, 0.75), 0.4)


def all_cells(grid):
    return grid.cells_where(grid.full(True, bool))


def test_cells_tile_the_plane_and_hold_their_points(grid):
    polygons = shapely.polygons(grid.corners(all_cells(grid)).round(9))
    union = shapely.union_all(polygons)
    assert (union.geom_type, len(union.interiors), polygons[0].exterior.is_ccw) == ("Polygon", 0, True)
    assert union.area == pytest.approx(shapely.area(polygons).sum())
    points = np.random.default_rng(1).uniform(-9, 9, (500, 2))
    assert shapely.contains_xy(shapely.polygons(grid.corners(grid.cells_at(points))), *points.T).all()


def test_neighbours_share_a_side(grid):
    around, cells = touching(grid), all_cells(grid)
    assert [set(map(tuple, row)) for row in grid.neighbours(cells).tolist()] == [around[tuple(cell)] for cell in cells]


def test_colliders_cover_the_middles_under_them(grid):
    middles = grid.centers(all_cells(grid))
    for triangles in np.random.default_rng(2).uniform(-12, 12, (30, 2, 3, 2)):
        gaps = shapely.distance(shapely.union_all(shapely.polygons(triangles)), shapely.points(middles))
        covered = covered_cells(grid, triangles).ravel()
        assert (gaps[covered] < 1e-3).all()
        assert (gaps[~covered] > 0).all()


def test_odd_colliders(grid):
    assert covered_cells(grid, np.array([[(-1e20, -1e20), (1e20, -1e20), (0, 1e20)]])).all()
    assert not covered_cells(grid, np.array([[(0, 0), (1, 1), (2, 2)], [(0, 0), (np.nan, 0), (1, 1)]])).any()
    assert not covered_cells(grid, np.empty((0, 3, 2))).any()
    middle = grid.centers(np.array([2, 3]))
    speck = covered_cells(grid, middle + np.array([[(-0.01, 0), (0.01, 0), (0, 0.01)]]))
    assert grid.cells_where(speck).tolist() == [[2, 3]]


def walled(grid, *cells):
    kinds = grid.full(0, np.uint8)
    kinds[grid.index(np.concatenate(cells))] = 1
    return find_rooms(grid, kinds)


def test_lines_and_rectangles_seal_rooms(grid):
    corners = [(-4, -3), (5, -1), (-1, 5)]
    triangle = walled(grid, *[strokes.line(grid, corners[side - 1], corners[side]) for side in range(3)])
    assert not triangle.room(triangle.ids_at(np.array([(0, 0)]))[0]).open
    assert triangle.ids_at(np.array(corners)).tolist() == [0, 0, 0]
    box = walled(grid, strokes.rectangle(grid, (3, 3), (-2, -2)))
    assert box.room(box.ids_at(np.array([(0, 0)]))[0]).open is False


def test_strokes_stop_at_the_edge():
    grid = Grid((3, 3))
    assert strokes.line(grid, (-5, 1), (9, 1)).tolist() == [[0, 1], [1, 1], [2, 1]]
    assert strokes.rectangle(grid, (1, 1), (99, 99)).tolist() == [[1, 1], [2, 1], [1, 2]]
    assert len(strokes.rectangle(grid, (-9, -9), (9, 9), filled=True)) == 9
    assert len(strokes.flood(grid, drawn("...", "...", "..."), (3, 0))) == 0


def test_a_fill_covers_one_patch(grid):
    tiles = np.random.default_rng(3).integers(0, 2, grid.size[::-1]).astype(np.uint32)
    for patch, _ in flood_fill(grid, tiles, touching(grid)):
        assert set(map(tuple, strokes.flood(grid, tiles, min(patch)).tolist())) == patch
