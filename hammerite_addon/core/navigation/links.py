"""What each aperture offers to something that would pass through it."""

from dataclasses import dataclass

import numpy as np

from ..arrays.indexing import Array, flags
from ..arrays.table import Ragged, Table, join, take
from ..geometry import polygons as poly
from ..geometry.boxes import bounds
from ..geometry.polygons import Polygons
from ..geometry.rectangles import Rectangles
from ..geometry.tolerances import TOUCH
from ..level.graph import Graph
from ..level.outlines import outlines
from ..level.rays import DOWN, first_hits, shown_walls
from ..level.tables import Portals, WallState
from .agent import LEVEL_ENOUGH
from .clear import largest_rectangle

_EDGE_ON = 0.01
_BESIDE = 0.02
"""How far from an opening the floor on each side is looked for."""


@dataclass(frozen=True, eq=False)
class LinkData(Table):
    """One row for each portal, all zeros for an overlap.

    The clear part of an aperture is the largest upright rectangle in it; in a passage, that passes straight through.
    """

    width: Array
    """In a floor, the shorter side."""
    height: Array
    center: Array
    """Of the clear part."""
    sills: Array
    """(portals, 2): how far the clear part is above the floor in each of its rooms, or beyond one that is a passage."""
    sill: Array
    """The greater of the two."""
    in_floor: Array
    """Whether it lies within 45° of level. Otherwise it is in a wall."""


def link_data(graph: Graph) -> LinkData:
    count, rows = len(graph.portals), np.flatnonzero(graph.portals.aperture)
    size, center, sills = np.zeros((count, 2)), np.zeros((count, 3)), np.zeros((count, 2))
    in_floor = np.abs(graph.portals.normal[:, 2]) > LEVEL_ENOUGH
    if len(rows):
        portals = graph.portals[rows]
        axes = _axes(portals, in_floor[rows])
        clear = _clear_parts(portals, axes, _in_the_way(graph, rows))
        size[rows] = clear[:, 2:] - clear[:, :2]
        center[rows] = portals.center + np.einsum("ij,ijk->ik", (clear[:, :2] + clear[:, 2:]) / 2, axes)
        foot = center[rows] - axes[:, 1] * np.where(in_floor[rows], 0, size[rows, 1] / 2)[:, None]
        sills[rows] = _sills(graph, rows, foot, in_floor[rows])
        size[in_floor] = np.sort(size[in_floor], axis=1)
    return LinkData(size[:, 0], size[:, 1], center, sills, sills.max(axis=1), in_floor)


def _axes(portals: Portals, in_floor: Array) -> Array:
    """(portals, 2, 3): across and up. In a floor they follow the opening's own sides."""
    across = poly.tangents(portals.normal)[0]
    if in_floor.any():
        loops = outlines(portals[in_floor])
        traced = np.flatnonzero(in_floor)[loops.counts > 0]
        outer = loops.values[loops.starts[loops.counts > 0]]
        across[traced] = Rectangles.around(outer, poly.edge_vectors(outer), portals.normal[traced]).along.T
    return np.stack([across, poly.cross(portals.normal, across)], axis=1)


def _in_the_way(graph: Graph, rows: Array) -> Ragged[Polygons]:
    """For each listed aperture, the walls of its passages that are seen through it, clockwise about its normal."""
    listed, side = np.nonzero(graph.room_brushes.passage[graph.portal_rooms[rows]])
    pair, wall = graph.rooms.walls.expand(graph.portal_rooms[rows[listed], side])
    walls, listed = graph.rooms.walls.values, listed[pair]
    facing = poly.dot(take(walls.plane, wall)[:, :3], take(graph.portals.normal, rows[listed]))
    seen = (np.abs(facing) > _EDGE_ON) & (walls.state[wall] <= WallState.COVERED)
    return Ragged.grouped(poly.reverse(walls.polygon[wall[seen]], facing[seen] > 0), listed[seen], len(rows))


def _clear_parts(portals: Portals, axes: Array, obstacles: Ragged[Polygons]) -> Array:
    """``(left, bottom, right, top)`` along the axes, from each portal's centre."""
    corners = poly.points_by_row(portals.links.values.polygon, portals.links)
    offsets = corners.values - take(portals.center, corners.owners)
    clear = bounds(Ragged(np.einsum("ik,ijk->ij", offsets, take(axes, corners.owners)), corners.counts))
    size = clear[:, 2:] - clear[:, :2]
    shaped = np.flatnonzero((size.prod(axis=1) - portals.area > TOUCH * size.min(axis=1) / 4) | (obstacles.counts > 0))
    if not len(shaped):
        return clear
    loops = outlines(portals[shaped])
    known: dict[bytes, Array] = {}  # levels repeat their arches

    def largest(rings: Polygons, row: int) -> Array:
        points = ((rings.values - portals.center[row]) @ axes[row].T).round(5) + 0.0
        key = points.tobytes() + rings.counts.tobytes()
        if key not in known:
            known[key] = largest_rectangle(points, points[poly.successors(rings)])
        return known[key]

    for index, row in enumerate(shaped.tolist()):
        found = largest(join([loops.row(index), obstacles.row(row)]), row)
        # Nothing passes straight through a passage that bends, so each end is judged alone.
        clear[row] = found if (found[2:] - found[:2]).min() > TOUCH else largest(loops.row(index), row)
    return clear


def _sills(graph: Graph, rows: Array, foot: Array, in_floor: Array) -> Array:
    """Here each aperture has two sides, numbered ``2 * aperture`` and the next."""
    outward = (graph.portals.normal[rows, None] * np.array([-1, 1])[:, None]).reshape(-1, 3)
    points = foot.repeat(2, axis=0) + _BESIDE * (outward - DOWN / 2)
    walls = shown_walls(graph)
    floors = points[:, 2] - first_hits(walls.polygon, walls.plane, points, DOWN)[1]
    # Whoever is above a hole stands at its rim.
    floors[np.isinf(floors) | (in_floor.repeat(2) & (outward[:, 2] > 0))] = np.inf
    rooms = graph.portal_rooms[rows].ravel()
    through = graph.room_brushes.passage & (np.bincount(rooms, minlength=len(graph.rooms)) == 2)
    through &= ~flags(graph.portal_rooms[~graph.portals.aperture].ravel(), len(through))
    inner = np.flatnonzero(through[rooms])
    pairs = inner[rooms[inner].argsort(kind="stable")].reshape(-1, 2)
    floors[pairs] = floors[pairs[:, ::-1] ^ 1]
    sills = foot[:, 2:] - floors.reshape(-1, 2)
    return np.where(sills > TOUCH, sills, 0)
