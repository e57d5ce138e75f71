"""The order that a brush needs where it stands, and the solids that lack it."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..arrays.indexing import Array, best_of_groups, find, flags
from ..arrays.table import Ragged, Table
from ..geometry import polygons as poly
from ..geometry.boxes import aabb_overlaps, bounds, grown
from ..geometry.tolerances import TOUCH
from ..level.brush import Brush
from ..level.graph import Graph
from ..problems.diagnostics import Diagnostic

NO_WALL = "solid-makes-no-wall"
_OUTRANKED = '"{0}" makes no wall, because "{1}" has a higher order and cuts through it. Raise its order.'
_ASTRAY = '"{0}" makes no wall, because it stands in no air. Move it into a room, or add a yard round it.'


@dataclass(frozen=True, eq=False)
class Extents(Table):
    """Where brushes are, whether or not they have been carved."""

    key: Array
    solid: Array
    order: Array
    box: Array

    @staticmethod
    def of(brushes: Mapping[int, Brush]) -> "Extents":
        """Those without vertices are left out."""
        found = {key: brush for key, brush in brushes.items() if len(brush.mesh.vertices)}
        boxes = np.empty((0, 6))
        if found:
            vertices = [brush.mesh.vertices for brush in found.values()]
            counts = np.array([len(each) for each in vertices], np.intp)
            matrices = np.array([brush.matrix[:3] for brush in found.values()]).repeat(counts, axis=0)
            with np.errstate(invalid="ignore", over="ignore"):
                points = np.einsum("nij,nj->ni", matrices[:, :, :3], np.concatenate(vertices)) + matrices[:, :, 3]
            boxes = bounds(Ragged(np.nan_to_num(points, posinf=0, neginf=0), counts))
        solid = np.array([brush.solid for brush in found.values()], bool)
        return Extents(
            np.array(list(found), np.int64), solid, np.array([b.order for b in found.values()], np.int64), boxes
        )

    def overlapping(self, box: Array) -> "Extents":
        return self[((self.box[:, :3] < box[3:] - TOUCH) & (self.box[:, 3:] > box[:3] + TOUCH)).all(axis=1)]


def box_round(points: Array) -> Array:
    return np.concatenate([points.min(axis=0), points.max(axis=0)])


def _volumes(boxes: Array) -> Array:
    return (boxes[..., 3:] - boxes[..., :3]).prod(axis=-1)


def order_for_solid(extents: Extents, box: Array) -> int:
    """High enough to fill the air that it stands in. Rooms that it is put round do not count."""
    air = extents.overlapping(box)
    enclosed = ((air.box[:, :3] > box[:3] - TOUCH) & (air.box[:, 3:] < box[3:] + TOUCH)).all(axis=1)
    return int(air.order[~air.solid & ~enclosed].max(initial=0))


def order_for_air(extents: Extents, brushes: Mapping[int, Brush], box: Array) -> int:
    """High enough to hollow out a solid that it is put in. A pillar that it is put round is smaller, and stays."""
    near, middle = extents.overlapping(box), (box[:3] + box[3:]) / 2
    near = near[near.solid & (_volumes(near.box) >= _volumes(box))]
    return max((brushes[key].order + 1 for key in near.key.tolist() if _holds(brushes[key], middle)), default=0)


def _holds(brush: Brush, point: Array) -> bool:
    """By the solid angle that its faces take up about the point."""
    mesh = brush.mesh
    spokes = poly.unit(mesh.vertices @ brush.matrix[:3, :3].T + brush.matrix[:3, 3] - point)
    first, second, third = spokes[mesh.corners[mesh.triangles.T]]
    spread = 1 + poly.dot(first, second) + poly.dot(second, third) + poly.dot(third, first)
    return bool(abs(np.arctan2(poly.dot(first, poly.cross(second, third)), spread).sum()) > np.pi)


def order_to_cut(extents: Extents, box: Array, spared: Array) -> int:
    """For an opening: above the solids that it goes through, but if it can be, not above those that are spared."""
    solids = extents[extents.solid]
    near = solids.overlapping(box)
    kept = np.isin(near.key, spared)
    if not kept.any():
        return int(solids.order.max(initial=0)) + 1
    return int((near.order[~kept] + 1).max(initial=near.order[kept].min()))


def idle_solids(graph: Graph, extents: Extents, suspects: Extents) -> list[Diagnostic]:
    """Warn of the suspects that stand in no air, or in a room that cuts them away.

    One that only lies against a room, or within another solid, is no mistake: levels made of walls are full of those.
    """
    air = extents[~extents.solid]
    suspects = suspects[suspects.solid & np.isin(suspects.key, graph.brushes.key)]
    if not len(suspects) or not len(graph.rooms):
        return []
    solid, room = aabb_overlaps(grown(suspects.box, 2 * TOUCH), air.box)
    astray = np.flatnonzero(~flags(solid, len(suspects)))
    middles = suspects.box.reshape(-1, 2, 3).mean(axis=1)
    within = ((air.box[room, :3] < middles[solid]) & (middles[solid] < air.box[room, 3:])).all(axis=1)
    outranked = (
        within & (air.order[room] > suspects.order[solid]) & (_volumes(air.box[room]) > _volumes(suspects.box[solid]))
    )
    solid, room = solid[outranked], room[outranked]
    about = np.unique(aabb_overlaps(grown(suspects.box[solid], 2 * TOUCH), graph.rooms.box)[1])
    idle = np.flatnonzero(~np.isin(suspects.key[solid], graph.rooms.walls[about].values.source))
    idle = idle[best_of_groups(solid[idle], air.order[room[idle]])]
    cases = [(row, (suspects.key[row],)) for row in astray]
    cases += [(row, (suspects.key[row], key)) for row, key in zip(solid[idle], air.key[room[idle]], strict=True)]
    rows = find(graph.brushes.key, np.array([keys[end] for _, keys in cases for end in (0, -1)], np.int64))
    found = []
    for (row, keys), names in zip(cases, graph.brushes.name[rows].reshape(-1, 2).tolist(), strict=True):
        message = (_OUTRANKED if len(keys) > 1 else _ASTRAY).format(*names)
        x, y, z = middles[row].round(6).tolist()
        found.append(
            Diagnostic("warning", NO_WALL, message, tuple(names[: len(keys)]), (x, y, z), tuple(map(int, keys)))
        )
    return found
