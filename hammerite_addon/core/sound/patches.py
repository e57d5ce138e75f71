"""Weighted points for integrating over the walls and openings of spaces."""

from dataclasses import dataclass

import numpy as np

from ..arrays.indexing import Array, group_rows, owners_of, ranges, sum_by
from ..arrays.table import Table, join, take
from ..geometry import polygons as poly
from ..geometry.polygons import Polygons
from ..level.tables import WallState
from .layout import Layout

_MOST_ALONG_AN_EDGE = 64


@dataclass(frozen=True, eq=False)
class Patches(Table):
    cell: Array
    side: Array
    """The side of an opening, or -1 on a wall."""
    point: Array
    area: Array


def find_patches(layout: Layout, spacing: Array) -> Patches:
    """Patches about as big as each space's spacing, in the order of their cells. Exterior spaces get none."""
    rooms, gates, spaces = layout.graph.rooms, layout.gates, layout.spaces
    walls = rooms.walls.values
    shown = np.flatnonzero(walls.state == WallState.SHOWN)
    pieces = layout.pieces.values.repeat(2)
    halves = np.arange(len(pieces)) & 1
    polygons = join([walls.polygon[shown], gates.polygon[pieces]])
    wall_cells = walls.cell[shown] + rooms.cells.starts[rooms.walls.owners[shown]]
    cell = np.concatenate([wall_cells, gates.cells[pieces, halves]])
    side = np.concatenate([np.full(len(shown), -1), 2 * layout.pieces.owners.repeat(2) + halves])
    area = np.concatenate([poly.areas(walls.polygon[shown]), gates.area[pieces]])
    enclosed = np.flatnonzero((spaces.exposure[spaces.of_cell[cell]] < 1) & (area > 0))
    size = spacing[spaces.of_cell[cell]]
    owner, points, weights = _scatter(polygons[enclosed], size[enclosed])
    weights *= (area[enclosed] / sum_by(owner, weights, len(enclosed)))[owner]
    owner = enclosed[owner]
    # Many small faces in one place make one patch.
    origins = take(layout.probes[:, :, 0].T, cell[owner])
    patch, first = group_rows(cell[owner], side[owner], *np.floor((points - origins) / size[owner, None]).T)
    area = sum_by(patch, weights, len(first))
    return Patches(
        cell[owner[first]],
        side[owner[first]],
        sum_by(patch, points * weights[:, None], len(area)) / area[:, None],
        area,
    )


def _scatter(polygons: Polygons, spacing: Array) -> tuple[Array, Array, Array]:
    """Cover each triangle of each polygon with a fan of points from its sharpest corner: owners, points, weights."""
    triangles = poly.fan_triangles(polygons)
    owner = polygons.owners[triangles[:, 0]]
    corners = polygons.values[triangles]
    opposite = np.linalg.norm(corners[:, [1, 2, 0]] - corners[:, [2, 0, 1]], axis=2)
    rows, apex = np.arange(len(owner)), opposite.argmin(axis=1)
    tip, left, right = (corners[rows, (apex + turn) % 3] for turn in range(3))
    down, across = (
        np.ceil(size / spacing[owner]).clip(1, _MOST_ALONG_AN_EDGE).astype(np.intp)
        for size in (opposite.max(axis=1), opposite.min(axis=1))
    )
    triangle = owners_of(down * across)
    row, column = np.divmod(ranges(np.zeros_like(down), down * across), across[triangle])
    down, across = down[triangle], across[triangle]
    depth = (row + 0.5 + 1 / (12 * row + 6)) / down  # The centroid of a strip that widens.
    base = take(left - tip, triangle) + take(right - left, triangle) * ((column + 0.5) / across)[:, None]
    weights = poly.norm(poly.cross(left - tip, right - tip))[triangle] * (2 * row + 1) / (down * down * across)
    return owner[triangle], take(tip, triangle) + base * depth[:, None], weights + 1e-300
