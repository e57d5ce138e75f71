"""Parting the air under open sky from the air under roofs."""

import numpy as np

from ..arrays.indexing import Array, flags, sum_by
from ..arrays.table import take
from ..geometry import polygons as poly
from ..geometry.boxes import aabb_overlaps, grown
from ..geometry.tolerances import TOUCH
from ..steps import Steps
from .space import UNCUT, Cuts, Space

_UP = poly.unit(np.array([[1.3e-4, 0.7e-4, 1.0]]))
"""Leaning a little, so that no ray runs up a seam."""
_OVERHEAD = 0.3
"""The least upward part of a ceiling's normal."""
_SHALLOWEST_ROOF = 1.5
_HEADROOM = 0.4
_PAST_THE_EDGE = 0.04
_SHORTEST_EDGE = 0.2
_LEAST_DEPTH = 0.75
"""A shelter has this much volume for each square metre that is open to the outdoors. Eaves and ledges have less."""


def part_at_roofs(
    space: Space, rooms: Array, sky_looks: Array, chosen: Array, smallest: float
) -> Steps[tuple[Space, Array, Array, Array]]:
    """Divide those of the chosen rooms that have sky.

    Return the space, and for each cell: its room, whether it was taken from a room with sky, and its former cell.
    """
    open_air = (chosen & (space.wall_areas(rooms, sky_walls(space, sky_looks)) > 0))[rooms]
    space, parents = yield from space.cut(_curtains(space, rooms, open_air, sky_looks))
    rooms, open_air, ends = rooms[parents], open_air[parents], space.faces.cells
    sky, within = sky_walls(space, sky_looks), rooms[ends[:, 0]] == rooms[ends[:, 1]]
    cells, lit = np.flatnonzero(open_air), flags(ends[sky, 0], len(space))
    lit[cells] |= _see_sky(space, cells, space.middles[cells], sky)

    def patches() -> Array:
        return space.parts(within & (lit[ends[:, 0]] == lit[ends[:, 1]]))

    patch = patches()
    lit &= (space.wall_areas(patch, sky) > 0)[patch]
    patch = patches()
    rim = np.flatnonzero(within & ~space.is_wall & (lit[ends[:, 0]] != lit[ends[:, 1]]))
    volumes = sum_by(patch, space.volumes, 0)
    open_area = sum_by(patch[ends[rim]].ravel(), space.areas[rim].repeat(2), len(volumes))
    lit |= open_air & (volumes < np.maximum(smallest, _LEAST_DEPTH * open_area))[patch]
    return space, patches(), open_air & ~lit, parents


def sky_walls(space: Space, sky_looks: Array) -> Array:
    """One flag for each face."""
    return space.is_wall & sky_looks[np.where(space.is_wall, space.faces.tag, 0)]


def _see_sky(space: Space, cells: Array, points: Array, sky: Array) -> Array:
    walls = space.cast(cells, points, _UP.repeat(len(cells), axis=0), np.inf)[1]
    return (walls >= 0) & sky[walls]


def _curtains(space: Space, rooms: Array, open_air: Array, sky_looks: Array) -> Cuts:
    """Upright cuts that hang from each edge where a deep roof ends and the sky begins."""
    faces, sky = space.faces, sky_walls(space, sky_looks)
    ceilings = faces[space.is_wall & ~sky & open_air[faces.cells[:, 0]] & (faces.plane[:, 2] > _OVERHEAD)]
    starts, edges = ceilings.polygon.values, poly.edge_vectors(ceilings.polygon)
    long = poly.norm(edges * (1, 1, 0)) > _SHORTEST_EDGE
    starts, edges = take(starts, long), take(edges, long)
    outward = poly.unit(edges[:, [1, 0, 2]] * (1, -1, 0))

    points = starts + edges / 2 + outward * _PAST_THE_EDGE - _UP * _HEADROOM
    cells = space.cells_at(points)
    rows = np.flatnonzero(cells >= 0)
    rows = rows[_see_sky(space, cells[rows], points[rows], sky)]
    _, wall, under = space.cast(cells[rows], points[rows], -outward[rows], _SHALLOWEST_ROOF)
    rows = rows[(wall < 0) & ~_see_sky(space, under, points[rows] - outward[rows] * _SHALLOWEST_ROOF, sky)]

    starts, ends = starts[rows], starts[rows] + edges[rows]
    boxes = grown(np.hstack([np.minimum(starts, ends), np.maximum(starts, ends)]), TOUCH)
    boxes[:, 2] = space.boxes[:, 2].min()
    boxes[:, 5] -= 2 * TOUCH
    curtain, cell = aabb_overlaps(boxes, space.boxes, rooms[cells[rows]], rooms)
    planes = poly.planes_through(starts, outward[rows])
    return Cuts(cell, planes[curtain], boxes[curtain], np.full(len(cell), UNCUT))
