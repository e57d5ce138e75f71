"""Smooth normals, colours and further UV maps, from the brushes' faces to the corners of the walls cut from them."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..arrays.indexing import Array, Mask, best_of_runs, group_rows, ranges, sum_by
from ..arrays.table import Ragged, join, take
from ..geometry import polygons as poly
from ..geometry.polygons import Polygons
from ..geometry.tolerances import NO_AREA, TINY
from .brush import Brush, Mesh
from .tables import Walls

Shading = dict[str, Array]
"""Values for each corner, as in ``Mesh.attributes``. The channels are these two, and names after the next two."""
NORMALS, MAIN_COLOR = "normals", "main color"
COLOR, UV_MAP = "color ", "uv "


def _blank(channel: str, count: int) -> Array:
    """For corners that have none: flat, white, and at the origin."""
    if channel == NORMALS:
        return np.zeros((count, 3))
    return np.zeros((count, 2)) if channel.startswith(UV_MAP) else np.ones((count, 4))


def shade(polygons: Polygons, walls: Walls, rows: Mask, brushes: Mapping[int, Brush]) -> Shading:
    """Each channel that their brushes have, at each corner of a polygon on each of these walls.

    Normals point into the air.
    """
    keys, source = np.unique(walls.source[rows], return_inverse=True)
    users: dict[Mesh, list[int]] = {}
    for row, key in enumerate(keys.tolist()):
        if key in brushes and brushes[key].mesh.attributes:
            users.setdefault(brushes[key].mesh, []).append(row)
    if not users:
        return {}
    found: Shading = {}
    faces = walls.face[rows]
    corners_by_brush = Ragged.grouped(np.arange(len(polygons.values)), source[polygons.owners], len(keys))
    for mesh, sharing in users.items():
        own = corners_by_brush[np.array(sharing, np.intp)]
        face = faces[polygons.owners[own.values]]
        known = (face >= 0) & (face < len(mesh.face_sizes))
        own, face = own.where(known), face[known]
        to_brush = take(np.linalg.pinv(np.array([brushes[key].matrix for key in keys[sharing].tolist()])), own.owners)
        points = np.einsum("nij,nj->ni", to_brush[:, :3, :3], take(polygons.values, own.values)) + to_brush[:, :3, 3]
        corners, weights = _barycentric(mesh, face, points)
        for channel, values in mesh.attributes.items():
            if channel not in found:
                found[channel] = _blank(channel, len(polygons.values))
            values = np.einsum("nk,nki->ni", weights, values[corners])
            if channel == NORMALS:
                values = poly.unit(np.einsum("ni,nij->nj", values, to_brush[:, :3, :3]))
            found[channel][own.values] = values
    if NORMALS in found:
        # A face's walls decide together, by area, as the carve leaves slivers that face any way.
        inward = -poly.dot(sum_by(polygons.owners, found[NORMALS], len(polygons)), walls.plane[rows, :3])
        source_face = group_rows(source, faces)[0]
        outward = (sum_by(source_face, inward * poly.areas(polygons), 0) < 0)[source_face]
        found[NORMALS][outward[polygons.owners]] *= -1
    return dict(sorted(found.items()))


def _barycentric(mesh: Mesh, face: Array, points: Array) -> tuple[Array, Array]:
    """For each point on its face: the three corners of the triangle that holds it, and their weights."""
    counts = mesh.face_sizes[face].astype(np.intp) - 2
    corners = take(mesh.triangles, ranges(mesh.first_triangles[face], counts))
    spokes = mesh.vertices[mesh.corners[corners]] - points.repeat(counts, axis=0)[:, None]
    areas = np.cross(spokes[:, [1, 2, 0]], spokes[:, [2, 0, 1]])
    whole = areas.sum(axis=1)
    size = poly.dot(whole, whole)
    weights = np.einsum("nki,ni->nk", areas, whole) / np.maximum(size, TINY)[:, None]
    best = best_of_runs(np.where(size > 0, weights.min(axis=1), -np.inf), counts)
    weights = weights[best].clip(NO_AREA)
    return corners[best], weights / weights.sum(axis=1, keepdims=True)


def joined_shading(meshes: Sequence[Mesh], matrices: Sequence[Array]) -> Shading:
    """That of one mesh made of these, each moved by its matrix."""

    def values(mesh: Mesh, matrix: Array, channel: str) -> Array:
        if channel not in mesh.attributes:
            return _blank(channel, len(mesh.corners))
        own = mesh.attributes[channel]
        return poly.unit(own @ np.linalg.pinv(np.nan_to_num(matrix[:3, :3]))) if channel == NORMALS else own

    channels = sorted({channel for mesh in meshes for channel in mesh.attributes})
    return {each: join([values(*part, each) for part in zip(meshes, matrices, strict=True)]) for each in channels}
