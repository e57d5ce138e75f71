"""Letting library overrides change our settings. Blender allows that only for properties that each ask for it."""

from inspect import get_annotations

from bpy.props import CollectionProperty
from bpy.types import PropertyGroup

OVERRIDABLE = {"LIBRARY_OVERRIDABLE"}


def allow_overrides(group: type[PropertyGroup]) -> None:
    """Call it before the group is registered. A property that says ``override=set()`` stays as its library has it."""
    for cls in group.__mro__:
        for declared in get_annotations(cls).values():
            # One with a setter stores nothing, and Blender would call that to apply the override.
            if hasattr(declared, "keywords") and "set" not in declared.keywords:
                is_list = declared.function is CollectionProperty
                declared.keywords.setdefault("override", OVERRIDABLE | ({"USE_INSERTION"} if is_list else set()))
