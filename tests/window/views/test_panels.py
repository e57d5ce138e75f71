"""The sidebar. The harness fails a test if a panel raises or names a property that is not there."""

import bpy
import numpy as np
import pytest

from hammerite_addon.scene.storage.builds import current_graph
from support.brushes import add_box
from support.house_scene import add_house, add_near_miss, add_open_box
from support.redraws import work_of_a_frame


def lists():
    return bpy.context.window_manager.hammerite_lists


def pop_up(window, panel):
    """Open a panel by itself, where its place does not depend on the others. Return its box in the window."""
    yield from window.move(window.center)
    yield from window.press("ESC")  # a simulated Ctrl or Shift stays down until the next key
    before = yield from window.screenshot()
    bpy.ops.wm.call_panel(name=panel, keep_open=True)
    changed = np.abs((yield from window.screenshot()).astype(int) - before).max(axis=2) > 12
    beyond = np.abs(np.indices(changed.shape).T - window.center[::-1]).max(axis=2).T > 250
    changed[beyond] = False  # other editors catch up in their own time
    rows, columns = np.flatnonzero(changed.sum(axis=1) > 60), np.flatnonzero(changed.sum(axis=0) > 30)
    return columns[0], rows[0], columns[-1], rows[-1]


@pytest.mark.usefixtures("open_panels")
def test_panels_draw_for_every_kind_of_brush(window):
    yield from window.open_sidebar()
    assert "HAMMERITE_PT_level.draw" in (yield from work_of_a_frame(window)).entries
    add_house()
    add_open_box()
    add_near_miss()
    add_box("Niche", (6, 5, 0), (7, 8, 2))
    add_box("Wall", (6.5, 0, 0), (6.6, 6, 3), "SOLID")
    add_box("Stray", (50, 0, 0), (51, 1, 1), "SOLID")
    bpy.data.objects["Doorway"].hammerite.override_reverb = True
    bpy.ops.hammerite.rebuild_audio_graph()
    for name in ("Hall", "Doorway", "Pillar", "Stray", "Leaky"):
        bpy.context.view_layer.objects.active = bpy.data.objects[name]
        assert "HAMMERITE_PT_brush.draw" in (yield from work_of_a_frame(window)).entries
    bpy.data.batch_remove([obj for obj in bpy.data.objects if obj.hammerite.kind in ("AIR", "SOLID")])
    bpy.ops.hammerite.rebuild_audio_graph()
    assert "HAMMERITE_PT_brush.draw" not in (yield from work_of_a_frame(window)).entries


def test_clicking_a_found_room_selects_and_frames_it(window):
    add_house()
    add_box("Far Crypt", (100, 50, -9), (104, 56, -6))
    bpy.context.view_layer.objects.active = bpy.data.objects["Yard"]
    bpy.ops.hammerite.rebuild_audio_graph()
    yield from window.look((0, 0, 30), ortho=True)
    lists().rooms.query = "crypt"
    left, _, right, top = yield from pop_up(window, "HAMMERITE_PT_rooms")
    yield from window.click(((left + right) / 2, top - 52))
    yield from window.press("ESC")
    assert bpy.context.view_layer.objects.active.name == "Far Crypt"
    assert bpy.context.selected_objects == [bpy.data.objects["Far Crypt"]]
    assert -9 < bpy.context.scene.hammerite.view.top.depth < -6
    yield from window.screenshot()
    corners = np.array([window.project(corner) for corner in ((100, 50, -7), (104, 56, -7))]) - window.center
    assert 0.2 < np.abs(corners[:, 1]).max() / window.region.height < 0.5
    assert corners.mean(axis=0) == pytest.approx((0, 0), abs=2)


def test_a_click_on_a_problems_button_fixes_it_in_one_undo_step(window):
    add_house()
    add_near_miss()
    bpy.ops.hammerite.rebuild_audio_graph()
    bpy.ops.ed.undo_push(message="Gap")
    left, bottom, right, _ = yield from pop_up(window, "HAMMERITE_PT_problems")
    yield from window.click(((left + right) / 2, bottom + 22))
    yield from window.press("ESC")
    graph = current_graph(bpy.context.scene)
    assert (len(graph.diagnostics), len(graph.portals)) == (0, 3)
    yield from window.press("Z", ctrl=True)
    assert [problem.code for problem in current_graph(bpy.context.scene).diagnostics] == ["rooms-nearly-touch"]


def test_a_search_finds_rooms_beyond_the_end_of_a_long_list(window, monkeypatch):
    monkeypatch.setattr("hammerite_addon.ui.views.lists._MOST_ROWS", 2)
    add_house()
    bpy.ops.hammerite.rebuild_audio_graph()
    for query, rows, last in (("", 2, "Hall"), ("y", 2, "Yard"), ("door", 1, "Doorway")):
        lists().rooms.query = query
        yield from pop_up(window, "HAMMERITE_PT_rooms")
        yield from window.press("ESC")
        assert len(lists().rooms.blanks) == rows
        lists().rooms.active = rows - 1
        assert bpy.context.view_layer.objects.active.name == last


@pytest.mark.usefixtures("open_panels")
def test_portals_and_problems_are_framed_and_the_choice_outlasts_edits(window):
    add_house()
    add_near_miss()
    bpy.ops.hammerite.rebuild_audio_graph()
    yield from window.open_sidebar()
    view = window.space.region_3d
    lists().portals.query = "yard"
    lists().portals.active = 0
    assert view.view_location[:] == pytest.approx((-0.5, 1.5, 1))
    lists().portals.query = ""
    add_box("Annex", (2, 6, 0), (4, 8, 2))
    bpy.ops.hammerite.rebuild_audio_graph()
    newest = int(current_graph(bpy.context.scene).portals.id.max())
    window.area.tag_redraw()
    yield
    before = lists().portals.active
    bpy.ops.hammerite.name_portal(portal=newest, name="annex door")
    window.area.tag_redraw()
    yield
    assert lists().portals.active == before + 1

    lists().problems.active = 0
    assert view.view_location.x == pytest.approx(8.01, abs=0.02)
    assert {obj.name for obj in bpy.context.selected_objects} == {"Hall", "Corridor"}
