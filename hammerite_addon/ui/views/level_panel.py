"""The first panel: rebuilding the level, and playing it."""

from __future__ import annotations

from bpy.types import Context, Panel

from ...scene.storage.builds import looks_out_of_date
from .shown import shown_graph
from .sidebar import Order, Sidebar, paragraph


class HAMMERITE_PT_level(Sidebar, Panel):
    bl_label = "Level"
    bl_order = Order.LEVEL

    def draw_header_preset(self, _: Context) -> None:
        self.layout.operator("hammerite.play_in_godot", text="Play", icon="PLAY")

    def draw(self, context: Context) -> None:
        layout, graph = self.layout, shown_graph(context)
        row = layout.split(factor=0.72)
        row.operator("hammerite.rebuild_audio_graph", icon="FILE_REFRESH")
        row.prop(context.scene.hammerite, "live", text="Live")
        if graph is None:
            hint = "The world starts solid. Hollow out a room with Draw, or select a level's walls and Find Rooms."
            paragraph(layout, context, hint, "INFO")
        elif looks_out_of_date(context.scene):
            paragraph(layout, context, "Out of date: the brushes have changed since the last rebuild.", "ERROR", True)


CLASSES = (HAMMERITE_PT_level,)
