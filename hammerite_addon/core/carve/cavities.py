"""Islands that are hollows in other islands, as Solidify makes them."""

import numpy as np

from ..arrays.indexing import Array, best_of_groups, flags, group_rows, sum_by
from ..arrays.table import Ragged, take
from ..geometry import polygons as poly
from ..geometry.boxes import aabb_overlaps, grown
from ..geometry.tolerances import TOUCH
from .facets import Islands
from .inside import are_inside


def with_cavities(islands: Islands) -> Islands:
    """Give the facets of each cavity to the island that it is in. An island in a cavity is a body again."""
    if not (islands.brush[1:] == islands.brush[:-1]).any():
        return islands
    inner, host = _hosts(islands)
    if not len(inner):
        return islands
    cavity = np.zeros(len(islands), bool)
    while (cavity[inner] == cavity[host]).any():
        cavity[inner] = ~cavity[host]
    inner, host = inner[cavity[inner]], host[cavity[inner]]
    body = np.arange(len(islands))
    body[inner] = host
    facets = Ragged.grouped(islands.facets.values, body[islands.facets.owners], len(islands))
    return islands.having(convex=islands.convex & ~flags(host, len(islands)), facets=facets)[~cavity]


def _hosts(islands: Islands) -> tuple[Array, Array]:
    """The islands that lie wholly inside one of their brush that faces the other way, and the smallest such."""
    volumes, brush = _signed_volumes(islands), group_rows(islands.brush)[0]
    inward, outward = np.flatnonzero(volumes < 0), np.flatnonzero(volumes > 0)
    one, other = aabb_overlaps(islands.box[inward], islands.box[outward], brush[inward], brush[outward])
    one, other = inward[one], outward[other]
    smaller = -volumes[one] < volumes[other]
    inner, host = np.where(smaller, one, other), np.where(smaller, other, one)
    margins = (grown(islands.box[host], TOUCH) - islands.box[inner]) * [-1, -1, -1, 1, 1, 1]
    fits = (margins >= 0).all(axis=1) & (np.abs(volumes[inner]) < np.abs(volumes[host]))
    inner, host = inner[fits], host[fits]
    if not len(inner):
        return inner, host

    # The corners of its facets, drawn in a little. One that touches its host is inside on one side of its facet.
    facets = islands.facets[inner]
    faces, pair = facets.values, facets.owners.repeat(facets.values.polygon.counts)
    rings = faces.polygon
    step = take(faces.plane[:, :3], rings.owners) * (TOUCH / 2)
    toward_middle = poly.unit(take(poly.middles(rings), rings.owners) - rings.values)
    probes = rings.values + 2 * TOUCH * toward_middle
    held = are_inside(islands, host[pair], probes + step) | are_inside(islands, host[pair], probes - step)
    within = ~flags(pair[~held], len(inner))
    inner, host = inner[within], host[within]
    smallest = best_of_groups(inner, -np.abs(volumes[host]))
    return inner[smallest], host[smallest]


def _signed_volumes(islands: Islands) -> Array:
    """Negative where the faces of the mesh look inward, and zero where they disagree."""
    facets, owner = islands.facets.values, islands.facets.owners
    depths = -poly.signed_distances(islands.box[owner, :3], facets.plane)
    return sum_by(owner, poly.areas(facets.polygon) * depths * facets.winding, len(islands)) / 3
