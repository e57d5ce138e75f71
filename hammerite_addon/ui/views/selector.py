"""The overlay's selector in the viewport's header, and its options."""

import bpy
from bpy.types import Context, Header, Panel

from ...scene.record.entries import has_graph
from ...scene.storage.builds import looks_out_of_date
from ...scene.view_settings import VIEW_ITEMS, slice_of
from .shown import is_cut_away


class HAMMERITE_PT_overlay_options(Panel):
    bl_label = "Hammerite Overlay"
    bl_description = "Opacity, slice depths and what the overlay shows"
    bl_space_type = "VIEW_3D"
    bl_region_type = "HEADER"
    bl_ui_units_x = 12

    def draw(self, context: Context) -> None:
        layout, settings = self.layout, context.scene.hammerite.view
        body = layout.column()
        body.active = settings.overlay != "NONE"
        body.prop(settings, "opacity")
        switches = body.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        for name in ("show_floorplan", "show_tint", "show_names", "show_problems", "show_legend"):
            switches.prop(settings, name)
        depths = body.column(align=True)
        depths.active = settings.show_floorplan
        depths.label(text="Slice Depth")
        for (view, label, *_), axis in zip(VIEW_ITEMS, "ZYX", strict=True):
            row = depths.row(align=True)
            row.prop(slice_of(context.scene, view), "depth", text=f"{label} ({axis})")
            row.prop(slice_of(context.scene, view), "automatic", text="", icon="PIVOT_MEDIAN")
        row = body.row(align=True)
        row.operator("hammerite.step_storey", text="Floor Down", icon="TRIA_DOWN")
        row.operator("hammerite.step_storey", text="Floor Up", icon="TRIA_UP").up = True
        body.operator("hammerite.export_floorplan", text="Export Floorplan...", icon="EXPORT")


def draw_selector(header: Header, context: Context) -> None:
    if not has_graph(context.scene):
        return
    row = header.layout.row(align=True)
    if looks_out_of_date(context.scene):
        button = row.row(align=True)
        button.alert = True
        button.operator("hammerite.rebuild_audio_graph", text="", icon="FILE_REFRESH")
    row.prop(context.scene.hammerite.view, "overlay", text="", icon="HOME")
    row.operator("hammerite.cutaway", text="", icon="MOD_SOLIDIFY", depress=is_cut_away(context.space_data.region_3d))
    if getattr(context.region, "type", None) == "HEADER":  # menu search draws this too, and complains of number fields
        row.popover(HAMMERITE_PT_overlay_options.__name__, text="")


CLASSES = (HAMMERITE_PT_overlay_options,)
MENUS = ((bpy.types.VIEW3D_MT_editor_menus, draw_selector),)
