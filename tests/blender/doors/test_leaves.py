"""Add Door makes leaves that fit their openings, and openness moves them."""

import bpy
import numpy as np
import pytest
from mathutils import Matrix
from pytest import approx

from hammerite_addon.core.level.doors import door_openings
from hammerite_addon.core.problems.errors import HammeriteError
from hammerite_addon.scene.doors.adding import add_door, hang_mesh, remove_door
from hammerite_addon.scene.doors.leaves import leaves_of
from hammerite_addon.scene.modelling.openings import cut_opening
from hammerite_addon.scene.rebuild import rebuild
from support.brushes import add_box
from support.modelling import box_of, two_rooms
from support.scenes import reopen, select_only

SHUT = [4.1275, 2.5, 0, 4.1725, 3.5, 2]


@pytest.fixture
def doorway(scene):
    two_rooms()
    return cut_opening(bpy.context, (4, 3, 1), (1, 0, 0), (1, 2))


def slab_of(door):
    """The box round all its leaves, less their handles."""
    bpy.context.view_layer.update()
    meshes = [obj for obj in door.children_recursive if obj.type == "MESH"]
    faces = [(obj, face) for obj in meshes for face in obj.data.polygons if face.material_index == 0]
    points = np.array([obj.matrix_world @ obj.data.vertices[each].co for obj, face in faces for each in face.vertices])
    return approx([*points.min(axis=0), *points.max(axis=0)], abs=0.003)


def own_mesh(low, high):
    return add_box("Mine", low, high, "NONE")


@pytest.mark.parametrize(
    ("style", "options", "opened"),
    [
        ("HINGED", {}, [4.1725, 3.453, 0, 5.17, 3.5, 2]),
        ("HINGED", {"hinge": "RIGHT"}, [4.1725, 2.5, 0, 5.17, 2.547, 2]),
        ("HINGED", {"outward": True}, [3.13, 2.5, 0, 4.1275, 2.547, 2]),
        ("DOUBLE", {}, [4.1725, 2.5, 0, 4.67, 3.5, 2]),
        ("SLIDING", {}, [4.1275, 3.44, 0, 4.1725, 4.44, 2]),
        ("GLASS", {}, SHUT),
    ],
)
def test_a_door_fits_and_opens_as_its_style_says(doorway, style, options, opened):
    door = add_door(bpy.context, doorway, style, **options)
    assert slab_of(door) == SHUT
    assert door_openings(rebuild(bpy.context)).tolist() == [0]
    assert door.hammerite.door.loss_db == (15 if style == "GLASS" else 20)
    door.hammerite.door.openness = 1
    assert slab_of(door) == opened
    door.hammerite.door.openness = 0.4
    bpy.context.view_layer.update()
    for leaf in leaves_of(door):
        origin = Matrix.Translation(leaf.shut.translation + 0.4 * leaf.slide)
        told = door.matrix_world @ origin @ Matrix.Rotation(0.4 * leaf.turn, 4, "Z") @ leaf.shut.to_3x3().to_4x4()
        assert np.array(told) == approx(np.array(leaf.object.matrix_world), abs=1e-5)


@pytest.mark.parametrize("style", ["DOUBLE", "GLASS"])
def test_leaves_fill_an_arch(scene, style):
    two_rooms()
    door = add_door(bpy.context, cut_opening(bpy.context, (4, 3.9, 1), (1, 0, 0), (1.9, 2.9), arched=True), style)
    assert not any(leaf.data.validate() for leaf in door.children)
    faces = [
        face for leaf in door.children for face in leaf.data.polygons if style == "GLASS" or not face.material_index
    ]
    seen = sum(face.area * max(face.normal.y, 0) for face in faces)
    assert seen == approx(rebuild(bpy.context).portals.area[0], rel=0.01)


def test_keyframes_move_a_leaf_in_a_reopened_file_with_no_python_in_its_drivers(doorway, tmp_path):
    door = add_door(bpy.context, doorway, "SLIDING")
    for frame, openness in ((1, 0), (10, 1)):
        door.hammerite.door.openness = openness
        door.keyframe_insert("hammerite.door.openness", frame=frame)
    reopen(tmp_path / "house.blend")
    for frame, left in ((1, 2.5), (10, 3.44)):
        bpy.context.scene.frame_set(frame)
        assert box_of(bpy.data.objects["Door Leaf"])[1] == approx(left, abs=0.003)
    assert all(each.driver.is_simple_expression for each in bpy.data.objects["Door Leaf"].animation_data.drivers)


def test_leaves_follow_their_opening_until_the_user_remodels_them(doorway):
    door, settings = add_door(bpy.context, doorway, "DOUBLE"), doorway.hammerite.modelling.opening
    settings.width, settings.height = 2, 2.5
    rebuild(bpy.context)
    assert slab_of(door) == [4.1275, 2, 0, 4.1725, 4, 2.5]
    doorway.parent.scale.y = 1.5
    rebuild(bpy.context)
    assert slab_of(door) == [4.1275, 3.5, 0, 4.1725, 5.5, 2.5]
    door.children[0].data.vertices[0].co.z += 0.001
    settings.width = 1
    rebuild(bpy.context)
    assert slab_of(door) == [4.1275, 3.5, 0, 4.1725, 5.5, 2.5]
    with pytest.raises(HammeriteError, match="your own work"):
        add_door(bpy.context, doorway)


def test_a_door_fits_a_round_wall_a_hatch_and_rooms_that_abut_in_any_unit(scene):
    scene.unit_settings.scale_length = 0.5
    bpy.ops.hammerite.add_cylinder(kind="AIR", size=(16, 16, 6), sides=32, location=(0, 0, 0))
    add_box("Yard", (9, -8, 0), (20, 8, 6))
    add_box("Cellar", (-3, -3, -5), (3, 3, -1))
    shed = add_box("Shed", (20, 0, 0), (24, 3, 4))
    doorway = cut_opening(bpy.context, (9, 0, 2), (-1, 0, 0), (2, 4))
    hatch = cut_opening(bpy.context, (0, 0, 0), (0, 0, -1), (2, 2))
    doors = [add_door(bpy.context, each) for each in (doorway, hatch)]
    select_only(shed, bpy.data.objects["Yard"])
    bpy.ops.hammerite.add_door()
    doors.append(bpy.context.object)
    doors[1].hammerite.door.openness = 1
    sizes = [np.ptp(np.reshape(slab_of(door).expected, (2, 3)), axis=0) for door in doors]
    assert np.array([sizes[0], sizes[2]]) == approx(np.array([(0.09, 2, 4), (0.09, 3, 4)]), abs=0.01)
    assert slab_of(doors[1]).expected[2::3] == approx([-0.455, 1.54], abs=0.01)
    assert len(set(door_openings(rebuild(bpy.context))) - {-1}) == 3


def test_another_style_replaces_the_leaves_and_keeps_the_door(doorway):
    door = add_door(bpy.context, doorway, "GLASS")
    door.name = "Front"
    select_only(door.children[0])
    bpy.ops.hammerite.add_door(style="DOUBLE")
    assert (len(door.children), door.hammerite.door.loss_db) == (2, 20)
    assert [each.name for each in rebuild(bpy.context).entities.doors] == ["Front"]
    bpy.ops.hammerite.remove_door()
    assert not [each for each in (*bpy.data.objects, *bpy.data.meshes) if each.name.startswith(("Front", "Door Leaf"))]


def test_a_model_is_copied_and_stretched_and_itself_left_alone(doorway):
    model = own_mesh((20, 0, 0), (20.1, 2, 4))
    before = box_of(model)
    select_only(model, doorway)
    bpy.ops.hammerite.add_door()
    door = bpy.context.object
    assert slab_of(door) == [4.125, 2.5, 0, 4.175, 3.5, 2]
    door.hammerite.door.openness = 1
    assert slab_of(door).expected[3] == approx(5.17, abs=0.003)
    assert (box_of(model), model.parent, model.data.users) == (before, None, 2)


def test_a_mesh_that_stands_in_an_opening_is_hung_where_it_is_and_given_back(doorway):
    mesh = own_mesh((4.1, 2.5, 0), (4.2, 3.5, 2))
    before, basis = box_of(mesh), mesh.matrix_basis.copy()
    select_only(mesh)
    bpy.ops.hammerite.add_door(style="HINGED")
    door = bpy.context.object
    assert (box_of(mesh), mesh.matrix_basis) == (approx(before, abs=1e-5), basis)
    assert door_openings(rebuild(bpy.context)).tolist() == [0]
    door.hammerite.door.openness = 1
    assert np.ptp(np.reshape(box_of(mesh), (2, 3)), axis=0) == approx([1, 0.1, 2], abs=1e-5)
    remove_door(door)
    assert (box_of(mesh), mesh.parent) == (approx(before, abs=1e-5), None)


def test_a_new_mesh_can_be_hung_to_slide_any_way(doorway):
    mesh = own_mesh((4.1, 2.5, 0), (4.2, 3.5, 2))
    hang_mesh(bpy.context, mesh, slide=(0, 0, 1.8)).hammerite.door.openness = 0.5
    assert box_of(mesh) == approx([4.1, 2.5, 0.9, 4.2, 3.5, 2.9], abs=1e-5)


def test_a_duplicate_of_a_doorway_and_its_door_moves_by_itself(doorway):
    door = add_door(bpy.context, doorway, "SLIDING")
    select_only(*doorway.children_recursive, doorway)
    bpy.ops.object.duplicate()
    bpy.context.object.location.y += 2
    (copy,) = bpy.context.object.children
    copy.hammerite.door.openness = 1
    assert (slab_of(door), slab_of(copy).expected[1]) == (SHUT, approx(5.44, abs=0.003))


def test_what_cannot_take_a_door_is_refused(doorway):
    select_only()
    with pytest.raises(RuntimeError, match="Select an opening"):
        bpy.ops.hammerite.add_door()
    with pytest.raises(HammeriteError, match='"Hall" is not one opening'):
        add_door(bpy.context, doorway.parent)
    with pytest.raises(HammeriteError, match='"Den" cannot be a leaf'):
        add_door(bpy.context, doorway, model=bpy.data.objects["Den"])
    assert not doorway.children
