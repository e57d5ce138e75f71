"""Editing a tilemap's lists of layers, tilesets and readouts."""

from pathlib import Path

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty, IntVectorProperty, StringProperty
from bpy.types import Context, Event, Operator, PropertyGroup, UILayout, UIList

from ...core.problems.errors import HammeriteError
from ...scene.images import load_image
from ...scene.tiles import editing
from ...scene.tiles.editing import add_readout, add_tileset, remove_tileset
from .base import OnTilemap


class HAMMERITE_UL_tile_layers(UIList):
    def draw_item(
        self,
        _context: Context,
        layout: UILayout,
        _data: PropertyGroup,
        layer: PropertyGroup,
        _icon: int,
        _owner: PropertyGroup,
        _name: str,
    ) -> None:
        layout.prop(layer, "name", text="", emboss=False)
        layout.prop(layer, "visible", text="", emboss=False, icon="HIDE_OFF" if layer.visible else "HIDE_ON")


class HAMMERITE_UL_tilesets(UIList):
    def draw_item(
        self,
        _context: Context,
        layout: UILayout,
        _data: PropertyGroup,
        tileset: PropertyGroup,
        _icon: int,
        _owner: PropertyGroup,
        _name: str,
    ) -> None:
        layout.prop(
            tileset, "name", text="", emboss=False, icon="IMAGE_DATA" if tileset.image or tileset.pictures else "COLOR"
        )
        numbers = layout.row()
        numbers.alignment, numbers.active = "RIGHT", False
        numbers.label(text=f"{tileset.first}-{tileset.first + tileset.count - 1}" if tileset.count else "")


class HAMMERITE_OT_edit_tile_layers(OnTilemap, Operator):
    bl_idname = "hammerite.edit_tile_layers"
    bl_label = "Edit Tile Layers"
    bl_description = "Add, remove or move a layer"
    bl_options = {"UNDO", "INTERNAL"}

    action: EnumProperty(
        items=[
            ("ADD", "Add", "Add an empty layer on top"),
            ("REMOVE", "Remove", "Remove the active layer and its tiles"),
            ("UP", "Up", "Move the active layer up"),
            ("DOWN", "Down", "Move the active layer down"),
        ]
    )

    def act(self, context: Context) -> None:
        if self.action == "ADD":
            editing.add_layer(context.active_object)
        elif self.action == "REMOVE":
            editing.remove_layer(context.active_object)
        else:
            editing.move_layer(context.active_object, 1 if self.action == "UP" else -1)


class HAMMERITE_OT_add_tileset(OnTilemap, Operator):
    """Add the tiles of an image"""

    bl_idname = "hammerite.add_tileset"
    bl_label = "Add Tileset"

    filepath: StringProperty(name="Image", subtype="FILE_PATH", options={"SKIP_SAVE"})
    filter_image: BoolProperty(default=True, options={"HIDDEN"})
    filter_folder: BoolProperty(default=True, options={"HIDDEN"})
    tile_size: IntVectorProperty(
        name="Tile Size", description="One tile, in pixels", size=2, default=(32, 32), min=1, subtype="XYZ"
    )
    margin: IntProperty(name="Margin", description="The border around the tiles", min=0, subtype="PIXEL")
    spacing: IntProperty(name="Spacing", description="The gap between the tiles", min=0, subtype="PIXEL")

    def invoke(self, context: Context, _event: Event) -> set[str]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def act(self, context: Context) -> None:
        path = Path(bpy.path.abspath(self.filepath))
        if not (image := load_image(str(path))):
            raise HammeriteError(f"{path.name}: the image cannot be opened")
        add_tileset(context.active_object, path.stem, image, self.tile_size[:], self.margin, self.spacing)


class HAMMERITE_OT_remove_tileset(OnTilemap, Operator):
    """Remove the active tileset. Its tiles stay on the map, as plain colours"""

    bl_idname = "hammerite.remove_tileset"
    bl_label = "Remove Tileset"
    bl_options = {"UNDO", "INTERNAL"}

    def act(self, context: Context) -> None:
        remove_tileset(context.active_object)


class HAMMERITE_OT_add_room_readout(OnTilemap, Operator):
    """Read the room that each other selected object stands in, or add a row in which to choose an object"""

    bl_idname = "hammerite.add_room_readout"
    bl_label = "Add Room Readout"

    def act(self, context: Context) -> None:
        for obj in [obj for obj in context.selected_objects if obj != context.active_object] or [None]:
            add_readout(context.active_object, obj)


class HAMMERITE_OT_remove_room_readout(OnTilemap, Operator):
    """Stop reading this object's room"""

    bl_idname = "hammerite.remove_room_readout"
    bl_label = "Remove Room Readout"
    bl_options = {"UNDO", "INTERNAL"}

    index: IntProperty()

    def act(self, context: Context) -> None:
        context.active_object.hammerite.tilemap.readouts.remove(self.index)


CLASSES = (
    HAMMERITE_UL_tile_layers,
    HAMMERITE_UL_tilesets,
    HAMMERITE_OT_edit_tile_layers,
    HAMMERITE_OT_add_tileset,
    HAMMERITE_OT_remove_tileset,
    HAMMERITE_OT_add_room_readout,
    HAMMERITE_OT_remove_room_readout,
)
