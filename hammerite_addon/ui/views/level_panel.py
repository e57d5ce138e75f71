"""The first panel: rebuilding, and what the level holds."""

from __future__ import annotations

from bpy.types import Context, Panel

from ...core.level.graph import Graph
from ...scene.storage.builds import looks_out_of_date
from .memo import remembered
from .shown import shown_graph
from .sidebar import Order, Sidebar, counted, paragraph


class HAMMERITE_PT_level(Sidebar, Panel):
    bl_label = "Level"
    bl_order = Order.LEVEL

    def draw(self, context: Context) -> None:
        layout, graph = self.layout, shown_graph(context)
        row = layout.split(factor=0.72)
        row.operator("hammerite.rebuild_audio_graph", icon="FILE_REFRESH")
        row.prop(context.scene.hammerite, "live", text="Live")
        if graph is None:
            hint = "The world starts solid. Hollow out a room with Draw, or select a level's walls and Find Rooms."
            paragraph(layout, context, hint, "INFO")
            return
        counts = layout.grid_flow(row_major=True, columns=3, even_columns=False, align=True)
        counts.scale_y = 0.85
        for text in _counts(graph):
            counts.label(text=text)
        if looks_out_of_date(context.scene):
            paragraph(layout, context, "Out of date: the brushes have changed since the last rebuild.", "ERROR", True)


@remembered()
def _counts(graph: Graph) -> list[str]:
    """To a designer a doorway is no room, though it is one in the graph."""
    apertures, passages = int(graph.portals.aperture.sum()), int(graph.room_brushes.passage.sum())
    return [
        counted(len(graph.rooms) - passages, "room"),
        counted(passages, "passage"),
        counted(apertures, "aperture"),
        counted(len(graph.portals) - apertures, "overlap"),
        counted(int(graph.rooms.cells.counts.sum()), "cell"),
        counted(len(graph.diagnostics), "problem"),
    ]


CLASSES = (HAMMERITE_PT_level,)
