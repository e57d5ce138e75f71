"""Screenshots for the manual. They are taken only when scripts/pictures.py says where they go."""

import os
from pathlib import Path

import bpy

from .window import save_png

FOLDER = os.environ.get("PICTURES_FOLDER")


def picture(window, name):
    """Of the 3D viewport, with its header and sidebar."""
    if FOLDER:
        bpy.context.preferences.system.viewport_aa = "8"
        yield 1
        pixels, area = (yield from window.screenshot()), window.area
        save_png(pixels[area.y : area.y + area.height, area.x : area.x + area.width], Path(FOLDER, f"{name}.png"))
        bpy.context.preferences.system.viewport_aa = "OFF"
