"""Builds a manor with the mouse and the keys, and takes the picture of its storeys, for scripts/pictures.py."""

import os

import bpy
import numpy as np

from hammerite_addon.scene.rebuild import is_out_of_date
from hammerite_addon.scene.storage.builds import current_graph
from harness.pictures import picture
from support.mouse import click, drag, move, use

UNSTEADY = np.random.default_rng(0)


def roughly(x, y, z=0):
    return x + UNSTEADY.uniform(-0.04, 0.04), y + UNSTEADY.uniform(-0.04, 0.04), z


def keys(window, *names, **modifiers):
    window.send("MOUSEMOVE", "NOTHING", (200, 600))
    for name in names:
        yield from window.tap(name, **modifiers)


def settled(window):
    yield from window.until(lambda: not is_out_of_date(bpy.context, thorough=False))
    assert not current_graph(bpy.context.scene).diagnostics


def draw(window, name, start, end, height="", fill="AIR", shape="BOX"):
    use("draw", fill=fill, shape=shape)
    yield from drag(window, roughly(*start), roughly(*end))
    yield from window.type(f"{height}\n")
    bpy.context.object.name = name
    yield from settled(window)


def cut(window, opening, *points, door=False):
    use("opening", opening=opening, door=door)
    for point in points:
        yield from click(window, roughly(*point))
        yield from settled(window)


def test_picture(window):
    window.reset(factory=True)
    yield from keys(window, "DEL", "NUMPAD_7", *["WHEELDOWNMOUSE"] * 5)
    yield from keys(window, "TAB", shift=True)
    yield from window.open_sidebar()
    yield from draw(window, "Street", (-12, -10), (10, 9), "12")
    bpy.ops.hammerite.mark_sky("INVOKE_DEFAULT", True)
    yield from draw(window, "House", (-7, -3), (5, 6), "6.6", "SOLID")
    yield from keys(window, *["WHEELUPMOUSE"] * 3)
    yield from draw(window, "Hall", (-6.7, -2.7), (-1, 5.7))
    yield from draw(window, "Parlour", (-0.7, -2.7), (4.7, 1))
    yield from draw(window, "Kitchen", (-0.7, 1.3), (4.7, 5.7))
    yield from keys(window, "PAGE_UP")
    yield from draw(window, "Landing", (-6.7, -2.7), (-1, 5.7))
    yield from draw(window, "Bedroom", (-0.7, -2.7), (4.7, 5.7))
    yield from keys(window, "PAGE_UP")
    yield from draw(window, "Roof", (-7, -3), (5, 6), "", "SOLID", "GABLE")
    yield from keys(window, *["PAGE_DOWN"] * 3)
    yield from draw(window, "Cellar", (-0.7, -2.7), (4.7, 5.7))
    yield from draw(window, "Cellar Stairs", (4.7, 0), (3, 5), "", "SOLID", "STAIRS")
    yield from keys(window, "PAGE_UP")
    yield from draw(window, "Stairs", (-6.7, -1), (-5, 4), "", "SOLID", "STAIRS")
    yield from cut(window, "DOORWAY", (-3.4, -2.85), (-0.85, -1.4), (-0.85, 3.4), door=True)
    yield from cut(window, "WINDOW", (1.6, -2.85), (1.6, 5.85))

    yield from window.look((0.5, 0.5, 2), direction=(0.4, 1, -1.1), distance=24)
    yield from keys(window, "PAGE_UP", "PAGE_UP")
    yield from cut(window, "DOORWAY", (-1, 2.4, 4.3))
    yield from cut(window, "WINDOW", (1.6, 5.7, 4.6), (-3.4, 5.7, 4.6))
    bpy.ops.wm.tool_set_by_id(name="builtin.select_box")
    yield from move(window, (0, -8, 0))
    graph = current_graph(bpy.context.scene)
    assert graph.reaches_sky.all() and graph.portals.aperture.all() and graph.room_brushes.passage.sum() == 10
    yield from picture(window, "storeys")
    if path := os.environ.get("MANOR"):
        bpy.ops.wm.save_as_mainfile(filepath=path)
