"""Places on the meshes themselves, found by rays from the walls of the search."""

import numpy as np

from ...arrays.indexing import Array, flags
from ...arrays.table import Table, take
from ...geometry import polygons as poly
from ..air import area_vectors
from ..boundary import Boundary, RoomAir
from ..looks import Origin, origin_of
from ..sky import UP
from ..slabs import MARGIN
from .rays import first_triangles
from .samples import HAIR, scattered

AREA_EACH, _EVEN = 0.12, 16
"""The square metres for each spot in a small room, and how many a face gets before they thin out."""
DEEPEST = 0.8
"""The furthest that a mesh is looked for behind its slab's face."""
_REACH = 3.0
_CREVICE = 0.5
"""Air that is narrower than this is left to chance."""
_ONE_SIDED = 0.15
"""A level's walls all face inward if less than this share of its rooms' walls are seen from behind."""


class Spots(Table):
    """Places on the walls of the search, each moved back to a margin short of the mesh that is there."""

    wall: Array
    room: Array
    point: Array
    normal: Array
    area: Array
    depth: Array
    """How far it was moved, or NaN if no mesh was met."""
    unvisited: Array
    low: Array
    """It is within reach of a floor."""


def are_floors(normals: Array) -> Array:
    return normals[:, 2] < -0.7


def are_unvisited(air: RoomAir, walls: Boundary) -> Array:
    """Flag the backs of a level whose walls all face inward, where they have no ground before them."""
    outside = flags(walls.room[walls.origin == Origin.BOUND], len(air.members))[walls.room]
    backs = walls.origin == Origin.BACK
    one_sided = walls.area[backs & ~outside].sum() < _ONE_SIDED * walls.area[walls.of_mesh & ~outside].sum()
    rows = np.flatnonzero(backs & outside & one_sided)
    faces = walls.face[rows]
    starts = poly.middles(faces.polygon) - faces.plane[:, :3] * HAIR
    floors = air.space.cast(faces.cells[:, 0], starts, -UP.repeat(len(rows), axis=0), np.inf)[1]
    return flags(rows[np.isin(origin_of(air.space.faces.tag[floors]), [Origin.BACK, Origin.BOUND])], len(walls))


def spots_on(air: RoomAir, walls: Boundary, area_each: Array, unvisited: Array, meshes: Array) -> Spots:
    points, wall, areas = scattered(walls.face.polygon, area_each, _EVEN * area_each / AREA_EACH)
    normals, cells = take(walls.face.plane, wall)[:, :3], walls.face.cells[wall, 0]
    starts = points - normals * HAIR
    rows = np.flatnonzero(air.space.cast(cells, starts, -normals, _CREVICE)[1] < 0)
    low = air.space.cast(cells[rows], starts[rows], -UP.repeat(len(rows), axis=0), _REACH)[1] >= 0
    wall, points, normals, depths = wall[rows], points[rows], normals[rows], np.zeros(len(rows))
    asked = np.flatnonzero((walls.of_mesh & ~unvisited)[wall])
    distances, met = first_triangles(points[asked], normals[asked], DEEPEST, meshes)
    # A ray that slips through a crack, and comes out in air, has missed its wall.
    depths[asked] = np.where(met >= 0, distances - MARGIN, np.nan)
    deep = np.flatnonzero(depths > 2 * MARGIN)
    depths[deep[air.rooms_at(points[deep] + normals[deep] * (depths[deep, None] - MARGIN)) >= 0]] = np.nan
    points = points + normals * np.nan_to_num(depths)[:, None]
    # The slabs of a slope may be steps, so on floors the mesh's own normal is the better one.
    sloping = (depths[asked] > MARGIN) & are_floors(normals[asked])
    own = poly.unit(area_vectors(meshes[met[sloping]]))
    normals[asked[sloping]] = np.where(np.abs(own[:, 2:]) > 0.7, -own * np.sign(own[:, 2:]), normals[asked[sloping]])
    return Spots(wall, walls.room[wall], points, normals, areas[rows], depths, unvisited[wall], low)
