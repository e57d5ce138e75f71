"""Clicking a wall selects its brush, and clicking a doorway or window selects that."""

from contextlib import ExitStack
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import bpy
from bpy.props import BoolProperty
from bpy.types import Context, Event, Object, Operator

from ...core.modelling.picking import WallHit
from ...scene.kinds import BRUSH_KINDS, kind_of
from ...scene.modelling.selecting import is_behind, select_only
from ...scene.record.entries import has_graph
from ...scene.session import session
from ...scene.sync.identity import objects_with
from ...scene.sync.reader import object_of
from ...scene.units import metres_per_unit
from ..views.shown import shown_cut
from .pointer import (
    graph_to_point_at,
    is_in_box,
    mouse_ray,
    passage_under,
    point_on_slice,
    wall_or_line_under,
    wall_under,
)
from .strokes import Pixel

_KEYMAPS = ("Object Mode", "3D View Tool: Tweak", "3D View Tool: Tweak (fallback)")


class _Selection(NamedTuple):
    """Objects are known by their ``session_uid``."""

    pointer: tuple[int, int]
    selected: list[int]
    active: int


@dataclass
class _Press:
    """The Tweak tool and the right button select as soon as they are pressed. A click starts again from before that."""

    before: _Selection | None = None


class HAMMERITE_OT_select_wall(Operator):
    """Select the object under the mouse or, if there is only a wall, the brush that made it"""

    bl_idname = "hammerite.select_wall"
    bl_label = "Select"
    bl_options = {"UNDO", "INTERNAL"}

    toggle: BoolProperty(name="Toggle", description="Add to the selection, or take from it", options={"SKIP_SAVE"})

    @classmethod
    def poll(cls, context: Context) -> bool:
        return context.mode == "OBJECT" and context.region_data is not None and has_graph(context.scene)

    def invoke(self, context: Context, event: Event) -> set[str]:
        button = getattr(context.window_manager.keyconfigs.active.preferences, "select_mouse", "LEFT")
        if event.type != f"{button}MOUSE":
            return {"PASS_THROUGH"}
        if event.value == "PRESS":
            _remember(context, (event.mouse_x, event.mouse_y))
            return {"PASS_THROUGH"}
        press = session.of_file(_Press)
        before, press.before = press.before, None

        mouse = event.mouse_x, event.mouse_y
        hit = wall_under(context, mouse)
        brush = _selectable(context, _brush_under(context, mouse, hit))
        passage = _selectable(context, passage_under(context, mouse))
        if brush is None and passage is None:
            return {"PASS_THROUGH"}
        if before:
            _restore(context, before)
        selected, active = context.selected_objects, context.active_object
        picked = _picked_before(context, event, hit)
        if passage and picked and kind_of(picked) in BRUSH_KINDS:
            picked = None  # the wires of the rooms on both sides run past every opening
        chosen = picked or passage or brush
        if not self.toggle:
            select_only(context, [chosen])
        elif chosen == active and chosen in selected:
            select_only(context, [each for each in selected if each != chosen])
            context.view_layer.objects.active = chosen
        else:
            select_only(context, [*selected, chosen])
        return {"FINISHED"}


def _brush_under(context: Context, mouse: Pixel, hit: WallHit | None) -> int | None:
    """On a floorplan, a room's fill stands for its air brush, whatever its floor is made of."""
    if (cut := shown_cut(context)) is not None:
        if hit and is_in_box(graph_to_point_at(context), hit, point_on_slice(context, mouse, cut)):
            return hit.brush
        hit = wall_or_line_under(context, mouse)
    return hit.source if hit else None


def _remember(context: Context, pointer: tuple[int, int]) -> None:
    """One press may come through several keymaps, and only the first sees the selection as it was."""
    press = session.of_file(_Press)
    if not press.before or press.before.pointer != pointer:
        selected = [obj.session_uid for obj in context.selected_objects]
        press.before = _Selection(pointer, selected, getattr(context.active_object, "session_uid", 0))


def _restore(context: Context, selection: _Selection) -> None:
    select_only(context, list(objects_with(selection.selected).values()))
    context.view_layer.objects.active = (
        objects_with([selection.active]).get(selection.active) if selection.active else None
    )


def _selectable(context: Context, key: int | None) -> Object | None:
    brush = None if key is None else object_of(context.scene, key)
    return brush if brush and not brush.hide_select and brush.visible_get(viewport=context.space_data) else None


def _picked_before(context: Context, event: Event, hit: WallHit | None) -> Object | None:
    """What Blender's own click selects, unless the wall hides it: the shell cannot be selected, so it stops nothing."""
    bpy.ops.view3d.select(location=(event.mouse_region_x, event.mouse_region_y), deselect_all=True)
    picked, shading = next(iter(context.selected_objects), None), context.space_data.shading
    mouse = event.mouse_x, event.mouse_y
    if picked and (cut := shown_cut(context)) and picked.type == "MESH":
        # Blender picks the wire that is nearest, such as a roof's, though the floorplan is of what lies under that.
        towards, on_slice = -mouse_ray(context, mouse).direction, point_on_slice(context, mouse, cut)
        if is_behind(picked, on_slice / metres_per_unit(context.scene), towards):
            return None
    if picked is None or hit is None or shading.type == "WIREFRAME" or shading.show_xray:
        return picked
    return None if is_behind(picked, hit.point / metres_per_unit(context.scene), hit.normal) else picked


def register(undo: ExitStack) -> None:
    if (config := bpy.context.window_manager.keyconfigs.addon) is None:
        return
    for name in _KEYMAPS:
        items = config.keymaps.new(name=name, space_type="VIEW_3D" if "Tool" in name else "EMPTY").keymap_items
        for button, value, shift in product(("LEFTMOUSE", "RIGHTMOUSE"), ("PRESS", "CLICK"), (False, True)):
            item = items.new(HAMMERITE_OT_select_wall.bl_idname, button, value, shift=shift)
            item.properties.toggle = shift
            undo.callback(items.remove, item)


CLASSES = (HAMMERITE_OT_select_wall,)
