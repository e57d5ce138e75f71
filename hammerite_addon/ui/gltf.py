"""File > Export > Hammerite Level."""

from pathlib import Path

import bpy
from bpy.props import BoolProperty, StringProperty
from bpy.types import Context, Menu, Operator
from bpy_extras.io_utils import ExportHelper

from ..core.errors import HammeriteError


class HAMMERITE_OT_export_gltf(Operator, ExportHelper):
    """Rebuild the level if it has changed, and write its rooms, portals, props and lights as glTF"""

    bl_idname = "hammerite.export_gltf"
    bl_label = "Export Level"
    bl_options = {"UNDO"}

    filename_ext = ".glb"
    filter_glob: StringProperty(default="*.glb", options={"HIDDEN"})
    with_graph: BoolProperty(
        name="Audio Graph",
        description="Also write the audio graph beside it, as NAME.graph.json. Godot's import script needs both",
        default=True,
    )

    def execute(self, context: Context) -> set[str]:
        from ..scene.export import exportable_graph, write_export
        from ..scene.gltf import export_gltf

        path = Path(bpy.path.abspath(self.filepath))
        try:
            graph = exportable_graph(context)
            if self.with_graph:
                write_export(context, graph, path.parent / f"{path.stem}.graph.json", "Y", path)
            else:
                export_gltf(context, graph, path)
        except HammeriteError as error:
            self.report({"ERROR"}, str(error))
        else:
            warnings = f", with warnings: {len(graph.diagnostics)}" if graph.diagnostics else ""
            self.report({"WARNING" if warnings else "INFO"}, f"Exported {path.name}{warnings}")
        return {"FINISHED"}  # even after an error: the rebuild has happened, and needs its undo step


def _draw_entry(menu: Menu, context: Context) -> None:
    menu.layout.operator(HAMMERITE_OT_export_gltf.bl_idname, text="Hammerite Level (.glb)")


CLASSES = (HAMMERITE_OT_export_gltf,)
MENUS = ((bpy.types.TOPBAR_MT_file_export, _draw_entry),)
