"""Rectangles in space, which stand in for openings wherever a distance to one is needed.

Points here are (3, n), a row for each axis: numpy is several times faster that way round.
"""

from __future__ import annotations

import numpy as np

from ..arrays.indexing import Array, batches, best_of_groups
from ..arrays.table import Ragged, take
from . import polygons as poly

_GRAZING = 1e-3
"""Keeps a crossing well defined for a string that lies in the rectangle's own plane."""
_TESTS_AT_ONCE = 500_000


def dot(first: Array, second: Array) -> Array:
    return np.einsum("ij,ij->j", first, second)


def length(vectors: Array) -> Array:
    return np.sqrt(dot(vectors, vectors))


class Rectangles:
    """One for each column of ``data``. A rectangle of no size is a point."""

    def __init__(self, data: Array) -> None:
        self.data = data = np.ascontiguousarray(data)
        self.center, self.halves = data[:3], data[12:]
        self._axes = data[3:12].reshape(3, 3, data.shape[1])

    along = property(lambda self: self._axes[0])
    across = property(lambda self: self._axes[1])
    normal = property(lambda self: self._axes[2])
    half_length = property(lambda self: self.halves[0])
    half_width = property(lambda self: self.halves[1])

    @staticmethod
    def at(points: Array) -> Rectangles:
        rest = np.append(np.eye(3), (0, 0))[:, None].repeat(points.shape[1], axis=1)
        return Rectangles(np.concatenate([points, rest]))

    @staticmethod
    def around(points: Ragged[Array], edges: Array, normals: Array) -> Rectangles:
        """The smallest rectangle round each flat row of points that runs along one of the row's edges."""
        normal = normals.repeat(points.counts, axis=0)
        across = poly.unit(poly.cross(normal, edges))
        along = poly.cross(across, normal)
        origins = take(points.values, points.starts)
        local = Ragged(points.values - origins.repeat(points.counts, axis=0), points.counts)
        spans = np.empty((2, 2, len(edges)))
        for batch in batches(points.counts[points.owners], _TESTS_AT_ONCE):
            tried = local[points.owners[batch]]
            for span, axis in zip(spans, (along, across), strict=True):
                reach = poly.dot(tried.values, axis[batch].repeat(tried.counts, axis=0))
                span[:, batch] = poly.lowest(reach, tried), poly.highest(reach, tried)
        size = spans[:, 1] - spans[:, 0]
        best = best_of_groups(points.owners, np.where(across.any(axis=1), -size[0] * size[1], -np.inf))
        along, across, middle = along[best].T, across[best].T, spans[:, :, best].mean(axis=1)
        center = origins.T + middle[0] * along + middle[1] * across
        return Rectangles(np.concatenate([center, along, across, normals.T, size[:, best] / 2]))

    def __len__(self) -> int:
        return self.data.shape[1]

    def __getitem__(self, rows: Array) -> Rectangles:
        return Rectangles(self.data.take(rows, axis=1, mode="wrap"))

    def followed_by(self, others: Rectangles) -> Rectangles:
        return Rectangles(np.concatenate([self.data, others.data], axis=1))

    @property
    def areas(self) -> Array:
        return 4 * self.half_length * self.half_width

    def corners(self) -> list[Array]:
        along, across = self.along * self.half_length, self.across * self.half_width
        return [self.center + corner for corner in (along + across, across - along, -along - across, along - across)]

    def shrunk(self, margin: float) -> Rectangles:
        return Rectangles(np.concatenate([self.data[:12], np.maximum(self.halves - margin, 0)]))

    def nearest(self, points: Array) -> Array:
        """The point of each rectangle that is nearest to its own point."""
        return self._place(self._clamp(_project(self._axes[:2], points - self.center)))

    def distances(self, points: Array) -> Array:
        local = _project(self._axes, points - self.center)
        local[:2] -= self._clamp(local[:2])
        return length(local)

    def crossing(self, starts: Array, ends: Array) -> Array:
        """Where a string from each start to its end passes through the rectangle when it is pulled tight."""
        start, end = _project(self._axes, starts - self.center), _project(self._axes, ends - self.center)
        before, after = start[2] ** 2 + _GRAZING**2, end[2] ** 2 + _GRAZING**2
        start, end = start[:2], end[:2]
        span = end - start
        first = self._clamp(start + span / (1 + np.sqrt(after / before)))
        # Caught on an edge, it slides along it to where it would run straight if the corner were unfolded.
        ratio = np.sqrt((after + (end - first) ** 2) / (before + (start - first) ** 2))
        return self._place(self._clamp(start + span / (1 + ratio[::-1])))

    def _clamp(self, local: Array) -> Array:
        return np.maximum(np.minimum(local, self.halves), -self.halves)

    def _place(self, local: Array) -> Array:
        return np.einsum("aij,aj->ij", self._axes[:2], local) + self.center


def _project(axes: Array, vectors: Array) -> Array:
    return np.einsum("aij,ij->aj", axes, vectors)
