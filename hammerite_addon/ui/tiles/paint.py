"""The tool that paints tiles."""

from bpy.props import BoolProperty
from bpy.types import Context, Event, Operator, UILayout, WorkSpaceTool
from bpy_extras import view3d_utils

from ...core.problems.errors import HammeriteError
from ...core.tiles.strokes import Stroke
from ...scene.session import session
from ...scene.tiles.editing import layer_at
from ...scene.tiles.placement import cell_on_ray
from ...scene.tiles.storage import grid_of, layer_tiles
from ...scene.tiles.tilemaps import is_tilemap
from .base import OnTilemap
from .drawing import draw_cell_cursor
from .overlay import Strokes
from .palette import PAINT_TOOL

_NAVIGATION = {"MIDDLEMOUSE", "WHEELUPMOUSE", "WHEELDOWNMOUSE", "TRACKPADPAN", "TRACKPADZOOM"}


def _cell_under(context: Context, window_xy: tuple[int, int]) -> tuple[int, int] | None:
    ray = context.region, context.region_data, (window_xy[0] - context.region.x, window_xy[1] - context.region.y)
    origin, direction = view3d_utils.region_2d_to_origin_3d(*ray), view3d_utils.region_2d_to_vector_3d(*ray)
    return cell_on_ray(context.active_object, origin, direction)


class HAMMERITE_OT_paint_tiles(OnTilemap, Operator):
    """Paint the palette's tile on the active layer"""

    bl_idname = "hammerite.paint_tiles"
    bl_label = "Paint Tiles"
    bl_options = {"UNDO", "INTERNAL"}

    erase: BoolProperty(name="Erase", description="Take tiles away instead", options={"SKIP_SAVE"})

    def invoke(self, context: Context, event: Event) -> set[str]:
        tilemap, palette = context.active_object, context.window_manager.hammerite_tiles
        try:
            layer, grid = layer_at(tilemap), grid_of(tilemap)
            tiles = layer_tiles(layer.tiles, grid)
        except HammeriteError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        if not layer.visible:
            self.report({"WARNING"}, f'The layer "{layer.name}" is hidden')
            return {"CANCELLED"}
        if (cell := _cell_under(context, (event.mouse_x, event.mouse_y))) is None:
            return {"CANCELLED"}
        self._tile = None if self.erase or palette.stroke == "ERASE" else palette.tile
        self._stroke = Stroke(
            grid, tiles, "DRAW" if palette.stroke == "ERASE" else palette.stroke, cell, palette.filled
        )
        self._preview(context)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> set[str]:
        if event.type == "MOUSEMOVE":
            cell = _cell_under(context, (event.mouse_x, event.mouse_y))
            if cell is not None and self._stroke.reach(cell):
                self._preview(context)
        elif event.type in ("ESC", "RIGHTMOUSE"):
            self.cancel(context)
            return {"CANCELLED"}
        elif event.type == "LEFTMOUSE" and event.value == "RELEASE":
            self.cancel(context)
            return self.execute(context) if len(self._stroke.cells) else {"CANCELLED"}
        return {"PASS_THROUGH"} if event.type in _NAVIGATION else {"RUNNING_MODAL"}

    def act(self, context: Context) -> None:
        context.active_object.hammerite.tilemap.paint(self._stroke.cells, self._tile)

    def cancel(self, context: Context) -> None:
        session.of_file(Strokes).clear()
        if context.area:
            context.area.tag_redraw()

    def _preview(self, context: Context) -> None:
        session.of_file(Strokes)[context.active_object.session_uid] = self._stroke.cells, self._tile
        context.area.tag_redraw()


class HAMMERITE_OT_sample_tile(OnTilemap, Operator):
    """Paint with the tile that is under the mouse"""

    bl_idname = "hammerite.sample_tile"
    bl_label = "Sample Tile"
    bl_options = {"INTERNAL"}

    def invoke(self, context: Context, event: Event) -> set[str]:
        self._mouse = event.mouse_x, event.mouse_y
        return self.execute(context)

    def act(self, context: Context) -> None:
        cell = _cell_under(context, self._mouse)
        if cell and (tile := context.active_object.hammerite.tilemap.tile_at(*cell)) is not None:
            context.window_manager.hammerite_tiles.tile = tile
            context.area.tag_redraw()


def draw_stroke_settings(layout: UILayout, context: Context) -> None:
    palette = context.window_manager.hammerite_tiles
    row = layout.row(align=True)
    row.use_property_split = False
    row.prop(palette, "stroke", expand=True, icon_only=True)
    if palette.stroke == "RECTANGLE":
        row.separator()
        row.prop(palette, "filled")


class TilePaintTool(WorkSpaceTool):
    bl_space_type = "VIEW_3D"
    bl_context_mode = "OBJECT"
    bl_idname = PAINT_TOOL
    bl_label = "Paint Tiles"
    bl_description = "Paint the active tilemap. Ctrl erases, and Shift+click takes up the tile under the mouse"
    bl_icon = "brush.paint_texture.fill"
    bl_cursor = "PAINT_CROSS"
    bl_keymap = (
        ("hammerite.paint_tiles", {"type": "LEFTMOUSE", "value": "PRESS"}, None),
        (
            "hammerite.paint_tiles",
            {"type": "LEFTMOUSE", "value": "PRESS", "ctrl": True},
            {"properties": [("erase", True)]},
        ),
        ("hammerite.sample_tile", {"type": "LEFTMOUSE", "value": "PRESS", "shift": True}, None),
    )

    @staticmethod
    def draw_settings(context: Context, layout: UILayout, _tool: WorkSpaceTool) -> None:
        if is_tilemap(context.active_object):
            draw_stroke_settings(layout, context)
            layout.prop(context.window_manager.hammerite_tiles, "tile")
        else:
            layout.label(text="Select a tilemap to paint")

    @staticmethod
    def draw_cursor(context: Context, _tool: WorkSpaceTool, xy: tuple[int, int]) -> None:
        tilemap = context.active_object
        if is_tilemap(tilemap) and not tilemap.hammerite.tilemap.problem and (cell := _cell_under(context, xy)):
            draw_cell_cursor(context, tilemap, cell)


CLASSES = (HAMMERITE_OT_paint_tiles, HAMMERITE_OT_sample_tile)
TOOLS = ((TilePaintTool, {"separator": True}),)
