"""Giving new brushes their order, and listing the solids that make no wall."""

from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass, field, replace

import numpy as np
from bpy.types import Context, Object
from mathutils import Vector

from ...core.arrays.indexing import Array, among, flags
from ...core.arrays.table import join
from ...core.geometry.boxes import aabb_overlaps, grown
from ...core.geometry.tolerances import TOUCH
from ...core.level.brush import Brush
from ...core.level.graph import Graph
from ...core.modelling.idle_solids import idle_solids, is_outranked
from ...core.modelling.orders import BrushBoxes, box_round, order_for_air, order_for_solid
from ...core.problems.diagnostics import Diagnostic
from ..rebuild import annotators
from ..session import session
from ..sync.reader import read
from ..units import metres_per_unit


@dataclass
class _Survey:
    brushes: dict[int, Brush] = field(default_factory=dict)
    boxes: BrushBoxes = field(default_factory=lambda: BrushBoxes.of({}))
    dirty: list[Array] = field(default_factory=list)
    """The boxes of the brushes that have come, gone or changed since solids were last checked."""
    checked: object = None
    """The table of brushes of the graph that they were checked in."""
    idle: list[Diagnostic] = field(default_factory=list)


def _survey(context: Context) -> _Survey:
    survey, brushes = session.of_scene(context.scene, _Survey), read(context, thorough=False).brushes
    known = survey.brushes
    changed = {key: brush for key, brush in brushes.items() if known.get(key) is not brush}
    known.update(changed)
    gone = known.keys() - brushes.keys() if len(known) > len(brushes) else ()
    if changed or gone:
        stale, fresh = among(survey.boxes.key, np.array([*changed, *gone], np.int64)), BrushBoxes.of(changed)
        survey.dirty += [survey.boxes.box[stale], fresh.box]
        survey.boxes = join([survey.boxes[~stale], fresh])
        for key in gone:
            del known[key]
    return survey


def brush_boxes(context: Context) -> BrushBoxes:
    """Of the brushes as they are now, without a carve."""
    return _survey(context).boxes


def order_for(context: Context, kind: str, points: Array) -> int:
    """What a new brush with these vertices, in the world's metres, needs in order to make walls there."""
    survey, box = _survey(context), box_round(points)
    return order_for_solid(survey.boxes, box) if kind == "SOLID" else order_for_air(survey.boxes, survey.brushes, box)


def raise_to_fill(context: Context, objects: Iterable[Object]) -> None:
    """Give objects that are about to be solids the order of the rooms that they stand in, if that is higher."""
    boxes, scale = brush_boxes(context), metres_per_unit(context.scene)
    raised = boxes[~boxes.solid & (boxes.order > 0)]
    for obj in objects if len(raised) else ():
        corners = np.array([obj.matrix_world @ Vector(corner) for corner in obj.bound_box]) * scale
        if (order := order_for_solid(raised, box_round(corners))) > max(obj.hammerite.order, 0):
            obj.hammerite.order = order


def _with_idle_solids(context: Context, graph: Graph) -> Graph:
    survey = session.of_scene(context.scene, _Survey)
    if survey.checked is not graph.brushes:
        boxes = _survey(context).boxes
        dirty = grown(np.concatenate([np.empty((0, 6)), *survey.dirty]), 3 * TOUCH)
        # The first room, or a change to much of the level, bears on every solid.
        afresh = survey.checked is None or len(dirty) > len(boxes) // 4
        suspects = np.full(len(boxes), True) if afresh else flags(aabb_overlaps(dirty, boxes.box)[1], len(boxes))
        suspects |= among(boxes.key, np.array([each.brushes[0] for each in survey.idle], np.int64))
        survey.idle = sorted(idle_solids(graph, boxes, boxes[suspects]), key=lambda each: each.brushes)
        survey.checked, survey.dirty = graph.brushes if len(graph.rooms) else None, []
    if not survey.idle:
        return graph
    broken = {key for each in graph.diagnostics if each.severity == "error" for key in each.brushes}
    # A level that is made of walls has solids outside its air as a matter of course.
    listed = filter(is_outranked, survey.idle) if context.scene.hammerite.searches else survey.idle
    idle = tuple(each for each in listed if each.brushes[0] not in broken)
    return replace(graph, diagnostics=graph.diagnostics + idle) if idle else graph


def register(undo: ExitStack) -> None:
    annotators.add(undo, _with_idle_solids)
