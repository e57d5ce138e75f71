"""Each room's brush as a closed mesh, with the materials of the walls that it stands for."""

from dataclasses import dataclass

import numpy as np

from ..arrays.indexing import Array, best_of_groups, components, group_rows, ranks_in_groups, sum_by
from ..arrays.keys import edge_keys
from ..arrays.table import Ragged, join, take
from ..geometry import polygons as poly
from ..geometry.boxes import aabb_overlaps, bounds
from ..geometry.polygons import Polygons
from ..geometry.stitch import closed_triangles, following, loose_edges, stitch
from ..geometry.tolerances import PARALLEL, TOUCH
from ..steps import Steps, between
from .boundary import Boundary, RoomAir
from .directions import plane_keys
from .leeway import leeway_of
from .looks import Origin, material_of, origin_of
from .space import CellFaces
from .tracing import trace_rooms

_WELD, _FILM = TOUCH / 2, 5 * TOUCH
_WITNESSES = 2000
"""The most walls of one rough room that have a say in its materials."""
_SIMILAR = 0.7
"""A face of a rough room stands for the walls behind it whose normals are this like its own."""


@dataclass(frozen=True)
class BrushShape:
    """A closed mesh that faces out."""

    vertices: Array
    faces: Ragged[Array]
    """Rings of indices into the vertices. Each is convex."""
    materials: Array
    """For each face. Zero is none."""


def surfaces_of(air: RoomAir, boundary: Boundary) -> Steps[list[BrushShape]]:
    """One for each room."""
    own = boundary[boundary.room >= 0]
    leeway = leeway_of(air, own)
    skin, room = yield from between(0, 0.9, trace_rooms(boundary, leeway))
    materials = _materials(skin, room, own[own.is_wall & (origin_of(own.face.tag) != Origin.SOLID)], leeway.rooms)
    yield 0.95
    return _welded(skin.polygon, room, materials, len(leeway.rooms))


def _materials(skin: CellFaces, room: Array, walls: Boundary, leeway: Array) -> Array:
    """For each face, the material that covers most of its plane. Solids bring their own, so give none of theirs."""
    walls = walls[(ranks_in_groups(walls.room, walls.area) < _WITNESSES) | (leeway[walls.room] == 0)]
    flat, middles = group_rows(room, plane_keys(skin.plane))[0], poly.middles(walls.face.polygon)
    rough, reach = leeway > 0, 2 * leeway[walls.room] + TOUCH
    boxes = bounds(walls.face.polygon) + reach[:, None] * np.repeat([-1, 1], 3)
    face, wall = aabb_overlaps(bounds(skin.polygon), boxes, room, walls.room)
    planes = take(skin.plane, face)
    behind = poly.signed_distances(take(middles, wall), planes)
    facing = poly.dot(planes[:, :3], take(walls.face.plane, wall)[:, :3])
    on = (behind > -TOUCH) & (behind < reach[wall]) & (facing > np.where(reach[wall] > TOUCH, _SIMILAR, PARALLEL))
    once = group_rows(flat[face[on]], wall[on])[1]
    plane, wall = flat[face[on]][once], wall[on][once]
    material = material_of(walls.face.tag[wall])
    choice, first = group_rows(plane, material)
    best = first[best_of_groups(plane[first], sum_by(choice, walls.area[wall], 0))]
    materials = np.full(len(flat), -1)
    materials[plane[best]] = material[best]
    # A face of a rough room that lies along no wall is made of what most of the room's meshes are.
    meshes = walls[walls.of_mesh & rough[walls.room]]
    choice, first = group_rows(meshes.room, material_of(meshes.face.tag))
    best, usual = (
        first[best_of_groups(meshes.room[first], sum_by(choice, meshes.area, 0))],
        np.zeros(len(rough), np.intp),
    )
    usual[meshes.room[best]] = material_of(meshes.face.tag[best])
    return np.where(materials[flat] < 0, usual[room], materials[flat])


def _are_films(vertices: Array, rings: Ragged[Array]) -> Array:
    """Flag the faces of islands that enclose next to nothing, as hairlines between a brush's cells do."""
    edge = np.unique(edge_keys(rings.values, following(rings)), return_inverse=True)[1]
    island = components(len(rings) + len(edge), rings.owners, len(rings) + edge)[: len(rings)]
    island, first = group_rows(island)
    polygons = Ragged(take(vertices, rings.values), rings.counts)
    vectors, middles = poly.area_vectors(polygons), poly.middles(polygons)
    volumes = sum_by(island, poly.dot(vectors, middles - middles[first][island]), 0) / 3
    return (np.abs(volumes) < _FILM * sum_by(island, poly.norm(vectors), 0) / 2)[island]


def _welded(polygons: Polygons, room: Array, materials: Array, count: int) -> list[BrushShape]:
    vertices, rings = stitch(polygons, room, _WELD)
    real = np.flatnonzero(rings.counts)
    real = real[~_are_films(vertices, rings[real])]
    members, surfaces = Ragged.grouped(real, room[real], count), []
    for own in map(members.row, range(count)):
        used, corners = np.unique(rings[own].values, return_inverse=True)
        surface = BrushShape(vertices[used], Ragged(corners, rings.counts[own]), materials[own])
        # Welding can leave a pinhole where several corners are each a hair from the next.
        if len(own) and len(loose_edges(surface.faces)):
            points, triangles, rows, fills = closed_triangles(surface.vertices, surface.faces)
            faces = join([surface.faces, Ragged(triangles[fills].ravel(), np.full(fills.sum(), 3))])
            used, corners = np.unique(faces.values, return_inverse=True)
            looks = np.append(surface.materials, surface.materials[rows[fills]])
            surface = BrushShape(points[used], Ragged(corners, faces.counts), looks)
        surfaces.append(surface)
    return surfaces
