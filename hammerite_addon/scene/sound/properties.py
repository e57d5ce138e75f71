"""The settings of doors, weather and sounds."""

from bpy.props import FloatProperty, StringProperty
from bpy.types import PropertyGroup


class DoorSettings(PropertyGroup):
    portal: StringProperty(name="Opening", description="The name of the opening that this door fills")
    openness: FloatProperty(name="Openness", description="0 is shut, 1 is wide open", min=0, max=1, subtype="FACTOR")


class WeatherSettings(PropertyGroup):
    pass


class SoundSettings(PropertyGroup):
    pass


class HearingSettings(PropertyGroup):
    pass


CLASSES = (DoorSettings, WeatherSettings, SoundSettings, HearingSettings)
