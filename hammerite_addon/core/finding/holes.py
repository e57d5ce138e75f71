"""Holes in planes: the connected air on a plane, where walls close round it within a short reach."""

import numpy as np

from ..arrays.indexing import Array, best_of_groups, components, flags, group_rows, sum_by
from ..arrays.keys import packed_keys, unpacked_pairs
from ..arrays.table import Ragged, Table, take
from ..geometry import polygons as poly
from ..geometry.boxes import bounds, grown
from ..geometry.polygons import Polygons
from ..geometry.tolerances import TOUCH
from .directions import SKEW
from .space import UNCUT, Space, crossings, sections
from .splitting import ASIDE, Cuts

_UPRIGHT = 0.5
_LENGTHWISE = 2.0
"""A hole may be this many times as tall, or a hatch as long, as the widest."""


class Holes(Table):
    plane: Array
    area: Array
    center: Array
    size: Array
    """(holes, 2): along the plane's tangents, so its width and height if it is upright."""
    box: Array
    eye: Array
    """A point well inside it, which its centre may not be."""
    eye_cell: Array
    cells: Ragged[Array]

    @property
    def upright(self) -> Array:
        return np.abs(self.plane[:, 2]) < _UPRIGHT

    @property
    def width(self) -> Array:
        return np.where(self.upright, self.size[:, 0], self.size.min(axis=1))

    def cuts(self) -> Cuts:
        """Each is tagged with its hole's row."""
        hole = self.cells.owners
        return Cuts(self.cells.values, self.plane[hole], grown(self.box, TOUCH)[hole], hole)


def holes_at(space: Space, points: Array, normals: Array, widest: float) -> tuple[Holes, Array]:
    """The holes round seed points, in the planes through them. Also return each seed's hole, or -1."""
    cells = space.cells_at(points)
    seeds = np.flatnonzero(cells >= 0)
    planes = poly.planes_through(points[seeds], normals[seeds])
    plane, first = group_rows(*np.round(planes / (1e-4, 1e-4, 1e-4, TOUCH)).T)
    planes = planes[first]
    planes[:, 3] += ASIDE * np.sign(planes[:, :3] @ SKEW)
    starts, once, start = np.unique(packed_keys(plane, cells[seeds]), return_index=True, return_inverse=True)
    keys, flood, closed = _flood(space, planes, starts, points[seeds[once]], widest)

    order = np.flatnonzero(closed[flood])
    order = order[flood[order].argsort(kind="stable")]
    plane, cell = unpacked_pairs(keys[order])
    pieces = sections(space.cells[cell], planes[plane])
    real = pieces.counts >= 3
    pieces, plane, cell = pieces[real], plane[real], cell[real]
    floods, counts = np.unique(flood[order[real]], return_counts=True)
    hole_of = np.full(len(closed), -1)
    hole_of[floods] = np.arange(len(floods))
    found = np.full(len(points), -1)
    found[seeds] = hole_of[flood[keys.searchsorted(starts)]][start]
    return _measured(pieces, Ragged(cell, counts), planes[plane]), found


def _flood(space: Space, planes: Array, starts: Array, origins: Array, widest: float) -> tuple[Array, Array, Array]:
    """Spread from each start, a plane and a cell as one key, through the links that the plane crosses.

    Return the sorted keys that were reached, the flood of each, and whether each flood ended within reach.
    """
    keys, owners = starts, np.arange(len(starts))
    front, owner, open_ended = starts, owners, np.zeros(len(starts), bool)
    met = [np.empty((2, 0), np.intp)]
    axes = np.stack(poly.tangents(planes[:, :3]), axis=1)
    reach = widest * np.where(np.abs(planes[:, 2:3]) < _UPRIGHT, (1, _LENGTHWISE), _LENGTHWISE)
    sides = space.sides.where((~space.is_wall & (space.faces.tag == UNCUT))[space.sides.values // 2])
    while len(front):
        plane, cell = unpacked_pairs(front)
        row, side = sides.expand(cell)
        side = sides.values[side]
        crossing, points = crossings(space.faces.polygon[side // 2], take(planes, plane[row]))
        side, plane, owner = side[crossing], plane[row[crossing]], owner[row[crossing]]
        offsets = np.einsum("nax,nx->na", take(axes, plane), points - take(origins, owner))
        open_ended[owner[(np.abs(offsets) > take(reach, plane)).any(axis=1)]] = True

        reached = packed_keys(plane, space.faces.cells.ravel()[side ^ 1])
        going = ~open_ended[owner]
        reached, owner = reached[going], owner[going]
        fresh = np.flatnonzero(keys.take(keys.searchsorted(reached), mode="clip") != reached)
        front, once = np.unique(reached[fresh], return_index=True)
        places = keys.searchsorted(front)
        keys, owners = np.insert(keys, places, front), np.insert(owners, places, owner[fresh[once]])
        met.append(np.stack([owner, owners[keys.searchsorted(reached)]]))
        owner = owner[fresh[once]]
    flood = components(len(starts), *np.hstack(met))
    return keys, flood[owners], ~flags(flood[open_ended], len(starts))


def _measured(pieces: Polygons, cells: Ragged[Array], planes: Array) -> Holes:
    hole, areas, centroids = cells.owners, poly.areas(pieces), poly.centroids(pieces)
    area = sum_by(hole, areas, len(cells)) + 1e-12
    center = sum_by(hole, centroids * areas[:, None], len(cells)) / area[:, None]
    points, planes = poly.points_by_row(pieces, cells), planes[cells.starts]
    along = [poly.dot(points.values, axis[points.owners]) for axis in poly.tangents(planes[:, :3])]
    size = np.column_stack([poly.highest(each, points) - poly.lowest(each, points) for each in along])
    best = best_of_groups(hole, areas / (poly.norm(centroids - center[hole]) ** 2 + 0.01 * area[hole]))
    return Holes(planes, area, center, size, bounds(points), centroids[best], cells.values[best], cells)
