"""Asking for an opening's name, or saying why it can have none."""

import bpy
from bpy.props import IntProperty, StringProperty
from bpy.types import Context, Event, Operator, Panel, PropertyGroup, UIPopover

from ...core.problems.errors import HammeriteError
from ...scene.names import name_portal
from ..views.shown import shown_graph
from ..views.sidebar import paragraph
from ..views.viewport import redraw_viewports
from .pointing import target_of

_WIDTH = 14
"""In the interface's units of 20 pixels."""


def _get_name(naming: "Naming") -> str:
    graph = shown_graph(bpy.context)
    target = graph and target_of(graph, naming.portal)
    return target.name if target else ""


def _set_name(naming: "Naming", name: str) -> None:
    try:
        name_portal(bpy.context, naming.portal, name)
    except HammeriteError as error:
        _tell(bpy.context, "Not Named", str(error))
    else:
        # Blender pushes no step for a property of the window manager.
        bpy.ops.ed.undo_push(message="Name Opening")
        redraw_viewports()


class Naming(PropertyGroup):
    """A field, as for renaming an object, takes a name with one press of Enter. An operator's dialog needs two."""

    portal: IntProperty()
    title: StringProperty()
    text: StringProperty(
        name="Name", description="Unique in the level. Empty takes the name away", get=_get_name, set=_set_name
    )


class HAMMERITE_PT_opening_name(Panel):
    bl_label = "Name Opening"
    bl_space_type = "VIEW_3D"
    bl_region_type = "HEADER"
    bl_ui_units_x = _WIDTH

    def draw(self, context: Context) -> None:
        naming = context.window_manager.hammerite_naming
        self.layout.label(text=naming.title, translate=False)
        row = self.layout.row()
        row.activate_init = True
        row.prop(naming, "text", text="", icon="BOOKMARKS", placeholder="Name")


class HAMMERITE_OT_rename_opening(Operator):
    """Give this opening a name, change it, or take it away"""

    bl_idname = "hammerite.rename_opening"
    bl_label = "Name Opening"
    bl_options = {"INTERNAL"}

    portal: IntProperty(name="Portal", description="The id of the portal", options={"HIDDEN"})

    def invoke(self, context: Context, event: Event) -> set[str]:
        graph = shown_graph(context)
        if not (target := graph and target_of(graph, self.portal)):
            return {"CANCELLED"}
        if target.opening is not None:
            naming = context.window_manager.hammerite_naming
            naming.portal, naming.title = target.portal, " ↔ ".join(target.rooms)
            bpy.ops.wm.call_panel(name=HAMMERITE_PT_opening_name.__name__, keep_open=False)
        else:
            first, second = target.rooms
            reason = f'"{first}" and "{second}" are one space. Only rooms that meet face to face have an opening.'
            _tell(context, "An Overlap Cannot Be Named", reason, overlap=target.portal)
        return {"FINISHED"}


def _tell(context: Context, title: str, text: str, overlap: int = 0) -> None:
    def draw(popover: UIPopover, _: Context) -> None:
        layout = popover.layout
        layout.label(text=title, icon="ERROR")
        paragraph(layout, context, text, pixels=20 * _WIDTH)
        if overlap:
            # The middle of this row opens under the pointer, where a second click must not reshape a room.
            row = layout.split(factor=0.56)
            row.row().template_popup_confirm("", cancel_text="Keep Overlap")
            row.operator("hammerite.trim_overlap", icon="SELECT_SUBTRACT").portal = overlap

    context.window_manager.popover(draw, ui_units_x=_WIDTH)


CLASSES = (Naming, HAMMERITE_PT_opening_name, HAMMERITE_OT_rename_opening)
PROPERTIES = ((bpy.types.WindowManager, "hammerite_naming", Naming),)
