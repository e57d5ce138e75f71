"""An oriented box round each aperture, which is how audio middleware describes a portal."""

import numpy as np

from ..arrays.indexing import Array
from ..arrays.table import Ragged, Table
from ..geometry import polygons as poly
from ..geometry.rectangles import rectangles_around
from .tables import Portals

DEPTH = 0.1
"""In metres. A box has to reach into both of its rooms."""
_WORTH_TILTING = 0.95
"""A box stands upright unless a tilted one has less than this share of its area."""


class PortalBoxes(Table):
    center: Array
    axes: Array
    """(boxes, 3, 3): right, up and the aperture's normal, a right-handed frame."""
    size: Array
    """Along each axis."""


def portal_boxes(apertures: Portals) -> PortalBoxes:
    pieces, normals = apertures.links.values.polygon, apertures.normal
    points = Ragged(pieces.values, np.add.reduceat(pieces.counts, apertures.links.starts))
    level, _ = poly.tangents(normals)
    tight = rectangles_around(points, poly.edge_vectors(pieces), normals)
    upright = _fitted(points, level, normals)
    # Of the tight rectangle's four ways round, take the one nearest to upright.
    sides = np.stack([tight.along, tight.across, -tight.along, -tight.across])
    right = sides[(sides * level).sum(axis=2).argmax(axis=0), np.arange(len(level))]
    tilted = tight.area < _WORTH_TILTING * upright.size[:, 0] * upright.size[:, 1]
    return _fitted(points, np.where(tilted[:, None], right, level), normals)


def _fitted(points: Ragged[Array], right: Array, normals: Array) -> PortalBoxes:
    axes = np.stack([right, poly.cross(normals, right), normals], axis=1)
    local = np.einsum("nij,nj->ni", axes.repeat(points.counts, axis=0), points.values)
    low, high = poly.lowest(local, points), poly.highest(local, points)
    size = high - low
    size[:, 2] = DEPTH
    return PortalBoxes(np.einsum("nij,ni->nj", axes, (low + high) / 2), axes, size)
