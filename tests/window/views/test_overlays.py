"""The overlay, judged by screenshots of the real window."""

import colorsys

import bpy
import numpy as np
import pytest

from hammerite_addon.core.plan.palette import DOOR, PENS
from hammerite_addon.ui.views import pictures
from hammerite_addon.ui.views.card import CARD_PADDING, CARD_ROW, CARD_WIDTH, card_corner
from support.brushes import add_box
from support.hearing import add_entity
from support.redraws import work_of_a_frame

SPOTS = {"Yard": (-6, 1.5), "Hall": (6, 1.8), "Porch": (-7, 7.5), "Cellar": (11, 1.5), "Shaft": (13.5, 2.6)}
HUES = {"red": 8, "orange": 28, "yellow": 45, "green": 130, "blue": 220, "pink": 320}


def build():
    add_box("Yard", (-8, 0, 0), (0, 6, 3), sky=True)
    add_box("Hall", (0, 1, 0), (8, 5, 3))
    add_box("Pillar", (3, 2, 0), (4, 3, 3), "SOLID")
    add_box("Porch", (-8, 6, 0), (-4, 9, 3)).hammerite.zone = "SEMI_EXTERIOR"
    add_box("Cellar", (8, 1, 0), (12, 4, 3)).hammerite.lighting = "INTERIOR"
    add_box("Shaft", (12.02, 1, 0), (14, 3, 3)).hammerite.excluded = True
    bpy.ops.object.select_all(action="DESELECT")
    bpy.ops.hammerite.rebuild_audio_graph()
    settings().show_names = False


def settings():
    return bpy.context.scene.hammerite.view


def colour_name(colour):
    hue, saturation, value = colorsys.rgb_to_hsv(*np.array(colour) / 255)
    if saturation < 0.2:
        return "white" if value > 0.85 else "grey"
    return min(HUES, key=lambda name: abs((360 * hue - HUES[name] + 180) % 360 - 180))


def colours_near(window, pixels, point, reach=2):
    x, y = (round(part) for part in window.project(point))
    return {colour_name(each) for each in pixels[y - reach : y + reach + 1, x - reach : x + reach + 1].reshape(-1, 3)}


def colour_of(window, point):
    return colour_name(window.colour_at((yield from window.screenshot()), point))


def from_above(window, ortho=True):
    yield from window.look((3, 3, 0), distance=22, ortho=ortho)


def legend_colours(window, pixels):
    x, y = np.add(card_corner(bpy.context), (window.region.x, window.region.y))
    return {colour_name(each) for each in np.unique(pixels[y : y + 200, x : x + CARD_WIDTH].reshape(-1, 3), axis=0)}


@pytest.mark.parametrize("ortho", [True, False], ids=["floorplan", "walls"])
def test_colours_of_each_overlay(window, ortho):
    build()
    window.space.shading.color_type = "SINGLE"
    yield from from_above(window, ortho)
    seen = {}
    for overlay in ("NONE", "ROOMS", "CELLS", "LIGHTING", "ACOUSTICS"):
        settings().overlay = overlay
        seen[overlay] = pixels = yield from window.screenshot()

    def names(overlay):
        return [colour_name(window.colour_at(seen[overlay], (*spot, 0))) for spot in SPOTS.values()]

    def distinct(overlay, spots):
        colours = [window.colour_at(seen[overlay], (*spot, 0)) for spot in spots]
        return sum(all(np.abs(each - other).max() > 8 for other in colours[:at]) for at, each in enumerate(colours))

    assert set(names("NONE")) <= {"grey", "white"}
    assert names("LIGHTING") == ["yellow", "yellow", "yellow", "blue", "blue"]
    assert names("ACOUSTICS") == ["blue", "orange", "green", "orange", "grey"]
    assert {"blue", "orange", "green"} <= legend_colours(window, pixels)
    assert distinct("ROOMS", SPOTS.values()) == 5
    round_the_pillar = [(1.5, 2.5), (6, 2.5), (3.5, 1.3), (3.5, 4.2)]
    assert distinct("ROOMS", round_the_pillar) == 1
    assert distinct("CELLS", round_the_pillar) == 4


def test_floorplan_lines_and_circles_in_each_view(window):
    build()
    add_box("Niche", (6, 4, 0), (7.5, 7, 3)).select_set(False)
    bpy.ops.hammerite.rebuild_audio_graph()
    settings().overlay = "LIGHTING"
    yield from from_above(window)
    pixels = yield from window.screenshot()
    assert "white" in colours_near(window, pixels, (2, 5, 0))
    assert "pink" in colours_near(window, pixels, (0, 3, 0))
    assert "red" in colours_near(window, pixels, (12, 2, 0), reach=20)
    assert "red" not in colours_near(window, pixels, (10.3, 4, 0), reach=20)
    removed, plain = (window.colour_at(pixels, (6.75, y, 0)) for y in (4, 2))
    assert removed.sum() < 0.85 * plain.sum()

    settings().front.depth, settings().side.depth = 2.5, -6
    yield from window.look((3, 0, 1), (0, 1, 0), distance=22, ortho=True)
    pixels = yield from window.screenshot()
    assert [colour_name(window.colour_at(pixels, (x, 0, 1))) for x in (2, 3.5, 10)] == ["yellow", "grey", "blue"]
    settings().overlay = "ACOUSTICS"
    yield from window.look((0, 4, 1), (-1, 0, 0), distance=22, ortho=True)
    pixels = yield from window.screenshot()
    assert [colour_name(window.colour_at(pixels, (0, y, 1))) for y in (3, 7.5)] == ["blue", "green"]


def test_dragging_the_handle_moves_the_slice_to_another_storey(window):
    add_box("Hall", (0, 0, 0), (6, 6, 4))
    add_box("Crypt", (0, 0, -4), (6, 6, -1)).hammerite.zone = "SEMI_EXTERIOR"
    bpy.ops.hammerite.rebuild_audio_graph()
    settings().overlay = "ACOUSTICS"
    yield from from_above(window)
    assert (yield from colour_of(window, (1, 1, 0))) == "orange"
    corner = np.add(card_corner(bpy.context), (window.region.x, window.region.y))
    handle = corner + np.array([CARD_PADDING + 9, CARD_PADDING + CARD_ROW / 2])
    yield from window.move(handle + 3)
    yield from window.drag(handle, handle + np.array([0, -90]))
    assert not settings().top.automatic
    assert settings().top.depth < 1
    yield from window.move(handle + 3)
    yield from window.drag(handle, handle + np.array([0, -90]))
    assert (yield from colour_of(window, (1, 1, 0))) == "green"
    settings().top.automatic = True
    yield from window.move(handle)
    window.send("LEFTMOUSE", "PRESS")
    yield
    yield from window.move(handle + np.array([0, -180]))
    assert settings().top.depth < -1
    yield from window.press("ESC")
    window.send("LEFTMOUSE", "RELEASE")
    assert settings().top.automatic
    assert (yield from colour_of(window, (1, 1, 0))) == "orange"


def test_the_overlay_follows_the_unit_scale(window):
    bpy.context.scene.unit_settings.scale_length = 0.5
    build()
    settings().overlay = "ACOUSTICS"
    yield from from_above(window)
    assert (yield from colour_of(window, (*SPOTS["Porch"], 0))) == "green"
    assert 0 < settings().top.depth < 3


def test_nothing_is_stale_after_undo_redo_or_opening_a_file(window, tmp_path):
    build()
    settings().overlay = "ACOUSTICS"
    yield from from_above(window)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "before.blend"))
    bpy.ops.ed.undo_push(message="Before")
    old, new = (*SPOTS["Porch"], 0), (-1, 7.5, 0)

    def porch():
        pixels = yield from window.screenshot()
        return [colour_name(window.colour_at(pixels, point)) for point in (old, new)]

    assert (yield from porch()) == ["green", "grey"]
    bpy.data.objects["Porch"].location.x += 4
    bpy.ops.hammerite.rebuild_audio_graph()
    bpy.ops.ed.undo_push(message="After")
    assert (yield from porch()) == ["grey", "green"]
    yield from window.press("Z", ctrl=True)
    assert (yield from porch()) == ["green", "grey"]
    yield from window.press("Z", ctrl=True, shift=True)
    assert (yield from porch()) == ["grey", "green"]
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "before.blend"), load_ui=False)
    yield
    assert (yield from porch()) == ["green", "grey"]
    bpy.ops.wm.read_homefile(use_empty=True, load_ui=False)
    yield
    assert (yield from porch()) == ["grey", "grey"]


def test_the_sky_has_a_rim_and_a_door_shows_while_it_is_shut(window):
    def shows(point, pen):
        pixels, (x, y) = (yield from window.screenshot()), (round(part) for part in window.project(point))
        near = pixels[y - 2 : y + 3, x - 2 : x + 3]
        return (np.abs(near - np.multiply(pen.colour[:3], 255)).max(axis=2) < 12).any()

    door = add_entity("Door", "DOOR", (0, 3, 1)).hammerite.door
    build()
    yield from from_above(window, ortho=False)
    assert (yield from shows((-4, 0, 3), PENS["sky"]))
    assert not (yield from shows((4, 1, 3), PENS["sky"]))
    yield from from_above(window)
    assert (yield from shows((0, 2, 1), DOOR))
    door.openness = 1
    bpy.ops.hammerite.rebuild_audio_graph()
    assert not (yield from shows((0, 2, 1), DOOR))


def test_an_out_of_date_graph_says_so(window):
    bpy.context.scene.hammerite.live = False
    build()
    yield from from_above(window, ortho=False)
    settings().overlay = "NONE"
    yield from window.look((0, 0, 500), (0, 0, 1))
    assert "yellow" not in legend_colours(window, (yield from window.screenshot()))
    bpy.data.objects["Porch"].location.x += 1
    yield 0.1
    assert "yellow" in legend_colours(window, (yield from window.screenshot()))


def test_the_way_to_the_sky_is_drawn_on_request(window):
    build()
    bpy.context.view_layer.objects.active = porch = bpy.data.objects["Porch"]
    porch.select_set(True)
    settings().overlay = "ACOUSTICS"
    yield from from_above(window)
    from_the_opening_to_the_yard = (-5, 4.5, 0)
    for wanted in (False, True):
        settings().show_sky_chain = wanted
        seen = colours_near(window, (yield from window.screenshot()), from_the_opening_to_the_yard)
        assert ("yellow" in seen) == wanted


@pytest.mark.usefixtures("open_panels")
def test_a_redraw_builds_nothing_and_an_edit_only_its_surroundings(window, monkeypatch):
    monkeypatch.setattr(pictures, "WALLS_IN_A_CHUNK", 6)
    bpy.context.scene.hammerite.live = False
    rooms = [add_box("Room", (64 * at, 0, 0), (64 * at + 4, 4, 3)) for at in range(8)]
    bpy.ops.hammerite.rebuild_audio_graph()
    settings().overlay = "NONE"
    yield from window.look((226, 0, 0), distance=400, ortho=True)
    yield from window.open_sidebar()
    settings().overlay = "ROOMS"
    first = yield from work_of_a_frame(window)
    again = yield from work_of_a_frame(window)
    assert again.draw_calls > 8
    assert again.vertex_buffers == 0
    bpy.context.view_layer.objects.active = None
    rooms[0].location.y += 1
    bpy.ops.hammerite.rebuild_audio_graph()
    edited = yield from work_of_a_frame(window)
    assert 0 < edited.vertex_buffers <= first.vertex_buffers / 6
    yield from from_above(window)
    settings().top.depth = 1
    sliced = yield from work_of_a_frame(window)
    assert 0 < sliced.vertex_buffers <= first.vertex_buffers / 6
