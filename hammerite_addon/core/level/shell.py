"""The shell: the walls that show, facing into their rooms."""

from dataclasses import dataclass

import numpy as np

from ..arrays.indexing import Array, RowNumbers, flags, group_rows, places, sum_by
from ..arrays.keys import mixed, packed_keys
from ..arrays.table import Ragged, join, take
from ..geometry import polygons as poly
from ..geometry.dissolving import dissolved
from ..geometry.hulls import flat_hulls
from ..geometry.polygons import Polygons
from ..geometry.stitch import closed_triangles, stitch, without_doubles
from ..geometry.tolerances import PINHOLE, WELD
from .parts import Parts
from .tables import STEP, Ids, Rooms, Walls, WallState

_ASKEW = np.array([0.5311, 0.6173, 0.5804])
"""A direction along which no wall is likely to lie."""


@dataclass(frozen=True)
class Shell:
    vertices: Array
    faces: Ragged[Array]
    """Rings of indices into the vertices."""
    uvs: Array
    """One for each corner."""
    room: Array
    """For each face, the id of its room."""
    walls: Walls
    """For each face, a wall that it is made of, for the material and the source."""

    def sized_uvs(self, sizes: Array) -> Array:
        """The UVs, given the width and height in metres of each material's texture. A wall's own UVs stay."""
        by_face = np.where(self.walls.uv_map.counts[:, None] > 0, 1, take(sizes, self.walls.material))
        return self.uvs / by_face.repeat(self.faces.counts, axis=0)


def loose_shell(rooms: Rooms | Parts) -> Shell:
    """Convex polygons that share no vertices. It is quick, and can be made for any rooms alone."""
    walls, room, _ = _merged(rooms)
    points = walls.polygon
    return _shell(points.values, Ragged(np.arange(len(points.values)), points.counts), room, walls)


def sealed_shell(rooms: Rooms) -> Shell:
    """All of a level's rooms as one closed mesh of triangles, with no T-junctions and no vertex that a cut has left."""
    walls, room, sheet = _merged(rooms)
    vertices, rings = stitch(walls.polygon, np.zeros(len(walls), np.intp), WELD)
    vertices, triangles, rows, filling = closed_triangles(vertices, rings)
    sheet = np.where(filling, ~np.arange(len(rows)), sheet[rows])
    triangles, kept = dissolved(vertices, triangles, sheet, walls.plane[rows, :3])
    vertices, triangles, single = without_doubles(vertices, triangles)
    rows = rows[kept[single]]
    order, used = rows.argsort(kind="stable"), flags(triangles, len(vertices))
    faces = Ragged(places(used)[triangles[order].ravel()], np.full(len(rows), 3, np.intp))
    return _shell(take(vertices, used), faces, room[rows[order]], walls[rows[order]])


def _merged(rooms: Rooms | Parts) -> tuple[Walls, Ids, Array]:
    """The walls that show, with the room and the sheet of each: a sheet is all that a room has of one flat face.

    A sheet that is convex, as every face is that only cells have cut, comes as one wall.
    """
    walls = rooms.walls.values
    rows = (walls.state == WallState.SHOWN).nonzero()[0]
    owner, planes = rooms.walls.owners[rows], take(walls.plane, rows)
    room = (rooms.id if isinstance(rooms, Rooms) else rooms.room)[owner]
    face = np.where((walls.face[rows] < 0) | (walls.triangle[rows] == STEP), ~rows, walls.face[rows])
    sheet, first = group_rows(mixed(room, walls.source[rows], face, walls.triangle[rows], planes[:, :3] @ _ASKEW > 0))
    # Within each part first, since what a few blocks have of a ceiling is seldom convex.
    divided = flags(sheet[owner != owner[first][sheet]], len(first))[sheet]
    within = sheet.copy()
    within[divided] = len(first) + group_rows(packed_keys(sheet[divided], owner[divided]))[0]
    polygons, chosen = _united(walls.polygon, rows, planes, within)
    if divided.any():
        own = np.arange(len(chosen))
        across = np.where(divided[chosen], sheet[chosen], len(first) + own)
        polygons, again = _united(polygons, own, take(planes, chosen), across)
        chosen = chosen[again]
    return walls.picked(rows[chosen], polygon=polygons), room[chosen], sheet[chosen]


def _united(polygons: Polygons, rows: RowNumbers, planes: Array, groups: Array) -> tuple[Polygons, RowNumbers]:
    """The listed polygons, but with one for each group that is convex. Also return a place in the list for each."""
    members = Ragged.grouped(np.arange(len(rows)), groups, 0)
    members = members[members.counts > 1]
    pieces, first = polygons[rows[members.values]], members.values[members.starts]
    hulls = flat_hulls(poly.points_by_row(pieces, members), take(planes, first))
    gaps = poly.areas(hulls) - sum_by(members.owners, poly.areas(pieces), len(members))
    convex = (np.abs(gaps) < PINHOLE) & (hulls.counts >= 3)
    apart = (~flags(members.values[convex[members.owners]], len(rows))).nonzero()[0]
    return join([polygons[rows[apart]], hulls[convex]]), join([apart, first[convex]])


def _shell(vertices: Array, faces: Ragged[Array], room: Array, walls: Walls) -> Shell:
    faces = poly.reverse(faces)
    points = take(vertices, faces.values)
    # One texture repeat to the metre, upright and unmirrored as seen from inside.
    axes = poly.tangents(-walls.plane[:, :3])
    uvs = np.stack([poly.dot(points, axis.repeat(faces.counts, axis=0)) for axis in axes], axis=1)
    own = np.flatnonzero(walls.uv_map.counts[faces.owners])
    maps = walls.uv_map.values[walls.uv_map.starts[faces.owners[own]]]
    uvs[own] = np.einsum("nux,nx->nu", maps[:, :, :3], points[own]) + maps[:, :, 3]
    return Shell(vertices, faces, uvs, room, walls)
