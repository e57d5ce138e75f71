"""``Object.hammerite`` and ``Scene.hammerite``. Files store enum numbers, so those never change."""

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, FloatVectorProperty, IntProperty, PointerProperty
from bpy.types import PropertyGroup

from .modelling.properties import ModellingSettings, kind_changed
from .sound.properties import DoorSettings, HearingSettings, SoundSettings, WeatherSettings
from .tiles.properties import TilemapSettings
from .view_settings import ViewSettings

BRUSH_KINDS = ("AIR", "SOLID")


def kind_of(obj: bpy.types.Object) -> str:
    """Reading ``obj.hammerite`` would add our settings to an object that has none."""
    return obj.hammerite.kind if obj.is_property_set("hammerite") else "NONE"


class ObjectSettings(PropertyGroup):
    kind: EnumProperty(
        name="Kind",
        description="What this object is to Hammerite",
        items=[
            ("NONE", "None", "An ordinary object", "BLANK1", 0),
            ("AIR", "Air", "Hollows out a room", "MESH_CUBE", 1),
            ("SOLID", "Solid", "Fills air of the same or a lower order", "META_CUBE", 2),
            ("DOOR", "Door", "Weakens sound through an opening", "MOD_BUILD", 3),
            ("WEATHER", "Weather", "A sound heard from outdoors, wherever this object stands", "MOD_FLUIDSIM", 4),
            ("SOUND", "Sound", "A sound that comes from this point", "SPEAKER", 5),
            ("TILEMAP", "Tilemap", "A grid of tiles whose walls make rooms", "MESH_GRID", 6),
        ],
        update=lambda settings, _: kind_changed(settings.id_data),
    )
    order: IntProperty(
        name="Order",
        description="A solid fills air of the same or a lower order. Air of a higher order cuts through it",
    )
    lighting: EnumProperty(
        name="Interior / exterior",
        description="Whether daylight reaches this brush's rooms. It does not change how weather is heard",
        items=[
            ("AUTO", "Auto (from the sky)", "Reaches the sky if any chain of openings leads there", 0),
            ("INTERIOR", "Interior", "Never reaches the sky, and passes no daylight on to other rooms", 1),
            ("EXTERIOR", "Exterior", "Reaches the sky, whatever is in the way", 2),
        ],
    )
    zone: EnumProperty(
        name="Zone Type",
        description="How weather is heard in this brush's rooms",
        items=[
            ("AUTO", "Auto", "Exterior if the room has a sky face of its own, otherwise Interior", 0),
            ("INTERIOR", "Interior", "Weather is heard from the ways out", 1),
            ("EXTERIOR", "Exterior", "Weather is heard all round, at full level", 2),
            ("SEMI_EXTERIOR", "Semi-exterior", "Between the two, as under an awning or an arch", 3),
        ],
    )
    exposure: FloatProperty(
        name="Weather Exposure",
        description="How open a Semi-exterior zone is: 0 is fully sheltered, 1 is outdoors",
        default=0.5,
        min=0,
        max=1,
        subtype="FACTOR",
    )
    excluded: BoolProperty(
        name="Exclude from Audio",
        description="Sound neither enters nor crosses this brush's rooms. They are still carved and lit",
    )
    passage: BoolProperty(
        name="Passage",
        description="A doorway or window through a wall: it takes one name and one door, and has no reverb of its own",
    )
    override_reverb: BoolProperty(
        name="Override Reverb",
        description="Set the reverberation time by hand instead of working it out from the walls",
    )
    reverb: FloatVectorProperty(
        name="Reverb Time",
        description="Seconds for sound to fall by 60 dB in the low, middle and high band",
        default=(1, 1, 1),
        min=0.01,
        soft_max=10,
    )
    own_uvs: BoolProperty(
        name="Own UVs",
        description="Texture this brush's walls with its own UV map instead of aligning textures to the world",
    )
    generation: IntProperty(
        description="Raised when the brush becomes a new one, so that its rooms get new ids and no names",
        options={"HIDDEN"},
    )
    modelling: PointerProperty(type=ModellingSettings)
    door: PointerProperty(type=DoorSettings)
    weather: PointerProperty(type=WeatherSettings)
    sound: PointerProperty(type=SoundSettings)
    tilemap: PointerProperty(type=TilemapSettings)


class SceneSettings(PropertyGroup):
    live: BoolProperty(name="Live Rebuild", description="Carve the level again as you edit it", default=True)
    view: PointerProperty(type=ViewSettings)
    hearing: PointerProperty(type=HearingSettings)


CLASSES = (ObjectSettings, SceneSettings)
PROPERTIES = ((bpy.types.Object, "hammerite", ObjectSettings), (bpy.types.Scene, "hammerite", SceneSettings))
