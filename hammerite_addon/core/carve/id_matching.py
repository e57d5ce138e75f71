"""Passing ids from the rooms and portals of the last carve to those of this one."""

import numpy as np

from ..arrays.indexing import Array, among, find, flags, group_rows, matches, sum_by
from ..arrays.table import Ragged, join
from ..geometry import polygons as poly
from ..geometry import polyhedra
from ..geometry.boxes import aabb_overlaps, bounds
from ..geometry.polyhedra import Polyhedra
from ..geometry.tolerances import TOUCH
from ..level.graph import Graph
from ..level.ids import inherit_ids
from ..level.tables import Brushes, Portals, Rooms
from .tombstones import portal_traces, revivals, room_traces


def number_rooms(
    rooms: Rooms, brushes: Brushes, old: Graph, replaced: Array, known: tuple[Array, Array]
) -> tuple[Rooms, int]:
    """Give ids to new rooms, from the old rooms in the rows ``replaced``. Also return the next unused id.

    ``known`` holds the rows of new rooms and old ones that are already known to be the same.
    """
    order = np.lexsort((*rooms.center.round(3).T[::-1], -rooms.volume.round(3), rooms.brush))
    heir, source = _kin(rooms, old.rooms, replaced)
    heir, source = join([known[0], heir]), join([known[1], source])
    settled = np.ones(len(heir))
    rest, rest_old = (~flags(heir, len(rooms))).nonzero()[0], replaced[~among(replaced, source)]
    keys, old_keys = rooms.brush[rest], old.rooms.brush[rest_old]
    rest, rest_old = rest[among(keys, old_keys)], rest_old[among(old_keys, keys)]
    heirs, old_ids, shares = [heir], [old.rooms.id[source]], [settled]
    if len(rest):
        before = old.rooms[rest_old]
        one, other, volumes = _shared_volumes(rooms[rest], before, _motions(before.brush, old.brushes, brushes))
        heirs, old_ids, shares = [*heirs, rest[one]], [*old_ids, before.id[other]], [*shares, volumes]
    revived, former_id, apart = revivals(old.tombstones, room_traces(rooms), room_traces(old.rooms, replaced), brushes)
    heir, old_id, share = join([*heirs, revived]), join([*old_ids, former_id]), join([*shares, -apart])

    place = order.argsort()
    by_age = np.lexsort((place[heir], old_id))
    ids, next_id = inherit_ids(len(rooms), place[heir][by_age], old_id[by_age], share[by_age], old.next_room_id)
    return rooms.having(id=ids[place]), next_id


def _kin(rooms: Rooms, old: Rooms, replaced: Array) -> tuple[Array, Array]:
    """The pairs that need no measuring: a room that is just as it was, or a brush's only room before and after."""
    brush = join([rooms.brush, old.brush[replaced]])
    shape = np.column_stack([join([rooms.volume, old.volume[replaced]]), join([rooms.center, old.center[replaced]])])
    family, first = group_rows(brush)
    is_new = np.arange(len(brush)) < len(rooms)
    sizes = [np.bincount(family[side], minlength=len(first)) for side in (is_new, ~is_new)]
    shape[((sizes[0] == 1) & (sizes[1] == 1))[family]] = 0
    kind = group_rows(brush, *shape.round(6).T)[0]
    heir, source = matches(kind[is_new], kind[~is_new])
    return heir, replaced[source]


def _motions(keys: Array, before: Brushes, after: Brushes) -> Array:
    """The matrix that has moved each of these brushes. If its mesh changed too, as on Apply, it counts as unmoved."""
    was, now = before[find(before.key, keys)], after[find(after.key, keys)]
    motions = now.matrix @ np.linalg.pinv(was.matrix)
    motions[(was.mesh_digest != now.mesh_digest) | (was.matrix == now.matrix).all(axis=(1, 2))] = np.eye(4)
    return motions


def _moved(cells: Polyhedra, motions: Array) -> Polyhedra:
    faces, face_motions = cells.values, motions[cells.owners]
    at_points = face_motions.repeat(faces.polygon.counts, axis=0)
    points = np.einsum("nij,nj->ni", at_points[:, :3, :3], faces.polygon.values) + at_points[:, :3, 3]
    normals = poly.unit(np.einsum("nji,nj->ni", np.linalg.inv(face_motions[:, :3, :3]), faces.plane[:, :3]))
    polygons = Ragged(points, faces.polygon.counts)
    return Ragged(
        faces.having(plane=poly.planes_through(poly.middles(polygons), normals), polygon=polygons), cells.counts
    )


def _shared_volumes(rooms: Rooms, old: Rooms, motions: Array) -> tuple[Array, Array, Array]:
    """How much each new room holds of each old room of its brush, had that moved with the brush."""
    cells, old_cells = rooms.cells.values, _moved(old.cells.values, motions[old.cells.owners])
    family = group_rows(join([rooms.brush, old.brush]))[0]
    groups = family[rooms.cells.owners], family[len(rooms) + old.cells.owners]
    boxes = bounds(polyhedra.corners(cells)), bounds(polyhedra.corners(old_cells))
    one, other = aabb_overlaps(*boxes, *groups, depth=TOUCH)
    shared, pairs = polyhedra.intersections(cells, old_cells, one, other, TOUCH)
    heir, source = rooms.cells.owners[one[pairs]], old.cells.owners[other[pairs]]
    pair, first = group_rows(heir, source)
    return heir[first], source[first], sum_by(pair, polyhedra.volumes(shared), len(first)).round(6)


def number_portals(
    portals: Portals, rooms: Rooms, brushes: Brushes, old: Graph, replaced: Array
) -> tuple[Portals, int]:
    """Give ids to new portals, each from the nearest old one of its kind between the same brushes."""
    portals = portals[np.lexsort((*portals.center.round(3).T[::-1], ~portals.aperture, *portals.rooms.T[::-1]))]
    new, before = portal_traces(portals, rooms), portal_traces(old.portals, old.rooms, replaced)
    kind = group_rows(*join([new.brushes, before.brushes]).T, join([new.kind, before.kind]))[0]
    heir, source = matches(kind[: len(portals)], kind[len(portals) :])
    was = before.center[source]
    distance = poly.norm(portals.center[heir] - was)
    # Among several openings, those of two rooms that moved together are told apart by where they would be now.
    rivals = np.flatnonzero(np.bincount(kind)[kind[heir]] > 2)
    if len(rivals):
        keys, key = np.unique(new.brushes[heir[rivals]], return_inverse=True)
        motions = _motions(keys, old.brushes, brushes)[key.reshape(-1, 2)]
        expected = np.einsum("nsij,nj->nsi", motions[:, :, :3, :3], was[rivals]) + motions[:, :, :3, 3]
        distance[rivals] = np.linalg.norm(expected - portals.center[heir[rivals], None], axis=2).min(axis=1)
    revived, former_id, apart = revivals(old.tombstones, new, before, brushes)
    old_id, share = join([before.id[source], former_id]), -join([distance, apart])
    ids, next_id = inherit_ids(len(portals), join([heir, revived]), old_id, share, old.next_portal_id)
    return portals.having(id=ids), next_id
