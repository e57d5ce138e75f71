import time

import bpy
import numpy as np
import pytest

from hammerite_addon.core.plan.palette import WARNING
from support.brushes import add_box
from support.buildings import as_level, building
from support.level_scene import add_brushes
from support.scenes import graph, select_only


def found():
    return [obj for obj in bpy.data.objects if obj.hammerite.found.search]


def start(window, objects, **options):
    select_only(*objects)
    yield from window.move(window.center)
    with window.override():
        bpy.ops.ed.undo_push()
        bpy.ops.hammerite.find_rooms("INVOKE_DEFAULT", True, **options)


def find_in_a_house(window):
    yield from start(window, add_brushes(as_level(building(1, (2, 2), 1), "solids")))
    yield from window.until(lambda: len(found()) == 5 and not window.window.modal_operators)


def test_it_is_one_undo_step(window):
    yield from find_in_a_house(window)
    yield from window.press("Z", ctrl=True)
    yield from window.until(lambda: not found())
    assert (bpy.data.objects["world"].hammerite.kind, "Rooms" in bpy.data.collections) == ("AIR", False)


def test_it_can_be_redone_with_other_settings(window):
    yield from find_in_a_house(window)
    with window.override():
        bpy.context.active_operator.smallest_room = 2000
        bpy.ops.ed.undo_redo()
    assert [obj.name for obj in found()] == ["Outdoors 1"]


def test_esc_stops_it(window):
    yield from start(window, add_brushes(as_level(building(1, (4, 4), 3), "meshes")))
    assert window.window.modal_operators
    yield from window.press("ESC")
    yield from window.until(lambda: not window.window.modal_operators)
    assert not found()


def test_the_way_out_of_a_leak_is_drawn_once_a_wall_is_deleted(window):
    walls = [add_box("Wall", (0, y, 0), (6, y + 0.2, 3), "SOLID") for y in (0, 4)]
    walls += [add_box("Floor", (0, 0, z), (6, 4.2, z + 0.2), "SOLID") for z in (-0.2, 3)]
    ends = ((0, 0, 4.2), (5.8, 0, 3.4), (5.8, 3.4, 4.2))
    walls += [add_box("End", (x, near, 0), (x + 0.2, far, 3), "SOLID") for x, near, far in ends]
    yield from start(window, walls)
    yield from window.until(lambda: found() and not window.window.modal_operators)
    assert not graph().diagnostics
    select_only(walls[-1])
    yield from window.press("DEL")
    yield from window.until(lambda: graph().diagnostics)
    (problem,) = graph().diagnostics
    yield from window.look((4, 2, 1))
    yield 3
    pixels = yield from window.screenshot()
    x, y = (round(part) for part in window.project(np.mean(problem.path[:2], axis=0)))
    assert pixels[y, x] / 255 == pytest.approx(WARNING, abs=0.15)
    yield from window.press("Z", ctrl=True)
    yield from window.until(lambda: not graph().diagnostics)
    bpy.context.scene.hammerite.live = False
    bpy.data.objects.remove(next(obj for obj in bpy.data.objects if obj.name.startswith("End")))
    quiet = time.monotonic() + 1
    yield from window.until(lambda: time.monotonic() > quiet)
    bpy.ops.hammerite.rebuild_audio_graph()
    yield from window.until(lambda: [each.code for each in graph().diagnostics] == ["leak"])
