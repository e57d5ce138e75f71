"""The directions and planes that a level's surfaces have in common."""

import numpy as np

from ..arrays.indexing import Array
from ..arrays.keys import packed_keys

SKEW = np.array([0.7103, 0.5419, 0.4492])
"""Picks one of a direction's two signs. It is square to no direction that walls are likely to face."""
_FLAT_SHARE = 0.3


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


def plane_keys(planes: Array) -> Array:
    """The same for planes that agree to about a millimetre, but for a few that lie on either side of a rounding."""
    normal = np.round(planes[:, :3] * 1000 + 1024.123)
    return packed_keys(np.round(planes[:, 3] * 500 + 0.123), *normal.T, bits=11)
