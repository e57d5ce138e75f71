"""The shape of a door's leaf, for any convex outline. Lengths are metres; X runs across, Y through and Z up."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import pairwise, product

import numpy as np

from ..arrays.indexing import Array
from ..arrays.table import Ragged
from ..geometry.polygons import centroids

THICKNESS = 0.045
_STILE, _GLAZING_BAR = 0.11, 0.05
_HANDLE_HEIGHT = 1.0
_TALL, _WIDE = 1.5, 0.75
"""A taller leaf has a rail across it, and a wider one a muntin down its middle."""
_RAISED_PANEL = ((0, 0), (0.014, 0.013), (0.035, 0.013), (0.06, 0.004))
"""The section of a panel, from its frame inwards: how far in each bend is, and how far below the leaf's face."""
_PANE = ((0, 0), (0.008, THICKNESS / 2 - 0.003))
_BOX_FACES = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))


class Finish(IntEnum):
    WOOD = 0
    METAL = 1
    GLASS = 2


@dataclass
class LeafShape:
    """Faces as rings of points. The leaf's two faces are half its thickness either side of Y = 0."""

    faces: list[Array] = field(default_factory=list)
    finishes: list[Finish] = field(default_factory=list)

    def add_pair(self, ring: Array, finish: Finish) -> None:
        """A face that looks towards -Y, and its mirror image on the other side of the leaf."""
        self.faces += [ring, (ring * (1, -1, 1))[::-1]]
        self.finishes += [finish, finish]


def panelled(outline: Array, latch: int, lever: bool) -> LeafShape:
    """The (n, 2) outline is anticlockwise. ``latch`` is 1 for a handle on the right, or -1. A slider has no lever."""
    (left, bottom), (right, top) = outline.min(axis=0), outline.max(axis=0)
    stile = min(_STILE, min(right - left, top - bottom) / 6)
    shape, inner = _framed(outline, stile)
    tall = top - bottom > _TALL
    handle = bottom + (_HANDLE_HEIGHT if tall else (top - bottom) / 2)
    panels = [inner]
    if tall:
        panels = _divided(shape, panels, 1, handle - stile, handle + stile / 2)
        kick, panels[0] = split(panels[0], np.array([0, 1, bottom + 2 * stile]))
        _add_flat(shape, kick)
    if right - left > _WIDE:
        panels = _divided(shape, panels, 0, (left + right - stile) / 2, (left + right + stile) / 2)
    for panel in panels:
        _add_panel(shape, panel, _RAISED_PANEL, Finish.WOOD)
    edge = (latch * split(outline, np.array([0, -1, -handle]))[0][:, 0]).max() * latch
    _add_handle(shape, np.array([edge - latch * stile / 2, -THICKNESS / 2, handle]), latch, stile / _STILE, lever)
    return shape


def glazed(outline: Array) -> LeafShape:
    shape, inner = _framed(outline, min(_GLAZING_BAR, np.ptp(outline, axis=0).min() / 8))
    _add_panel(shape, inner, _PANE, Finish.GLASS)
    return shape


def split(ring: Array, line: Array) -> tuple[Array, Array]:
    """The parts of a convex ring behind and before the line ``(nx, nz, d)``. One that is not there has no points."""
    heights = (ring @ line[:2] - line[2]).round(9)
    behind, before = [], []
    for point, height, after, next_height in zip(
        ring, heights, np.roll(ring, -1, 0), np.roll(heights, -1), strict=True
    ):
        behind += [point] if height <= 0 else []
        before += [point] if height >= 0 else []
        if height * next_height < 0:
            crossing = point + (after - point) * height / (height - next_height)
            behind.append(crossing)
            before.append(crossing)
    first, second = (np.reshape(part if len(part) > 2 else [], (-1, 2)) for part in (behind, before))
    return first, second


def _framed(outline: Array, width: float) -> tuple[LeafShape, Array]:
    """The leaf's edge and the frame round it, and what is left within that."""
    shape, inner = LeafShape(), outline
    for start, end in zip(outline, np.roll(outline, -1, axis=0), strict=True):
        normal = np.array([end[1] - start[1], start[0] - end[0]]) / np.linalg.norm(end - start)
        inner, band = split(inner, np.append(normal, normal @ start - width))
        _add_flat(shape, band)
        near = _at_depth(np.array([end, start]), 0)
        shape.faces.append(np.concatenate([near, near[::-1] * (1, -1, 1)]))
        shape.finishes.append(Finish.WOOD)
    return shape, inner


def _divided(shape: LeafShape, panels: list[Array], axis: int, low: float, high: float) -> list[Array]:
    """Put a bar across the panels between two places along an axis."""
    parts = []
    for panel in panels:
        first, rest = split(panel, np.append(np.eye(2)[axis], low))
        bar, second = split(rest, np.append(np.eye(2)[axis], high))
        _add_flat(shape, bar)
        parts += [first, second]
    return parts


def _add_flat(shape: LeafShape, ring: Array) -> None:
    if len(ring):
        shape.add_pair(_at_depth(ring, 0), Finish.WOOD)


def _add_panel(shape: LeafShape, ring: Array, section: tuple[tuple[float, float], ...], finish: Finish) -> None:
    if not len(ring):
        return
    size, middle = np.ptp(ring, axis=0), centroids(Ragged(_at_depth(ring, 0), np.array([len(ring)])))[0, ::2]
    # A small panel has a finer moulding.
    fineness = min(1, size.min() / (4 * section[-1][0]))
    rings = [_at_depth(middle + (ring - middle) * (1 - 2 * fineness * far / size), deep) for far, deep in section]
    for outer, inner in pairwise(rings):
        for corner in range(len(ring)):
            shape.add_pair(np.array([outer[corner - 1], outer[corner], inner[corner], inner[corner - 1]]), Finish.WOOD)
    shape.add_pair(rings[-1], finish)


def _add_handle(shape: LeafShape, place: Array, latch: int, scale: float, lever: bool) -> None:
    for corners in _handle_parts(lever):
        low, high = np.sort(place + np.array(corners) * (latch, 1, 1) * scale, axis=0)
        points = np.array(list(product(*zip(low, high, strict=True))))
        for face in _BOX_FACES:
            shape.add_pair(points[list(face)], Finish.METAL)


def _handle_parts(lever: bool) -> Iterator[tuple[tuple[float, float, float], ...]]:
    """Boxes by two corners, for a latch on the right: a plate, then a spindle and a lever."""
    yield (-0.022, -0.004, -0.11), (0.022, 0, 0.05)
    if lever:
        yield (-0.008, -0.04, -0.008), (0.008, -0.004, 0.008)
        yield (-0.115, -0.052, -0.009), (0.01, -0.04, 0.009)


def _at_depth(ring: Array, depth: float) -> Array:
    return np.insert(ring, 1, depth - THICKNESS / 2, axis=1)
