"""What the modelling tools remember about an object and a scene."""

import bpy
from bpy.props import (
    BoolProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Context, Material, Mesh, Object, PropertyGroup, Scene

from ...core.plan.storeys import SLAB
from ..kinds import BRUSH_KINDS
from ..record.entries import has_graph
from ..storage.builds import current_build, current_graph
from ..storage.generated import update_collection
from ..sync.watch import note_change
from ..textures import has_alignments, materials_of
from ..units import metres_per_unit
from .brushes import is_kept_fitted, is_opening
from .fitting import refit, resize_opening
from .looks import dress, undress
from .materials import SPREADS
from .texturing import is_locked, lock_textures

FILLS = (("AIR", "Air", "Hollows out a room", 0), ("SOLID", "Solid", "Fills the air that it stands in", 1))


def _extent(axis: int, name: str) -> object:
    def resize(settings: PropertyGroup, value: float) -> None:
        resize_opening(settings.id_data, axis, value)

    return FloatProperty(
        name=name,
        description=f"The {name.lower()} of the opening",
        min=0.0001,
        subtype="DISTANCE",
        get=lambda settings: settings.id_data.data.hammerite.size[axis] if is_opening(settings.id_data) else 0,
        set=resize,
    )


def _refit(settings: PropertyGroup, context: Context) -> None:
    if is_kept_fitted(settings.id_data) and has_graph(context.scene) and (graph := current_graph(context.scene)):
        refit(context.scene, settings.id_data, graph)


class OpeningSettings(PropertyGroup):
    fitted: BoolProperty(
        name="Keep Abutting",
        description="Whenever the rooms change, reshape this opening so that it reaches exactly through the wall",
        default=True,
        update=_refit,
    )
    on_floor: BoolProperty(
        name="Stand on Floor", description="Keep the sill on the higher of the two rooms' floors", update=_refit
    )
    width: _extent(0, "Width")
    height: _extent(1, "Height")
    # Names, since undo could free a material that a live rebuild had pointed at.
    reveal: StringProperty(description="The material of the wall that it goes through", options={"HIDDEN"})
    threshold: StringProperty(description="The material of the floor before it", options={"HIDDEN"})


class FitNotes(PropertyGroup):
    """How an opening was when it was last fitted, to tell the user's changes from those that its parent passed on.

    They are on its mesh, because undo may restore a mesh without its object, or an object without its mesh.
    """

    size: FloatVectorProperty(size=2, options={"HIDDEN"})
    own_scale: FloatVectorProperty(options={"HIDDEN"})
    world_scale: FloatVectorProperty(options={"HIDDEN"})
    middle: FloatVectorProperty(description="The mean of its vertices", options={"HIDDEN"})
    anchor: FloatVectorProperty(
        description="It goes into the wall nearest this point. Refitting leaves the point alone, so a drag can free it",
        options={"HIDDEN"},
    )
    vertex_count: IntProperty(options={"HIDDEN"})


class ModellingSettings(PropertyGroup):
    former_look: StringProperty(description="How it was displayed before it became a brush", options={"HIDDEN"})
    opening: PointerProperty(type=OpeningSettings)
    lock_textures: BoolProperty(
        name="Lock Textures",
        description="Its textures move and turn with the brush, instead of staying where they are in the world",
        options=set(),
        get=lambda settings: is_locked(settings.id_data),
        set=lambda settings, locked: lock_textures(bpy.context.scene, settings.id_data, locked),
    )


def _preset(kind: str, axis: int, name: str) -> object:
    """A length that is stored in metres, so that it suits any unit scale."""

    def store(settings: PropertyGroup, value: float) -> None:
        getattr(settings, f"{kind}_metres")[axis] = value * metres_per_unit(settings.id_data)

    return FloatProperty(
        name=name,
        description=f"The {name.lower()} of the {kind} that a click cuts",
        min=0.0001,
        subtype="DISTANCE",
        options=set(),
        get=lambda settings: getattr(settings, f"{kind}_metres")[axis] / metres_per_unit(settings.id_data),
        set=store,
    )


class ToolSettings(PropertyGroup):
    opening: EnumProperty(
        name="Opening",
        description="What a click cuts",
        items=(
            ("DOORWAY", "Doorway", "A click cuts an opening that stands on the floor", 0),
            ("WINDOW", "Window", "A click cuts an opening centred on the mouse", 1),
        ),
        options=set(),
    )
    doorway_width: _preset("doorway", 0, "Width")
    doorway_height: _preset("doorway", 1, "Height")
    window_width: _preset("window", 0, "Width")
    window_height: _preset("window", 1, "Height")
    doorway_metres: FloatVectorProperty(size=2, default=(1, 2.1), options={"HIDDEN"})
    window_metres: FloatVectorProperty(size=2, default=(1.2, 1.2), options={"HIDDEN"})
    arched: BoolProperty(name="Arched", description="Round the tops of new openings", options=set())
    door: BoolProperty(name="Add Door", description="Put a door in each new doorway or hatch", options=set())
    glass: BoolProperty(name="Add Glass", description="Put a pane in each new window", options=set())
    material: PointerProperty(type=Material, name="Material", description="What Draw and Texture Wall put on walls")
    spread: EnumProperty(name="Spread", description="What a click gives the material to", items=SPREADS, options=set())
    fill: EnumProperty(name="Fill", description="What a drawn brush does to the level", items=FILLS, options=set())
    shape: EnumProperty(
        name="Shape",
        description="What a drag draws",
        items=(
            ("BOX", "Box", "A room, a wall or a platform", "MESH_CUBE", 0),
            ("CYLINDER", "Cylinder", "A round room or a column", "MESH_CYLINDER", 1),
            ("ARCH", "Arch", "A vault, or a block with an arch through it", "SPHERECURVE", 2),
            ("WEDGE", "Wedge", "A ramp or a lean-to, rising the way that you drag", "LINCURVE", 3),
            ("GABLE", "Gable", "A roof or an attic, with its ridge along the longer side", "SHARPCURVE", 4),
            ("STAIRS", "Stairs", "A flight, rising the way that you drag", "IPO_CONSTANT", 5),
        ),
        options=set(),
    )
    wall_metres: FloatProperty(default=SLAB, options={"HIDDEN"})
    wall: FloatProperty(
        name="Wall",
        description="Drawing and resizing catch on the lines of walls, and this far behind them, to leave a wall",
        min=0,
        subtype="DISTANCE",
        options=set(),
        get=lambda settings: settings.wall_metres / metres_per_unit(settings.id_data),
        set=lambda settings, value: setattr(settings, "wall_metres", value * metres_per_unit(settings.id_data)),
    )
    follow: BoolProperty(
        name="Neighbours Follow",
        description="Also move the faces that abut the dragged one, or that are the other side of its wall",
        options=set(),
    )
    texture_drag: EnumProperty(
        name="Drag",
        description="What dragging on a wall does to its texture",
        items=(
            ("MOVE", "Move", "Slide it along the wall", 0),
            ("ROTATE", "Rotate", "Turn it about the wall's middle", 1),
            ("SCALE", "Scale", "Scale it about the wall's middle", 2),
            ("SHEAR", "Shear", "Lean it over, about the wall's middle", 3),
        ),
        options=set(),
    )


def _texture_resized(settings: PropertyGroup, context: Context) -> None:
    """The reader works out the UVs of brushes that were aligned by hand, and the shell those of the rest."""
    for obj in bpy.data.objects:
        if obj.type == "MESH" and has_alignments(obj.data) and settings.id_data.name_full in materials_of(obj):
            note_change(obj)
    if build := current_build(context.scene):
        context.view_layer.update()
        update_collection(context, build.carving)


class TextureSettings(PropertyGroup):
    size: FloatVectorProperty(
        name="Texture Size",
        description="The width and height, in metres, that one repeat of the material's texture covers on walls",
        size=2,
        default=(1, 1),
        min=0.001,
        subtype="XYZ",
        options=set(),
        update=_texture_resized,
    )


def kind_changed(obj: Object) -> None:
    """Dress the object for its new kind."""
    if obj.hammerite.kind in BRUSH_KINDS:
        dress(obj)
    else:
        undress(obj)


CLASSES = (OpeningSettings, FitNotes, ModellingSettings, ToolSettings, TextureSettings)
PROPERTIES = (
    (Scene, "hammerite_tools", ToolSettings),
    (Mesh, "hammerite", FitNotes),
    (Material, "hammerite_texture", TextureSettings),
)
