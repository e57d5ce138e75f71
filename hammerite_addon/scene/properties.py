"""``Object.hammerite`` and ``Scene.hammerite``. Files store enum numbers, so those never change."""

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Collection, Context, Object, PropertyGroup

from ..core.navigation.agent import Agent
from .doors.properties import LeafSettings
from .finding.properties import FoundSettings, RoomSearch
from .modelling.properties import ModellingSettings, kind_changed
from .sound.properties import DoorSettings, HearingSettings, SoundSettings, WeatherSettings
from .sync.labels import OpeningLabel
from .sync.watch import note_change
from .tiles.properties import TilemapSettings
from .view_settings import ViewSettings


def _changed(settings: PropertyGroup, _: Context) -> None:
    note_change(settings.id_data)


def _kind_changed(settings: PropertyGroup, context: Context) -> None:
    kind_changed(settings.id_data)
    _changed(settings, context)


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
            (
                "PLAYER_START",
                "Player Start",
                "Where the player's feet start, facing this object's +Y",
                "ARMATURE_DATA",
                7,
            ),
        ],
        update=_kind_changed,
    )
    order: IntProperty(
        name="Order",
        description="A solid fills air of the same or a lower order. Air of a higher order cuts through it",
        update=_changed,
    )
    lighting: EnumProperty(
        name="Interior / exterior",
        description="Whether daylight reaches this brush's rooms. It does not change how weather is heard",
        items=[
            ("AUTO", "Auto (from the sky)", "Reaches the sky if any chain of openings leads there", 0),
            ("INTERIOR", "Interior", "Never reaches the sky, and passes no daylight on to other rooms", 1),
            ("EXTERIOR", "Exterior", "Reaches the sky, whatever is in the way", 2),
        ],
        update=_changed,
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
        update=_changed,
    )
    exposure: FloatProperty(
        name="Weather Exposure",
        description="How open a Semi-exterior zone is: 0 is fully sheltered, 1 is outdoors",
        default=0.5,
        min=0,
        max=1,
        subtype="FACTOR",
        update=_changed,
    )
    excluded: BoolProperty(
        name="Exclude from Audio",
        description="Sound neither enters nor crosses this brush's rooms. They are still carved and lit",
        update=_changed,
    )
    passage: BoolProperty(
        name="Passage",
        description="A doorway or window through a wall: it is one opening with one name, and has no reverb of its own",
        update=_kind_changed,
    )
    override_reverb: BoolProperty(
        name="Override Reverb",
        description="Set the reverberation time by hand instead of working it out from the walls",
        update=_changed,
    )
    reverb: FloatVectorProperty(
        name="Reverb Time",
        description="Seconds for sound to fall by 60 dB in the low, middle and high band",
        default=(1, 1, 1),
        min=0.01,
        soft_max=10,
        update=_changed,
    )
    own_uvs: BoolProperty(
        name="Own UVs",
        description="Texture this brush's walls with its own UV map instead of aligning textures to the world",
        update=_changed,
    )
    hide_walls: BoolProperty(
        name="Hide Walls",
        description="Leave this brush's own walls out of the shell, because the level's meshes stand there",
        update=_changed,
    )
    generation: IntProperty(
        description="Raised when the brush becomes a new one, so that its rooms get new ids and no names",
        options={"HIDDEN"},
        update=_changed,
    )
    labels: CollectionProperty(type=OpeningLabel, options={"HIDDEN"}, override=set())
    has_own_names: BoolProperty(
        description="Whether an appended brush has taken what names its first file kept for it", options={"HIDDEN"}
    )
    modelling: PointerProperty(type=ModellingSettings)
    found: PointerProperty(type=FoundSettings)
    door: PointerProperty(type=DoorSettings)
    leaf: PointerProperty(type=LeafSettings)
    weather: PointerProperty(type=WeatherSettings)
    sound: PointerProperty(type=SoundSettings)
    tilemap: PointerProperty(type=TilemapSettings)


class GeneratedPart(PropertyGroup):
    """Its name is that of its chunk of rooms."""

    role: StringProperty()
    object: PointerProperty(type=Object)


class GeneratedFolder(PropertyGroup):
    collection: PointerProperty(type=Collection)


class SceneSettings(PropertyGroup):
    live: BoolProperty(
        name="Live Rebuild", description="Carve the level again as you edit it", default=True, update=_changed
    )
    highest_step: FloatProperty(
        name="Highest Step (m)",
        description="What the exported navigation mesh and Play in Godot walk up without a jump",
        default=Agent.step,
        min=0,
        max=Agent.height / 2,
    )
    parts: CollectionProperty(type=GeneratedPart, options={"HIDDEN"})
    folders: CollectionProperty(type=GeneratedFolder, options={"HIDDEN"})
    labels: CollectionProperty(type=OpeningLabel, options={"HIDDEN"}, override=set())
    searches: CollectionProperty(type=RoomSearch, options={"HIDDEN"})
    view: PointerProperty(type=ViewSettings)
    hearing: PointerProperty(type=HearingSettings)


CLASSES = (ObjectSettings, GeneratedPart, GeneratedFolder, SceneSettings)
PROPERTIES = ((bpy.types.Object, "hammerite", ObjectSettings), (bpy.types.Scene, "hammerite", SceneSettings))
