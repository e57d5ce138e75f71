"""Samples of air just before the meshes, and of solid just behind them.

Air weighs far more. So a brush passes behind a wall's relief and not in front of it, and through whatever is too small
to pay for its own faces.
"""

from dataclasses import dataclass

import numpy as np

from ...arrays.indexing import Array, flags, group_rows, sum_by
from ...arrays.table import Ragged, Table, join, take
from ...geometry import polygons as poly
from ...geometry.boxes import bounds
from ...geometry.tolerances import TOUCH
from ...steps import Steps, between
from ..air import area_vectors
from ..boundary import Boundary, RoomAir
from ..looks import Origin, material_of, origin_of
from ..sky import UP
from ..slabs import MARGIN
from ..surfaces import commonest
from .patches import find_patches
from .rays import fans, first_hits
from .samples import HAIR, Samples, scattered

_AIR, _WALL, _FLOOR, _FIRM = 2.0, 0.2, 0.3, 1.0
"""The weights of a square metre of air, of wall, of floor, and of a surface that a brush must not pass."""
_REACH, _ALOFT = 3.0, 0.25
"""Air that is higher above a floor has this share of its weight."""
_UNMET = 0.1
"""And so has solid, if no triangle is behind it."""
_AREA_EACH, _EVEN = 0.12, 16
"""The square metres for each sample in a small room, and how many a face gets before they thin out."""
_LARGE_ROOM, _LEAST_CARE = 600.0, 0.25
"""In square metres of wall. In a larger room, detail matters less."""
_CREVICE = 0.5
"""Air that is narrower than this is left to chance."""
_DEEPEST = 0.8
"""The furthest that a mesh is looked for behind its slab's face."""
_RELIEF, _FLOOR_RELIEF, _UNVISITED_RELIEF = 0.3, 0.15, 1.2
"""How far to either side of its plane a rough surface may stray."""
_BEHIND, _WITHIN = 0.98, 0.5
"""A plane passes behind this share of its surface, but through the middle of no more than this share of a thin wall."""
_PLAIN_AREA, _PLAIN_SHARE = 3.0, 0.75
"""A room is plain if this share of it is flat surfaces of so many square metres. Those are then followed exactly."""
_ONE_SIDED = 0.15
"""A level's walls all face inward if less than this share of its rooms' walls are seen from behind."""
_STANDOFF, _UNVISITED, _UNVISITED_AREA = 0.3, 1e-3, 0.8
"""Nobody goes near the backs of such a level. The outdoors keeps this far off, and its air there has this weight."""
_UNVISITED_BULK = 0.01
_SAME_PLANE = np.array([1e-6, 1e-6, 1e-6, HAIR / 2])
_TERRAIN, _COARSEST_TERRAIN = 3000.0, 4.0
"""With more square metres of floor in a room, its rough floors are followed more loosely, up to so many times."""
_LIFT = 0.05
"""How far before its mesh a sample stands that is not moved to its plane."""
_TILE = 48.0
"""The planes of a vast room are found in squares this wide."""


class _Spots(Table):
    """Places on the walls of the search, each moved back to a margin short of the mesh that is there."""

    wall: Array
    room: Array
    point: Array
    normal: Array
    area: Array
    depth: Array
    """How far it was moved, or NaN if no mesh was met."""
    unvisited: Array


@dataclass(frozen=True)
class WallSamples:
    air: Samples
    solid: Samples
    planes: Array
    # The next three have an entry for each sample of air.
    materials: Array
    of_mesh: Array
    on_ground: Array
    # And the rest for each room.
    care: Array
    """How much its detail matters, up to one."""
    mostly_unvisited: Array
    skies: Array
    """The material of the box round the level, if it reaches that, or else -1."""

    @property
    def bulk(self) -> Array:
        """The weight of a cubic metre of its air."""
        return np.where(self.mostly_unvisited, _UNVISITED_BULK, self.care**2)


def wall_samples(air: RoomAir, walls: Boundary, meshes: Array) -> Steps[WallSamples]:
    """Given the rooms' boundary but for their mouths, and the (n, 3, 3) triangles of the meshes."""
    count, real, unvisited = len(air.members), walls.origin != Origin.BOUND, _are_unvisited(air, walls)
    totals, hidden = (sum_by(walls.room, walls.area * each, count) for each in (real, unvisited))
    mostly_unvisited = hidden > totals / 3
    unvisited, hidden = unvisited & mostly_unvisited[walls.room], hidden * mostly_unvisited
    care = np.sqrt(_LARGE_ROOM / np.maximum(totals - hidden, _LARGE_ROOM)).clip(_LEAST_CARE)
    floors = walls.of_mesh & (walls.face.plane[:, 2] < -0.7)
    looseness = np.sqrt(sum_by(walls.room, walls.area * floors, count) / _TERRAIN).clip(1, _COARSEST_TERRAIN)
    area_each = np.where(unvisited, _UNVISITED_AREA, _AREA_EACH / care[walls.room])
    spots, low = _spots(air, walls, area_each * np.where(floors, looseness[walls.room], 1), unvisited, meshes)
    yield 0.4
    origin, own_care = walls.origin[spots.wall], care[spots.room]
    rough = np.flatnonzero(_are_rough(spots, walls))
    on_floor = spots.normal[:, 2] < -0.7
    relief = np.where(on_floor, _FLOOR_RELIEF * looseness[spots.room], _RELIEF / np.sqrt(own_care))
    relief[spots.unvisited] = _UNVISITED_RELIEF
    patch, fitted = yield from between(0.4, 1, _patches(spots[rough], relief[rough], walls[~unvisited]))

    # What is in no patch offers its own plane.
    planes, offer = join([walls.face.plane, fitted]), spots.wall.copy()
    on, points, normals = rough[patch >= 0], spots.point.copy(), spots.normal.copy()
    offer[on] = len(walls) + patch[patch >= 0]
    same, first = group_rows(*np.round(planes / _SAME_PLANE).T)
    planes, offer = planes[first], same[offer]
    normals[on] = planes[offer[on], :3]
    heights = poly.signed_distances(points[on], planes[offer[on]])
    points[on] -= normals[on] * heights[:, None]
    # Every other sample of air stays at its mesh, or another plane could fill the space between that and its own.
    stays = np.zeros(len(spots))
    stays[on] = (heights.clip(max=0) - _LIFT) * (np.arange(len(on)) % 2) * ~spots.unvisited[on]

    weights = np.select([spots.unvisited, low], [_UNVISITED, _AIR], _AIR * _ALOFT * own_care)
    before = Samples(spots.room, points + normals * (stays[:, None] - HAIR), weights * spots.area, offer)
    weights = np.where(normals[:, 2] < -0.7, _FLOOR, _WALL) * np.where(np.isnan(spots.depth), _UNMET, 1) * own_care**0.5
    weights = np.where(spots.unvisited | (origin == Origin.AIR), _FIRM, weights)
    behind = np.where(
        spots.unvisited[:, None], spots.point - spots.normal * _STANDOFF / 2, points + normals * MARGIN / 2
    )
    solid = Samples(spots.room, behind, -weights * spots.area, offer)[origin != Origin.BOUND]
    materials, sky = material_of(walls.face.tag) * walls.is_wall, ~real & (walls.face.plane[:, 2] > -0.5)
    return WallSamples(
        before,
        solid,
        planes,
        materials[spots.wall],
        origin >= Origin.FRONT,
        (real & (walls.origin != Origin.BACK))[spots.wall] & on_floor,
        care,
        mostly_unvisited,
        commonest(walls.room[sky], materials[sky], walls.area[sky], count),
    )


def _are_unvisited(air: RoomAir, walls: Boundary) -> Array:
    """Flag the backs of a level whose walls all face inward, where they have no ground before them."""
    outside = flags(walls.room[walls.origin == Origin.BOUND], len(air.members))[walls.room]
    backs = walls.origin == Origin.BACK
    one_sided = walls.area[backs & ~outside].sum() < _ONE_SIDED * walls.area[walls.of_mesh & ~outside].sum()
    rows = np.flatnonzero(backs & outside & one_sided)
    faces = walls.face[rows]
    starts = poly.middles(faces.polygon) - faces.plane[:, :3] * HAIR
    floors = air.space.cast(faces.cells[:, 0], starts, -UP.repeat(len(rows), axis=0), np.inf)[1]
    return flags(rows[np.isin(origin_of(air.space.faces.tag[floors]), [Origin.BACK, Origin.BOUND])], len(walls))


def _spots(air: RoomAir, walls: Boundary, area_each: Array, unvisited: Array, meshes: Array) -> tuple[_Spots, Array]:
    """Also flag those that are within reach of a floor."""
    points, wall, areas = scattered(walls.face.polygon, area_each, _EVEN * area_each / _AREA_EACH)
    normals, cells = take(walls.face.plane, wall)[:, :3], walls.face.cells[wall, 0]
    starts = points - normals * HAIR
    rows = np.flatnonzero(air.space.cast(cells, starts, -normals, _CREVICE)[1] < 0)
    low = air.space.cast(cells[rows], starts[rows], -UP.repeat(len(rows), axis=0), _REACH)[1] >= 0
    wall, points, normals, depths = wall[rows], points[rows], normals[rows], np.zeros(len(rows))
    asked = np.flatnonzero((walls.of_mesh & ~unvisited)[wall])
    distances, met = first_hits(points[asked], normals[asked], _DEEPEST, meshes)
    # A ray that slips through a crack, and comes out in air, has missed its wall.
    depths[asked] = np.where(met >= 0, distances - MARGIN, np.nan)
    deep = np.flatnonzero(depths > 2 * MARGIN)
    depths[deep[air.rooms_at(points[deep] + normals[deep] * (depths[deep, None] - MARGIN)) >= 0]] = np.nan
    points = points + normals * np.nan_to_num(depths)[:, None]
    # The slabs of a slope may be steps, so on floors the mesh's own normal is the better one.
    sloping = (depths[asked] > MARGIN) & (normals[asked, 2] < -0.7)
    own = poly.unit(area_vectors(meshes[met[sloping]]))
    normals[asked[sloping]] = np.where(np.abs(own[:, 2:]) > 0.7, -own * np.sign(own[:, 2:]), normals[asked[sloping]])
    return _Spots(wall, walls.room[wall], points, normals, areas[rows], depths, unvisited[wall]), low


def _are_rough(spots: _Spots, walls: Boundary) -> Array:
    of_mesh = walls.of_mesh[spots.wall]
    plain = (spots.depth < TOUCH) & (np.bincount(walls.flat, walls.area)[walls.flat[spots.wall]] > _PLAIN_AREA)
    in_plain_room = (sum_by(spots.room, spots.area * of_mesh * (plain - _PLAIN_SHARE), 0) > 0)[spots.room]
    return of_mesh & (spots.unvisited | ~(plain & in_plain_room))


def _patches(spots: _Spots, relief: Array, walls: Boundary) -> Steps[tuple[Array, Array]]:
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
    thickness = first_hits(starts, spots.normal, 2 * (depths + _RELIEF), fans(walls.face.polygon)[0])
    spare = np.where(thickness[1] < 0, _DEEPEST, thickness[0] / 2 - MARGIN - depths).clip(0)
    offsets = np.minimum(_quantiles(on, heights, _BEHIND), _quantiles(on, heights + spare, _WITHIN))
    unvisited = flags(on[spots.unvisited], len(normals))
    return patch, np.column_stack([normals, np.where(unvisited, _quantiles(on, heights, 0) - _STANDOFF, offsets)])


def _quantiles(groups: Array, values: Array, share: float) -> Array:
    counts = np.bincount(groups)
    return values[np.lexsort((values, groups))[counts.cumsum() - counts + (counts * share).astype(np.intp)]]
