"""Rays and segments against convex polygons and regions, many at a time."""

import numpy as np

from ..arrays.indexing import Array, batches, best_of_groups
from ..arrays.table import Ragged, take
from ..geometry import polygons as poly
from ..geometry import polyhedra
from ..geometry.boxes import aabb_overlaps, bounds, grown, point_boxes
from ..geometry.overlay import prisms
from ..geometry.polygons import Polygons
from ..geometry.tolerances import ON_PLANE, ROUNDING, TOUCH
from .graph import Graph
from .tables import Walls, WallState

DOWN = np.array([0.0, 0.0, -1.0])
_RAYS_AT_ONCE = 20_000
_TESTS_AT_ONCE = 1_000_000


def shown_walls(graph: Graph) -> Walls:
    """The walls of the shell, facing out of the air."""
    walls = graph.rooms.walls.values
    return walls[walls.state == WallState.SHOWN]


def first_hits(polygons: Polygons, planes: Array, origins: Array, toward: Array) -> tuple[Array, Array]:
    """Cast rays along one unit vector, at the polygons that face the same way.

    Return the polygon that each meets first, or -1, and the distance. None slips between polygons that touch.
    """
    facing = np.flatnonzero(planes[:, :3] @ toward > ROUNDING)
    found, distances = np.full(len(origins), -1), np.full(len(origins), np.inf)
    if not len(facing):
        return found, distances
    polygons, planes = polygons[facing], take(planes, facing)
    sides = poly.edge_planes(polygons, planes[:, :3])
    # Seen along the rays, each is a thin box.
    frame = np.concatenate([*poly.tangents(toward[None]), toward[None]]).T
    boxes = grown(bounds(Ragged(polygons.values @ frame, polygons.counts)), TOUCH)
    for first in range(0, len(origins), _RAYS_AT_ONCE):
        starts = origins[first : first + _RAYS_AT_ONCE]
        rays = point_boxes(starts @ frame)
        rays[:, 5] = np.maximum(rays[:, 2], boxes[:, 5].max())
        ray, polygon = aabb_overlaps(rays, boxes)
        points, met = take(starts, ray), take(planes, polygon)
        distance = -poly.signed_distances(points, met) / (met[:, :3] @ toward)
        depth = polyhedra.depths(sides, polygon, points + distance[:, None] * toward)
        hits = np.flatnonzero((distance >= -TOUCH) & (depth >= -TOUCH))
        hits = hits[best_of_groups(ray[hits], -distance[hits])]
        found[first + ray[hits]], distances[first + ray[hits]] = facing[polygon[hits]], distance[hits]
    return found, distances


def segment_boxes(starts: Array, ends: Array) -> Array:
    return np.concatenate([np.minimum(starts, ends), np.maximum(starts, ends)], axis=1)


def entries(regions: Ragged[Array], rows: Array, starts: Array, ends: Array) -> Array:
    """How far along itself, from 0 to 1, each segment enters the space behind its listed row of planes, or NaN."""
    found = np.empty(len(rows))
    for batch in batches(regions.counts[rows], _TESTS_AT_ONCE):
        planes = regions[rows[batch]]
        before, after = (
            poly.signed_distances(end[batch].repeat(planes.counts, axis=0), planes.values) for end in (starts, ends)
        )
        share = before / np.where(before == after, 1, before - after)
        enters = poly.highest(np.where(before > 0, np.where(after > 0, 2, share), 0), planes)
        leaves = poly.lowest(np.where(after > 0, share, 1), planes)
        found[batch] = np.where(enters <= np.minimum(leaves, 1), enters, np.nan)
    return found


def crossings(polygons: Polygons, planes: Array, starts: Array, ends: Array) -> tuple[Array, Array, Array]:
    """Each time that a segment passes through a polygon: the segment, the polygon, and how far along, from 0 to 1."""
    segment, polygon = aabb_overlaps(grown(segment_boxes(starts, ends), TOUCH), bounds(polygons))
    planes = take(planes, polygon)
    before, after = (
        poly.signed_distances(take(starts, segment), planes),
        poly.signed_distances(take(ends, segment), planes),
    )
    across = (before > 0) != (after > 0)
    segment, polygon = segment[across], polygon[across]
    regions = prisms(polygons[polygon], take(planes, across), ON_PLANE)
    regions.values[:, 3] += ON_PLANE
    share = entries(regions, np.arange(len(segment)), take(starts, segment), take(ends, segment))
    met = ~np.isnan(share)
    return segment[met], polygon[met], share[met]
