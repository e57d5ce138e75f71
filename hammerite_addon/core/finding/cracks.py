"""Air that is only a crack between two pieces, or the inside of a hollow wall."""

import numpy as np

from ..arrays.indexing import Array, best_of_groups, flags, group_rows, sum_by
from ..geometry import polygons as poly
from ..geometry.tolerances import PARALLEL
from ..steps import Steps
from .looks import Origin, is_mesh, origin_of
from .slabs import WIDEST_CRACK
from .space import UNCUT, Space
from .splitting import Cuts, cut

_CAVITY = 0.6
"""A gap narrower than this between the backs of two surfaces is the inside of a wall."""
_AMID = 0.7


def without_cavities(space: Space) -> Steps[Space]:
    """The air less the cracks beside meshes, and the insides of their walls."""
    # The inside of a hollow lintel may be one cell with the doorway under it, so first cut round what is open.
    walls = _near_walls(space)
    walls = walls[origin_of(space.faces.tag[walls]) == Origin.BACK]
    cells = space.faces.cells[walls, 0]
    row, side = space.sides.expand(cells)
    link = space.sides.values[side] // 2
    level = np.abs(poly.dot(space.faces.plane[link, :3], space.faces.plane[walls[row], :3])) > PARALLEL
    row, link = row[level & ~space.is_wall[link]], link[level & ~space.is_wall[link]]
    rims = poly.edge_planes(space.faces.polygon[link], space.faces.plane[link, :3])
    cells = cells[row[rims.owners]]
    space, _ = yield from cut(space, Cuts(cells, rims.values, space.boxes[cells], np.full(len(cells), UNCUT)))
    gone, sides = np.append(find_cracks(space)[0], False), space.sides
    # A cell in the middle of a cavity has no wall of its own to tell it by.
    areas, beyond = space.areas[sides.values // 2], space.faces.cells.ravel()[sides.values ^ 1]
    amid = sum_by(sides.owners, areas * (gone[beyond] - _AMID), len(space)) > 0
    return space.only(~gone[:-1] & ~amid, Origin.FRONT)


def find_cracks(space: Space) -> tuple[Array, Array]:
    """Flag the cells that lie in cracks beside meshes, and those in cracks between brushes."""
    faces, walls = space.faces, _near_walls(space)
    cells = faces.cells[walls, 0]
    depth = -poly.signed_distances(space.middles[cells], faces.plane[walls])
    distance, opposite, _ = space.cast(cells, space.middles[cells], -faces.plane[walls, :3], _CAVITY)
    limit = np.minimum(_widest(faces.tag[walls]), _widest(faces.tag[opposite]))
    narrow = (opposite >= 0) & (distance + depth < limit)
    by_mesh = is_mesh(faces.tag[walls]) | is_mesh(faces.tag[opposite])
    return flags(cells[narrow & by_mesh], len(space)), flags(cells[narrow & ~by_mesh], len(space))


def _widest(looks: Array) -> Array:
    return np.where(origin_of(looks) == Origin.BACK, _CAVITY, WIDEST_CRACK)


def _near_walls(space: Space) -> Array:
    """The largest wall of each cell that is thin enough, square to that wall, to be in a crack."""
    faces, walls = space.faces, np.flatnonzero(space.is_wall)
    walls = walls[best_of_groups(faces.cells[walls, 0], space.areas[walls])]
    depths = -poly.distance_ranges(space.corners, faces.cells[walls, 0], faces.plane[walls])[0]
    return walls[depths < _widest(faces.tag[walls])]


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
