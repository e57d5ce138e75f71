"""Names of openings among Blender's objects. How they follow the geometry is tested in the core."""

import math

import bpy
import pytest
from mathutils import Matrix, Vector

from support.scenes import (
    add_brush,
    add_hall_and_porch,
    add_instance,
    graph,
    name_at,
    names,
    new_collection,
    rebuilt,
    reopen,
    room_ids,
    select_only,
)

FRONT = {"front": (4, 1.5, 1)}


@pytest.fixture
def rooms(scene):
    rooms = add_hall_and_porch()
    name_at(FRONT["front"], "front")
    return rooms


def duplicate(rooms, _, linked=False):
    select_only(*rooms)
    bpy.ops.object.duplicate(linked=linked)


def paste(rooms, folder):
    bpy.context.preferences.filepaths.temporary_directory = str(folder)
    select_only(*rooms)
    bpy.ops.view3d.copybuffer()
    bpy.ops.view3d.pastebuffer()
    bpy.context.preferences.filepaths.temporary_directory = ""


def append(rooms, folder):
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "copy.blend"), copy=True)
    bpy.ops.wm.append(directory=f"{folder}/copy.blend/Object/", files=[{"name": room.name} for room in rooms])


def copy_in_python(rooms, _):
    for room in rooms:
        bpy.context.scene.collection.objects.link(room.copy())


COPIES = {
    "shift d": duplicate,
    "alt d": lambda rooms, folder: duplicate(rooms, folder, linked=True),
    "paste": paste,
    "append": append,
    "python": copy_in_python,
}


@pytest.mark.parametrize("saved", [False, True])
@pytest.mark.parametrize("way", COPIES)
def test_a_copy_has_neither_id_nor_name_however_it_is_called(rooms, way, saved, tmp_path):
    ids, before = room_ids(graph()), set(bpy.data.objects)
    COPIES[way](rooms, tmp_path)
    # The copies take the originals' names and places.
    for room in rooms:
        room.name, room.location.z = f"Old {room.name}", 10
    for copy in set(bpy.data.objects) - before:
        copy.name = copy.name.split(".")[0]
    if saved:
        reopen(tmp_path / "house.blend")
    now = room_ids(rebuilt())
    assert (now["Old Hall"], now["Old Porch"]) == (ids["Hall"], ids["Porch"])
    assert {now["Hall"], now["Porch"]} == {3, 4}
    assert names(graph()) == {"front": (4, 1.5, 11)}


def test_a_name_outlasts_applying_transforms(rooms):
    for room in rooms:
        room.location.y += 7
    rebuilt()
    select_only(*rooms)
    bpy.ops.object.transform_apply()
    assert names(rebuilt()) == {"front": (4, 8.5, 1)}


@pytest.mark.parametrize("degrees", [90, 180])
def test_a_name_among_several_outlasts_a_turn_that_is_applied_at_once(scene, degrees):
    level = [add_brush("Hall", (0, 0, 0), (4, 9, 3)), add_brush("Yard", (4, 0, 0), (9, 9, 3))]
    level += [add_brush("Pier", (3.5, y, 0), (4.5, y + 1, 3), "SOLID") for y in (2, 6)]
    name_at((4, 1, 1.5), "south")
    turn = Matrix.Rotation(math.radians(degrees), 4, "Z")
    for brush in level:
        brush.matrix_world = turn @ brush.matrix_world
    select_only(*level)
    bpy.ops.object.transform_apply()
    assert names(rebuilt()) == {"south": pytest.approx(tuple(turn @ Vector((4, 1, 1.5))), abs=1e-3)}


def test_naming_and_deleting_can_be_undone(rooms):
    bpy.ops.ed.undo_push(message="Named")
    name_at(FRONT["front"], "back")
    bpy.ops.ed.undo_push(message="Renamed")
    bpy.data.objects.remove(rooms[1])
    assert [each.code for each in rebuilt().diagnostics] == ["name-without-opening"]
    bpy.ops.ed.undo_push(message="Deleted")
    for name in ("back", "front"):
        bpy.ops.ed.undo()
        assert list(names(rebuilt())) == [name]


def test_a_name_waits_through_saving(rooms, tmp_path):
    rooms[1].location.x += 1
    assert names(rebuilt()) == {}
    reopen(tmp_path / "house.blend")
    bpy.data.objects["Porch"].location.x -= 1
    assert names(rebuilt()) == FRONT


def test_names_and_ids_wait_for_an_excluded_collection(scene, tmp_path):
    wing = bpy.data.collections.new("Wing")
    scene.collection.children.link(wing)
    add_hall_and_porch(wing)
    name_at(FRONT["front"], "front")
    bpy.context.view_layer.layer_collection.children["Wing"].exclude = True
    assert names(rebuilt()) == {}
    reopen(tmp_path / "house.blend")
    bpy.context.view_layer.layer_collection.children["Wing"].exclude = False
    assert (names(rebuilt()), room_ids(graph()), graph().portals.id.tolist()) == (FRONT, {"Hall": 1, "Porch": 2}, [1])


def test_each_instance_has_its_own_names(scene, tmp_path):
    kit = bpy.data.collections.new("Kit")
    add_hall_and_porch(kit)
    first, second = add_instance(kit, (0, 0, 0)), add_instance(kit, (0, 10, 0))
    name_at((4, 1.5, 1), "south")
    name_at((4, 11.5, 1), "north")
    first.location.y, second.location.y = 10, 0
    scene.collection.objects.link(third := first.copy())
    third.name, third.location.y = "A", 20
    add_brush("Attic", (0, 0, 5), (1, 1, 6), collection=kit)
    reopen(tmp_path / "street.blend")
    assert names(rebuilt()) == {"south": (4, 11.5, 1), "north": (4, 1.5, 1)}


@pytest.mark.parametrize("saved", [False, True])
def test_a_name_stays_with_its_instance_within_an_instance(scene, saved, tmp_path):
    kit, street = new_collection("Kit", linked=False), new_collection("Street", linked=False)
    add_hall_and_porch(kit)
    for name, y in (("south", 0), ("north", 10)):
        add_instance(kit, (0, y, 0), street).name = name
    add_instance(street, (0, 0, 0))
    name_at((4, 1.5, 1), "south")
    name_at((4, 11.5, 1), "north")
    bpy.data.objects["north"].name = "last house"
    if saved:
        reopen(tmp_path / "street.blend")
    bpy.data.objects.remove(bpy.data.objects["south"])
    assert names(rebuilt()) == {"north": (4, 11.5, 1)}


def link_hall_and_porch(folder):
    kit, library = new_collection("Kit", linked=False), str(folder / "kit.blend")
    rooms = add_hall_and_porch(kit)
    bpy.data.libraries.write(library, {kit})
    bpy.data.batch_remove([kit, *rooms])
    with bpy.data.libraries.load(library, link=True) as (_, loaded):
        loaded.collections = ["Kit"]
    return loaded.collections[0]


@pytest.mark.parametrize("way", ["local", "override"])
def test_taking_over_linked_brushes_keeps_ids_and_names(scene, way, tmp_path):
    scene.collection.children.link(kit := link_hall_and_porch(tmp_path))
    name_at(FRONT["front"], "front")
    ids = room_ids(graph())
    if way == "local":
        bpy.ops.object.make_local(type="ALL")
    else:
        kit.override_hierarchy_create(scene, bpy.context.view_layer)
        if kit in scene.collection.children.values():
            scene.collection.children.unlink(kit)
    assert (room_ids(rebuilt()), names(graph())) == (ids, FRONT)


@pytest.mark.parametrize("saved", [False, True])
@pytest.mark.parametrize("way", ["instance", "collection", "override"])
def test_reloading_a_library_keeps_ids_and_names(scene, way, saved, tmp_path):
    kit = link_hall_and_porch(tmp_path)
    if way == "instance":
        add_instance(kit, (0, 0, 0))
    elif way == "collection":
        scene.collection.children.link(kit)
    else:
        kit.override_hierarchy_create(scene, bpy.context.view_layer)
    name_at(FRONT["front"], "front")
    ids = room_ids(graph())
    bpy.data.libraries[0].reload()
    if saved:
        reopen(tmp_path / "house.blend")
    assert (room_ids(rebuilt()), names(graph())) == (ids, FRONT)


def test_an_autosave_knows_instances_that_have_swapped_names(scene, tmp_path):
    add_hall_and_porch(kit := new_collection("Kit", linked=False))
    first, second = add_instance(kit, (0, 0, 0)), add_instance(kit, (0, 10, 0))
    name_at(FRONT["front"], "front")
    first.name, second.name = "Other", first.name
    rebuilt()
    # An autosave calls no handlers.
    handlers = bpy.app.handlers.save_pre[:]
    bpy.app.handlers.save_pre.clear()
    try:
        reopen(tmp_path / "autosave.blend")
    finally:
        bpy.app.handlers.save_pre.extend(handlers)
    assert names(rebuilt()) == FRONT


def test_a_name_does_not_jump_to_an_opening_that_replaces_its_own(scene):
    hall = add_brush("Hall", (0, 0, 0), (4, 9, 3))
    add_brush("Yard", (4, 0, 0), (9, 9, 3))
    wall = add_brush("Wall", (3.5, 2, 0), (4.5, 9, 3), "SOLID")
    name_at((4, 1, 1.5), "south")
    wall.location.y = 0
    hall.data.vertices[0].co.x -= 1
    assert names(rebuilt()) == {}


def test_a_door_follows_a_rename(rooms, scene):
    door = bpy.data.objects.new("Door", None)
    scene.collection.objects.link(door)
    door.hammerite.kind, door.hammerite.door.portal = "DOOR", "front"
    name_at(FRONT["front"], "main")
    assert door.hammerite.door.portal == "main"
    assert graph().diagnostics == ()


def test_an_unknown_portal_is_refused(rooms):
    with pytest.raises(RuntimeError, match="No portal has the id 99"):
        bpy.ops.hammerite.name_portal(portal=99, name="x")
