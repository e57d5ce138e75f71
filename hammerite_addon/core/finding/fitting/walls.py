"""Samples of air just before the meshes, and of solid just behind them.

Air weighs far more. So a brush passes behind a wall's relief and not in front of it, and through whatever is too small
to pay for its own faces.
"""

from dataclasses import dataclass

import numpy as np

from ...arrays.indexing import Array, sum_by
from ...geometry import polygons as poly
from ...steps import Steps, between
from ..boundary import Boundary, RoomAir
from ..looks import Origin, material_of
from ..slabs import MARGIN
from ..surfaces import commonest
from .planes import RELIEF, STANDOFF, planes_for
from .samples import HAIR, Samples
from .spots import AREA_EACH, Spots, are_floors, are_unvisited, spots_on

_AIR, _WALL, _FLOOR, _FIRM = 2.0, 0.2, 0.3, 1.0
"""The weights of a square metre of air, of wall, of floor, and of a surface that a brush must not pass."""
_ALOFT, _UNMET = 0.25, 0.1
"""The shares of that for air that is out of reach of a floor, and for solid with no triangle behind it."""
_LARGE_ROOM, _LEAST_CARE = 600.0, 0.25
"""In square metres of wall. In a larger room, detail matters less."""
_TERRAIN, _COARSEST_TERRAIN = 3000.0, 4.0
"""With more square metres of floor in a room, its rough floors are followed more loosely, up to so many times."""
_LIFT = 0.05
"""How far before its mesh a sample stands that is not moved to its plane."""
_FLOOR_RELIEF = 0.15
_UNVISITED, _UNVISITED_BULK = 1e-3, 0.01
"""Nobody goes near the backs of a one-sided level. These weigh a square and a cubic metre of the air there."""
_UNVISITED_AREA, _UNVISITED_RELIEF = 0.8, 1.2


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
    count, real, unvisited = len(air.members), walls.origin != Origin.BOUND, are_unvisited(air, walls)
    totals, hidden = (sum_by(walls.room, walls.area * each, count) for each in (real, unvisited))
    mostly_unvisited = hidden > totals / 3
    unvisited, hidden = unvisited & mostly_unvisited[walls.room], hidden * mostly_unvisited
    care = np.sqrt(_LARGE_ROOM / np.maximum(totals - hidden, _LARGE_ROOM)).clip(_LEAST_CARE)
    floors = walls.of_mesh & are_floors(walls.face.plane)
    looseness = np.sqrt(sum_by(walls.room, walls.area * floors, count) / _TERRAIN).clip(1, _COARSEST_TERRAIN)
    area_each = np.where(unvisited, _UNVISITED_AREA, AREA_EACH / care[walls.room])
    spots = spots_on(air, walls, area_each * np.where(floors, looseness[walls.room], 1), unvisited, meshes)
    yield 0.4
    origin, on_floor = walls.origin[spots.wall], are_floors(spots.normal)
    relief = np.where(on_floor, _FLOOR_RELIEF * looseness[spots.room], RELIEF / np.sqrt(care[spots.room]))
    relief[spots.unvisited] = _UNVISITED_RELIEF
    planes, offer, fitted = yield from between(0.4, 1, planes_for(spots, walls, relief, ~unvisited))
    before, behind = _samples(spots, planes, offer, fitted, care[spots.room], origin == Origin.AIR)
    materials, sky = material_of(walls.face.tag) * walls.is_wall, ~real & (walls.face.plane[:, 2] > -0.5)
    return WallSamples(
        air=before,
        solid=behind[origin != Origin.BOUND],
        planes=planes,
        materials=materials[spots.wall],
        of_mesh=origin >= Origin.FRONT,
        on_ground=on_floor & (origin != Origin.BOUND) & (origin != Origin.BACK),
        care=care,
        mostly_unvisited=mostly_unvisited,
        skies=commonest(walls.room[sky], materials[sky], walls.area[sky], count),
    )


def _samples(
    spots: Spots, planes: Array, offer: Array, fitted: Array, care: Array, firm: Array
) -> tuple[Samples, Samples]:
    """Air and solid for each spot. Those that are listed as fitted are first moved onto their planes."""
    points, normals, stays = spots.point.copy(), spots.normal.copy(), np.zeros(len(spots))
    normals[fitted] = planes[offer[fitted], :3]
    heights = poly.signed_distances(points[fitted], planes[offer[fitted]])
    points[fitted] -= normals[fitted] * heights[:, None]
    # Every other sample of air stays at its mesh, or another plane could fill the space between that and its own.
    stays[fitted] = (heights.clip(max=0) - _LIFT) * (np.arange(len(fitted)) % 2) * ~spots.unvisited[fitted]
    weights = np.select([spots.unvisited, spots.low], [_UNVISITED, _AIR], _AIR * _ALOFT * care)
    air = Samples(spots.room, points + normals * (stays[:, None] - HAIR), weights * spots.area, offer)

    weights = np.where(are_floors(normals), _FLOOR, _WALL) * np.where(np.isnan(spots.depth), _UNMET, 1) * np.sqrt(care)
    weights = np.where(spots.unvisited | firm, _FIRM, weights)
    points += normals * MARGIN / 2
    points[spots.unvisited] = (spots.point - spots.normal * STANDOFF / 2)[spots.unvisited]
    return air, Samples(spots.room, points, -weights * spots.area, offer)
