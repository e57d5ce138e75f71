"""The circles that mark a level's problems."""

import numpy as np

from ..arrays.indexing import Array, flags
from ..level.graph import Graph
from .palette import ERROR, WARNING
from .slicing import Cut

_FAINT = 0.3


def circles(graph: Graph, cut: Cut | None = None) -> tuple[Array, Array]:
    """Each diagnostic's position, and its colour with alpha: faint if it is about rooms that the cut misses."""
    problems = graph.diagnostics
    points = np.nan_to_num(
        np.array([problem.position for problem in problems], float).reshape(-1, 3), posinf=0, neginf=0
    )
    errors = np.array([problem.severity == "error" for problem in problems], bool)
    colours = np.where(errors[:, None], (*ERROR, 1), (*WARNING, 1))
    if cut and problems:
        pairs = [(row, key) for row, problem in enumerate(problems) for key in problem.brushes]
        rows, keys = np.array(pairs, np.int64).reshape(-1, 2).T
        missed = np.setdiff1d(graph.rooms.brush, graph.rooms.brush[cut.meets(graph.rooms.box)])
        colours[flags(rows[np.isin(keys, missed)], len(problems)), 3] = _FAINT
    return points, colours
