"""The Audio Portals tool, driven by the mouse and keyboard."""

import bpy
import numpy as np

from hammerite_addon.core.plan.palette import OPENING_NAME
from hammerite_addon.scene.storage.builds import current_graph
from support.brushes import add_box
from support.house_scene import add_house

DOORWAY, WINDOW, PLAIN_WALL = (-0.5, 1.5, 1), (-0.5, 4.5, 1.5), (-0.5, 3, 2.5)


def take_the_tool():
    bpy.ops.object.select_all(action="DESELECT")
    bpy.ops.hammerite.rebuild_audio_graph()
    bpy.ops.wm.tool_set_by_id(name="hammerite.audio_portals")


def face_the_house(window):
    add_house()
    bpy.data.objects["Doorway"].hammerite.passage = True
    add_box("Window", (-0.5, 4, 1), (0, 5, 2)).hammerite.passage = True
    settings = bpy.context.scene.hammerite
    settings.view.overlay, settings.hearing.show = "NONE", False
    take_the_tool()
    yield from window.look((-0.5, 3, 1.5), direction=(1, 0, 0), distance=6)


def names():
    """Each name's rooms."""
    graph = current_graph(bpy.context.scene)
    ends = graph.room_brushes.name[graph.portal_rooms]
    return {name: set(rooms) for name, rooms in zip(graph.portals.name, ends, strict=True) if name}


def give_name(window, point, name, finish="RET"):
    yield from window.click(window.project(point))
    yield from window.type(name) if name else window.press("BACK_SPACE")
    yield from window.press(finish)


def name_pixels(window, pixels, point):
    x, y = (round(part) for part in window.project(point))
    around = pixels[y - 10 : y + 10, x - 40 : x + 40]
    return (np.abs(around - 255 * np.array(OPENING_NAME)).max(axis=2) < 25).sum()


def test_hovering_highlights_an_aperture_while_the_tool_is_in_use(window):
    yield from face_the_house(window)
    yield from window.move(window.project(PLAIN_WALL))
    plain = yield from window.screenshot()
    yield from window.move(window.project(np.add(WINDOW, (0, -0.3, -0.3))))
    hovered = yield from window.screenshot()
    red, green, _ = window.colour_at(hovered, WINDOW) - window.colour_at(plain, WINDOW)
    assert green - red > 20
    assert (window.colour_at(hovered, DOORWAY) == window.colour_at(plain, DOORWAY)).all()
    bpy.ops.wm.tool_set_by_id(name="builtin.select_box")
    assert (window.colour_at((yield from window.screenshot()), WINDOW) == window.colour_at(plain, WINDOW)).all()


def test_a_click_names_an_opening_and_undo_takes_it_back(window):
    yield from face_the_house(window)
    bpy.ops.ed.undo_push(message="House")
    yield from give_name(window, WINDOW, "north window")
    assert names() == {"north window": {"Yard", "Window"}}
    pixels = yield from window.screenshot()
    assert name_pixels(window, pixels, WINDOW) > 30
    assert name_pixels(window, pixels, DOORWAY) == 0

    yield from give_name(window, DOORWAY, "north window")
    yield from window.press("ESC")  # the message that the name is taken
    yield from give_name(window, WINDOW, "second thoughts", finish="ESC")
    assert names() == {"north window": {"Yard", "Window"}}
    yield from window.press("Z", ctrl=True)
    assert names() == {}


def test_a_passage_is_renamed_from_its_other_end_and_its_door_follows(window):
    yield from face_the_house(window)
    yield from give_name(window, DOORWAY, "back")
    bpy.ops.object.empty_add(location=(-5, 0, 0))
    door = bpy.context.object.hammerite
    door.kind, door.door.portal = "DOOR", "back"
    yield from window.look(DOORWAY, direction=(-1, 0, 0), distance=3)
    yield from give_name(window, DOORWAY, "front")
    assert names() == {"front": {"Yard", "Doorway"}}
    assert door.door.portal == "front"
    yield from give_name(window, DOORWAY, "")
    assert names() == {}


def test_an_overlap_is_trimmed_from_its_explanation_and_then_named(window):
    add_box("Hall", (0, 0, 0), (6, 6, 3))
    add_box("Niche", (4, 2, 0), (9, 4, 2.5))
    bpy.context.scene.hammerite.view.overlay = "LIGHTING"
    take_the_tool()
    yield from window.look((5, 3, 0), ortho=True)
    yield from window.move(window.project((5, 3, 0)))
    pixels = yield from window.screenshot()
    shared, own = (window.colour_at(pixels, (x, 3.6, 0)) for x in (5, 2))
    assert shared[0] > own[0] + 30
    yield from window.press("LEFTMOUSE")
    yield from window.click(np.add(window.pointer, 1))
    assert not current_graph(bpy.context.scene).portals.aperture.any()
    yield from window.click(window.project((5, 3, 0)))
    yield from window.click(np.add(window.pointer, (80, 0)))  # Trim Overlap is beside the button under the pointer
    yield from window.press("ESC")
    yield from give_name(window, (6, 3, 0), "niche")
    assert names() == {"niche": {"Hall", "Niche"}}


def test_an_opening_of_an_instance_is_named_alone_on_the_floorplan(window):
    cottage = bpy.data.collections.new("Cottage")
    for brush in (add_box("Kitchen", (0, 0, 0), (3, 3, 3)), add_box("Larder", (3, 1, 0), (5, 2, 2))):
        cottage.objects.link(brush)
    bpy.ops.object.collection_instance_add(collection="Cottage", location=(0, 5, 0))
    take_the_tool()
    yield from window.look((3, 4, 0), ortho=True)
    yield from give_name(window, (3, 6.5, 0), "larder")
    portals = current_graph(bpy.context.scene).portals
    assert dict(zip(portals.center[:, 1].round(1), portals.name, strict=True)) == {1.5: "", 6.5: "larder"}
