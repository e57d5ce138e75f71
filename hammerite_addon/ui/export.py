"""File > Export > Hammerite Audio Graph."""

from pathlib import Path

import bpy
from bpy.props import EnumProperty, StringProperty
from bpy.types import Context, Menu, Operator
from bpy_extras.io_utils import ExportHelper

from ..core.errors import HammeriteError


class HAMMERITE_OT_export_audio_graph(Operator, ExportHelper):
    """Rebuild the level if it has changed, and write its rooms, portals and sounds as JSON"""

    bl_idname = "hammerite.export_audio_graph"
    bl_label = "Export Audio Graph"
    bl_options = {"UNDO"}  # it rebuilds, and undo has to know of the data that this makes

    filename_ext = ".json"
    filter_glob: StringProperty(default="*.json", options={"HIDDEN"})
    up: EnumProperty(
        name="Up",
        description="The axes of the exported positions and directions",
        items=[
            ("Y", "+Y Up", "The axes of glTF and Godot", 0),
            ("Z", "+Z Up", "Blender's own axes", 1),
        ],
    )

    def execute(self, context: Context) -> set[str]:
        from ..scene.export import export_audio_graph

        path = Path(bpy.path.abspath(self.filepath))
        try:
            graph = export_audio_graph(context, path, self.up)
        except HammeriteError as error:
            self.report({"ERROR"}, str(error))
            return {"FINISHED"}  # the rebuild has happened, and needs its undo step
        counts = f"{path.name}: rooms {len(graph.rooms)}, portals {len(graph.portals)}"
        if graph.diagnostics:
            self.report({"WARNING"}, f"Exported {counts}, warnings {len(graph.diagnostics)}")
        else:
            self.report({"INFO"}, f"Exported {counts}")
        return {"FINISHED"}


def _draw_entry(menu: Menu, context: Context) -> None:
    menu.layout.operator(HAMMERITE_OT_export_audio_graph.bl_idname, text="Hammerite Audio Graph (.json)")


CLASSES = (HAMMERITE_OT_export_audio_graph,)
MENUS = ((bpy.types.TOPBAR_MT_file_export, _draw_entry),)
