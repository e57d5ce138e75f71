"""Names of openings among Blender's objects. How they follow the geometry is tested in the core."""

import math

import bpy
import pytest
from mathutils import Matrix, Vector

from hammerite_addon.scene.fixes import fix_problem
from hammerite_addon.scene.modelling.openings import cut_opening
from hammerite_addon.scene.names import all_names, forget_name
from hammerite_addon.scene.record.entries import record_of
from support.brushes import add_box
from support.scenes import (
    add_hall_and_porch,
    add_instance,
    graph,
    name_at,
    names,
    new_collection,
    rebuilt,
    reopen,
    room_ids,
    save,
    select_only,
)

FRONT = {"front": (4, 1.5, 1)}


@pytest.fixture
def rooms(scene):
    rooms = add_hall_and_porch()
    name_at(FRONT["front"], "front")
    return rooms


def codes():
    return [each.code for each in graph().diagnostics]


def lose_the_record():
    bpy.data.texts.remove(record_of(bpy.context.scene))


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
    assert codes() == (["name-taken"] if way == "append" else [])
    lose_the_record()
    assert names(rebuilt()) == {"front": (4, 1.5, 11)}


def test_a_name_outlasts_applying_transforms(rooms):
    for room in rooms:
        room.location.y += 7
    rebuilt()
    select_only(*rooms)
    bpy.ops.object.transform_apply()
    assert names(rebuilt()) == {"front": (4, 8.5, 1)}


@pytest.mark.parametrize("degrees", [90, 180])
def test_a_name_among_several_outlasts_a_turn_that_is_applied_at_once(scene, degrees):
    level = [add_box("Hall", (0, 0, 0), (4, 9, 3)), add_box("Yard", (4, 0, 0), (9, 9, 3))]
    level += [add_box("Pier", (3.5, y, 0), (4.5, y + 1, 3), "SOLID") for y in (2, 6)]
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
    add_box("Attic", (0, 0, 5), (1, 1, 6), collection=kit)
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
    hall = add_box("Hall", (0, 0, 0), (4, 9, 3))
    add_box("Yard", (4, 0, 0), (9, 9, 3))
    wall = add_box("Wall", (3.5, 2, 0), (4.5, 9, 3), "SOLID")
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


def test_a_name_is_unique_and_one_that_waits_may_be_given_again(rooms):
    add_box("Shed", (4, 3, 0), (6, 4, 2))
    with pytest.raises(RuntimeError, match='already called "front"'):
        name_at((4, 3.5, 1), "front")
    rooms[1].location.x += 1
    name_at((4, 3.5, 1), "front")
    rooms[1].location.x -= 1
    assert (names(rebuilt()), codes()) == ({"front": (4, 3.5, 1)}, [])


def test_an_overlap_cannot_be_named_unless_it_is_a_passage(rooms):
    other = add_box("Next", (-1, 0, 0), (1, 2, 2))
    with pytest.raises(RuntimeError, match='"Hall" and "Next" overlap'):
        name_at((0.5, 1, 1), "door")
    other.hammerite.passage = True
    name_at((0.5, 1, 1), "door")
    assert all_names(bpy.context.scene) == ["door", "front"]


def build_house():
    """A name between two brushes, one on a cut doorway, and one on a gate that a post divides."""
    add_hall_and_porch(house := new_collection("House"))
    add_box("Den", (0, 4.3, 0), (4, 8, 3), collection=house)
    add_box("Yard", (-4, 0, 0), (0, 4, 2), collection=house)
    name_at(FRONT["front"], "front")
    name_at((0, 2, 1), "gate")
    add_box("Post", (-0.1, 1.4, 0), (0.1, 1.6, 3), "SOLID", collection=house)
    cut_opening(bpy.context, (2, 4, 1), (0, 1, 0), (1, 2), name="den")
    return house


def named_openings():
    openings = rebuilt().openings
    return {name: count for name, count in zip(openings.name, openings.portals.counts.tolist(), strict=True) if name}


HOUSE = {"front": 1, "gate": 2, "den": 2}


def start_afresh(folder):
    library = save(folder / "house.blend")
    bpy.ops.wm.read_homefile(use_empty=True)
    return str(library)


def bring_house(library, way):
    with bpy.data.libraries.load(library, link=way != "append") as (_, loaded):
        loaded.collections = ["House"]
    (house,) = loaded.collections
    if way == "instance":
        return add_instance(house, (0, 0, 0))
    if way == "override":
        return house.override_hierarchy_create(bpy.context.scene, bpy.context.view_layer)
    return bpy.context.scene.collection.children.link(house)


@pytest.mark.parametrize("way", ["append", "link", "instance", "override"])
def test_brushes_take_their_names_to_another_file(scene, way, tmp_path):
    build_house()
    bring_house(start_afresh(tmp_path), way)
    assert (named_openings(), codes()) == (HOUSE, [])
    name_at(FRONT["front"], "back")
    forget_name(bpy.context, "den")
    reopen(tmp_path / "street.blend")
    lose_the_record()
    assert (named_openings(), codes()) == ({"back": 1, "gate": 2}, [])


@pytest.mark.parametrize("way", ["FULL_COPY", "LINK_COPY", "paste", "no record", "moved with no record"])
def test_names_outlast_a_copy_of_the_scene_and_the_loss_of_its_record(scene, way, tmp_path):
    house = build_house()
    if way.endswith("COPY"):
        bpy.ops.scene.new(type=way)
    elif way == "paste":
        bpy.context.preferences.filepaths.temporary_directory = str(tmp_path)
        select_only(*house.objects)
        bpy.ops.view3d.copybuffer()
        bpy.ops.scene.new(type="NEW")
        bpy.ops.view3d.pastebuffer()
        bpy.context.preferences.filepaths.temporary_directory = ""
    else:
        lose_the_record()
    for obj in house.objects if way.startswith("moved") else ():
        if not obj.parent:
            obj.matrix_world = Matrix.Rotation(2, 4, "Z") @ Matrix.Scale(2, 4) @ obj.matrix_world
    assert (named_openings(), codes()) == (HOUSE, [])
    bpy.context.window.scene = scene
    assert named_openings() == HOUSE


@pytest.mark.parametrize("way", ["append", "link"])
@pytest.mark.parametrize("cure", ["accept", "rename"])
def test_a_name_that_is_taken_in_the_other_file_is_dropped_with_a_warning(scene, way, cure, tmp_path):
    build_house()
    library = start_afresh(tmp_path)
    for room in add_hall_and_porch():
        room.location.z = 10
    name_at((4, 1.5, 11), "front")
    bring_house(library, way)
    reopen(tmp_path / "street.blend")
    (warning,) = rebuilt().diagnostics
    assert (warning.code, warning.subject, names(graph())["front"]) == ("name-taken", "front", (4, 1.5, 11))
    if cure == "accept":
        fix_problem(bpy.context, warning)
    else:
        name_at(FRONT["front"], "porch")
    assert (codes(), names(graph())["front"], len(names(graph()))) == ([], (4, 1.5, 11), 3 + (cure == "rename"))


def test_a_level_follows_a_rename_in_its_library_and_further_instances_start_unnamed(scene, tmp_path):
    build_house()
    library = start_afresh(tmp_path)
    first = bring_house(library, "instance")
    rebuilt()
    add_instance(first.instance_collection, (0, 0, 20)).name = "A"
    assert (named_openings(), codes()) == (HOUSE, [])
    street = save(tmp_path / "street.blend")
    bpy.ops.wm.open_mainfile(filepath=library)
    name_at(FRONT["front"], "main")
    save(library)
    bpy.ops.wm.open_mainfile(filepath=str(street))
    assert (names(rebuilt())["main"], codes()) == (FRONT["front"], [])
    bpy.data.objects.remove(bpy.data.objects["Instance"])
    rebuilt()
    assert names(rebuilt()) == {}


@pytest.mark.parametrize("own", ["front", "porch"])
def test_a_name_that_a_library_gains_yields_to_the_levels_own_without_a_warning(scene, own, tmp_path):
    add_hall_and_porch(new_collection("House"))
    library = start_afresh(tmp_path)
    bring_house(library, "link")
    name_at(FRONT["front"], own)
    street = save(tmp_path / "street.blend")
    bpy.ops.wm.open_mainfile(filepath=library)
    name_at(FRONT["front"], "front")
    save(library)
    bpy.ops.wm.open_mainfile(filepath=str(street))
    assert (list(names(rebuilt())), codes()) == ([own], [])


def test_deleting_an_opening_deletes_its_name_and_undo_brings_it_back(scene):
    build_house()
    bpy.ops.ed.undo_push(message="Built")
    bpy.data.objects.remove(bpy.data.objects["Doorway"])
    assert (named_openings(), codes()) == ({"front": 1, "gate": 2}, [])
    bpy.ops.ed.undo_push(message="Deleted")
    bpy.ops.ed.undo()
    assert named_openings() == HOUSE


def test_one_brush_alone_keeps_the_name_until_the_other_follows(rooms, tmp_path):
    library = start_afresh(tmp_path)
    for name, expected in (("Hall", ["name-without-opening"]), ("Porch", [])):
        bpy.ops.wm.append(directory=f"{library}/Object/", files=[{"name": name}])
        rebuilt()
        assert codes() == expected
    assert names(graph()) == FRONT


@pytest.mark.parametrize("way", ["shift d", "append"])
def test_a_name_does_not_pass_to_a_copy_when_the_original_goes_but_comes_with_what_is_appended(rooms, way, tmp_path):
    COPIES[way](rooms, tmp_path)
    bpy.data.batch_remove(rooms)
    for _ in range(2):
        assert (names(rebuilt()), codes()) == (FRONT if way == "append" else {}, [])


def test_both_halves_of_a_clipped_passage_start_unnamed(scene):
    build_house()
    select_only(bpy.data.objects["Doorway"])
    bpy.ops.hammerite.clip(point=(2, 4, 1), normal=(1, 0, 0))
    assert (named_openings(), codes()) == ({"front": 1, "gate": 2}, [])
