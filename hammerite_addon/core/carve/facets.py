"""A mesh's faces as flat convex polygons."""

import numpy as np

from ..arrays.indexing import Array, Mask, RowNumbers, best_of_runs, flags, group_rows, starts_of
from ..arrays.keys import mixed
from ..arrays.table import Ragged, Table, join, take
from ..geometry import polygons as poly
from ..geometry.boxes import bounds
from ..geometry.polygons import Polygons
from ..geometry.tolerances import CRACK, EXACT, NO_AREA, SAME_PLACE, TINY
from ..level.tables import Keys
from .soup import Soup


class Facets(Table):
    plane: Array
    """Along the polygon's own normal, which may point into the brush."""
    polygon: Polygons
    box: Array
    winding: Array
    """1 if it faces as its mesh has it, -1 if it was turned round, and 0 if its island's faces disagree."""
    place_in_sheet: Array
    """How many rows back the first facet of its island is that lies in the same plane and looks the same."""
    face: Array
    triangle: Array
    material: Array
    uv_map: Ragged[Array]
    """These four are as in ``Walls``."""

    @property
    def first_of_sheet(self) -> RowNumbers:
        return np.arange(len(self)) - self.place_in_sheet


class Extents(Table):
    """Where each island is."""

    brush: Keys
    box: Array


class Islands(Extents):
    """Closed bodies. The facets round a cavity belong to the body that it is in."""

    convex: Array
    """Whether it is a cell as it stands. If so, its facets face out."""
    facets: Ragged[Facets]


def _planes(polygons: Polygons) -> tuple[Array, Array]:
    """Also return the areas."""
    vectors = poly.area_vectors(polygons)
    areas = poly.norm(vectors)
    return poly.planes_through(poly.middles(polygons), vectors / (areas + TINY)[:, None]), areas


def facets_of(soup: Soup, faces: RowNumbers, islands: RowNumbers, oriented: Mask) -> Ragged[Facets]:
    """The facets of each island, given the island of each face. A bent or concave face gives Blender's triangles."""
    rings = soup.faces if len(faces) == len(soup.faces) else soup.faces[faces]
    polygons = Ragged(take(soup.points, rings.values), rings.counts)
    planes, areas = _planes(polygons)
    low, high = poly.distance_ranges(polygons, np.arange(len(faces)), planes)
    bend = np.where(areas > NO_AREA, np.maximum(-low, high), np.inf)
    own_uvs = soup.own_uvs[soup.face_brush[faces]]
    maps, affine = _face_uv_maps(soup, faces[own_uvs])
    even = ~flags(own_uvs.nonzero()[0][~affine], len(faces))
    whole = (bend <= EXACT) & even & _are_convex(polygons, planes)

    broken = (~whole).nonzero()[0]
    owner, rows = soup.triangles.expand(faces[broken])
    corners = take(soup.triangles.values, rows)
    triangles = Ragged(take(soup.points, soup.faces.values[corners.ravel()]), np.full(len(corners), 3))
    own_planes, own_areas = _planes(triangles)
    parent, real = broken[owner], own_areas > NO_AREA
    # The whole face gives a truer plane than a thin triangle of it does.
    agrees = (bend[parent] <= CRACK / 2) & (poly.dot(own_planes[:, :3], take(planes, parent)[:, :3]) > 0)
    own_planes[agrees] = planes[parent[agrees]]
    number = np.where(agrees & even[parent], 0, 1 + rows - soup.triangles.starts[faces[parent]])[real]
    triangles, corners, parent = triangles[real], take(corners, real), parent[real]

    origin, mapped = np.concatenate([whole.nonzero()[0], parent]), own_uvs[parent]
    polygons, face = join([polygons[whole], triangles]), faces[origin]
    planes, brush = join([take(planes, whole), take(own_planes, real)]), soup.face_brush[face]
    number = np.concatenate([np.zeros(whole.sum(), np.int32), number], dtype=np.int32)
    coplanar = mixed(soup.face_material[face], *(planes * (1, 1, 1, 0.1) / SAME_PLACE).round().astype(np.int64).T)
    members = Ragged.grouped(np.arange(len(face)), islands[origin], islands.max(initial=-1) + 1)
    facets = Facets(
        plane=planes,
        place_in_sheet=_places_in_sheets(members, np.where(soup.own_faces[brush], mixed(face, number), coplanar)),
        polygon=polygons,
        box=bounds(polygons),
        winding=oriented[origin].astype(np.int8),
        face=(face - starts_of(np.bincount(soup.face_brush))[brush]).astype(np.int32),
        triangle=number,
        material=soup.face_material[face],
        uv_map=Ragged(join([maps[whole[own_uvs]], _uv_maps(soup, corners[mapped])]), own_uvs[origin].astype(np.intp)),
    )
    return Ragged.grouped(facets, islands[origin], len(members))


def _places_in_sheets(islands: Ragged[RowNumbers], sheets: Array) -> Array:
    """``islands`` lists the rows of each island's facets, and ``sheets`` has a hash for each row."""
    # No two sides of a box are one sheet.
    listed, places = (islands.counts > 6)[islands.owners].nonzero()[0], np.zeros(len(sheets), np.int32)
    sheet, first = group_rows(mixed(islands.owners[listed], sheets[islands.values[listed]]))
    places[islands.values[listed]] = listed - listed[first[sheet]]
    return places


def _are_convex(polygons: Polygons, planes: Array) -> Mask:
    edges = poly.edge_vectors(polygons)
    lengths = poly.norm(edges)
    turns = poly.dot(poly.cross(edges, take(edges, poly.successors(polygons))), take(planes, polygons.owners)[:, :3])
    # A doubled point hides the turn at its corner, so it counts against the polygon too.
    return ~flags(polygons.owners[turns <= -EXACT / 10 * lengths], len(polygons))


def _face_uv_maps(soup: Soup, faces: RowNumbers) -> tuple[Array, Mask]:
    """The map of each face's largest triangle, and whether it holds at all of the face's corners."""
    if not len(faces):
        return np.empty((0, 2, 4)), np.empty(0, bool)
    triangles = soup.triangles[faces]
    areas = poly.areas(
        Ragged(soup.points[soup.faces.values[triangles.values.ravel()]], np.full(len(triangles.values), 3))
    )
    maps = _uv_maps(soup, triangles.values[best_of_runs(areas, triangles.counts)])
    face, corner = soup.faces.expand(faces)
    uvs = np.einsum("nux,nx->nu", maps[face, :, :3], soup.points[soup.faces.values[corner]]) + maps[face, :, 3]
    return maps, ~flags(face[np.abs(uvs - soup.uvs[corner]).max(axis=1) > SAME_PLACE], len(faces))


def _uv_maps(soup: Soup, corners: Array) -> Array:
    triangles, uvs = soup.points[soup.faces.values[corners]], soup.uvs[corners]
    first, second = triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]
    normals = poly.cross(first, second)
    duals = np.stack([poly.cross(second, normals), poly.cross(normals, first)], axis=1)
    duals /= poly.dot(normals, normals)[:, None, None] + TINY
    slopes = np.einsum("nku,nkx->nux", uvs[:, 1:] - uvs[:, :1], duals)
    offsets = uvs[:, 0] - np.einsum("nux,nx->nu", slopes, triangles[:, 0])
    return np.concatenate([slopes, offsets[:, :, None]], axis=2)
