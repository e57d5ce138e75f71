"""Operators that make a tilemap, refresh it or raise it."""

from bpy.props import EnumProperty, FloatProperty, IntVectorProperty
from bpy.types import Context, Operator

from ...core.tiles.grid import Grid, Shape, regular_cell_size
from ...scene.tiles.creating import add_tilemap
from ...scene.tiles.properties import SHAPES, STAGGER_AXES, STAGGER_INDICES
from ...scene.tiles.raising import raise_tilemap
from .base import MakesTilemap, OnTilemap, closed_rooms


class HAMMERITE_OT_add_tilemap(MakesTilemap, Operator):
    """Add a grid to paint tiles on, whose walls make rooms"""

    bl_idname = "hammerite.add_tilemap"
    bl_label = "Tilemap"

    size: IntVectorProperty(
        name="Size", description="Columns and rows", size=2, default=(32, 32), min=1, soft_max=256, subtype="XYZ"
    )
    shape: EnumProperty(name="Shape", description="The shape of the cells", items=SHAPES)
    stagger_axis: EnumProperty(name="Stagger", description="What is shifted", items=STAGGER_AXES)
    stagger_index: EnumProperty(name="Shifted", description="Which are shifted", items=STAGGER_INDICES)

    def act(self, context: Context) -> None:
        self.default_to_a_metre(context)
        shape, columns = Shape(self.shape), self.stagger_axis == "X"
        cell_size = regular_cell_size(shape, columns, self.cell_size)
        add_tilemap(context, Grid(self.size[:], (0, 0), shape, columns, self.stagger_index == "EVEN", cell_size))

    def draw(self, _context: Context) -> None:
        self.layout.use_property_split = True
        staggering = ("stagger_axis", "stagger_index") if self.shape in ("HEX", "STAGGERED") else ()
        for name in ("shape", *staggering, "size", "cell_size"):
            self.layout.prop(self, name)


class HAMMERITE_OT_refresh_tile_rooms(OnTilemap, Operator):
    """Find the active tilemap's rooms now"""

    bl_idname = "hammerite.refresh_tile_rooms"
    bl_label = "Refresh Tile Rooms"

    def act(self, context: Context) -> None:
        settings = context.active_object.hammerite.tilemap
        settings.refresh()
        self.report(
            {"WARNING" if settings.problem else "INFO"}, settings.problem or closed_rooms(context.active_object)
        )


class HAMMERITE_OT_raise_tilemap(OnTilemap, Operator):
    """Turn the tilemap's rooms into air brushes, and its doorways into named openings with doors.
    Raising again updates them"""

    bl_idname = "hammerite.raise_tilemap"
    bl_label = "Raise to 3D"

    height: FloatProperty(
        name="Height",
        description="The height of the rooms; by default the tilemap's own",
        default=3,
        min=0.01,
        unit="LENGTH",
        options={"SKIP_SAVE"},
    )

    @classmethod
    def poll(cls, context: Context) -> bool:
        return super().poll(context) and context.mode == "OBJECT"

    def act(self, context: Context) -> None:
        tilemap = context.active_object
        if self.properties.is_property_set("height"):
            tilemap.hammerite.tilemap.height = self.height
        self.height = tilemap.hammerite.tilemap.height
        rooms, doorways = raise_tilemap(context, tilemap)
        self.report({"INFO"}, f"{tilemap.name} is raised. Rooms: {rooms}, doorways: {doorways}")


CLASSES = (HAMMERITE_OT_add_tilemap, HAMMERITE_OT_refresh_tile_rooms, HAMMERITE_OT_raise_tilemap)
