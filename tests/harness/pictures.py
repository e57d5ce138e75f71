"""Screenshots for the manual. They are taken only when scripts/pictures.py says where they go."""

from pathlib import Path

import bpy

from .window import PICTURES_FOLDER, save_png


def picture(window, name):
    """Of the 3D viewport, with its header and sidebar."""
    if PICTURES_FOLDER:
        bpy.context.preferences.system.viewport_aa = "8"
        yield 1
        pixels, area = (yield from window.screenshot()), window.area
        viewport = pixels[area.y : area.y + area.height, area.x : area.x + area.width]
        save_png(viewport, Path(PICTURES_FOLDER, f"{name}.png"))
        bpy.context.preferences.system.viewport_aa = "OFF"
