"""The shell: the walls that show, facing into their rooms."""

from dataclasses import dataclass

import numpy as np

from ..arrays.indexing import Array
from ..arrays.table import Ragged, join, take
from ..geometry import polygons as poly
from ..geometry.stitch import caps, stitch
from ..geometry.tolerances import TOUCH
from .parts import Parts
from .tables import Rooms, Walls, WallState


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
    """For each face, its wall, for the material, the source brush and the cell."""

    def sized_uvs(self, sizes: Array) -> Array:
        """The UVs, given the width and height in metres of each material's texture. A wall's own UVs stay."""
        by_face = np.where(self.walls.uv_map.counts[:, None] > 0, 1, take(sizes, self.walls.material))
        return self.uvs / by_face.repeat(self.faces.counts, axis=0)


def loose_shell(rooms: Rooms | Parts) -> Shell:
    """One polygon for each wall, sharing no vertices. It is quick, and can be made for any rooms alone."""
    walls, room = _shown(rooms)
    points = walls.polygon
    return _shell(points.values, Ragged(np.arange(len(points.values)), points.counts), room, walls)


def sealed_shell(rooms: Rooms) -> Shell:
    """All of a level's rooms as one closed mesh, with no T-junctions, and no cracks between faces that touch."""
    walls, room = _shown(rooms)
    vertices, faces = stitch(walls.polygon, np.zeros(len(walls), np.intp), 1.5 * TOUCH)
    # Where three or more faces are each a millimetre from the next, welding can leave a hole.
    middles, patches, beside = caps(vertices, faces)
    kept = np.flatnonzero(faces.counts)
    rows = join([kept, beside])
    return _shell(join([vertices, middles]), join([faces[kept], patches]), room[rows], walls[rows])


def _shown(rooms: Rooms | Parts) -> tuple[Walls, Array]:
    shown = rooms.walls.values.state == WallState.SHOWN
    return rooms.walls.values[shown], (rooms.id if isinstance(rooms, Rooms) else rooms.room)[rooms.walls.owners[shown]]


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
