"""Finding the listener's cell, many times a second."""

import numpy as np

from ..arrays import Array
from ..geometry.boxes import grown
from ..geometry.polyhedra import planes_of
from ..graph import Graph
from ..tolerances import TOUCH


class Locator:
    def __init__(self, graph: Graph) -> None:
        self._graph, self._planes = graph, planes_of(graph.cells)
        self._boxes = np.ascontiguousarray((grown(graph.cell_boxes, TOUCH) * (1, 1, 1, -1, -1, -1)).T)

    def cells_at(self, points: Array) -> Array:
        """As the graph finds them, with a short cut for one point that touches just one cell."""
        if len(points) == 1:
            point = points[0]
            near = (self._boxes <= np.concatenate([point, -point])[:, None]).all(axis=0).nonzero()[0]
            inside = [cell for cell in near.tolist() if (self._planes.row(cell) @ (*point, -1) <= TOUCH).all()]
            if len(inside) == 1:
                return np.array(inside)
        return self._graph.cells_at(points)
