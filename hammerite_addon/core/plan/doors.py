"""Doors as they are drawn: each covers the share of its opening's width that is shut, as a sliding door does."""

import numpy as np

from ..arrays.table import Ragged
from ..geometry.polygons import Polygons, clip
from ..level.graph import Graph
from ..level.portal_boxes import portal_boxes
from ..sound.doors import door_portals


def door_leaves(graph: Graph) -> Polygons:
    """Convex pieces. A door that is wide open, or fills no opening, has none."""
    rows = door_portals(graph)
    openness = np.array([door.openness for door in graph.entities.doors], float)[rows >= 0]
    apertures = graph.portals[rows[rows >= 0]]
    pieces = apertures.links.values.polygon
    if not len(pieces):
        return pieces
    boxes = portal_boxes(apertures)
    right = boxes.axes[:, 0]
    edges = np.column_stack([right, (right * boxes.center).sum(axis=1) + (0.5 - openness) * boxes.size[:, 0]])
    return clip(pieces, Ragged(edges[apertures.links.owners], np.ones(len(pieces), np.intp)))[0]
