"""File > Import > Tiled Map."""

from contextlib import suppress
from pathlib import Path

import bpy
from bpy.props import BoolProperty, CollectionProperty, StringProperty
from bpy.types import Context, Event, FileHandler, Menu, Operator, PropertyGroup
from bpy_extras.io_utils import ImportHelper, poll_file_object_drop

from ...core.problems.errors import HammeriteError
from ...core.tiles.tiled.maps import TiledMap, read_tiled
from ...scene.tiles.creating import import_tiled
from .base import MakesTilemap, closed_rooms


class TiledLayerChoice(PropertyGroup):
    walls: BoolProperty(name="Walls", description="Take all that is on this layer for walls")


class HAMMERITE_OT_import_tiled(MakesTilemap, ImportHelper, Operator):
    """Make a tilemap from a map of the Tiled editor"""

    bl_idname = "hammerite.import_tiled"
    bl_label = "Import Tiled Map"

    filter_glob: StringProperty(default="*.tmx;*.tmj;*.json", options={"HIDDEN"})
    layers: CollectionProperty(type=TiledLayerChoice, options={"SKIP_SAVE"})
    layers_of: StringProperty(description="The file whose layers are offered", options={"HIDDEN", "SKIP_SAVE"})

    def invoke(self, context: Context, event: Event) -> set[str]:
        self.default_to_a_metre(context)
        if not self.properties.is_property_set("filepath"):
            return ImportHelper.invoke(self, context, event)
        self.check(context)  # the file was dropped on the window
        return context.window_manager.invoke_props_dialog(self, title=Path(self.filepath).name, confirm_text="Import")

    def check(self, _context: Context) -> bool:
        """Blender calls this when another file is picked."""
        if self.layers_of == self.filepath:
            return False
        self.layers_of = self.filepath
        self.layers.clear()
        with suppress(HammeriteError):  # importing will say what is wrong
            self._offer_layers(read_tiled(Path(bpy.path.abspath(self.filepath))))
        return True

    def draw(self, _context: Context) -> None:
        self.layout.use_property_split, self.layout.use_property_decorate = True, False
        self.layout.prop(self, "cell_size")
        if self.layers:
            self.layout.label(text="This map marks no walls.", icon="INFO")
            column = self.layout.column(heading="Use as Walls")
            for layer in reversed(self.layers):
                column.prop(layer, "walls", text=layer.name, translate=False)

    def act(self, context: Context) -> None:
        self.default_to_a_metre(context)
        chosen = [layer.name for layer in self.layers if layer.walls]
        tilemap, tiled = import_tiled(context, Path(bpy.path.abspath(self.filepath)), self.cell_size, chosen)
        if not self.layers:
            self.layers_of = self.filepath
            self._offer_layers(tiled)  # for the redo panel
        for note in tiled.notes:
            self.report({"WARNING"}, note)
        if tiled.has_walls:
            self.report({"INFO"}, closed_rooms(tilemap))
        else:
            advice = "Choose their layers under Use as Walls, or mark tiles as Solid in the palette"
            self.report({"WARNING"}, f"{tilemap.name} has no walls. {advice}")

    def _offer_layers(self, tiled: TiledMap) -> None:
        for name in () if tiled.has_walls else dict.fromkeys(tiled.layer_names):
            self.layers.add().name = name


class HAMMERITE_FH_tiled(FileHandler):
    bl_label = "Tiled Map"
    bl_import_operator = HAMMERITE_OT_import_tiled.bl_idname
    bl_file_extensions = ".tmx;.tmj"

    @classmethod
    def poll_drop(cls, context: Context) -> bool:
        return poll_file_object_drop(context)


def _draw_import(menu: Menu, _context: Context) -> None:
    menu.layout.operator(HAMMERITE_OT_import_tiled.bl_idname, text="Tiled Map (.tmx/.tmj/.json)")


CLASSES = (TiledLayerChoice, HAMMERITE_OT_import_tiled, HAMMERITE_FH_tiled)
MENUS = ((bpy.types.TOPBAR_MT_file_import, _draw_import),)
