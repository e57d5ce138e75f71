"""Where the sun reaches."""

import numpy as np
from numpy.typing import ArrayLike

from ..arrays.indexing import Array
from ..geometry.points import as_points
from ..problems.errors import HammeriteError
from .graph import Graph
from .rays import first_hits, shown_walls


def daylight(graph: Graph, points: ArrayLike, direction: ArrayLike) -> Array:
    """Whether light that travels along the direction reaches each of (n, 3) points. (0, 0, -1) is noon.

    It does if the point's room reaches the sky and a straight line leads to it through a sky face. Doors cast no shade.
    """
    points, toward = as_points(points), -_unit(direction)
    lit_cells = np.append(graph.reaches_sky[graph.rooms.cells.owners], False)
    lit = lit_cells[graph.cells_at(points)]
    walls = shown_walls(graph)
    met = first_hits(walls.polygon, walls.plane, points[lit], toward)[0]
    lit[lit] = np.append(graph.sky_materials[walls.material], False)[met]
    return lit


def _unit(direction: ArrayLike) -> Array:
    refusal = HammeriteError("The direction of the light must be three finite numbers that are not all zero")
    try:
        vector = as_points([direction])[0]  # type: ignore[arg-type]
    except HammeriteError:
        raise refusal from None
    if not vector.any():
        raise refusal
    vector = vector / np.abs(vector).max()
    return vector / np.linalg.norm(vector)
