"""One frame of the overlay. All that it draws is kept from frame to frame."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise

import gpu
from bpy.types import Context
from gpu.types import GPUBatch

from ...core.level.graph import Graph
from ...core.plan.circles import circles
from ...core.plan.palette import WARNING
from ...core.plan.slicing import Cut
from ...scene.view_settings import cut_of
from .batches import Batch, draw_all, in_level, lines
from .cage import draw_cages
from .grid import grid_step
from .highlights import opening_names, portal_outline, room_outline, sky_chains
from .labels import Labels, draw_labels
from .legend import draw_legend
from .memo import remembered
from .pictures import Picture, Pictures
from .shaders import circle_batch, draw_circles, draw_faded
from .shown import active_rooms, is_texturing, movable_cut, shown_cut, shown_cutaway, shows_opening_names
from .sight import sight_of

Painter = Callable[[Context, Graph, Cut], None]

_TINT = 0.65
"""Walls keep some of their own look."""
_WHILE_EDITING = 0.35
"""What is being edited or moved lies under the overlay, and matters more."""


def draw_level(context: Context, graph: Graph, paint: Painter | None) -> None:
    settings, cut = context.scene.hammerite.view, shown_cut(context)
    opacity = settings.opacity * (_WHILE_EDITING if _is_editing(context) else 1)
    if cut:
        grid = grid_step(context) * context.space_data.overlay.show_ortho_grid, cut.axis
        with in_level(context, hidden_by_walls=True), _as_the_shell_shows(context):
            # The shell goes dark, so that its colours are not taken for the overlay's, and wires and props stand out.
            draw_faded(_picture(context, graph, None).fills, 1 - (1 - opacity) ** 2, True, grid)
        with in_level(context):
            picture = _picture(context, graph, cut)
            draw_faded(picture.fills, opacity, grid=grid)
            if paint:
                paint(context, graph, cut)
            draw_all(picture.strokes)
    elif settings.overlay != "NONE" and settings.show_tint:
        with in_level(context, hidden_by_walls=True):
            picture = _picture(context, graph, None)
            if paint:
                paint(context, graph, cut_of(context.scene, "TOP"))
            elif not is_texturing(context):
                with _as_the_shell_shows(context):
                    draw_faded(picture.fills, opacity * _TINT)
            draw_all(picture.strokes)
    with in_level(context):
        _draw_marks(context, graph, cut)
        if cut and context.mode == "EDIT_MESH":
            draw_cages(context, cut)


@contextmanager
def _as_the_shell_shows(context: Context) -> Iterator[None]:
    """Walls face out of their rooms. Their outsides are coloured only where the view shows the shell's."""
    shading = context.space_data.shading
    from_outside = shading.type == "SOLID" and not shading.show_backface_culling and not shading.show_xray
    gpu.state.face_culling_set("NONE" if from_outside else "FRONT")
    yield
    gpu.state.face_culling_set("NONE")


def _is_editing(context: Context) -> bool:
    moving = any(operator.bl_idname.startswith("TRANSFORM_OT") for operator in context.window.modal_operators)
    return moving or context.mode == "EDIT_MESH"


def _draw_marks(context: Context, graph: Graph, cut: Cut | None) -> None:
    settings, rooms = context.scene.hammerite.view, _selected_rooms(context, graph)
    red, green, blue = context.preferences.themes[0].view_3d.object_active
    active = red, green, blue, 1.0
    if cut and rooms and context.mode != "EDIT_MESH":
        room_outline(graph, rooms, cut, active).draw()
    if settings.show_sky_chain and rooms:
        draw_all(sky_chains(graph, rooms)[0])
    if portal := context.window_manager.hammerite_lists.portals.chosen:
        draw_all(portal_outline(graph, portal, active))
    if settings.overlay != "NONE" and settings.show_problems and graph.diagnostics:
        _ways_out(graph).draw()
        draw_circles(sight_of(context), _circles(graph, cut, shown_cutaway(context)))


def draw_texts(context: Context, graph: Graph, guests: list[Labels]) -> None:
    settings, cut = context.scene.hammerite.view, shown_cut(context)
    groups = []
    if settings.show_sky_chain and (rooms := _selected_rooms(context, graph)):
        groups.append(sky_chains(graph, rooms)[1])
    if cut and settings.show_names:
        groups.append(_picture(context, graph, cut).names)
    if shows_opening_names(context):
        groups.append(opening_names(graph, cut, shown_cutaway(context)))
    draw_labels(context, *groups, *guests)
    draw_legend(context, graph, movable_cut(context))


def _selected_rooms(context: Context, graph: Graph) -> tuple[int, ...]:
    obj = context.active_object
    return active_rooms(context, graph) if obj and obj.select_get() else ()


def _picture(context: Context, graph: Graph, cut: Cut | None) -> Picture:
    """A floorplan at the cut, or without one, the walls."""
    cutaway = shown_cutaway(context)
    pictures = _kept_pictures(context.scene.session_uid, cut.view if cut else None, bool(cutaway and not cut))
    return pictures.picture(graph, context.scene.hammerite.view.overlay, cut or cutaway, sight_of(context))


@remembered(8)
def _kept_pictures(_scene: int, plan: str | None, _cut_away: bool) -> Pictures:
    return Pictures(flat=plan is not None)


@remembered(4)
def _ways_out(graph: Graph) -> Batch:
    return lines([ends for problem in graph.diagnostics for ends in pairwise(problem.path)], (*WARNING, 1), 4)


@remembered(4)
def _circles(graph: Graph, cut: Cut | None, cutaway: Cut | None) -> GPUBatch:
    points, colours = circles(graph, cut)
    if cutaway and not cut:
        colours[cutaway.heights(points) > 0, 3] = 0
    return circle_batch(points, colours)
