"""The few planes that stand for a room's walls: RANSAC proposes them, and those that cover most are taken first."""

import numpy as np

from ...arrays.indexing import Array
from ...arrays.table import join
from ...geometry import polygons as poly
from ...geometry.tolerances import PARALLEL

_ALIKE = 0.72
_FLATTEST_STAIR, _RISER = -0.95, 0.3
"""A slope takes in walls that are far less like it, or the risers of a stair would make a steeper one."""
_AREA_FOR_A_SEED, _MOST_SEEDS = 1.5, 250
_NEIGHBOURHOOD = 1.2
_SQUARE = 0.997
"""A normal that is this like an axis becomes it."""
_LEAST_AREA = 0.4
_PASSES = 3
_EXACT = 0.5
"""A plane scores this much more for a wall that is exactly parallel to it."""


def find_patches(points: Array, normals: Array, areas: Array, relief: Array) -> tuple[Array, Array]:
    """For each sample of a wall, its patch or -1. Also return the normal of each patch.

    ``relief`` is how far to either side of its plane each may lie.
    """
    patch, points, found = np.full(len(points), -1), points - points.mean(axis=0), [normals[:0]]
    for _ in range(_PASSES):
        rows = np.flatnonzero(patch < 0)
        if (total := areas[rows].sum()) < _LEAST_AREA:
            break
        count = int(min(total / _AREA_FOR_A_SEED + 8, _MOST_SEEDS, len(rows)))
        seeds = areas[rows].cumsum().searchsorted((np.arange(count) + 0.5) * total / count)
        tried, scores = _proposals(points[rows], normals[rows], relief[rows], seeds)
        worth = _single(areas[rows])
        totals: Array = scores @ worth
        # What a pass leaves gets seeds of its own in the next, so slight planes wait for that.
        least = max(_LEAST_AREA, 4 * relief.mean() ** 2) if count < _MOST_SEEDS else total / count
        while totals[best := totals.argmax()] > least:
            taken = np.flatnonzero((scores[best] > 0) & (patch[rows] < 0))
            patch[rows[taken]] = len(found) - 1
            totals -= scores[:, taken] @ worth[taken]
            found.append(tried[best, None])
    return patch, join(found)


def _single(values: Array) -> Array:
    """Single precision is twice as quick, and good enough for a choice."""
    return np.ascontiguousarray(values, np.float32)


def _proposals(points: Array, normals: Array, relief: Array, seeds: Array) -> tuple[Array, Array]:
    """Planes through the seeds, as their normals and how well each stands for each sample."""
    moments = np.column_stack([np.ones(len(points)), points, (points[:, :, None] * points[:, None]).reshape(-1, 9)])
    places, ways, relief = _single(points.T), _single(normals.T), _single(relief)

    def scores(middles: Array, tried: Array) -> Array:
        facing = _single(tried) @ ways
        strays = ((_single(tried) @ places - _single(poly.dot(middles, tried))[:, None]) / relief) ** 2
        alike = _single(np.where((tried[:, 2:] < -_ALIKE) & (tried[:, 2:] > _FLATTEST_STAIR), _RISER, _ALIKE))
        return (1 - strays / 2 + _single(facing > PARALLEL) * _EXACT) * ((strays < 1) & (facing > alike))

    def fitted(members: Array, before: Array) -> tuple[Array, Array]:
        """By least squares. Members that do not spread in two directions keep the normal that they had."""
        sums = members @ moments
        means = sums / np.maximum(sums[:, :1], 1)
        middles = means[:, 1:4]
        spreads, axes = np.linalg.eigh(means[:, 4:].reshape(-1, 3, 3) - middles[:, :, None] * middles[:, None])
        facing = poly.dot(axes[:, :, 0], before)[:, None]
        good = (spreads[:, 1:2] > 2 * spreads[:, :1] + 0.01) & (np.abs(facing) > _ALIKE)
        return middles, np.where(good, axes[:, :, 0] * np.sign(facing), before)

    # Each seed proposes its wall's own plane, and one that is fitted round it, such as the slope of a stair.
    at, own = points[seeds], normals[seeds]
    apart = (places**2).sum(axis=0) - _single(2 * at) @ places + _single(poly.dot(at, at))[:, None]
    middles, tried = fitted((apart < _NEIGHBOURHOOD**2) & (_single(own) @ ways > _ALIKE), own)
    middles, tried = fitted(scores(middles, tried) > 0, tried)
    tried = np.vstack([own, np.where(np.abs(tried).max(axis=1, keepdims=True) > _SQUARE, tried.round(), tried)])
    return tried, scores(np.vstack([at, middles]), tried)
