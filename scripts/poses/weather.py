"""The picture in docs/sky-zones-and-weather.md, for scripts/pictures.py."""

import runpy
from pathlib import Path

import bpy

from hammerite_addon.ui.sound.readout import current_readout
from hammerite_addon.ui.views.baking import progress
from harness.pictures import picture

ROOT = Path(__file__).parents[2]


def test_picture(window):
    runpy.run_path(ROOT / "examples" / "market.py")["build"]()
    scene = bpy.context.scene
    scene.hammerite.hearing.sounds_folder = "//"
    scene.hammerite.view.overlay = "WEATHER"
    scene.objects["Listener"].animation_data_clear()
    scene.objects["Listener"].location = -8.6, -2.2, 1.6
    for obj in scene.objects:  # their files are not written, which would be a problem
        obj.hammerite.weather.sound_file = obj.hammerite.sound.sound_file = ""
    bpy.ops.object.select_all(action="DESELECT")
    scene.objects["Drip"].select_set(True)
    bpy.context.view_layer.objects.active = None
    yield from window.look((5, 1.5, 0), distance=33, ortho=True)
    yield from window.open_sidebar()
    yield from window.until(lambda: current_readout(bpy.context) and not progress(), 120)
    yield from picture(window, "weather")
