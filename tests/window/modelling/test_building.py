"""Drawing, resizing, storeys and texture alignment, worked with the mouse and the keys in the real window."""

import bpy
import numpy as np
from pytest import approx

from hammerite_addon.core.modelling import shapes
from hammerite_addon.scene.modelling.adding import add_brush
from hammerite_addon.scene.modelling.texturing import textured_wall
from hammerite_addon.scene.rebuild import rebuild
from hammerite_addon.scene.view_settings import cut_of
from support.brushes import add_box
from support.modelling import aperture_areas, box_of, two_rooms, volumes
from support.mouse import click, drag, move, use
from support.scenes import select_only

PIXEL = 0.05
"""About the most that a pixel covers, in metres."""


def roofed_house():
    """A solid house in a yard, with a room on each of two floors."""
    add_box("Yard", (-6, -6, 0), (12, 12, 10))
    add_box("House", (-0.3, -0.3, 0), (6.3, 6.3, 6.6), "SOLID")
    for name, floor in (("Hall", 0), ("Loft", 3.3)):
        add_box(name, (0, 0, floor), (6, 6, floor + 3)).hammerite.order = 1
    rebuild(bpy.context)
    bpy.ops.ed.undo_push(message="Start")


def test_a_box_is_dragged_and_pulled_and_the_next_catches_on_its_walls(window):
    yield from window.look((3, 1, 0), direction=(0.3, 1, -1), distance=16)
    use("draw")
    bpy.context.tool_settings.use_snap = True
    yield from drag(window, (0.2, -0.1, 0), (3.8, 3.3, 0))
    yield from click(window, (4, 3, 2.1))
    assert box_of(bpy.context.object) == approx([0, 0, 0, 4, 3, 2])
    assert bpy.context.active_operator.bl_idname == "HAMMERITE_OT_add_box"
    rebuild(bpy.context)
    bpy.context.tool_settings.use_snap = False
    yield from drag(window, (4.33, -0.04, 0), (6, 2, 0), typing="2.5\t150cm")
    yield from click(window, (6.8, 1.5, 2.04))
    assert box_of(bpy.context.object) == approx([4.3, 0, 0, 6.8, 1.5, 2])
    yield from window.tap("Z", ctrl=True)
    assert volumes() == approx([24])


def test_a_chimney_that_is_dragged_down_a_roof_sinks_into_it(window):
    add_box("Yard", (-6, -6, 0), (6, 6, 9))
    add_brush(bpy.context, "Roof", shapes.gable((8, 8, 2)), "SOLID")
    rebuild(bpy.context)
    yield from window.look((2, 0, 1), direction=(-0.5, 0.2, -1))
    use("draw", fill="SOLID")
    yield from drag(window, (1, 0, 1.5), (2, 1, 1.5), ctrl=True)
    yield from window.type("2\n")
    assert box_of(bpy.context.object) == approx([1, 0, 1, 2, 1, 3], abs=1e-5)


def test_an_outline_is_clicked_on_the_floorplan_and_its_height_typed(window):
    yield from window.look((2, 2, 0), ortho=True, distance=100)
    use("draw")
    for corner in ((0, 0), (8, 0), (8, 4), (12, 12), (), (4, 4), (4, 8), (0, 8), (0, 0)):
        yield from click(window, (*corner, 0), ctrl=True) if corner else window.tap("BACK_SPACE")
    yield from window.type("2.5\n")
    assert volumes() == approx([48 * 2.5])


def test_stairs_are_drawn_in_the_cutaway_and_cut_their_well(window):
    roofed_house()
    yield from window.look((3, 3, 0), direction=(0.1, 0.3, -1), distance=22)
    yield from move(window, (3, 3, 0))
    bpy.context.scene.hammerite.view.top.depth = 4
    for floor in (3.3, 0):
        yield from window.tap("PAGE_DOWN")
        assert window.space.region_3d.clip_planes[0][3] == approx(floor + 1.5, abs=1e-3)
    yield from click(window, (3, 3, 0))
    assert bpy.context.object.name == "Hall"
    use("draw", fill="SOLID", shape="STAIRS")
    yield from drag(window, (1.1, 0.9, 0), (2.1, 5.1, 0), ctrl=True)
    yield from window.tap("RET")
    assert box_of(bpy.data.objects["Stairs"]) == approx([1, 1, 0, 2, 5, 3.3])
    assert box_of(bpy.data.objects["Well"]) == approx([1, 1 + 4 * 4 / 18, 3, 2, 5, 3.3], abs=1e-4)
    assert len(aperture_areas()) == 2
    yield from window.tap("Z", ctrl=True)
    assert not {"Stairs", "Well"} & set(bpy.data.objects.keys())


def test_in_the_cutaway_of_an_upper_floor_a_porch_is_drawn_on_the_wall_below(window):
    roofed_house()
    bpy.context.scene.hammerite.view.top.depth = 4.8
    bpy.context.scene.hammerite_tools.material = bpy.data.materials.new("Slate")
    yield from window.look((3, 0, 2), direction=(-0.4, 1, -0.5), distance=18)
    yield from move(window, (3, -3, 0))
    yield from window.tap("PAGE_DOWN")
    use("draw", fill="SOLID")
    yield from drag(window, (1.1, -0.3, 2.1), (4.1, -0.3, 2.5), typing="\t0.2", ctrl=True)
    yield from window.type("2\n")
    assert box_of(bpy.context.object) == approx([1, -2.3, 2, 4, -0.3, 2.2], abs=1e-5)
    assert bpy.context.object.active_material.name == "Slate"
    for cut_away in (True, True, False, False):
        yield from window.tap("PAGE_UP")
        assert window.space.region_3d.use_clip_planes == cut_away


def test_the_floorplan_picks_and_cuts_what_it_shows_and_tools_snap_to_its_grid(window):
    roofed_house()
    add_brush(bpy.context, "Stairs", shapes.stairs((1.2, 4.2, 3.3), 18), "SOLID").location = 1.6, 3.1, 0
    bpy.data.objects["Stairs"].hammerite.order = 1
    rebuild(bpy.context)
    yield from window.look((3, 3, 0), ortho=True, distance=10)
    bpy.ops.view3d.view_axis(type="TOP")  # only then does Blender's grid follow the zoom
    bpy.context.scene.hammerite.view.top.depth = 1
    yield from move(window, (3, 3, 0))
    yield from window.tap("PAGE_UP")
    assert cut_of(bpy.context.scene, "TOP").depth == approx(4.8)
    yield from click(window, (4, 3, 0))
    assert [obj.name for obj in bpy.context.selected_objects] == ["Loft"]
    bpy.context.tool_settings.use_snap = True
    use("opening")
    yield from drag(window, (2.22, 5.18, 0), (0.98, 1.02, 0))
    assert box_of(bpy.context.object) == approx([1, 1, 3, 2.2, 5.2, 3.3], abs=1e-5)
    select_only(bpy.data.objects["Loft"])
    use("clip")
    yield from drag(window, (4.02, 0.51, 0), (3.97, 5.52, 0))
    assert sorted(box_of(obj)[0] for obj in bpy.context.selected_objects) == approx([0, 4], abs=1e-5)


def test_a_face_is_dragged_by_its_wall_its_line_or_its_handle(window):
    hall, _ = two_rooms(wall=0)
    bpy.ops.ed.undo_push(message="Start")
    yield from window.look((2, 3, 1), direction=(0.4, 1, -0.9), distance=18)
    use("resize")
    yield from drag(window, (1, 6, 1), (1, 7.2, 1), ctrl=True)
    assert box_of(hall) == approx([-2, 0, 0, 4, 7, 3])
    yield from drag(window, (1, 3.5, 3), (1, 3.5, 4), typing="\t4.5")
    assert box_of(hall) == approx([-2, 0, 0, 4, 7, 4.5])
    rebuild(bpy.context)
    yield from window.look((3, 3, 0), ortho=True)
    use("resize", follow=True)
    yield from drag(window, (3.95, 1, 0), (4.95, 1, 0))
    assert box_of(hall)[3] == approx(5, abs=PIXEL) and aperture_areas() == approx([18])
    yield from window.tap("Z", ctrl=True)
    assert box_of(bpy.data.objects["Hall"])[3] == box_of(bpy.data.objects["Den"])[0] == approx(4)


def test_a_texture_is_dragged_nudged_and_carried_round_a_corner(window):
    select_only(two_rooms()[0])
    bpy.ops.ed.undo_push(message="Start")
    yield from window.look((3, 5, 1.5), direction=(1, 1, -0.3), distance=7)
    use("align")

    def uv(point, normal):
        return textured_wall(bpy.context, point, normal).tiling.projection @ (4, 6, 1, 1)

    yield from drag(window, (2, 6, 1), (2.52, 6, 1.29), ctrl=True)
    assert uv((2, 6, 1), (0, 1, 0)) == approx([3.5, 0.7], abs=1e-5)
    assert uv((4, 4, 1), (1, 0, 0)) == approx([-6, 1])
    yield from window.tap("RIGHT_ARROW")
    yield from window.tap("LEFT_ARROW", ctrl=True)
    yield from window.tap("Z", ctrl=True)
    assert uv((2, 6, 1), (0, 1, 0)) == approx([3.375, 0.7], abs=1e-5)
    yield from click(window, (4, 4, 1), ctrl=True)
    assert uv((4, 4, 1), (1, 0, 0)) == approx([3.375, 0.7], abs=1e-5)
    bpy.context.scene.hammerite_tiling.rotation = 0.5
    assert [
        textured_wall(bpy.context, *wall).tiling.rotation for wall in (((4, 4, 1), (1, 0, 0)), ((2, 6, 1), (0, 1, 0)))
    ] == approx([0.5, 0])
    use("align", texture_drag="SHEAR")
    yield from click(window, (2, 6, 1))
    yield from drag(window, (2, 6, 2.5), (2.6, 6, 2.5), ctrl=True)
    assert np.degrees(bpy.context.scene.hammerite_tiling.shear) == approx(30, abs=1e-3)
    yield from window.open_sidebar()


def test_the_floorplan_leaves_the_grid_and_vertices_in_sight(window):
    hall, _ = two_rooms()
    select_only(hall)
    window.space.overlay.show_ortho_grid = True
    yield from window.look((1, 3, 0), ortho=True, distance=30)
    pixels = yield from window.screenshot()
    (left, y), (right, _) = (np.int64(window.project((x, 1.5, 0))) for x in (-1.5, 3.5))
    row = pixels[y, left:right].astype(int).sum(axis=1)
    assert np.count_nonzero(np.diff(row < np.median(row) - 15)) == 2 * 5
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    pixels, (x, y) = (yield from window.screenshot()), np.int64(window.project((4, 6, 0)))
    wanted = 255 * np.array(bpy.context.preferences.themes[0].view_3d.vertex_select)
    assert np.median(pixels[y - 1 : y + 2, x - 1 : x + 2], axis=(0, 1)) == approx(wanted, abs=12)
