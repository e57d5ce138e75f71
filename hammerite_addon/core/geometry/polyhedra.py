"""Convex polyhedra, each a row of faces."""

from dataclasses import dataclass

import numpy as np

from ..arrays.indexing import Array, best_of_groups, best_of_runs, blocks, flags, sum_by
from ..arrays.table import Ragged, Table, join, take
from . import polygons as poly
from .polygons import ON_PLANE, Polygons

_TESTS_AT_ONCE = 1_000_000


@dataclass(frozen=True, eq=False)
class Faces(Table):
    plane: Array
    """Facing out. Several faces of a polyhedron may share one."""
    polygon: Polygons
    tag: Array
    """The caller's number for the face; its parts keep it."""


Polyhedra = Ragged[Faces]

_BOX_CORNERS = np.array(
    [[0, 4, 6, 2], [0, 1, 5, 4], [0, 2, 3, 1], [1, 3, 7, 5], [2, 6, 7, 3], [4, 5, 7, 6]],
).ravel()
_BOX_COLUMNS = np.array([[3 * (corner >> axis & 1) + axis for axis in range(3)] for corner in _BOX_CORNERS])


def from_boxes(boxes: Array, tag: int) -> Polyhedra:
    count = len(boxes)
    normals = np.tile(np.concatenate([-np.eye(3), np.eye(3)]), (count, 1))
    planes = np.column_stack([normals, (boxes * [-1, -1, -1, 1, 1, 1]).ravel()])
    rings = Ragged(boxes[:, _BOX_COLUMNS].reshape(-1, 3), np.full(6 * count, 4))
    return Ragged(Faces(planes, rings, np.full(6 * count, tag)), np.full(count, 6))


def corners(solids: Polyhedra) -> Ragged[Array]:
    """Each polyhedron's vertices, once for each face that they are on."""
    return poly.points_by_row(solids.values.polygon, solids)


def planes_of(solids: Polyhedra) -> Ragged[Array]:
    return Ragged(solids.values.plane, solids.counts)


def volumes(solids: Polyhedra, face_areas: Array | None = None) -> Array:
    faces = solids.values
    face_areas = poly.areas(faces.polygon) if face_areas is None else face_areas
    depths = -poly.heights(poly.middles(corners(solids)).repeat(solids.counts, axis=0), faces.plane)
    return sum_by(solids.owners, face_areas * depths, len(solids)) / 3


def depths(planes: Ragged[Array], rows: Array, points: Array) -> Array:
    """How far each point lies inside the planes of its listed row; negative outside."""
    found = np.empty(len(rows))
    for block in blocks(planes.counts[rows], _TESTS_AT_ONCE):
        chosen = planes[rows[block]]
        found[block] = -poly.highest(poly.heights(points[block].repeat(chosen.counts, axis=0), chosen.values), chosen)
    return found


def split(solids: Polyhedra, planes: Array, tags: Array) -> tuple[Polyhedra, Polyhedra]:
    """The parts behind and in front of each polyhedron's own plane, which must pass through it."""
    faces, owners = solids.values, solids.owners
    height = poly.heights(faces.polygon.values, take(planes, owners.repeat(faces.polygon.counts)))
    rings, side = poly.cut(faces.polygon, height)
    behind, in_front = poly.lowest(side, rings) < 0, poly.highest(side, rings) > 0
    back, front = poly.part(rings, side <= 0, behind), poly.part(rings, side >= 0, in_front)
    on_plane = side[(side <= 0) & behind.repeat(rings.counts)] == 0
    rim = on_plane & on_plane[poly.successors(back)]
    cap = ring_up(take(back.values, rim), owners[behind][back.owners[rim]], planes)
    capped = np.flatnonzero(cap.counts >= 3)
    cap = cap[capped]
    halves = []
    for wanted, parts, lid in (
        (behind, back, Faces(planes[capped], cap, tags[capped])),
        (in_front, front, Faces(-planes[capped], poly.reverse(cap), tags[capped])),
    ):
        sides = Faces(take(faces.plane, wanted), parts, faces.tag[wanted])
        halves.append(Ragged.grouped(join([sides, lid]), np.concatenate([owners[wanted], capped]), len(solids)))
    return halves[0], halves[1]


def ring_up(points: Array, owners: Array, planes: Array) -> Polygons:
    """Order each plane's points into a convex ring."""
    counts = np.bincount(owners, minlength=len(planes))
    spokes = points - take(sum_by(owners, points, len(planes)) / np.maximum(counts, 1)[:, None], owners)
    across, up = (poly.dot(spokes, take(axis, owners)) for axis in poly.tangents(planes[:, :3]))
    return Ragged(take(points, np.lexsort((np.arctan2(up, across), owners))), counts)


def clip(solids: Polyhedra, planes: Ragged[Array], margin: float = ON_PLANE) -> tuple[Polyhedra, Array]:
    """The part of each polyhedron behind all of its own planes. Return those left, and their rows.

    A polyhedron that reaches no deeper than the margin behind some plane is dropped.
    """
    rows, owner, pending = np.arange(len(solids)), planes.owners, planes.values
    done, done_rows = [], []
    while True:
        low, high = poly.height_ranges(corners(solids), owner, pending)
        cutting = high > 10 * ON_PLANE
        gone = flags(owner[low >= -margin], len(rows))
        cutting &= ~gone[owner]
        busy = flags(owner[cutting], len(rows))
        done.append(solids[~busy & ~gone])
        done_rows.append(rows[~busy & ~gone])
        if not busy.any():
            break
        owner, pending = (busy.cumsum() - 1)[owner[cutting]], take(pending, cutting)
        deepest = best_of_groups(owner, high[cutting])
        solids, rows = split(solids[busy], pending[deepest], np.full(len(deepest), -1))[0], rows[busy]
    rows = np.concatenate(done_rows)
    order = rows.argsort()
    return join(done)[order], rows[order]


def thicknesses(solids: Polyhedra) -> tuple[Array, Array]:
    """Each polyhedron's least extent along the normal of one of its faces, and that face."""
    extents = -poly.height_ranges(corners(solids), solids.owners, solids.values.plane)[0]
    faces = best_of_runs(-extents, solids.counts)
    return extents[faces], faces


def intersections(
    first: Polyhedra, second: Polyhedra, one: Array, other: Array, margin: float
) -> tuple[Polyhedra, Array]:
    """What the listed pairs share, where that is deeper than the margin. Return the volumes, and their pairs.

    Faces that came from the second polyhedron are tagged -1, the others 0.
    """
    pairs = np.arange(len(one))
    if not len(pairs):
        return first[:0], pairs
    for fence, fence_rows, body, body_rows in ((first, one, second, other), (second, other, first, one)):
        # Neighbours are nearly always parted by the face that the other's middle is furthest in front of.
        points, planes = corners(body), planes_of(fence)[fence_rows[pairs]]
        ahead = poly.heights(take(poly.middles(points), body_rows[pairs].repeat(planes.counts)), planes.values)
        likeliest = take(planes.values, best_of_runs(ahead, planes.counts))
        pairs = pairs[poly.height_ranges(points, body_rows[pairs], likeliest)[0] < -margin]
    bodies = first[one[pairs]]
    bodies = Ragged(bodies.values.having(tag=np.zeros_like(bodies.values.tag)), bodies.counts)
    shared, rows = clip(bodies, planes_of(second)[other[pairs]], margin)
    return shared, pairs[rows]
