"""Doors as they are drawn: each covers the share of its width that is shut, as a sliding door does."""

import numpy as np

from ..arrays.indexing import Array, best_of_runs
from ..arrays.table import Ragged
from ..geometry import polygons as poly
from ..geometry.boxes import bounds
from ..geometry.polygons import Polygons
from ..level.doors import hang_doors
from ..level.graph import Graph
from .slicing import Cut


def shut_parts(graph: Graph, doors: Array | slice = slice(None)) -> Polygons:
    """Convex pieces, of these doors or all. A door that is wide open, or is in no opening, has none."""
    leaves = hang_doors(graph)[doors]
    openness = np.array([door.openness for door in graph.entities.doors], float)[doors]
    right, pieces = leaves.axes[:, 0], leaves.pieces
    edges = np.column_stack([right, poly.dot(right, leaves.center) + (0.5 - openness) * leaves.size[:, 0]])
    return poly.clip(pieces.values, Ragged(edges[pieces.owners], np.ones(len(pieces.values), np.intp)))[0]


def door_lines(graph: Graph, cut: Cut) -> Array:
    """(lines, 2, 3): the widest span, across the view, of each shut part that the cut meets."""
    parts = shut_parts(graph)
    parts = parts[cut.meets(bounds(parts))]
    along = poly.unit(np.cross(poly.area_vectors(parts), np.eye(3)[cut.axis]))
    reach = poly.dot(parts.values, along[parts.owners])
    return np.stack([parts.values[best_of_runs(sign * reach, parts.counts)] for sign in (-1, 1)], axis=1)
