"""Letting library overrides change our settings. Blender allows that only for properties that each ask for it."""

from collections.abc import Iterable
from contextlib import ExitStack
from inspect import get_annotations

import bpy
from bpy.app.handlers import persistent
from bpy.props import CollectionProperty
from bpy.types import ID, PropertyGroup

from .sync.watch import on_edit

OVERRIDABLE = {"LIBRARY_OVERRIDABLE"}


def allow_overrides(group: type[PropertyGroup]) -> None:
    """Call it before the group is registered. A property that says ``override=set()`` stays as its library has it."""
    for cls in group.__mro__:
        for declared in get_annotations(cls).values():
            # One with a setter stores nothing, and Blender would call that to apply the override.
            if hasattr(declared, "keywords") and "set" not in declared.keywords:
                is_list = declared.function is CollectionProperty
                declared.keywords.setdefault("override", OVERRIDABLE | ({"USE_INSERTION"} if is_list else set()))


def _prepare_references(blocks: Iterable[ID]) -> None:
    """Blender 5 loses the changes within a group that the library's data-block has never used. Reading it makes it."""
    for block in blocks:
        if block.override_library and block.override_library.reference:
            _mirror_groups(block, block.override_library.reference, "hammerite")


def _mirror_groups(own: ID | PropertyGroup, reference: ID | PropertyGroup, prefix: str = "") -> None:
    for each in own.bl_rna.properties:
        name = each.identifier
        in_use = each.type == "POINTER" and each.is_runtime and name.startswith(prefix) and own.is_property_set(name)
        if in_use and isinstance(group := getattr(own, name), PropertyGroup):
            _mirror_groups(group, getattr(reference, name))


@persistent
def _on_save(*_: object) -> None:
    if bpy.data.libraries:
        _prepare_references([*bpy.data.objects, *bpy.data.materials, *bpy.data.meshes])


def register(undo: ExitStack) -> None:
    on_edit.add(undo, _prepare_references)


HANDLERS = (("save_pre", _on_save),)
