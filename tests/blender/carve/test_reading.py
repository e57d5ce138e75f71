"""Which objects count as brushes, and in what shape."""

import bmesh
import bpy
import numpy as np
import pytest

from hammerite_addon.scene.rebuild import is_out_of_date
from support.brushes import add_box
from support.scenes import (
    add_hall_and_porch,
    add_instance,
    add_scatter,
    new_collection,
    rebuilt,
    room_ids,
    save,
    select_only,
    volumes,
)

pytestmark = pytest.mark.usefixtures("scene")


def test_lengths_follow_the_unit_scale(scene):
    add_box("Hall", (0, 0, 0), (400, 400, 300))
    rebuilt()
    scene.unit_settings.scale_length = 0.01
    assert volumes(rebuilt()) == [48]
    assert max(obj.dimensions.x for obj in bpy.data.collections["Hammerite"].all_objects) == pytest.approx(400, 1e-5)


@pytest.mark.parametrize("merge", [False, True])
def test_an_array_is_one_room(merge):
    array = add_box("Hall", (0, 0, 0), (4, 4, 3)).modifiers.new("Array", "ARRAY")
    array.count, array.use_merge_vertices = 3, merge
    graph = rebuilt()
    assert (volumes(graph), graph.diagnostics) == ([144], ())


def test_shape_keys_and_animation_are_read_as_evaluated(scene):
    hall = add_box("Hall", (0, 0, 0), (4, 4, 3))
    hall.shape_key_add()
    tall = hall.shape_key_add()
    for point in tall.data:
        point.co.z *= 2
    for frame, value in ((1, 0), (10, 1)):
        tall.value = value
        tall.keyframe_insert("value", frame=frame)
    scene.frame_set(1)
    assert volumes(rebuilt()) == [48]
    scene.frame_set(10)
    assert volumes(rebuilt()) == [96]


def test_an_animated_setting_is_followed(scene):
    hall = add_box("Hall", (0, 0, 0), (4, 4, 3))
    for hall.hammerite.order in (1, 5):
        hall.keyframe_insert("hammerite.order", frame=hall.hammerite.order)
    for frame in (1, 5):
        scene.frame_set(frame)
        assert rebuilt().brushes.order.tolist() == [frame]


def test_a_brush_follows_its_parent():
    _, porch = add_hall_and_porch()
    porch.parent = bpy.data.objects.new("Handle", None)
    bpy.context.scene.collection.objects.link(porch.parent)
    assert len(rebuilt().portals) == 1
    porch.parent.location.x = 1
    assert len(rebuilt().portals) == 0


def test_a_mirrored_linked_duplicate_is_the_same_room():
    yard = add_box("Yard", (1, 0, 0), (5, 4, 3))
    yard.data.materials.append(None)
    yard.data.materials.append(bpy.data.materials.new("sky_day"))
    yard.data.polygons[5].material_index = 1
    twin = yard.copy()
    twin.location.x, twin.scale.x = -1, -1
    bpy.context.scene.collection.objects.link(twin)
    graph = rebuilt()
    assert (volumes(graph), graph.rooms.open_to_sky.tolist()) == ([48, 48], [True, True])
    bpy.data.materials["sky_day"].name = "plaster"
    assert not rebuilt().rooms.open_to_sky.any()


def test_a_wall_dragged_in_edit_mode_opens_without_leaving_it():
    hall = add_box("Hall", (0, 0, 0), (3, 4, 3))
    add_box("Porch", (4, 1, 0), (6, 2, 2))
    assert len(rebuilt().portals) == 0
    select_only(hall)
    bpy.ops.object.mode_set(mode="EDIT")
    for vertex in bmesh.from_edit_mesh(hall.data).verts:
        vertex.co.x *= 4 / 3
    bmesh.update_edit_mesh(hall.data)
    assert rebuilt().portals.area == pytest.approx([2])
    assert bpy.context.mode == "EDIT_MESH"


def add_cutter(hall):
    hall.modifiers.new("Boolean", "BOOLEAN").object = add_box("Cutter", (1, 1, -1), (2, 2, 9), "NONE")


def add_tall_key(hall):
    hall.shape_key_add()
    tall = hall.shape_key_add()
    tall.value = 1
    for point in tall.data:
        point.co.z *= 2


def add_multires(hall):
    bpy.ops.object.multires_subdivide(modifier=hall.modifiers.new("Multires", "MULTIRES").name)


def add_bevel(hall):
    hall.modifiers.new("Bevel", "BEVEL")


@pytest.mark.parametrize(
    ("mode", "shape"),
    [("EDIT", add_cutter), ("EDIT", add_tall_key), ("SCULPT", add_multires), ("VERTEX_PAINT", add_bevel)],
)
def test_the_mode_changes_nothing(mode, shape):
    kit = new_collection("Kit")
    hall = add_box("Hall", (0, 0, 0), (4, 4, 3), collection=kit)
    add_instance(kit, (10, 0, 0))
    select_only(hall)
    shape(hall)
    assert 48 not in volumes(rebuilt())
    blocks = len(bpy.data.objects), len(bpy.data.meshes)
    bpy.ops.object.mode_set(mode=mode)
    assert not is_out_of_date(bpy.context)
    assert (len(bpy.data.objects), len(bpy.data.meshes), hall.mode) == (*blocks, mode)


def test_rebuilding_in_edit_mode_leaves_shape_keys_as_blender_would():
    hall = add_box("Hall", (0, 0, 0), (4, 4, 3))
    add_tall_key(hall)
    select_only(hall)
    bpy.ops.object.mode_set(mode="EDIT")
    for width in (5, 6, 7):
        for vertex in bmesh.from_edit_mesh(hall.data).verts:
            vertex.co.x += bool(vertex.co.x)
        bmesh.update_edit_mesh(hall.data)
        assert volumes(rebuilt()) == [24 * width]
    bpy.ops.object.mode_set(mode="OBJECT")
    assert (volumes(rebuilt()), len(bpy.data.shape_keys)) == ([168], 1)


def test_an_edit_counts_under_a_modifier_that_edit_mode_leaves_out():
    hall = add_box("Hall", (0, 0, 0), (4, 4, 3))
    add_cutter(hall)
    select_only(hall)
    bpy.ops.object.mode_set(mode="EDIT")
    for volume in (90, 45):
        for vertex in bmesh.from_edit_mesh(hall.data).verts:
            vertex.co.z = volume / 15 * bool(vertex.co.z)
        bmesh.update_edit_mesh(hall.data)
        assert volumes(rebuilt()) == [volume]


@pytest.mark.parametrize(
    ("modifier", "corner", "volume"),
    [
        ("WELD", (1, 4, 3), 21),
        ("EDGE_SPLIT", (1, 4, 3), 21),
        ("EDGE_SPLIT", (2, 1, 3), 12),
        ("EDGE_SPLIT", (4, 1, 3), 12),
    ],
)
def test_joined_boxes_that_overlap_from_one_corner_are_their_union(modifier, corner, volume):
    wing = add_box("Wing", (0, 0, 0), (4, 1, 3))
    select_only(add_box("Other wing", (0, 0, 0), corner), wing)
    bpy.ops.object.join()
    wing.modifiers.new(modifier, modifier)
    assert volumes(rebuilt()) == [volume]


@pytest.mark.parametrize("switch", ["eye", "monitor", "collection's eye", "collection's monitor"])
def test_hiding_changes_nothing_and_stays_as_it_was(switch):
    collection = new_collection("Rooms")
    _, porch = add_hall_and_porch(collection)
    porch.modifiers.new("Array", "ARRAY")
    layer = bpy.context.view_layer.layer_collection.children["Rooms"]
    porch.hide_set(switch == "eye")
    for name, owner in (("monitor", porch), ("collection's eye", layer), ("collection's monitor", collection)):
        owner.hide_viewport = switch == name
    assert volumes(rebuilt()) == [8, 48]
    porch.location.x += 1
    assert len(rebuilt().portals) == 0
    assert not porch.visible_get()


@pytest.mark.parametrize("way", ["driver_add", "keyframe_insert"])
def test_an_instance_of_a_brush_that_animation_hides_still_counts(scene, way):
    cell = add_box("Cell", (0, 0, 0), (2, 2, 2), collection=(kit := new_collection("Kit")))
    add_instance(kit, (10, 0, 0))
    cell.hide_viewport = True
    getattr(cell, way)("hide_viewport")
    for frame in (2, 3):
        scene.frame_set(frame)
        assert (volumes(rebuilt()), cell.hide_viewport) == ([8, 8], True)
        cell.hide_viewport = False


def test_an_excluded_collection_is_left_out():
    add_box("Hall", (0, 0, 0), (4, 4, 3))
    add_box("Pillar", (0, 0, 0), (1, 1, 3), "SOLID", new_collection("Props"))
    layer = bpy.context.view_layer.layer_collection.children["Props"]
    for layer.exclude, volume in ((False, 45), (True, 48), (False, 45)):
        assert volumes(rebuilt()) == [volume]


def test_a_room_is_instanced_from_a_local_and_a_linked_collection(tmp_path):
    add_box("Cell", (0, 0, 0), (2, 2, 2), collection=new_collection("Kit"))
    library = save(tmp_path / "kit.blend")
    bpy.ops.wm.read_homefile(use_empty=True)
    local = new_collection("Local")
    cell = add_box("Cell", (0, 0, 0), (2, 2, 2), collection=local)
    with bpy.data.libraries.load(str(library), link=True) as (_, loaded):
        loaded.collections = ["Kit"]
    add_instance(local, (10, 0, 0))
    add_instance(loaded.collections[0], (20, 0, 0)).hide_set(True)
    assert sorted(rebuilt().rooms.center.tolist()) == [[1, 1, 1], [11, 1, 1], [21, 1, 1]]
    cell.location.y = 5
    assert sorted(rebuilt().rooms.center.tolist()) == [[1, 6, 1], [11, 6, 1], [21, 1, 1]]


def test_geometry_nodes_instances_of_a_brush_are_brushes():
    source = add_box("Cell", (0, 0, 0), (2, 2, 2), collection=new_collection("Kit", linked=False))
    count = add_scatter(add_box("Host", (0, 9, 0), (1, 10, 1), "NONE"), source, 2)
    assert rebuilt().room_brushes.name.tolist() == ["Cell"] * 2
    count.default_value = 3
    assert sorted(rebuilt().rooms.id) == [1, 2, 3]
    source.hammerite.kind = "NONE"
    assert volumes(rebuilt()) == []


def test_a_brush_is_the_union_of_the_instances_that_it_puts_out():
    plank = add_box("Plank", (0, 0, 0), (6, 1, 1), "NONE")
    add_scatter(add_box("Host", (0, 9, 0), (1, 10, 1)), plank, 3)
    graph = rebuilt()
    assert (list(room_ids(graph)), volumes(graph)) == (["Host"], [16])


def test_solids_that_an_air_brush_puts_out_stay_solid():
    add_box("Hall", (0, 0, 0), (12, 4, 3))
    pillar = add_box("Pillar", (0, 0, 0), (1, 1, 3), "SOLID", new_collection("Kit", linked=False))
    add_scatter(add_box("Host", (0, 0, 0), (1, 1, 1)), pillar, 2)
    assert volumes(rebuilt()) == [138]


def test_an_object_without_a_mesh_is_an_error():
    lamp = bpy.data.objects.new("Lamp", bpy.data.lights.new("Lamp", "POINT"))
    bpy.context.scene.collection.objects.link(lamp)
    lamp.hammerite.kind = "AIR"
    assert [(each.severity, each.objects) for each in rebuilt().diagnostics] == [("error", ("Lamp",))]


EDITS = {
    "move": lambda hall: setattr(hall, "location", (0, 1, 0)),
    "rename": lambda hall: setattr(hall, "name", "Nave"),
    "setting": lambda hall: setattr(hall.hammerite, "zone", "EXTERIOR"),
    "unmark": lambda hall: setattr(hall.hammerite, "kind", "NONE"),
    "delete": lambda hall: bpy.data.objects.remove(hall),
    "mesh": lambda hall: hall.data.transform(np.diag([1, 2, 1, 1]).tolist()),
    "vertex": lambda hall: setattr(hall.data.vertices[0], "co", (0, 0, -1)),
    "new slot": lambda hall: hall.data.materials.append(bpy.data.materials.new("wood")),
    "mesh's slot": lambda hall: hall.data.materials.__setitem__(0, bpy.data.materials.new("wood")),
    "object's slot": lambda hall: setattr(hall.material_slots[2], "material", bpy.data.materials.new("wood")),
    "slot's link": lambda hall: setattr(hall.material_slots[2], "link", "DATA"),
    "slot removed": lambda hall: hall.data.materials.pop(),
    "face's material": lambda hall: setattr(hall.data.polygons[0], "material_index", 1),
    "material deleted": lambda hall: bpy.data.materials.remove(hall.data.materials[0]),
    "material remapped": lambda hall: hall.data.materials[0].user_remap(hall.data.materials[1]),
    "other mesh": lambda hall: setattr(hall, "data", bpy.data.objects["Porch"].data),
    "modifier": lambda hall: hall.modifiers.new("Array", "ARRAY"),
}


@pytest.mark.parametrize("edit", EDITS)
def test_the_graph_knows_when_it_is_out_of_date(edit):
    hall, _ = add_hall_and_porch()
    for name in ("stone", "plaster", "tile"):
        hall.data.materials.append(bpy.data.materials.new(name))
    hall.material_slots[2].link, hall.material_slots[2].material = "OBJECT", hall.data.materials[0]
    rebuilt()
    select_only(hall)
    add_box("Prop", (1, 1, 0), (2, 2, 1), "NONE")
    assert not is_out_of_date(bpy.context)
    EDITS[edit](hall)
    assert is_out_of_date(bpy.context)
    rebuilt()
    assert not is_out_of_date(bpy.context)


@pytest.mark.parametrize("mirror", [1, -1])
def test_solidify_makes_a_cavity(mirror):
    add_box("Yard", (-9, -9, -1), (9, 9, 9))
    hut = add_box("Hut", (0, 0, 0), (4, 4, 3), "SOLID")
    hut.scale.x = mirror
    solidify = hut.modifiers.new("Solidify", "SOLIDIFY")
    solidify.thickness, solidify.use_even_offset = 0.2, True
    graph = rebuilt()
    assert (volumes(graph), graph.diagnostics) == ([33.696, 3240 - 48], ())


@pytest.mark.parametrize(("words", "bevel"), [("Hammerite", 0.01), ("B&8 g@%", 0.03)])
def test_bevelled_text_carves(scene, words, bevel):
    add_box("Hall", (-1, -1, -1), (9, 2, 1))
    curve = bpy.data.curves.new("Sign", "FONT")
    curve.body, curve.extrude, curve.bevel_depth, curve.bevel_resolution, curve.resolution_u = words, 0.1, bevel, 1, 3
    sign = bpy.data.objects.new("Sign", curve)
    sign.hammerite.kind = "SOLID"
    scene.collection.objects.link(sign)
    graph = rebuilt()
    assert graph.diagnostics == ()

    # A point is in the letters if the mesh winds round it, which the solid angles of its triangles tell.
    mesh = sign.evaluated_get(bpy.context.evaluated_depsgraph_get()).to_mesh()
    corners = np.array([[mesh.vertices[each].co for each in triangle.vertices] for triangle in mesh.loop_triangles])
    points = np.random.default_rng(0).uniform(corners.min(axis=(0, 1)), corners.max(axis=(0, 1)), (100, 3))
    nearby = points[:, None] + 0.003 * np.concatenate([np.eye(3), -np.eye(3)])
    rays = corners - nearby.reshape(-1, 1, 1, 3)
    a, b, c = np.moveaxis(rays / np.linalg.norm(rays, axis=3, keepdims=True), 2, 0)
    angles = np.arctan2((a * np.cross(b, c)).sum(axis=2), 1 + (a * b + b * c + c * a).sum(axis=2))
    solid = (np.abs(angles.sum(axis=1)) > np.pi).reshape(-1, 6)
    assert set(graph.rooms_at(points[solid.all(axis=1)])) == {0}
    assert graph.rooms_at(points[~solid.any(axis=1)]).all()
