"""Points in a room's air that its brush should hold: mostly where someone might stand."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays.indexing import Array, sum_by
from ..arrays.table import Table, join, take
from ..geometry import polygons as poly
from .boundary import Boundary, RoomAir
from .looks import Origin, origin_of
from .space import NO_CELL

AXES = np.concatenate([-np.eye(3), np.eye(3)])
_STANDOFF, _CLEARANCE = 0.4, 0.25
"""Samples are taken this far from a wall, and kept if they have this much space all round."""
_AREA, _VOLUME = 0.5, 4.0
"""The wall, or the open air, that has a weight of one."""
_MOST_BY_WALLS, _FEWEST_IN_THE_OPEN, _HEAVIEST_IN_THE_OPEN = 12_000, 300, 10.0
_IN_AN_OPENING, _OPENING_DEPTH, _OPENING_WEIGHT = 12, 0.01, 20.0
_GAP_RAYS, _GAP_STEP, _GAP_REACH = 2000, 0.15, 6.0


@dataclass(frozen=True, eq=False)
class Samples(Table):
    point: Array
    cell: Array
    weight: Array
    in_opening: Array
    in_the_open: Array


def _samples(
    points: Array, cells: Array, weight: float, in_opening: bool = False, in_the_open: bool = False
) -> Samples:
    columns = (np.full(len(points), value) for value in (weight, in_opening, in_the_open))
    return Samples(points, cells, *columns)[cells != NO_CELL]


def room_samples(air: RoomAir, walls: Boundary, room: int, skip_backs: bool, rng: np.random.Generator) -> Samples:
    """Near the room's walls, out in the open, and in its openings."""
    space, origin, rise = air.space, origin_of(walls.face.tag), walls.face.plane[:, 2]
    is_opening = ~walls.is_wall & (walls.face.tag >= 0)
    unvisited = walls.is_wall & ((origin == Origin.BOUND) | ((origin == Origin.BACK) & skip_backs))
    shares = walls.area * np.select([is_opening | unvisited, rise > 0.5, rise < -0.5], [0, 0.2, 2], 1) / _AREA
    near = _scattered(walls, shares, min(int(shares.sum()), _MOST_BY_WALLS), _STANDOFF, rng)[0]
    by_walls = _samples(near, air.cells_of(room, near), max(1, (shares.sum() / _MOST_BY_WALLS) ** 0.5))

    volumes, count = np.abs(space.volumes[air.members.row(room)]), len(near) // 4 + _FEWEST_IN_THE_OPEN
    cells = rng.choice(air.members.row(room), count, p=volumes / volumes.sum())
    weight = min(volumes.sum() / count / _VOLUME + 0.2, _HEAVIEST_IN_THE_OPEN)
    roomy = join([by_walls, _samples(space.points_in(cells, rng), cells, weight, in_the_open=True)])
    ways = np.tile(AXES + 1e-4, (len(roomy), 1))
    blocked = space.cast(roomy.cell.repeat(6), roomy.point.repeat(6, axis=0), ways, _CLEARANCE)[1].reshape(-1, 6) >= 0

    # A small opening has as many as a large one.
    opening, areas = np.where(is_opening, walls.face.tag, 0), is_opening * walls.area
    shares = areas / np.maximum(sum_by(opening, areas, 0)[opening], 1e-9)
    points, rows = _scattered(walls, shares, _IN_AN_OPENING * round(shares.sum()), _OPENING_DEPTH, rng)
    return join([roomy[~blocked.any(axis=1)], _samples(points, walls.face.cells[rows, 0], _OPENING_WEIGHT, True)])


def _scattered(
    walls: Boundary, shares: Array, count: int, standoff: float, rng: np.random.Generator
) -> tuple[Array, Array]:
    """Points before the walls, in proportion to their shares, and the wall of each."""
    rows = shares.cumsum().searchsorted((np.arange(count) + 0.5) * shares.sum() / max(count, 1))
    polygons = walls.face.polygon[rows]
    corner, middles = polygons.starts + rng.integers(polygons.counts), poly.middles(polygons)
    rim = take(polygons.values, corner) + take(poly.edge_vectors(polygons), corner) * rng.random((count, 1))
    return middles + (rim - middles) * np.sqrt(rng.random((count, 1))) - walls.face.plane[rows, :3] * standoff, rows


def gap_samples(
    air: RoomAir, room: int, samples: Samples, are_held: Callable[[Array], Array], rng: np.random.Generator
) -> Samples:
    """Points on lines of sight through the room that the brush leaves out, though it holds some before and after."""
    eyes = samples[rng.permutation(len(samples))[:_GAP_RAYS]]
    ways, steps = poly.unit(rng.normal(size=(len(eyes), 3)) * (1, 1, 0.4)), np.arange(0, _GAP_REACH, _GAP_STEP)
    lines = eyes.point[:, None] + ways[:, None] * steps[:, None]
    seen = steps < air.space.cast(eyes.cell, eyes.point, ways, _GAP_REACH)[0][:, None] - _STANDOFF
    held = np.zeros(seen.shape, bool)
    held[seen] = are_held(lines[seen])
    gaps = lines[~held & (held.cumsum(axis=1) > 0) & (held[:, ::-1].cumsum(axis=1)[:, ::-1] > 0)]
    return _samples(gaps, air.cells_of(room, gaps), 1.0)
