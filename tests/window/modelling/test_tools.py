"""Each tool, worked with the mouse in the real window."""

import bpy
import numpy as np
import pytest
from pytest import approx

from hammerite_addon.scene.rebuild import is_out_of_date
from hammerite_addon.scene.storage.builds import current_graph
from hammerite_addon.ui.modelling.opening import HAMMERITE_OT_cut_opening as Cut
from hammerite_addon.ui.modelling.strokes import Stroke
from support.brushes import add_box
from support.modelling import aperture_areas, box_of, two_rooms, volumes
from support.scenes import select_only

EAST_WALL = (4, 3, 1.2)
PIXEL = 0.04
"""About the most that a pixel covers, in metres."""


def start(window, tool=None):
    rooms = two_rooms()
    bpy.ops.ed.undo_push(message="Start")
    yield from window.look(EAST_WALL, direction=(1, 0.2, -0.45), distance=10)
    if tool:
        bpy.ops.wm.tool_set_by_id(name=tool)
    yield from window.move(window.center)
    return rooms


def drag(window, first, second, **modifiers):
    yield from window.drag(window.project(first), window.project(second), steps=2, **modifiers)


def yellow_pixels(pixels):
    return int((np.abs(pixels.astype(int) - (255, 230, 51)).max(axis=2) < 20).sum())


def settled(window):
    yield from window.until(lambda: not is_out_of_date(bpy.context))


def redo(**settings):
    """As the redo panel does."""
    for name, value in settings.items():
        setattr(bpy.context.active_operator, name, value)
    bpy.ops.ed.undo_redo()


def selected():
    return sorted(obj.name for obj in bpy.context.selected_objects)


def test_a_new_doorway_draws_no_complaint_and_a_click_selects_it(window):
    yield from start(window, "hammerite.opening_tool")
    yield from window.click(window.project(EAST_WALL))
    assert not Cut.proposal(bpy.context, Stroke(window.pointer)).text
    assert "No room" in Cut.proposal(bpy.context, Stroke(window.project((3, 3, 0)))).text
    bpy.ops.wm.tool_set_by_id(name="builtin.select_box")
    bpy.ops.object.select_all(action="DESELECT")
    yield from window.click(window.project((4, 3, 1.5)))
    assert selected() == ["Doorway"]


def test_a_click_cuts_the_doorway_that_hovering_showed(window):
    yield from start(window)
    before = yellow_pixels((yield from window.screenshot()))
    bpy.ops.wm.tool_set_by_id(name="hammerite.opening_tool")
    yield from window.move(window.project((4, 2, 1)))
    assert yellow_pixels((yield from window.screenshot())) > before + 300
    yield from window.press("LEFTMOUSE")
    assert box_of(bpy.context.object) == approx([4, 1.5, 0, 4.3, 2.5, 2.1], abs=PIXEL)
    redo(width=2, name="front", door=True)
    assert aperture_areas() == approx([4.2, 4.2]) and "front" in current_graph(bpy.context.scene).portals.name
    yield from window.press("Z", ctrl=True)
    yield from settled(window)
    assert aperture_areas() == [] and "Doorway" not in bpy.data.objects


def test_a_drag_draws_a_window_or_a_doorway_and_escape_cancels(window):
    yield from start(window, "hammerite.opening_tool")
    bpy.context.scene.hammerite_tools.glass = True
    yield from drag(window, (4, 1, 1), (4, 2.5, 2))
    assert box_of(bpy.data.objects["Window"]) == approx([4, 1, 1, 4.3, 2.5, 2], abs=PIXEL)
    yield from drag(window, (4, 4.02, 2.22), (4, 5.11, -0.5), ctrl=True, shift=True)
    doorway = bpy.data.objects["Doorway"].hammerite.modelling.opening
    assert (doorway.width, doorway.height) == approx((1.1, 2.2))
    yield from window.move(window.project(EAST_WALL))
    window.send("LEFTMOUSE", "PRESS")
    yield from window.press("ESC")
    window.send("LEFTMOUSE", "RELEASE")
    yield
    assert len(aperture_areas()) == 4
    assert [obj.parent.name for obj in bpy.data.objects if obj.hammerite.kind == "DOOR"] == ["Window"]


def test_from_the_menu_it_waits_for_a_click_and_works_on_the_floorplan(window):
    yield from start(window)
    yield from window.look((3, 3, 0), ortho=True)
    bpy.ops.hammerite.cut_opening("INVOKE_DEFAULT")
    yield from drag(window, (4.15, 1, 0), (4.15, 3, 0))
    assert box_of(bpy.context.object) == approx([4, 1, 0, 4.3, 3, 2.1], abs=PIXEL)


def test_an_opening_follows_a_live_drag_and_its_undo(window):
    yield from start(window, "hammerite.opening_tool")
    yield from window.click(window.project(EAST_WALL))
    select_only(bpy.data.objects["Hall"])
    bpy.ops.ed.undo_push(message="Select")
    yield from window.type("s0.5")
    yield from window.press("RET")
    yield from settled(window)
    sizes = [np.ptp(np.reshape(box_of(bpy.data.objects["Doorway"]), (2, 3)), axis=0)]
    yield from window.press("Z", ctrl=True)
    yield from settled(window)
    sizes.append(np.ptp(np.reshape(box_of(bpy.data.objects["Doorway"]), (2, 3)), axis=0))
    assert np.array(sizes) == approx(np.array([[3.3, 1, 2.1], [0.3, 1, 2.1]]), abs=1e-4)


def test_an_opening_follows_a_wall_that_is_dragged_in_edit_mode(window):
    hall, _ = yield from start(window)
    bpy.ops.hammerite.cut_opening("EXEC_DEFAULT", True, point=EAST_WALL, normal=(1, 0, 0), name="front", door=True)
    for vertex in hall.data.vertices:
        vertex.select = vertex.co.x > 0
    for each in (*hall.data.edges, *hall.data.polygons):
        each.select = False
    select_only(hall)
    bpy.ops.object.mode_set("EXEC_DEFAULT", True, mode="EDIT")
    yield from window.type("gx-2")
    yield from window.press("RET")
    for wall in (2, 4):
        yield from settled(window)
        assert box_of(bpy.data.objects["Doorway"])[0] == approx(wall) and aperture_areas() == approx([2.1, 2.1])
        yield from window.press("Z", ctrl=True)


def test_clip_stands_upright_on_the_floor_in_perspective(window):
    yield from start(window, "hammerite.clip_tool")
    yield from window.click(window.project((2, 3, 0)))
    assert selected() == ["Hall"]
    yield from drag(window, (1.98, 1, 0), (2.02, 5, 0))
    assert volumes() == approx([36, 66.6, 72], abs=18 * PIXEL) and aperture_areas() == approx([18])
    redo(keep="FRONT")
    assert volumes() == approx([66.6, 72], abs=18 * PIXEL)
    yield from window.tap("Z", ctrl=True)
    assert volumes() == approx([66.6, 108])


def test_snap_moves_a_wall_onto_its_neighbour_or_into_line(window):
    add_box("Nook", (3, -3, 0), (5, -1, 2))
    yield from start(window, "hammerite.snap_tool")
    yield from window.click(window.project(EAST_WALL))
    assert aperture_areas() == approx([18])
    yield from window.look((4, 1, 1), direction=(1, 0, -0.8), distance=14)
    yield from drag(window, (5, -2, 1.5), (8, 3, 2.5))
    assert box_of(bpy.data.objects["Nook"])[3] == approx(8)
    yield from window.tap("Z", ctrl=True)
    assert [box_of(bpy.data.objects[name])[3] for name in ("Nook", "Hall")] == approx([5, 4.3])


def test_texture_paints_the_clicked_wall_and_samples_it(window):
    hall, den = yield from start(window, "hammerite.texture_tool")
    bpy.ops.hammerite.new_material()
    tools = bpy.context.scene.hammerite_tools
    red = tools.material
    red.diffuse_color = 1, 0, 0, 1
    yield from window.click(window.project((4, 2, 1)))
    yield from settled(window)
    pixels = yield from window.screenshot()
    wall, floor = (window.colour_at(pixels, point) for point in ((4, 4, 2), (2, 3, 0)))
    assert wall[0] > 2 * wall[1] and floor[0] < 1.2 * floor[1]
    tools.material = None
    yield from window.click(window.project(EAST_WALL), ctrl=True)
    assert tools.material == red
    yield from window.click(window.project((2, 3, 0)), shift=True)
    assert {hall.data.materials[face.material_index] for face in hall.data.polygons} == {red}
    assert not den.data.materials
    yield from window.tap("Z", ctrl=True)
    assert sum(face.material_index for face in bpy.data.objects["Hall"].data.polygons) == 1


@pytest.fixture
def button(request):
    preferences = bpy.context.window_manager.keyconfigs.active.preferences
    preferences.select_mouse = request.param
    yield f"{request.param}MOUSE"
    bpy.context.window_manager.keyconfigs.active.preferences.select_mouse = "LEFT"


@pytest.mark.parametrize(
    ("tool", "button"),
    [("builtin.select_box", "LEFT"), ("builtin.select", "LEFT"), ("builtin.select_box", "RIGHT")],
    indirect=["button"],
)
def test_a_click_on_a_wall_selects_its_brush_but_props_come_first(window, tool, button):
    add_box("Pillar", (2, 4, 0), (3, 5, 3), "SOLID")
    for name, at in (("Crate", (2, 1.5, 0.4)), ("Hidden", (6, 3, 0.4))):
        bpy.ops.mesh.primitive_cube_add(size=0.8, location=at)
        bpy.context.object.name = name
    yield from start(window, tool)
    for point, shift, wanted in (
        ((6, 3, 0.4), False, ["Hall"]),
        ((2, 4.5, 1.5), True, ["Hall", "Pillar"]),
        ((2, 1.5, 0.4), True, ["Crate", "Hall", "Pillar"]),
        ((2, 1.5, 0.6), True, ["Hall", "Pillar"]),
        ((2, 1.3, 0.4), False, ["Crate"]),
        ((4, -2, 0), False, []),
    ):
        yield from window.click(window.project(point), button, shift=shift)
        assert selected() == wanted


def test_the_menus_and_panels_draw_and_the_add_menu_adds(window):
    yield from window.open_sidebar()
    yield from window.move(np.add(window.center, (0, 200)))
    bpy.ops.wm.call_menu(name="HAMMERITE_MT_add")
    yield
    yield from window.press("RET")
    yield from window.until(lambda: current_graph(bpy.context.scene))
    assert volumes() == approx([48]) and window.space.shading.show_backface_culling
    bpy.context.object.location.x = 50
    yield from start(window, "hammerite.opening_tool")
    yield from window.click(window.project(EAST_WALL))
    for tool in ("clip", "snap", "texture"):
        bpy.ops.hammerite.use_tool(tool=f"hammerite.{tool}_tool")
        window.area.tag_redraw()
        yield
    bpy.ops.wm.call_menu(name="HAMMERITE_MT_edit")
    yield
    yield from window.press("ESC")
    bpy.ops.hammerite.add_stairs("INVOKE_DEFAULT", True, kind="SOLID")
    yield
    redo(steps=4)
    assert len(bpy.context.object.data.polygons) == 12
