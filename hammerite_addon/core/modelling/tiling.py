"""Where a texture's repeats lie on one flat wall, and the ways to move them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ..arrays.indexing import Array
from ..geometry import polygons as poly
from .flat_faces import FlatFace
from .projection import surface_axes

SIDES = {"LEFT": (0, 0.0), "RIGHT": (0, 1.0), "BOTTOM": (1, 0.0), "TOP": (1, 1.0)}
"""For each: the texture's axis, and the share of the wall along it."""
_LEAST_SCALE = 1e-4
_MOST_SHEAR = np.radians(85)
_MOST_LINES = 64


def _turn(angle: float) -> Array:
    return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])


@dataclass(frozen=True, eq=False)
class Tiling:
    """Lengths are metres along the wall: right and up as seen from its room, or on a floor along X and Y."""

    face: FlatFace
    size: Array
    """Of the material's texture."""
    origin: Array
    """The corner of one repeat, from the world's origin."""
    scale: Array
    """Negative where it is flipped."""
    rotation: float
    """Anticlockwise, in radians."""
    shear: float = 0.0
    """How far the texture's uprights lean to its right, in radians."""

    @classmethod
    def from_projection(cls, face: FlatFace, size: Array, projection: Array) -> Self:
        """From a (2, 4) map of ``(x, y, z, 1)`` to the texture's metres."""
        plain = cls(face, size, np.zeros(2), np.ones(2), 0.0)
        across, up = projection[:, :3] @ plain.axes.T
        if abs(area := across[0] * up[1] - across[1] * up[0]) < 1e-12:
            return plain
        # Of the two ways to tell a flipped texture, take the one that turns it less.
        x, y = -up if area < 0 and up[1] < -1e-6 else up
        rotation = float(np.arctan2(-x, y))
        (along, lean), (_, rise) = np.array([across, up]) @ _turn(rotation)
        tiling = cls(face, size, np.zeros(2), 1 / np.array([along, rise]), rotation, float(np.arctan(-lean / along)))
        return tiling._pinned(tiling._middle, projection @ (*face.middle, 1) / size)

    @property
    def axes(self) -> Array:
        """(2, 3): the wall's right and up."""
        return surface_axes(self.face.facing)

    @property
    def projection(self) -> Array:
        linear = np.linalg.inv(self._repeat) * self.size[:, None]
        return np.column_stack([linear @ self.axes, linear @ -self.origin])

    @property
    def offset(self) -> Array:
        """From the wall's bottom left to the corner of the repeat that is there."""
        corner = self._corners.min(axis=0)
        return self._from_repeats(np.floor(self._to_repeats(corner) + 0.5)) - corner

    def placed(
        self,
        offset: ArrayLike | None = None,
        scale: ArrayLike | None = None,
        rotation: float | None = None,
        shear: float | None = None,
    ) -> Self:
        """With any of its four numbers set. The others stay."""
        origin = self._corners.min(axis=0) + (self.offset if offset is None else np.asarray(offset))
        factors = self.scale if scale is None else np.asarray(scale, float)
        factors = np.copysign(np.abs(factors).clip(min=_LEAST_SCALE), factors)
        lean = float(np.clip(self.shear if shear is None else shear, -_MOST_SHEAR, _MOST_SHEAR))
        turn = self.rotation if rotation is None else rotation
        return replace(self, origin=origin, scale=factors, rotation=turn, shear=lean)

    def moved(self, by: ArrayLike) -> Self:
        return replace(self, origin=self.origin + np.asarray(by))

    def turned(self, angle: float) -> Self:
        """About the wall's middle."""
        origin = self._middle + _turn(angle) @ (self.origin - self._middle)
        return replace(self, origin=origin, rotation=self.rotation + angle)

    def scaled(self, factors: ArrayLike) -> Self:
        """About the wall's middle, along the texture's own axes. -1 flips it."""
        scaled = self.placed(scale=self.scale * np.asarray(factors))
        return scaled._pinned(self._middle, self._to_repeats(self._middle))

    def sheared(self, angle: float) -> Self:
        """About the wall's middle."""
        return self.placed(shear=self.shear + angle)._pinned(self._middle, self._to_repeats(self._middle))

    def fitted(self, repeats: ArrayLike = (1, 1)) -> Self:
        """So that this many repeats cover the wall, across and up. Where one is 0, the texture keeps its shape."""
        spans, counts = self._to_repeats(self._corners), np.asarray(repeats, float)
        if not counts.any():
            return self
        factors = np.ptp(spans, axis=0) / np.where(counts, counts, 1)
        scaled = self.placed(scale=self.scale * np.where(counts, factors, factors[::-1]))
        return scaled._pinned(self._from_repeats(spans.min(axis=0)), np.zeros(2))

    def justified(self, side: str) -> Self:
        """With the edge of a repeat on one of ``SIDES``, or with CENTRE, a repeat in the middle."""
        spans = self._to_repeats(self._corners)
        low, high = spans.min(axis=0), spans.max(axis=0)
        if side == "CENTRE":
            return self._pinned(self._from_repeats((low + high) / 2), np.full(2, 0.5))
        # A side is the wall's, as it is seen, however the texture is turned or flipped.
        towards = _turn(self.rotation)[SIDES[side][0]] * np.sign(self.scale) * (2 * SIDES[side][1] - 1)
        axis = np.abs(towards).argmax()
        edge = (high if towards[axis] > 0 else low) * (np.arange(2) == axis)
        return replace(self, origin=self._from_repeats(edge))

    def along_next_edge(self) -> Self:
        """Turned anticlockwise until it runs along the next of the wall's edges, and begins at that edge's corner."""
        ends = self.face.edges @ self.axes.T
        # Whichever way the mesh is wound, go round anticlockwise, so that the wall is above each edge.
        ends = ends if np.linalg.det(ends - self._middle).sum() > 0 else ends[:, ::-1]
        angles = np.arctan2(*(ends[:, 1] - ends[:, 0]).T[::-1])
        edge = ((angles - self.rotation - 1e-3) % (2 * np.pi)).argmin()
        return replace(self, origin=ends[edge, 0], rotation=float(angles[edge]))

    def reset(self) -> Self:
        """Aligned with the world."""
        return replace(self, origin=np.zeros(2), scale=np.ones(2), rotation=0.0, shear=0.0)

    def caught(self, reach: float) -> Self:
        """Moved within the reach along each of its axes, to put the edge of a repeat on a corner of the wall."""
        spans = self._to_repeats(self._corners)
        gaps = spans - spans.round()
        gaps = gaps[np.abs(gaps).argmin(axis=0), [0, 1]]
        return replace(self, origin=self._from_repeats(gaps * (np.abs(gaps * self.scale * self.size) <= reach)))

    def turn_to_edge(self, direction: float) -> float:
        """The least turn that lays a line at this angle along an edge of the wall."""
        sides = np.diff(self.face.edges @ self.axes.T, axis=1)[:, 0]
        turns = (np.arctan2(sides[:, 1], sides[:, 0]) - direction + np.pi / 2) % np.pi - np.pi / 2
        return float(turns[np.abs(turns).argmin()])

    def carried_to(self, other: Self) -> Self:
        """The other wall's tiling, were this one's texture folded round the line where their planes meet."""
        here, there = self.face, other.face
        hinge = np.cross(there.facing, here.facing)
        if (sine := np.linalg.norm(hinge)) < 1e-4:
            return replace(self, face=there)
        normals = np.array([here.facing, there.facing, hinge / sine])
        corner = np.linalg.solve(normals, poly.dot(normals, np.array([here.middle, there.middle, there.middle])))
        before, after = (np.array([normals[2], each, np.cross(normals[2], each)]) for each in normals[1::-1])
        linear = self.projection[:, :3] @ after.T @ before
        projection = np.column_stack([linear, self.projection @ (*corner, 1) - linear @ corner])
        return self.from_projection(there, self.size, projection)

    def wrapped_round(self, others: Sequence[Self]) -> list[Self]:
        """The other walls' tilings, were this one's texture carried on from each wall to those that it joins."""
        at_edge = defaultdict(list)
        for number, other in enumerate(others):
            for edge in other.face.edge_marks():
                at_edge[edge].append(number)
        found: dict[int, Self] = {}
        reached = [self]
        for tiling in reached:
            for number in (each for edge in tiling.face.edge_marks() for each in at_edge[edge] if each not in found):
                found[number] = tiling.carried_to(others[number])
                reached.append(found[number])
        return [found.get(number) or self.carried_to(other) for number, other in enumerate(others)]

    def lines(self) -> Array:
        """The edges of its repeats across the wall, as (n, 2, 3) ends. Where they are crowded, only some."""
        edges = self.face.edges
        spans, found = self._to_repeats(edges @ self.axes.T), [np.empty((0, 2, 3))]
        for along, beside in (np.moveaxis(spans, 2, 0), np.moveaxis(spans, 2, 0)[::-1]):
            first, last = int(np.ceil(along.min() + 1e-4)), int(np.floor(along.max() - 1e-4))
            levels = np.arange(first, last + 1, (last - first) // _MOST_LINES + 1 or 1)
            line, edge = np.nonzero((along[:, 0] > levels[:, None]) != (along[:, 1] > levels[:, None]))
            share = (levels[line] - along[edge, 0]) / (along[edge, 1] - along[edge, 0])
            # In order along a line, its crossings go in and out by turns.
            order = np.lexsort((beside[edge, 0] + share * (beside[edge, 1] - beside[edge, 0]), line))
            points = edges[edge, 0] + share[:, None] * (edges[edge, 1] - edges[edge, 0])
            found.append(points[order[: len(order) // 2 * 2]].reshape(-1, 2, 3))
        return np.concatenate(found)

    @property
    def _corners(self) -> Array:
        return self.face.edges[:, 0] @ self.axes.T

    @property
    def _middle(self) -> Array:
        return self.axes @ self.face.middle

    @property
    def _repeat(self) -> Array:
        """Its columns are the two sides of one repeat."""
        return _turn(self.rotation) @ np.array([[1, np.tan(self.shear)], [0, 1]]) * (self.scale * self.size)

    def _to_repeats(self, points: Array) -> Array:
        return (points - self.origin) @ np.linalg.inv(self._repeat).T

    def _from_repeats(self, repeats: Array) -> Array:
        return self.origin + self._repeat @ repeats

    def _pinned(self, point: Array, repeats: Array) -> Self:
        """Moved so that this place in the texture is at the point."""
        return self.moved(point - self._from_repeats(repeats))
