"""Convex polygons in space. A plane is ``(nx, ny, nz, d)`` with a unit normal; behind it, n·p <= d."""

import numpy as np

from ..arrays.indexing import Array, blocks, flags, owners_of, run_heads
from ..arrays.table import Ragged, join, take

Polygons = Ragged[Array]
"""Each row is a ring of at least three points, anticlockwise about the polygon's normal."""

ON_PLANE = 1e-6
"""A point this near a plane is on it. This absorbs rounding only; the level's own tolerance is far wider."""
_SHORT_EDGE = 0.05
_POINTS_AT_ONCE = 1_000_000


def dot(first: Array, second: Array) -> Array:
    return np.einsum("ij,ij->i", first, second)


def cross(first: Array, second: Array) -> Array:
    result = np.empty(first.shape)
    for axis, (after, before) in enumerate(((1, 2), (2, 0), (0, 1))):
        result[:, axis] = first[:, after] * second[:, before] - first[:, before] * second[:, after]
    return result


def norm(vectors: Array) -> Array:
    return np.sqrt(dot(vectors, vectors))


def unit(vectors: Array) -> Array:
    """Vectors of length one; a zero vector stays zero."""
    return vectors / np.maximum(norm(vectors), 1e-300)[:, None]


def tangents(normals: Array) -> tuple[Array, Array]:
    """Two axes across each normal: level and uphill, or along X and across it on a floor."""
    level = np.stack([-normals[:, 1], normals[:, 0], np.zeros(len(normals))], axis=1)
    flat = norm(level) < 1e-3
    level[flat] = (1, 0, 0) - normals[flat] * normals[flat, :1]
    level = unit(level)
    return level, cross(normals, level)


def planes_through(points: Array, normals: Array) -> Array:
    return np.concatenate([normals, dot(points, normals)[:, None]], axis=1)


def heights(points: Array, planes: Array) -> Array:
    """How far each point lies in front of its own plane."""
    return dot(points, planes[:, :3]) - planes[:, 3]


def lowest(values: Array, rows: Ragged) -> Array:
    """The least of the values in each row. No row may be empty."""
    return np.minimum.reduceat(values, rows.starts)


def highest(values: Array, rows: Ragged) -> Array:
    return np.maximum.reduceat(values, rows.starts)


def points_by_row(points: Ragged[Array], rows: Ragged) -> Ragged[Array]:
    """Merge lists of points, given the rows that those lists fall into. No row may be empty."""
    return Ragged(points.values, np.add.reduceat(points.counts, rows.starts))


def height_ranges(points: Ragged[Array], rows: Array, planes: Array) -> tuple[Array, Array]:
    """The least and greatest height of each listed row of points over its own plane."""
    low, high = np.empty(len(rows)), np.empty(len(rows))
    for block in blocks(points.counts[rows], _POINTS_AT_ONCE):
        chosen = points[rows[block]]
        found = heights(chosen.values, planes[block].repeat(chosen.counts, axis=0))
        low[block], high[block] = lowest(found, chosen), highest(found, chosen)
    return low, high


def successors(rings: Ragged) -> Array:
    """For each point, the index of the next one round its ring."""
    following = np.arange(1, len(rings.values) + 1)
    following[rings.starts + rings.counts - 1] = rings.starts
    return following


def edge_vectors(polygons: Polygons) -> Array:
    return polygons.values.take(successors(polygons), axis=0) - polygons.values


def reverse(rings: Ragged[Array], which: Array | bool = True) -> Ragged[Array]:
    """Turn the chosen rings the other way round."""
    index = np.arange(len(rings.values))
    mirrored = (2 * rings.starts + rings.counts - 1).repeat(rings.counts) - index
    chosen = np.broadcast_to(which, len(rings)).repeat(rings.counts)
    return Ragged(take(rings.values, np.where(chosen, mirrored, index)), rings.counts)


def fan_triangles(rings: Ragged) -> Array:
    """(triangles, 3) indices into the points: ``count - 2`` triangles for each ring."""
    ends = np.concatenate([rings.starts, rings.starts + rings.counts - 1])
    middle = np.flatnonzero(~flags(ends, len(rings.values)))
    return np.stack([rings.starts.repeat(rings.counts - 2), middle, middle + 1], axis=1)


def _fan(polygons: Polygons) -> tuple[Array, Array]:
    """Each edge's ends, seen from its ring's first point, which keeps precision far from the origin."""
    spokes = polygons.values - take(polygons.values, polygons.starts).repeat(polygons.counts, axis=0)
    return spokes, spokes.take(successors(polygons), axis=0)


def area_vectors(polygons: Polygons) -> Array:
    """Each polygon's normal times its area."""
    return np.add.reduceat(cross(*_fan(polygons)), polygons.starts) / 2


def areas(polygons: Polygons) -> Array:
    return norm(area_vectors(polygons))


def middles(points: Ragged[Array]) -> Array:
    """The mean of each row of points."""
    return np.add.reduceat(points.values, points.starts) / points.counts[:, None]


def centroids(polygons: Polygons) -> Array:
    first, second = _fan(polygons)
    weights = norm(cross(first, second))[:, None] + 1e-300
    offsets = np.add.reduceat((first + second) * weights, polygons.starts) / np.add.reduceat(weights, polygons.starts)
    return take(polygons.values, polygons.starts) + offsets / 3


def widths(polygons: Polygons) -> Array:
    """Area over half the perimeter: the width of a long strip, and never less than half of any polygon's width."""
    return 2 * areas(polygons) / (np.add.reduceat(norm(edge_vectors(polygons)), polygons.starts) + 1e-300)


def edge_planes(polygons: Polygons, normals: Array) -> Ragged[Array]:
    """The sides of the endless prism over each polygon, facing out."""
    edges = edge_vectors(polygons)
    planes = planes_through(polygons.values, unit(cross(edges, normals.repeat(polygons.counts, axis=0))))
    # Rounding can turn a short edge so far that its plane would slice the polygon.
    short = np.flatnonzero(dot(edges, edges) < _SHORT_EDGE**2)
    if len(short):
        planes[short, 3] += height_ranges(polygons, polygons.owners[short], planes[short])[1]
    return Ragged(planes, polygons.counts).where(planes[:, :3].any(axis=1))


def cut(polygons: Polygons, height: Array) -> tuple[Ragged[Array], Array]:
    """Add a point wherever an edge crosses height zero. Return the rings and the side (-1, 0, 1) of each point."""
    side = (height > ON_PLANE).astype(np.int8) - (height < -ON_PLANE)
    following = successors(polygons)
    crossing = side * side[following] < 0
    start = crossing.nonzero()[0]
    end = following[start]
    before, after = take(polygons.values, start), take(polygons.values, end)
    share = height[start] / (height[start] - height[end])
    copies = crossing + 1
    points, side = polygons.values.repeat(copies, axis=0), side.repeat(copies)
    added = start + np.arange(1, len(start) + 1)
    points[added], side[added] = before + (after - before) * share[:, None], 0
    return Ragged(points, np.add.reduceat(copies, polygons.starts)), side


def part(rings: Ragged[Array], keep: Array, wanted: Array) -> Polygons:
    """Of the wanted rings, the points that the mask keeps."""
    counts = np.add.reduceat(keep, rings.starts, dtype=np.intp)
    return Ragged(rings.values.compress(keep & wanted.repeat(rings.counts), axis=0), counts[wanted])


def split(polygons: Polygons, planes: Array) -> tuple[Polygons, Polygons]:
    """The parts behind and in front of each polygon's own plane, which must pass through it."""
    rings, side = cut(polygons, heights(polygons.values, planes.repeat(polygons.counts, axis=0)))
    everything = np.ones(len(rings), bool)
    return part(rings, side <= 0, everything), part(rings, side >= 0, everything)


def clip(polygons: Polygons, planes: Ragged[Array]) -> tuple[Polygons, Array]:
    """The part of each polygon behind all of its own planes. Return those that are left, and their rows."""
    rows, owner, pending = np.arange(len(polygons)), owners_of(planes.counts), planes.values
    if not len(pending):
        return polygons, rows
    done, done_rows = [], []
    while True:
        low, high = height_ranges(polygons, owner, pending)
        cutting = high > ON_PLANE
        gone = flags(owner[cutting & (low >= -ON_PLANE)], len(rows))
        cutting &= ~gone[owner]
        busy = flags(owner[cutting], len(rows))
        done.append(polygons[~busy & ~gone])
        done_rows.append(rows[~busy & ~gone])
        if not busy.any():
            break
        # The deepest cut first: it makes most of a long list of planes needless.
        order = cutting.nonzero()[0]
        order = order[np.lexsort((-high[order], owner[order]))]
        first = run_heads(owner[order])
        polygons, rows = split(polygons[busy], take(pending, order[first]))[0], rows[busy]
        owner, pending = (busy.cumsum() - 1)[owner[order[~first]]], take(pending, order[~first])
    rows = np.concatenate(done_rows)
    order = rows.argsort()
    return join(done)[order], rows[order]
