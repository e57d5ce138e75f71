"""What each opening offers to something that would pass through it."""

import numpy as np

from ..arrays.indexing import Array, sum_by
from ..arrays.table import Ragged, Table, join, take
from ..geometry import polygons as poly
from ..geometry.boxes import bounds
from ..geometry.clear import largest_rectangle
from ..geometry.polygons import Polygons
from ..geometry.tolerances import TOUCH
from .frames import EDGE_ON, Frames, kept_walls, seals
from .graph import Graph
from .outlines import rims
from .rays import DOWN, first_hits, shown_walls

_BESIDE = 0.02
"""How far from an opening the floor on each side is looked for."""


class Clearances(Table):
    """The clear part of an opening is the largest upright rectangle that passes straight through it."""

    width: Array
    """In a floor, the shorter side."""
    height: Array
    center: Array
    """Of the clear part."""
    sills: Array
    """(openings, 2): how far the clear part is above the floor at the back and at the front."""


def clearances(graph: Graph, frames: Frames) -> Clearances:
    """One row for each frame."""
    clear = clear_parts(graph, frames)
    size = clear[:, 2:] - clear[:, :2]
    center = frames.center + np.einsum("ij,ijk->ik", (clear[:, :2] + clear[:, 2:]) / 2, frames.axes[:, :2])
    foot = center - frames.axes[:, 1] * np.where(frames.in_floor, 0, size[:, 1] / 2)[:, None]
    size[frames.in_floor] = np.sort(size[frames.in_floor], axis=1)
    return Clearances(size[:, 0], size[:, 1], center, _sills(graph, frames, foot))


def clear_parts(graph: Graph, frames: Frames) -> Array:
    """``(left, bottom, right, top)`` along each frame's axes, from its centre."""
    # From far in front or behind, whichever side has a room.
    outside = frames.center + frames.axes[:, 2] * np.where(frames.rooms[:, 1:] < 0, -1, 1) * frames.size.max(initial=0)
    holes = _flattened(seals(graph, frames, outside)[0], frames)
    obstacles = _flattened(_in_the_way(graph, frames), frames)
    clear = bounds(poly.points_by_row(holes.values, holes))[:, [0, 1, 3, 4]]
    size, areas = clear[:, 2:] - clear[:, :2], sum_by(holes.owners, poly.areas(holes.values), len(holes))
    shaped = np.flatnonzero((size.prod(axis=1) - areas > TOUCH * size.min(axis=1) / 4) | (obstacles.counts > 0))
    if not len(shaped):
        return clear
    pieces = holes[shaped]
    loops = Ragged.grouped(*rims(pieces.values, pieces.owners), len(shaped))
    # Where many faces meet within the tolerance, as on a rough wall, the carve may leave a hairline between apertures.
    loops = loops.where((poly.area_vectors(loops.values)[:, 2] > 0) | (poly.widths(loops.values) > 2 * TOUCH))
    known: dict[bytes, Array] = {}  # levels repeat their arches

    def largest(rings: Polygons) -> Array:
        points = rings.values[:, :2].round(5) + 0.0
        key = points.tobytes() + rings.counts.tobytes()
        if key not in known:
            known[key] = largest_rectangle(points, points[poly.successors(rings)])
        return known[key]

    for index, row in enumerate(shaped.tolist()):
        found = largest(join([loops.row(index), obstacles.row(row)]))
        # Nothing passes straight through a passage that bends, so it is judged by its mouth.
        clear[row] = found if (found[2:] - found[:2]).min() > TOUCH else largest(loops.row(index))
    return clear


def _flattened(pieces: Ragged[Polygons], frames: Frames) -> Ragged[Polygons]:
    """Each frame's pieces as they are seen through it: right and up from its centre, and no depth."""
    owner = pieces.owners[pieces.values.owners]
    points = np.einsum("nij,nj->ni", take(frames.axes, owner), pieces.values.values - take(frames.center, owner))
    return Ragged(Ragged(points * (1, 1, 0), pieces.values.counts), pieces.counts)


def _in_the_way(graph: Graph, frames: Frames) -> Ragged[Polygons]:
    """The walls of each passage that are seen through it, clockwise about the way through."""
    walls = kept_walls(graph, frames.opening)
    facing = poly.dot(walls.values.plane[:, :3], take(frames.axes[:, 2], walls.owners))
    return Ragged(poly.reverse(walls.values.polygon, facing > 0), walls.counts).where(np.abs(facing) > EDGE_ON)


def _sills(graph: Graph, frames: Frames, foot: Array) -> Array:
    """Here each opening has two sides, numbered ``2 * opening`` and the next."""
    outward = (frames.axes[:, 2, None] * np.array([-1, 1])[:, None]).reshape(-1, 3)
    points = (
        foot.repeat(2, axis=0) + outward * (_BESIDE + frames.size[:, 2:].repeat(2, axis=0) / 2) - DOWN * _BESIDE / 2
    )
    walls = shown_walls(graph)
    drops = first_hits(walls.polygon, walls.plane, points, DOWN)[1]
    in_floor = frames.in_floor.repeat(2)
    # Whoever is above a hole stands at its rim, and one below must climb to there.
    rim = foot[:, 2] + np.abs(frames.axes[:, 2, 2]) * frames.size[:, 2] / 2
    sills = np.where(frames.in_floor, rim, foot[:, 2]).repeat(2) - (points[:, 2] - drops)
    sills[np.isinf(drops) | (in_floor & (outward[:, 2] > 0))] = 0
    return np.where(sills > TOUCH, sills, 0).reshape(-1, 2)
