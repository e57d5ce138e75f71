"""File > Export > Hammerite Audio Graph and Hammerite Level."""

from pathlib import Path

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty
from bpy.types import Context, Menu, Operator
from bpy_extras.io_utils import ExportHelper

from ..core.level.graph import Graph
from ..core.steps import Steps
from ..scene.export import Outputs, beside, export_audio_graph, export_steps
from .reporting import reporting
from .sliced import Sliced


class _Exporter(ExportHelper):
    bl_options = {"UNDO"}  # it rebuilds, and undo has to know of the data that this makes

    @property
    def path(self) -> Path:
        return Path(bpy.path.abspath(self.filepath))

    def finished(self, graph: Graph) -> set[str]:
        counts = f"{self.path.name}: rooms {len(graph.rooms)}, portals {len(graph.portals)}"
        if graph.diagnostics:
            first = graph.diagnostics[0].message
            self.report({"WARNING"}, f"Exported {counts}, warnings {len(graph.diagnostics)}. {first}")
        else:
            self.report({"INFO"}, f"Exported {counts}")
        return {"FINISHED"}


class HAMMERITE_OT_export_audio_graph(_Exporter, Operator):
    """Rebuild the level if it has changed, and write its rooms, portals and sounds as JSON"""

    bl_idname = "hammerite.export_audio_graph"
    bl_label = "Export Audio Graph"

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

    @reporting
    def execute(self, context: Context) -> set[str]:
        return self.finished(export_audio_graph(context, self.path, self.up))


class HAMMERITE_OT_export_gltf(_Exporter, Sliced, Operator):
    """Rebuild the level if it has changed, and write it for a game: rooms, props, lights and baked sound, as glTF"""

    bl_idname = "hammerite.export_gltf"
    bl_label = "Export Level"
    doing = "Exporting"

    filename_ext = ".glb"
    filter_glob: StringProperty(default="*.glb", options={"HIDDEN"})
    with_graph: BoolProperty(
        name="Audio Graph",
        description="Also write the audio graph beside it, as NAME.graph.json. Godot does not need it",
        default=True,
    )
    with_bake: BoolProperty(
        name="Baked Sound",
        description="Work out how sound travels, and put that in the file. Godot needs it to play the level",
        default=True,
    )
    with_answers: BoolProperty(
        name="Reference Answers",
        description="Also write what is heard at 1,000 points, as NAME.answers.json, to check an engine against",
    )
    with_sounds: BoolProperty(
        name="Sound Files",
        description="Also copy the level's sound files beside it. Turn this off if the game has them in a folder",
        default=True,
    )

    def steps(self, context: Context) -> Steps[set[str]]:
        outputs = Outputs(
            graph=beside(self.path, "graph") if self.with_graph else None,
            gltf=self.path,
            with_bake=self.with_bake,
            with_sounds=self.with_sounds,
            answers=beside(self.path, "answers") if self.with_answers else None,
        )
        return self.finished((yield from export_steps(context, outputs)))


def _draw_entries(menu: Menu, context: Context) -> None:
    menu.layout.operator(HAMMERITE_OT_export_audio_graph.bl_idname, text="Hammerite Audio Graph (.json)")
    menu.layout.operator(HAMMERITE_OT_export_gltf.bl_idname, text="Hammerite Level (.glb)")


CLASSES = (HAMMERITE_OT_export_audio_graph, HAMMERITE_OT_export_gltf)
MENUS = ((bpy.types.TOPBAR_MT_file_export, _draw_entries),)
