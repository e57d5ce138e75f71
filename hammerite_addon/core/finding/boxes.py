"""Boxes round parts of meshes, each square to one of the level's directions."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from ..arrays.indexing import Array, flags, run_heads
from ..arrays.table import Table, take
from ..geometry.boxes import aabb_overlaps, grown, point_boxes
from ..geometry.tolerances import TOUCH
from .looks import Origin, origin_of

CRACK = 0.05
"""Gaps narrower than this are closed."""
CAVITY = 0.6
"""A gap narrower than this between the backs of two surfaces is the inside of a wall."""
_CORNERS = np.array(list(product((False, True), repeat=3)))


@dataclass(frozen=True, eq=False)
class Boxes(Table):
    direction: Array
    low: Array
    """Along the direction's three axes, as ``high`` is."""
    high: Array
    looks: Array
    """(boxes, 2): of the low and the high side along the last axis."""
    area: Array
    """Of the triangles in it."""


def in_frames(points: Array, frames: Array, rows: Array) -> Array:
    """(n, k, 3) points, along the axes of their listed frames."""
    return points @ take(frames, rows).swapaxes(1, 2)


def corners_of(boxes: Boxes, frames: Array) -> Array:
    """(boxes, 8, 3) points in the level. Bits 4, 2 and 1 of a corner's number say where it is high."""
    return np.where(_CORNERS, boxes.high[:, None], boxes.low[:, None]) @ take(frames, boxes.direction)


def joined(boxes: Boxes) -> tuple[Boxes, Array]:
    """Join boxes that make a box together, and the two faces of a wall. Also return where each has gone."""
    rows = np.arange(len(boxes))
    for axis in range(3) if len(boxes) else ():
        across = np.round(np.delete(np.hstack([boxes.low, boxes.high]), [axis, axis + 3], axis=1) / TOUCH)
        keys = [boxes.direction, *across.T, *(boxes.looks.T if axis < 2 else ())]
        order = np.lexsort((boxes.low[:, axis], *keys))
        boxes, gap = boxes[order], np.full(len(order) - 1, CRACK)
        if axis == 2:
            backs = origin_of(boxes.looks) == Origin.BACK
            gap[backs[:-1, 1] & backs[1:, 0]] = CAVITY
        heads = np.logical_or.reduce([run_heads(key[order]) for key in keys])
        heads[1:] |= boxes.low[1:, axis] - boxes.high[:-1, axis] > gap
        first = np.flatnonzero(heads)
        looks = np.column_stack([boxes.looks[first, 0], boxes.looks[np.append(first[1:], len(heads)) - 1, 1]])
        low, high = np.minimum.reduceat(boxes.low, first), np.maximum.reduceat(boxes.high, first)
        boxes = Boxes(boxes.direction[first], low, high, looks, np.add.reduceat(boxes.area, first))
        rows = (heads.cumsum() - 1)[order.argsort()][rows]
    return boxes, rows


def held_by(boxes: Boxes, holders: Boxes, frames: Array, margin: float) -> Array:
    """Whether each box lies within half the margin of a larger holder."""
    corners, outer = corners_of(boxes, frames), corners_of(holders, frames)
    reach = grown(np.hstack([outer.min(axis=1), outer.max(axis=1)]), margin)
    box, holder = aabb_overlaps(point_boxes(corners.mean(axis=1)), reach)
    sizes = [(each.high - each.low + margin).prod(axis=1) for each in (boxes, holders)]
    larger = sizes[1][holder] > 1.2 * sizes[0][box]
    box, holder = box[larger], holder[larger]
    local = in_frames(corners[box], frames, holders.direction[holder])
    beyond = np.maximum(holders.low[holder] - local.min(axis=1), local.max(axis=1) - holders.high[holder])
    return flags(box[beyond.max(axis=1) < margin / 2], len(boxes))
