"""Turning meshes into brushes, their settings and their materials."""

import bmesh
import bpy
import pytest
from pytest import approx

from hammerite_addon.scene.rebuild import rebuild
from hammerite_addon.scene.storage.generated import generated_objects
from support.brushes import add_box
from support.modelling import two_rooms, volumes
from support.scenes import select_only

ops = bpy.ops.hammerite


def look_of(obj):
    return obj.display_type, obj.hide_render, obj.visible_camera, obj.visible_shadow, obj.color[:]


def test_a_mesh_becomes_wire_that_never_renders_and_gets_its_look_back(scene):
    bpy.ops.mesh.primitive_cube_add()
    cube = bpy.context.object
    cube.color, cube.visible_shadow = (0.5, 0.25, 0, 1), False
    before = look_of(cube)
    ops.set_kind(kind="SOLID")
    solid = look_of(cube)
    ops.set_kind(kind="AIR")
    assert look_of(cube)[:4] == solid[:4] == ("WIRE", True, False, False) and look_of(cube) != solid
    assert volumes() == approx([8])
    ops.set_kind(kind="NONE")
    assert look_of(cube) == before and volumes() == []


def test_only_the_users_meshes_become_brushes(scene):
    two_rooms()
    bpy.ops.object.light_add()
    ops.add_entity(kind="SOUND")
    shell = next(obj for obj in generated_objects(scene) if not obj.hide_viewport)
    shell.hide_select = False
    select_only(bpy.context.object, bpy.data.objects["Point"], shell)
    with pytest.raises(RuntimeError, match="Select some meshes"):
        ops.set_kind(kind="AIR")


def test_settings_go_to_the_whole_selection_but_fill_only_on_request(scene):
    hall, den = two_rooms()
    pillar, other = add_box("Pillar", (0, 1, 0), (1, 2, 3), "SOLID"), add_box("Other", (20, 0, 0), (22, 2, 2))
    hall.hammerite.zone, hall.hammerite.order = "EXTERIOR", 3
    select_only(den, pillar, hall)
    ops.copy_settings()
    assert (den.hammerite.zone, den.hammerite.order, other.hammerite.order) == ("EXTERIOR", 3, 0)
    assert pillar.hammerite.kind == "SOLID"
    ops.copy_settings(groups={"FILL"})
    assert pillar.hammerite.kind == "AIR"


def sky_normals():
    graph = rebuild(bpy.context)
    walls = graph.rooms.walls.values
    return walls.plane[graph.sky_materials[walls.material], :3].round().tolist()


@pytest.mark.parametrize("scale", [(1, 1, 1), (1, 1, -1)])
def test_mark_sky_opens_the_top_in_object_mode(scene, scale):
    hall, _ = two_rooms()
    hall.scale = scale
    select_only(hall)
    ops.mark_sky()
    assert sky_normals() == [[0, 0, 1]]
    ops.mark_sky(clear=True)
    assert sky_normals() == []


def test_mark_sky_takes_the_selected_faces_in_edit_mode(scene):
    hall, _ = two_rooms()
    select_only(hall)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="DESELECT")
    min(bmesh.from_edit_mesh(hall.data).faces, key=lambda face: face.normal.x).select_set(True)
    ops.mark_sky()
    assert sky_normals() == [[-1, 0, 0]] and hall.mode == "EDIT"


def area_with(name):
    """Measured on the shell."""
    rebuild(bpy.context)
    meshes = [obj.data for obj in generated_objects(bpy.context.scene) if not obj.hide_viewport]
    material = bpy.data.materials[name]
    return sum(
        face.area for mesh in meshes for face in mesh.polygons if mesh.materials[face.material_index] == material
    )


def test_texturing_spreads_to_alike_faces_or_replaces_a_material_everywhere(scene):
    two_rooms()
    for name in ("brick", "tile", "wood"):
        bpy.data.materials.new(name)
    ops.texture_wall(point=(4, 1, 1), normal=(1, 0, 0), material="brick", spread="ALIKE")
    assert area_with("brick") == approx(72)
    ops.cut_opening(point=(4, 3, 1), normal=(1, 0, 0), width=1, height=2)
    ops.texture_wall(point=(0, 1, 0), normal=(0, 0, -1), material="tile", spread="MATERIAL")
    assert area_with("tile") == approx(2 * 36 + 2 * 3.7 * 6 + 3 * 19.4 - 2 + 0.3)
    ops.texture_wall(point=(4, 1, 1), normal=(1, 0, 0), material="wood", spread="MATERIAL")
    assert (area_with("brick"), area_with("wood")) == approx((0, 70 + 5 * 0.3))


def test_texturing_takes_one_wall_or_a_whole_brush_but_its_sky(scene):
    hall, _ = two_rooms()
    add_box("Pillar", (0, 1, 0), (1, 2, 3), "SOLID")
    hall.modifiers.new("Triangulate", "TRIANGULATE")
    select_only(hall)
    bpy.ops.object.modifier_apply(modifier="Triangulate")
    ops.mark_sky()
    bpy.data.materials.new("brick")
    ops.texture_wall(point=(4, 1, 1), normal=(1, 0, 0), material="brick")
    assert area_with("brick") == approx(18)
    ops.texture_wall(point=(0, 1.5, 1), normal=(1, 0, 0), material="brick")
    assert area_with("brick") == approx(21)
    ops.texture_wall(point=(4, 1, 1), normal=(1, 0, 0), material="brick", spread="BRUSH")
    assert area_with("brick") == approx(72 + 35 + 3) and area_with("sky_day") == approx(35)
    with pytest.raises(RuntimeError, match="No material is called"):
        ops.texture_wall(point=(4, 1, 1), normal=(1, 0, 0), material="tin")
