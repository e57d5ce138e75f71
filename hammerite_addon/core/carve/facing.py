"""Where the walls of two rooms face each other closely."""

import numpy as np

from ..arrays.indexing import Array, Mask, RowNumbers, among, flags, group_rows
from ..arrays.table import Table, take
from ..geometry import polygons as poly
from ..geometry.boxes import aabb_overlaps, along_normals, bounds
from ..geometry.coplanar import shared
from ..geometry.tolerances import FACING, SAME_PLACE, SUSPECT, TOUCH
from ..level.tables import Links
from .neighbours import Vicinity, couples


class FacingPatches(Table):
    """Parts of a first room's walls that look straight at a second room's, which has the higher id."""

    rooms: RowNumbers
    """(patches, 2)."""
    link: Links
    far_plane: Array
    """The second room's wall."""
    least_gap: Array
    touching: Mask


def facing_patches(near: Vicinity) -> FacingPatches:
    """All such patches between its pairs of parts."""
    walls = near.parts.walls.values
    pair, one, other = _facing_walls(near)
    low, high = poly.distance_ranges(walls.polygon, one, take(walls.plane, other))
    close = ((low < SUSPECT) & (high > -2 * TOUCH)).nonzero()[0]
    polygons, found = shared(walls.polygon, walls.plane, one[close], other[close])
    found = close[found]
    parts, one, other = near.pairs[pair[found]], one[found], other[found]
    planes, far_planes, rooms = take(walls.plane, one), take(walls.plane, other), near.room[parts]
    low, high = poly.distance_ranges(polygons, np.arange(len(polygons)), far_planes)

    # Two faces touch only if all that they have in common does, however cells have divided them.
    touching, couple = (low >= -TOUCH) & (high <= TOUCH), couples(rooms)
    doubtful = among(couple, couple[~touching]).nonzero()[0]
    faces, first = group_rows(couple[doubtful], *planes[doubtful].round(4).T, *far_planes[doubtful].round(4).T)
    touching[doubtful] = ~flags(faces[~touching[doubtful]], len(first))[faces]
    cells = np.stack([walls.cell[one], walls.cell[other]], axis=1) + near.first_cell[parts]
    return FacingPatches(rooms, Links(cells, planes, polygons), far_planes, low, touching)


def _facing_walls(near: Vicinity) -> tuple[RowNumbers, RowNumbers, RowNumbers]:
    """A pair of parts, and a wall of each, wherever the two may face each other."""
    parts, count, walls = near.parts, len(near.pairs), near.parts.walls.values
    own, opposite = near.pairs.T.ravel(), near.pairs.T[::-1].ravel()
    involved = flags(own, len(parts)).nonzero()[0]
    listed, rows = parts.walls.expand(involved)
    boxes, planes = bounds(walls.polygon, rows), take(walls.plane, rows)
    sights = along_normals(boxes, planes, SUSPECT, SAME_PLACE)
    # First the walls that look at the other part's box, which are few.
    side, wall = aabb_overlaps(take(parts.box, opposite), sights, own, involved[listed])
    middle = side.searchsorted(count)
    first, second = wall[:middle], wall[middle:]
    one, other = aabb_overlaps(take(sights, first), take(boxes, second), side[:middle], side[middle:] - count)
    pair, one, other = side[one], first[one], second[other]
    facing = poly.dot(take(planes, one)[:, :3], take(planes, other)[:, :3]) < FACING
    return pair[facing], rows[one[facing]], rows[other[facing]]
