"""The Audio Portals tool."""

from contextlib import ExitStack
from dataclasses import dataclass

import bpy
from bpy.types import Context, Event, Operator, UILayout, WorkSpaceTool

from ...scene.session import session
from ..views.shown import PORTALS_TOOL, is_naming, shown_graph
from ..views.viewport import add_drawing, redraw_viewports
from .drawing import draw_highlight, draw_hint
from .pointing import portal_under


@dataclass
class _Hover:
    portal: int = 0
    region: int = 0
    """The address of the region that shows the hint, which is only ever compared."""
    pointer: tuple[int, int] = (0, 0)


def _portal_at(context: Context, event: Event) -> int:
    if not (graph := shown_graph(context)):
        return 0
    return portal_under(context, graph, event.mouse_region_x, event.mouse_region_y)


class _InViewport:
    bl_options = {"INTERNAL"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        return context.region_data is not None


class HAMMERITE_OT_hover_portal(_InViewport, Operator):
    """Highlight the portal under the mouse"""

    bl_idname = "hammerite.hover_portal"
    bl_label = "Highlight Portal"

    def invoke(self, context: Context, event: Event) -> set[str]:
        portal, hover = _portal_at(context, event), session.of_file(_Hover)
        if portal != hover.portal:
            hover.portal, hover.region = portal, context.region.as_pointer()
            hover.pointer = event.mouse_region_x, event.mouse_region_y
            redraw_viewports()
        return {"PASS_THROUGH"}


class HAMMERITE_OT_click_portal(_InViewport, Operator):
    """Name the opening under the mouse"""

    bl_idname = "hammerite.click_portal"
    bl_label = "Name Opening"

    def invoke(self, context: Context, event: Event) -> set[str]:
        if not (portal := _portal_at(context, event)):
            return {"PASS_THROUGH"}
        session.of_file(_Hover).region = 0  # the hint has done its job
        redraw_viewports()
        bpy.ops.hammerite.rename_opening("INVOKE_DEFAULT", portal=portal)
        return {"FINISHED"}


class AudioPortalsTool(WorkSpaceTool):
    bl_space_type = "VIEW_3D"
    bl_context_mode = "OBJECT"
    bl_idname = PORTALS_TOOL
    bl_label = "Audio Portals"
    bl_description = "Click a doorway or window to name it, so that doors and navigation can refer to it"
    bl_icon = "ops.mesh.inset"
    bl_keymap = (
        (HAMMERITE_OT_hover_portal.bl_idname, {"type": "MOUSEMOVE", "value": "ANY", "any": True}, None),
        (HAMMERITE_OT_click_portal.bl_idname, {"type": "LEFTMOUSE", "value": "CLICK"}, None),
    )

    @staticmethod
    def draw_settings(context: Context, layout: UILayout, _tool: WorkSpaceTool) -> None:
        if shown_graph(context):
            layout.label(text="Click an opening to name it")
        else:
            layout.label(text="There are no openings yet")
            layout.operator("hammerite.rebuild_audio_graph")


def draw_in_world(context: Context) -> None:
    hover = session.of_file(_Hover)
    if hover.portal and not is_naming(context):
        hover.portal = 0
    if hover.portal and (graph := shown_graph(context)):
        draw_highlight(context, graph, hover.portal)


def draw_in_pixels(context: Context) -> None:
    hover = session.of_file(_Hover)
    if hover.portal and hover.region == context.region.as_pointer() and (graph := shown_graph(context)):
        draw_hint(context, graph, hover.portal, hover.pointer)


def register(undo: ExitStack) -> None:
    add_drawing(undo, draw_in_world)
    add_drawing(undo, draw_in_pixels, "POST_PIXEL")


CLASSES = (HAMMERITE_OT_hover_portal, HAMMERITE_OT_click_portal)
TOOLS = ((AudioPortalsTool, {"separator": True}),)
