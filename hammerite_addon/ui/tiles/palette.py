"""The tile palette: what is painted, and which tiles are solid, walls or doors."""

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty
from bpy.types import Context, Object, Operator, OperatorProperties, PropertyGroup, UILayout

from ...core.tiles import numbers
from ...core.tiles.limits import MOST_TILES
from ...scene.tiles.editing import toggle_tile
from ...scene.tiles.looks import tiles_or_none
from . import icons
from .base import OnTilemap

PAINT_TOOL = "hammerite.tile_paint"
_COLUMNS, _PAGE = 8, 64


class TilePalette(PropertyGroup):
    tile: IntProperty(name="Tile", description="The tile to paint", default=1, min=0, max=MOST_TILES - 1)
    stroke: EnumProperty(
        name="Stroke",
        description="How dragging paints",
        items=[
            ("DRAW", "Draw", "Paint the cells that the mouse passes over", "GREASEPENCIL", 0),
            ("LINE", "Line", "Paint a straight line", "IPO_LINEAR", 1),
            ("RECTANGLE", "Rectangle", "Paint a rectangle", "MESH_PLANE", 2),
            ("FILL", "Fill", "Paint a whole patch of one tile, or of none, on the active layer", "SNAP_FACE", 3),
            ("ERASE", "Erase", "Erase the cells that the mouse passes over. Ctrl erases with any stroke", "X", 4),
        ],
    )
    filled: BoolProperty(name="Filled", description="Paint the inside of a rectangle too")
    picking: EnumProperty(
        name="Pick",
        description="What clicking a tile does",
        items=[
            ("PAINT", "Paint", "Click a tile to paint with it", 0),
            ("SOLID", "Solid", "Click the tiles that are solid", 1),
            ("WALL_TILES", "Wall", "Click the tiles that close rooms off without being solid", 2),
            ("DOOR_TILES", "Door", "Click the tiles whose walls are raised as doorways", 3),
        ],
    )
    page: IntProperty(name="Page", description="The part of the tileset that is shown", default=1, min=1)


class HAMMERITE_OT_pick_tile(OnTilemap, Operator):
    bl_idname = "hammerite.pick_tile"
    bl_label = "Pick Tile"
    bl_description = "Paint with a tile, or mark it as solid, a wall or a door"
    bl_options = {"UNDO", "INTERNAL"}

    tile: IntProperty(name="Tile", min=0, max=MOST_TILES - 1)

    @classmethod
    def description(cls, _context: Context, properties: OperatorProperties) -> str:
        return f"Tile {properties.tile}"

    def act(self, context: Context) -> None:
        palette = context.window_manager.hammerite_tiles
        if palette.picking != "PAINT":
            toggle_tile(context.active_object, palette.picking.lower(), self.tile)
            return
        palette.tile = self.tile
        if palette.stroke == "ERASE":
            palette.stroke = "DRAW"
        if context.area and context.area.type == "VIEW_3D" and context.mode == "OBJECT":
            bpy.ops.wm.tool_set_by_id(name=PAINT_TOOL)


def draw_palette(layout: UILayout, context: Context, tilemap: Object) -> None:
    settings, palette = tilemap.hammerite.tilemap, context.window_manager.hammerite_tiles
    layout.row().prop(palette, "picking", expand=True)
    if palette.picking == "PAINT":
        chosen = numbers.spans_of([palette.tile])
    else:
        chosen = tiles_or_none(tilemap, palette.picking.lower())
    if settings.active_tileset < len(settings.tilesets):
        tileset = settings.tilesets[settings.active_tileset]
        pages = max(-(-tileset.count // _PAGE), 1)
        shown = range(tileset.first, tileset.first + tileset.count)[(min(palette.page, pages) - 1) * _PAGE :][:_PAGE]
        grid = layout.grid_flow(row_major=True, columns=_COLUMNS, even_columns=True, even_rows=True, align=True)
        grid.scale_x, grid.scale_y = 2, 1.3
        for tile, icon in zip(shown, icons.icons_of(tilemap, shown), strict=True):
            button = grid.operator(
                HAMMERITE_OT_pick_tile.bl_idname, text="", icon_value=icon, depress=numbers.holds(chosen, tile)
            )
            button.tile = tile
        if pages > 1:
            layout.prop(palette, "page", text=f"Page (of {pages})")
    if palette.picking == "PAINT":
        layout.prop(palette, "tile")
    else:
        layout.prop(settings, palette.picking.lower(), text="", placeholder="10-15, 20")


CLASSES = (TilePalette, HAMMERITE_OT_pick_tile)
PROPERTIES = ((bpy.types.WindowManager, "hammerite_tiles", TilePalette),)
