"""Convex polyhedra, each a row of faces."""

import numpy as np

from ..arrays.indexing import Array, Mask, RowNumbers, batches, best_of_runs, flags, places, sum_by
from ..arrays.keys import packed_keys
from ..arrays.table import Ragged, Table, join, take
from . import polygons as poly
from .polygons import Polygons
from .tolerances import ON_PLANE, TINY

_TESTS_AT_ONCE = 1_000_000
_SEEN = np.array([[1, 2, 0, 2, 0, 1], [2, 0, 1, 1, 2, 0]])
_TOWARD_CAP = 0.5371
"""No round share, so that a point placed by it is seldom straight below an edge."""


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


def from_boxes(boxes: Array, tag: int | Array) -> Polyhedra:
    """The faces of each come in the order of the box's own columns."""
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
    apexes = take(faces.polygon.values, faces.polygon.starts[solids.starts])
    depths = -poly.signed_distances(apexes.repeat(solids.counts, axis=0), faces.plane)
    return sum_by(solids.owners, face_areas * depths, len(solids)) / 3


def depths(planes: Ragged[Array], rows: Array, points: Array) -> Array:
    """How far each point lies inside the planes of its listed row; negative outside."""
    found = np.empty(len(rows))
    for batch in batches(planes.counts[rows], _TESTS_AT_ONCE):
        chosen = planes[rows[batch]]
        found[batch] = -poly.highest(
            poly.signed_distances(points[batch].repeat(chosen.counts, axis=0), chosen.values), chosen
        )
    return found


class Bisection:
    """Polyhedra, given as faces in any order, each cut by its own plane.

    Half ``i`` lies behind plane ``i``, and half ``count + i`` in front. A plane that reaches no deeper than the margin
    leaves its polyhedron whole, as one of the two.
    """

    def __init__(self, faces: Faces, owners: RowNumbers, planes: Array, margin: float) -> None:
        self._faces, self._owners, self._planes = faces, owners, planes
        count, points, owner = len(planes), faces.polygon.values, owners.take(faces.polygon.owners)
        distances = poly.signed_distances(points, take(planes, owner))
        behind, in_front = (flags(owner.compress(far), count) for far in (distances < -margin, distances > margin))
        behind |= ~in_front
        self.exists, self.is_cut = np.concatenate([behind, in_front]), behind & in_front
        if not self.is_cut.all():
            distances = np.where(self.is_cut[owner], distances, np.where(behind, -1.0, 1.0)[owner])
        self._rings, self._side = rings, side = poly.cut(faces.polygon, distances)

        following = poly.successors(rings)
        after = side.take(following)
        leaving = following.compress((side < 0) & (after == 0))
        rim = leaving.compress(after.take(leaving) >= 0)
        self._caps, middles = _ringed(take(rings.values, rim), owners.take(rings.owners.take(rim)), planes)

        half = owner + count * (distances > ON_PLANE)
        self.centers = _means(points, half, 2 * count)
        both = self.centers.reshape(2, count, 3)
        both += _TOWARD_CAP * (self._caps.counts > 0)[:, None] * (middles - both)
        """A point well inside each half."""

    def faces(self, wanted: Mask, tags: Array) -> tuple[Faces, RowNumbers]:
        """The faces of the wanted halves, and the half of each. A half's new face gets that half's tag."""
        count, rings, parts, halves = len(self._planes), self._rings, [], []
        for sign, first in ((-1, 0), (1, count)):
            own, side = wanted[first : first + count], self._side * sign
            rows = flags(rings.owners.compress(side > 0), len(rings)) & own.take(self._owners)
            polygons, rows = poly.part(rings, side >= 0, rows), rows.nonzero()[0]
            capped = (own & (self._caps.counts >= 3)).nonzero()[0]
            caps = self._caps[capped] if sign < 0 else poly.reverse(self._caps[capped])
            parts.append(Faces(take(self._faces.plane, rows), polygons, self._faces.tag.take(rows)))
            parts.append(Faces(take(self._planes, capped) * -sign, caps, tags[first + capped]))
            halves += [first + self._owners.take(rows), first + capped]
        return join(parts), np.concatenate(halves)


def split(solids: Polyhedra, planes: Array, tags: Array) -> tuple[Polyhedra, Polyhedra]:
    """The parts behind and in front of each polyhedron's own plane, which must pass through it."""
    count = len(solids)
    bisection = Bisection(solids.values, solids.owners, planes, ON_PLANE)
    halves = Ragged.grouped(*bisection.faces(bisection.exists, np.tile(tags, 2)), 2 * count)
    return halves[:count], halves[count:]


def _means(points: Array, owners: RowNumbers, count: int) -> Array:
    return sum_by(owners, points, count) / np.maximum(np.bincount(owners, minlength=count), 1)[:, None]


def ring_up(points: Array, owners: RowNumbers, planes: Array) -> Polygons:
    """Order each plane's points into a convex ring."""
    return _ringed(points, owners, planes)[0]


def _ringed(points: Array, owners: RowNumbers, planes: Array) -> tuple[Polygons, Array]:
    """Also return the middle of each ring."""
    middles, axis = _means(points, owners, len(planes)), np.abs(planes[:, :3]).argmax(axis=1)
    # As seen along the axis that the plane faces most.
    seen = _SEEN.take(axis + 3 * (planes[np.arange(len(planes)), axis] < 0), axis=1).take(owners, axis=1)
    across, up = (points - take(middles, owners)).take(seen + 3 * np.arange(len(points)))
    # This rises with the angle as the arctangent does.
    turn = np.copysign(1 - across / (np.abs(across) + np.abs(up) + TINY), up) + 2
    order = packed_keys(owners, turn * (2**30 - 1)).argsort(kind="stable")
    return Ragged(take(points, order), np.bincount(owners, minlength=len(planes))), middles


def clip(solids: Polyhedra, planes: Ragged[Array], margin: float = ON_PLANE) -> tuple[Polyhedra, Array]:
    """The part of each polyhedron behind all of its own planes. Return those left, and their rows.

    A polyhedron that reaches no deeper than the margin behind some plane is dropped. New faces are tagged -1.
    """
    rows, owner, pending = np.arange(len(solids)), planes.owners, planes.values
    done, done_rows = [], []
    while True:
        low, high = poly.distance_ranges(corners(solids), owner, pending)
        cutting = high > 10 * ON_PLANE
        gone = flags(owner[low >= -margin], len(rows))
        cutting &= ~gone[owner]
        busy = flags(owner[cutting], len(rows))
        done.append(solids[~busy & ~gone])
        done_rows.append(rows[~busy & ~gone])
        if not busy.any():
            break
        owner, pending, solids, rows = places(busy)[owner[cutting]], take(pending, cutting), solids[busy], rows[busy]
        deepest = best_of_runs(high[cutting], np.bincount(owner))
        bisection = Bisection(solids.values, solids.owners, take(pending, deepest), ON_PLANE)
        behind = np.arange(2 * len(rows)) < len(rows)
        solids = Ragged.grouped(*bisection.faces(behind, np.full(len(behind), -1)), len(rows))
    rows = np.concatenate(done_rows)
    order = rows.argsort()
    return join(done)[order], rows[order]


def thicknesses(solids: Polyhedra) -> tuple[Array, Array]:
    """Each polyhedron's least extent along the normal of one of its faces, and that face."""
    extents = -poly.distance_ranges(corners(solids), solids.owners, solids.values.plane)[0]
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
        ahead = poly.signed_distances(take(poly.middles(points), body_rows[pairs].repeat(planes.counts)), planes.values)
        likeliest = take(planes.values, best_of_runs(ahead, planes.counts))
        pairs = pairs[poly.distance_ranges(points, body_rows[pairs], likeliest)[0] < -margin]
    bodies = first[one[pairs]]
    bodies = Ragged(bodies.values.having(tag=np.zeros_like(bodies.values.tag)), bodies.counts)
    shared, rows = clip(bodies, planes_of(second)[other[pairs]], margin)
    return shared, pairs[rows]
