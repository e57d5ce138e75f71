"""The settings of doors, weather, sounds, materials and the listener. Files store enum numbers: never change them."""

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, FloatVectorProperty, PointerProperty, StringProperty
from bpy.types import Context, Material, Object, PropertyGroup

from ...core.sound.presets import CUSTOM, GENERIC, PRESETS
from ..names import all_names
from ..sync.watch import note_change

_BLEND_RELATIVE = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5) else set()


def _changed(settings: PropertyGroup, _: Context) -> None:
    """Blender does not report a change that a script makes."""
    note_change(settings.id_data)


def _opening_names(_: PropertyGroup, context: Context, __: str) -> list[str]:
    return all_names(context.scene)


class DoorSettings(PropertyGroup):
    portal: StringProperty(
        name="Opening",
        description="The name of the opening that this door fills. Leave it empty for the one that the door stands in",
        update=_changed,
        search=_opening_names,
        search_options={"SORT", "SUGGESTION"},
    )
    openness: FloatProperty(
        name="Openness",
        description="0 is shut and 1 is wide open. A window pane is a door that stays shut",
        update=_changed,
        min=0,
        max=1,
        subtype="FACTOR",
    )
    loss_db: FloatProperty(
        name="Loss",
        description="How many dB the door takes off when it is shut, and more in the high band. Glass takes about 15",
        update=_changed,
        default=20,
        min=0,
        max=120,
        soft_max=60,
        step=100,
        precision=1,
    )
    size: FloatVectorProperty(
        name="Size",
        description="The width and height that the door covers, which set its share of an opening with several. "
        "Leave it at zero for that of its own mesh",
        update=_changed,
        size=2,
        min=0,
        subtype="XYZ_LENGTH",
    )


class _Playable:
    sound_file: StringProperty(
        name="Sound File", description="The path of the sound, from the scene's sounds folder", update=_changed
    )
    autoplay: BoolProperty(
        name="Autoplay",
        description="Start with the level, and so with Audition and Render Walk",
        update=_changed,
        default=True,
        options=set(),
    )
    loop: BoolProperty(
        name="Loop",
        description="Play the sound again each time that it ends",
        update=_changed,
        default=True,
        options=set(),
    )


def _volume(description: str) -> object:
    return FloatProperty(
        name="Volume",
        description=description,
        update=_changed,
        min=-120,
        max=120,
        soft_min=-60,
        soft_max=12,
        step=100,
        precision=1,
    )


class WeatherSettings(_Playable, PropertyGroup):
    volume: _volume("The level outdoors, in dB")
    direction: FloatVectorProperty(
        name="Direction",
        description="The way that the sound travels, in world axes: (0, 0, -1) is thunder overhead. "
        "At zero it comes in by the ways out of each room",
        update=_changed,
        subtype="XYZ",
        min=-1e6,
        max=1e6,
        soft_min=-1,
        soft_max=1,
    )


class SoundSettings(_Playable, PropertyGroup):
    volume: _volume("The level one metre away in the open, in dB")


class HearingSettings(PropertyGroup):
    sounds_folder: StringProperty(
        name="Sounds Folder",
        description="Your game's sounds folder, where the paths of sound files start. // is the folder of this file",
        update=_changed,
        default="//",
        subtype="DIR_PATH",
        options=_BLEND_RELATIVE,
    )
    listener: PointerProperty(
        name="Listener",
        description="The object that hears the level. Without one, the 3D view does, and Render Walk uses the camera",
        type=Object,
    )
    show: BoolProperty(
        name="Show Arrivals",
        description="Draw where the listener hears the weather from, and the path of each selected sound",
        default=True,
        options=set(),
    )


class MaterialSettings(PropertyGroup):
    preset: EnumProperty(
        name="Acoustics",
        description="How much sound walls of this material absorb, and how much they pass if they are set to",
        update=_changed,
        items=[
            *[
                (
                    key,
                    label,
                    "Absorbs {:.0%} of the low band, {:.0%} of the middle and {:.0%} of the high".format(*a),
                    n,
                )
                for n, key, label, a, _ in PRESETS
            ],
            (CUSTOM, "Custom", "Set the figures for each band yourself", 1000),
        ],
        default=GENERIC.key,
        options=set(),
    )
    absorption: FloatVectorProperty(
        name="Absorption",
        description="The share of sound that is absorbed below 800 Hz, from 800 Hz to 8 kHz, and above",
        update=_changed,
        default=GENERIC.absorption,
        min=0,
        max=1,
        options=set(),
    )
    passes_sound: BoolProperty(
        name="Passes Sound",
        description="Let sound through walls and floors up to a metre thick that have this material on either face",
        update=_changed,
        options=set(),
    )
    transmission: FloatVectorProperty(
        name="Transmission",
        description="The share of sound that a wall 10 cm thick passes in each band. Twice as thick passes a quarter",
        update=_changed,
        default=GENERIC.transmission,
        min=0,
        max=1,
        precision=3,
        options=set(),
    )


CLASSES = (DoorSettings, WeatherSettings, SoundSettings, HearingSettings, MaterialSettings)
PROPERTIES = ((Material, "hammerite", MaterialSettings),)
