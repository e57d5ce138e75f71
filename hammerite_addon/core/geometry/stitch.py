"""Joining loose polygons into a mesh in which neighbours share their edges."""

import numpy as np

from ..arrays.indexing import Array, components, group_rows, run_heads
from ..arrays.keys import edge_keys
from ..arrays.table import Ragged, take
from . import polygons as poly
from .boxes import aabb_overlaps, grown, point_boxes
from .polygons import Polygons
from .tolerances import SAME_PLACE


def stitch(polygons: Polygons, groups: Array, gap: float) -> tuple[Array, Ragged[Array]]:
    """Weld the polygons of each group across gaps up to the given width, and put each vertex into the edges it is on.

    Return the vertices, and a ring of indices for each polygon. A polygon that has shrunk to a line has an empty one.
    """
    point_groups = groups[polygons.owners]
    place, first = group_rows(point_groups, *np.round(polygons.values / SAME_PLACE).T)
    vertices, vertex_groups = take(polygons.values, first), point_groups[first]
    rings = _tidied(Ragged(place, polygons.counts))
    # Exact seams first, so that the wide tolerance only ever moves what is really apart.
    for reach in (3 * SAME_PLACE, gap, gap):
        rings = _tidied(welded(rings, vertices, vertex_groups, reach, loose_edges(rings)))
        rings = _tidied(with_junctions(rings, vertices, vertex_groups, reach, loose_edges(rings)))
    used, index = np.unique(rings.values, return_inverse=True)
    return take(vertices, used), Ragged(index, rings.counts)


def caps(vertices: Array, rings: Ragged[Array]) -> tuple[Array, Ragged[Array], Array]:
    """Close each hole with triangles round its middle. Return the middles, the triangles, and the ring beside each.

    The middles are numbered after the vertices.
    """
    loose = loose_edges(rings)
    start, end = rings.values[loose], following(rings)[loose]
    hole, first = group_rows(components(len(vertices), start, end)[start])
    middles = poly.middles(Ragged.grouped(take(vertices, start), hole, len(first)))
    triangles = np.stack([end, start, len(vertices) + hole], axis=1)
    return middles, Ragged(triangles.ravel(), np.full(len(loose), 3)), rings.owners[loose]


def following(rings: Ragged[Array]) -> Array:
    """The vertex after each one in its ring. Rings may be empty."""
    return rings.values[poly.successors(Ragged(rings.values, rings.counts[rings.counts > 0]))]


def loose_edges(rings: Ragged[Array]) -> Array:
    """The corners that start an edge which is not run the other way as often."""
    start, end = rings.values, following(rings)
    edge = np.unique(edge_keys(start, end), return_inverse=True)[1]
    return np.flatnonzero(np.bincount(edge, np.sign(end - start))[edge] != 0)


def welded(rings: Ragged[Array], vertices: Array, groups: Array, reach: float, loose: Array) -> Ragged[Array]:
    """Merge those ends of the loose edges that are within reach of each other, and in one group."""
    ends = np.union1d(rings.values[loose], following(rings)[loose])
    boxes = point_boxes(take(vertices, ends))
    one, other = aabb_overlaps(grown(boxes, reach), boxes, groups[ends], groups[ends])
    cluster = components(len(ends), one, other)
    merged = np.arange(len(vertices))
    merged[ends] = ends[np.unique(cluster, return_index=True)[1]][cluster]
    return Ragged(merged[rings.values], rings.counts)


def with_junctions(rings: Ragged[Array], vertices: Array, groups: Array, reach: float, loose: Array) -> Ragged[Array]:
    """Put the ends of the loose edges into the other loose edges of their group that they lie on."""
    start, end = rings.values[loose], following(rings)[loose]
    ends, tail, head = np.union1d(start, end), take(vertices, start), take(vertices, end)
    boxes = grown(np.concatenate([np.minimum(tail, head), np.maximum(tail, head)], axis=1), reach)
    edge, found = aabb_overlaps(boxes, point_boxes(take(vertices, ends)), groups[start], groups[ends])
    vertex = ends[found]
    between = (vertex != start[edge]) & (vertex != end[edge])
    edge, vertex = edge[between], vertex[between]
    way, offset = take(head - tail, edge), take(vertices, vertex) - take(tail, edge)
    share = poly.dot(offset, way) / poly.dot(way, way)
    on = (share > 0) & (share < 1) & (poly.norm(offset - way * share[:, None]) <= reach)
    corner = np.concatenate([np.arange(len(rings.values)), loose[edge[on]]])
    order = np.lexsort((np.concatenate([np.zeros(len(rings.values)), share[on]]), corner))
    values = np.concatenate([rings.values, vertex[on]])[order]
    return Ragged(values, np.bincount(rings.owners[corner], minlength=len(rings)))


def _tidied(rings: Ragged[Array]) -> Ragged[Array]:
    """Without edges of no length, spikes that go out and straight back, and rings of fewer than three."""
    while True:
        rings = rings.where((rings.counts >= 3)[rings.owners])
        after = following(rings)
        needless = rings.values == after
        if not needless.any():
            # One spike's tip in each ring at a time; its base is then an edge of no length.
            before_tip = np.flatnonzero(rings.values == following(Ragged(after, rings.counts)))
            before_tip = before_tip[run_heads(rings.owners[before_tip])]
            needless[following(Ragged(np.arange(len(after)), rings.counts))[before_tip]] = True
        if not needless.any():
            return rings
        rings = rings.where(~needless)
