"""Lightmap UVs for the shell: charts that lie flat, all at one scale, packed by room into one square."""

from dataclasses import dataclass

import numpy as np

from ..arrays.indexing import Array, best_of_groups, components, find, flags, group_rows, matches, sum_by
from ..arrays.keys import packed_keys
from ..arrays.table import Ragged, take
from ..geometry import polygons as poly
from ..geometry.atlas import pack
from ..geometry.boxes import aabb_overlaps, bounds, grown, point_boxes
from ..geometry.polyhedra import depths
from ..geometry.stitch import following
from ..geometry.tolerances import NO_AREA, ON_PLANE, TOUCH
from .rays import DOWN, segment_boxes

TEXEL = 0.2
"""In metres. It is what Godot unwraps to by default."""
_PADDING = 3
"""Texels between charts, so that filtering takes no light from one to the next."""
_DIRECTIONS = poly.unit(np.delete(np.indices((3, 3, 3)).reshape(3, -1).T - 1.0, 13, axis=0))
"""To the faces, edges and corners of a cube. Every normal is within 28° of one, whose cosine is the next."""
_FLAT_ENOUGH = 0.88
_CREASE = np.cos(np.radians(44))
"""Charts part at sharper edges, where light changes suddenly."""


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
    flat, chart = _charts(vertices, faces, normals, groups)
    chart, first = group_rows(chart)
    return _packed(flat / TEXEL, chart[faces.owners], groups[first], count)


def _charts(vertices: Array, faces: Ragged[Array], normals: Array, groups: Array) -> tuple[Array, Array]:
    """Each corner in the plane of its chart, and a number for each face's chart."""
    start, end, face = faces.values, following(faces), faces.owners
    points = Ragged(take(vertices, start), faces.counts)
    one, other = matches(packed_keys(start, end), packed_keys(end, start))
    gentle = poly.dot(take(normals, face[one]), take(normals, face[other])) > _CREASE
    gentle &= groups[face[one]] == groups[face[other]]
    direction = _directions(normals, poly.areas(points), face[one[gentle]], face[other[gentle]])
    joined = gentle & (direction[face[one]] == direction[face[other]])
    chart = components(len(faces), face[one[joined]], face[other[joined]])

    inner = one[chart[face[one]] == chart[face[other]]]
    flat, curved = _flattened(points, normals, direction, chart, inner)
    rim = np.flatnonzero(~flags(inner, len(start)) & curved[chart[face]])
    edges, owner = (flat[rim], flat[poly.successors(points)[rim]]), chart[face[rim]]
    covered = _covering(*edges, owner, Ragged(flat, faces.counts)[curved[chart]], chart[curved[chart]])
    folded = flags(np.append(_meeting(*edges, start[rim], end[rim], owner), covered), len(curved))[chart]
    if folded.any():
        # Such as a spiral ramp, which lies over itself. It is halved until it does not.
        halves = _halves(poly.middles(points)[folded], chart[folded])
        flat[folded[face]], parts = _charts(vertices, faces[folded], normals[folded], halves)
        chart[folded] = len(curved) + parts
    return flat, chart


def _directions(normals: Array, areas: Array, one: Array, other: Array) -> Array:
    """For each face, the direction that sees the largest stretch of surface round it flat enough.

    With just the nearest direction, a rough surface would fall into a chart for every few faces.
    """
    face, direction = np.nonzero(normals.round(5) @ _DIRECTIONS.T >= _FLAT_ENOUGH)
    edge, option = Ragged(direction, np.bincount(face, minlength=len(normals))).expand(one)
    across = find(packed_keys(face, direction), packed_keys(other[edge], direction[option]))
    stretch = components(len(face), option[across >= 0], across[across >= 0])
    return direction[best_of_groups(face, np.bincount(stretch, areas[face]).round(5)[stretch])]


def _halves(points: Array, chart: Array) -> Array:
    """A number for each half of each chart's points, parted across the longest side of their box."""
    chart = group_rows(chart)[0]
    members = Ragged.grouped(points, chart, 0)
    boxes = bounds(members)
    along = points[np.arange(len(points)), (boxes[:, 3:] - boxes[:, :3]).argmax(axis=1)[chart]]
    rank = np.lexsort((along.round(5), chart)).argsort() - members.starts[chart]
    return 2 * chart + (2 * rank >= members.counts[chart])


def _flattened(
    points: Ragged[Array], normals: Array, direction: Array, chart: Array, inner: Array
) -> tuple[Array, Array]:
    """Each corner in its chart's plane, with the longest edge of its rim along X. Also return which charts are curved.

    The ``inner`` corners start edges that are not on a rim.
    """
    first, corner_chart = group_rows(chart)[1], chart[points.owners]
    view = poly.unit(sum_by(chart, normals * (poly.areas(points)[:, None] + NO_AREA), len(first)))
    facing = poly.dot(normals, take(view, chart))
    askew = flags(chart[facing < _FLAT_ENOUGH], len(first))
    view[askew] = _DIRECTIONS[direction[first[askew]]]
    up = poly.cross(take(view, corner_chart), poly.edge_vectors(points))
    up = poly.unit(take(up, best_of_groups(corner_chart, poly.norm(up) * ~flags(inner, len(up)))))
    axes = poly.cross(up, view), up
    flat = np.stack([poly.dot(points.values, take(axis, corner_chart)) for axis in axes], axis=1)
    return flat, flags(chart[facing < 1 - ON_PLANE], len(first))


def _meeting(tails: Array, heads: Array, start: Array, end: Array, chart: Array) -> Array:
    """The charts in which two of these edges cross or touch, though they share no vertex."""
    boxes = segment_boxes(_in_space(tails), _in_space(heads))
    one, other = aabb_overlaps(boxes + np.repeat([-ON_PLANE, ON_PLANE], 3), boxes, chart, chart)
    apart = (start[one] != start[other]) & (start[one] != end[other])
    apart &= (end[one] != start[other]) & (end[one] != end[other])
    one, other = one[apart], other[apart]
    aside = poly.unit(heads - tails)[:, ::-1] * (1, -1)

    def straddles(edge: Array, line: Array) -> Array:
        sides = [poly.dot(ends[edge] - tails[line], aside[line]) for ends in (tails, heads)]
        return (np.minimum(*sides) <= ON_PLANE) & (np.maximum(*sides) >= -ON_PLANE)

    return np.unique(chart[one[straddles(one, other) & straddles(other, one)]])


def _covering(tails: Array, heads: Array, chart: Array, faces: Ragged[Array], face_chart: Array) -> Array:
    """The charts that have a face just outside one of these edges of their rim. Their rims need not cross."""
    outside = (tails + heads) / 2 + poly.unit(heads - tails)[:, ::-1] * (TOUCH, -TOUCH)
    outside, rings = _in_space(outside), Ragged(_in_space(faces.values), faces.counts)
    point, face = aabb_overlaps(grown(point_boxes(outside), ON_PLANE), bounds(rings), chart, face_chart)
    fences = poly.edge_planes(rings, np.tile(-DOWN, (len(rings), 1)))
    return chart[point[depths(fences, face, take(outside, point)) >= 0]]


def _in_space(flat: Array) -> Array:
    return np.pad(flat, ((0, 0), (0, 1)))


def _packed(texels: Array, chart: Array, groups: Array, count: int) -> Lightmap:
    """Each corner has a chart, and each chart a group."""
    boxes = bounds(Ragged.grouped(texels, chart, len(groups)))
    sizes = np.ceil(boxes[:, 2:] - boxes[:, :2] - ON_PLANE).astype(np.int64) + _PADDING
    texels = texels - take(boxes[:, :2], chart) + _PADDING / 2
    # Charts pack best lying down. A quarter turn does not mirror them.
    upright = sizes[:, 1] > sizes[:, 0]
    turned = np.stack([texels[:, 1], sizes[chart, 0] - texels[:, 0]], axis=1)
    texels, sizes = np.where(upright[chart, None], turned, texels), np.sort(sizes)[:, ::-1]
    places, extents = pack(sizes, groups, count)
    origins, (extent,) = pack(extents, np.zeros(count, np.intp), 1)
    size = int(extent.max(initial=1))
    return Lightmap((texels + take(places + origins[groups], chart)) / size, size, np.hstack([origins, extents]))
