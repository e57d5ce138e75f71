"""The operators that build the graph and name its openings."""

from __future__ import annotations

from bpy.props import IntProperty, StringProperty
from bpy.types import Context, Operator

from ..core.steps import Steps
from ..scene.live import inspect_soon
from ..scene.names import name_portal
from ..scene.rebuild import rebuild_steps
from .reporting import reporting
from .sliced import Sliced


class HAMMERITE_OT_rebuild_audio_graph(Sliced, Operator):
    """Carve the brushes that have changed into rooms and portals, and update the shell"""

    bl_idname = "hammerite.rebuild_audio_graph"
    bl_label = "Rebuild Audio Graph"
    bl_options = {"REGISTER", "UNDO"}
    doing = "Carving"

    def steps(self, context: Context) -> Steps[set[str]]:
        graph = yield from rebuild_steps(context)
        inspect_soon()
        errors = [each.message for each in graph.diagnostics if each.severity == "error"]
        if errors:
            more = f" There are {len(errors) - 1} more errors." if len(errors) > 1 else ""
            self.report({"WARNING"}, f"Skipped: {errors[0]}{more}")
        else:
            self.report({"INFO"}, f"Rooms: {len(graph.rooms):,}. Portals: {len(graph.portals):,}.")
        return {"FINISHED"}


class HAMMERITE_OT_name_portal(Operator):
    """Name an opening, so that doors and navigation can refer to it"""

    bl_idname = "hammerite.name_portal"
    bl_label = "Name Opening"
    bl_options = {"REGISTER", "UNDO"}

    portal: IntProperty(name="Portal", description="The id of the aperture")
    name: StringProperty(name="Name", description="Unique in the level. Leave it empty to take the name away")

    @reporting
    def execute(self, context: Context) -> set[str]:
        name_portal(context, self.portal, self.name)
        return {"FINISHED"}


CLASSES = (HAMMERITE_OT_rebuild_audio_graph, HAMMERITE_OT_name_portal)
