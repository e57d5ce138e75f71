import bpy
import numpy as np
import pytest
from mathutils import Matrix, Vector
from pytest import approx

from hammerite_addon.core.modelling import shapes
from hammerite_addon.core.problems.errors import HammeriteError
from hammerite_addon.scene.modelling.adding import add_brush
from hammerite_addon.scene.modelling.looks import wall_material
from hammerite_addon.scene.modelling.materials import image_materials, texture_wall
from hammerite_addon.scene.modelling.resizing import move_face
from hammerite_addon.scene.modelling.texturing import align_textures, carry_texture, select_wall, textured_wall
from hammerite_addon.scene.rebuild import rebuild
from hammerite_addon.scene.storage.generated import generated_objects
from hammerite_addon.scene.textures import has_alignments
from support.brushes import add_box
from support.modelling import two_rooms
from support.scenes import select_only


def uv_at(point, facing):
    """As the generated shell has it, on the wall that faces that way."""
    rebuild(bpy.context)
    point = np.array(point)
    for mesh in (obj.data for obj in generated_objects(bpy.context.scene) if obj.data.uv_layers):
        for face in mesh.polygons:
            corners = np.array([mesh.vertices[each].co for each in face.vertices])
            near = (corners.min(axis=0) - 1e-4 <= point).all() and (point <= corners.max(axis=0) + 1e-4).all()
            if near and np.dot(face.normal, facing) > 0.99 * np.linalg.norm(facing):
                uvs = [mesh.uv_layers[0].uv[each].vector for each in face.loop_indices]
                spokes = np.column_stack([corners - point, np.ones(len(corners))])
                return np.linalg.lstsq(spokes, np.array(uvs), rcond=1e-5)[0][3]
    raise AssertionError("There is no such wall")


def test_a_material_has_a_size_in_metres(scene):
    two_rooms()
    brick = wall_material("Brick")
    texture_wall(bpy.context, (0, 6, 1), (0, 1, 0), brick)
    assert uv_at((3, 6, 1), (0, -1, 0)) == approx([3, 1])
    brick.hammerite_texture.size = 2, 0.5
    assert uv_at((3, 6, 1), (0, -1, 0)) == approx([1.5, 2])
    assert uv_at((3, 2, 0), (0, 0, 1)) == approx([3, 2])


NORTH, FLOOR = ((1, 6, 1), (0, 1, 0)), ((1, 3, 0), (0, 0, -1))


def align(wall, change):
    align_textures([textured_wall(bpy.context, *wall)], change)


def north_corners():
    """The UVs at the bottom left and the top right of the hall's north wall."""
    return np.array([uv_at(corner, (0, -1, 0)) for corner in ((-2, 6, 0), (4, 6, 3))])


@pytest.mark.parametrize("own_uvs", [False, True])
def test_a_texture_is_fitted_to_one_wall_and_follows_its_size(scene, own_uvs):
    hall, _ = two_rooms()
    brick = wall_material("Brick")
    brick.hammerite_texture.size = 2, 0.5
    texture_wall(bpy.context, *NORTH, brick)
    hall.data.uv_layers.new()
    hall.hammerite.own_uvs = own_uvs
    east = uv_at((4, 2, 1), (-1, 0, 0))
    align(NORTH, lambda tiling: tiling.reset().fitted((3, 2)))
    assert north_corners() == approx(np.array([(0, 0), (3, 2)]), abs=1e-5)
    assert uv_at((4, 2, 1), (-1, 0, 0)) == approx(east, abs=1e-5)
    brick.hammerite_texture.size = 4, 0.5
    assert north_corners()[1] == approx([3 if own_uvs else 1.5, 2], abs=1e-5)


def test_the_buttons_and_fields_act_on_the_selected_faces(scene):
    hall, _ = two_rooms()
    select_wall(bpy.context, textured_wall(bpy.context, *NORTH))
    numbers, ops = scene.hammerite_tiling, bpy.ops.hammerite
    numbers.scale = 4, 2
    numbers.offset = 0.5, 0.25
    assert north_corners() == approx(np.array([(-0.125, -0.125), (1.375, 1.375)]), abs=1e-5)
    assert [*numbers.offset, *numbers.scale] == approx([0.5, 0.25, 4, 2])
    ops.align_texture(to="RIGHT")
    ops.align_texture(to="TOP")
    assert north_corners()[1] == approx([0, 0], abs=1e-5)
    ops.fit_texture(repeats=(0, 1))
    ops.move_texture(factors=(-1, 1))
    assert north_corners() == approx(np.array([(1, 0), (0, 1)]), abs=1e-5)
    assert uv_at((3, 2, 0), (0, 0, 1)) == approx([3, 2])
    ops.align_texture(to="WORLD")
    assert not has_alignments(hall.data)


@pytest.mark.parametrize("kind", ["AIR", "SOLID"])
def test_a_carried_texture_runs_on_round_any_corner(scene, kind):
    add_box("Yard", (-9, -9, -9), (9, 9, 9 if kind == "SOLID" else -8))
    obj = add_brush(bpy.context, "Roof", shapes.gable((4, 6, 3)), kind, Matrix.Rotation(0.4, 4, "Z"))
    turn, way = np.array(obj.matrix_world.to_3x3()), 1 if kind == "AIR" else -1
    slope, end = turn @ (0.6, 0, 0.4) * way, turn @ (0, 1, 0) * way
    align((turn @ (1, 0, 1.5), slope), lambda tiling: tiling.turned(0.3).scaled((1.5, -0.7)).moved((0.2, 0.1)))
    carry_texture(
        textured_wall(bpy.context, turn @ (1, 0, 1.5), slope), textured_wall(bpy.context, turn @ (0, 3, 1), end)
    )
    for on_edge in (turn @ (1, 3, 1.5), turn @ (0.4, 3, 2.4)):
        assert uv_at(on_edge, -end) == approx(uv_at(on_edge, -slope), abs=1e-4)
    # And it goes on the same way, at the same rate.
    edge, before, after = turn @ (1, 3, 1.5), turn @ (0, -0.1, 0), turn @ (-0.6, 0, -0.4) / 0.52**0.5 / 10
    assert uv_at(edge + after, -end) + uv_at(edge + before, -slope) == approx(2 * uv_at(edge, -end), abs=1e-4)


def test_a_texture_is_wrapped_round_a_rooms_walls_and_not_its_floor(scene):
    hall, _ = two_rooms()
    texture_wall(bpy.context, *NORTH, wall_material("Frieze"))
    align(NORTH, lambda tiling: tiling.moved((0.3, 0.1)))
    select_wall(bpy.context, textured_wall(bpy.context, *NORTH))
    bpy.ops.hammerite.wrap_texture()
    for x, facing in ((4, -1), (-2, 1)):
        assert uv_at((x, 6, 1), (facing, 0, 0)) == approx(uv_at((x, 6, 1), (0, -1, 0)), abs=1e-5)
    assert [face.material_index for face in hall.data.polygons] == [not face.normal.z for face in hall.data.polygons]


def test_a_locked_texture_goes_with_its_brush_and_is_not_stretched(scene):
    hall, _ = two_rooms()
    align(NORTH, lambda tiling: tiling.turned(0.5))
    before = [uv_at(point, -np.array(normal)) for point, normal in (NORTH, FLOOR)]
    hall.hammerite.modelling.lock_textures = True
    motion = Matrix.Translation((-20.3, 1.7, 0.4)) @ Matrix.Rotation(1, 4, "Z")
    hall.matrix_world = motion @ hall.matrix_world @ Matrix.Diagonal((1.5, 1, 1, 1))
    for locked in (True, False):
        bpy.context.view_layer.update()
        hall.hammerite.modelling.lock_textures = locked
        after = [uv_at(motion @ Vector(point), motion.to_3x3() @ -Vector(normal)) for point, normal in (NORTH, FLOOR)]
        assert np.array(after) == approx(np.array(before), abs=1e-4)
    hall.location.z += 0.25
    assert uv_at(motion @ Vector(NORTH[0]), motion.to_3x3() @ -Vector(NORTH[1])) == approx(before[0], abs=1e-4)


def test_an_alignment_outlasts_resizing_edit_mode_and_a_modifier(scene):
    hall, _ = two_rooms()
    align(NORTH, lambda tiling: tiling.moved((0.25, 0)))
    move_face(bpy.context, hall, (-2, 3, 1), (-1, 0, 0), 3)
    hall.modifiers.new("Bevel", "BEVEL")
    select_only(hall)
    bpy.ops.object.mode_set(mode="EDIT")
    assert uv_at((-4, 6, 1), (0, -1, 0)) == approx([-4.25, 1], abs=1e-5)


def test_a_material_is_made_from_an_image_in_its_proportions(scene, tmp_path):
    bpy.data.images.new("Source", 8, 4).save(filepath=str(tmp_path / "planks.png"))
    bpy.ops.hammerite.image_material(directory=str(tmp_path), files=[{"name": "planks.png"}])
    material = scene.hammerite_tools.material
    assert (material.name, *material.hammerite_texture.size, *material.node_tree.nodes.active.image.size) == (
        "planks",
        1,
        0.5,
        8,
        4,
    )
    with pytest.raises(HammeriteError, match="cannot be read"):
        image_materials([str(tmp_path / "planks.png"), str(tmp_path / "gone.png")])
    assert len(bpy.data.materials) == 1
