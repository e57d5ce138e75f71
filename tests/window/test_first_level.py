"""Follows docs/first-level.md with the pointer and the keyboard. There is a function for each of its sections."""

import json
import shutil
from pathlib import Path

import bpy
import numpy as np
import pytest

from hammerite_addon.core.level.brush import Zone
from hammerite_addon.scene.play import Game
from hammerite_addon.scene.session import session
from hammerite_addon.scene.storage.builds import current_graph, looks_out_of_date
from hammerite_addon.ui.sound.readout import current_readout
from harness.controls import Controls
from harness.pictures import picture
from harness.window import PICTURES_FOLDER, save_png
from support.modelling import box_of
from support.mouse import drag

SIDEBAR, HEADER, TOOL_SETTINGS = map(Controls, ("UI", "HEADER", "TOOL_HEADER"))
EMPTY_SPACE = (280, 640)
REDO_ROWS = {"Header": 12, "Add Door": 181, "Name": 227}
"""Pixels from the top of the redo panel, whose fields Blender 5 does not name."""


@pytest.fixture
def factory_file(window):
    window.reset(factory=True)
    bpy.context.preferences.view.filebrowser_display_type = "SCREEN"


def test_a_first_level(window, factory_file, tmp_path):
    yield from block_out(window)
    yield from cut_the_front_door(window)
    yield from read_the_floorplan(window)
    yield from make_a_mistake_and_fix_it(window)
    yield from add_rain(window, tmp_path)
    yield from play_it(window)
    yield from export(window, tmp_path)


def block_out(window):
    yield from key(window, "DEL")
    assert "Cube" not in bpy.context.scene.objects
    yield from window.open_sidebar()
    yield from key(window, "NUMPAD_7")
    yield from key(window, "TAB", shift=True)
    yield from SIDEBAR.click("draw_tool", (60, 175))
    drags = {"Hall": [(-2.1, -1.9), (1.9, 2.1)], "Kitchen": [(-2, 2), (2.1, 4.9)], "Yard": [(-2.35, 5), (-6.1, -4)]}
    for name, corners in drags.items():
        yield from drag(window, *[(x, y, 0) for x, y in corners])
        if name == "Yard":
            yield from picture(window, "first-level-rooms")
        yield from window.tap("RET")
        yield from rename(window, name)
        yield from rebuilt(window)
    assert box_of(bpy.context.object) == pytest.approx([-6, -4, 0, -2.3, 5, 3])
    yield from SIDEBAR.click("mark_sky()", (60, 231))
    graph = yield from rebuilt(window)
    assert joined(graph) == {"Hall Kitchen"}
    assert graph.room_brushes.name[graph.reaches_sky].tolist() == ["Yard"]


def cut_the_front_door(window):
    yield from window.look((0, 0, 0), direction=(-0.8, 0.4, -0.45), distance=18)
    yield from key(window, "TAB", shift=True)
    yield from SIDEBAR.click("opening_tool", (60, 160))
    yield from click_on(window, (-2, 0, 1.2))
    yield from adjust(window, "Header")
    yield from adjust(window, "Name", "front door")
    yield from adjust(window, "Add Door")
    graph = yield from rebuilt(window)
    assert "front door" in graph.portals.name
    assert graph.reaches_sky.all()
    yield from picture(window, "first-level-door")


def read_the_floorplan(window):
    yield from key(window, "NUMPAD_7")
    yield from TOOL_SETTINGS.click("opening[", (125, 13))
    yield from click_on(window, (-2.1, 3.5, 0))
    yield from SIDEBAR.click("select_box", (60, 160))
    graph = yield from rebuilt(window)
    assert joined(graph) == {"Hall Kitchen", "Doorway Hall", "Doorway Yard", "Kitchen Window", "Window Yard"}
    assert bpy.data.objects["Window"].matrix_world.translation.z == pytest.approx(0.9)
    yield from show_overlay(window, "ACOUSTICS")
    assert graph.room_brushes.name[graph.zone == Zone.EXTERIOR].tolist() == ["Yard"]
    yield from picture(window, "first-level-floorplan")
    yield from show_overlay(window, "ROOMS")


def make_a_mistake_and_fix_it(window):
    yield from click_on(window, (1, 4.2, 0))
    yield from window.type("gy0.02\n")
    assert (yield from problems(window)) == ["rooms-nearly-touch"]
    yield from picture(window, "first-level-gap")
    yield from SIDEBAR.click("fix_problem", (120, 440))
    assert (yield from problems(window)) == []
    yield from key(window, "Z", ctrl=True)
    assert (yield from problems(window)) == ["rooms-nearly-touch"]
    yield from key(window, "Z", ctrl=True, shift=True)
    assert "Hall Kitchen" in joined((yield from rebuilt(window)))


def add_rain(window, folder):
    # The Save dialog is the one step that is not clicked through: it is all Blender's own.
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "house.blend"))
    yield from choose(window, "Hammerite Weather")
    yield from SIDEBAR.click("make_rain", (120, 540))
    yield from choose(window, "Hammerite Listener")
    yield from window.type("gy-1\n")
    yield from show_overlay(window, "WEATHER")
    assert (yield from ways_in(window))[0] == "Kitchen"
    yield from picture(window, "first-level-rain")
    yield from click_on(window, (-2.15, 0.3, 0))
    yield from SIDEBAR.enter("openness[", (170, 600), 1)
    assert (yield from ways_in(window)) == ["front door", "Kitchen"]


def play_it(window):
    """tests/system/godot tries the walk itself. Starting it on this slow screen is left to the making of pictures."""
    yield from choose(window, "Hammerite Player Start")
    assert (yield from rebuilt(window)).rooms_at(np.add([bpy.context.object.location], (0, 0, 1))).all()
    if PICTURES_FOLDER and shutil.which("godot"):
        yield from SIDEBAR.click("play_in_godot", (200, 14))
        game = session.of_file(Game)
        yield from window.until(lambda: game.process, 240)
        yield 60  # Godot compiles its shaders
        save_png((yield from window.screenshot()), Path(PICTURES_FOLDER, "first-level-game.png"))
        game.close()


def export(window, folder):
    yield from key(window, "S", ctrl=True)
    yield from choose(window, "Export Hammerite Level")
    yield 0.3
    yield from key(window, "RET")
    yield from window.until((folder / "house.glb").exists)
    level = json.loads((folder / "house.graph.json").read_bytes())
    (door,), (rain,) = level["doors"], level["weather"]
    assert (len(level["rooms"]), level["diagnostics"], door["openness"]) == (5, [], 1)
    assert [portal["id"] for portal in level["portals"] if portal["name"] == "front door"] == [door["portal_id"]]
    assert (folder / rain["sound_file"]).exists()


def key(window, name, **modifiers):
    window.send("MOUSEMOVE", "NOTHING", EMPTY_SPACE)
    yield from window.tap(name, **modifiers)


def choose(window, entry):
    """From the menus, by way of their search."""
    yield from key(window, "F3")
    yield from window.type(entry)
    yield from window.tap("RET")


def adjust(window, row, value=None):
    """Click a row of the redo panel, and type into it."""
    panel = window.region_of("HUD")
    yield from window.move((panel.x + 0.55 * panel.width, panel.y + panel.height - REDO_ROWS[row]))
    yield from window.tap("LEFTMOUSE")
    if value is not None:
        yield from window.type(f"{value}\n")


def rename(window, name):
    yield from key(window, "F2")
    yield from window.type(f"{name}\n")


def show_overlay(window, overlay):
    yield from HEADER.click("overlay[", (420, 13))
    yield from window.tap(overlay[0])
    assert bpy.context.scene.hammerite.view.overlay == overlay


def click_on(window, point):
    yield from window.move(window.project(point))
    yield from window.tap("LEFTMOUSE")


def rebuilt(window):
    """The graph, once Live Rebuild has caught up."""
    yield from window.until(lambda: not looks_out_of_date(bpy.context.scene))
    return current_graph(bpy.context.scene)


def joined(graph):
    return {" ".join(sorted(names)) for names in graph.room_brushes.name[graph.portal_rooms]}


def problems(window):
    return [problem.code for problem in (yield from rebuilt(window)).diagnostics]


def ways_in(window):
    """What the Listen panel lists for the rain, the loudest first."""
    yield from rebuilt(window)
    yield from window.until(lambda: current_readout(bpy.context))
    readout = current_readout(bpy.context)
    return [readout.opening_of(way.portal) for way in readout.heard[0][1].arrivals]
