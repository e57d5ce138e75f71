"""The plane that each spot offers: that of its own wall if that is plain, or else one fitted to its patch."""

import numpy as np

from ...arrays.indexing import Array, flags, group_rows, starts_of, sum_by
from ...arrays.table import Ragged, join, take
from ...geometry import polygons as poly
from ...geometry.boxes import bounds
from ...geometry.tolerances import TOUCH
from ...steps import Steps
from ..boundary import Boundary
from ..slabs import MARGIN
from .patches import find_patches
from .rays import fans, first_triangles
from .samples import HAIR
from .spots import DEEPEST, Spots

RELIEF = 0.3
"""How far to either side of its plane a rough wall may stray."""
STANDOFF = 0.3
"""How far a plane keeps from backs that nobody goes near."""
_BEHIND, _WITHIN = 0.98, 0.5
"""A plane passes behind this share of its surface, but through the middle of no more than this share of a thin wall."""
_PLAIN_AREA, _PLAIN_SHARE = 3.0, 0.75
"""A room is plain if this share of it is flat surfaces of so many square metres. Those are then followed exactly."""
_TILE = 48.0
"""The planes of a vast room are found in squares this wide."""
_SAME_PLANE = np.array([1e-6, 1e-6, 1e-6, HAIR / 2])


def planes_for(spots: Spots, walls: Boundary, relief: Array, visited: Array) -> Steps[tuple[Array, Array, Array]]:
    """Given how far each spot may stray, and which walls are visited.

    Return the planes, the row of each spot's, and the spots whose planes were fitted.
    """
    rough = np.flatnonzero(_are_rough(spots, walls))
    patch, fitted = yield from _patches(spots[rough], relief[rough], walls[visited])
    planes, offer = join([walls.face.plane, fitted]), spots.wall.copy()
    offer[rough[patch >= 0]] = len(walls) + patch[patch >= 0]
    same, first = group_rows(*np.round(planes / _SAME_PLANE).T)
    return planes[first], same[offer], rough[patch >= 0]


def _are_rough(spots: Spots, walls: Boundary) -> Array:
    of_mesh = walls.of_mesh[spots.wall]
    plain = (spots.depth < TOUCH) & (np.bincount(walls.flat, walls.area)[walls.flat[spots.wall]] > _PLAIN_AREA)
    in_plain_room = (sum_by(spots.room, spots.area * of_mesh * (plain - _PLAIN_SHARE), 0) > 0)[spots.room]
    return of_mesh & (spots.unvisited | ~(plain & in_plain_room))


def _patches(spots: Spots, relief: Array, walls: Boundary) -> Steps[tuple[Array, Array]]:
    """Each spot's patch or -1, and the plane of each patch. The walls are those that a plane must not come out of."""
    corners = bounds(Ragged.grouped(spots.point, (room := group_rows(spots.room)[0]), 0))[room, :2]
    group, first = group_rows(room, spots.unvisited, *((spots.point[:, :2] - corners) // _TILE).T)
    patch, found, members = np.full(len(spots), -1), [np.empty((0, 3))], Ragged.grouped(np.arange(len(spots)), group, 0)
    count = 0
    for row in range(len(first)):
        own = members.row(row)
        numbers, normals = find_patches(spots.point[own], spots.normal[own], spots.area[own], relief[own])
        patch[own], count = np.where(numbers < 0, -1, numbers + count), count + len(normals)
        found.append(normals)
        yield (members.starts[row] + len(own)) / len(spots)

    normals, spots, on = join(found), spots[patch >= 0], patch[patch >= 0]
    depths, heights = np.nan_to_num(spots.depth), poly.dot(spots.point, take(normals, on))
    starts = spots.point - spots.normal * (depths[:, None] - TOUCH)
    thickness = first_triangles(starts, spots.normal, 2 * (depths + RELIEF), fans(walls.face.polygon)[0])
    spare = np.where(thickness[1] < 0, DEEPEST, thickness[0] / 2 - MARGIN - depths).clip(0)
    offsets = np.minimum(_quantiles(on, heights, _BEHIND), _quantiles(on, heights + spare, _WITHIN))
    unvisited = flags(on[spots.unvisited], len(normals))
    return patch, np.column_stack([normals, np.where(unvisited, _quantiles(on, heights, 0) - STANDOFF, offsets)])


def _quantiles(groups: Array, values: Array, share: float) -> Array:
    counts = np.bincount(groups)
    return values[np.lexsort((values, groups))[starts_of(counts) + (counts * share).astype(np.intp)]]
