"""Has each viewport draw what the listener hears, and the Weather overlay."""

from __future__ import annotations

from contextlib import ExitStack

import bpy
from bpy.types import Context

from ...core.level.graph import Graph
from ...core.plan.slicing import Cut
from ...scene.sound.listener import listener_of
from ..views.labels import Labels
from ..views.memo import remembered
from ..views.overlay import labellers, painters
from ..views.shown import shown_graph
from ..views.viewport import add_drawing
from .drawing import draw_ways, level_labels
from .readout import Readout, current_readout
from .weather import paint


def _shown_readout(context: Context) -> Readout | None:
    """The view counts as the listener only while the Hammerite tab is open, so that it costs nothing otherwise."""
    graph = shown_graph(context)
    if graph is None:
        return None
    if listener_of(context.scene) is None:
        sidebar = next(region for region in context.area.regions if region.type == "UI")
        if not context.space_data.show_region_ui or sidebar.active_panel_category != "Hammerite":
            return None
        _follow_view(context)
    wanted = context.scene.hammerite.hearing.show and (graph.entities.weather or graph.entities.sounds)
    return current_readout(context) if wanted else None


def _follow_view(context: Context) -> None:
    """Blender does not redraw the sidebar when only the view moves."""
    latest, view = _latest_views(), context.space_data.region_3d.view_matrix.copy()
    if latest.get(context.area.as_pointer()) != view:
        latest[context.area.as_pointer()] = view
        if not bpy.app.timers.is_registered(_redraw_sidebars):
            bpy.app.timers.register(_redraw_sidebars, first_interval=0.1)


def _redraw_sidebars() -> None:
    areas = [area for window in bpy.context.window_manager.windows for area in window.screen.areas]
    for region in (region for area in areas if area.type == "VIEW_3D" for region in area.regions):
        if region.type == "UI":
            region.tag_redraw()


def _cancel_redraw() -> None:
    if bpy.app.timers.is_registered(_redraw_sidebars):
        bpy.app.timers.unregister(_redraw_sidebars)


@remembered()
def _latest_views() -> dict[int, object]:
    return {}


def _draw_in_world(context: Context) -> None:
    if readout := _shown_readout(context):
        draw_ways(context, readout)


def _levels(context: Context) -> Labels | None:
    if readout := _shown_readout(context):
        return level_labels(readout)
    return None


def _paint_weather(context: Context, graph: Graph, cut: Cut) -> None:
    paint(context, graph, cut)


def register(undo: ExitStack) -> None:
    undo.callback(_cancel_redraw)
    add_drawing(undo, _draw_in_world)
    labellers.add(undo, _levels)
    painters.add(undo, ("WEATHER", _paint_weather))
