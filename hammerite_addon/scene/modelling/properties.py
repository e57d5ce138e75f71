"""What the modelling tools remember about an object and a scene."""

from bpy.props import BoolProperty, FloatProperty, FloatVectorProperty, IntProperty, PointerProperty, StringProperty
from bpy.types import Material, Object, PropertyGroup, Scene

from ..kinds import BRUSH_KINDS
from .looks import dress, undress


def _extent(axis: int, name: str) -> object:
    def resize(settings: PropertyGroup, value: float) -> None:
        from .openings import resize_opening

        resize_opening(settings.id_data, axis, value)

    return FloatProperty(
        name=name,
        description=f"The {name.lower()} of the opening",
        min=0.0001,
        subtype="DISTANCE",
        get=lambda settings: settings.size[axis],
        set=resize,
    )


class OpeningSettings(PropertyGroup):
    fitted: BoolProperty(
        name="Keep Abutting",
        description="Whenever the rooms change, reshape this opening so that it reaches exactly through the wall",
    )
    on_floor: BoolProperty(name="Stand on Floor", description="Keep the sill on the higher of the two rooms' floors")
    width: _extent(0, "Width")
    height: _extent(1, "Height")
    # As they were when it was last fitted, to tell the user's changes from those that its parent passed on.
    size: FloatVectorProperty(size=2, options={"HIDDEN"})
    own_scale: FloatVectorProperty(options={"HIDDEN"})
    world_scale: FloatVectorProperty(options={"HIDDEN"})
    vertex_count: IntProperty(options={"HIDDEN"})


class ModellingSettings(PropertyGroup):
    former_look: StringProperty(description="How it was displayed before it became a brush", options={"HIDDEN"})
    opening: PointerProperty(type=OpeningSettings)


class ToolSettings(PropertyGroup):
    material: PointerProperty(type=Material, name="Material", description="What the Texture tool puts on walls")


def kind_changed(obj: Object) -> None:
    """Dress the object for its new kind."""
    if obj.hammerite.kind in BRUSH_KINDS:
        dress(obj)
    else:
        undress(obj)


CLASSES = (OpeningSettings, ModellingSettings, ToolSettings)
PROPERTIES = ((Scene, "hammerite_tools", ToolSettings),)
