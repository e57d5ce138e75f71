"""The settings of a tilemap."""

from bpy.types import PropertyGroup


class TilemapSettings(PropertyGroup):
    pass


CLASSES = (TilemapSettings,)
