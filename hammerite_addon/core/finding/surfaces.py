"""Each room's brush as a closed mesh, with the materials of the walls that it stands for."""

from dataclasses import dataclass

import numpy as np

from ..arrays.indexing import Array, best_of_groups, group_rows, sum_by
from ..arrays.table import Ragged, Table, join, take
from ..geometry import polygons as poly
from ..geometry.boxes import aabb_overlaps, bounds
from ..geometry.polygons import Polygons
from ..geometry.stitch import closed_triangles, loose_edges, stitch
from ..geometry.tolerances import PARALLEL, TOUCH
from ..steps import Steps, between
from .blocks import fill_with_blocks
from .boundary import Boundary, RoomAir, rough_rooms
from .directions import plane_keys
from .looks import Origin, material_of, origin_of
from .tracing import trace_rooms

_WELD = TOUCH / 2
_BEHIND, _SIMILAR = 0.5, 0.7
"""A face stands for the walls of meshes up to this far behind it, whose normals are this like its own."""
_FROM_BEHIND, _ONE_SIDED = 0.6, 0.15
"""The outside of a level with one-sided walls has at least the first share seen from behind, its rooms the second."""


@dataclass(frozen=True)
class Surface:
    """A closed mesh that faces out."""

    vertices: Array
    faces: Ragged[Array]
    """Rings of indices into the vertices. Each is convex."""
    materials: Array
    """For each face. Zero is none."""


@dataclass(frozen=True, eq=False)
class _Skin(Table):
    room: Array
    island: Array
    """Within its room."""
    plane: Array
    polygon: Polygons


def surfaces_of(air: RoomAir, boundary: Boundary) -> Steps[list[Surface]]:
    """One for each room."""
    rough = rough_rooms(boundary)
    own = boundary[boundary.room >= 0]
    sizes = np.bincount(own.room) * np.where(rough, 5, 1)
    shares = np.append(0, sizes[rough].cumsum()) / sizes.sum() * 0.9
    skins, behind = [], _are_behind(own)
    for room, start, end in zip(np.flatnonzero(rough).tolist(), shares[:-1], shares[1:], strict=True):
        blocks = yield from between(start, end, fill_with_blocks(air, own[own.room == room], room, behind[room]))
        skins.append(
            _Skin(np.full(len(blocks.values), room), blocks.owners, blocks.values.plane, blocks.values.polygon)
        )
    if not rough.all():
        faces, room = yield from between(shares[-1], 0.9, trace_rooms(air, boundary, np.flatnonzero(~rough)))
        skins.append(_Skin(room, np.zeros(len(room), np.intp), faces.plane, faces.polygon))
    skin = join(skins)
    materials = _materials(skin, own[own.is_wall & (origin_of(own.face.tag) != Origin.SOLID)], rough)
    yield 0.95
    return _welded(skin, materials, len(rough))


def _are_behind(own: Boundary) -> Array:
    """Flag the rooms that are the outside of a level whose walls all face inward."""
    origin = np.where(own.is_wall, origin_of(own.face.tag), -1)
    backs, meshes, bound = (
        sum_by(own.room, own.area * each, 0) for each in (origin == Origin.BACK, own.of_mesh, origin == Origin.BOUND)
    )
    one_sided = backs[bound == 0].sum() < _ONE_SIDED * meshes[bound == 0].sum()
    return (bound > 0) & (backs > _FROM_BEHIND * meshes) & one_sided


def _materials(skin: _Skin, walls: Boundary, rough: Array) -> Array:
    """For each face, the material that covers most of its plane. Solids bring their own, so give none of theirs."""
    flat, middles = group_rows(skin.room, plane_keys(skin.plane))[0], poly.middles(walls.face.polygon)
    reach = np.where(rough[walls.room], _BEHIND, TOUCH)
    boxes = bounds(walls.face.polygon) + reach[:, None] * np.repeat([-1, 1], 3)
    face, wall = aabb_overlaps(bounds(skin.polygon), boxes, skin.room, walls.room)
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
    # A block's face that lies along no wall is made of what most of the room's meshes are.
    meshes = walls[walls.of_mesh & rough[walls.room]]
    choice, first = group_rows(meshes.room, material_of(meshes.face.tag))
    best, usual = (
        first[best_of_groups(meshes.room[first], sum_by(choice, meshes.area, 0))],
        np.zeros(len(rough), np.intp),
    )
    usual[meshes.room[best]] = material_of(meshes.face.tag[best])
    return np.where(materials[flat] < 0, usual[skin.room], materials[flat])


def _welded(skin: _Skin, materials: Array, count: int) -> list[Surface]:
    vertices, rings = stitch(skin.polygon, group_rows(skin.room, skin.island)[0], _WELD)
    real = np.flatnonzero(rings.counts)
    members, surfaces = Ragged.grouped(real, skin.room[real], count), []
    for own in map(members.row, range(count)):
        used, corners = np.unique(rings[own].values, return_inverse=True)
        surface = Surface(vertices[used], Ragged(corners, rings.counts[own]), materials[own])
        # Welding can leave a pinhole where several corners are each a hair from the next.
        if len(own) and len(loose_edges(surface.faces)):
            points, triangles, rows, _ = closed_triangles(surface.vertices, surface.faces)
            surface = Surface(points, Ragged(triangles.ravel(), np.full(len(rows), 3)), surface.materials[rows])
        surfaces.append(surface)
    return surfaces
