"""How a scene's graph is shown."""

from bpy.types import PropertyGroup


class ViewSettings(PropertyGroup):
    pass


CLASSES = (ViewSettings,)
