"""Pairs of floors' edges that face each other in plan, side by side or across a gap."""

import numpy as np

from ..arrays.indexing import Array, starts_of
from ..arrays.keys import packed_keys, unpacked_pairs
from ..arrays.table import Table, join, take
from ..geometry import polygons as poly
from ..geometry.boxes import aabb_overlaps
from ..geometry.polygons import Polygons
from ..geometry.tolerances import TOUCH
from ..level.rays import segment_boxes

SEAM = 1.5 * TOUCH
"""Edges this close in plan meet."""
_NARROWEST = 1e-4
_MOST_SECTORS = 16


class Edges(Table):
    floor: Array
    start: Array
    end: Array
    """Seen from above, the floor is on the left."""

    @staticmethod
    def of(polygons: Polygons) -> "Edges":
        return Edges(polygons.owners, polygons.values, take(polygons.values, poly.successors(polygons)))

    @property
    def lengths(self) -> Array:
        """In plan."""
        return np.hypot(*(self.end - self.start).T[:2])


class Stretches(Table):
    """Parts of edges, each with another edge opposite all along it."""

    edges: Array
    """(stretches, 2): its own and the opposite one."""
    ends: Array
    """(stretches, 2, 3), in the order of its edge."""
    widths: Array
    """(stretches, 2): how far out the opposite edge is at each end."""


def facing_stretches(edges: Edges, nearest: float, furthest: float, step: float, opposed: float) -> Stretches:
    """Where one edge has another so far out from it, and within a step in height.

    ``opposed`` is the least cosine of the angle between the one and the reverse of the other.
    """
    lengths, vectors = edges.lengths, edges.end - edges.start
    slopes = vectors / np.maximum(lengths, 1e-12)[:, None]
    reach = np.array([furthest, furthest, step]) / 2
    boxes = segment_boxes(edges.start, edges.end) + np.append(-reach, reach)
    one, other = _opposed_pairs(boxes, slopes[:, 0].copy(), slopes[:, 1].copy(), opposed)
    apart = edges.floor[one] != edges.floor[other]
    one, other = one[apart], other[apart]

    # The other edge's ends, along this one and from it. It runs the opposite way.
    axis, offset = take(slopes, one), take(edges.start, other) - take(edges.start, one)
    ends = np.stack([offset + take(vectors, other), offset])
    along = ends[..., 0] * axis[:, 0] + ends[..., 1] * axis[:, 1]
    out, above = ends[..., 0] * axis[:, 1] - ends[..., 1] * axis[:, 0], ends[..., 2] - along * axis[:, 2]
    low, high = np.maximum(along[0], 0), np.minimum(along[1], lengths[one])
    for gap, least, most in ((above, -step, step), (out, nearest, furthest)):
        rate = (gap[1] - gap[0]) / np.maximum(along[1] - along[0], 1e-12)
        rate = np.where(np.abs(rate) < 1e-12, 1e-12, rate)
        limits = along[0] + (np.array([[least], [most]]) - gap[0]) / rate
        low, high = np.maximum(low, limits.min(axis=0)), np.minimum(high, limits.max(axis=0))
    kept = np.flatnonzero(high - low > _NARROWEST)
    span = np.stack([low[kept], high[kept]], axis=1)
    return Stretches(
        edges=np.stack([one[kept], other[kept]], axis=1),
        ends=take(edges.start, one[kept])[:, None] + take(axis, kept)[:, None] * span[..., None],
        widths=out[0, kept, None] + (span - along[0, kept, None]) * rate[kept, None],
    )


def _opposed_pairs(boxes: Array, x: Array, y: Array, opposed: float) -> tuple[Array, Array]:
    """The edges whose boxes meet and whose directions are opposed. Each pair comes both ways round, in sorted order.

    Most boxes meet only at a corner, so edges are first put into sectors by their heading.
    """
    slack = np.arccos(opposed) + 1e-6
    sectors = int(np.clip(np.pi // slack, 1, _MOST_SECTORS))
    # Turned a little, so that the usual headings are not on a border between sectors.
    heading = (np.arctan2(y, x) + 0.2) % (2 * np.pi)

    def sector(angles: Array) -> Array:
        return np.floor(angles * (sectors / (2 * np.pi))).astype(np.intp) % sectors

    # Of any two opposed edges, at least one heads this way.
    leading = heading < np.pi + slack
    first = np.flatnonzero(leading)
    low, high = sector(heading + (np.pi - slack)), sector(heading + (np.pi + slack))
    second = join([np.arange(len(x)), np.flatnonzero(low != high)])
    groups = sector(heading[first]), join([low, high[low != high]])
    one, other = aabb_overlaps(take(boxes, first), take(boxes, second), *groups)
    one, other = first[one], second[other]
    facing = x[one] * x[other] + y[one] * y[other] < -opposed
    one, other = one[facing], other[facing]
    once = ~leading[other]
    return unpacked_pairs(np.sort(join([packed_keys(one, other), packed_keys(other[once], one[once])])))


def seams(edges: Edges, step: float) -> Stretches:
    """Where edges meet in plan. Each seam comes twice, once from either side."""
    return facing_stretches(edges, -SEAM, SEAM, step, 0.999)


def unmet(edges: Edges, met: Stretches) -> Edges:
    """The parts of the edges that are in none of these stretches."""
    own, lengths, rows = met.edges[:, 0], edges.lengths, np.arange(len(edges))
    spans = np.hypot(*(met.ends - take(edges.start, own)[:, None]).transpose(2, 0, 1)[:2])
    # Laid end to end, the edges are one line. An empty stretch at each end of each keeps them apart.
    own, spans = join([rows, own, rows]), join([np.zeros((len(rows), 2)), spans, np.stack([lengths] * 2, axis=1)])
    offsets = starts_of(lengths + 1)
    low, high = (spans + offsets[own, None]).T
    order = low.argsort(kind="stable")
    own, low, high = own[order], low[order], np.maximum.accumulate(high[order])
    free = np.flatnonzero((own[1:] == own[:-1]) & (low[1:] - high[:-1] > TOUCH))
    own = own[free]
    whole = edges[own]
    slopes = (whole.end - whole.start) / lengths[own, None]
    start, end = (whole.start + slopes * (at - offsets[own])[:, None] for at in (high[free], low[free + 1]))
    return Edges(whole.floor, start, end)
