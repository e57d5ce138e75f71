"""Live rebuild, undo and Esc, as a user meets them."""

import threading

import bpy
import pytest

from hammerite_addon.scene import live, rebuild
from hammerite_addon.scene.storage.builds import looks_out_of_date
from support.brushes import add_box
from support.scenes import add_hall_and_porch, graph, name_at, names, room_ids, select_only, shell_area, volumes

THREADS = threading.active_count()


def shows(*wanted):
    return lambda: (volumes(graph()) if graph() else []) == list(wanted)


def nudge(window, keys):
    """Type a transform, such as "gx2"."""
    yield from window.move(window.center)
    for key in keys:
        yield from window.type(key)
    yield from window.press("RET")


@pytest.fixture
def porch(window):
    porch = add_hall_and_porch()[1]
    select_only(porch)
    bpy.ops.ed.undo_push(message="House")
    return porch


def test_the_carve_follows_edits_and_adds_no_undo_steps(window, porch):
    yield from window.until(shows(4, 48))
    ids = room_ids(graph())
    yield from nudge(window, "sx2")
    yield from window.until(shows(8, 48))
    yield from nudge(window, "sx2")
    yield from window.until(shows(16, 48))
    for redo, volume in ((False, 8), (False, 4), (True, 8), (True, 16)):
        yield from window.press("Z", ctrl=True, shift=redo)
        yield from window.until(shows(volume, 48))
        assert (room_ids(graph()), shell_area()) == (ids, 80 + 3 * volume)


def test_the_carve_follows_edit_mode(window, porch):
    yield from window.until(shows(4, 48))
    yield from window.press("TAB")
    yield from window.press("A")
    yield from nudge(window, "sz2")
    yield from window.until(shows(8, 48))
    yield from window.press("Z", ctrl=True)
    yield from window.until(shows(4, 48))
    assert bpy.context.mode == "EDIT_MESH"


def test_undo_is_safe_while_live_rebuilds_make_and_remove_objects(window, porch):
    """Joined to the yard the hall is lit, and apart it is not, which are two generated objects."""
    porch.data.materials.append(bpy.data.materials.new("sky_day"))
    name_at((4, 1.5, 1), "front")
    bpy.ops.ed.undo_push(message="Sky")
    for keys in ("gx1", "gx-1", "gx1"):
        yield from nudge(window, keys)
        yield 0.15
    for redo, joined in zip([False] * 3 + [True, False, True, True], [1, 0, 1, 0, 1, 0, 1], strict=True):
        yield from window.press("Z", ctrl=True, shift=redo)
        yield from window.until(lambda joined=joined: len(graph().portals) == joined)
        yield 0.15
        assert (list(names(graph())), shell_area()) == (["front"] * joined, 96 - 4 * joined)
        assert len(bpy.data.objects) == 2 + len(bpy.context.scene.hammerite.parts)


@pytest.fixture
def wall(window):
    """It divides a hall in two."""
    add_box("Hall", (0, 0, 0), (4, 4, 3))
    wall = add_box("Wall", (1, 0, 0), (2, 4, 3), "SOLID")
    select_only(wall)
    bpy.ops.ed.undo_push(message="Hall")
    return wall


def test_undo_brings_back_the_ids_that_a_live_rebuild_dropped(window, wall):
    yield from window.until(shows(12, 24))
    bpy.ops.ed.undo_push(message="Select")
    yield from nudge(window, "gz9")
    yield from window.until(shows(48))
    yield from window.press("Z", ctrl=True)
    yield from window.until(shows(12, 24))
    assert sorted(graph().rooms.id) == [1, 2]


@pytest.mark.parametrize("end", ["ESC", "RET"])
def test_what_a_drag_passes_through_changes_no_id(window, wall, end, monkeypatch):
    monkeypatch.setattr(live, "_SLOW", 60)
    yield from window.until(shows(12, 24))
    yield from window.move(window.center)
    for key in "gz9":
        yield from window.type(key)
    yield from window.until(shows(48))
    if end == "RET":
        yield from window.press("BACK_SPACE")
    yield from window.press(end)
    yield from window.until(shows(12, 24))
    assert sorted(graph().rooms.id) == [1, 2]


def test_edit_mode_is_followed_and_undone_under_a_boolean(window, porch):
    porch.modifiers.new("Boolean", "BOOLEAN").object = add_box("Cutter", (5, 0, -9), (7, 3, 9), "NONE")
    bpy.ops.ed.undo_push(message="Boolean")
    yield from window.until(shows(2, 48))
    yield from window.press("TAB")
    yield from window.press("A")
    yield from nudge(window, "sz2")
    yield from window.until(shows(4, 48))
    for _ in range(3):
        yield from window.press("Z", ctrl=True)
        yield 0.1
        yield from window.until(shows(2, 48))
    assert bpy.context.mode == "OBJECT"


def test_undoing_the_first_brush_leaves_nothing_behind(window):
    bpy.ops.ed.undo_push(message="Empty")
    add_box("Hall", (0, 0, 0), (4, 4, 3))
    bpy.ops.ed.undo_push(message="Hall")
    yield from window.until(shows(48))
    for redo in (False, True, False):
        yield from window.press("Z", ctrl=True, shift=redo)
        yield from window.until(shows(*[48] * redo))
        yield 0.1
        assert shell_area() == 80 * redo
        assert bool(bpy.data.objects) == redo


def test_without_live_rebuild_the_graph_says_that_it_is_out_of_date(window, porch):
    yield from window.until(shows(4, 48))
    bpy.context.scene.hammerite.live = False
    yield from nudge(window, "sx2")
    yield from window.until(lambda: looks_out_of_date(bpy.context.scene))
    assert volumes(graph()) == [4, 48]
    bpy.ops.hammerite.rebuild_audio_graph("INVOKE_DEFAULT", True)
    yield from window.until(shows(8, 48))
    yield from window.press("Z", ctrl=True)
    assert (volumes(graph()), bpy.data.objects["Porch"].scale.x) == ([4, 48], 2)


@pytest.fixture
def hold_carves(monkeypatch):
    """Call it, and carves wait until the event that it returns is set."""

    def hold():
        carving_steps, release = rebuild.carving_steps, threading.Event()

        def held(*arguments):
            while not release.is_set():
                yield 0
            return (yield from carving_steps(*arguments))

        monkeypatch.setattr(rebuild, "carving_steps", held)
        return release

    return hold


def test_editing_goes_on_during_a_long_live_rebuild(window, porch, hold_carves):
    yield from window.until(shows(4, 48))
    release = hold_carves()
    for porch.scale.x in (2, 3):
        yield 0.3
        assert looks_out_of_date(bpy.context.scene)
        assert threading.active_count() == THREADS
    release.set()
    yield from window.until(lambda: not shows(4, 48)())
    assert volumes(graph()) == [12, 48]


@pytest.mark.parametrize("escape", [False, True])
def test_a_long_rebuild_keeps_the_window_alive_and_esc_loses_nothing(window, porch, hold_carves, escape):
    yield from window.until(shows(4, 48))
    release = hold_carves()
    bpy.context.scene.hammerite.live, porch.scale.x = False, 2
    assert bpy.ops.hammerite.rebuild_audio_graph("INVOKE_DEFAULT") == {"RUNNING_MODAL"}
    if escape:
        yield from window.press("ESC")
    release.set()
    yield from window.until(lambda: not window.window.modal_operators)
    yield 0.1
    assert volumes(graph()) == [4 if escape else 8, 48]
    bpy.ops.hammerite.rebuild_audio_graph()
    assert volumes(graph()) == [8, 48]
