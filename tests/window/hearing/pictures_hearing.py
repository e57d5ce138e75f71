"""Makes the picture in docs/sky-zones-and-weather.md. Run it by path, with ``--screen 1500x1000``."""

import runpy
from pathlib import Path

import bpy

from hammerite_addon.ui.sound.readout import current_readout
from harness.window import save_png

ROOT = Path(__file__).parents[3]


def test_picture(window):
    bpy.context.preferences.system.viewport_aa = "8"
    runpy.run_path(ROOT / "examples" / "market.py")["build"]()
    scene = bpy.context.scene
    scene.hammerite.hearing.sounds_folder = "//"
    scene.hammerite.view.overlay = "WEATHER"
    scene.objects["Listener"].animation_data_clear()
    scene.objects["Listener"].location = -8.6, -2.2, 1.6
    scene.objects["Rain"].hammerite.weather.sound_file = scene.objects["Drip"].hammerite.sound.sound_file = ""
    bpy.ops.object.select_all(action="DESELECT")
    scene.objects["Drip"].select_set(True)
    bpy.context.view_layer.objects.active = None
    yield from window.look((5, 1.5, 0), distance=33, ortho=True)
    yield from window.open_sidebar()
    yield from window.until(lambda: current_readout(bpy.context))
    yield 1
    pixels, area = (yield from window.screenshot()), window.area
    save_png(pixels[area.y : area.y + area.height, area.x : area.x + area.width], ROOT / "docs/images/weather.png")
