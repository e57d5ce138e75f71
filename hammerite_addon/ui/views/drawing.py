"""One frame of the overlay. All that it draws is kept from frame to frame."""

import gpu
from bpy.types import Context
from gpu.types import GPUBatch

from ...core.graph import Graph
from ...core.plan.circles import circles
from ...core.plan.slicing import Cut
from ...scene.view_settings import cut_of
from .batches import draw_all, in_level
from .highlights import portal_outline, room_outline, sky_chains
from .layers import Layer
from .legend import draw_legend
from .memo import remembered
from .overlay import Painter
from .shaders import circle_batch, draw_circles, draw_faded
from .shown import active_rooms, plan_view

_TINT = 0.65
"""Walls keep some of their own look."""
_WHILE_EDITING = 0.35
"""What is being edited or moved lies under the overlay, and matters more."""


def draw_level(context: Context, graph: Graph, paint: Painter | None) -> None:
    settings, view = context.scene.hammerite.view, plan_view(context)
    cut = cut_of(context.scene, view) if view else None
    opacity = settings.opacity * (_WHILE_EDITING if _is_editing(context) else 1)
    if cut:
        with in_level(context, hidden_by_walls=True):
            # The shell goes dark, so that its colours are not taken for the overlay's, and wires and props stand out.
            _draw_walls(_layer(context, graph, None), 1 - (1 - opacity) ** 2, dark=True)
        with in_level(context):
            layer = _layer(context, graph, cut)
            draw_faded(layer.fills, opacity)
            if paint:
                paint(context, graph, cut)
            draw_all(layer.strokes)
    elif settings.overlay != "NONE" and settings.show_tint:
        with in_level(context, hidden_by_walls=True):
            layer = _layer(context, graph, None)
            if paint:
                paint(context, graph, cut_of(context.scene, "TOP"))
            else:
                _draw_walls(layer, opacity * _TINT)
            draw_all(layer.strokes)
    with in_level(context):
        _draw_marks(context, graph, cut)


def _draw_walls(layer: Layer, opacity: float, dark: bool = False) -> None:
    """Walls face out of their rooms, and show from inside only."""
    gpu.state.face_culling_set("FRONT")
    draw_faded(layer.fills, opacity, dark)
    gpu.state.face_culling_set("NONE")


def _is_editing(context: Context) -> bool:
    moving = any(operator.bl_idname.startswith("TRANSFORM_OT") for operator in context.window.modal_operators)
    return moving or context.mode == "EDIT_MESH"


def _draw_marks(context: Context, graph: Graph, cut: Cut | None) -> None:
    settings, rooms = context.scene.hammerite.view, _selected_rooms(context, graph)
    active = (*context.preferences.themes[0].view_3d.object_active, 1)
    if cut and rooms:
        room_outline(graph, rooms, cut, active).draw()
    if settings.show_sky_chain and rooms:
        draw_all(sky_chains(graph, rooms)[0])
    if portal := context.window_manager.hammerite_lists.portals.chosen:
        draw_all(portal_outline(graph, portal, active))
    if settings.overlay != "NONE" and settings.show_problems and graph.diagnostics:
        draw_circles(context, _circles(graph, cut))


def draw_texts(context: Context, graph: Graph) -> None:
    settings, view = context.scene.hammerite.view, plan_view(context)
    cut = cut_of(context.scene, view) if view else None
    if cut and settings.show_names:
        _layer(context, graph, cut).names.draw(context)
    if settings.show_sky_chain and (rooms := _selected_rooms(context, graph)):
        sky_chains(graph, rooms)[1].draw(context)
    draw_legend(context, cut)


def _selected_rooms(context: Context, graph: Graph) -> tuple[int, ...]:
    obj = context.active_object
    return active_rooms(context, graph) if obj and obj.select_get() else ()


def _layer(context: Context, graph: Graph, cut: Cut | None) -> Layer:
    layer = _kept_layer(context.scene.session_uid, cut.view if cut else None)
    layer.update(graph, context.scene.hammerite.view.overlay, cut)
    return layer


@remembered(8)
def _kept_layer(_scene: int, _view: str | None) -> Layer:
    return Layer()


@remembered(4)
def _circles(graph: Graph, cut: Cut | None) -> GPUBatch:
    return circle_batch(*circles(graph, cut))
