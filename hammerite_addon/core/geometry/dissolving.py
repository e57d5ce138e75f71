"""Taking the vertices that add nothing to its shape out of a closed mesh of triangles.

Triangles come in flat *sheets*. A *crease* is an edge between two sheets. A vertex is needless if it lies within a
sheet, or on a straight crease. It goes by sliding along an edge into its neighbour, which keeps the mesh closed.
"""

import numpy as np

from ..arrays.indexing import Array, Mask, RowNumbers, best_of_groups, find, flags, run_heads
from ..arrays.keys import edge_keys, mixed, packed_keys, unpacked_pairs
from ..arrays.table import Ragged, join, take
from . import polygons as poly
from .tolerances import GRAZE, NO_AREA, TOUCH

_NEXT = [1, 2, 0]
_MOST_FLIPS = 16


def dissolved(vertices: Array, triangles: Array, sheets: Array, normals: Array) -> tuple[Array, RowNumbers]:
    """Return the triangles that are left, and the row that each had. The normals are the triangles' sheets'."""
    needless, ends = _needless(vertices, triangles, sheets)
    rows, done, stuck = np.arange(len(triangles)), [], np.zeros(len(vertices), bool)
    flips = np.zeros(len(vertices), np.intp)
    luck = (mixed(np.arange(len(vertices))) >> np.uint64(11)) / 2.0**53
    while True:
        busy = needless[triangles].any(axis=1)
        done.append((take(triangles, ~busy), rows[~busy]))
        triangles, rows = triangles[busy], rows[busy]
        # No two that move share a triangle. Those with few triangles go first, before others slide into them.
        turn = np.where(needless & ~stuck, np.bincount(triangles.ravel(), minlength=len(vertices)) // 4 + luck, np.inf)
        turns = turn[triangles]
        waiting = flags(triangles[turns > turns.min(axis=1, keepdims=True)], len(vertices))
        triangle, corner = ((turns < np.inf) & ~waiting[triangles]).nonzero()
        if not len(triangle):
            all_triangles, all_rows = map(join, zip(*done, (triangles, rows), strict=True))
            return all_triangles, all_rows
        order = triangles[triangle, corner].argsort(kind="stable")
        triangle, corner = triangle[order], corner[order]
        fans = np.stack([triangles[triangle, (corner + step) % 3] for step in range(3)], axis=1)
        stuck[fans[:, 0]] = True
        moving, onto = _slides(vertices, fans, take(normals, rows[triangle]), ends)
        needless[moving] = False

        # One that cannot slide gives up an edge, and tries again.
        left = (needless[fans[:, 0]] & (flips[fans[:, 0]] < _MOST_FLIPS)).nonzero()[0]
        one, other = (left[each] for each in _ears(vertices, fans[left], take(normals, rows[triangle[left]]), ends))
        triangles[triangle[one]] = np.column_stack([fans[one, 1:], fans[other, 2]])
        triangles[triangle[other]] = np.column_stack([fans[one, :2], fans[other, 2]])
        flips[fans[one, 0]] += 1
        stuck[fans[one, 0]] = False

        stuck[fans[~needless[fans[:, 0]], 1]] = False
        on_crease = moving[ends[moving, 0] >= 0]
        for near, far in (ends[on_crease].T, ends[on_crease].T[::-1]):
            listed, side = (ends[near] == on_crease[:, None]).nonzero()
            ends[near[listed], side] = far[listed]
        moved = np.arange(len(vertices))
        moved[moving] = onto
        triangles = moved[triangles]
        whole = (triangles != triangles[:, _NEXT]).all(axis=1)
        triangles, rows = take(triangles, whole), rows[whole]


def _needless(vertices: Array, triangles: Array, sheets: Array) -> tuple[Mask, Array]:
    """Also return, for each vertex on a crease, its two neighbours there; and for the rest, -1."""
    edges = edge_keys(triangles, triangles[:, _NEXT]).ravel()
    order = edges.argsort()
    edges, sheet = edges[order], sheets.repeat(3)[order]
    creases = edges[run_heads(sheet) & ~run_heads(edges)]
    low, high = unpacked_pairs(creases[run_heads(creases)])
    around = Ragged.grouped(join([high, low]), join([low, high]), len(vertices))
    middle, ends = (around.counts == 2).nonzero()[0], np.full((len(vertices), 2), -1, np.intp)
    ends[middle] = around[middle].values.reshape(-1, 2)
    before, after = (take(vertices, end) - take(vertices, middle) for end in ends[middle].T)
    straight = (poly.dot(before, after) < 0) & (
        poly.norm(poly.cross(before, after)) < TOUCH * poly.norm(after - before)
    )
    return (around.counts == 0) | flags(middle[straight], len(vertices)), ends


def _slides(vertices: Array, fans: Array, normals: Array, ends: Array) -> tuple[RowNumbers, RowNumbers]:
    """The vertices that can slide without turning a triangle over, and the neighbour that leaves the best triangles.

    Each row of ``fans`` is a triangle that starts at such a vertex, and each vertex has its rows together.
    """
    vertex, after, before = fans.T
    heads = run_heads(vertex)
    fan = heads.cumsum() - 1
    tried = ((ends[vertex, 0] < 0) | (ends[vertex] == after[:, None]).any(axis=1)).nonzero()[0]
    trial, row = Ragged(fan, np.bincount(fan)).expand(fan[tried])
    base = take(vertices, after)
    edges = take(vertices, before) - base
    inward, lengths = poly.unit(poly.cross(normals, edges)), poly.norm(edges)
    least = np.minimum(GRAZE, poly.dot(take(vertices, vertex) - base, inward) - NO_AREA)

    onto = after[tried][trial]
    spokes = take(vertices, onto) - take(base, row)
    heights = poly.dot(spokes, take(inward, row))
    shapes = np.where(heights > least[row], np.abs(heights) / (poly.norm(spokes) + lengths[row] + NO_AREA), -1)
    shapes[(onto == after[row]) | (onto == before[row])] = 1
    worst = np.minimum.reduceat(shapes, run_heads(trial).nonzero()[0])
    tried, worst = tried[worst >= 0], worst[worst >= 0]
    best = tried[best_of_groups(fan[tried], worst.round(6))]
    return vertex[best], after[best]


def _ears(vertices: Array, fans: Array, normals: Array, ends: Array) -> tuple[RowNumbers, RowNumbers]:
    """For each vertex that has them, two rows of its fan whose common edge can give way to their other diagonal."""
    vertex, after, before = fans.T
    following = find(packed_keys(vertex, after), packed_keys(vertex, before))
    rows = ((following >= 0) & (ends[vertex] != before[:, None]).all(axis=1)).nonzero()[0]
    base = take(vertices, after[rows])
    inward = poly.unit(poly.cross(take(normals, rows), take(vertices, before[following[rows]]) - base))
    own, tip = (poly.dot(take(vertices, each[rows]) - base, inward) for each in (vertex, before))
    room = np.minimum(own, -tip)
    rows, room = rows[room > GRAZE], room[room > GRAZE]
    best = rows[best_of_groups(vertex[rows], room.round(6))]
    return best, following[best]
