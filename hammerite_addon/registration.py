"""Adds everything to Blender, and pairs each addition with its removal.

A listed module may define any of:

- ``CLASSES``: types to register, in order;
- ``PROPERTIES``: ``(owner type, name, property group)``;
- ``HANDLERS``: ``(name in bpy.app.handlers, persistent function)``;
- ``MENUS``: ``(menu, header or panel type, draw function to append)``;
- ``TOOLS``: ``(workspace tool, keyword arguments of register_tool)``;
- ``register(undo)``: anything else, pushing its own removal onto the ``ExitStack``.
"""

from contextlib import ExitStack
from types import ModuleType

import bpy

from .cli import in_blender
from .scene import modules as scene
from .scene.overrides import OVERRIDABLE, allow_overrides
from .ui import modules as ui

_undo = ExitStack()


def register() -> None:
    with ExitStack() as undo:
        for module in (*scene.MODULES, *ui.MODULES, in_blender):
            _add(module, undo)
        _undo.push(undo.pop_all())


def unregister() -> None:
    _undo.close()


def _add(module: ModuleType, undo: ExitStack) -> None:
    for cls in getattr(module, "CLASSES", ()):
        if issubclass(cls, bpy.types.PropertyGroup):
            allow_overrides(cls)
        bpy.utils.register_class(cls)
        undo.callback(bpy.utils.unregister_class, cls)
    for owner, name, group in getattr(module, "PROPERTIES", ()):
        setattr(owner, name, bpy.props.PointerProperty(type=group, override=OVERRIDABLE))
        undo.callback(delattr, owner, name)
    for event, handler in getattr(module, "HANDLERS", ()):
        getattr(bpy.app.handlers, event).append(handler)
        undo.callback(getattr(bpy.app.handlers, event).remove, handler)
    for menu, draw in getattr(module, "MENUS", ()):
        menu.append(draw)
        undo.callback(menu.remove, draw)
    if not bpy.app.background:
        for tool, placement in getattr(module, "TOOLS", ()):
            bpy.utils.register_tool(tool, **placement)
            undo.callback(bpy.utils.unregister_tool, tool)
    if hasattr(module, "register"):
        module.register(undo)
