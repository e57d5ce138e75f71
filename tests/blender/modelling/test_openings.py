import random
from math import radians

import bpy
import pytest
from mathutils import Matrix, Vector
from pytest import approx

from hammerite_addon.core.level.doors import door_portals
from hammerite_addon.core.level.tables import WallState
from hammerite_addon.core.problems.errors import HammeriteError
from hammerite_addon.core.sound.reverb import estimated_reverb
from hammerite_addon.scene.modelling import fitting
from hammerite_addon.scene.modelling.materials import texture_wall
from hammerite_addon.scene.modelling.openings import cut_opening
from hammerite_addon.scene.rebuild import rebuild
from support.brushes import add_box
from support.modelling import aperture_areas, box_of, two_rooms
from support.scenes import add_instance, select_only

BOTH_ENDS = approx([2, 2], abs=2e-3)


def cut(point=(4, 3, 1), normal=(1, 0, 0), size=(1, 2), **options):
    return cut_opening(bpy.context, point, normal, size, **options)


def names():
    return [name for name in rebuild(bpy.context).portals.name if name]


def test_the_operator_cuts_a_passage_with_one_name_and_one_door(scene):
    hall, _ = two_rooms()
    bpy.ops.hammerite.cut_opening(point=(4, 3, 1), normal=(1, 0, 0), width=1, height=2, name="front", door=True)
    doorway, graph = bpy.context.object, rebuild(bpy.context)
    assert box_of(doorway) == approx([4, 2.5, 0, 4.3, 3.5, 2], abs=1e-5)
    assert doorway.parent == hall and aperture_areas() == BOTH_ENDS and names() == ["front"]
    assert len(graph.entities.doors) == 1 and door_portals(graph)[0] >= 0
    assert box_of(bpy.data.objects["Door Leaf"])[1::3] == approx([2.5, 3.5], abs=0.003)
    assert (estimated_reverb(graph).max(axis=1) > 0).tolist() == (graph.room_brushes.name != "Doorway").tolist()


def test_a_refusal_leaves_nothing_behind(scene):
    two_rooms()
    cut(name="front")
    before = set(bpy.data.objects)
    for message, options in {
        "No room lies behind": {"point": (1, 0, 1), "normal": (0, -1, 0)},
        "no wall there": {"point": (1, 1, 1)},
        "no wall": {"normal": (0, 0, 0)},
        "side of an opening": {"point": (4.1, 2.5, 1), "normal": (0, -1, 0)},
        "already called": {"point": (4, 1, 1), "name": "front"},
    }.items():
        with pytest.raises(HammeriteError, match=message):
            cut(**options)
    assert set(bpy.data.objects) == before


@pytest.mark.parametrize(("offset", "mirrored"), [(0, False), (1500, True)])
def test_a_turned_level_in_centimetres(scene, offset, mirrored):
    scene.unit_settings.scale_length = 0.01
    turn = Matrix.Translation((offset * 100, 0, 0)) @ Matrix.Rotation(radians(33), 4, "Z")
    turn @= Matrix.Diagonal((100, -100 if mirrored else 100, 100, 1))
    for room in two_rooms():
        room.matrix_world = turn @ room.matrix_basis
    cut(turn @ Vector((4, 3, 1)), turn.to_3x3() @ Vector((1, 0, 0)), (100, 200))
    assert aperture_areas() == BOTH_ENDS


def test_it_cuts_through_a_solid_wall_and_through_a_floor(scene):
    add_box("Hall", (0, 0, 0), (8, 6, 3))
    wall = add_box("Wall", (4, 0, 0), (4.2, 6, 3), "SOLID")
    wall.hammerite.order = 5
    assert cut().parent == wall
    add_box("Cellar", (0, 0, -3), (4, 6, -0.5))
    assert box_of(cut((2, 3, 0), (0, 0, -1))) == approx([1.5, 2, -0.5, 2.5, 4, 0], abs=1e-5)
    assert aperture_areas() == approx([2] * 4)


def test_it_follows_both_rooms_and_keeps_its_name_and_ids(scene):
    hall, den = two_rooms()
    doorway = cut(name="front", door=True)
    ids = set(rebuild(bpy.context).rooms.id)
    den.location.x += 5
    assert aperture_areas() == BOTH_ENDS and box_of(doorway)[3] == approx(9.3)
    hall.location.xy += Vector((-1, 1))
    assert aperture_areas() == BOTH_ENDS
    assert box_of(doorway) == approx([3, 3.5, 0, 9.3, 4.5, 2], abs=1e-5)
    for vertex in hall.data.vertices:
        vertex.co.x += 2 * (vertex.co.x > 0)
    hall.data.update()
    assert aperture_areas() == BOTH_ENDS and box_of(doorway)[0] == approx(5)
    assert names() == ["front"] and set(rebuild(bpy.context).rooms.id) == ids


def test_stretching_its_room_does_not_stretch_it_but_scaling_it_does(scene):
    hall, _ = two_rooms()
    doorway = cut()
    hall.scale = 0.8, 1.5, 2
    assert aperture_areas() == BOTH_ENDS
    hall.scale = 1, 1, 1
    assert aperture_areas() == BOTH_ENDS
    doorway.scale = 2, 2, 1
    assert aperture_areas() == approx([4, 4])


def test_it_resizes_about_its_sill_and_stands_on_the_higher_floor(scene):
    _, den = two_rooms()
    doorway = cut()
    settings = doorway.hammerite.modelling.opening
    settings.width, settings.height = 2, 2.5
    assert aperture_areas() == approx([5, 5])
    den.location.z += 0.4
    assert aperture_areas() == approx([5, 5])
    assert box_of(doorway) == approx([4, 2, 0.4, 4.3, 4, 2.9], abs=1e-5)
    den.location.z -= 0.8
    assert aperture_areas() == approx([5, 5]) and box_of(doorway)[2] == approx(0, abs=1e-5)


def test_ticking_stand_on_floor_drops_a_window(scene):
    two_rooms()
    window = cut((4, 3, 1.5), size=(1, 1), on_floor=False)
    assert box_of(window)[2] == approx(1)
    window.hammerite.modelling.opening.on_floor = True
    assert box_of(window)[2] == approx(0, abs=1e-5)


def test_it_does_not_bore_on_when_the_room_behind_goes(scene):
    _, den = two_rooms()
    add_box("Barn", (30, 0, 0), (40, 6, 3))
    doorway = cut()
    den.location.y += 20
    assert aperture_areas() == approx([2]) and box_of(doorway)[3] == approx(4.3)
    den.location.xy += Vector((0.5, -20))
    assert aperture_areas() == BOTH_ENDS


def test_a_copy_slid_along_the_wall_is_another_opening(scene):
    _, den = two_rooms()
    select_only(cut(name="front"))
    bpy.ops.object.duplicate()
    bpy.context.object.location.xy += Vector((0.1, 2))
    den.location.x += 0.2
    assert aperture_areas() == approx([2] * 4) and names() == ["front"]


def test_a_remodelled_or_released_opening_is_left_alone(scene):
    _, den = two_rooms()
    released, remodelled = cut((4, 1, 1)), cut()
    released.hammerite.modelling.opening.fitted = False
    remodelled.data.vertices.add(1)
    den.location.x += 1
    rebuild(bpy.context)
    assert [box_of(each)[3] for each in (released, remodelled)] == approx([4.3, 4.3])
    remodelled.hammerite.modelling.opening.width = 2
    assert box_of(remodelled) == approx([4, 2, 0, 4.3, 4, 2], abs=1e-5)


def test_only_disturbed_openings_are_looked_at(scene, monkeypatch):
    hall, den = two_rooms()
    add_box("Yard", (-9, 0, 0), (-2.3, 6, 3))
    east, _ = cut(), cut((-2, 3, 1), (-1, 0, 0))
    looked_at, refit = [], fitting.refit
    monkeypatch.setattr(fitting, "refit", lambda *given: looked_at.append(given[1]) or refit(*given))
    add_box("Pillar", (0, 1, 0), (1, 2, 3), "SOLID")
    rebuild(bpy.context)
    assert not looked_at
    den.location.x += 1
    rebuild(bpy.context)
    assert looked_at == [east] and east.parent == hall


def lining_of(opening):
    """The material of each wall that it has in the graph, with whether that is its floor."""
    graph = rebuild(bpy.context)
    walls = graph.rooms.walls[graph.room_brushes.name == opening.name].values
    walls = walls[walls.state == WallState.SHOWN]
    return {
        (plane[2] < -0.99, graph.materials[material])
        for plane, material in zip(walls.plane, walls.material, strict=True)
    }


@pytest.mark.parametrize("fitted", [True, False])
def test_its_lining_follows_the_wall_and_the_floor_until_it_has_its_own(scene, fitted):
    hall, den = two_rooms()
    brick, boards, oak = map(bpy.data.materials.new, ("brick", "boards", "oak"))
    texture_wall(bpy.context, (4, 1, 1), (1, 0, 0), brick)
    doorway = cut(arched=True)
    assert lining_of(doorway) == {(True, ""), (False, "brick")}
    den.location.x += 1
    texture_wall(bpy.context, (1, 1, 0), (0, 0, -1), boards)
    assert lining_of(doorway) == {(True, "boards"), (False, "brick")}
    doorway.hammerite.modelling.opening.fitted = fitted
    texture_wall(bpy.context, (4.1, 3, 0), (0, 0, -1), oak)
    hall.material_slots[1].material = bpy.data.materials.new("plaster")
    hall.material_slots[2].material = brick
    assert lining_of(doorway) == {(True, "oak"), (False, "plaster")}
    bpy.data.materials["plaster"].name = "lime"
    assert lining_of(doorway) == {(True, "oak"), (False, "lime")}


def test_a_linked_opening_is_lined_with_its_own_files_material(scene, tmp_path):
    two_rooms()
    texture_wall(bpy.context, (4, 1, 1), (1, 0, 0), bpy.data.materials.new("brick"))
    bpy.data.libraries.write(str(tmp_path / "kit.blend"), {cut(), bpy.data.objects["Den"]})
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(str(tmp_path / "kit.blend"), link=True) as (source, linked):
        linked.objects = source.objects
    for obj in linked.objects:
        bpy.context.scene.collection.objects.link(obj)
    assert lining_of(bpy.data.objects["Doorway"]) == {(True, ""), (False, "brick [kit.blend]")}


def test_it_is_still_kept_abutting_in_a_reopened_file(scene, tmp_path):
    two_rooms()
    cut(name="front")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "level.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "level.blend"))
    bpy.data.objects["Den"].location.x += 3
    assert aperture_areas() == BOTH_ENDS and names() == ["front"]


def test_it_goes_into_a_collection_of_its_room_that_is_in_the_level(scene):
    hall, _ = two_rooms()
    spare, house = (bpy.data.collections.new(name) for name in ("A Spare", "House"))
    for collection in (spare, house):
        scene.collection.children.link(collection)
        collection.objects.link(hall)
    scene.collection.objects.unlink(hall)
    bpy.context.view_layer.layer_collection.children["A Spare"].exclude = True
    assert cut().users_collection == (house,) and aperture_areas() == BOTH_ENDS


def test_it_can_be_cut_in_an_instanced_room_and_follows_the_instancer(scene):
    module = bpy.data.collections.new("Module")
    add_box("Hall", (-2, 0, 0), (4, 6, 3), collection=module)
    instancer = add_instance(module, (0, 0, 0))
    add_box("Den", (4.3, 0, 0), (8, 6, 3))
    doorway = cut()
    instancer.location.x -= 1
    assert aperture_areas() == BOTH_ENDS and box_of(doorway)[0] == approx(3)


def test_undo_and_redo_keep_it_abutting_a_round_room(scene):
    add_box("Hall", (-2, -2, 0), (2, 2, 3))
    bpy.ops.hammerite.add_cylinder(kind="AIR", location=(4.4, 0, 0))
    cut((2, 0, 1), size=(1.6, 2), arched=True)
    areas = []
    for turn, stretch in ((0, 1), (0, 1.5), (0, 1.5), (0.15, 1.5), (0.15, 1.5)):
        hall = bpy.data.objects["Hall"]
        hall.rotation_euler.z, hall.scale.y = turn, stretch
        bpy.ops.ed.undo_push()
        areas.append(aperture_areas())  # after the step was pushed, as in a live rebuild
    at, rng = len(areas) - 1, random.Random(2)
    for _ in range(16):
        way = rng.choice([way for way in (-1, 1) if 0 <= at + way < len(areas)])
        (bpy.ops.ed.redo if way > 0 else bpy.ops.ed.undo)()
        at += way
        assert aperture_areas() == approx(areas[at], abs=2e-3)


def test_it_is_refitted_when_only_its_mesh_goes_back_as_undo_can_leave_it(scene):
    hall = add_box("Hall", (-2, -2, 0), (2, 2, 3))
    bpy.ops.hammerite.add_cylinder(kind="AIR", location=(4.4, 0, 0))
    doorway = cut((2, 0, 1))
    earlier = doorway.data.copy()
    hall.location.y += 0.3
    areas = aperture_areas()
    assert len(doorway.data.vertices) != len(earlier.vertices)
    doorway.data = earlier
    assert aperture_areas() == approx(areas, abs=2e-3)


def test_applying_all_transforms_leaves_it_in_its_wall(scene):
    hall, den = two_rooms()
    # This block has a face through the world's origin, where the opening's own is about to be.
    block = add_box("Block", (0, 2, 0), (1, 4, 3), "SOLID")
    doorway = cut()
    select_only(hall, den, block, doorway)
    bpy.ops.object.transform_apply()
    for _ in range(2):
        den.location.x += 0.5
        assert aperture_areas() == BOTH_ENDS
    assert box_of(doorway) == approx([4, 2.5, 0, 5.3, 3.5, 2], abs=1e-5)


def test_it_can_be_dragged_out_of_its_wall_and_into_the_next(scene):
    two_rooms()
    add_box("Barn", (8.5, 0, 0), (12, 6, 3))
    doorway = cut()
    for _ in range(10):
        doorway.location.x += 0.4
        rebuild(bpy.context)
    assert box_of(doorway) == approx([8, 2.5, 0, 8.5, 3.5, 2], abs=1e-5)
