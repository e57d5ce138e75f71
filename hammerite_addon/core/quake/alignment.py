"""Where each side's texture lies, worked out as the games' compilers do."""

import numpy as np

from ..arrays.indexing import Array
from ..geometry import polygons as poly
from .hulls import normals_of
from .parsing import Alignment, Sides

# The Standard format projects along the nearest axis. On a tie, floors come first and then walls that face X.
_NEAREST_FIRST = [2, 0, 1]
_PROJECTIONS = np.array([[[1, 0, 0], [0, -1, 0]], [[0, 1, 0], [0, 0, -1]], [[1, 0, 0], [0, 0, -1]]], float)
_TIE = 1e-9
_LEAST_SCALE = 1e-6


def texture_maps(sides: Sides) -> Array:
    """(sides, 2, 4): the rows that turn ``(x, y, z, 1)``, in map units, into s rightwards and t downwards.

    Those are in pixels, except that a brush primitive counts in whole images.
    """
    maps = np.empty((len(sides), 2, 4))
    for alignment, rule in (
        (Alignment.STANDARD, _standard),
        (Alignment.VALVE, _valve),
        (Alignment.PRIMITIVE, _primitive),
    ):
        chosen = sides.alignment == alignment
        maps[chosen] = rule(sides.numbers[chosen], normals_of(sides.points[chosen]))
    return maps


def _standard(numbers: Array, normals: Array) -> Array:
    nearness = np.abs(normals[:, _NEAREST_FIRST]) - _TIE * np.arange(3)
    right, down = _PROJECTIONS[nearness.argmax(axis=1)].transpose(1, 0, 2)
    angle = np.radians(numbers[:, 2:3])
    axes = np.stack([np.cos(angle) * right - np.sin(angle) * down, np.sin(angle) * right + np.cos(angle) * down], 1)
    return _scaled(axes, numbers[:, 0:2], numbers[:, 3:5])


def _valve(numbers: Array, _normals: Array) -> Array:
    rows = numbers[:, :8].reshape(-1, 2, 4)
    return _scaled(rows[..., :3], rows[..., 3], numbers[:, 8:10])


def _primitive(numbers: Array, normals: Array) -> Array:
    level = normals * (np.abs(normals) >= 1e-6) + 0.0  # without -0, which would turn a floor's texture half round
    heading = np.arctan2(level[:, 1], level[:, 0])
    right = np.column_stack([-np.sin(heading), np.cos(heading), np.zeros(len(normals))])
    matrix = numbers[:, :6].reshape(-1, 2, 3)
    return np.concatenate([matrix[..., :2] @ np.stack([right, poly.cross(right, normals)], 1), matrix[..., 2:]], 2)


def _scaled(axes: Array, shifts: Array, scales: Array) -> Array:
    """A scale of zero means one."""
    scales = np.where(np.abs(scales) < _LEAST_SCALE, 1, scales)
    return np.concatenate([axes / scales[..., None], shifts[..., None]], axis=2)
