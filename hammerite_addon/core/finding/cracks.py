"""Air that is only a crack between two pieces, or the inside of a hollow wall."""

import numpy as np

from ..arrays.indexing import Array, best_of_groups, components, flags, group_rows, sum_by
from ..arrays.table import join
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
_LEAST_BODY = 1.0
_THROUGH_FILMS = (0.06, 0.25, 1.0)
"""How far to look for the air beyond a film, in turn."""


def cut_round_gaps(space: Space, origin: Origin) -> Steps[Space]:
    """Cut the thin cells that lie on walls of this origin, so that each is open all over its side or not at all."""
    walls = _near_walls(space)
    walls = walls[origin_of(space.faces.tag[walls]) == origin]
    cells = space.faces.cells[walls, 0]
    row, side = space.sides.expand(cells)
    link = space.sides.values[side] // 2
    level = np.abs(poly.dot(space.faces.plane[link, :3], space.faces.plane[walls[row], :3])) > PARALLEL
    row, link = row[level & ~space.is_wall[link]], link[level & ~space.is_wall[link]]
    rims = poly.edge_planes(space.faces.polygon[link], space.faces.plane[link, :3])
    cells = cells[row[rims.owners]]
    space, _ = yield from cut(space, Cuts(cells, rims.values, space.boxes[cells], np.full(len(cells), UNCUT)))
    return space


def without_cavities(space: Space) -> Steps[Space]:
    """The air less the cracks beside meshes, and the insides of their walls."""
    # The inside of a hollow lintel may be one cell with the doorway under it.
    space = yield from cut_round_gaps(space, Origin.BACK)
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


def find_slits(space: Space, passable: Array, least: float) -> Array:
    """Flag the links between bodies of air that only cracks join, as where two solids nearly meet edge to edge.

    Such a crack has no cell of its own. A body has the ``least`` volume, and all other air goes with the nearest.
    """
    ends, links = space.faces.cells, np.flatnonzero(passable & ~space.is_wall)
    cores = components(len(space), *_wide_ways(space, links).T)
    cores = np.where(sum_by(cores, space.volumes, 0)[cores] >= max(least, _LEAST_BODY), cores, -1)
    body = _spread(space, cores, links)
    # A film under the lowest floor would lead a sealed room to the box round the level.
    outermost = flags(ends[space.is_wall & (origin_of(space.faces.tag) == Origin.BOUND), 0], len(space))
    body[outermost & ~np.isin(body, cores[outermost & (cores >= 0)])] = -1
    return passable & ~space.is_wall & (body[ends[:, 0]] != body[ends[:, 1]])


def _spread(space: Space, labels: Array, links: Array) -> Array:
    """Each cell that has -1 takes the label of the neighbour that it is most open to, round after round."""
    labels, ends = labels.copy(), space.faces.cells
    while True:
        links = links[(labels[ends[links]] < 0).any(axis=1)]
        reaching = links[(labels[ends[links]] >= 0).any(axis=1)]
        if not len(reaching):
            return labels
        known, new = np.where(labels[ends[reaching, :1]] >= 0, ends[reaching], ends[reaching, ::-1]).T
        best = best_of_groups(new, space.areas[reaching])
        labels[new[best]] = labels[known[best]]


def _wide_ways(space: Space, links: Array) -> Array:
    """(ways, 2) cells that are wider than a crack and open into each other, or straight through films of cells."""
    faces, sides = space.faces, space.sides
    is_film = 2 * space.volumes < WIDEST_CRACK * sum_by(sides.owners, space.areas[sides.values // 2], len(space))
    wide = faces[links[poly.widths(faces.polygon[links], space.areas[links]) >= WIDEST_CRACK]]
    wide = join([wide, wide.turned()])
    wide = wide[~is_film[wide.cells[:, 0]]]
    ways, wide = [wide.cells[~is_film[wide.cells[:, 1]]]], wide[is_film[wide.cells[:, 1]]]
    for reach in _THROUGH_FILMS:
        # Off the middle, where a seam between two solids often runs.
        starts = 0.863 * poly.centroids(wide.polygon) + 0.137 * wide.polygon.values[wide.polygon.starts]
        _, wall, cell = space.cast(wide.cells[:, 1], starts, wide.plane[:, :3], reach)
        ways.append(np.column_stack([wide.cells[:, 0], cell])[~is_film[cell]])
        wide = wide[is_film[cell] & (wall < 0)]
    return join(ways)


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
