"""The pictures in docs/viewport.md, for scripts/pictures.py."""

import runpy
from pathlib import Path

import bpy
import pytest

from harness.pictures import picture

ROOT = Path(__file__).parents[2]


@pytest.fixture
def view(window):
    """The overlay's settings, in the example level."""
    runpy.run_path(str(ROOT / "examples/market.py"))["build"]()
    bpy.context.preferences.view.ui_scale = 2
    bpy.context.scene.hammerite.hearing.show = False
    shading, overlay = window.space.shading, window.space.overlay
    shading.color_type = "TEXTURE"
    overlay.show_text = overlay.show_cursor = overlay.show_extras = overlay.show_relationship_lines = False
    shading.show_cavity, shading.cavity_type, shading.show_specular_highlight = True, "WORLD", False
    overlay.show_floor = overlay.show_ortho_grid = overlay.show_object_origins = False
    overlay.show_axis_x = overlay.show_axis_y = False
    window.space.show_region_tool_header = window.space.show_gizmo_navigate = False
    bpy.context.view_layer.objects.active = bpy.data.objects["Market"]
    for obj in bpy.context.scene.objects:
        obj.select_set(obj.name == "Market")
    return bpy.context.scene.hammerite.view


def test_overview(window, view):
    bpy.ops.screen.screen_full_area()
    yield
    view.overlay, view.opacity = "ACOUSTICS", 0.65
    bpy.ops.wm.tool_set_by_id(name="hammerite.audio_portals")
    yield from window.open_sidebar()
    yield from window.look((0.4, 0.6, -1.2), direction=(-0.5, 0.7, -0.85), distance=37)
    yield from window.move(window.project((-4, 3.3, 2.2)))
    yield from picture(window, "overview")


def test_floorplan(window, view):
    bpy.ops.screen.screen_full_area()
    yield
    bpy.data.objects["Street Window 1"].location.y += 0.03
    bpy.ops.hammerite.rebuild_audio_graph()
    view.overlay = "ROOMS"
    yield from window.open_sidebar()
    yield from window.look((1.5, 1.5, 0), distance=34, ortho=True)
    yield from picture(window, "floorplan")
