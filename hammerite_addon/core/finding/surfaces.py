"""Welding the loose faces of brushes into closed meshes."""

from dataclasses import dataclass

import numpy as np

from ..arrays.indexing import Array, best_of_groups, group_rows, sum_by
from ..arrays.table import Ragged, join, take
from ..carve.topology import islands_of
from ..geometry import polygons as poly
from ..geometry.polygons import Polygons
from ..geometry.stitch import closed_triangles, loose_edges, stitch
from ..geometry.tolerances import TOUCH
from .directions import plane_keys

_WELD, _FILM = TOUCH / 2, 5 * TOUCH
_SPECK = 1e-3
"""In cubic metres."""


@dataclass(frozen=True)
class Skins:
    """The faces of all brushes."""

    polygons: Polygons
    planes: Array
    materials: Array
    brushes: Array
    rooms: Array
    """For each brush, and not for each face. A room that only a chink joins up has more than one."""


@dataclass(frozen=True)
class BrushShape:
    """A closed mesh that faces out."""

    vertices: Array
    faces: Ragged[Array]
    """Rings of indices into the vertices. Each is convex."""
    materials: Array
    """For each face. Zero is none."""
    sheets: Array
    """The same for the faces that have one plane and one material, and so may be joined."""


def commonest(groups: Array, materials: Array, weights: Array, count: int) -> Array:
    """For each group, the material with the most weight, or -1."""
    choice, first = group_rows(groups, materials)
    best, found = first[best_of_groups(groups[first], sum_by(choice, weights, 0))], np.full(count, -1)
    found[groups[best]] = materials[best]
    return found


def _are_films(vertices: Array, rings: Ragged[Array]) -> Array:
    """Flag the faces of islands that enclose next to nothing, as hairlines between a brush's cells do."""
    island, first = group_rows(islands_of(rings))
    polygons = Ragged(take(vertices, rings.values), rings.counts)
    vectors, middles = poly.area_vectors(polygons), poly.middles(polygons)
    volumes = sum_by(island, poly.dot(vectors, middles - middles[first][island]), 0) / 3
    return (np.abs(volumes) < np.maximum(_SPECK, _FILM * sum_by(island, poly.norm(vectors), 0) / 2))[island]


def surfaces_of(skins: Skins) -> list[BrushShape]:
    """One for each brush."""
    vertices, rings = stitch(skins.polygons, skins.brushes, _WELD)
    real = np.flatnonzero(rings.counts)
    real = real[~_are_films(vertices, rings[real])]
    members, surfaces = Ragged.grouped(real, skins.brushes[real], len(skins.rooms)), []
    sheets = group_rows(plane_keys(skins.planes), skins.materials)[0]
    for own in map(members.row, range(len(members))):
        used, corners = np.unique(rings[own].values, return_inverse=True)
        points, faces, own_sheets = vertices[used], Ragged(corners, rings.counts[own]), sheets[own]
        # Welding can leave a pinhole where several corners are each a hair from the next.
        if len(own) and len(loose_edges(faces)):
            points, triangles, rows, fills = closed_triangles(points, faces)
            faces = join([faces, Ragged(triangles[fills].ravel(), np.full(fills.sum(), 3))])
            used, corners = np.unique(faces.values, return_inverse=True)
            points, faces = points[used], Ragged(corners, faces.counts)
            own, own_sheets = np.append(own, own[rows[fills]]), np.append(own_sheets, -1 - np.arange(fills.sum()))
        surfaces.append(BrushShape(points, faces, skins.materials[own], group_rows(own_sheets)[0]))
    return surfaces
