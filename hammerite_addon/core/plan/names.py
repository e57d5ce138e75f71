"""Where the names of openings are written."""

import numpy as np

from ..arrays.indexing import Array
from ..geometry import polygons as poly
from ..geometry.boxes import bounds
from ..level.frames import frames
from ..level.graph import Graph
from .slicing import Cut


def name_spots(graph: Graph, cut: Cut | None) -> tuple[Array, Array]:
    """The middle and the name of each named opening, or of those that the cut meets."""
    frame = frames(graph, np.flatnonzero(graph.openings.name != ""))
    if cut:
        frame = frame[cut.meets(bounds(poly.points_by_row(frame.mouths.values.polygon, frame.mouths)))]
    return frame.center, graph.openings.name[frame.opening]
