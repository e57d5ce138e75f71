"""Working the modelling tools in the window, at points of the world, with as few redraws as can be."""

import bpy


def use(tool, **settings):
    bpy.ops.wm.tool_set_by_id(name=f"hammerite.{tool}_tool")
    for name, value in settings.items():
        setattr(bpy.context.scene.hammerite_tools, name, value)


def move(window, point, **modifiers):
    yield from window.move(window.project(point), **modifiers)


def click(window, point, **modifiers):
    window.send("MOUSEMOVE", "NOTHING", window.project(point), **modifiers)
    for value in ("PRESS", "RELEASE"):
        window.send("LEFTMOUSE", value, **modifiers)
    yield


def drag(window, start, end, typing="", **modifiers):
    """The typing comes before the button is let go."""
    window.send("MOUSEMOVE", "NOTHING", window.project(start), **modifiers)
    window.send("LEFTMOUSE", "PRESS", **modifiers)
    for _ in range(2):  # Blender takes the first move for the start of a drag
        window.send("MOUSEMOVE", "NOTHING", window.project(end), **modifiers)
    if typing:
        yield from window.type(typing)
    window.send("LEFTMOUSE", "RELEASE", **modifiers)
    yield
