"""Doors as they are drawn: each covers the share of its width that is shut, as a sliding door does."""

import numpy as np

from ..arrays.table import Ragged
from ..geometry import polygons as poly
from ..geometry.polygons import Polygons
from ..level.doors import hang_doors
from ..level.graph import Graph


def shut_parts(graph: Graph) -> Polygons:
    """Convex pieces. A door that is wide open, or is in no opening, has none."""
    leaves = hang_doors(graph)
    openness = np.array([door.openness for door in graph.entities.doors], float)
    right, pieces = leaves.axes[:, 0], leaves.pieces
    edges = np.column_stack([right, poly.dot(right, leaves.center) + (0.5 - openness) * leaves.size[:, 0]])
    return poly.clip(pieces.values, Ragged(edges[pieces.owners], np.ones(len(pieces.values), np.intp)))[0]
