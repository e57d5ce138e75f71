"""The sidebar's panels for a tilemap, and for the objects that stand on one."""

from contextlib import suppress

from bpy.types import Context, Panel

from ...core.problems.errors import HammeriteError
from ...scene.kinds import kind_of
from ...scene.tiles.rooms import last_found
from ...scene.tiles.tilemaps import is_tilemap, tilemaps_in
from ..views.sidebar import Order, Sidebar, paragraph
from .paint import draw_stroke_settings
from .palette import draw_palette


class Section(Sidebar):
    bl_parent_id = "HAMMERITE_PT_tilemap"


class HAMMERITE_PT_tilemap(Sidebar, Panel):
    bl_label = "Tilemap"
    bl_order = Order.OBJECT

    @classmethod
    def poll(cls, context: Context) -> bool:
        return is_tilemap(context.active_object)

    def draw(self, context: Context) -> None:
        layout, settings = self.layout, context.active_object.hammerite.tilemap
        row = layout.row(align=True)
        row.prop(settings, "closed", text="Closed Rooms", emboss=False)
        row.prop(settings, "show", text="", icon="OVERLAY")
        row.operator("hammerite.refresh_tile_rooms", text="", icon="FILE_REFRESH")
        if settings.problem:
            paragraph(layout, context, settings.problem, icon="ERROR", alert=True)


class HAMMERITE_PT_tile_palette(Section, Panel):
    bl_label = "Tiles"

    def draw(self, context: Context) -> None:
        layout, settings = self.layout, context.active_object.hammerite.tilemap
        row = layout.row()
        row.template_list(
            "HAMMERITE_UL_tilesets", "", settings, "tilesets", settings, "active_tileset", rows=2, maxrows=3
        )
        buttons = row.column(align=True)
        buttons.operator("hammerite.add_tileset", text="", icon="ADD")
        buttons.operator("hammerite.remove_tileset", text="", icon="REMOVE")
        draw_palette(layout, context, context.active_object)
        if context.window_manager.hammerite_tiles.picking == "PAINT":
            draw_stroke_settings(layout, context)


class HAMMERITE_PT_tile_layers(Section, Panel):
    bl_label = "Layers"

    def draw(self, context: Context) -> None:
        settings, row = context.active_object.hammerite.tilemap, self.layout.row()
        row.template_list(
            "HAMMERITE_UL_tile_layers",
            "",
            settings,
            "layers",
            settings,
            "active_layer",
            rows=3,
            sort_reverse=True,
            sort_lock=True,
        )
        buttons = row.column(align=True)
        for action, icon in (("ADD", "ADD"), ("REMOVE", "REMOVE"), ("UP", "TRIA_UP"), ("DOWN", "TRIA_DOWN")):
            buttons.operator("hammerite.edit_tile_layers", text="", icon=icon).action = action
        if settings.active_layer < len(settings.layers):
            self.layout.prop(settings.layers[settings.active_layer], "opacity")
            self.layout.prop(settings.layers[settings.active_layer], "solid")


class HAMMERITE_PT_tile_walls(Section, Panel):
    bl_label = "Walls"

    def draw(self, context: Context) -> None:
        layout, settings = self.layout, context.active_object.hammerite.tilemap
        layout.use_property_split, layout.use_property_decorate = True, False
        layout.prop(settings, "solid_tiles")
        layout.prop(settings, "wall_tiles", placeholder="10-15, 20")
        layout.prop(settings, "wall_layers", placeholder="Walls, Doors")
        layout.prop(settings, "empty_is_outside")
        layout.prop(settings, "message")


class HAMMERITE_PT_tile_raising(Section, Panel):
    bl_label = "3D"

    def draw(self, context: Context) -> None:
        layout, settings = self.layout, context.active_object.hammerite.tilemap
        layout.use_property_split, layout.use_property_decorate = True, False
        column = layout.column(align=True)
        column.prop(settings, "height")
        column.prop(settings, "door_height")
        layout.operator("hammerite.raise_tilemap", icon="MOD_SOLIDIFY")


class HAMMERITE_PT_tile_readouts(Section, Panel):
    bl_label = "Readouts"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Context) -> None:
        for index, readout in enumerate(context.active_object.hammerite.tilemap.readouts):
            column = self.layout.column(align=True)
            row = column.row(align=True)
            row.prop(readout, "object", text="")
            row.operator("hammerite.remove_room_readout", text="", icon="REMOVE").index = index
            row = column.row(align=True)
            row.prop(readout, "room_id", text="Room", emboss=False)
            row.prop(readout, "room_area", text="Area", emboss=False)
        self.layout.operator("hammerite.add_room_readout", text="Add Readout", icon="ADD")


class HAMMERITE_PT_tile_grid(Section, Panel):
    bl_label = "Grid"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Context) -> None:
        layout, settings = self.layout, context.active_object.hammerite.tilemap
        layout.use_property_split, layout.use_property_decorate = True, False
        staggering = {
            "HEX": ("stagger_axis", "stagger_index", "hex_side"),
            "STAGGERED": ("stagger_axis", "stagger_index"),
        }
        for name in ("shape", *staggering.get(settings.shape, ()), "size", "first_cell", "cell_size", "cell_pixels"):
            layout.prop(settings, name)


class HAMMERITE_PT_tileset(Section, Panel):
    bl_label = "Tileset"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        settings = context.active_object.hammerite.tilemap
        return settings.active_tileset < len(settings.tilesets)

    def draw(self, context: Context) -> None:
        layout, settings = self.layout, context.active_object.hammerite.tilemap
        tileset = settings.tilesets[settings.active_tileset]
        layout.template_ID(tileset, "image", open="image.open")
        layout.use_property_split, layout.use_property_decorate = True, False
        for name in ("count", "tile_size", "margin", "spacing"):
            layout.prop(tileset, name)


class HAMMERITE_PT_tile_room(Sidebar, Panel):
    bl_label = "Tile Room"
    bl_order = Order.OBJECT + 1

    @classmethod
    def poll(cls, context: Context) -> bool:
        obj = context.active_object
        return obj is not None and kind_of(obj) not in ("TILEMAP", "AIR") and bool(tilemaps_in(context.scene))

    def draw(self, context: Context) -> None:
        for tilemap in tilemaps_in(context.scene):
            with suppress(HammeriteError):
                if last_found(tilemap):
                    room = tilemap.hammerite.tilemap.room_of(context.active_object)
                    where = f"{'open ' if room.open else ''}room {room.id}, area {room.area}" if room else "in no room"
                    self.layout.label(text=f"{tilemap.name}: {where}", icon="MESH_GRID")
        self.layout.prop(context.active_object.hammerite.tilemap, "mover")


CLASSES = (
    HAMMERITE_PT_tilemap,
    HAMMERITE_PT_tile_palette,
    HAMMERITE_PT_tile_layers,
    HAMMERITE_PT_tile_walls,
    HAMMERITE_PT_tile_raising,
    HAMMERITE_PT_tile_readouts,
    HAMMERITE_PT_tile_grid,
    HAMMERITE_PT_tileset,
    HAMMERITE_PT_tile_room,
)
