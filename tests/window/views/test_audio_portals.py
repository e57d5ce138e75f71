import runpy
from pathlib import Path

import bpy
import numpy as np
import pytest

from hammerite_addon.core.plan.palette import OPENING_NAME
from hammerite_addon.scene.rebuild import current_graph
from support.house_scene import add_box

MARKET = Path(__file__).parents[3] / "examples" / "market.py"
WINDOW = (-4, 3.3, 2.2)
HALL_DOOR = (-4, 0.5, 1.4)
PLAIN_WALL = (-4, -3.5, 4)
SHARED_FLOOR = (-12.3, 0.5, 0)


@pytest.fixture
def market(window):
    runpy.run_path(str(MARKET))["build"]()
    bpy.context.scene.hammerite.view.overlay = "NONE"
    with window.override():
        bpy.ops.wm.tool_set_by_id(name="hammerite.audio_portals")
    bpy.ops.ed.undo_push(message="Market")


def names():
    """Each name's rooms."""
    graph = current_graph(bpy.context.scene)
    ends = graph.room_brushes.name[graph.portal_rooms]
    return {name: set(rooms) for name, rooms in zip(graph.portals.name, ends, strict=True) if name}


def face_the_hall(window):
    yield from window.look((-4, 0.5, 2), direction=(-1, 0, -0.1), distance=11)


def give_name(window, point, name):
    yield from window.click(window.project(point))
    yield
    yield from window.type(name)
    if not name:
        yield from window.press("BACK_SPACE")
    yield from window.press("RET")
    yield


def name_pixels(window, pixels, point):
    x, y = (round(part) for part in window.project(point))
    around = pixels[y - 10 : y + 10, x - 40 : x + 40]
    return (np.abs(around - 255 * np.array(OPENING_NAME)).max(axis=2) < 25).sum()


def test_hovering_highlights_an_aperture(window, market):
    yield from face_the_hall(window)
    yield from window.move(window.project(PLAIN_WALL))
    plain = yield from window.screenshot()
    yield from window.move(window.project(np.add(WINDOW, (0, 0.3, -0.7))))
    hovered = yield from window.screenshot()
    red, green, _ = window.colour_at(hovered, WINDOW) - window.colour_at(plain, WINDOW)
    assert green - red > 30
    assert (window.colour_at(hovered, (-4, -2.3, 2.2)) == window.colour_at(plain, (-4, -2.3, 2.2))).all()
    bpy.ops.wm.tool_set_by_id(name="builtin.select_box")
    after = yield from window.screenshot()
    assert (window.colour_at(after, WINDOW) == window.colour_at(plain, WINDOW)).all()


def test_a_click_names_an_opening_and_undo_takes_it_back(window, market):
    yield from face_the_hall(window)
    assert name_pixels(window, (yield from window.screenshot()), WINDOW) == 0
    yield from give_name(window, WINDOW, "north window")
    assert names()["north window"] == {"Courtyard", "Yard Window 2"}
    assert name_pixels(window, (yield from window.screenshot()), WINDOW) > 30
    yield from window.press("Z", ctrl=True)
    assert "north window" not in names()
    assert "hall door" in names()


def test_a_passage_is_renamed_from_either_end_and_its_door_follows(window, market):
    before = names()
    yield from window.look(HALL_DOOR, direction=(1, 0, 0), distance=2.5)
    yield from give_name(window, HALL_DOOR, "front")
    assert names()["front"] == before["hall door"]
    assert len(names()) == len(before)
    assert bpy.data.objects["Hall Door"].hammerite.door.portal == "front"
    yield from give_name(window, HALL_DOOR, "")
    assert len(names()) == len(before) - 1


def test_openings_are_lines_on_the_floorplan(window, market):
    bpy.context.scene.hammerite.view.overlay = "ROOMS"
    yield from window.look((0, 3, 0), distance=22, ortho=True)
    yield from give_name(window, (6, 5.25, 0), "east arch")
    assert "Yard Arch 3" in names()["east arch"]


def test_an_overlap_explains_itself(window, market):
    before = names()
    yield from window.look(SHARED_FLOOR, direction=(-0.5, 0.1, -1), distance=14)
    yield from window.move(window.project((-8.7, 3, 0)))
    plain = yield from window.screenshot()
    yield from window.move(window.project(SHARED_FLOOR))
    hovered = yield from window.screenshot()
    spot = (-12.8, -0.5, 1)
    red, _, blue = window.colour_at(hovered, spot) - window.colour_at(plain, spot)
    assert red - blue > 30
    yield from window.click(window.project(SHARED_FLOOR))
    explained = yield from window.screenshot()
    assert (explained != hovered).any(axis=2).sum() > 20_000
    yield from window.press("ESC")
    assert names() == before


def test_an_overlap_is_trimmed_from_its_explanation_and_then_named(window):
    add_box("Hall", (0, 0, 0), (6, 6, 3))
    add_box("Niche", (4, 2, 0), (9, 4, 2.5))
    bpy.ops.hammerite.rebuild_audio_graph()
    bpy.ops.wm.tool_set_by_id(name="hammerite.audio_portals")
    yield from window.look((5, 3, 0), ortho=True)
    yield from window.click(window.project((5, 3, 0)))
    yield from window.click(np.add(window.pointer, 1))  # Blender opens a popup with its button under the pointer
    yield from window.press("ESC")
    yield from give_name(window, (6, 3, 0), "niche")
    assert names() == {"niche": {"Hall", "Niche"}}


def test_a_taken_name_is_refused_and_escape_changes_nothing(window, market):
    before = names()
    yield from face_the_hall(window)
    yield from give_name(window, WINDOW, "well")
    yield from window.press("ESC")
    yield from window.click(window.project(HALL_DOOR))
    yield from window.type("back")
    yield from window.press("ESC")
    assert names() == before


def test_an_opening_of_an_instance_is_named_alone(window):
    cottage = bpy.data.collections.new("Cottage")
    for brush in (add_box("Kitchen", (0, 0, 0), (3, 3, 3)), add_box("Larder", (3, 1, 0), (5, 2, 2))):
        cottage.objects.link(brush)
    bpy.ops.object.collection_instance_add(collection="Cottage", location=(0, 5, 0))
    bpy.ops.hammerite.rebuild_audio_graph()
    bpy.ops.wm.tool_set_by_id(name="hammerite.audio_portals")
    yield from window.look((3, 4, 0), ortho=True)
    yield from give_name(window, (3, 6.5, 0), "larder")
    portals = current_graph(bpy.context.scene).portals
    assert dict(zip(portals.center[:, 1].round(1), portals.name, strict=True)) == {1.5: "", 6.5: "larder"}
