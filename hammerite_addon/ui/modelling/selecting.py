"""Clicking a wall selects its brush."""

from contextlib import ExitStack
from typing import TYPE_CHECKING

import bpy
from bpy.props import BoolProperty
from bpy.types import Context, Event, Object, Operator

from ...scene.modelling.selecting import is_behind, select_only
from ...scene.units import metres_per_unit
from ...scene.watch import has_graph

if TYPE_CHECKING:
    from ...core.modelling.picking import WallHit

_CLICKS = {"LEFT": ("LEFTMOUSE", "CLICK"), "RIGHT": ("RIGHTMOUSE", "PRESS")}
"""What selects, by the keymap's preference."""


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
        from ...scene.reader import object_of
        from .pointer import wall_under

        button = getattr(context.window_manager.keyconfigs.active.preferences, "select_mouse", "LEFT")
        hit = wall_under(context, (event.mouse_x, event.mouse_y)) if event.type == _CLICKS[button][0] else None
        brush = object_of(context.scene, hit.source) if hit else None
        if hit is None or brush is None or brush.hide_select or not brush.visible_get(viewport=context.space_data):
            return {"PASS_THROUGH"}
        selected, active = context.selected_objects, context.active_object
        chosen = _picked_before(context, event, hit) or brush
        if not self.toggle:
            select_only(context, [chosen])
        elif chosen == active and chosen in selected:
            select_only(context, [each for each in selected if each != chosen])
            context.view_layer.objects.active = chosen
        else:
            select_only(context, [*selected, chosen])
        # A press may go on to be a drag that moves the selection.
        return {"FINISHED", "PASS_THROUGH"} if event.value == "PRESS" else {"FINISHED"}


def _picked_before(context: Context, event: Event, hit: "WallHit") -> Object | None:
    """What Blender's own click selects, unless the wall hides it: the shell cannot be selected, so it stops nothing."""
    bpy.ops.view3d.select(location=(event.mouse_region_x, event.mouse_region_y), deselect_all=True)
    picked, shading = next(iter(context.selected_objects), None), context.space_data.shading
    if picked is None or shading.type == "WIREFRAME" or shading.show_xray:
        return picked
    return None if is_behind(picked, hit.point / metres_per_unit(context.scene), hit.normal) else picked


def register(undo: ExitStack) -> None:
    if (config := bpy.context.window_manager.keyconfigs.addon) is None:
        return
    items = config.keymaps.new(name="Object Mode").keymap_items
    for button, value in _CLICKS.values():
        for shift in (False, True):
            item = items.new(HAMMERITE_OT_select_wall.bl_idname, button, value, shift=shift)
            item.properties.toggle = shift
            undo.callback(items.remove, item)


CLASSES = (HAMMERITE_OT_select_wall,)
