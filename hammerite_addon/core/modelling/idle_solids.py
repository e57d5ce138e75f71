"""Warnings of solids that make no wall.

One that only lies against a room, or within another solid, is no mistake: levels made of walls are full of those.
"""

import numpy as np

from ..arrays.indexing import Array, among, best_of_groups, find, flags
from ..geometry.boxes import aabb_overlaps, centers, grown
from ..geometry.tolerances import TOUCH
from ..level.graph import Graph
from ..problems.diagnostics import Diagnostic
from .orders import BrushBoxes

NO_WALL = "solid-makes-no-wall"
_ASTRAY = '"{0}" makes no wall, because it stands in no air. Move it into a room, or add a yard round it.'
_OUTRANKED = '"{0}" makes no wall, because "{1}" has a higher order and cuts through it. Raise its order.'


def idle_solids(graph: Graph, level: BrushBoxes, suspects: BrushBoxes) -> list[Diagnostic]:
    """Of the suspects: those that stand in no air, and those that a room cuts away, with that room's brush."""
    solids = suspects[suspects.solid]
    solids = solids[among(solids.key, graph.brushes.key)]
    if not len(solids) or not len(graph.rooms):
        return []
    air = level[~level.solid & among(level.key, graph.brushes.key)]
    solid, room = aabb_overlaps(grown(solids.box, 2 * TOUCH), air.box)
    astray = solids[~flags(solid, len(solids))]
    cut, cutting = _outranked(graph, solids[solid], air[room])
    pairs = np.column_stack([cut.key, cutting.key])
    return _warnings(graph, _ASTRAY, astray.key[:, None], astray.box) + _warnings(graph, _OUTRANKED, pairs, cut.box)


def is_outranked(warning: Diagnostic) -> bool:
    return len(warning.brushes) > 1


def _outranked(graph: Graph, solids: BrushBoxes, air: BrushBoxes) -> tuple[BrushBoxes, BrushBoxes]:
    """Of pairs that meet, one for each solid that is in bigger air of a higher order, and makes no wall anywhere."""
    middles = centers(solids.box)
    within = ((air.box[:, :3] < middles) & (middles < air.box[:, 3:])).all(axis=1)
    pairs = np.flatnonzero(within & (air.order > solids.order) & (air.volume > solids.volume))
    about = np.unique(aabb_overlaps(grown(solids.box[pairs], 2 * TOUCH), graph.rooms.box)[1])
    pairs = pairs[~among(solids.key[pairs], graph.rooms.walls[about].values.source)]
    pairs = pairs[best_of_groups(solids.key[pairs], air.order[pairs])]
    return solids[pairs], air[pairs]


def _warnings(graph: Graph, message: str, keys: Array, boxes: Array) -> list[Diagnostic]:
    names = graph.brushes.name[find(graph.brushes.key, keys)]
    rows = zip(names.tolist(), centers(boxes).round(6).tolist(), keys.tolist(), strict=True)
    return [
        Diagnostic("warning", NO_WALL, message.format(*own), tuple(own), tuple(at), tuple(key)) for own, at, key in rows
    ]
