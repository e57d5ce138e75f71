"""A mesh's faces as flat convex polygons."""

from dataclasses import dataclass

import numpy as np

from ..arrays.indexing import Array, flags
from ..arrays.table import Ragged, Table, join, take
from ..geometry import polygons as poly
from ..geometry.polygons import Polygons
from ..geometry.tolerances import TOUCH
from .soup import Soup

EXACT = 2e-5
"""A face this flat, or a brush this convex, is used as it stands."""
_NEARLY_FLAT = TOUCH / 4
_NO_AREA = 1e-12


@dataclass(frozen=True, eq=False)
class Facets(Table):
    plane: Array
    """Along the polygon's own normal, which may point into the brush."""
    polygon: Polygons
    winding: Array
    """1 if it faces as its mesh has it, -1 if it was turned round, and 0 if its island's faces disagree."""
    material: Array
    uv_map: Ragged[Array]
    """As in ``Walls``."""


@dataclass(frozen=True, eq=False)
class Islands(Table):
    """Closed bodies. The facets round a cavity belong to the body that it is in."""

    brush: Array
    """Its key."""
    box: Array
    convex: Array
    """Whether it is a cell as it stands. If so, its facets face out."""
    facets: Ragged[Facets]


def _planes(polygons: Polygons) -> tuple[Array, Array]:
    vectors = poly.area_vectors(polygons)
    return poly.planes_through(poly.middles(polygons), poly.unit(vectors)), poly.norm(vectors) > _NO_AREA


def facets_of(soup: Soup, faces: Array, oriented: Array) -> tuple[Facets, Array]:
    """Return the facets, and the position in ``faces`` of each. A bent or concave face gives Blender's triangles."""
    rings = soup.faces[faces]
    polygons = Ragged(take(soup.points, rings.values), rings.counts)
    planes, has_area = _planes(polygons)
    at_corners = planes.repeat(polygons.counts, axis=0)
    bend = poly.highest(np.abs(poly.signed_distances(polygons.values, at_corners)), polygons)
    edges = poly.edge_vectors(polygons)
    turns = poly.dot(poly.cross(poly.unit(edges), take(edges, poly.successors(polygons))), at_corners[:, :3])
    # A doubled point hides the turn at its corner.
    concave = flags(polygons.owners[(turns < -EXACT / 10) | ~edges.any(axis=1)], len(polygons))
    own_uvs = soup.own_uvs[soup.face_brush[faces]]
    whole = has_area & (bend <= EXACT) & ~concave & ~own_uvs

    broken = np.flatnonzero(~whole)
    owner, rows = soup.triangles.expand(faces[broken])
    corners = take(soup.triangles.values, rows)
    triangles = Ragged(take(soup.points, soup.faces.values[corners.ravel()]), np.full(len(corners), 3))
    own_planes, real = _planes(triangles)
    parent = broken[owner]
    # The whole face gives a truer plane than a thin triangle of it does.
    agrees = (has_area & (bend <= _NEARLY_FLAT))[parent] & (poly.dot(own_planes[:, :3], planes[parent, :3]) > 0)
    triangle_planes = np.where(agrees[:, None], planes[parent], own_planes)[real]
    triangles, corners, parent = triangles[real], corners[real], parent[real]

    mapped = own_uvs[parent]
    maps = _uv_maps(triangles[mapped].values.reshape(-1, 3, 3), soup.uvs[corners[mapped]])
    origin = np.concatenate([np.flatnonzero(whole), parent])
    return Facets(
        join([take(planes, whole), triangle_planes]),
        join([polygons[whole], triangles]),
        oriented[origin].astype(np.int8),
        soup.face_material[faces[origin]],
        Ragged(maps, own_uvs[origin].astype(np.intp)),
    ), origin


def _uv_maps(triangles: Array, uvs: Array) -> Array:
    first, second = triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]
    normals = poly.cross(first, second)
    duals = np.stack([poly.cross(second, normals), poly.cross(normals, first)], axis=1)
    slopes = np.einsum("nku,nkx->nux", uvs[:, 1:] - uvs[:, :1], duals / poly.dot(normals, normals)[:, None, None])
    offsets = uvs[:, 0] - np.einsum("nux,nx->nu", slopes, triangles[:, 0])
    return np.concatenate([slopes, offsets[:, :, None]], axis=2)
