import bpy
import numpy as np
import pytest

from hammerite_addon.core.level.doors import door_portals
from hammerite_addon.core.sound.acoustics import Acoustics
from hammerite_addon.scene.names import all_names, name_portal
from hammerite_addon.scene.rebuild import rebuild
from support.tilemaps import add_map, end_step
from support.tiles import LAYOUTS


@pytest.fixture
def house(scene):
    tilemap = add_map()
    bpy.ops.hammerite.raise_tilemap()
    return tilemap


def test_a_scene_in_centimetres_gets_rooms_of_the_same_size(scene):
    scene.unit_settings.scale_length = 0.01
    assert raised(add_map(("###", "#.#", "###"))).rooms.volume.tolist() == pytest.approx([3])


def raised(tilemap):
    bpy.context.view_layer.objects.active = tilemap
    bpy.ops.hammerite.raise_tilemap()
    return rebuild(bpy.context)


def room_at(graph, tilemap, cell):
    """The row of the carved room a little above a cell, or -1."""
    point = np.add(tilemap.hammerite.tilemap.cell_center(*cell), (0, 0, 1))
    return graph.room_rows(graph.rooms_at(point))[0]


def brush_at(tilemap, cell):
    graph = rebuild(bpy.context)
    return bpy.data.objects[graph.room_brushes.name[room_at(graph, tilemap, cell)]]


@pytest.mark.parametrize(("shape", "columns", "even"), LAYOUTS)
def test_carved_rooms_match_tile_rooms(scene, shape, columns, even):
    marks = np.random.default_rng(LAYOUTS.index((shape, columns, even))).choice(
        list(".#2"), (10, 12), p=[0.5, 0.45, 0.05]
    )
    tilemap = add_map(marks, shape=shape, stagger_axis="X" if columns else "Y", stagger_index="EVEN" if even else "ODD")
    tilemap.location, tilemap.rotation_euler.z, tilemap.scale = (40, -7, 2), 0.7, (2, 2, 2)
    bpy.ops.hammerite.raise_tilemap(height=4)
    graph, rooms = rebuild(bpy.context), tilemap.hammerite.tilemap.rooms()
    cell_area = 4 * (3**0.5 / 2 if shape == "HEX" else 1)
    assert (~graph.room_brushes.passage).sum() == len(rooms)
    for room in rooms:
        (row,) = {room_at(graph, tilemap, cell) for cell in room.cells}
        assert graph.rooms.volume[row] == pytest.approx(room.area * cell_area * 4, rel=1e-3)
        assert graph.rooms.open_to_sky[row] == room.open
    assert {room_at(graph, tilemap, cell) for cell in np.argwhere(marks == "#")[:, ::-1]} == {-1}
    assert graph.room_brushes.passage[graph.portal_rooms].sum(axis=1).tolist() == [1] * len(graph.portals)
    assert len(set(door_portals(graph)) - {-1}) == graph.room_brushes.passage.sum() > 0
    assert graph.diagnostics == ()


def test_weather_comes_in_through_the_doors(house):
    graph = rebuild(bpy.context)
    points = np.array([house.hammerite.tilemap.cell_center(column, 3) for column in (0, 3, 6)]) + np.array([0, 0, 1.5])
    shut = Acoustics(graph)
    yard, hall, inner = shut.weather_bands(points)[:, 1]
    opened = shut.with_openness({door.name: 1 for door in graph.entities.doors}).weather_bands(points)[:, 1]
    assert yard == pytest.approx(0) and yard > hall > inner
    assert opened[1] > hall + 10


def test_raising_again_keeps_objects_settings_and_names(house):
    hall = brush_at(house, (3, 3))
    hall.name, hall.hammerite.lighting = "Hall", "INTERIOR"
    hall.data.materials[0] = bpy.data.materials.new("Brick")
    graph = rebuild(bpy.context)
    name_portal(bpy.context, int(graph.portals.id[graph.portals.name == "door_1"][0]), "front")
    bpy.data.objects["Door 1"].hammerite.door.openness = 0.5
    objects = set(bpy.data.objects)
    house.hammerite.tilemap.paint([(3, 2)], 1)
    house.hammerite.tilemap.height = 5
    graph = raised(house)
    assert set(bpy.data.objects) == objects
    assert (brush_at(house, (3, 3)).name, hall.hammerite.lighting, hall.data.materials[0].name) == (
        "Hall",
        "INTERIOR",
        "Brick",
    )
    assert graph.rooms.volume[room_at(graph, house, (3, 3))] == pytest.approx(8 * 5)
    assert sorted((door.portal, door.openness) for door in graph.entities.doors) == [("door_2", 0), ("front", 0.5)]
    assert graph.diagnostics == ()


def test_doors_have_leaves_that_follow_their_doorways_and_go_with_them(house):
    def leaves():
        bpy.context.view_layer.update()
        return [obj for obj in bpy.data.objects if obj.hammerite.leaf.enabled]

    house.location, house.rotation_euler.z, house.hammerite.tilemap.door_height = (5, 2, 1), 0.6, 0.9
    raised(house)
    assert [(leaf.dimensions.x, leaf.dimensions.z) for leaf in leaves()] == [pytest.approx((1, 0.9), abs=0.01)] * 2
    middle = np.add(house.hammerite.tilemap.cell_center(1, 3), (0, 0, 0.45))
    assert bpy.data.objects["Door 1"].matrix_world.translation[:] == pytest.approx(middle, abs=1e-3)
    house.hammerite.tilemap.paint([(1, 3)], 1)
    raised(house)
    assert [leaf.parent.name for leaf in leaves()] == ["Door 2"]


def test_what_is_gone_from_the_map_goes_but_copies_stay(house):
    copy = brush_at(house, (6, 3)).copy()
    copy.location.z = 20
    bpy.context.scene.collection.objects.link(copy)
    house.hammerite.tilemap.paint([(x, y) for x in (5, 6, 7) for y in (2, 3, 4)], 1)
    graph = raised(house)
    assert sorted(graph.rooms.volume.round(1)) == [2.1, 18, 27, 96]
    assert (all_names(bpy.context.scene), len(graph.entities.doors), graph.diagnostics) == (["door_1"], 1, ())


@pytest.mark.parametrize("cells", [[(x, y) for x in (2, 3, 4) for y in (2, 3, 4)], [(0, y) for y in range(7)]])
def test_a_door_keeps_its_name_when_a_room_beside_it_goes(house, cells):
    house.hammerite.tilemap.paint(cells, 1)
    graph = raised(house)
    assert (sorted(filter(None, graph.portals.name)), graph.diagnostics) == (["door_1", "door_2"], ())


def test_a_deleted_brush_comes_back(house):
    bpy.data.objects.remove(brush_at(house, (6, 3)))
    hall = brush_at(house, (3, 3))
    hall.users_collection[0].objects.unlink(hall)
    graph = raised(house)
    assert (len(graph.rooms), graph.diagnostics) == (5, ())


def test_a_copy_of_the_map_raises_its_own_brushes(house):
    bpy.ops.object.duplicate()
    copy = bpy.context.active_object
    copy.location.x = 50
    end_step()
    graph = raised(copy)
    assert (len(house.children), len(copy.children), len(graph.rooms)) == (7, 7, 10)
    assert (len(set(door_portals(graph))), graph.diagnostics) == (4, ())


def test_a_door_to_the_outside_lets_the_sky_in(scene):
    tilemap = add_map(("     ", " ### ", " #.5 ", " ### "))
    tilemap.hammerite.tilemap.wall_tiles, tilemap.hammerite.tilemap.empty_is_outside = "5", True
    graph = raised(tilemap)
    assert (graph.rooms.open_to_sky.sum(), graph.reaches_sky.tolist(), len(graph.entities.doors)) == (
        1,
        [True, True],
        1,
    )


@pytest.mark.parametrize(
    ("rows", "cause"), [(["#"], "no rooms"), ([".#" * 101, "#" * 202] * 101, "over the limit")], ids=["none", "many"]
)
def test_a_refusal_makes_nothing(scene, rows, cause):
    tilemap = add_map(rows)
    with pytest.raises(RuntimeError, match=cause):
        bpy.ops.hammerite.raise_tilemap()
    assert list(bpy.data.objects) == [tilemap]
