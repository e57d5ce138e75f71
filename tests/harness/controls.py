"""Buttons and fields, worked with the pointer and the keyboard.

Blender does not say where a button is, only which one is under the pointer. So each is looked for, starting from where
it usually is: ``near`` is that place, in pixels from the top left of its region. A wrong guess only takes longer.
"""

import math

import bpy

from .window import Window

_STEP = 14


class Controls:
    """Those of one region of the 3D viewport: "UI" is the sidebar."""

    def __init__(self, kind):
        self.kind, self.window = kind, Window()

    def click(self, name, near):
        yield from self._point_at(name, near)
        yield from self.window.tap("LEFTMOUSE")

    def enter(self, name, near, value):
        yield from self._point_at(name, near)
        yield from self.window.tap("RET")
        yield from self.window.type(f"{value}\n")

    def _point_at(self, name, near):
        """A name is that of a property, such as ``size[1]``, or a part of an operator's call."""
        region = self.window.region_of(self.kind)
        x, y = region.x + near[0], region.y + region.height - near[1]
        if "HEADER" in self.kind:
            places = [(each, y) for each in range(region.x + near[0] % _STEP, region.x + region.width, _STEP)]
        else:
            places = [(x, each) for each in range(region.y + (y - region.y) % _STEP, region.y + region.height, _STEP)]
        for place in sorted(places, key=lambda place: math.dist(place, (x, y))):
            yield from self.window.move(place)
            if name in self._under_pointer():
                return
        raise AssertionError(f"{name} is not in the {self.kind} region")

    def _under_pointer(self):
        with bpy.context.temp_override(region=self.window.region_of(self.kind)):
            if bpy.ops.ui.copy_python_command_button.poll():
                bpy.ops.ui.copy_python_command_button()
                return bpy.context.window_manager.clipboard
            return "{1}[{2}]".format(*bpy.context.property) if bpy.context.property else ""
