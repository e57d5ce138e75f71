from math import radians

import bpy
import numpy as np
import pytest

from hammerite_addon.core.steps import Task
from hammerite_addon.scene.export import checked_graph
from hammerite_addon.scene.gltf.navigation import person_navmesh
from hammerite_addon.scene.quake.importing import import_map
from hammerite_addon.scene.rebuild import rebuild
from support import quake
from support.quake import box, entity, world
from support.scenes import room_ids, select_only


@pytest.fixture
def load(scene, tmp_path):
    def load(text, **options):
        (tmp_path / "level.map").write_text(text, "utf-8")
        bpy.ops.hammerite.import_map(filepath=str(tmp_path / "level.map"), **options)
        bpy.context.view_layer.update()
        return bpy.data.objects

    return load


def of_kind(kind):
    return [obj for obj in bpy.data.objects if obj.hammerite.kind == kind]


def uv_at(obj, corner, normal):
    (face,) = [face for face in obj.data.polygons if np.allclose(face.normal, normal)]
    points = {
        loop: obj.matrix_world @ obj.data.vertices[obj.data.loops[loop].vertex_index].co for loop in face.loop_indices
    }
    return next(
        obj.data.uv_layers[0].uv[loop].vector[:] for loop, point in points.items() if np.allclose(point, corner)
    )


def test_walls_are_solids_and_the_rest_keep_their_keys(load):
    objects = load(quake.yard_and_hall())
    assert len(of_kind("SOLID")) == 10
    assert not any(obj.data.validate() for obj in objects if obj.type == "MESH")
    assert {slot.name for obj in of_kind("SOLID") for slot in obj.material_slots} == {"wall", "floor", "sky_sky1"}
    assert (objects["gate"]["speed"], objects["trigger_once 3"]["target"]) == ("80", "gate")
    assert objects["Tool 10"].hide_render
    assert bpy.data.collections["level"]["message"] == "Yard and hall"
    (start,) = of_kind("PLAYER_START")
    assert (start.location[:], start.matrix_world.col[1][:3]) == ((4, 4, 0), pytest.approx((0, 1, 0), abs=1e-6))


def test_rooms_sky_and_the_door_are_found(load):
    load(quake.yard_and_hall())
    graph = rebuild(bpy.context)
    yard, hall, beyond_the_clip = graph.room_rows(graph.rooms_at(np.array([(4, 4, 1), (9, 4, 1), (15, 4, 1)])))
    assert (graph.rooms.open_to_sky[[yard, hall]].tolist(), beyond_the_clip) == ([True, False], hall)
    assert graph.rooms.volume.sum() == pytest.approx(2 * 8 * 8 * 4 + 0.5 * 1.5 * 2.5)
    assert [(door.name, door.portal, door.openness) for door in graph.entities.doors] == [("gate", "gate", 0)]
    assert graph.diagnostics == ()


@pytest.mark.parametrize(
    ("classname", "keys", "middle"),
    [
        ("func_door", {"angle": -1}, (8.25, 4, 3.5)),
        ("func_door", {"angle": 270, "lip": 16}, (8.25, 3, 1.25)),
        ("func_door_rotating", {"spawnflags": 2}, (9, 3.25, 1.25)),
    ],
)
def test_a_door_opens_as_in_the_game(load, classname, keys, middle):
    hinge = box((260, 100, 0), (268, 108, 8), "origin")
    door = entity(classname, box((260, 104, 0), (268, 152, 80)), hinge, targetname="gate", **keys)
    objects = load(quake.yard_and_hall(door))
    (door,) = of_kind("DOOR")
    door.hammerite.door.openness = 1
    bpy.context.view_layer.update()
    assert objects[f"{door.name} Mesh"].matrix_world.translation[:] == pytest.approx(middle, abs=1e-4)


def test_the_scale_of_the_map_and_of_the_scene_count(load, scene):
    scene.unit_settings.scale_length = 0.01
    objects = load(world(box()) + entity("light", origin="16 0 0", angles="30 90 0"), units_per_metre=16)
    assert objects["Brush 0"].dimensions[:] == pytest.approx((400, 600, 200))
    assert objects["light 1"].location[:] == pytest.approx((100, 0, 0))
    assert objects["light 1"].rotation_euler[:] == pytest.approx((0, radians(30), radians(90)))


def test_the_navigation_mesh_leads_up_the_stairs_of_the_games(load):
    load(quake.yard_and_hall() + entity("func_wall", box((0, 0, 0), (256, 128, 16))))
    mesh = person_navmesh(bpy.context, rebuild(bpy.context))
    assert np.ptp(mesh.vertices[mesh.triangles][..., 2], axis=1).max() == pytest.approx(0.5)


def test_after_select_all_only_walls_are_walls_and_an_open_door_still_parts_rooms(load):
    across = [
        entity("func_door", box((396, 0, 0), (404, 256, 128)), angle=-1),
        entity("func_plat", box((64, 0, 0), (72, 256, 128))),
    ]
    objects, before = load(quake.yard_and_hall() + "".join(across)), room_ids(rebuild(bpy.context))
    for door in of_kind("DOOR"):
        door.hammerite.door.openness = 1
    select_only(*objects)
    bpy.ops.hammerite.find_rooms()
    assert (len(before), room_ids(rebuild(bpy.context))) == (3, before)


def test_a_leak_goes_when_the_item_in_the_void_is_deleted(load):
    objects = load(quake.yard_and_hall() + entity("item_health", origin="-40 0 64", targetname="stray"))
    assert "leak" in [problem.code for problem in checked_graph(bpy.context).diagnostics]
    objects.remove(objects["stray"])
    assert [problem.code for problem in checked_graph(bpy.context).diagnostics] == ["rooms-out-of-date"]


def test_images_are_found_and_set_the_size_of_the_textures(load, tmp_path, capfd):
    for name in ("textures/Base/Brick.png", "textures/wads/#water1.png", "secret.png"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        bpy.data.images.new("Sample", 128, 32).save(filepath=str(tmp_path / name))
    brushes = [box(texture=name) for name in ("base/brick", "*water1", "../secret")]
    objects = load(
        world(*brushes, box(texture="base/brick", dialect=quake.QUAKE_3)), textures=str(tmp_path / "textures")
    )
    uvs = [uv_at(objects[name], (2, 3, 1), (0, 0, 1)) for name in ("Brush 0", "Liquid 1", "Brush 2", "Brush 3")]
    assert np.allclose(uvs, [(0.5, 3), (0.5, 3), (1, 1.5), (1.5, -1)])
    assert "Textures without an image: 1 (../secret)" in capfd.readouterr().out


def test_a_material_of_the_file_is_used_as_it_is(load):
    mine = bpy.data.materials.new("wall")
    assert load(world(box()))["Brush 0"].active_material == mine
    assert not mine.use_backface_culling


def test_layers_and_groups_are_collections(load):
    def container(kind, number, name, *brushes, **keys):
        return entity("func_group", *brushes, _tb_type=f"_tb_{kind}", _tb_id=number, _tb_name=name, **keys)

    load(
        world(box())
        + container("group", 3, "Chair", box(), _tb_group=2)
        + container("layer", 1, "Upstairs", _tb_layer_hidden=1)
        + container("group", 2, "Furniture", _tb_layer=1)
        + container("layer", 4, "Notes", box((99, 0, 0), (128, 32, 32)), _tb_layer_omit_from_export=1)
        + entity("light", _tb_group=3)
        + entity("func_group", box())
    )
    top = bpy.context.view_layer.layer_collection.children["level"]
    chair = top.children["Upstairs"].children["Furniture"].children["Chair"]
    assert sorted(chair.collection.objects.keys()) == ["Brush 1", "light 5"]
    assert top.children["Default Layer"].children["func_group 6"].collection.objects.keys() == ["Brush 3"]
    assert (top.children["Upstairs"].hide_viewport, top.children["Notes"].exclude) == (True, True)
    assert "Brush 2" not in bpy.context.view_layer.objects


def test_any_text_may_be_a_key(load):
    keys = {"hammerite": "1", "é" * 40: "a\0b", "": "none", "name": "Lamp", "angle": "nan", "origin": "1e99 0"}
    light = load(world() + entity("light", **keys))["light 1"]
    assert (light["map_hammerite"], light["é" * 31], light["name"], light.hammerite.kind) == (
        "1",
        "a b",
        "Lamp",
        "NONE",
    )


def test_what_is_left_out_is_counted(load, capfd):
    load(world(box(high=(9, 9, 0)), box(), quake.PATCH, quake.PATCH))
    printed = capfd.readouterr().out
    assert "patches are not imported. This map has 2" in printed
    assert "left out. This map has 1, on line 3" in printed


def contents():
    return [len(each) for each in (bpy.data.objects, bpy.data.meshes, bpy.data.materials, bpy.data.collections)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (quake.yard_and_hall()[:-9], r"level\.map: line \d+: expected"),
        (
            world(box()) + entity("func_group", _tb_id=1, _tb_group=1),
            r"level\.map: line 12: this group is inside itself",
        ),
    ],
    ids=["cut", "loop"],
)
def test_a_damaged_map_leaves_nothing(load, text, message):
    with pytest.raises(RuntimeError, match=message):
        load(text)
    assert not any(contents())


def test_an_import_that_is_stopped_leaves_nothing(scene, tmp_path):
    (tmp_path / "level.map").write_text(quake.yard_and_hall())
    task = Task(import_map(bpy.context, tmp_path / "level.map"))
    while not bpy.data.objects:
        assert not task.advance(0)
    del task
    assert not any(contents())
