"""Lightmap UVs for the shell: charts that lie flat, all at one scale, packed by room into one square."""

from dataclasses import dataclass

import numpy as np

from ..arrays.indexing import Array, best_of_groups, components, flags, group_rows, matches, sum_by
from ..arrays.keys import packed_keys
from ..arrays.table import Ragged, take
from ..geometry import polygons as poly
from ..geometry.atlas import pack
from ..geometry.boxes import aabb_overlaps, bounds
from ..geometry.stitch import following
from ..geometry.tolerances import ON_PLANE
from .rays import segment_boxes

TEXEL = 0.2
"""In metres. It is what Godot unwraps to by default."""
_PADDING = 3
"""Texels between charts, so that filtering takes no light from one to the next."""
_DIRECTIONS = poly.unit(np.delete(np.indices((3, 3, 3)).reshape(3, -1).T - 1.0, 13, axis=0))
"""To the faces, edges and corners of a cube. Every normal is within 28° of one, whose cosine is the next."""
_FLAT_ENOUGH = 0.88


@dataclass(frozen=True)
class Lightmap:
    uvs: Array
    """For each corner, from 0 to 1."""
    size: int
    """The side of the square, in texels."""
    rectangles: Array
    """For each group, ``(x, y, width, height)`` in texels. It holds that group's charts and no others."""


def unwrap(vertices: Array, faces: Ragged[Array], normals: Array, groups: Array, count: int) -> Lightmap:
    """The faces are rings of indices, anticlockwise about their unit normals, and in groups from 0 to the count."""
    start, end, face = faces.values, following(faces), faces.owners
    points = Ragged(take(vertices, start), faces.counts)
    one, other = matches(packed_keys(start, end), packed_keys(end, start))
    direction = (normals.round(5) @ _DIRECTIONS.T).round(5).argmax(axis=1)
    alike = (groups[face[one]] == groups[face[other]]) & (direction[face[one]] == direction[face[other]])
    one, other = one[alike], other[alike]

    chart = components(len(faces), face[one], face[other])
    flat, curved = _flattened(points, normals, direction, chart, one)
    rim = np.flatnonzero(~flags(one, len(start)) & curved[chart[face]])
    folded = _meeting(flat[rim], flat[poly.successors(points)[rim]], start[rim], end[rim], chart[face[rim]])
    if len(folded):
        # Such as a spiral ramp, which lies over itself. It is parted into planes.
        coplanar = poly.dot(take(normals, face[one]), take(normals, face[other])) > 1 - 1e-9
        joined = coplanar | ~np.isin(chart[face[one]], folded)
        chart = components(len(faces), face[one[joined]], face[other[joined]])
        flat, _ = _flattened(points, normals, direction, chart, one[joined])
    return _packed(flat / TEXEL, chart[face], groups[group_rows(chart)[1]], count)


def _flattened(
    points: Ragged[Array], normals: Array, direction: Array, chart: Array, inner: Array
) -> tuple[Array, Array]:
    """Each corner in its chart's plane, with the longest edge of its rim along X. Also return which charts are curved.

    The ``inner`` corners start edges that are not on a rim.
    """
    first, corner_chart = group_rows(chart)[1], chart[points.owners]
    view = poly.unit(sum_by(chart, normals * (poly.areas(points)[:, None] + 1e-12), len(first)))
    facing = poly.dot(normals, take(view, chart))
    askew = flags(chart[facing < _FLAT_ENOUGH], len(first))
    view[askew] = _DIRECTIONS[direction[first[askew]]]
    up = poly.cross(take(view, corner_chart), poly.edge_vectors(points))
    up = poly.unit(take(up, best_of_groups(corner_chart, poly.norm(up) * ~flags(inner, len(up)))))
    axes = poly.cross(up, view), up
    flat = np.stack([poly.dot(points.values, take(axis, corner_chart)) for axis in axes], axis=1)
    return flat, flags(chart[facing < 1 - 1e-6], len(first))


def _meeting(tails: Array, heads: Array, start: Array, end: Array, chart: Array) -> Array:
    """The charts in which two of these edges cross or touch, though they share no vertex."""
    boxes = segment_boxes(*[np.pad(ends, ((0, 0), (0, 1))) for ends in (tails, heads)])
    one, other = aabb_overlaps(boxes + np.repeat([-ON_PLANE, ON_PLANE], 3), boxes, chart, chart)
    apart = (start[one] != start[other]) & (start[one] != end[other])
    apart &= (end[one] != start[other]) & (end[one] != end[other])
    one, other = one[apart], other[apart]
    aside = poly.unit(heads - tails)[:, ::-1] * (1, -1)

    def straddles(edge: Array, line: Array) -> Array:
        sides = [poly.dot(ends[edge] - tails[line], aside[line]) for ends in (tails, heads)]
        return (np.minimum(*sides) <= ON_PLANE) & (np.maximum(*sides) >= -ON_PLANE)

    return np.unique(chart[one[straddles(one, other) & straddles(other, one)]])


def _packed(texels: Array, chart: Array, groups: Array, count: int) -> Lightmap:
    """Each corner has a chart, and each chart a group."""
    boxes = bounds(Ragged.grouped(texels, chart, len(groups)))
    sizes = np.ceil(boxes[:, 2:] - boxes[:, :2] - 1e-6).astype(np.int64) + _PADDING
    texels = texels - take(boxes[:, :2], chart) + _PADDING / 2
    # Charts pack best lying down. A quarter turn does not mirror them.
    upright = sizes[:, 1] > sizes[:, 0]
    turned = np.stack([texels[:, 1], sizes[chart, 0] - texels[:, 0]], axis=1)
    texels, sizes = np.where(upright[chart, None], turned, texels), np.sort(sizes)[:, ::-1]
    places, extents = pack(sizes, groups, count)
    origins, (extent,) = pack(extents, np.zeros(count, np.intp), 1)
    size = int(extent.max(initial=1))
    return Lightmap((texels + take(places + origins[groups], chart)) / size, size, np.hstack([origins, extents]))
