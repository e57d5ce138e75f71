"""``Object.hammerite.tilemap``. Files store enum numbers, so those never change."""

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    IntVectorProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Context, PropertyGroup

from ...core.tiles.limits import FURTHEST_CELL, MOST_CELLS, MOST_TILES
from .ownership import unshare_cell_mesh
from .scripting import TilemapMethods

SHAPES = [
    ("SQUARE", "Square", "Squares, joined four ways", 0),
    ("HEX", "Hex", "Hexagons, joined six ways", 1),
    ("ISOMETRIC", "Isometric", "A square grid that stands on its corner, joined four ways", 2),
    ("STAGGERED", "Staggered", "Diamonds laid like bricks, joined four ways", 3),
]
STAGGER_AXES = [
    ("Y", "Rows", "Every other row is shifted right, and hexes have pointed tops", 0),
    ("X", "Columns", "Every other column is shifted down, and hexes have flat tops", 1),
]
SOLIDS = [
    ("MARKED", "Marked Tiles", "The tiles that are marked Solid in the palette", 0),
    ("ALL", "All Tiles", "Every tile on this layer is solid, as on a collision layer", 1),
    ("NONE", "No Tiles", "No tile on this layer is solid, as on a bridge or a roof", 2),
]
STAGGER_INDICES = [("ODD", "Odd", "The odd ones are shifted", 0), ("EVEN", "Even", "The even ones are shifted", 1)]


def _changed(settings: PropertyGroup, _context: Context) -> None:
    """Have Blender update the scene, which is when rooms are looked at again."""
    settings.id_data.update_tag()


def _edited(settings: PropertyGroup, context: Context) -> None:
    unshare_cell_mesh(settings.id_data)
    _changed(settings, context)


def _object_chosen(readout: PropertyGroup, context: Context) -> None:
    """Drivers find a readout by this name, which stays if the object is renamed."""
    if readout.object:
        readout.name = readout.object.name
    _changed(readout, context)


class TileLayer(PropertyGroup):
    tiles: StringProperty(name="Tiles", description="The layer's cells, packed", update=_edited, options={"HIDDEN"})
    visible: BoolProperty(name="Visible", description="Draw this layer. Hidden layers still make walls", default=True)
    opacity: FloatProperty(
        name="Opacity", description="How strongly this layer is drawn", default=1, min=0, max=1, subtype="FACTOR"
    )
    solid: EnumProperty(name="Solid", description="Which of this layer's tiles are solid", items=SOLIDS, update=_edited)


class TilePicture(PropertyGroup):
    index: IntProperty(name="Tile", description="Its position in the tileset")
    image: PointerProperty(name="Image", type=bpy.types.Image)
    box: IntVectorProperty(name="Box", description="Left, top, width and height; no size takes the whole image", size=4)


class TilesetSettings(PropertyGroup):
    first: IntProperty(name="First Tile", description="The number of this tileset's first tile", min=0, max=MOST_TILES)
    count: IntProperty(name="Tiles", description="How many tiles it has", default=8, min=0, max=MOST_TILES)
    image: PointerProperty(name="Image", description="The sheet that holds its tiles", type=bpy.types.Image)
    tile_size: IntVectorProperty(
        name="Tile Size", description="One tile of the sheet", size=2, default=(32, 32), min=1, subtype="XYZ"
    )
    margin: IntProperty(name="Margin", description="The border around the sheet's tiles", min=0, subtype="PIXEL")
    spacing: IntProperty(name="Spacing", description="The gap between the sheet's tiles", min=0, subtype="PIXEL")
    offset: IntVectorProperty(name="Offset", description="Pixels right and down to draw its tiles", size=2)
    transparent: StringProperty(name="Transparent", description="A colour of the sheet that is not drawn, as rrggbb")
    pictures: CollectionProperty(type=TilePicture)


class RoomReadout(PropertyGroup):
    object: PointerProperty(
        name="Object", description="The object whose room is read", type=bpy.types.Object, update=_object_chosen
    )
    room_id: IntProperty(
        name="Room Id", description="The id of the room that the object stands in, or 0 in none", update=_changed
    )
    room_area: IntProperty(
        name="Room Area", description="The cells in the room that the object stands in, or 0 in none", update=_changed
    )


class RaisedPart(PropertyGroup):
    """An object that Raise to 3D made, named for what it stands for, such as ``Room 3``."""

    object: PointerProperty(type=bpy.types.Object)


class TilemapSettings(TilemapMethods, PropertyGroup):
    solid_tiles: BoolProperty(
        name="Solid Tiles",
        description="Solid tiles on any layer are walls. Turn off to count only Wall Tiles and Wall Layers",
        default=True,
        update=_edited,
    )
    wall_tiles: StringProperty(
        name="Wall Tiles",
        description="Tiles that close rooms off even if they are not solid, such as doors. For example: 10-15, 20",
        update=_edited,
    )
    wall_layers: StringProperty(
        name="Wall Layers",
        description="Collections, separated by commas, whose objects are walls where they cover the middle of a cell",
        update=_edited,
    )
    empty_is_outside: BoolProperty(
        name="Empty Is Outside",
        description="A cell with no tile on any layer is outside, so a room beside it is open",
        update=_edited,
    )
    message: StringProperty(
        name="Message", description="Sent to listening scripts, with this tilemap, when its rooms change"
    )
    show: BoolProperty(name="Show Rooms", description="Tint each closed room its own colour")

    closed: IntProperty(name="Closed", description="How many rooms are not open to the outside", update=_changed)
    readouts: CollectionProperty(type=RoomReadout)
    problem: StringProperty(name="Problem", description="What is wrong with these settings, if anything")
    packed_rooms: StringProperty(options={"HIDDEN"})

    mover: BoolProperty(
        name="Mover",
        description="This object walks about, so neither it nor its children are ever walls of a tilemap",
        update=_changed,
    )

    shape: EnumProperty(name="Shape", description="The shape of the cells", items=SHAPES, update=_edited)
    stagger_axis: EnumProperty(name="Stagger", description="What is shifted", items=STAGGER_AXES, update=_edited)
    stagger_index: EnumProperty(name="Shifted", description="Which are shifted", items=STAGGER_INDICES, update=_edited)
    size: IntVectorProperty(
        name="Size",
        description="Columns and rows",
        size=2,
        default=(32, 32),
        min=1,
        max=MOST_CELLS,
        soft_max=256,
        subtype="XYZ",
        update=_edited,
    )
    first_cell: IntVectorProperty(
        name="First Cell",
        description="The column and row of the top left cell",
        size=2,
        min=-FURTHEST_CELL,
        max=FURTHEST_CELL,
        subtype="XYZ",
        update=_edited,
    )
    cell_size: FloatVectorProperty(
        name="Cell Size",
        description="The width and depth of one cell",
        size=2,
        default=(1, 1),
        min=1e-4,
        max=1e6,
        subtype="XYZ_LENGTH",
        update=_edited,
    )
    hex_side: FloatProperty(
        name="Hex Side",
        description="The length of a hex's straight sides, as a share of its size from point to point",
        default=0.5,
        min=0.05,
        max=0.95,
        subtype="FACTOR",
        update=_edited,
    )
    cell_pixels: IntVectorProperty(
        name="Cell Pixels",
        description="How many pixels of a tile's image span one cell",
        size=2,
        default=(32, 32),
        min=1,
        subtype="XYZ",
    )

    layers: CollectionProperty(type=TileLayer)
    active_layer: IntProperty(name="Active Layer", description="The layer that is painted", min=0)
    tilesets: CollectionProperty(type=TilesetSettings)
    active_tileset: IntProperty(name="Active Tileset", description="The tileset that the palette shows", min=0)
    solid: StringProperty(name="Solid", description="The tiles that are solid. For example: 10-15, 20", update=_edited)

    door_tiles: StringProperty(
        name="Door Tiles",
        description="Walls made of these tiles are raised as doorways, as Wall Tiles set into a solid wall are",
    )
    height: FloatProperty(name="Height", description="The height of raised rooms", default=3, min=0.01, unit="LENGTH")
    door_height: FloatProperty(
        name="Door Height", description="The height of raised doorways", default=2.1, min=0.01, unit="LENGTH"
    )
    raised: CollectionProperty(type=RaisedPart)
    packed_doorways: StringProperty(options={"HIDDEN"})


CLASSES = (TileLayer, TilePicture, TilesetSettings, RoomReadout, RaisedPart, TilemapSettings)
