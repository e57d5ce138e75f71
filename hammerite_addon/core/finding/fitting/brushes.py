"""The steps of fitting, and the choice of the cells that make up each brush."""

import numpy as np

from ...arrays.indexing import Array, best_of_groups, flags, group_rows, sum_by
from ...arrays.table import join, take
from ...geometry import polygons as poly
from ...geometry.tolerances import TOUCH
from ...steps import Steps, between
from ..boundary import Boundary, RoomAir
from ..directions import plane_keys
from ..min_cut import min_cut
from ..space import UNCUT, CellFaces, Space
from ..surfaces import Skins, commonest
from .forest import Forest, grow_forest
from .gaps import kept_apart, opened
from .mouths import cores, mouth_samples, mouths_of
from .walls import WallSamples, wall_samples

_PROBES = 4
_OTHER, _VOID = 1.0, 0.4
"""The weights of a cubic metre of another room, and of no room."""
_THINNEST = 0.2
"""Solid weighs in a thinner cell as if that were this thick, or a needle could run on through anything."""
_SKIN = 0.08
"""What a square metre of a brush's surface costs."""
_STAY = 0.1
"""The share of that by which a cell holds to what the pruning made of it."""
_CRUMB = 5.0
"""In cubic metres: a part of a brush that is cut off from the rest is dropped, if it has less of the room's air."""


def fit_rooms(air: RoomAir, boundary: Boundary, meshes: Array) -> Steps[Skins]:
    """Given the (n, 3, 3) triangles of the meshes."""
    own = boundary[boundary.room >= 0]
    mouths = mouths_of(own)
    walls = yield from between(0, 0.45, wall_samples(air, own[own.beyond < 0], meshes))
    at_mouths, planes = mouth_samples(air, mouths, len(walls.planes))
    samples, exact = join([walls.air, walls.solid, at_mouths]), len(walls.planes) + 5 * np.arange(len(mouths))
    planes = join([walls.planes, planes])
    forest = yield from between(
        0.5, 0.75, grow_forest(walls.boxes, samples, planes, flags(exact, len(planes)), walls.bulk)
    )
    weights = forest.weights + _bulk(forest, air, walls)
    yield 0.8
    kept = _smoothed(forest.space, weights, forest.pruned(weights), _SKIN * walls.care[forest.roots])
    space, rooms, _ = _without_crumbs(
        air, *(yield from between(0.8, 0.85, opened(forest.space, forest.roots, kept, cores(air, mouths))))
    )
    # A small room keeps its shape, and the outdoors gives way to all.
    ranks = sum_by(rooms, space.volumes, len(air.members)).argsort().argsort()
    space, rooms, part = _without_crumbs(air, *(yield from between(0.85, 1, kept_apart(space, rooms, ranks, mouths))))
    skin, (brush, first) = space.faces[space.is_wall], group_rows(rooms, part)
    cell = skin.cells[:, 0]
    return Skins(skin.polygon, _materials(skin, rooms[cell], walls), brush[cell], rooms[first])


def _probed(air: RoomAir, space: Space, rooms: Array) -> tuple[Array, Array]:
    """The shares of each cell that are its own room's air, and another room's."""
    cell, corners = np.arange(len(space)).repeat(_PROBES), space.corners
    picks = corners.starts[cell] + np.random.default_rng(0).integers(corners.counts[cell], size=(3, len(cell)))
    found = air.rooms_at((corners.values[picks].sum(axis=0) + take(space.middles, cell)) / 4).reshape(-1, _PROBES)
    own = found == rooms[:, None]
    return own.mean(axis=1), (~own & (found >= 0)).mean(axis=1)


def _bulk(forest: Forest, air: RoomAir, walls: WallSamples) -> Array:
    """(leaves, 2): the weights of what each leaf holds: the room's own air, and all else."""
    space, rooms = forest.space, forest.roots
    own, other = _probed(air, space, rooms)
    surfaces = sum_by(space.sides.owners, space.areas[space.sides.values // 2], len(space))
    rest = _OTHER * other + _VOID * (1 - own - other) * walls.care[rooms] ** 0.5
    thickened = np.maximum(space.volumes, _THINNEST * surfaces / 2)
    return np.column_stack([own * walls.bulk[rooms] * space.volumes, rest * thickened])


def _smoothed(space: Space, weights: Array, air: Array, prices: Array) -> Array:
    """Fill the notches and shave the ledges whose samples weigh less than the surface that they add."""
    costs, links, gains = space.areas * prices[space.faces.cells[:, 0]], ~space.is_wall, weights[:, 0] - weights[:, 1]
    stay = _STAY * sum_by(space.sides.owners, costs[space.sides.values // 2], len(air))
    # What was pruned has no say.
    gains = np.where(air, gains.clip(0) + stay, gains.clip(max=0) - stay)
    return min_cut(gains, space.faces.cells[links], costs[links])


def _without_crumbs(air: RoomAir, space: Space, rooms: Array) -> tuple[Space, Array, Array]:
    """Also return the room and the connected part of each cell that is left."""
    part = space.parts(poly.widths(space.faces.polygon, space.areas) > 2 * TOUCH)
    main = np.isin(part, part[best_of_groups(rooms, sum_by(part, space.volumes, 0)[part])])
    apart = space.only(~main, UNCUT)
    kept = main | (sum_by(part[~main], _probed(air, apart, rooms[~main])[0] * apart.volumes, len(part)) > _CRUMB)[part]
    return space.only(kept, UNCUT), rooms[kept], part[kept]


def _materials(skin: CellFaces, room: Array, walls: WallSamples) -> Array:
    """For each face, the material of most of the walls that its plane stands for, or else of its room's meshes."""
    air, meshes = walls.air, walls.of_mesh
    flat = group_rows(np.append(room, air.cell), plane_keys(join([skin.plane, walls.planes[air.offer]])))[0]
    own = commonest(flat[len(room) :], walls.materials, air.weight, len(flat))[flat[: len(room)]]
    usual = commonest(air.cell[meshes], walls.materials[meshes], air.weight[meshes], len(walls.boxes))
    return np.where(own >= 0, own, usual[room].clip(0))
