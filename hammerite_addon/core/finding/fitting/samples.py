"""Points that say where a brush should be and where not, and how much each place matters."""

import numpy as np

from ...arrays.indexing import Array, owners_of, sum_by
from ...arrays.table import Table, take
from ...geometry import polygons as poly
from ...geometry.polygons import Polygons
from ...geometry.tolerances import TOUCH
from .rays import fans

HAIR = TOUCH / 2
"""How far a sample stands from the plane that it offers."""
_STRIDES = np.array([0.7548776662, 0.5698402910])
"""Of Roberts' sequence, which covers a square more evenly than chance does."""


class Samples(Table):
    cell: Array
    """At first, its room."""
    point: Array
    weight: Array
    """Above zero for air, and below for solid."""
    offer: Array
    """The row of the plane that it lies beside, or -1."""


def scattered(polygons: Polygons, area_each: Array, even: Array | float = np.inf) -> tuple[Array, Array, Array]:
    """Points spread over polygons, of which a tiny one may get none. Also return the polygon and the area of each.

    A polygon that would have more than ``even`` gets more only by the root of its area.
    """
    triangles, owner = fans(polygons)
    one, other = triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]
    areas = poly.norm(poly.cross(one, other)) / 2
    crowding = np.maximum(sum_by(owner, areas, len(polygons)) / (area_each * even), 1)
    each = (area_each * np.sqrt(crowding))[owner]
    row = owners_of(np.diff((areas / each).cumsum().round(), prepend=0).astype(np.intp))
    shares = (np.arange(len(row))[:, None] * _STRIDES + 0.5) % 1
    shares = np.where(shares.sum(axis=1, keepdims=True) > 1, 1 - shares, shares)
    return triangles[row, 0] + take(one, row) * shares[:, :1] + take(other, row) * shares[:, 1:], owner[row], each[row]
