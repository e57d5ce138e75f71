"""The stored graph and the generated collection, through saving, undo and mishaps."""

import addon_utils
import bpy
import pytest

import hammerite_addon
from hammerite_addon.core.carve import validate
from hammerite_addon.scene import rebuild
from hammerite_addon.scene.rebuild import is_out_of_date
from hammerite_addon.scene.record.entries import FORMAT_VERSION, record_of
from hammerite_addon.scene.storage import generated
from hammerite_addon.scene.storage.builds import current_build
from hammerite_addon.scene.storage.generated import generated_objects
from support.brushes import add_box
from support.scenes import (
    add_hall_and_porch,
    add_instance,
    graph,
    name_at,
    names,
    rebuilt,
    reopen,
    room_ids,
    save,
    select_only,
    shell_area,
    shell_objects,
    volumes,
)

FRONT = {"front": (4, 1.5, 1)}
SHELL_AREA = 92


@pytest.fixture(autouse=True)
def house(scene):
    add_hall_and_porch()
    name_at(FRONT["front"], "front")


def test_the_generated_meshes_are_valid_and_tagged(scene):
    assert not any(obj.data.validate() for obj in generated_objects(scene))
    assert shell_area() == SHELL_AREA
    assert all(slot.material.use_backface_culling for obj in shell_objects(scene) for slot in obj.material_slots)
    tagged = {name for obj in generated_objects(scene) for name in obj.data.attributes.keys()}  # noqa: SIM118
    assert {"room", "cell", "portal", "UVMap"} <= tagged


def test_the_graph_is_there_on_reopening(tmp_path):
    for bpy.data.objects["Porch"].location.y in (2, 1):
        ids = room_ids(rebuilt())
    reopen(tmp_path / "house.blend")
    assert (room_ids(graph()), names(graph()), shell_area()) == (ids, FRONT, SHELL_AREA)
    assert not is_out_of_date(bpy.context)


def test_edits_saved_before_a_rebuild_keep_ids_and_names(tmp_path):
    ids, porch = room_ids(graph()), bpy.data.objects["Porch"]
    porch.name, porch.location.y = "Annex", 2
    reopen(tmp_path / "house.blend")
    assert is_out_of_date(bpy.context)
    assert room_ids(rebuilt()) == {"Hall": ids["Hall"], "Annex": ids["Porch"]}
    assert names(graph()) == {"front": (4, 2.5, 1)}


def test_undo_and_redo_bring_back_each_graph():
    bpy.ops.ed.undo_push(message="House")
    add_box("Pillar", (0, 0, 0), (1, 1, 3), "SOLID")
    rebuilt()
    bpy.ops.ed.undo_push(message="Pillar")
    for step, volume in ((bpy.ops.ed.undo, 48), (bpy.ops.ed.redo, 45), (bpy.ops.ed.undo, 48)):
        step()
        assert (volumes(graph()), names(graph())) == ([4, volume], FRONT)
        assert not is_out_of_date(bpy.context)
    assert shell_area() == SHELL_AREA


def test_another_file_shows_nothing_of_the_last():
    bpy.ops.wm.read_homefile(use_empty=True)
    assert graph() is None
    add_box("Hall", (0, 0, 0), (1, 1, 1))
    assert (volumes(rebuilt()), names(graph())) == ([1], {})


def test_a_users_objects_are_safe_in_the_generated_collection(scene):
    shell = shell_objects(scene)[0]
    folder, copy = shell.users_collection[0], shell.copy()
    folder.objects.link(copy)
    add_box("Chair", (1, 1, 0), (2, 2, 1), "NONE", folder)
    faces = len(copy.data.polygons)
    for name in ("Porch", "Hall"):
        bpy.data.objects.remove(bpy.data.objects[name])
        rebuilt()
    assert set(folder.objects) == {copy, bpy.data.objects["Chair"]}
    assert len(copy.data.polygons) == faces


def delete_in_the_viewport(shell):
    shell.hide_select = False
    select_only(shell)
    bpy.ops.object.delete()


def edit_the_mesh(shell):
    shell.data.vertices[0].co.z += 5


MISHAPS = {
    "collection deleted": lambda _: bpy.data.collections.remove(bpy.data.collections["Hammerite"]),
    "hierarchy deleted": lambda _: bpy.data.batch_remove(
        [*bpy.data.collections["Hammerite"].all_objects, *bpy.data.collections]
    ),
    "object deleted": delete_in_the_viewport,
    "mesh edited": edit_the_mesh,
    "object moved": lambda shell: setattr(shell, "location", (1, 2, 3)),
    "mesh replaced": lambda shell: setattr(shell, "data", bpy.data.meshes.new("Other")),
}


@pytest.mark.parametrize("saved", [False, True])
@pytest.mark.parametrize("mishap", MISHAPS)
def test_a_rebuild_mends_the_generated_collection(scene, mishap, saved, tmp_path):
    ids = room_ids(graph())
    MISHAPS[mishap](shell_objects(scene)[0])
    if saved:
        reopen(tmp_path / "house.blend")
    assert (room_ids(rebuilt()), names(graph()), shell_area()) == (ids, FRONT, SHELL_AREA)
    assert [obj.matrix_world.translation.length for obj in shell_objects(bpy.context.scene)] == [0]


def test_purging_unused_data_loses_nothing():
    bpy.data.orphans_purge(do_recursive=True)
    assert names(rebuilt()) == FRONT


@pytest.mark.parametrize(
    ("module", "step"), [(rebuild, "carving_steps"), (rebuild, "save_carving"), (generated, "write_mesh")]
)
def test_an_exception_in_a_rebuild_loses_nothing(module, step, monkeypatch):
    def fail(*_, **__):
        raise MemoryError

    bpy.data.objects["Porch"].location.y = 2
    with monkeypatch.context() as patch, pytest.raises(MemoryError):
        patch.setattr(module, step, fail)
        rebuild.rebuild(bpy.context)
    assert list(names(graph())) == ["front"]
    assert (names(rebuilt()), shell_area()) == ({"front": (4, 2.5, 1)}, SHELL_AREA)


@pytest.mark.parametrize("kind", ["NEW", "LINK_COPY", "FULL_COPY"])
def test_each_scene_has_its_own_graph(scene, kind, tmp_path):
    bpy.ops.scene.new(type=kind)
    other = next(each for each in bpy.data.scenes if each != scene)
    with bpy.context.temp_override(scene=other, view_layer=other.view_layers[0]):
        add_box("Shed", (9, 0, 0), (10, 1, 1))
        assert volumes(rebuilt()) == ([1] if kind == "NEW" else [1, 4, 48])
        assert shell_area() == 6 + (kind != "NEW") * SHELL_AREA
    reopen(tmp_path / "two.blend")
    scene = bpy.data.scenes["Scene"]
    with bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0]):
        assert (volumes(rebuilt()), names(graph())) == ([4, 48], FRONT)
        assert sum(face.area for obj in shell_objects(scene) for face in obj.data.polygons) == SHELL_AREA


def test_a_save_with_the_extension_off_keeps_ids_and_names(tmp_path):
    ids, path = room_ids(graph()), save(tmp_path / "house.blend")
    addon_utils.disable(hammerite_addon.__name__, default_set=True)
    try:
        bpy.ops.wm.open_mainfile(filepath=str(path))
        bpy.data.objects["Hall"].name = "Nave"
        bpy.data.objects["Porch"].location.y = 2
        reopen(path)
    finally:
        addon_utils.enable(hammerite_addon.__name__, default_set=True)
    assert room_ids(rebuilt()) == {"Nave": ids["Hall"], "Porch": ids["Porch"]}
    assert names(graph()) == {"front": (4, 2.5, 1)}


@pytest.mark.parametrize("linked", ["instance", "collection", "object"])
def test_a_missing_library_loses_no_rooms(scene, linked, tmp_path):
    kit, library = bpy.data.collections.new("Kit"), tmp_path / "kit.blend"
    shed = add_box("Shed", (9, 0, 0), (10, 1, 1), collection=kit)
    bpy.data.libraries.write(str(library), {kit})
    bpy.data.batch_remove([kit, shed])
    with bpy.data.libraries.load(str(library), link=True) as (_, loaded):
        loaded.collections = ["Kit"]
    if linked == "instance":
        add_instance(loaded.collections[0], (9, 0, 0))
    elif linked == "collection":
        scene.collection.children.link(loaded.collections[0])
    else:
        scene.collection.objects.link(loaded.collections[0].objects[0])
    ids, path = room_ids(rebuilt()), save(tmp_path / "house.blend")
    away = library.rename(tmp_path / "away")
    bpy.ops.wm.open_mainfile(filepath=str(path))
    with pytest.raises(RuntimeError, match=r'"(Kit|Shed)" is linked from ".*kit\.blend", and is missing'):
        rebuilt()
    save(path)
    away.rename(library)
    bpy.ops.wm.open_mainfile(filepath=str(path))
    assert room_ids(rebuilt()) == ids
    assert len(ids) == 3


def test_a_file_from_a_newer_release_is_left_alone(scene):
    record_of(scene)["hammerite_format"] = FORMAT_VERSION + 1
    with pytest.raises(RuntimeError, match="newer Hammerite"):
        rebuilt()
    assert shell_area() == SHELL_AREA


def test_the_first_edit_after_opening_carves_and_meshes_only_what_it_reaches(tmp_path):
    add_box("Yard", (10, 0, 0), (70, 60, 5))
    posts = add_box("Posts", (12, 2, -1), (13, 3, 2), "SOLID")
    for axis in range(2):
        array = posts.modifiers.new("Array", "ARRAY")
        array.count, array.relative_offset_displace = 19, [3 * (each == axis) for each in range(3)]
    add_box("Crate", (10.5, 0.5, -1), (11.5, 1.5, 1), "SOLID")
    ids, area = room_ids(rebuilt()), shell_area()
    reopen(tmp_path / "yard.blend")
    before = current_build(bpy.context.scene).carving.level.parts.revision
    seals = {obj.data["hammerite_seal"] for obj in generated_objects(bpy.context.scene)}

    bpy.data.objects["Crate"].location.z += 1
    assert (room_ids(rebuilt()), names(graph()), shell_area()) == (ids, FRONT, area + 4)
    carving = current_build(bpy.context.scene).carving
    validate(carving)
    assert len(carving.blocks) > 8
    assert sum(revision not in before for revision in carving.level.parts.revision) == 1
    assert len({obj.data["hammerite_seal"] for obj in generated_objects(bpy.context.scene)} - seals) < len(seals) / 2
