"""The cells of brushes as closed meshes, with the materials of the walls that they stand for."""

from dataclasses import dataclass

import numpy as np

from ..arrays.indexing import Array, best_of_groups, group_rows
from ..arrays.table import Ragged, take
from ..geometry import polygons as poly
from ..geometry import polyhedra
from ..geometry.boxes import aabb_overlaps, bounds, grown
from ..geometry.polygons import Polygons
from ..geometry.stitch import loose_edges, stitch
from ..geometry.tolerances import PARALLEL, TOUCH
from .looks import Origin, material_of, origin_of
from .shapes import flat_groups
from .space import NO_CELL, Faces, Space

_WELD = TOUCH / 2


@dataclass(frozen=True)
class Surface:
    """A closed mesh that faces out."""

    vertices: Array
    faces: Ragged[Array]
    """Rings of indices into the vertices. Each is convex."""
    materials: Array
    """For each face. Zero is none."""


def surfaces_of(brushes: Space, room: Array, walls: Faces, wall_room: Array) -> list[Surface]:
    """One for each room: a single skin where that closes, or else an island for each cell."""
    count, skin = room.max() + 1, brushes.faces[brushes.is_wall]
    owner = room[skin.cells[:, 0]]
    surfaces = _welded(skin.polygon, owner, owner, _materials(skin.polygon, skin.plane, owner, walls, wall_room), count)
    torn = np.flatnonzero([len(loose_edges(each.faces)) > 0 for each in surfaces])
    cells = np.flatnonzero(np.isin(room, torn))
    if len(cells):
        cells = cells[polyhedra.thicknesses(brushes.cells[cells])[0] > 1.1 * TOUCH]
        cell, rows = brushes.cells.expand(cells)
        sides, owner = brushes.cells.values[rows], room[cells[cell]]
        materials = _materials(sides.polygon, sides.plane, owner, walls, wall_room)
        islands = _welded(sides.polygon, cell, owner, materials, count)
        for row in torn:
            surfaces[row] = islands[row]
    return surfaces


def _materials(polygons: Polygons, planes: Array, room: Array, walls: Faces, wall_room: Array) -> Array:
    """For each face, the material that covers most of its plane. Solids bring their own, so they have no say."""
    rows = np.flatnonzero((walls.cells[:, 1] == NO_CELL) & (origin_of(walls.tag) != Origin.SOLID) & (wall_room >= 0))
    walls, flat = walls[rows], flat_groups(room, planes)
    face, wall = aabb_overlaps(grown(bounds(polygons), TOUCH), bounds(walls.polygon), room, wall_room[rows])
    on = poly.dot(take(planes, face)[:, :3], take(walls.plane, wall)[:, :3]) > PARALLEL
    on &= np.abs(poly.signed_distances(take(poly.middles(walls.polygon), wall), take(planes, face))) < TOUCH
    once = group_rows(flat[face[on]], wall[on])[1]
    plane, wall = flat[face[on]][once], wall[on][once]
    material = material_of(walls.tag[wall])
    choice, first = group_rows(plane, material)
    best = first[best_of_groups(plane[first], np.bincount(choice, poly.areas(walls.polygon)[wall]))]
    materials = np.zeros(len(flat), np.intp)
    materials[plane[best]] = material[best]
    return materials[flat]


def _welded(polygons: Polygons, islands: Array, room: Array, materials: Array, count: int) -> list[Surface]:
    vertices, rings = stitch(polygons, islands, _WELD)
    real = np.flatnonzero(rings.counts)
    members, surfaces = Ragged.grouped(real, room[real], count), []
    for row in range(count):
        faces = rings[members.row(row)]
        used, corners = np.unique(faces.values, return_inverse=True)
        surfaces.append(Surface(vertices[used], Ragged(corners, faces.counts), materials[members.row(row)]))
    return surfaces
