"""Orders, wells and resizing."""

import bpy
import pytest
from pytest import approx

from hammerite_addon.core.modelling import shapes
from hammerite_addon.core.problems.errors import HammeriteError
from hammerite_addon.scene.modelling.adding import add_brush, cut_well
from hammerite_addon.scene.modelling.openings import cut_opening
from hammerite_addon.scene.modelling.resizing import move_face
from hammerite_addon.scene.rebuild import rebuild
from support.brushes import add_box
from support.modelling import aperture_areas, box_of, two_rooms, volumes

OPS = bpy.ops.hammerite


def problems():
    return [(each.code, *each.objects) for each in rebuild(bpy.context).diagnostics]


def test_new_brushes_take_the_order_that_they_need(scene):
    for kind, size in (("AIR", (20, 20, 10)), ("SOLID", (8, 8, 4)), ("AIR", (6, 6, 3))):
        OPS.add_box(kind=kind, size=size)
    OPS.add_stairs(kind="SOLID", size=(1, 2, 2), steps=2)
    assert volumes() == approx([108 - 3, 4000 - 256]) and not problems()
    bpy.ops.mesh.primitive_cube_add(size=1, location=(2, 2, 1))
    OPS.set_kind(kind="SOLID")
    assert volumes()[0] == approx(108 - 4)


def test_a_room_put_round_a_pillar_keeps_it_and_a_house_put_round_a_room_keeps_that(scene):
    OPS.add_box(kind="SOLID", size=(1, 1, 3))
    OPS.add_box(kind="AIR", size=(4, 4, 3))
    assert volumes() == approx([45])
    bpy.context.object.hammerite.order = 2
    OPS.add_box(kind="SOLID", size=(5, 5, 4))
    assert volumes() == approx([48])


def test_a_solid_that_makes_no_wall_is_listed_until_it_does(scene):
    hall, den = two_rooms()
    hall.hammerite.order = 1
    crate = add_box("Crate", (20, 1, 0), (21, 2, 1), "SOLID")
    add_box("Buttress", (-3, 0, 0), (-2, 6, 3), "SOLID")
    assert problems() == [("solid-makes-no-wall", "Crate")]
    den.location.x += 14
    assert not problems()
    crate.location.x, crate.name = 1, "Chest"
    assert problems() == [("solid-makes-no-wall", "Chest", "Hall")]
    OPS.fix_problem(code="solid-makes-no-wall")
    assert volumes()[1] == approx(107) and not problems()


@pytest.mark.parametrize("slab", [False, True])
def test_stairs_cut_a_well_with_headroom_and_keep_their_top_steps(scene, slab):
    add_box("Hall", (0, 0, 0), (6, 6, 3)), add_box("Loft", (0, 0, 3.4), (3.8, 6, 6))
    if slab:
        add_box("Slab", (0, 0, 3), (6, 6, 3.4), "SOLID")
    OPS.add_stairs(kind="SOLID", size=(1, 4.25, 3.4), steps=17, location=(3, 3, 0), rotation=(0, 0, 1.5707963))
    assert box_of(bpy.data.objects["Well"]) == approx([0.875, 2.5, 3, 4.125, 3.5, 3.4], abs=1e-4)
    graph = rebuild(bpy.context)
    assert not graph.diagnostics
    for step in range(17):
        x, tread = 5 - step / 4, 0.2 * (step + 1)
        assert (graph.rooms_at([(x, 3, tread + rise) for rise in (-0.05, 0.05, 1, 2.19)]) > 0).tolist() == [0, 1, 1, 1]


def test_steps_to_a_platform_cut_no_well_and_a_ramp_is_given_one_afterwards(scene):
    add_box("Hall", (0, 0, 0), (9, 9, 3)), add_box("Loft", (0, 0, 3.3), (9, 9, 6))
    OPS.add_stairs(kind="SOLID", location=(7, 3, 0))
    with pytest.raises(HammeriteError, match="reaches no ceiling"):
        cut_well(bpy.context, bpy.context.object)
    OPS.add_wedge(kind="SOLID", size=(2, 6.6, 3.3), location=(2, 4.3, 0))
    OPS.cut_well(headroom=2)
    assert box_of(bpy.data.objects["Well"]) == approx([1, 3, 3, 3, 7.6, 3.3], abs=3e-3)
    assert len(aperture_areas()) == 2


def test_a_hatch_leaves_the_top_steps_of_the_stairs_under_it(scene):
    add_box("Hall", (0, 0, 0), (6, 6, 3)), add_box("Loft", (0, 0, 3.3), (6, 6, 6))
    OPS.add_stairs(kind="SOLID", size=(1.2, 4.2, 3.3), steps=18, location=(3, 3, 0), well=False)
    hatch = cut_opening(bpy.context, (2.41, 5.09, 3.3), (0, 0, -1), (1.2, 4.2), offset=(0.59, -2.09))
    assert box_of(hatch) == approx([2.4, 0.9, 3, 3.6, 5.1, 3.3], abs=1e-4)
    assert not rebuild(bpy.context).rooms_at([(3, 5, 3.2)])


@pytest.mark.parametrize("wall", [0, 0.3])
def test_neighbours_follow_a_face_and_so_do_theirs(scene, wall):
    hall, den = two_rooms(wall)
    den.scale.y = 2
    pantry, shed = add_box("Pantry", (0, 7, 0), (4, 9, 3)), add_box("Shed", (0, 12, 0), (4, 14, 3))
    assert set(move_face(bpy.context, hall, (4, 3, 1), (1, 0, 0), 1.5, follow=True)) == {hall, den, pantry}
    assert [box_of(hall)[3], box_of(den)[0] - wall, box_of(pantry)[3], box_of(shed)[3]] == approx([5.5, 5.5, 5.5, 4])
    with pytest.raises(HammeriteError, match='"Den" inside out'):
        move_face(bpy.context, hall, (5.5, 3, 1), (1, 0, 0), 4, follow=True)
    assert box_of(hall)[3] == approx(5.5)


def test_both_sides_of_a_solid_wall_move_and_its_doorway_goes_along(scene):
    add_box("Hall", (0, 0, 0), (9, 6, 3))
    wall = add_box("Wall", (4, 0, 0), (4.2, 6, 3), "SOLID")
    doorway = cut_opening(bpy.context, (4, 3, 1), (1, 0, 0), (1, 2))
    move_face(bpy.context, wall, (4, 1, 1), (1, 0, 0), 2, follow=True)
    assert aperture_areas() == approx([2, 2]) and box_of(doorway)[::3] == approx([6, 6.2])


def test_an_outline_that_crosses_itself_is_refused(scene):
    add_brush(bpy.context, "Room", shapes.prism([(0, 0), (0, 4), (2, 2), (4, 4), (4, 0), (2, 0)], -2))
    assert volumes() == approx([24])
    for outline in ([(0, 0), (4, 4), (4, 0), (0, 5)], [(0, 0), (4, 0), (4, 4), (2, 0), (0, 4)], [(0, 0), (1, 1)]):
        with pytest.raises(HammeriteError, match="cross itself"):
            shapes.prism(outline, 3)
