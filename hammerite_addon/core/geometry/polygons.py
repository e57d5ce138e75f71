"""Convex polygons in space. A plane is ``(nx, ny, nz, d)`` with a unit normal; behind it, n·p <= d."""

from collections.abc import Callable

import numpy as np

from ..arrays.indexing import Array, RowNumbers, batches, best_of_runs, flags, places
from ..arrays.table import Ragged, join, take
from .tolerances import LEVEL, ON_PLANE, SHORT_EDGE, TINY

Polygons = Ragged[Array]
"""Each row is a ring of at least three points, anticlockwise about the polygon's normal."""

_POINTS_AT_ONCE = 1_000_000
_ROWS_WORTH_PADDING = 300
_FOUR = np.arange(4)[:, None]


def first_four(points: Ragged[Array], rows: RowNumbers | slice = slice(None)) -> Array:
    """(4, rows, 3): the first four points of each listed row. A shorter row repeats its last."""
    index = np.minimum(_FOUR, points.counts[rows] - 1)
    index += points.starts[rows]
    return points.values.take(index, axis=0)


def measure(
    points: Ragged[Array],
    of_four: Callable[[Array], Array],
    of_any: Callable[[Ragged[Array]], Array],
    rows: RowNumbers | None = None,
) -> Array:
    """A result for each row, or each listed one. Few faces have over four corners, and padded arrays are far faster."""
    counts = points.counts if rows is None else points.counts.take(rows)
    long = (counts > 4).nonzero()[0]
    if len(counts) < _ROWS_WORTH_PADDING or 2 * len(long) > len(counts):
        return of_any(points if rows is None else points[rows])
    found = of_four(first_four(points, slice(None) if rows is None else rows))
    if len(long):
        found[long] = of_any(points[long if rows is None else rows[long]])
    return found


def dot(first: Array, second: Array) -> Array:
    return np.einsum("...i,...i->...", first, second)


def cross(first: Array, second: Array) -> Array:
    result = np.empty(first.shape)
    (a, b, c), (x, y, z) = first.T, second.T
    result[:, 0], result[:, 1], result[:, 2] = b * z - c * y, c * x - a * z, a * y - b * x
    return result


def norm(vectors: Array) -> Array:
    return np.sqrt(dot(vectors, vectors))


def unit(vectors: Array) -> Array:
    """Vectors of length one; a zero vector stays zero."""
    return vectors / np.maximum(norm(vectors), TINY)[:, None]


def tangents(normals: Array) -> tuple[Array, Array]:
    """Two axes across each normal: level and uphill, or along X and across it on a floor."""
    level = np.stack([-normals[:, 1], normals[:, 0], np.zeros(len(normals))], axis=1)
    flat = norm(level) < LEVEL
    level[flat] = (1, 0, 0) - normals[flat] * normals[flat, :1]
    level = unit(level)
    return level, cross(normals, level)


def planes_through(points: Array, normals: Array) -> Array:
    planes = np.empty((len(points), 4))
    planes[:, :3], planes[:, 3] = normals, dot(points, normals)
    return planes


def signed_distances(points: Array, planes: Array) -> Array:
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


def distance_ranges(points: Ragged[Array], rows: RowNumbers, planes: Array) -> tuple[Array, Array]:
    """The least and greatest signed distance of each listed row of points from its own plane."""
    counts = points.counts.take(rows)
    long = (counts > 4).nonzero()[0]
    if len(rows) < _ROWS_WORTH_PADDING or 2 * len(long) > len(rows):
        return _ranges_of_any(points, rows, counts, planes)
    along = np.einsum("knx,nx->kn", first_four(points, rows), planes[:, :3])
    low, high = along.min(axis=0) - planes[:, 3], along.max(axis=0) - planes[:, 3]
    if len(long):
        low[long], high[long] = _ranges_of_any(points, rows[long], counts[long], take(planes, long))
    return low, high


def _ranges_of_any(points: Ragged[Array], rows: RowNumbers, counts: Array, planes: Array) -> tuple[Array, Array]:
    low, high = np.empty(len(rows)), np.empty(len(rows))
    for batch in batches(counts, _POINTS_AT_ONCE):
        chosen = points[rows[batch]]
        along = dot(chosen.values, planes[batch].repeat(chosen.counts, axis=0)[:, :3])
        low[batch], high[batch] = lowest(along, chosen), highest(along, chosen)
    return low - planes[:, 3], high - planes[:, 3]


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
    doubled = measure(
        polygons,
        lambda four: cross(four[2] - four[0], four[3] - four[1]),
        lambda rings: np.add.reduceat(cross(*_fan(rings)), rings.starts),
    )
    return doubled / 2


def areas(polygons: Polygons) -> Array:
    return norm(area_vectors(polygons))


def middles(points: Ragged[Array]) -> Array:
    """The mean of each row of points."""
    sums = measure(
        points,
        lambda four: four.sum(axis=0) - four[3] * (4 - points.counts)[:, None],
        lambda own: np.add.reduceat(own.values, own.starts),
    )
    return sums / points.counts[:, None]


def centroids(polygons: Polygons) -> Array:
    first, second = _fan(polygons)
    weights = norm(cross(first, second))[:, None] + TINY
    offsets = np.add.reduceat((first + second) * weights, polygons.starts) / np.add.reduceat(weights, polygons.starts)
    return take(polygons.values, polygons.starts) + offsets / 3


def perimeters(polygons: Polygons) -> Array:
    return measure(
        polygons,
        lambda four: norm((four - four[[1, 2, 3, 0]]).reshape(-1, 3)).reshape(4, -1).sum(axis=0),
        lambda rings: np.add.reduceat(norm(edge_vectors(rings)), rings.starts),
    )


def widths(polygons: Polygons, known_areas: Array | None = None) -> Array:
    """Area over half the perimeter: the width of a long strip, and never less than half of any polygon's width."""
    return 2 * (areas(polygons) if known_areas is None else known_areas) / (perimeters(polygons) + TINY)


def edge_planes(polygons: Polygons, normals: Array) -> Ragged[Array]:
    """The sides of the endless prism over each polygon, facing out."""
    edges = edge_vectors(polygons)
    planes = planes_through(polygons.values, unit(cross(edges, normals.repeat(polygons.counts, axis=0))))
    # Rounding can turn a short edge so far that its plane would slice the polygon.
    short = np.flatnonzero(dot(edges, edges) < SHORT_EDGE**2)
    if len(short):
        planes[short, 3] += distance_ranges(polygons, polygons.owners[short], planes[short])[1]
        return Ragged(planes, polygons.counts).where(~flags(short[~planes[short, :3].any(axis=1)], len(planes)))
    return Ragged(planes, polygons.counts)


def cut(polygons: Polygons, distances: Array) -> tuple[Ragged[Array], Array]:
    """Add a point wherever an edge crosses distance zero. Return the rings and the side (-1, 0, 1) of each point."""
    side = (distances > ON_PLANE).view(np.int8) - (distances < -ON_PLANE).view(np.int8)
    following = successors(polygons)
    start = (side * side.take(following) < 0).nonzero()[0]
    end = following.take(start)
    before, near = take(polygons.values, start), distances.take(start)
    crossings = take(polygons.values, end) - before
    crossings *= (near / (near - distances.take(end)))[:, None]
    crossings += before
    added = start + np.arange(1, len(start) + 1)
    source = np.empty(len(side) + len(start), np.intp)
    source[(~flags(added, len(source))).nonzero()[0]] = np.arange(len(side))
    source[added] = np.arange(len(side), len(source))
    counts = polygons.counts + np.bincount(polygons.owners.take(start), minlength=len(polygons))
    points = np.concatenate([polygons.values, crossings]).take(source, axis=0)
    return Ragged(points, counts), np.concatenate([side, np.zeros(len(start), np.int8)]).take(source)


def part(rings: Ragged[Array], keep: Array, wanted: Array | None = None) -> Polygons:
    """Of the wanted rings, or of all, the points that the mask keeps."""
    index = (keep if wanted is None else keep & wanted.take(rings.owners)).nonzero()[0]
    counts = np.bincount(rings.owners.take(index), minlength=len(rings))
    return Ragged(rings.values.take(index, axis=0), counts if wanted is None else counts.compress(wanted))


def split(polygons: Polygons, planes: Array) -> tuple[Polygons, Polygons]:
    """The parts behind and in front of each polygon's own plane, which must pass through it."""
    rings, side = cut(polygons, signed_distances(polygons.values, take(planes, polygons.owners)))
    return part(rings, side <= 0), part(rings, side >= 0)


def clip(polygons: Polygons, planes: Ragged[Array]) -> tuple[Polygons, RowNumbers]:
    """The part of each polygon behind all of its own planes. Return those that are left, and their rows."""
    rows, owner, pending = np.arange(len(polygons)), planes.owners, planes.values
    if not len(pending):
        return polygons, rows
    done, done_rows = [], []
    while True:
        low, high = distance_ranges(polygons, owner, pending)
        beyond = high > ON_PLANE
        left = ~flags(owner[beyond & (low >= -ON_PLANE)], len(rows))
        cutting = (beyond & left.take(owner)).nonzero()[0]
        owner = owner.take(cutting)
        counts = np.bincount(owner, minlength=len(rows))
        busy = counts > 0
        done.append(polygons[left & ~busy])
        done_rows.append(rows[left & ~busy])
        if not len(cutting):
            break
        # The deepest cut first: it makes most of a long list of planes needless.
        deepest = best_of_runs(high.take(cutting), counts[busy])
        polygons, rows, later = polygons[busy], rows[busy], ~flags(deepest, len(cutting))
        at_points = take(pending, cutting[deepest].take(polygons.owners))
        rings, side = cut(polygons, signed_distances(polygons.values, at_points))
        polygons, owner, pending = part(rings, side <= 0), places(busy)[owner[later]], take(pending, cutting[later])
    if len(done) == 1:
        return done[0], done_rows[0]
    rows = np.concatenate(done_rows)
    order = rows.argsort(kind="stable")
    return join(done)[order], rows[order]
