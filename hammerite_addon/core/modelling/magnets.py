"""Drawing a point to the grid, and to the lines on which walls stand."""

from dataclasses import dataclass

import numpy as np

from ..arrays.indexing import Array
from ..geometry import polygons as poly
from ..geometry.boxes import bounds
from ..geometry.tolerances import PARALLEL, SUSPECT
from ..level.graph import Graph
from ..level.tables import WallState

_RANGE = 10.0
"""A wall that runs along an axis is lined up with from this many metres away."""
_RANGE_FOR_WIDTH = 20.0
_CROSSING = 0.95
"""Lines whose normals agree more than this make no corner."""


@dataclass(frozen=True)
class Magnet:
    """Lengths are metres, and 0 turns each part off."""

    graph: Graph | None = None
    step: float = 0
    """Of the grid."""
    reach: float = 0
    """How near a wall's line must be."""
    thickness: float = 0
    """Each wall has a second line this far behind it, where the next room would begin."""
    origin: Array | tuple[float, ...] = (0, 0, 0)
    """Of the grid."""

    def pull(self, point: Array, axes: Array) -> tuple[Array, Array]:
        """Move a point along one or two unit axes. Return it, and an (n, 2, 3) line to each wall that drew it."""
        normals, gaps, marks = self._guides(point, axes)
        # A grid line just beside a wall's would leave a sliver.
        scores, guides = np.abs(gaps) - SUSPECT, len(gaps)
        if self.step:
            place = axes @ (point - self.origin)
            to_grid = (place / self.step).round() * self.step - place
            normals, gaps, scores = (
                np.vstack([normals, axes]),
                np.append(gaps, to_grid),
                np.append(scores, abs(to_grid)),
            )
        chosen: list[int] = []
        for line in scores.argsort(kind="stable").tolist():
            if len(chosen) < len(axes) and (np.abs(normals[chosen] @ normals[line]) < _CROSSING).all():
                chosen.append(line)
        if chosen:
            point = (point + np.linalg.lstsq(normals[chosen] @ axes.T, gaps[chosen], rcond=None)[0] @ axes).round(9)
        return point, np.reshape([(point, marks[line]) for line in chosen if line < guides], (-1, 2, 3))

    def _guides(self, point: Array, axes: Array) -> tuple[Array, Array, Array]:
        """For each line within reach, the nearest wall's first: its normal, its distance, and a point by that wall."""
        if self.graph is None or not self.reach:
            return np.empty((0, 3)), np.empty(0), np.empty((0, 3))
        rooms, walls = self.graph.rooms, self.graph.rooms.walls.values
        near = ((rooms.box[:, :3] < point + _RANGE) & (rooms.box[:, 3:] > point - _RANGE)).all(axis=1)
        rows = rooms.walls.expand(np.flatnonzero(near))[1]
        planes = walls.plane.take(rows, axis=0)
        gaps = planes[:, 3] - planes[:, :3] @ point
        if self.thickness:
            backed = (walls.state[rows] == WallState.SHOWN) & ~self.graph.room_brushes.passage[rooms.walls.owners[rows]]
            rows, gaps = np.append(rows, rows[backed]), np.append(gaps, gaps[backed] + self.thickness)
        rows, gaps = rows[np.abs(gaps) <= self.reach], gaps[np.abs(gaps) <= self.reach]
        if not len(rows):
            return np.empty((0, 3)), gaps, np.empty((0, 3))
        normals, polygons = walls.plane[rows, :3], walls.polygon[rows]
        boxes = bounds(polygons)
        marks = point.clip(boxes[:, :3], boxes[:, 3:])
        away, shares = poly.norm(marks - point), np.abs(normals @ axes.T)
        # The lines of all a round room's walls would leave no free spot, so a skewed wall draws only what is at it.
        # Nor would those of stairs, so the narrower a wall is, the less far it draws.
        ranges = np.minimum(_RANGE, _RANGE_FOR_WIDTH * poly.widths(polygons) ** 2)
        limits = np.maximum(ranges * (shares.max(axis=1) > PARALLEL), self.reach + self.thickness)
        kept = np.flatnonzero((poly.norm(shares) > PARALLEL) & (away <= limits))
        kept = kept[away[kept].argsort(kind="stable")]
        marks += normals * (gaps - poly.dot(marks - point, normals))[:, None]
        return normals[kept], gaps[kept].round(9), marks[kept]
