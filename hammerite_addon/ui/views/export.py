"""File ▸ Export ▸ Hammerite Floorplan."""

from pathlib import Path

import bpy
from bpy.props import EnumProperty, StringProperty
from bpy.types import Context, Event, Menu, Operator
from bpy_extras.io_utils import ExportHelper

from ...core.steps import Steps
from ...scene.plan import floorplan_steps
from ...scene.view_settings import OVERLAY_ITEMS, VIEW_ITEMS, slice_of
from ..sliced import Sliced
from .shown import plan_view


class HAMMERITE_OT_export_floorplan(Sliced, Operator, ExportHelper):
    """Write a slice through the level's rooms as an SVG drawing"""

    bl_idname = "hammerite.export_floorplan"
    bl_label = "Export Floorplan"
    bl_options = {"UNDO"}

    filename_ext = ".svg"
    filter_glob: StringProperty(default="*.svg", options={"HIDDEN"})
    view: EnumProperty(name="View", description="Which way to slice the level", items=VIEW_ITEMS)
    overlay: EnumProperty(name="Overlay", description="What the colours of rooms stand for", items=OVERLAY_ITEMS)
    doing = "Drawing the floorplan"

    def invoke(self, context: Context, event: Event) -> set[str]:
        if context.scene.hammerite.view.overlay != "NONE":
            self.overlay = context.scene.hammerite.view.overlay
        if context.area and context.area.type == "VIEW_3D":
            self.view = plan_view(context, context.space_data.region_3d) or self.view
        return ExportHelper.invoke(self, context, event)

    def draw(self, context: Context) -> None:
        layout = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        layout.prop(self, "view")
        layout.prop(slice_of(context.scene, self.view), "depth")
        layout.prop(self, "overlay")

    def steps(self, context: Context) -> Steps[set[str]]:
        path = Path(bpy.path.abspath(self.filepath))
        yield from floorplan_steps(context, path, self.view, self.overlay)
        self.report({"INFO"}, f"Wrote {path.name}")
        return {"FINISHED"}


def _draw_entry(menu: Menu, _context: Context) -> None:
    menu.layout.operator(HAMMERITE_OT_export_floorplan.bl_idname, text="Hammerite Floorplan (.svg)")


CLASSES = (HAMMERITE_OT_export_floorplan,)
MENUS = ((bpy.types.TOPBAR_MT_file_export, _draw_entry),)
