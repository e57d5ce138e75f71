"""What a viewport sees, as a value to key caches on."""

from typing import NamedTuple

import numpy as np
from bpy.types import Context
from mathutils import Matrix

from ...core.arrays.indexing import Array
from ...scene.units import metres_per_unit

_CORNERS = np.array([(x, y, z) for x in (0, 3) for y in (1, 4) for z in (2, 5)])
"""The columns of a box that give each of its corners."""


class Sight(NamedTuple):
    matrix: tuple[tuple[float, ...], ...]
    """Its rows, from metres to clip space."""
    size: tuple[int, int]
    """Of the region, in pixels."""
    zoom: float
    """The pixels that a metre takes up at a distance of 1."""
    ui_scale: float

    def project(self, points: Array) -> tuple[Array, Array]:
        """Where points are in the region, and how far in front of the viewer: negative behind, 1 if orthographic."""
        clip = self._clip(points)
        return (clip[:, :2] / np.maximum(clip[:, 3:], 1e-9) + 1) * self.size / 2, clip[:, 3]

    def may_see(self, boxes: Array) -> Array:
        """One flag for each box: false if all of it lies beyond one edge of the view."""
        clip = self._clip(boxes[:, _CORNERS])
        across, limit = clip[..., :2], clip[..., 3:]
        return ~((across > limit).all(axis=1) | (across < -limit).all(axis=1)).any(axis=1)

    def _clip(self, points: Array) -> Array:
        matrix = np.array(self.matrix)
        return points @ matrix[:, :3].T + matrix[:, 3]


def sight_of(context: Context) -> Sight:
    region, view, units = context.region, context.region_data, 1 / metres_per_unit(context.scene)
    matrix = tuple(map(tuple, view.perspective_matrix @ Matrix.Scale(units, 4)))
    zoom = view.window_matrix[0][0] * region.width / 2 * units
    return Sight(matrix, (region.width, region.height), zoom, context.preferences.system.ui_scale)
