"""The solid between two rooms, as seen through it from one of them."""

from dataclasses import dataclass

import numpy as np

from ..arrays.indexing import Array
from ..arrays.table import Ragged
from ..geometry import polygons as poly
from ..geometry import polyhedra
from ..geometry.boxes import bounds
from ..geometry.tolerances import TOUCH
from ..level.graph import Graph, locate
from ..level.tables import Walls, WallState
from .picking import line_hits, rooms_on_line

ACROSS, THROUGH, UP = 0, 1, 2
RELIEF = 0.2
"""Faces that come within this of a wall's plane, as on a round wall or a pilaster, are part of that wall."""
HEADROOM = 2.2
_UPRIGHT = 0.75
"""A wall whose normal rises more than this is a floor or a ceiling."""
_FACING = 0.2
_STRAYED = 0.5
"""An opening this far from a wall is no longer in it."""


@dataclass(frozen=True, eq=False)
class WallFrame:
    """Coordinates on a wall, a floor or a ceiling."""

    origin: Array
    axes: Array
    """Rows: across the wall, through it, and up it."""

    @staticmethod
    def on_wall(origin: Array, normal: Array, across: Array) -> "WallFrame":
        """Walls are cut level and floors plumb, however they lean. Only on a floor does ``across`` count."""
        if abs(normal[2]) < _UPRIGHT:
            through = poly.unit(normal[None] * (1, 1, 0))[0]
            across = np.cross(through, (0, 0, 1))
        else:
            through = np.array([0, 0, np.sign(normal[2])])
            across = poly.unit(across[None] * (1, 1, 0))[0] if across[:2].any() else np.array([1.0, 0, 0])
        return WallFrame(origin, np.array([across, through, np.cross(across, through)]))

    @property
    def upright(self) -> bool:
        return bool(self.axes[THROUGH, 2] == 0)

    def local(self, points: Array) -> Array:
        return (points - self.origin) @ self.axes.T

    def world(self, points: Array) -> Array:
        return points @ self.axes + self.origin


@dataclass(frozen=True, eq=False)
class Side:
    """One surface of a partition, in its frame."""

    walls: Walls
    main: int
    """The wall on the frame's own axis."""

    @property
    def plane(self) -> Array:
        return self.walls.plane[self.main]

    def extent(self, axis: int) -> tuple[float, float]:
        """How far the surface runs unbroken from the frame's origin, each way along ACROSS or UP."""
        rings, side = poly.cut(self.walls.polygon, self.walls.polygon.values[:, ACROSS + UP - axis])
        on_line = rings.where((side == 0) & (np.abs(rings.values @ self.plane[:3] - self.plane[3]) < 10 * RELIEF))
        spans = bounds(on_line[on_line.counts > 0])[:, [axis, axis + 3]]
        reach = []
        for ahead in (-spans[:, ::-1], spans):
            end = 0.0
            for start, stop in sorted(ahead.tolist()):
                end = max(end, stop) if start <= end + TOUCH else end
            reach.append(end)
        return -reach[0], reach[1]


@dataclass(frozen=True, eq=False)
class Partition:
    frame: WallFrame
    """Its origin is on the near side."""
    near: Side
    far: Side | None
    """None when no room lies behind."""
    beneath: Array
    """For a floor, the keys of the solids that stand close under it, as stairs do."""

    @property
    def depth(self) -> float:
        return float(self.far.plane[3] / self.far.plane[THROUGH]) if self.far else np.inf

    def extent(self, axis: int) -> tuple[float, float]:
        """Where there is a room on both sides. Stairs at a ceiling hide how far that goes, so it sets no limit."""
        sides = [self.near, self.far]
        if len(self.beneath) and self.far:
            del sides[int(self.frame.axes[THROUGH, 2] < 0)]
        lows, highs = zip(*[side.extent(axis) for side in sides if side], strict=True)
        return max(lows), min(highs)


def find_partition(graph: Graph, guess: WallFrame, radius: float, home: int = 0) -> Partition | None:
    """The partition on a frame's axis at its origin or, failing that, at the nearest face of the brush ``home``.

    Passages count as solid, so that the answer is the same once an opening has been cut.
    """
    walls = _walls_along(graph, guess, TOUCH)
    depths = _depths(walls, 1)
    away = np.abs(depths)
    scores = np.where(away <= _STRAYED, away, np.where(walls.source == home, _STRAYED + away, np.inf))
    if not np.isfinite(scores).any():
        return None
    row = int(scores.argmin())
    origin = guess.origin + depths[row] * guess.axes[THROUGH]
    frame = WallFrame.on_wall(origin, walls.plane[row, :3] @ guess.axes, guess.axes[ACROSS])

    walls = _walls_along(graph, frame, radius)
    away, ahead = np.abs(_depths(walls, 1)), _depths(walls, -1)
    if not np.isfinite(away).any():
        return None
    ahead[ahead <= TOUCH] = np.inf
    near, far = int(away.argmin()), int(ahead.argmin())
    behind = _side(walls, far) if np.isfinite(ahead[far]) else None
    return Partition(frame, _side(walls, near), behind, _beneath(graph, frame, walls, ahead[far]))


def _beneath(graph: Graph, frame: WallFrame, walls: Walls, depth: float) -> Array:
    rise = frame.axes[THROUGH, 2]
    ceiling = -depth if rise < 0 else 0
    drops = ceiling - rise * walls.polygon.values[walls.polygon.starts, THROUGH]
    treads = (walls.plane[:, THROUGH] * rise < 0) & (drops > 0) & (drops < HEADROOM)
    return np.intersect1d(walls.source[treads], graph.brushes.key[graph.brushes.solid])


def _walls_along(graph: Graph, frame: WallFrame, radius: float) -> Walls:
    """In the frame, the walls about its axis that face along it either way and have solid, or a passage, behind."""
    rooms, walls = rooms_on_line(graph, frame.origin, frame.axes[THROUGH], radius), graph.rooms.walls.values
    rooms = rooms[~graph.room_brushes.passage[rooms]]
    rows = graph.rooms.walls.expand(rooms)[1]
    rows = rows[np.abs(walls.plane[rows, :3] @ frame.axes[THROUGH]) > _FACING]
    # All the way up and down, since a doorway drops to the floor.
    middle = np.append(frame.axes[ACROSS], frame.axes[ACROSS] @ frame.origin)
    left, right = poly.distance_ranges(walls.polygon, rows, np.tile(middle, (len(rows), 1)))
    walls = walls[rows[(left <= radius) & (right >= -radius)]]
    real = walls.state <= WallState.COVERED
    if not real.all():
        behind = poly.middles(walls.polygon[~real]) + 2.5 * TOUCH * walls.plane[~real, :3]
        cells = graph.rooms.cells[rooms].values
        real[~real] = locate(cells, bounds(polyhedra.corners(cells)), np.zeros(len(cells)), behind) < 0
    walls = walls[real]
    normals = walls.plane[:, :3]
    planes = np.column_stack([normals @ frame.axes.T, walls.plane[:, 3] - normals @ frame.origin])
    return walls.having(plane=planes, polygon=Ragged(frame.local(walls.polygon.values), walls.polygon.counts))


def _depths(walls: Walls, facing: int) -> Array:
    """Where the frame's axis leaves (1) or enters (-1) a room through each wall."""
    depths = line_hits(walls, np.arange(len(walls)), np.zeros(3), np.eye(3)[THROUGH])
    return np.where(walls.plane[:, THROUGH] * facing > 0, depths, np.inf)


def _side(walls: Walls, main: int) -> Side:
    plane = walls.plane[main]
    low, high = poly.distance_ranges(walls.polygon, np.arange(len(walls)), np.tile(plane, (len(walls), 1)))
    kept = (walls.plane[:, THROUGH] * plane[THROUGH] > 0) & (low < RELIEF) & (high > -RELIEF)
    return Side(walls[kept], int(kept[:main].sum()))
