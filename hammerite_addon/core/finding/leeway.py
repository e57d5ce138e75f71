"""How closely brushes follow their walls.

A plain room is followed exactly. In a rough one, a face may stand off its wall so as to pass in front of bumps, and
air that is only a niche or a crevice is left out. The brush still holds no wall, so it cannot leak through one.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays.indexing import Array, flags, group_rows, sum_by
from ..geometry import polygons as poly
from ..geometry.boxes import aabb_overlaps, bounds, grown
from ..geometry.tolerances import TOUCH
from .boundary import STRUCTURAL, Boundary, RoomAir
from .looks import Origin, is_mesh, origin_of
from .space import NO_CELL, CellFaces

_AREA_FOR_A_LEDGE, _FEW_LEDGES, _MANY_LEDGES = 15.0, 30, 100
"""A room is rough if, furniture and jambs apart, its meshes have more small planes than their area allows."""
_LEAST, _MOST, _SHARE = 0.3, 0.6, 0.3
"""The leeway of a rough room's walls is this share of its volume over its surface, within these bounds."""
_FLOOR, _JAMB, _UNSEEN = 0.07, 0.08, 2.0
_JAMB_REACH, _PLAIN_JAMBS = 0.2, 8
_ONE_SIDED = 0.15
"""A level's walls all face inward if less than this share of its rooms' walls are seen from behind."""
_WAYS = poly.unit(np.array([[0, 0, 1], [1, 0, 0], [0, 1, 0], [1, 1, 1], [1, -1, 1], [-1, 1, 1], [1, 1, -1]]) + 1e-4)
ELBOW_ROOM = 0.2
"""Air in a rough room is left out if it is nowhere this far from the walls."""


@dataclass(frozen=True)
class Leeway:
    air: RoomAir
    rooms: Array
    """For each room, in metres. It is zero for a plain one."""
    behind: Array
    """Flags the rooms that are the outside of a level whose walls all face inward. Nobody goes near their backs."""

    def of_boundary(self, own: Boundary) -> Array:
        """One for each face. It is small round openings, so that they keep their size."""
        leeway = self._of_walls(own.face, own.room) * own.is_wall
        rows, opening = np.flatnonzero(leeway), np.flatnonzero(~own.is_wall & (own.face.tag >= 0))
        boxes = bounds(own.face.polygon, rows), grown(bounds(own.face.polygon, opening), _JAMB_REACH)
        wall, near = aabb_overlaps(*boxes, own.room[rows], own.room[opening])
        across = np.abs((own.face.plane[rows[wall], :3] * own.face.plane[opening[near], :3]).sum(axis=1)) < 0.7
        wall, hole = rows[wall[across]], group_rows(own.room[opening], own.face.tag[opening])[0][near[across]]
        planes = np.bincount(hole[group_rows(hole, own.flat[wall])[1]])
        leeway[wall] = np.where(planes[hole] > _PLAIN_JAMBS, _JAMB, 0)
        return leeway

    def _of_walls(self, walls: CellFaces, room: Array) -> Array:
        leeway = np.minimum(self.rooms[room], np.where(walls.plane[:, 2] < -0.7, _FLOOR, np.inf))
        unseen = self.behind[room] & (origin_of(walls.tag) == Origin.BACK) & (leeway > 0)
        return np.where(unseen, _UNSEEN, leeway) * is_mesh(walls.tag)

    def are_roomy(self, room: Array, points: Array) -> Array:
        """Whether each point is in its room, and clear of the walls' leeway or else in the middle of a passage."""
        space, cells = self.air.space, self.air.cells_of(room, points)
        rows = np.flatnonzero(cells != NO_CELL)
        for way in _WAYS:
            ray = rows.repeat(2)
            reach = np.where(self.behind[room[ray]], _UNSEEN, 2 * self.rooms[room[ray]])
            distances, walls, _ = space.cast(cells[ray], points[ray], np.tile([way, -way], (len(rows), 1)), reach)
            hit, width = np.flatnonzero(walls >= 0), distances.reshape(-1, 2).sum(axis=1).repeat(2)
            leeway = self._of_walls(space.faces[walls[hit]], room[ray[hit]])
            least = np.where(leeway < _UNSEEN, np.minimum(leeway, np.maximum(width[hit] / 3, ELBOW_ROOM)), leeway)
            rows = np.setdiff1d(rows, ray[hit[distances[hit] < least]])
        return flags(rows, len(points))


def leeway_of(air: RoomAir, own: Boundary) -> Leeway:
    """Given the boundary of the rooms."""
    volumes = sum_by(air.members.owners, air.space.volumes[air.members.values], 0)
    leeway = (_SHARE * volumes / sum_by(own.room, own.area, 0)).clip(_LEAST, _MOST)
    return Leeway(air, leeway * _are_rough(own), _are_behind(own))


def _are_rough(own: Boundary) -> Array:
    """Flag the rooms whose brushes would be too intricate to edit, if they followed every wall."""
    walls, openings = own[own.of_mesh & ~own.furniture], own[~own.is_wall]
    boxes = bounds(walls.face.polygon), grown(bounds(openings.face.polygon), TOUCH)
    jambs = walls.flat[aabb_overlaps(*boxes, walls.room, openings.room)[0]]
    ledges = walls[(walls.flat_area < STRUCTURAL) & ~np.isin(walls.flat, jambs)]
    count = own.room.max() + 1
    most = (sum_by(walls.room, walls.area, count) / _AREA_FOR_A_LEDGE).clip(_FEW_LEDGES, _MANY_LEDGES)
    return np.bincount(ledges.room[group_rows(ledges.flat)[1]], minlength=count) > most


def _are_behind(own: Boundary) -> Array:
    origin = np.where(own.is_wall, origin_of(own.face.tag), -1)
    backs, meshes, bound = (
        sum_by(own.room, own.area * each, 0) for each in (origin == Origin.BACK, own.of_mesh, origin == Origin.BOUND)
    )
    one_sided = backs[bound == 0].sum() < _ONE_SIDED * meshes[bound == 0].sum()
    return (bound > 0) & (backs > 0) & one_sided
