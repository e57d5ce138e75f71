"""The order that a brush needs where it stands."""

from collections.abc import Mapping

import numpy as np

from ..arrays.indexing import Array
from ..arrays.table import Ragged, Table
from ..geometry import polygons as poly
from ..geometry.boxes import bounds
from ..geometry.tolerances import TOUCH
from ..level.brush import Brush


class BrushBoxes(Table):
    """Where brushes are, whether or not they have been carved."""

    key: Array
    solid: Array
    order: Array
    box: Array

    @staticmethod
    def of(brushes: Mapping[int, Brush]) -> "BrushBoxes":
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
        orders = np.array([brush.order for brush in found.values()], np.int64)
        return BrushBoxes(np.array(list(found), np.int64), solid, orders, boxes)

    @property
    def volume(self) -> Array:
        return (self.box[:, 3:] - self.box[:, :3]).prod(axis=1)

    def overlapping(self, box: Array) -> "BrushBoxes":
        return self[((self.box[:, :3] < box[3:] - TOUCH) & (self.box[:, 3:] > box[:3] + TOUCH)).all(axis=1)]


def box_round(points: Array) -> Array:
    return np.concatenate([points.min(axis=0), points.max(axis=0)])


def order_for_solid(boxes: BrushBoxes, box: Array) -> int:
    """High enough to fill the air that it stands in. Rooms that it is put round do not count."""
    air = boxes.overlapping(box)
    enclosed = ((air.box[:, :3] > box[:3] - TOUCH) & (air.box[:, 3:] < box[3:] + TOUCH)).all(axis=1)
    return int(air.order[~air.solid & ~enclosed].max(initial=0))


def order_for_air(boxes: BrushBoxes, brushes: Mapping[int, Brush], box: Array) -> int:
    """High enough to hollow out a solid that it is put in. A pillar that it is put round is smaller, and stays."""
    near, middle = boxes.overlapping(box), (box[:3] + box[3:]) / 2
    near = near[near.solid & (near.volume >= (box[3:] - box[:3]).prod())]
    return max((brushes[key].order + 1 for key in near.key.tolist() if _holds(brushes[key], middle)), default=0)


def _holds(brush: Brush, point: Array) -> bool:
    """By the solid angle that its faces take up about the point."""
    mesh = brush.mesh
    spokes = poly.unit(mesh.vertices @ brush.matrix[:3, :3].T + brush.matrix[:3, 3] - point)
    first, second, third = spokes[mesh.corners[mesh.triangles.T]]
    spread = 1 + poly.dot(first, second) + poly.dot(second, third) + poly.dot(third, first)
    return bool(abs(np.arctan2(poly.dot(first, poly.cross(second, third)), spread).sum()) > np.pi)


def order_to_cut(boxes: BrushBoxes, box: Array, spared: Array) -> int:
    """For an opening: above the solids that it goes through, but if it can be, not above those that are spared."""
    solids = boxes[boxes.solid]
    near = solids.overlapping(box)
    kept = np.isin(near.key, spared)
    if not kept.any():
        return int(solids.order.max(initial=0)) + 1
    return int((near.order[~kept] + 1).max(initial=near.order[kept].min()))
