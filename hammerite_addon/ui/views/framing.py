"""Taking the user to a room, a portal or a problem."""

from collections.abc import Iterable

import numpy as np
from bpy.types import Context, Object

from ...core.arrays.indexing import Array
from ...core.level.graph import Graph
from ...core.plan.storeys import storey_at
from ...core.problems.diagnostics import Diagnostic
from ...scene.sync.reader import object_of
from ...scene.units import metres_per_unit
from ...scene.view_settings import cut_of, slice_of
from .shown import is_cut_away, plan_view, shown_graph, storeys_of

_LEAST_RADIUS = 2.0
_MARGIN = 1.15
_HALF_SENSOR = 36
"""In millimetres: what a viewport's focal length is measured against."""


def show_room(context: Context, graph: Graph, room: int) -> None:
    """Frame the room in this row, and select its brush."""
    _select(context, [object_of(context.scene, int(graph.rooms.brush[room]))])
    frame(context, graph.rooms.box[room].reshape(2, 3), graph.rooms.center[room])


def show_portal(context: Context, graph: Graph, portal: int) -> None:
    center = graph.portals.center[portal]
    frame(context, np.vstack([center, graph.portals.links.row(portal).polygon.values]), center)


def show_problem(context: Context, problem: Diagnostic) -> None:
    """Frame it, and select the objects that it is about."""
    brushes = [object_of(context.scene, key) for key in problem.brushes]
    _select(context, brushes or [context.view_layer.objects.get(name) for name in problem.objects])
    position = np.array(problem.position)
    if np.isfinite(position).all():
        frame(context, position[None], position)


def frame(context: Context, points: Array, inside: Array) -> None:
    """Fit points in metres into the viewport. A slice that would miss them moves to the one inside."""
    area, scale = context.area, metres_per_unit(context.scene)
    if area is None or area.type != "VIEW_3D":
        return
    box = np.concatenate([points.min(axis=0), points.max(axis=0)])
    radius = max(float(np.linalg.norm(box[3:] - box[:3])) / 2, _LEAST_RADIUS) * _MARGIN
    for region in (each for each in area.regions if each.type == "WINDOW"):
        view, aspect = region.data, max(region.width, region.height) / max(min(region.width, region.height), 1)
        if view.view_perspective == "CAMERA":
            view.view_perspective = "PERSP"
        view.view_location = (box[:3] + box[3:]) / 2 / scale
        view.view_distance = radius * aspect * area.spaces.active.lens / _HALF_SENSOR / scale
        if (name := plan_view(context, view)) and not (cut := cut_of(context.scene, name)).meets(box[None])[0]:
            slice_of(context.scene, name).depth = inside[cut.axis] / scale
        elif is_cut_away(view) and not cut_of(context.scene, "TOP").meets(box[None])[0]:
            found = storeys_of(shown_graph(context))
            slice_of(context.scene, "TOP").depth = max(found[storey_at(found, inside[2])].depth, inside[2]) / scale
    area.tag_redraw()


def _select(context: Context, objects: Iterable[Object | None]) -> None:
    """Edit Mode belongs to the active object, so it is left alone."""
    shown = [obj for obj in objects if obj and obj.visible_get()]
    if shown and context.mode == "OBJECT":
        for obj in context.selected_objects:
            obj.select_set(False)
        for obj in shown:
            obj.select_set(True)
        context.view_layer.objects.active = shown[0]
