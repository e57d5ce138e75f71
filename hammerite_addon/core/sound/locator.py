"""Finding the listener's cell, many times a second."""

import numpy as np

from ..arrays.indexing import Array
from ..geometry.boxes import grown
from ..geometry.polyhedra import planes_of
from ..geometry.tolerances import TOUCH
from ..level.graph import Graph


class Locator:
    def __init__(self, graph: Graph) -> None:
        self._graph, self._planes = graph, planes_of(graph.cells)
        self._boxes = np.ascontiguousarray((grown(graph.cell_boxes, TOUCH) * (1, 1, 1, -1, -1, -1)).T)

    def cells_at(self, points: Array) -> Array:
        """As the graph finds them, with a short cut for one point that touches just one cell."""
        if len(points) == 1:
            extended, bounds = np.array([*points[0].tolist(), -1]), np.concatenate([points[0], -points[0]])[:, None]
            near = ((self._boxes[0] <= bounds[0]) & (self._boxes[3] <= bounds[3])).nonzero()[0]
            near = near[(self._boxes.take(near, axis=1) <= bounds).all(axis=0)]
            inside = [cell for cell in near.tolist() if (self._planes.row(cell) @ extended <= TOUCH).all()]
            if len(inside) == 1:
                return np.array(inside)
        return self._graph.cells_at(points)
