"""Air that is only a crack between two pieces, or the inside of a hollow wall."""

import numpy as np

from ..arrays.indexing import Array, best_of_groups, flags, group_rows
from ..geometry import polygons as poly
from .boxes import CAVITY, CRACK
from .looks import Origin, is_mesh, origin_of
from .space import Space


def find_cracks(space: Space) -> tuple[Array, Array]:
    """Flag the cells that lie in cracks beside meshes, and those in cracks between brushes."""
    faces, walls = space.faces, np.flatnonzero(space.is_wall)
    walls = walls[best_of_groups(faces.cells[walls, 0], space.areas[walls])]
    limit = np.where(origin_of(faces.tag[walls]) == Origin.BACK, CAVITY, CRACK)
    depth = -poly.signed_distances(space.middles[faces.cells[walls, 0]], faces.plane[walls])
    walls, limit, depth = walls[depth < limit], limit[depth < limit], depth[depth < limit]
    cells = faces.cells[walls, 0]
    distance, opposite, _ = space.cast(cells, space.middles[cells], -faces.plane[walls, :3], limit - depth)
    hollow = origin_of(faces.tag[opposite]) == Origin.BACK
    narrow = (opposite >= 0) & (hollow | (distance + depth < CRACK))
    by_mesh = is_mesh(faces.tag[walls]) | is_mesh(faces.tag[opposite])
    return flags(cells[narrow & by_mesh], len(space)), flags(cells[narrow & ~by_mesh], len(space))


def with_dead_ends(space: Space, rooms: Array, cracks: Array) -> Array:
    """Each cell's room, or -1, once every crack that opens into one room and nothing else has joined it."""
    ends = space.faces.cells
    crack = space.parts(cracks[ends].all(axis=1))
    mouths = ends[~space.is_wall & (cracks[ends].sum(axis=1) == 1)]
    inner, outer = np.where(cracks[mouths[:, :1]], mouths, mouths[:, ::-1]).T
    distinct = group_rows(crack[inner], rooms[outer])[1]
    inner, outer = inner[distinct], outer[distinct]
    alone = np.bincount(crack[inner])[crack[inner]] == 1
    host = np.full(len(space), -1)
    host[crack[inner[alone]]] = rooms[outer[alone]]
    return np.where(cracks, host[crack], rooms)
