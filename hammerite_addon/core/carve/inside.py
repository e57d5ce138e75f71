"""Whether points lie inside islands."""

import numpy as np

from ..arrays.indexing import Array
from ..arrays.table import Ragged, take
from ..geometry import polygons as poly
from ..geometry.boxes import aabb_overlaps, point_boxes
from ..geometry.polyhedra import depths
from ..geometry.tolerances import NUDGE
from .facets import Islands


def are_inside(islands: Islands, rows: Array, points: Array) -> Array:
    """Whether each point is inside its listed island. Which way a concave island's facets face does not matter."""
    boxes = take(islands.box, rows)
    x, y, z = ((points > boxes[:, :3]) & (points < boxes[:, 3:])).T
    inside = x & y & z
    convex, concave = np.flatnonzero(inside & islands.convex[rows]), np.flatnonzero(inside & ~islands.convex[rows])
    if len(convex):
        planes = Ragged(islands.facets.values.plane, islands.facets.counts)
        inside[convex] = depths(planes, rows[convex], points[convex]) > 0
    if len(concave):
        inside[concave] = _are_enclosed(islands, rows[concave], points[concave] + NUDGE)
    return inside


def _are_enclosed(islands: Islands, rows: Array, points: Array) -> Array:
    """By the facets straight above each point."""
    rays, facet_boxes = point_boxes(points), islands.facets.values.box
    rays[:, 5] = islands.box[rows, 5]
    asked, ray_groups = np.unique(rows, return_inverse=True)
    facet_groups, facets = islands.facets.expand(asked)
    # An upright facet is over no point, and nor are most of a terrain's.
    x, y = rays[:, 0], rays[:, 1]
    west, south, _, east, north, _ = take(facet_boxes, facets).T
    over = (west <= x.max()) & (east >= x.min()) & (south <= y.max()) & (north >= y.min())
    over &= islands.facets.values.plane[facets, 2] != 0
    facet_groups, facets = facet_groups[over], facets[over]
    ray, found = aabb_overlaps(rays, take(facet_boxes, facets), ray_groups, facet_groups)
    facet, at = facets[found], take(points, ray)

    rings = islands.facets.values.polygon[facet]
    start, end = rings.values, take(rings.values, poly.successors(rings))
    y = at[:, 1].repeat(rings.counts)
    spans = np.flatnonzero((start[:, 1] > y) != (end[:, 1] > y))
    # Both facets at an edge must get the very same answer for it, so always measure from its lower end.
    rising = (start[spans, 1] < end[spans, 1])[:, None]
    low, high = np.where(rising, start[spans], end[spans]), np.where(rising, end[spans], start[spans])
    x = low[:, 0] + (y[spans] - low[:, 1]) / (high[:, 1] - low[:, 1]) * (high[:, 0] - low[:, 0])
    pair = rings.owners[spans]
    over = np.bincount(pair[x > at[pair, 0]], minlength=len(ray)) % 2 == 1

    planes = take(islands.facets.values.plane, facet)
    above = (at[:, 2] < facet_boxes[facet, 2]) | (poly.signed_distances(at, planes) * planes[:, 2] < 0)
    crossed = over & above
    ray, turns = ray[crossed], np.sign(planes[crossed, 2]) * islands.facets.values.winding[facet[crossed]]
    # Where an island lies over itself, a ray crosses an even number of facets, but more on its way out than in.
    return (np.bincount(ray, minlength=len(points)) % 2 == 1) | (np.bincount(ray, turns, len(points)) != 0)
