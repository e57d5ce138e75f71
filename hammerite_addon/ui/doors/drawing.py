"""The shut part of each door, over the overlay: a bar on a floorplan, and in 3D a panel if it has no leaf to show."""

from contextlib import ExitStack

import bpy
import numpy as np
from bpy.types import Context

from ...core.level.graph import Graph
from ...core.plan.doors import door_lines, shut_parts
from ...core.plan.palette import DOOR
from ...core.plan.slicing import Cut, polygons_under
from ...scene.doors.leaves import leaves_by_door
from ..views.batches import Batch, draw_all, faces, in_level, lines
from ..views.memo import remembered
from ..views.shown import shown_cut, shown_cutaway, shown_graph
from ..views.viewport import add_drawing


def _draw(context: Context) -> None:
    view, graph = context.scene.hammerite.view, shown_graph(context)
    if graph and graph.entities.doors and view.overlay != "NONE" and ((cut := shown_cut(context)) or view.show_tint):
        with in_level(context, hidden_by_walls=cut is None):
            if cut:
                draw_all(_bars(graph, cut))
            else:
                draw_all(_panels(graph, _furnished(graph, len(bpy.data.objects)), shown_cutaway(context)))


@remembered(4)
def _bars(graph: Graph, cut: Cut) -> list[Batch]:
    return [lines(door_lines(graph, cut), DOOR.colour, DOOR.width)]


@remembered()
def _furnished(_graph: Graph, _objects: int) -> frozenset[str]:
    """The names of the doors that have leaves. The arguments only say when to look again."""
    return frozenset(door.name for door in leaves_by_door(bpy.data.objects))


@remembered(2)
def _panels(graph: Graph, furnished: frozenset[str], cutaway: Cut | None) -> list[Batch]:
    bare = np.array([door.name not in furnished for door in graph.entities.doors])
    if not bare.any():
        return []
    parts = shut_parts(graph, bare)
    return [faces(polygons_under(parts, cutaway)[0] if cutaway else parts, (*DOOR.colour[:3], 0.85))]


def register(undo: ExitStack) -> None:
    add_drawing(undo, _draw)
