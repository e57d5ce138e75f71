"""Parting the air under open sky from the air under roofs.

The air is cut into columns, and those along curtains that hang from the edges of roofs. Each piece then goes whole
to one side or the other, so that the two meet on few, flat faces.
"""

from enum import IntEnum

import numpy as np

from ..arrays.indexing import Array, best_of_groups, flags, group_rows, owners_of, ranges, ranks_in_groups, sum_by
from ..arrays.table import join, take
from ..geometry import polygons as poly
from ..geometry import polyhedra
from ..geometry.boxes import aabb_overlaps, bounds, grown, point_boxes
from ..geometry.tolerances import TOUCH
from ..steps import Steps
from .looks import Origin, origin_of
from .min_cut import min_cut
from .sky import UP, mean_sky_shares, sky_walls
from .space import CellFaces, Space
from .splitting import ASIDE, Cuts, cut

_SHELTER = 0.09
"""Roofed air that sees more of the sky than this is neither indoors nor outdoors."""
_POINTS_IN_A_PIECE, _POINTS_IN_A_ROOM = 6, 24
_CURTAIN = -3
"""The tag of the links that these cuts make."""
_COLUMN, _FIRST_COLUMN = 8.0, 0.3719
_MOST_COLUMNS = 500
"""Under a vast roof, columns are wider, so that there are about this many."""
_CURTAINS_IN_A_COLUMN = 8
_OVERHEAD = 0.3
"""The least upward part of a ceiling's normal."""
_SHALLOWEST_ROOF = 1.5
_HEADROOM = 0.4
_PAST_THE_EDGE = 0.04
_SHORTEST_EDGE, _SHORTEST_CURTAIN = 0.1, 0.8
_INSET = 5 * TOUCH + ASIDE
_LEAST_DEPTH = 0.75
"""A shelter has this much volume for each square metre that is open to the outdoors. Eaves and ledges have less."""
_SLANT = 0.3
"""Under a high roof it needs this share of the height instead, as weather comes in at a slant."""
_HIGHEST_ROOF = 20.0
_SHELTER_DEPTH = 2.0
"""A shelter is parted from the indoors if it has this much volume for each square metre of their border."""


class _Cover(IntEnum):
    NONE = 0
    SHELTER = 1
    ROOF = 2


def part_at_roofs(
    space: Space, rooms: Array, sky_looks: Array, chosen: Array, smallest: float
) -> Steps[tuple[Space, Array, Array]]:
    """Divide those of the chosen rooms that have sky. Return the space, and each cell's room and former cell."""
    sky, faces = sky_walls(space, sky_looks), space.faces
    rooms = _with_shafts(space, rooms, sky, chosen)
    open_air = chosen[rooms] & (space.wall_areas(rooms, sky) > 0)[rooms]
    overhead = space.is_wall & ~sky & open_air[faces.cells[:, 0]] & (faces.plane[:, 2] > _OVERHEAD)
    ceilings = faces[overhead & (space.areas > _SHORTEST_EDGE**2)]
    drop, floors, _ = space.cast(
        ceilings.cells[:, 0], poly.middles(ceilings.polygon), -UP.repeat(len(ceilings), 0), np.inf
    )
    ceilings = ceilings[(drop > 2 * _HEADROOM) & ~_is_beneath(ceilings.tag, faces.tag[floors])]
    if not len(ceilings):
        return space, rooms, np.arange(len(space))
    space, parents = yield from cut(space, _cuts(space, ceilings, rooms, sky))
    rooms, open_air, ends = rooms[parents], open_air[parents], space.faces.cells
    sky, within = sky_walls(space, sky_looks), rooms[ends[:, 0]] == rooms[ends[:, 1]]
    piece = space.parts(within & (space.faces.tag != _CURTAIN))
    lit = ((space.wall_areas(piece, sky) > 0) | _mostly_unroofed(space, piece, open_air, sky))[piece] & open_air
    yield 1.0
    shaded = flags(piece[open_air & ~lit], piece.max() + 1)
    shares = mean_sky_shares(space, sky, piece, shaded, _POINTS_IN_A_PIECE)
    cover = _covers(space, piece, open_air, within, lit, sky, shares)[piece]

    def patches() -> tuple[Array, Array]:
        """Each cell's patch of one cover, and whether that patch is too small or shallow to be a room."""
        alike = cover[ends[:, 0]] == cover[ends[:, 1]]
        patch, rim = space.parts(within & alike), np.flatnonzero(within & ~alike & ~space.is_wall)
        volumes = sum_by(patch, space.volumes, 0)
        open_area = sum_by(patch[ends[rim]].ravel(), space.areas[rim].repeat(2), len(volumes))
        return patch, open_air & (volumes < np.maximum(smallest, _LEAST_DEPTH * open_area))[patch]

    patch = patches()[0]
    cover[lit & (space.wall_areas(patch, sky) == 0)[patch]] = _Cover.SHELTER
    # A slight patch of shelter joins the roofed air beside it, if any. What is still slight then is outdoors.
    cover[patches()[1] & (cover == _Cover.ROOF)] = _Cover.SHELTER
    cover[patches()[1] & (cover == _Cover.SHELTER)] = _Cover.ROOF
    cover[patches()[1]] = _Cover.NONE
    return space, patches()[0], parents


def _covers(space: Space, piece: Array, open_air: Array, within: Array, lit: Array, sky: Array, shares: Array) -> Array:
    """For each piece. Borders are kept short, so a slit in a roof or a high, narrow bridge parts nothing."""
    volumes, main = sum_by(piece, space.volumes * open_air, 0), best_of_groups(piece, space.volumes)
    rows, heights = main[open_air[main] & ~lit[main]], np.zeros(len(main))
    for way in (UP, -UP):
        heights[piece[rows]] += space.cast(rows, space.middles[rows], way.repeat(len(rows), axis=0), _HIGHEST_ROOF)[0]
    links = np.flatnonzero(within & ~space.is_wall & (space.faces.tag == _CURTAIN))
    ends, areas = piece[space.faces.cells[links]], space.areas[links]
    depths = np.maximum(_LEAST_DEPTH, _SLANT * heights) * np.where(shares > _SHELTER, 1, 0.5)
    gains = np.where(space.wall_areas(piece, sky) > 0, -1e9, volumes * np.where(lit[main], -1, 1 / depths))
    covered = min_cut(gains, ends, areas)
    airy = np.where(lit[main], 1, (shares / _SHELTER - 1).clip(-1, 1))
    sheltered = min_cut(volumes * airy / _SHELTER_DEPTH, ends, areas * covered[ends].all(axis=1))
    return np.select([~covered, sheltered], [_Cover.NONE, _Cover.SHELTER], _Cover.ROOF)


def _with_shafts(space: Space, rooms: Array, sky: Array, chosen: Array) -> Array:
    """Each cell's room, once each small yard has joined the open air, from which its narrow top had parted it."""
    skyless = chosen & (space.wall_areas(rooms, sky) == 0)
    ends = rooms[space.faces.cells[space.is_open & (np.abs(space.faces.plane[:, 2]) > _OVERHEAD)]]
    ends = np.vstack([ends, ends[:, ::-1]])
    ends = ends[skyless[ends[:, 0]] & ~skyless[ends[:, 1]]]
    if not len(ends):
        return rooms
    unroofed = _mostly_unroofed(space, rooms, flags(ends[:, 0], len(chosen))[rooms], sky)
    host = np.arange(len(chosen))
    host[ends[unroofed[ends[:, 0]], 0]] = ends[unroofed[ends[:, 0]], 1]
    return host[rooms]


def roof_exposures(space: Space, rooms: Array, sky_looks: Array) -> Array:
    """For each room, how exposed it is to the weather if it is a shelter: roofed, but with open air where it ends."""
    sky, count = sky_walls(space, sky_looks), rooms.max() + 1
    ends = rooms[space.faces.cells[~space.is_wall & (space.faces.tag == _CURTAIN)]]
    chosen = flags(ends[ends[:, 0] != ends[:, 1]], count + 1) & ~flags(rooms[space.faces.cells[sky, 0]], count + 1)
    seen = mean_sky_shares(space, sky, rooms, chosen[:-1], _POINTS_IN_A_ROOM)
    return np.where(seen > _SHELTER, (2 * seen).clip(max=0.8).round(1), 0)


def _walls_met(space: Space, cells: Array, points: Array, sign: int) -> Array:
    return space.cast(cells, points, sign * UP.repeat(len(cells), axis=0), np.inf)[1]


def _is_beneath(ceilings: Array, floors: Array) -> Array:
    """Whether air between these looks is under the level, or between the backs of its parts, and so has no roof."""
    return (origin_of(floors) == Origin.BOUND) | (
        (origin_of(ceilings) == Origin.BACK) & (origin_of(floors) == Origin.BACK)
    )


def _mostly_unroofed(space: Space, piece: Array, open_air: Array, sky: Array) -> Array:
    """For each piece."""
    volumes = space.volumes * open_air
    cells = np.flatnonzero(volumes > 0.02 * np.maximum(sum_by(piece, volumes, 0), 1e-9)[piece])
    cells = np.union1d(cells, best_of_groups(piece, volumes))
    cells = cells[open_air[cells]]
    above, below = (_walls_met(space, cells, space.middles[cells], sign) for sign in (1, -1))
    unroofed = sky[above] | _is_beneath(space.faces.tag[above], space.faces.tag[below])
    return sum_by(piece[cells], np.where(unroofed, 1, -1) * volumes[cells], piece.max() + 1) > 0


def _cuts(space: Space, ceilings: CellFaces, rooms: Array, sky: Array) -> Cuts:
    """The sides of each column that has a ceiling in it, the curtains there, and level cuts at their tops."""
    width = max(_COLUMN, np.sqrt(poly.areas(ceilings.polygon).sum() / _MOST_COLUMNS))
    ceiling, columns = _columns(bounds(ceilings.polygon), rooms[ceilings.cells[:, 0]], width)
    largest = best_of_groups(group_rows(*columns.T)[0], poly.areas(ceilings.polygon)[ceiling])
    columns, levels = columns[largest], bounds(ceilings.polygon)[ceiling[largest], 2]
    sides = polyhedra.from_boxes(_column_boxes(columns, width), 0).values.plane
    upright = np.flatnonzero(sides[:, 2] == 0)

    starts, ends, outward, room = _roof_edges(space, ceilings, rooms, sky)
    edge, crossed = _columns(
        grown(np.hstack([np.minimum(starts, ends), np.maximum(starts, ends)]), _HEADROOM), room, width
    )
    lengths, planes = poly.norm(ends - starts)[edge], poly.planes_through(starts - outward * _INSET, outward)[edge]
    # Edges that roughly line up are one curtain, on the plane of the longest.
    offsets = poly.signed_distances(_column_boxes(crossed, width)[:, :3] * (1, 1, 0), planes)
    line, first = group_rows(*crossed.T, *np.round(planes[:, :2] * 3).T, np.round(offsets * 2))
    longest, totals = best_of_groups(line, lengths), sum_by(line, lengths, len(first))
    column = group_rows(*crossed[first].T)[0]
    kept = longest[(ranks_in_groups(column, totals) < _CURTAINS_IN_A_COLUMN) & (totals >= _SHORTEST_CURTAIN)]
    tops = np.outer(np.append(np.maximum(starts, ends)[edge[kept], 2], levels) + _INSET, np.eye(4)[3]) + np.eye(4)[2]

    planes, columns = (
        join([sides[upright], planes[kept], tops]),
        join([columns[upright // 6], *[crossed[kept]] * 2, columns]),
    )
    boxes = grown(_column_boxes(columns, width), TOUCH)
    row, cell = aabb_overlaps(boxes, space.boxes, columns[:, 0], rooms)
    return Cuts(cell, planes[row], boxes[row], np.full(len(cell), _CURTAIN))


def _columns(boxes: Array, room: Array, width: float) -> tuple[Array, Array]:
    """Each column that each box reaches into: the box, and a row of its room and the column's place."""
    low, high = (np.floor((boxes[:, at : at + 2] - _FIRST_COLUMN) / width).astype(np.intp) for at in (0, 3))
    size = high - low + 1
    box, step = owners_of(size.prod(axis=1)), ranges(np.zeros(len(boxes), np.intp), size.prod(axis=1))
    return box, np.column_stack([room[box], low[box] + np.column_stack(np.divmod(step, size[box, 1]))])


def _column_boxes(columns: Array, width: float) -> Array:
    corners = np.column_stack([columns[:, 1:] * width + _FIRST_COLUMN, np.zeros(len(columns))])
    return point_boxes(corners) + np.array([0, 0, -1e6, width, width, 1e6])


def _roof_edges(space: Space, ceilings: CellFaces, rooms: Array, sky: Array) -> tuple[Array, Array, Array, Array]:
    """Where deep roofs end and the sky begins: each edge's ends, the way out from under it, and its room."""
    starts, edges = ceilings.polygon.values, poly.edge_vectors(ceilings.polygon)
    long = poly.norm(edges * (1, 1, 0)) > _SHORTEST_EDGE
    starts, edges = take(starts, long), take(edges, long)
    outward = poly.unit(edges[:, [1, 0, 2]] * (1, -1, 0))

    points = starts + edges / 2 + outward * _PAST_THE_EDGE - UP * _HEADROOM
    cells = space.cells_at(points)
    rows = np.flatnonzero(cells >= 0)
    rows = rows[sky[_walls_met(space, cells[rows], points[rows], 1)]]
    _, wall, under = space.cast(cells[rows], points[rows], -outward[rows], _SHALLOWEST_ROOF)
    rows = rows[(wall < 0) & ~sky[_walls_met(space, under, points[rows] - outward[rows] * _SHALLOWEST_ROOF, 1)]]
    return starts[rows], (starts + edges)[rows], outward[rows], rooms[cells[rows]]
