"""Rectangles in space, which stand in for openings wherever a distance to one is needed.

Points here are (3, n), a row for each axis: numpy is several times faster that way round.
"""

from __future__ import annotations

import numpy as np

from ..arrays import Array, best_of_groups, blocks
from ..geometry import polygons as poly
from ..table import Ragged, take

_TESTS_AT_ONCE = 500_000


def dot(first: Array, second: Array) -> Array:
    return np.einsum("ij,ij->j", first, second)


def length(vectors: Array) -> Array:
    return np.sqrt(dot(vectors, vectors))


class Rectangles:
    """One for each column of ``data``. A rectangle of no size is a point."""

    def __init__(self, data: Array) -> None:
        self.data = data = np.ascontiguousarray(data)
        self.center, self.along, self.across, self.normal = data[0:3], data[3:6], data[6:9], data[9:12]
        self.half_length, self.half_width = data[12], data[13]

    @staticmethod
    def at(points: Array) -> Rectangles:
        return Rectangles(np.concatenate([points, np.zeros((11, points.shape[1]))]))

    @staticmethod
    def around(points: Ragged[Array], edges: Array, normals: Array) -> Rectangles:
        """The smallest rectangle round each flat row of points that runs along one of the row's edges."""
        normal = normals.repeat(points.counts, axis=0)
        across = poly.unit(poly.cross(normal, edges))
        along = poly.cross(across, normal)
        origins = take(points.values, points.starts)
        local = Ragged(points.values - origins.repeat(points.counts, axis=0), points.counts)
        spans = np.empty((2, 2, len(edges)))
        for block in blocks(points.counts[points.owners], _TESTS_AT_ONCE):
            tried = local[points.owners[block]]
            for span, axis in zip(spans, (along, across), strict=True):
                reach = poly.dot(tried.values, axis[block].repeat(tried.counts, axis=0))
                span[:, block] = poly.lowest(reach, tried), poly.highest(reach, tried)
        size = spans[:, 1] - spans[:, 0]
        best = best_of_groups(points.owners, np.where(across.any(axis=1), -size[0] * size[1], -np.inf))
        along, across, middle = along[best].T, across[best].T, spans[:, :, best].mean(axis=1)
        center = origins.T + middle[0] * along + middle[1] * across
        return Rectangles(np.concatenate([center, along, across, normals.T, size[:, best] / 2]))

    def __len__(self) -> int:
        return self.data.shape[1]

    def __getitem__(self, rows: Array) -> Rectangles:
        return Rectangles(self.data.take(rows, axis=1))

    def followed_by(self, others: Rectangles) -> Rectangles:
        return Rectangles(np.concatenate([self.data, others.data], axis=1))

    @property
    def areas(self) -> Array:
        return 4 * self.half_length * self.half_width

    def corners(self) -> list[Array]:
        along, across = self.along * self.half_length, self.across * self.half_width
        return [self.center + corner for corner in (along + across, across - along, -along - across, along - across)]

    def shrunk(self, margin: float) -> Rectangles:
        return Rectangles(np.concatenate([self.data[:12], np.maximum(self.data[12:] - margin, 0)]))

    def nearest(self, points: Array) -> Array:
        """The point of each rectangle that is nearest to its own point."""
        offset = points - self.center
        found = self.along * np.maximum(np.minimum(dot(offset, self.along), self.half_length), -self.half_length)
        found += self.across * np.maximum(np.minimum(dot(offset, self.across), self.half_width), -self.half_width)
        found += self.center
        return found

    def distances(self, points: Array) -> Array:
        return length(self.nearest(points) - points)

    def crossing(self, starts: Array, ends: Array) -> Array:
        """About where a string from each start to its end passes through the rectangle when it is pulled tight."""
        before, after = self.distances(starts), self.distances(ends)
        return self.nearest(starts + (ends - starts) * (before / (before + after + 1e-9)))
