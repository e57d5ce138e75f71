"""Where a surface ends inside a thin cell: at a doorway, say, or at the top of a wall."""

import numpy as np

from ..arrays.indexing import Array, best_of_groups, flags, group_rows, owners_of, ranges
from ..arrays.keys import mixed
from ..arrays.table import Ragged, take
from ..geometry import polygons as poly
from ..geometry import polyhedra
from ..geometry.boxes import aabb_overlaps, bounds, grown, point_boxes
from ..geometry.polygons import Polygons
from ..geometry.tolerances import SAME_PLACE, TOUCH
from .directions import SKEW

_LONG_EDGE = 0.6
_NOTCH = 0.2
"""Beyond a short edge, less empty space than this is passed over, so that a ragged rim makes few cuts."""
_PROBE_SPACING = 1.0


def rim_planes(outlines: Polygons, planes: Array, surfaces: Ragged[Polygons], margin: float, scale: float) -> Array:
    """For each outline on its plane: a cut along a rim of its surface, the margin beyond it, or NaN if it is covered.

    A rim is an edge with nothing just past it, as seen square to the plane. Gaps of twice the margin are no rims.
    """
    cuts = np.full((len(planes), 4), np.nan)
    rows = np.flatnonzero(outlines.counts >= 3)
    if not len(rows):
        return cuts
    outlines, planes, surfaces = outlines[rows], planes[rows], surfaces[rows]
    frames = np.stack([*poly.tangents(planes[:, :3]), np.zeros((len(rows), 3))], axis=1)
    outlines, polygons = _flattened(outlines, frames), _flattened(surfaces.values, take(frames, surfaces.owners))
    polygons = poly.reverse(polygons, poly.area_vectors(polygons)[:, 2] < 0)

    owner, probes, lines, lengths = _probes(polygons, surfaces.owners, outlines, margin, scale)
    bare = np.flatnonzero(~_are_covered(probes, owner, polygons, surfaces.owners))
    best = bare[best_of_groups(owner[bare], lengths[bare])]
    found = _beyond_the_surface(outlines, poly.points_by_row(polygons, surfaces), margin, _NOTCH * scale)
    found[owner[best]] = lines[best]
    cuts[rows] = np.column_stack([np.einsum("na,nax->nx", found[:, :3], frames), found[:, 3]])
    return cuts


def _flattened(polygons: Polygons, frames: Array) -> Polygons:
    return Ragged(np.einsum("nax,nx->na", take(frames, polygons.owners), polygons.values), polygons.counts)


def _sides(polygons: Polygons) -> Ragged[Array]:
    return poly.edge_planes(polygons, np.tile([0.0, 0.0, 1.0], (len(polygons), 1)))


def _probes(
    polygons: Polygons, owners: Array, outlines: Polygons, margin: float, scale: float
) -> tuple[Array, Array, Array, Array]:
    """Points just past edges, within the outlines. For each: its outline, itself, its edge's cut and length."""
    edges = poly.edge_vectors(polygons)
    lengths = poly.norm(edges)
    counts = np.where(
        (lengths > TOUCH) & ~_are_seams(polygons, owners, edges), np.minimum(lengths // _PROBE_SPACING + 1, 3), 0
    ).astype(np.intp)
    edge = owners_of(counts)
    along = (ranges(np.zeros(len(counts), np.intp), counts) + 0.5) / counts[edge]
    points = take(polygons.values, edge) + take(edges, edge) * along[:, None]
    outward = take(edges, edge)[:, [1, 0, 2]] * (1, -1, 0) / lengths[edge, None]
    long, owner = lengths[edge] > _LONG_EDGE, owners[polygons.owners[edge]]
    probes = points + outward * np.where(long, 2 * margin + 2 * TOUCH, _NOTCH * scale)[:, None]
    # A fine mesh has far more edges than it needs probes.
    within = polyhedra.depths(_sides(outlines), owner, probes) > 0
    short = np.flatnonzero(within & ~long)
    short = short[group_rows(owner[short], *np.floor(probes[short, :2] / (_NOTCH * scale)).T)[1]]
    kept = np.append(np.flatnonzero(within & long), short)
    lines = poly.planes_through(points[kept] + outward[kept] * margin, outward[kept])
    return owner[kept], probes[kept], lines, lengths[edge[kept]]


def _are_seams(polygons: Polygons, owners: Array, edges: Array) -> Array:
    """Flag the edges that two polygons of a surface share. Just inside a rim, a probe would take one for that rim."""
    places = np.round((polygons.values + edges / 2)[:, :2] / SAME_PLACE).astype(np.int64)
    seam = np.unique(mixed(owners[polygons.owners], *places.T), return_inverse=True)[1]
    ways = np.sign(edges @ SKEW) * (poly.areas(polygons) > TOUCH**2)[polygons.owners]
    return (np.bincount(seam, ways)[seam] == 0) & (ways != 0)


def _are_covered(probes: Array, owner: Array, polygons: Polygons, owners: Array) -> Array:
    probe, polygon = aabb_overlaps(point_boxes(probes), grown(bounds(polygons), TOUCH), owner, owners)
    met, polygon = np.unique(polygon, return_inverse=True)
    sides = _sides(polygons[met])
    real = sides.counts[polygon] > 0
    probe, polygon = probe[real], polygon[real]
    return flags(probe[polyhedra.depths(sides, polygon, take(probes, probe)) > -TOUCH], len(probes))


def _beyond_the_surface(outlines: Polygons, points: Ragged[Array], margin: float, slack: float) -> Array:
    """A surface that only reaches into a corner may have no probe within its outline. Cut off what lies beyond it."""
    each = np.arange(len(outlines))
    away = poly.planes_through(np.zeros((len(each), 3)), poly.unit(poly.middles(outlines) - poly.middles(points)))
    away[:, 3] = poly.distance_ranges(points, each, away)[1] + margin
    return np.where((poly.distance_ranges(outlines, each, away)[1] > slack)[:, None], away, np.nan)
