"""What the modelling tools remember about an object."""

from bpy.types import Object, PropertyGroup


class ModellingSettings(PropertyGroup):
    pass


def kind_changed(obj: Object) -> None:
    """Dress the object for its new kind."""


CLASSES = (ModellingSettings,)
