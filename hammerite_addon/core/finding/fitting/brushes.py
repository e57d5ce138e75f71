"""The steps of fitting, and the choice of the cells that make up each brush."""

import numpy as np

from ...arrays.indexing import Array, best_of_groups, flags, group_rows, sum_by
from ...arrays.table import Ragged, join, take
from ...geometry import polygons as poly
from ...geometry.boxes import are_within, bounds, grown, unions
from ...geometry.tolerances import TOUCH
from ...steps import Steps, between
from ..boundary import Boundary, RoomAir
from ..directions import plane_keys
from ..sky import UP
from ..space import UNCUT, CellFaces, Space
from ..surfaces import Skins, commonest
from .forest import PRICE, Forest, grow_forest, thickened
from .gaps import kept_apart, opened
from .mouths import cores, mouth_samples, mouths_of
from .samples import Samples
from .walls import WallSamples, wall_samples

_PROBES = 4
_OTHER, _VOID = 1.0, 0.4
"""The weights of a cubic metre of another room, and of no room."""
_LID = 0.5
"""The least weight of a square metre of a flat cell of the room's own air."""
_FLOOR_SLAB = 0.35
_SPARE, _YARD = 0.05, 3.0
"""How far a room's box reaches past its samples, and that of an outdoors with no ground past its openings."""
_PLOT, _LEAST_GROUND = 12.0, 60.0
"""In a cube this wide, floors whose air weighs less are no ground, but only stray faces."""
_NECK, _AMID = 0.01, 0.35
"""A narrower link joins no parts. A cell lies amid others if this share of its surface leads into them."""
_CRUMB, _LEAST_PART = 6.0, 5.0
"""A part of a brush that is cut off from the rest is dropped, if it has less weight of floor or fewer cubic metres."""


def fit_rooms(air: RoomAir, boundary: Boundary, meshes: Array) -> Steps[Skins]:
    """Given the (n, 3, 3) triangles of the meshes."""
    own = boundary[boundary.room >= 0]
    mouths = mouths_of(own, meshes)
    walls = yield from between(0, 0.45, wall_samples(air, own[own.beyond < 0], meshes))
    at_mouths, planes = mouth_samples(air, mouths, len(walls.planes))
    samples, planes = join([walls.air, walls.solid, at_mouths]), join([walls.planes, planes])
    boxes, exact = _boxes(air, walls, at_mouths), flags(len(walls.planes) + 5 * np.arange(len(mouths)), len(planes))
    samples = samples[are_within(samples.point, take(boxes, samples.cell))]
    forest = yield from between(0.5, 0.75, grow_forest(boxes, samples, planes, exact, walls.bulk))
    kept = forest.pruned(forest.weights + _bulk(forest, air, walls), PRICE / np.sqrt(walls.care))
    space, rooms = yield from between(0.8, 0.85, opened(forest.space, forest.roots, kept, cores(air, mouths)))
    space, rooms, _ = _without_crumbs(space, rooms, walls.air[walls.on_ground])
    # A small room keeps its shape, and the outdoors gives way to all.
    ranks = sum_by(air.members.owners, air.space.volumes[air.members.values], 0).argsort().argsort()
    space, rooms = yield from between(0.85, 1, kept_apart(space, rooms, ranks, mouths))
    space, rooms, part = _without_crumbs(space, rooms, walls.air[walls.on_ground])
    skin, (brush, first) = space.faces[space.is_wall], group_rows(rooms, part)
    cell = skin.cells[:, 0]
    return Skins(skin.polygon, skin.plane, _materials(skin, rooms[cell], walls, boxes), brush[cell], rooms[first])


def _boxes(air: RoomAir, walls: WallSamples, at_mouths: Samples) -> Array:
    """One for each room, to cut its brush from. The outdoors of a one-sided level is only wanted near its openings."""
    corners, searched = air.boxes.reshape(-1, 3), unions(Ragged(air.space.boxes, np.array([len(air.space)])))[0]
    room = join([np.arange(len(corners)) // 2, walls.air.cell])
    boxes = grown(bounds(Ragged.grouped(join([corners, walls.air.point]), room, 0)), _SPARE)
    ground = walls.air[walls.on_ground]
    place = group_rows(ground.cell, *(ground.point // _PLOT).T)[0]
    wanted = join([ground[sum_by(place, ground.weight, 0)[place] > _LEAST_GROUND], at_mouths])
    wanted = wanted[walls.mostly_unvisited[wanted.cell]]
    rows, room = np.unique(wanted.cell, return_inverse=True)
    boxes[rows] = grown(bounds(Ragged.grouped(wanted.point, room, 0)), _YARD)
    boxes[rows, 5] = searched[5]
    bounded = walls.skies >= 0
    boxes[bounded] = boxes[bounded].clip(np.tile(searched[:3], 2), np.tile(searched[3:], 2))
    return boxes


def _bulk(forest: Forest, air: RoomAir, walls: WallSamples) -> Array:
    """(leaves, 2): the weights of what each leaf holds: the room's own air, and all else."""
    space, rooms = forest.space, forest.roots
    cell, corners = np.arange(len(space)).repeat(_PROBES), space.corners
    picks = corners.starts[cell] + np.random.default_rng(0).integers(corners.counts[cell], size=(3, len(cell)))
    points = (corners.values[picks].sum(axis=0) + take(space.middles, cell)) / 4
    found = air.rooms_at(points).reshape(-1, _PROBES)
    # Just under a floor's slab is the floor's own relief, as likely as not.
    void = found < 0
    void[void] = air.rooms_at(points[void.ravel()] + _FLOOR_SLAB * UP) != rooms[cell[void.ravel()]]
    own, other, void = (
        each.mean(axis=1) for each in (found == rooms[:, None], (found >= 0) & (found != rooms[:, None]), void)
    )
    rest = _OTHER * other + _VOID * void * np.sqrt(walls.care[rooms])
    # A lid across open air does harm by its area, however thin it is and however large the room.
    lids = _LID * sum_by(space.sides.owners, space.areas[space.sides.values // 2], len(space)) / 2
    air_weights = np.maximum(walls.bulk[rooms] * space.volumes, lids * ~walls.mostly_unvisited[rooms])
    return np.column_stack([own * air_weights, rest * thickened(space.cells)])


def _without_crumbs(space: Space, rooms: Array, air: Samples) -> tuple[Space, Array, Array]:
    """Also return the room and the connected part of each cell that is left."""
    part = space.parts((poly.widths(space.faces.polygon, space.areas) > _NECK) & (space.areas > 25 * _NECK**2))
    volumes = sum_by(part, space.volumes, 0)[part]
    main = np.isin(part, part[best_of_groups(rooms, volumes)])
    apart = np.flatnonzero(~main)
    air = air[np.isin(air.cell, rooms[apart])]
    cell = np.append(apart, -1)[space.only(~main, UNCUT).cells_at(air.point)]
    held = (cell >= 0) & (rooms[cell] == air.cell)
    kept = main | ((sum_by(part[cell[held]], air.weight[held], len(part))[part] > _CRUMB) & (volumes > _LEAST_PART))
    # A sliver stays if it lies amid what is kept, however narrow its links are, and not if it stands out as a fin.
    sides = space.sides
    beyond, areas = space.faces.cells.ravel()[sides.values ^ 1], space.areas[sides.values // 2]
    held, surfaces = areas * np.append(kept, False)[beyond], sum_by(sides.owners, areas, len(kept))
    amid = sum_by(sides.owners, held, len(kept)) > _AMID * surfaces
    part = np.where(kept, part, part[beyond[best_of_groups(sides.owners, held)]])
    kept = amid | (kept & (space.volumes > _NECK * surfaces / 4))
    return space.only(kept, UNCUT), rooms[kept], part[kept]


def _materials(skin: CellFaces, room: Array, walls: WallSamples, boxes: Array) -> Array:
    """For each face, the material of most of the walls that its plane stands for, or else of its room's meshes."""
    air, meshes = walls.air, walls.of_mesh
    flat = group_rows(np.append(room, air.cell), plane_keys(join([skin.plane, walls.planes[air.offer]])))[0]
    own = commonest(flat[len(room) :], walls.materials, air.weight, len(flat))[flat[: len(room)]]
    usual = commonest(air.cell[meshes], walls.materials[meshes], air.weight[meshes], len(boxes))
    at_the_edge = ~are_within(poly.middles(skin.polygon), grown(boxes, -TOUCH)[room]) & (skin.plane[:, 2] > -0.5)
    return np.select(
        [own >= 0, at_the_edge & walls.mostly_unvisited[room]], [own, walls.skies[room]], usual[room]
    ).clip(0)
