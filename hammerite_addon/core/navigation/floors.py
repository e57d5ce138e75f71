"""The surfaces that an agent could put its foot on, before asking whether its body has room."""

import numpy as np

from ..arrays.indexing import Array, group_rows, owners_of, ranges, run_heads, sum_by
from ..arrays.table import Ragged, Table, join, take
from ..geometry import polygons as poly
from ..geometry.boxes import bounds
from ..geometry.polygons import Polygons
from ..geometry.tolerances import TOUCH
from ..level.rays import DOWN, first_hits
from .agent import CROWD, LEVEL_ENOUGH, Agent

_SHEER = 0.1
"""A surface whose normal is less upright than this is a wall, however low it is."""


class Floors(Table):
    polygon: Polygons
    """Convex, and anticlockwise from above."""
    plane: Array
    """Facing down, as a wall faces out of the air."""

    @property
    def fences(self) -> Ragged[Array]:
        """Upright planes round each."""
        return poly.edge_planes(self.polygon, np.tile(-DOWN, (len(self), 1)))

    def under(self, points: Array) -> tuple[Array, Array]:
        """The first floor below each point, or -1, and how far down it is."""
        if not len(points):
            return np.empty(0, np.intp), np.empty(0)
        return first_hits(poly.reverse(self.polygon), self.plane, points, DOWN)


def onto(planes: Array, spots: Array) -> Array:
    """The point of each plane that is above or below its own (x, y)."""
    return np.column_stack([spots, (planes[:, 3] - poly.dot(planes[:, :2], spots)) / planes[:, 2]])


def find_floors(walls: Polygons, planes: Array, agent: Agent) -> tuple[Floors, Array]:
    """The walls that are level enough, and steeper ones that are part of something no higher than a step.

    Also return which are tiles that stand for many fine surfaces.
    """
    upward = -planes[:, 2] > _SHEER
    surfaces = Floors(poly.reverse(walls[upward]), take(planes, upward))
    boxes = bounds(surfaces.polygon)
    # On a slope, larger tiles could be more than a step apart.
    grain = max(min(agent.grain, agent.stride / 2), TOUCH)
    fine = _fine(boxes, grain)
    tiles, downhill, rough = _tiles(surfaces[fine], boxes[fine], grain, agent.stride)
    whole = surfaces[~fine]
    floors = join([whole, tiles])
    downhill, steep = join([-whole.plane[:, :3], downhill]), join([-whole.plane[:, 2] <= LEVEL_ENOUGH, rough])
    kept, tried = ~steep, np.flatnonzero(steep)
    kept[tried] = _low(surfaces, poly.centroids(floors.polygon[tried]), take(downhill, tried), agent.stride)
    return floors[kept], (np.arange(len(floors)) >= len(whole))[kept]


def _low(surfaces: Floors, points: Array, downhill: Array, step: float) -> Array:
    """Whether the ground about each point changes by no more than a step, in a step's length down the slope.

    A slope of over 45° that goes on fails this. A bevel, a cobble or a low ridge passes.
    """
    aside = poly.unit(downhill * (1, 1, 0)) * (step / 2 + TOUCH)
    above = points - DOWN * (step + TOUCH)
    falls = surfaces.under(join([above - aside, above + aside]))[1].reshape(2, -1)
    falls = np.vstack([falls, np.full(len(points), step + TOUCH)])
    return falls.max(axis=0) <= falls.min(axis=0) + step + TOUCH


def _fine(boxes: Array, grain: float) -> Array:
    """Which of these surfaces are small, and among many that are."""
    small = (boxes[:, 3:] - boxes[:, :3]).max(axis=1) < grain
    cell = group_rows(*np.floor((boxes[:, :3] + boxes[:, 3:]) / 2 / grain).T)[0]
    return small & (np.bincount(cell, small)[cell] >= CROWD)


def _tiles(fine: Floors, boxes: Array, grain: float, step: float) -> tuple[Floors, Array, Array]:
    """One tile for each layer of fine surfaces in each square of a grid, so that their number follows the area.

    Also return the mean normal of each, and whether what it stands for is too steep to be sure of.
    """
    first = np.floor(boxes[:, :2] / grain + 1e-6).astype(np.int64)
    spans = np.maximum(np.ceil(boxes[:, 3:5] / grain - 1e-6).astype(np.int64) - first, 1)
    counts = spans.prod(axis=1)
    surface = owners_of(counts)
    squares = first[surface] + np.column_stack(np.divmod(ranges(np.zeros_like(counts), counts), spans[surface, 1]))
    middles = poly.middles(fine.polygon)
    order = np.lexsort((middles[surface, 2], *squares.T))
    surface, squares = surface[order], squares[order]
    heads = run_heads(squares[:, 0]) | run_heads(squares[:, 1])
    heads[1:] |= np.diff(middles[surface, 2]) > step
    starts, tile = np.flatnonzero(heads), heads.cumsum() - 1

    low, high = np.minimum.reduceat(boxes[surface, :3], starts), np.maximum.reduceat(boxes[surface, 3:], starts)
    areas = take(poly.area_vectors(fine.polygon), surface)
    normals = poly.unit(sum_by(tile, areas, len(starts)))
    weights = np.abs(areas[:, 2:]) + 1e-12
    centers = sum_by(tile, take(middles, surface) * weights, len(starts)) / sum_by(tile, weights, len(starts))
    rough = (normals[:, 2] <= LEVEL_ENOUGH) | (high[:, 2] - low[:, 2] > step)
    planes = poly.planes_through(centers, np.where(rough[:, None], DOWN, -normals))

    low, high = np.maximum(low[:, :2], squares[starts] * grain), np.minimum(high[:, :2], (squares[starts] + 1) * grain)
    corners = np.hstack([low, high])[:, [0, 1, 2, 1, 2, 3, 0, 3]].reshape(-1, 2)
    tiles = Floors(Ragged(onto(planes.repeat(4, axis=0), corners), np.full(len(starts), 4)), planes)
    wide = (high - low).min(axis=1) > TOUCH
    return tiles[wide], normals[wide], rough[wide]
