"""Rays that walk from one convex fragment of air to the next, many at a time."""

from dataclasses import dataclass

import numpy as np

from ...arrays.indexing import Array, best_of_runs, owners_of, ranges, starts_of
from ...arrays.table import join, take
from ...geometry import polygons as poly
from ...geometry import polyhedra
from ...geometry.polygons import Polygons
from ...steps import Steps, between
from .probes import Probes

_ROW = 6
"""A fragment's planes are tested this many at a time. Most have no more."""
_MOST_STEPS, _STEPS_AT_ONCE = 2000, 8
_RAYS_AT_ONCE = 20_000
_NEVER = np.float32(1e30)


@dataclass(frozen=True, eq=False)
class Hits:
    piece: Array
    """The piece that each ray ended on, or -1 if it reached its limit or was lost in a crack."""
    distance: Array
    crossings: tuple[Array, Array, Array]
    """The ray, the piece and the distance, each time that a ray passed from one probe's lump to another's."""


class Tracer:
    """A piece is a wall, or a gate as seen from one side: first the walls, then the gates, then the gates reversed.

    Rays end on walls, on doors and at excluded rooms.
    """

    def __init__(self, probes: Probes) -> None:
        walls, gates = probes.air.walls, probes.air.gates
        self.probes = probes
        self.fragment = join([walls.cell, *gates.cells.T])
        self.plane = join([walls.plane, gates.plane, -gates.plane])
        self.polygon = join([walls.polygon, gates.polygon, poly.reverse(gates.polygon)])
        self.side = join([np.full(len(walls), -1), gates.side, np.where(gates.side < 0, -1, gates.side ^ 1)])
        self.border = join([np.full(len(walls), -1), probes.borders.of_gate, probes.borders.of_gate])
        beyond = join([np.full(len(walls), -1), *gates.cells.T[::-1]])
        self.beyond = np.where((self.side < 0) & (probes.of_fragment[beyond] >= 0), beyond, -1)
        self._origin = probes.cells.bins[:3] + probes.cells.bin_counts * probes.cells.bins[3] / 2

    def prepare(self) -> Steps["Tracer"]:
        cells = self.probes.air.cells
        # Several faces of a fragment may lie in one plane. The first of them stands for all.
        self._rows = -(-cells.counts // _ROW)
        self._first_row = starts_of(self._rows)
        slot = ranges(self._first_row * _ROW, cells.counts)
        planes = np.tile(np.array([0, 0, 0, 1], np.float32), (self._rows.sum() * _ROW, 1))
        planes[slot] = self._local(cells.values.plane)
        same = np.empty(len(slot), np.intp)
        for some in _batches(len(slot)):
            yield 0.3 * some.start / len(slot)
            same[some] = self._faces(cells.owners[some], cells.values.plane[some], None)
        planes[slot[same != np.arange(len(slot))]] = 0, 0, 0, 1
        self._planes = planes.reshape(-1, _ROW, 4).transpose(0, 2, 1).reshape(-1, 4 * _ROW)
        yield 0.3
        middles, faces = poly.middles(self.polygon), []
        for some in _batches(len(self.fragment)):
            faces.append(slot[same[self._faces(self.fragment[some], self.plane[some], middles[some])]])
            yield 0.3 + 0.5 * some.start / len(self.fragment)
        face = np.concatenate(faces)

        # Where a face has several pieces, the ray is in the one whose edges it is furthest inside.
        several = np.bincount(face)[face] > 1
        quads, piece = _quads(self.polygon[several])
        piece = np.append(np.flatnonzero(several)[piece], np.flatnonzero(~several))
        yield 0.85
        edges = np.zeros((len(piece), 4, 4), np.float32)
        along = (np.roll(quads, -1, axis=1) - quads).reshape(-1, 3)
        outward = poly.unit(poly.cross(along, self.plane[piece[: len(quads)], :3].repeat(4, axis=0)))
        sides = self._local(poly.planes_through(quads.reshape(-1, 3), outward))
        sides[poly.dot(along, along) < 1e-12] = 0, 0, 0, _NEVER
        edges[: len(quads)] = sides.reshape(-1, 4, 4).transpose(0, 2, 1)
        yield 0.95
        order = face[piece].argsort(kind="stable")
        self._edges, self._piece = edges.reshape(-1, 16)[order], np.append(piece[order], -1)
        self._counts = np.bincount(face[piece], minlength=len(planes))
        self._starts = np.where(self._counts > 0, starts_of(self._counts), -1)
        self._next, self._leaves = np.append(self.beyond, -1), np.append((self.border >= 0) & (self.beyond >= 0), False)
        return self

    def _local(self, planes: Array) -> Array:
        """From the level's middle, so that single precision is enough."""
        return np.column_stack([planes[:, :3], planes[:, 3] - (planes[:, :3] * self._origin).sum(axis=1)])

    def _faces(self, fragments: Array, planes: Array, points: Array | None) -> Array:
        """The face of each fragment that is most like the plane, and nearest to the point in it."""
        cells = self.probes.air.cells
        row, face = cells.expand(fragments)
        own = take(polyhedra.planes_of(cells).values, face)
        unlike = poly.norm(own[:, :3] - take(planes, row)[:, :3])
        apart = own[:, 3] - planes[row, 3] if points is None else poly.signed_distances(take(points, row), own)
        return face[best_of_runs(-(unlike + np.abs(apart)).round(7), cells.counts[fragments])]

    def trace(self, fragments: Array, origins: Array, directions: Array, limits: Array | None = None) -> Steps[Hits]:
        count = len(fragments)
        ray, fragment = np.arange(count), fragments
        state = np.zeros((7, count), np.float32)
        state[:3], state[3:6] = (origins - self._origin).T, directions.T
        ends, distances = np.full(count, -1), np.zeros(count, np.float32)
        crossings = [(ray[:0], ray[:0], distances[:0])]
        for step in range(1, _MOST_STEPS):
            if not len(ray):
                break
            if step % _STEPS_AT_ONCE == 0:
                yield 0.0
            far, face = self._exits(fragment, state)
            far = np.maximum(far, state[6], out=state[6])
            piece = self._pieces(face, state)
            if limits is None:
                left = self._leaves.take(piece).nonzero()[0]
                crossings.append((ray.take(left), piece.take(left), far.take(left)))
            else:
                piece[far >= limits.take(ray)] = -1
            ends[ray], distances[ray] = piece, far
            fragment = self._next.take(piece)
            going = (fragment >= 0).nonzero()[0]
            ray, fragment, state = ray.take(going), fragment.take(going), state.take(going, axis=1)
        ends[ray] = -1
        ray, piece, far = (np.concatenate(column) for column in zip(*crossings, strict=True))
        return Hits(ends, distances, (ray, piece, far))

    def blockers(self, fragments: Array, starts: Array, ends: Array) -> Steps[Array]:
        """The piece that stands between each start and its end, or -1."""
        found = np.empty(len(fragments), np.intp)
        for some in _batches(len(fragments)):
            offsets = ends[some] - starts[some]
            lengths = poly.norm(offsets)
            directions = np.where(lengths[:, None] > 0, poly.unit(offsets), 1)
            share, rays = some.start / len(fragments), (fragments[some], starts[some], directions, lengths - 0.01)
            found[some] = (yield from between(share, share, self.trace(*rays))).piece
            yield share
        return found

    def _exits(self, fragment: Array, state: Array) -> tuple[Array, Array]:
        """How far along each ray leaves its fragment, and by which face."""
        row = self._first_row.take(fragment)
        far, face = self._nearest(row, state)
        more = (self._rows.take(fragment) > 1).nonzero()[0]
        if len(more):
            counts = self._rows.take(fragment.take(more)) - 1
            other, faces = self._nearest(ranges(row.take(more) + 1, counts), state.take(more.repeat(counts), axis=1))
            best = best_of_runs(-other, counts)
            nearer = other.take(best) < far.take(more)
            far[more[nearer]], face[more[nearer]] = other[best[nearer]], faces[best[nearer]]
        return far, face

    def _nearest(self, row: Array, state: Array) -> tuple[Array, Array]:
        x, y, z, offset = np.ascontiguousarray(self._planes.take(row, axis=0).T).reshape(4, _ROW, -1)
        speed = x * state[3] + y * state[4] + z * state[5]
        gap = offset - x * state[0] - y * state[1] - z * state[2]
        far = np.where(speed > 1e-7, np.maximum(gap, 0) / np.maximum(speed, 1e-7), _NEVER)
        # Positive floats sort as their bits do. With the face in the last bits, one minimum finds both.
        least = (far.view(np.int32) & ~7 | np.arange(_ROW, dtype=np.int32)[:, None]).min(axis=0)
        return least.view(np.float32), row * _ROW + (least & 7)

    def _pieces(self, face: Array, state: Array) -> Array:
        quad, counts = self._starts.take(face), self._counts.take(face)
        several = (counts > 1).nonzero()[0]
        if len(several):
            counts, own = counts.take(several), state.take(several, axis=1)
            points = (own[:3] + own[3:6] * own[6]).repeat(counts, axis=1)
            listed = ranges(quad.take(several), counts)
            x, y, z, offset = np.ascontiguousarray(self._edges.take(listed, axis=0).T).reshape(4, 4, -1)
            depth = (offset - x * points[0] - y * points[1] - z * points[2]).min(axis=0)
            quad[several] = listed.take(best_of_runs(depth, counts))
        return self._piece.take(quad)


def _batches(count: int) -> list[slice]:
    return [slice(start, start + _RAYS_AT_ONCE) for start in range(0, count, _RAYS_AT_ONCE)]


def _quads(polygons: Polygons) -> tuple[Array, Array]:
    """Fans of (n, 4, 3) corners, a triangle having its last twice, and the polygon of each."""
    counts = (polygons.counts - 1) // 2
    owner = owners_of(counts)
    corners = 2 * ranges(np.zeros(len(counts), np.intp), counts)[:, None] * (0, 1, 1, 1) + (0, 1, 2, 3)
    corners = np.minimum(corners, polygons.counts[owner, None] - 1) + polygons.starts[owner, None]
    return take(polygons.values, corners.ravel()).reshape(-1, 4, 3), owner
