"""The few directions that a level's surfaces face."""

from itertools import product

import numpy as np

from ..arrays.indexing import Array, sum_by
from ..arrays.keys import packed_keys
from ..geometry import polygons as poly

_LATTICE = poly.unit(np.array([way for way in product((0, 1, -1), repeat=3) if way > (0, 0, 0)], float))
"""Three axes and ten diagonals. No normal is more than 28 degrees from one of them."""
SKEW = np.array([0.7103, 0.5419, 0.4492])
"""Picks one of a direction's two signs. It is square to no direction that walls are likely to face."""
_FINE, _COARSE = 200, 8
"""Normals are counted in bins, this many to the radian."""
_FLAT_AREA = 1.0
_FLAT_SHARE = 0.3
"""A fine bin is a flat surface if it holds this much of its coarse one. A curved or rough one fills them evenly."""
_MAIN_SHARE = 0.02
_DISTINCT = 0.99
_MAIN_BONUS = 0.08
"""In cosines. It lets a wall's own direction keep the triangles of its relief, up to about 30 degrees off."""
_ROWS_AT_ONCE = 100_000


def main_turn(area_vectors: Array) -> Array:
    """The turn about Z that lines up the most wall with the axes, as a 3 by 3 matrix."""
    # Four times the angle is the same for all four walls of a square room.
    level = area_vectors[:, 0] + 1j * area_vectors[:, 1]
    weights, angles = np.abs(level), 4 * np.angle(level)
    for width in (0.2, 0.002):
        count = round(2 * np.pi / width)
        bins = np.round(angles / (2 * np.pi) * count).astype(np.intp) % count
        best = bins == np.bincount(bins, weights, 1).argmax()
        # Rough walls have no one angle, and their mean is the best there is.
        if width > 0.1 or weights[best].sum() > _FLAT_SHARE * weights.sum():
            weights, angles = weights[best], angles[best]
    angle = np.arctan2(weights @ np.sin(angles), weights @ np.cos(angles)) / 4
    cos, sin = (np.cos(angle), np.sin(angle)) if abs(angle) > 1e-5 else (1.0, 0.0)
    return np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])


def classify(normals: Array, areas: Array) -> tuple[Array, Array, Array]:
    """Return the directions, the one that each triangle is counted with, and whether it lies square to that.

    A direction is three axes, of which the last is the normal, one way or the other.
    """
    normals = normals * np.where(normals @ SKEW < 0, -1, 1)[:, None]
    fine, fine_normals, fine_areas = _binned(normals, areas, _FINE)
    coarse, coarse_normals, coarse_areas = _binned(fine_normals, fine_areas, _COARSE)
    is_main = np.count_nonzero(_LATTICE, axis=1) == 1
    common = _LATTICE
    for normal in coarse_normals[np.argsort(-coarse_areas)][: (coarse_areas > _MAIN_SHARE * areas.sum()).sum()]:
        if np.abs(common[is_main] @ normal).max() < _DISTINCT:
            common, is_main = np.vstack([common, normal]), np.append(is_main, True)

    chosen, closeness = np.empty(len(fine_areas), np.intp), np.empty(len(fine_areas))
    for first in range(0, len(chosen), _ROWS_AT_ONCE):
        rows = slice(first, first + _ROWS_AT_ONCE)
        cosines = np.abs(fine_normals[rows] @ common.T)
        chosen[rows] = (cosines + _MAIN_BONUS * is_main).argmax(axis=1)
        closeness[rows] = np.take_along_axis(cosines, chosen[rows, None], axis=1)[:, 0]
    square = closeness > 1 - 1e-7
    own = ~square & (fine_areas >= np.maximum(_FLAT_AREA, _FLAT_SHARE * coarse_areas[coarse]))
    chosen[own] = len(common) + np.arange(own.sum())
    ways = np.concatenate([common, fine_normals[own]])
    return np.stack([*poly.tangents(ways), ways], axis=1), chosen[fine], (square | own)[fine]


def _binned(normals: Array, areas: Array, steps: int) -> tuple[Array, Array, Array]:
    """Each normal's bin, and each bin's mean normal and area."""
    keys, bins = np.unique(packed_keys(*np.round((normals + 1) * steps).T, bits=12), return_inverse=True)
    return bins, poly.unit(sum_by(bins, normals * areas[:, None], len(keys))), sum_by(bins, areas, len(keys))
