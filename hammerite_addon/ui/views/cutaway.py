"""Hiding what is above the slice in a viewport, and stepping the slice from floor to floor.

The cutaway is Blender's own clipping region, so props and wires go too, and Blender's tools pass over what it hides.
"""

from contextlib import ExitStack
from math import sqrt
from typing import Any

import bpy
from bpy.props import BoolProperty
from bpy.types import Context, Operator, SpaceView3D
from bpy_extras.view3d_utils import location_3d_to_region_2d

from ...core.plan.storeys import storey_at
from ...scene.record.entries import has_graph
from ...scene.units import metres_per_unit
from ...scene.view_settings import cut_of, slice_of
from .shown import can_cut_away, is_cut_away, plan_view, shown_graph, storeys_of
from .viewport import redraw_viewports

_FAR = 1e6
_PIXELS_OUT = 2_000_000
_FROM_THE_FRONT = {"view_perspective": "ORTHO", "view_rotation": (sqrt(0.5), sqrt(0.5), 0, 0), "view_distance": 2}


def cut_away(context: Context, enable: bool = True) -> None:
    """In the context's view, at the top slice. It follows that from then on."""
    view = context.region_data
    if not enable:
        if is_cut_away(view):
            view.use_clip_planes = False
        return
    height = _height(context)
    # Only Blender's operator makes the box that clipping needs. Seen from the front, its border's top is a level plane.
    before = {name: getattr(view, name) for name in _FROM_THE_FRONT} | {"view_rotation": view.view_rotation.copy()}
    try:
        _set_view(view, _FROM_THE_FRONT)
        top = round(location_3d_to_region_2d(context.region, view, (0, 0, height)).y)
        bpy.ops.view3d.clip_border(xmin=-_PIXELS_OUT, xmax=_PIXELS_OUT, ymin=top - _PIXELS_OUT, ymax=top)
    finally:
        _set_view(view, before)
    view.clip_planes = [(0, 0, -1, height), *[(0, 0, 1, _FAR)] * 5]
    context.area.tag_redraw()


def _set_view(view: Any, settings: dict[str, Any]) -> None:
    for name, value in settings.items():
        setattr(view, name, value)
    view.update()


def _height(context: Context) -> float:
    return cut_of(context.scene, "TOP").level / metres_per_unit(context.scene)


def _lags(context: Context) -> bool:
    view = context.region_data
    return is_cut_away(view) and abs(view.clip_planes[0][3] - _height(context)) > 1e-6 * (1 + abs(_height(context)))


def _on_draw() -> None:
    """The slice also moves by undo and with the level, which nothing else reports. Operators cannot run in a draw."""
    if _lags(bpy.context) and not bpy.app.timers.is_registered(_catch_up):
        bpy.app.timers.register(_catch_up)


def _catch_up() -> None:
    for window in bpy.context.window_manager.windows:
        for area in (each for each in window.screen.areas if each.type == "VIEW_3D"):
            for region in (each for each in area.regions if each.type == "WINDOW"):
                with bpy.context.temp_override(window=window, area=area, region=region):
                    if _lags(bpy.context):
                        cut_away(bpy.context)


def step_storey(context: Context, steps: int) -> bool:
    """Move the top slice that many floors up, or with 0 to its own floor's height. Return False if there is none."""
    found = storeys_of(shown_graph(context))
    number = storey_at(found, cut_of(context.scene, "TOP").depth) + steps
    if not 0 <= number < len(found):
        return False
    slice_of(context.scene, "TOP").depth = found[number].depth / metres_per_unit(context.scene)
    return True


def _is_at_the_top(context: Context) -> bool:
    return cut_of(context.scene, "TOP").level >= storeys_of(shown_graph(context))[-1].floor


class _InView:
    """It defines ``act``, which runs in the region that shows the level, even from a button in the header."""

    @classmethod
    def poll(cls, context: Context) -> bool:
        return isinstance(context.space_data, SpaceView3D) and has_graph(context.scene)

    def execute(self: Any, context: Context) -> set[str]:
        view = context.region_data or context.space_data.region_3d
        region = next(each for each in context.area.regions if each.type == "WINDOW" and each.data == view)
        with context.temp_override(region=region):
            self.act(bpy.context)
            if is_cut_away(view) and not can_cut_away(context):
                self.report({"WARNING"}, "The cutaway shows in Solid and Wireframe shading")
        redraw_viewports()
        return {"FINISHED"}


class HAMMERITE_OT_cutaway(_InView, Operator):
    """Hide what is above the floorplan's slice, to see and work on one storey. For Solid and Wireframe shading"""

    bl_idname = "hammerite.cutaway"
    bl_label = "Cutaway"

    def act(self, context: Context) -> None:
        enable = not is_cut_away(context.region_data)
        if enable and slice_of(context.scene, "TOP").automatic:
            step_storey(context, 0)
        cut_away(context, enable)


class HAMMERITE_OT_step_storey(_InView, Operator):
    bl_idname = "hammerite.step_storey"
    bl_label = "Step to Storey"
    bl_options = {"UNDO"}

    up: BoolProperty(name="Up", description="Go up a floor, not down", options={"SKIP_SAVE"})

    @classmethod
    def description(cls, _: Context, properties: Any) -> str:
        return f"Slice the floor {'above' if properties.up else 'below'}, and cut away what is over it"

    def act(self, context: Context) -> None:
        # Where no slice shows yet, the first press shows the storey that it is at.
        in_plan = plan_view(context) is not None
        if in_plan or is_cut_away(context.region_data):
            shown = step_storey(context, 1 if self.up else -1) or not self.up
        else:
            # Going up has lifted the cutaway off the top, and one more press must not bring it back.
            shown = not (self.up and _is_at_the_top(context)) and step_storey(context, 0)
        if not in_plan:
            cut_away(context, shown)


def register(undo: ExitStack) -> None:
    handler = SpaceView3D.draw_handler_add(_on_draw, (), "WINDOW", "POST_PIXEL")
    undo.callback(SpaceView3D.draw_handler_remove, handler, "WINDOW")
    undo.callback(lambda: bpy.app.timers.is_registered(_catch_up) and bpy.app.timers.unregister(_catch_up))
    if config := bpy.context.window_manager.keyconfigs.addon:
        items = config.keymaps.new(name="3D View", space_type="VIEW_3D").keymap_items
        for key in ("PAGE_UP", "PAGE_DOWN"):
            item = items.new(HAMMERITE_OT_step_storey.bl_idname, key, "PRESS")
            item.properties.up = key == "PAGE_UP"
            undo.callback(items.remove, item)


CLASSES = (HAMMERITE_OT_cutaway, HAMMERITE_OT_step_storey)
