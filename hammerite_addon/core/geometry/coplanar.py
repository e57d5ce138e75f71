"""Polygons that lie on one another: what two of them share, and which covers what.

Most walls are rectangles, and so is most of what lies on them. Such a pair is four numbers, in the frame of the first,
and needs no clipping.
"""

import numpy as np

from ..arrays.indexing import Array, Mask, RowNumbers, flags, places, starts_of
from ..arrays.table import Ragged, Table, join, take
from . import polygons as poly
from .overlay import UNCOVERED, cut_up, gathered
from .polygons import Polygons
from .tolerances import EXACT, GRAZE, ON_PLANE, TINY

_INWARD = np.array([1, 1, -1, -1])[:, None]


class _Frames(Table):
    """The first corner of each polygon, and the directions and lengths of the two edges there."""

    origin: Array
    along: Array
    across: Array
    length: Array
    width: Array
    is_rectangle: Mask

    @staticmethod
    def of(polygons: Polygons, rows: RowNumbers) -> "_Frames":
        first, second, third, fourth = poly.first_four(polygons, rows)
        along, across = second - first, fourth - first
        length, width = poly.norm(along) + TINY, poly.norm(across) + TINY
        square = np.abs(poly.dot(along, across)) < EXACT * np.minimum(length, width)
        square &= (polygons.counts[rows] == 4) & (poly.norm(third - second - across) < EXACT)
        return _Frames(first, along / length[:, None], across / width[:, None], length, width, square)

    def spans(self, polygons: Polygons, rows: RowNumbers) -> tuple[Array, Mask]:
        """(4, rows): the low and the high corner of each listed polygon in its frame. Also whether it fills that."""
        spokes = poly.first_four(polygons, rows) - self.origin
        s, t = (np.einsum("knx,nx->kn", spokes, axis) for axis in (self.along, self.across))
        ds, dt = np.abs(s - s[[1, 2, 3, 0]]), np.abs(t - t[[1, 2, 3, 0]])
        skew = np.minimum(ds[0] + dt[1] + ds[2] + dt[3], dt[0] + ds[1] + dt[2] + ds[3])
        aligned = self.is_rectangle & (skew < EXACT) & (polygons.counts[rows] == 4)
        return np.stack([s.min(axis=0), t.min(axis=0), s.max(axis=0), t.max(axis=0)]), aligned

    def extents(self) -> Array:
        return np.stack([np.zeros(len(self)), np.zeros(len(self)), self.length, self.width])

    def rectangles(self, spans: Array) -> Polygons:
        left, right = (self.origin + self.along * spans[end, :, None] for end in (0, 2))
        low, high = (self.across * spans[end, :, None] for end in (1, 3))
        points = np.concatenate([left + low, right + low, right + high, left + high], axis=1)
        return Ragged(points.reshape(-1, 3), np.full(len(self), 4, np.intp))


def _common(first: Array, second: Array) -> Array:
    return np.concatenate([np.maximum(first[:2], second[:2]), np.minimum(first[2:], second[2:])])


def _narrowest(spans: Array) -> Array:
    return np.minimum(spans[2] - spans[0], spans[3] - spans[1])


def shared(polygons: Polygons, planes: Array, one: RowNumbers, other: RowNumbers) -> tuple[Polygons, RowNumbers]:
    """The part of each pair's first polygon that the second lies over. Return those that there are, and their pairs."""
    frames = _Frames.of(polygons, one)
    spans, aligned = frames.spans(polygons, other)
    spans = _common(spans, frames.extents())
    rows = (aligned & (_narrowest(spans) > ON_PLANE)).nonzero()[0]
    found, rest = frames[rows].rectangles(spans.take(rows, axis=1)), (~aligned).nonzero()[0]
    if not len(rest):
        return found, rows
    clipped, left = poly.clip(polygons[one[rest]], _sides(polygons, planes, other[rest]))
    rows = np.concatenate([rows, rest[left]])
    order = rows.argsort(kind="stable")
    return join([found, clipped])[order], rows[order]


def _sides(polygons: Polygons, planes: Array, rows: RowNumbers) -> Ragged[Array]:
    used = flags(rows, len(polygons))
    return poly.edge_planes(polygons[used], take(planes, used)[:, :3])[places(used)[rows]]


def cover(
    polygons: Polygons, targets: RowNumbers, covers: Polygons, planes: Array, rows: RowNumbers, ranks: Array
) -> tuple[Polygons, RowNumbers, Array]:
    """As ``overlay``, where region ``i`` is all above or below ``covers[rows[i]]``. The planes are the covers'."""
    if not len(targets):
        return polygons, np.arange(len(polygons)), np.full(len(polygons), UNCOVERED)
    order, touched = targets.argsort(kind="stable"), flags(targets, len(polygons))
    targets, rows, ranks = targets[order], rows[order], ranks[order]
    place, touched = places(touched)[targets], touched.nonzero()[0]
    frames = _Frames.of(polygons, touched)
    spans, aligned = frames[place].spans(covers, rows)
    plain = ~flags(place[~aligned], len(touched))
    easy, rest = plain[place].nonzero()[0], (~plain[place]).nonzero()[0]
    frames, place = frames[plain], places(plain)[place[easy]]
    pieces, origin, best = _cut_up_spans(frames.extents(), place, spans.take(easy, axis=1), ranks[easy])
    found = [(frames[origin].rectangles(pieces), touched[plain][origin], best)]
    if len(rest):
        found.append(cut_up(polygons, targets[rest], _sides(covers, planes, rows[rest]), ranks[rest]))
    return gathered(polygons, *map(join, zip(*found, strict=True)))


def _cut_up_spans(pieces: Array, targets: RowNumbers, spans: Array, ranks: Array) -> tuple[Array, RowNumbers, Array]:
    """``cut_up`` for rectangles. The targets are in rising order."""
    rows, best, done = np.arange(pieces.shape[1]), np.full(pieces.shape[1], UNCOVERED), []
    while True:
        under = pieces.take(targets, axis=1)
        meets = _narrowest(_common(spans, under)) > np.minimum(GRAZE, _narrowest(under) / 2)
        insets = (spans - under) * _INWARD
        partly = insets.max(axis=0) > GRAZE
        whole = (meets & ~partly).nonzero()[0]
        np.minimum.at(best, targets[whole], ranks[whole])
        live = (meets & partly & (ranks < best[targets])).nonzero()[0]
        waiting = np.bincount(targets[live], minlength=len(rows))
        busy, idle = waiting.nonzero()[0], (waiting == 0).nonzero()[0]
        done.append((pieces.take(idle, axis=1).T, rows[idle], best[idle]))
        if not len(busy):
            break
        chosen = live[starts_of(waiting[busy]) + waiting[busy] // 2]
        side, number = insets.take(chosen, axis=1).argmax(axis=0), np.arange(len(busy))
        busy = np.concatenate([busy, busy])
        pieces, rows, best = pieces.take(busy, axis=1), rows[busy], best[busy]
        pieces[side, number] = pieces[side ^ 2, len(number) + number] = spans[side, chosen]
        targets, live = places(waiting > 0)[targets[live]], np.concatenate([live, live])
        targets, spans, ranks = np.concatenate([targets, targets + len(number)]), spans.take(live, axis=1), ranks[live]
    all_pieces, all_rows, all_best = map(join, zip(*done, strict=True))
    return all_pieces.T, all_rows, all_best
