import bpy
import numpy as np
import pytest
from mathutils.bvhtree import BVHTree

from hammerite_addon.core.steps import Task
from hammerite_addon.scene.export import checked_graph
from hammerite_addon.scene.finding.finding import find_rooms
from hammerite_addon.scene.finding.leaks import check_leaks
from hammerite_addon.scene.fixes import fix_problem
from hammerite_addon.scene.gltf.navigation import person_navmesh
from support.brushes import add_box
from support.buildings import KINDS, as_level, building, faults
from support.gltf import Gltf
from support.level_scene import add_brushes
from support.scenes import (
    add_instance,
    name_at,
    names,
    new_collection,
    rebuilt,
    reopen,
    room_ids,
    select_only,
    shell_area,
)

pytestmark = pytest.mark.usefixtures("scene")
WEST, EAST, DOORWAY = (1, 1, 1), (9, 1, 1), (5, 3, 1)


def add_house(kind, collection=None):
    """Two rooms of 5 by 6 m, with a doorway between them and a front door in the west wall."""
    boxes = {
        "Floor": ((-0.2, -0.2, -0.2), (10.2, 6.2, 0)),
        "Roof": ((-0.2, -0.2, 3), (10.2, 6.2, 3.2)),
        "South": ((0, -0.2, 0), (10, 0, 3)),
        "North": ((0, 6, 0), (10, 6.2, 3)),
        "East": ((10, -0.2, 0), (10.2, 6.2, 3)),
    }
    for name, x in (("West", -0.2), ("Partition", 4.9)):
        spans = enumerate(((-0.2, 2.5, 0), (3.5, 6.2, 0), (2.5, 3.5, 2)))
        boxes |= {f"{name} {row}": ((x, near, foot), (x + 0.2, far, 3)) for row, (near, far, foot) in spans}
    return [add_box(name, *corners, kind, collection) for name, corners in boxes.items()]


def add_yard():
    return add_box("Yard", (-8, -8, 0), (18, 14, 9), sky=True)


def find(*objects, **options):
    select_only(*objects)
    assert bpy.ops.hammerite.find_rooms(**options) == {"FINISHED"}
    return rebuilt()


def brush_at(point):
    graph = rebuilt()
    return bpy.data.objects[graph.room_brushes.name[graph.room_rows(graph.rooms_at(np.array([point])))[0]]]


def codes(graph):
    return [problem.code for problem in graph.diagnostics]


def looks_of(objects):
    return [(obj.name, obj.hammerite.kind, obj.hide_render, [v.co[:] for v in obj.data.vertices]) for obj in objects]


@pytest.mark.parametrize("kind", KINDS)
def test_a_building_gets_its_rooms_and_keeps_its_walls(kind):
    level = as_level(building(5, (2, 2), 2), kind, degrees=61, offset=(40, -7, 12))
    objects = add_brushes(level)
    walls = [obj for obj in objects if obj.hammerite.kind != "AIR"]
    before, graph = looks_of(walls), find(*objects)
    assert not list(faults(graph, level["expected"]))
    assert (codes(graph), looks_of(walls)) == ([], before)


def test_rain_under_a_roof_is_a_problem_whose_fix_divides_the_yard():
    add_house("SOLID")
    yard = add_yard()
    (problem,) = rebuilt().diagnostics
    fix_problem(bpy.context, problem)
    graph = rebuilt()
    assert (problem.code, codes(graph), sorted(graph.exposure)) == ("roofed-exterior", [], [0, 0, 1])
    assert (yard.hammerite.kind, len(yard.data.polygons)) == ("NONE", 6)
    assert [len(brush_at(point).data.polygons) for point in (WEST, EAST)] == [6, 6]


def test_so_is_a_long_hall_with_one_skylight():
    hall = add_box("Hall", (0, 0, 0), (40, 5, 4), sky=True)
    add_box("Roof", (4, 0, 3.5), (40, 5, 4), "SOLID")
    assert codes(rebuilt()) == ["roofed-exterior"]
    graph = find(hall)
    assert graph.exposure[graph.room_rows(graph.rooms_at(np.array([(2, 2, 1), (38, 2, 1)])))].tolist() == [1, 0]


def problems():
    return [each for each in checked_graph(bpy.context).diagnostics if each.code != "no-rooms"]


def add_plug(kind="SOLID"):
    """On the outside of the front door."""
    return add_box("Plug", (-0.6, 2, -0.2), (-0.2, 4, 2.5), kind)


@pytest.mark.parametrize("found", [False, True])
def test_a_leak_is_a_problem_until_the_hole_is_closed(found):
    walls = add_house("SOLID")
    if found:
        find(*walls)
    (problem,) = problems()
    assert (problem.code, problem.position) == ("leak", pytest.approx((0, 3, 1), abs=0.6))
    assert problem.path[0][0] > 0 > problem.path[-1][0]
    add_plug()
    assert problems() == []
    fix_problem(bpy.context, problem)
    assert (problems(), len(rebuilt().rooms)) == ([], 2)


def test_an_air_brush_over_the_hole_closes_it_too():
    find(*add_house("SOLID"))
    add_plug("AIR")
    assert "leak" not in [problem.code for problem in problems()]


@pytest.mark.parametrize("kind", ["SOLID", "NONE"])
def test_moving_a_wall_of_a_sealed_level_makes_a_leak(kind, tmp_path):
    walls = [*add_house(kind), add_plug(kind)]
    walls[1].data.materials.append(bpy.data.materials.new("sky_day"))
    find(*walls)
    assert problems() == []
    bpy.data.objects["East"].location.y += 1
    reopen(tmp_path / "house.blend")
    (problem,) = problems()
    assert (problem.code, problem.position[:2]) == ("leak", pytest.approx((10, 0.4), abs=1))
    bpy.data.objects["East"].location.y -= 1
    assert problems() == []


def test_only_an_edit_that_bares_a_room_starts_a_search():
    walls, brick = [*add_house("SOLID"), add_plug()], bpy.data.materials.new("brick")
    for wall in walls:
        wall.data.materials.append(brick)
    find(*walls)
    add_box("Crate", (1, 1, 0), (2, 2, 1), "SOLID")
    assert list(check_leaks(bpy.context, rebuilt(), True)) == []
    bpy.data.objects.remove(bpy.data.objects["Floor"])
    assert list(check_leaks(bpy.context, rebuilt(), True)) != []
    assert [(each.code, each.position[2]) for each in problems()] == [("leak", pytest.approx(0, abs=0.3))]


def test_a_room_that_was_taken_for_the_void_is_missed_once_it_is_closed():
    walls = add_house("SOLID")
    walls[1].scale.x = 0.51
    walls[1].data.materials.append(bpy.data.materials.new("sky_day"))
    find(*walls, add_plug(), widest_opening=3)
    add_box("East Roof", (5.1, -0.2, 3), (10.2, 6.2, 3.2), "SOLID")
    (problem,) = problems()
    fix_problem(bpy.context, problem)
    assert (problem.code, problems()) == ("rooms-out-of-date", [])
    assert brush_at(WEST) != brush_at(EAST)


def test_finding_again_takes_in_a_new_wing_and_keeps_the_settings_of_the_search():
    walls = add_house("SOLID")
    assert (
        len(find(*walls, add_box("Porch", (-0.4, -0.2, -0.2), (-0.2, 6.2, 3.2), "SOLID"), widest_opening=0.5).rooms)
        == 1
    )
    for wall in add_house("SOLID"):
        wall.location.x += 10.4
    assert len(find(walls[0]).rooms) == 2


@pytest.mark.parametrize("kind", ["SOLID", "NONE"])
def test_finding_again_keeps_settings_ids_names_and_doors(kind, tmp_path):
    find(*add_house(kind), add_yard())
    west = brush_at(WEST)
    west.name, west.hammerite.zone = "Kitchen", "SEMI_EXTERIOR"
    name_at(DOORWAY, "inner")
    door = add_box("Door", (4.98, 2.5, 0), (5.02, 3.5, 2), "DOOR")
    door.hammerite.door.portal = "inner"
    before = room_ids(rebuilt())
    reopen(tmp_path / "house.blend")
    for row in range(3):
        bpy.data.objects[f"Partition {row}"].location.x += 1
    bpy.data.objects["Door"].location.x += 1
    graph = find(bpy.data.objects["Partition 0"])
    assert (room_ids(graph), codes(graph)) == (before, [])
    assert (brush_at((5.5, 1, 1)).name, brush_at(WEST).hammerite.zone) == ("Kitchen", "SEMI_EXTERIOR")
    assert names(graph) == {"inner": pytest.approx((6, 3, 1), abs=0.03)}
    assert [each.portal for each in graph.entities.doors] == ["inner"]


def test_finding_again_leaves_a_reshaped_room_and_drops_one_that_is_gone():
    walls = add_house("SOLID")
    find(*walls, add_yard())
    west, east = brush_at(WEST), brush_at(EAST).name
    for vertex in west.data.vertices:
        vertex.co.z = min(vertex.co.z, 2.5)
    west.data.update()
    before = looks_of([west])
    graph = find(*walls, add_box("Rubble", (5.1, 0, 0), (10, 6, 3), "SOLID"))
    assert (looks_of([west]), east in bpy.data.objects, len(graph.rooms)) == (before, False, 2)


def test_a_level_that_was_moved_with_its_rooms_is_found_again():
    find(*add_house("NONE"))
    for obj in [*bpy.data.collections["Rooms"].objects, *bpy.context.scene.collection.objects]:
        obj.location.x += 31 if obj.name.startswith("Partition") else 30
    assert sorted(find(bpy.data.objects["Roof"]).portals.center[:, 0]) == pytest.approx([29.9, 36], abs=0.15)


def test_finding_again_after_every_room_was_deleted_still_divides_the_yard(scene):
    walls = add_house("SOLID")
    find(*walls, add_yard())
    bpy.data.batch_remove(bpy.data.collections["Rooms"].objects[:])
    assert sorted(find(*walls).exposure) == [0, 0, 1]
    assert (len(scene.hammerite.searches), len(bpy.data.collections["Rooms"].objects)) == (1, 3)


def test_a_booleans_cutter_and_what_is_never_rendered_are_no_walls():
    walls, cutter = add_house("NONE"), add_box("Cutter", (9.9, 2, 0), (10.4, 3, 2), "NONE")
    walls[4].modifiers.new("Doorway", "BOOLEAN").object = cutter
    trigger = add_plug("NONE")
    trigger.hide_render = True
    assert sorted(find(*walls, cutter, trigger).portals.center[:, 0]) == pytest.approx([-0.1, 5, 10.1], abs=0.15)


def test_meshes_stay_the_visible_level_and_give_the_acoustics(tmp_path):
    walls = add_house("NONE")
    walls[0].data.materials.append(bpy.data.materials.new("carpet"))
    graph = find(*walls)
    own = graph.rooms.walls.row(graph.room_rows(graph.rooms_at(np.array([EAST])))[0])
    assert {graph.materials[each] for each in own.material[own.plane[:, 2] < -0.9]} == {"carpet"}
    assert shell_area() == 0
    bpy.ops.hammerite.export_gltf(filepath=str(tmp_path / "level.glb"))
    gltf = Gltf(tmp_path / "level.glb")
    drawn = [node for node in gltf.nodes if "mesh" in node and " Sky" not in node["name"]]
    assert sorted(node["name"].removesuffix("-col") for node in drawn) == sorted(obj.name for obj in walls)


def test_the_navigation_mesh_keeps_to_the_floor_and_out_of_a_pillar():
    graph = find(*add_house("NONE"), add_box("Pillar", (1.5, 2, 0), (3.5, 4, 3), "NONE"))
    mesh = person_navmesh(bpy.context, graph)
    floor = BVHTree.FromPolygons(mesh.vertices.tolist(), mesh.triangles.tolist())
    spots = {(1, 3): True, (8, 3): True, (1.3, 3): False, (2.5, 3): False, (-1.5, 3): False}
    assert {spot: floor.ray_cast((*spot, 1), (0, 0, -1))[0] is not None for spot in spots} == spots


def test_a_flat_wall_is_one_face():
    find(*add_house("NONE"))
    assert len(brush_at(EAST).data.polygons) == 10


def test_instances_are_walls_in_any_unit(scene):
    house, scene.unit_settings.scale_length = new_collection("House", linked=False), 2
    add_house("NONE", house)
    graph = find(add_instance(house, (0, 0, 0)), add_instance(house, (0, 10, 0)))
    assert graph.rooms.volume[graph.exposure == 0] == pytest.approx([88.4 * 8] * 4, rel=0.03)


def test_it_starts_from_edit_mode():
    select_only(*add_house("NONE"))
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.hammerite.find_rooms()
    assert (rebuilt().exposure == 0).sum() == 2


def test_a_search_that_is_stopped_changes_nothing(scene):
    objects = [*add_house("SOLID"), add_yard()]
    before, task = looks_of(objects), Task(find_rooms(bpy.context, objects))
    while task.share < 0.85:
        task.advance(0)
    assert (task.done, looks_of(objects), len(scene.hammerite.searches)) == (False, before, 0)
    assert "Rooms" not in bpy.data.collections


def test_the_selection_must_have_walls_that_are_in_no_room_yet():
    with pytest.raises(RuntimeError, match="Select the level's walls"):
        find()
    add_yard()
    with pytest.raises(RuntimeError, match='stand in "Yard"'):
        find(*add_house("SOLID"))
