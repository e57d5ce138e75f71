"""Where the air narrows: doorways, windows, hatches and the mouths of tunnels.

An opening is a hole in the plane of a wall, in front of which the air is much wider than the hole.
"""

import numpy as np

from ..arrays.indexing import Array, batches, best_of_groups, flags, group_rows, matches
from ..arrays.table import Ragged, Table, join, take
from ..geometry import polygons as poly
from ..geometry.boxes import aabb_overlaps, grown, point_boxes
from ..geometry.tolerances import LEVEL, PARALLEL, TOUCH
from ..steps import Steps
from .directions import plane_keys
from .holes import Holes, holes_at
from .looks import is_mesh
from .slabs import MARGIN, WIDEST_CRACK
from .space import Space

_DEPTH = 5 * TOUCH
"""How far into a solid wall a hole is measured. In a slab it is measured at the mesh's own surface."""
_SEEDS_AT_ONCE = 12_000
_FACET = 4.0
"""In square metres. A smaller face of a mesh, if it leans, is only a facet of a rough wall."""
_BEARINGS, _OFFSETS, _STEEP = np.pi / 12, 0.1, 0.75
"""Holes beside facets are looked for in upright or level planes, at these steps of angle and distance."""
_ROUGH_SHARE, _UPRIGHT_WALL, _DEEP = 0.2, 0.3, 0.1
"""Where this share of the edges are those of facets, holes are looked for deeper in upright walls too."""
_HOLES_AT_ONCE = 600
_SPOKES = 16
_FRAMED = 1.08
"""A hole has a lintel or a sill if the air in front is this many times as high."""
_FRAMED_SHARE, _PLAIN_SHARE = 0.65, 0.5
"""The most that openings may take of the air in front of them."""
_NEARLY_LEVEL, _ASLANT_SHARE = 0.88, 0.4
"""A hole that is neither upright nor level must take less, as it may only be a slant across a corridor."""
_SLENDER = 0.75
"""With neither lintel nor sill, the most width for a height of one. Wider, it is only the waist of a room."""
_DEEPER = 1.25
"""And the air in front must be this many times as deep as the hole is wide."""
_FLANK, _SETBACK = 0.8, 0.4
"""The wall round a hole is looked for this far from its rim, and may lie this far behind its plane."""
_LINTEL = 0.3
"""Above the hole it is also looked for this far from the rim."""
_SHALLOWEST = 0.6
"""A small hole with less air than this in front is a groove in a wall."""
_ALIKE_WITHIN = 0.4
_THICKEST_WALL = 1.2
_WIDEST_DOOR = 12.0
_DOOR_SHARE, _DOOR_STANDOFF = 0.2, 0.3


class DoorLeaves(Table):
    """Leaves, as flat boxes."""

    center: Array
    normal: Array
    thickness: Array
    area: Array


class Narrows(Table):
    hole: Holes
    allowance: Array
    """The most area that it and the openings beside it may have, and still part two rooms."""
    framed: Array
    has_door: Array


def find_openings(space: Space, chosen: Array, widest: float) -> Steps[Narrows]:
    """The openings in the walls of the chosen cells."""
    walls = np.flatnonzero(space.is_wall & chosen[space.faces.cells[:, 0]] & (space.areas > WIDEST_CRACK**2))
    parts, (points, normals) = [], _seeds(space, walls)
    for rows in batches(np.ones(len(points), np.intp), _SEEDS_AT_ONCE):
        holes = holes_at(space, points[rows], normals[rows], widest)[0]
        parts.append(holes[(holes.width <= widest + TOUCH) & (holes.size.min(axis=1) > TOUCH)])
        yield 0.5 * rows.stop / max(len(points), 1)
    # A rough wall has many planes, and each has much the same hole.
    holes = join(parts)
    rough = np.column_stack([holes.center / _ALIKE_WITHIN, holes.plane[:, :3] * 2, np.log(holes.area) * 2]).round()
    holes, judged = holes[best_of_groups(group_rows(*rough.T)[0], -holes.area.round(4))], []
    for rows in batches(np.ones(len(holes), np.intp), _HOLES_AT_ONCE):
        judged.append(_judged(space, holes[rows]))
        yield 0.5 + 0.5 * rows.stop / max(len(holes), 1)
    return _one_for_each_passage(_centred(space, join(judged), widest))


def door_openings(space: Space, doors: DoorLeaves) -> tuple[Narrows, Array]:
    """The holes that doors stand in, and for each door the centre of its hole, or NaN.

    Each has a second hole just behind it. If the air runs round the door, the sliver between them is a room.
    """
    # The wall may be at either face of the leaf, or the leaf may hang in front of it. Its middle is tried first.
    half = doors.thickness[:, None] / 2
    depths = np.hstack(
        [0 * half, half * (0.9, -0.9), (half + WIDEST_CRACK) * (1, -1), (half + _DOOR_STANDOFF) * (1, -1)]
    )
    points = doors.center[:, None] + doors.normal[:, None] * depths[:, :, None]
    holes, found = holes_at(space, points.reshape(-1, 3), doors.normal.repeat(depths.shape[1], axis=0), _WIDEST_DOOR)
    fits = doors.area[:, None] > _DOOR_SHARE * np.append(holes.area, np.inf)[found.reshape(depths.shape)]
    fills = np.flatnonzero(fits.any(axis=1))
    points, normals = points[fills, fits.argmax(axis=1)[fills]], doors.normal[fills]
    holes, found = holes_at(space, join([points, points - normals * _DEPTH]), join([normals] * 2), _WIDEST_DOOR)
    found, centers = found.reshape(2, -1), np.full((len(doors), 3), np.nan)
    centers[fills] = np.vstack([holes.center, np.full(3, np.nan)])[found[0]]
    rows = np.setdiff1d(found, [-1])
    has_door = np.isin(rows, found[0])
    return Narrows(holes[rows], np.where(has_door, np.inf, 0), np.ones(len(rows), bool), has_door), centers


def _seeds(space: Space, walls: Array) -> tuple[Array, Array]:
    """For each edge, a point just past it and just behind its wall, and the way that the wall faces the air."""
    polygons, normals = space.faces.polygon[walls], take(space.faces.plane, walls)[:, :3]
    edges = poly.edge_vectors(polygons)
    long = np.flatnonzero(poly.norm(edges) > WIDEST_CRACK)
    wall, edges = polygons.owners[long], take(edges, long)
    normals, depth = take(normals, wall), np.where(is_mesh(space.faces.tag[walls]), MARGIN, _DEPTH)[wall, None]
    outward = poly.unit(poly.cross(edges, normals))
    points = take(polygons.values, long) + edges / 2 + (normals + 1.5 * outward) * depth

    flat, rise = group_rows(plane_keys(space.faces.plane[walls]))[0], np.abs(normals[:, 2])
    small = is_mesh(space.faces.tag[walls]) & (np.bincount(flat, space.areas[walls])[flat] < _FACET)
    rows = np.flatnonzero(small[wall] & (rise > LEVEL) & (rise < 1 - LEVEL**2))
    bearings = np.round(np.arctan2(normals[rows, 1], normals[rows, 0]) / _BEARINGS) * _BEARINGS
    upright = np.column_stack([np.cos(bearings), np.sin(bearings), np.zeros(len(rows))])
    normals[rows] = np.where(rise[rows, None] < _STEEP, upright, np.sign(normals[rows]) * (0, 0, 1))
    offsets = poly.dot(points[rows], normals[rows])
    points[rows] += normals[rows] * (np.round(offsets / _OFFSETS) * _OFFSETS - offsets)[:, None]
    # The slabs of a rough wall are out of line, and only a plane deep within one stays within them all.
    is_rough = len(rows) > _ROUGH_SHARE * len(points)
    rows = np.flatnonzero(is_mesh(space.faces.tag[walls])[wall] & (np.abs(normals[:, 2]) < _UPRIGHT_WALL) & is_rough)
    points, normals = join([points, points[rows] + normals[rows] * _DEEP]), join([normals, normals[rows]])
    # In order of their planes, so that few holes are found in two blocks.
    order = np.lexsort(poly.planes_through(points, normals).round(3).T[::-1])
    return points[order], -normals[order]


def _judged(space: Space, holes: Holes) -> Narrows:
    """Those of the holes that are openings."""
    step = np.minimum(holes.width / 2, 0.3 + holes.width / 10)
    reach = _DEEPER * np.maximum(holes.width, np.sqrt(holes.area)) + np.maximum(step, _SHALLOWEST)
    free, wall, _ = space.cast(holes.eye_cell, holes.eye, holes.plane[:, :3], np.maximum(reach, 2 * step))
    roomy = free >= np.minimum(_SHALLOWEST, _SHALLOWEST * 0.1 / holes.area)
    holes, step, wall = holes[roomy], np.minimum(step, free / 2)[roomy], wall[roomy]
    cells, height = space.cast(holes.eye_cell, holes.eye, holes.plane[:, :3], step)[2], holes.size[:, 1]
    spokes = _spokes_in_front(space, holes, cells, step, _FLANK)
    area = _spanned(spokes)
    framed = ~holes.upright | (spokes[:, _SPOKES // 4] + spokes[:, -_SPOKES // 4] > _FRAMED * height)
    # A corridor looks as wide at a bend as where it opens into a room, but there a wall stands close in front.
    plain = np.minimum(area * _PLAIN_SHARE, _SLENDER * height**2) * (wall < 0)
    # The jamb of a door in a corridor's side is no wall round the corridor.
    rows = np.flatnonzero(~framed & (holes.area < plain))
    wide = _spanned(_spokes_in_front(space, holes[rows], cells[rows], step[rows], 2 * _FLANK))
    plain[rows] = np.minimum(plain[rows], wide * _PLAIN_SHARE)
    aslant = ~holes.upright & (np.abs(holes.plane[:, 2]) < _NEARLY_LEVEL)
    allowance = np.where(framed, area * np.where(aslant, _ASLANT_SHARE, _FRAMED_SHARE), plain)
    return Narrows(holes, allowance, framed, np.zeros(len(holes), bool))[holes.area < allowance]


def _spanned(spokes: Array) -> Array:
    return (spokes * np.roll(spokes, 1, axis=1)).sum(axis=1) * np.sin(2 * np.pi / _SPOKES) / 2


def _spokes_in_front(space: Space, holes: Holes, cells: Array, step: Array, flank: float) -> Array:
    """How far the air reaches in each direction across the hole, a step in front, with the hole's wall behind it."""
    normals = holes.plane[:, :3]
    level, uphill = poly.tangents(normals)
    # Turned a little, so that no ray runs along the seams of a level that is square to the axes.
    angles = np.arange(_SPOKES) * 2 * np.pi / _SPOKES + 1e-3
    ways = (level[:, None] * np.cos(angles)[:, None] + uphill[:, None] * np.sin(angles)[:, None]).reshape(-1, 3)
    hole = np.arange(len(holes)).repeat(_SPOKES)
    eyes, reach = take(holes.eye + normals * step[:, None], hole), 2 * holes.size.max(axis=1)[hole] + 2
    inner = space.cast(holes.eye_cell[hole], take(holes.eye, hole), ways, reach)[0]
    outer = space.cast(cells[hole], eyes, ways, reach)[0]

    # Past a pillar, or through a side door, the air is wide too, but has no wall behind it.
    def bare(rows: Array, past_the_rim: float) -> Array:
        along = inner[rows] + np.minimum((outer - inner)[rows] / 2, past_the_rim)
        flanks = space.cast(cells[hole[rows]], eyes[rows], ways[rows], along)[2]
        points = eyes[rows] + ways[rows] * along[:, None]
        return rows[space.cast(flanks, points, -normals[hole[rows]], step[hole[rows]] + _SETBACK)[1] < 0]

    rows = bare(np.flatnonzero(outer > inner + WIDEST_CRACK), flank)
    # A low lintel, under open sky, still frames its opening.
    upward = rows[ways[rows, 2] > 0.99]
    lintels = np.setdiff1d(upward, bare(upward, _LINTEL))
    outer[rows] = np.minimum(outer[rows], inner[rows] + _LINTEL * np.isin(rows, lintels))
    return outer.reshape(-1, _SPOKES)


def _centred(space: Space, openings: Narrows, widest: float) -> Narrows:
    """Replace the two ends of each doorway by one opening in the middle of its wall."""
    holes = openings.hole
    middles = point_boxes(holes.center)
    one, other = aabb_overlaps(grown(middles, _THICKEST_WALL), middles)
    apart = holes.center[one] - holes.center[other]
    thickness = poly.dot(apart, holes.plane[one, :3])
    paired = (poly.dot(holes.plane[one, :3], holes.plane[other, :3]) < -PARALLEL) & (thickness > -TOUCH)
    paired &= (poly.norm(apart) < thickness + WIDEST_CRACK) & _alike(holes.area[one], holes.area[other]) & (one < other)
    one, other, thickness = one[paired], other[paired], thickness[paired]
    widest_apart = best_of_groups(one, thickness)
    one, other, thickness = one[widest_apart], other[widest_apart], thickness[widest_apart]

    normals = holes.plane[one, :3]
    halfway, found = holes_at(space, holes.eye[one] - normals * thickness[:, None] / 2, normals, widest)
    same = found >= 0
    same[same] = _alike(halfway.area[found[same]], holes.area[one[same]])
    one, other = one[same], other[same]
    allowance = np.maximum(openings.allowance[one], openings.allowance[other])
    framed = openings.framed[one] | openings.framed[other]
    centred = Narrows(halfway[found[same]], allowance, framed, openings.has_door[one])
    return join([centred, openings[~flags(join([one, other]), len(openings))]])


def _one_for_each_passage(openings: Narrows) -> Narrows:
    """Of openings that cross the same doorway, keep the narrowest. Cuts that crossed would part it in patches."""
    holes, middles = openings.hole, point_boxes(openings.hole.center)
    one, other = aabb_overlaps(grown(middles, _THICKEST_WALL), middles)
    apart, normals = holes.center[other] - holes.center[one], holes.plane[one, :3]
    aside = poly.norm(apart - normals * poly.dot(apart, normals)[:, None])
    same = (np.abs(poly.dot(normals, holes.plane[other, :3])) > 0.5) & (aside < 0.25 * np.sqrt(holes.area[one]))
    same &= (holes.area[other] < 2 * holes.area[one]) & (one != other)
    one, other = map(join, zip((one[same], other[same]), _crossing(holes), strict=True))
    rivals = Ragged.grouped(other, one, len(holes))
    kept, allowance, framed = np.ones(len(holes), bool), openings.allowance.copy(), openings.framed.copy()
    settled = np.zeros(len(holes), bool)
    for row in np.argsort(holes.area.round(3), kind="stable").tolist():
        if not settled[row]:
            lost = rivals.row(row)[~settled[rivals.row(row)]]
            allowance[row], framed[row] = allowance[[row, *lost]].max(), framed[[row, *lost]].any()
            kept[lost], settled[[row, *lost]] = False, True
    return openings.having(allowance=allowance, framed=framed)[kept]


def _crossing(holes: Holes) -> tuple[Array, Array]:
    """The pairs of holes that cross at a slight angle, as those in the many planes of a rough mouth do."""
    one, other = (holes.cells.owners[each] for each in matches(holes.cells.values, holes.cells.values))
    one, other = (each[group_rows(one, other)[1]] for each in (one, other))
    normals, likeness = holes.plane[one, :3], np.abs(poly.dot(holes.plane[one, :3], holes.plane[other, :3]))
    apart = np.abs(poly.dot(normals, holes.center[other] - holes.center[one]))
    tilt = np.sqrt((1 - likeness**2).clip(0)) * holes.size[other].max(axis=1) / 2
    crossing = (likeness > 0.3) & (likeness < PARALLEL) & (apart < tilt) & (holes.area[other] < 2.5 * holes.area[one])
    return one[crossing], other[crossing]


def _alike(one: Array, other: Array) -> Array:
    return np.abs(one - other) < 0.05 * one
