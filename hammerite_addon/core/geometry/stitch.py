"""Joining loose polygons into a mesh in which neighbours share their edges."""

import numpy as np

from ..arrays.indexing import Array, Mask, RowNumbers, components, flags, group_rows, places, run_heads
from ..arrays.keys import edge_keys, mixed
from ..arrays.table import Ragged, join, take
from . import polygons as poly
from .boxes import aabb_overlaps, grown, point_boxes
from .polygons import Polygons
from .tolerances import SAME_PLACE, WELD


def stitch(polygons: Polygons, groups: Array, gap: float) -> tuple[Array, Ragged[Array]]:
    """Weld the polygons of each group across gaps up to the given width, and put each vertex into the edges it is on.

    Return the vertices, and a ring of indices for each polygon. A polygon that has shrunk to a line has an empty one.
    """
    point_groups = groups[polygons.owners]
    place, first = group_rows(mixed(point_groups, *np.round(polygons.values / SAME_PLACE).astype(np.int64).T))
    place, first = first.argsort().argsort()[place], np.sort(first)
    vertices, vertex_groups = take(polygons.values, first), point_groups[first]
    rings = _tidied(Ragged(place, polygons.counts))
    loose = loose_edges(rings)
    # Exact seams first, so that the wide tolerance only ever moves what is really apart.
    for reach in (3 * SAME_PLACE, gap, gap):
        before = rings
        for mend in (welded, with_junctions):
            if len(loose) and (mended := mend(rings, vertices, vertex_groups, reach, loose)) is not rings:
                rings = _tidied(mended)
                loose = loose_edges(rings)
        if reach == gap and rings is before:
            break
    used, index = np.unique(rings.values, return_inverse=True)
    return take(vertices, used), Ragged(index, rings.counts)


def closed_triangles(vertices: Array, rings: Ragged[Array]) -> tuple[Array, Array, RowNumbers, Mask]:
    """Triangles over stitched convex rings, in which each edge is run as often one way as the other.

    Return the vertices with some more, the triangles, the ring of each, and which of them fill a hole beside it.
    """
    filled = rings.counts.nonzero()[0]
    rings, after = rings[filled], following(rings)
    edges = take(vertices, after) - take(vertices, rings.values)
    onward = take(edges, poly.successors(rings))
    straight = poly.norm(poly.cross(edges, onward)) < WELD * poly.norm(edges + onward)
    # A fan from a corner would have triangles of no area along an edge with junctions, so those fan from their middle.
    starred = flags(rings.owners[straight], len(rings)) & (rings.counts > 3)
    spokes, plain = starred[rings.owners].nonzero()[0], rings[~starred]

    # Where three or more faces are each a millimetre from the next, no weld joins them all. The loose edges form loops.
    loose = loose_edges(rings)
    hole, first = group_rows(components(len(vertices), rings.values[loose], after[loose])[rings.values[loose]])
    hubs = join([places(starred)[rings.owners[spokes]], starred.sum() + hole])
    start, end = join([rings.values[spokes], after[loose]]), join([after[spokes], rings.values[loose]])
    middles = poly.middles(Ragged.grouped(take(vertices, start), hubs, starred.sum() + len(first)))
    triangles = join([plain.values[poly.fan_triangles(plain)], np.stack([start, end, len(vertices) + hubs], axis=1)])
    owners = join([(~starred).nonzero()[0].repeat(plain.counts - 2), rings.owners[spokes], rings.owners[loose]])
    return join([vertices, middles]), triangles, filled[owners], np.arange(len(owners)) >= len(owners) - len(loose)


def without_doubles(vertices: Array, triangles: Array) -> tuple[Array, Array, RowNumbers]:
    """The same closed surface with no two triangles on the same vertices, which Blender would take for damage.

    Return the vertices, the triangles, and the row that each came from.
    """
    ordered = np.sort(triangles, axis=1)
    same, first = group_rows(mixed(*ordered.T))
    turn = np.where((triangles < triangles[:, [1, 2, 0]]).sum(axis=1) == 2, 1, -1)
    net = np.bincount(same, turn).astype(np.intp)
    # Those that face each other cancel. Of any that are still doubled, each further one is split at its middle.
    rows = first.repeat(np.abs(net))
    kept = np.where((net > 0).repeat(np.abs(net))[:, None], ordered[rows], ordered[rows, ::-1])
    further = ~run_heads(rows)
    hubs = len(vertices) + np.arange(further.sum()).repeat(3)
    split = np.stack([kept[further].ravel(), kept[further][:, [1, 2, 0]].ravel(), hubs], axis=1)
    vertices = join([vertices, vertices[kept[further]].mean(axis=1)])
    return vertices, join([kept[~further], split]), join([rows[~further], rows[further].repeat(3)])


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
    if len(one) == len(ends):
        return rings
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
    if not on.any():
        return rings
    order = on.nonzero()[0][np.lexsort((share[on], edge[on]))]
    corner = loose[edge[order]]
    counts = rings.counts + np.bincount(rings.owners[corner], minlength=len(rings))
    return Ragged(np.insert(rings.values, corner + 1, vertex[order]), counts)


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
