"""File > Import > Quake Map."""

from pathlib import Path

import bpy
from bpy.props import FloatProperty, StringProperty
from bpy.types import Context, Event, FileHandler, Menu, Operator
from bpy_extras.io_utils import poll_file_object_drop

from ..core.quake.maps import UNITS_PER_METRE
from ..core.steps import Steps
from ..scene.quake.importing import import_map
from .sliced import Sliced


class HAMMERITE_OT_import_map(Sliced, Operator):
    """Bring in a map of Quake, Quake 2 or Quake 3, and find its rooms and doors"""

    bl_idname = "hammerite.import_map"
    bl_label = "Import Quake Map"
    bl_options = {"UNDO"}
    doing = "Importing"

    filepath: StringProperty(name="File Path", subtype="FILE_PATH", options={"HIDDEN", "SKIP_SAVE"})
    filter_glob: StringProperty(default="*.map", options={"HIDDEN"})
    units_per_metre: FloatProperty(
        name="Units per Metre",
        description="How many of the map's units make a metre",
        default=UNITS_PER_METRE,
        min=0.001,
        max=1e6,
        soft_min=1,
        soft_max=100,
    )
    textures: StringProperty(
        name="Textures", description="A folder of images, named as the map's textures are. It may be left empty"
    )

    @classmethod
    def poll(cls, context: Context) -> bool:
        return context.mode == "OBJECT"

    def invoke(self, context: Context, _event: Event) -> set[str]:
        if self.properties.is_property_set("filepath"):  # the file was dropped on the window
            title = Path(self.filepath).name
            return context.window_manager.invoke_props_dialog(self, title=title, confirm_text="Import")
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def steps(self, context: Context) -> Steps[set[str]]:
        path = Path(bpy.path.abspath(self.filepath))
        textures = Path(bpy.path.abspath(self.textures)) if self.textures else None
        imported = yield from import_map(context, path, self.units_per_metre, textures)
        self.report({"INFO"}, f"Imported {path.name}. Objects: {len(imported.objects)}, rooms: {len(imported.rooms)}")
        for note in imported.notes:
            self.report({"WARNING"}, note)
        return {"FINISHED"}


class HAMMERITE_FH_quake_map(FileHandler):
    bl_label = "Quake Map"
    bl_import_operator = HAMMERITE_OT_import_map.bl_idname
    bl_file_extensions = ".map"

    @classmethod
    def poll_drop(cls, context: Context) -> bool:
        return poll_file_object_drop(context)


def _draw_import(menu: Menu, _context: Context) -> None:
    menu.layout.operator(HAMMERITE_OT_import_map.bl_idname, text="Quake Map (.map)")


CLASSES = (HAMMERITE_OT_import_map, HAMMERITE_FH_quake_map)
MENUS = ((bpy.types.TOPBAR_MT_file_import, _draw_import),)
