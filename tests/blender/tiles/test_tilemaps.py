import math
from functools import partial

import bpy
import numpy as np
import pytest

from hammerite_addon.core.problems.errors import HammeriteError
from hammerite_addon.scene.tiles import rooms, tilemaps, watch
from hammerite_addon.scene.tiles.export import tilemap_rooms
from support.tilemaps import add_map, closed_areas, end_step
from support.tiles import LAYOUTS, drawn, tmx, xml_layer

HALL_WALL = [(3, 2), (3, 3), (3, 4)]


@pytest.fixture
def house(scene):
    return add_map()


@pytest.fixture
def settings(house):
    return house.hammerite.tilemap


@pytest.fixture
def heard(settings):
    """The closed count at each Changed event."""
    counts = []
    cancel = settings.subscribe(lambda tilemap: counts.append(tilemap.hammerite.tilemap.closed))
    yield counts
    cancel()


def areas(tilemap):
    return sorted(closed_areas(tilemap).values())


def add_empty(name, location):
    obj = bpy.data.objects.new(name, None)
    obj.location = location
    bpy.context.scene.collection.objects.link(obj)
    return obj


def add_collider(tilemap, collection="Walls"):
    """A slab across the hall's middle column."""
    if collection not in bpy.data.collections:
        bpy.context.scene.collection.children.link(bpy.data.collections.new(collection))
    bpy.ops.mesh.primitive_cube_add(size=1, location=tilemap.hammerite.tilemap.cell_center(3, 3), scale=(0.2, 3, 2))
    slab = bpy.context.active_object
    slab.users_collection[0].objects.unlink(slab)
    bpy.data.collections[collection].objects.link(slab)
    bpy.context.view_layer.objects.active = tilemap
    end_step()
    return slab


def test_defaults(scene):
    bpy.ops.hammerite.add_tilemap()
    settings = bpy.context.active_object.hammerite.tilemap
    names = ("solid_tiles", "wall_tiles", "wall_layers", "empty_is_outside", "message", "show", "closed")
    assert [getattr(settings, name) for name in names] == [True, "", "", False, "", False, 0]


def test_each_setting_changes_the_walls(house, settings):
    assert areas(house) == [6, 9]
    settings.solid_tiles = False
    end_step()
    assert settings.closed == 0
    settings.wall_tiles = " 1 - 2 ,"
    settings.paint([(3, 3)], None)
    end_step()
    assert areas(house) == [6, 9]
    settings.empty_is_outside = True
    end_step()
    assert areas(house) == [6]


def test_hidden_layers_count(house, settings):
    bpy.ops.hammerite.edit_tile_layers(action="ADD")
    settings.paint(HALL_WALL, 1)
    settings.layers[1].visible = False
    bpy.ops.hammerite.edit_tile_layers(action="DOWN")
    assert (areas(house), settings.tile_at(3, 3), settings.tile_at(3, 3, layer=0)) == ([3, 3, 6], 0, 1)
    bpy.ops.hammerite.edit_tile_layers(action="REMOVE")
    assert areas(house) == [6, 9]


def test_the_last_layer_and_tileset_can_go_only_once(settings):
    for remove in (partial(bpy.ops.hammerite.edit_tile_layers, action="REMOVE"), bpy.ops.hammerite.remove_tileset):
        remove()
        with pytest.raises(RuntimeError, match="Tilemap has no"):
            remove()
    assert [room.area for room in settings.rooms()] == [77]


def test_a_bad_entry_is_quoted_and_the_rooms_are_kept(house, settings):
    before = closed_areas(house)
    settings.wall_tiles = "4, door"
    end_step()
    assert '"door"' in settings.problem
    with pytest.raises(RuntimeError, match='Tilemap: Wall Tiles: "door"'):
        bpy.ops.hammerite.refresh_tile_rooms()
    settings.wall_tiles = "4"
    end_step()
    assert (settings.problem, closed_areas(house)) == ("", before)


def test_bad_painting_and_sizes_are_refused(house, settings):
    with pytest.raises(HammeriteError, match=r"\(11, 0\) is off the map"):
        settings.paint([(11, 0)], 1)
    with pytest.raises(RuntimeError, match="over the limit"):
        bpy.ops.hammerite.add_tilemap(size=(5000, 5000))
    settings.size = (5000, 5000)
    end_step()
    assert "over the limit" in settings.problem
    assert list(bpy.data.objects) == [house]


def test_changed_fires_once_at_the_end_of_the_step(settings, heard):
    for cell in HALL_WALL:
        settings.paint([cell], 1)
    assert settings.closed == 2
    settings.refresh()
    assert settings.closed == 3
    settings.paint([(6, 3), (7, 3)], 1)
    settings.refresh()
    assert (settings.closed, heard) == (4, [])
    end_step()
    settings.refresh()
    end_step()
    assert heard == [4]


def test_rooms_are_found_only_when_walls_change(house, settings, heard, monkeypatch):
    monkeypatch.setattr(rooms, "find_rooms", lambda *_: pytest.fail("rooms were found again"))
    settings.paint([(3, 3)], 5)
    house.location.x, settings.show = 4, True
    add_empty("Lamp", (0, 0, 0))
    end_step()
    bpy.context.scene.frame_set(2)
    assert heard == []


def test_the_message_carries_the_tilemap_past_a_failing_listener(house, settings, capsys):
    senders = []
    cancels = [
        settings.listen("Air", lambda _: 1 / 0),
        settings.listen("Air", senders.append),
        settings.listen("Heat", senders.append),
    ]
    settings.message = "Air"
    settings.paint(HALL_WALL, 1)
    end_step()
    for cancel in cancels:
        cancel()
    settings.paint(HALL_WALL, 0)
    end_step()
    assert senders == [house]
    assert "ZeroDivisionError" in capsys.readouterr().err


def test_colliders_are_walls_as_they_come_move_and_go(house, settings, heard):
    settings.wall_layers = "Doors , Walls"
    end_step()
    assert 'no collection "Doors"' in settings.problem
    slab = add_collider(house)
    assert areas(house) == [3, 3, 6]
    slab.location.x += 0.05
    end_step()
    slab.location.x += 0.4
    end_step()
    assert areas(house) == [6, 9]
    for vertex in slab.data.vertices:
        vertex.co.x -= 0.45
    slab.data.update()
    end_step()
    bpy.data.objects.remove(slab)
    end_step()
    assert heard == [3, 2, 3, 2]


def test_movers_and_excluded_colliders_are_no_walls_but_hidden_ones_are(house, settings):
    settings.wall_layers = "Walls"
    slab = add_collider(house)
    slab.parent = add_empty("Worker", (0, 0, 0))
    counts = []
    for owner, name in (
        (slab.hammerite.tilemap, "mover"),
        (slab.parent.hammerite.tilemap, "mover"),
        (bpy.context.view_layer.layer_collection.children["Walls"], "exclude"),
        (slab, "hide_viewport"),
    ):
        for value in (True, False):
            setattr(owner, name, value)
            end_step()
            counts.append(settings.closed)
    assert counts == [2, 3, 2, 3, 2, 3, 3, 3]


def test_disabled_objects_keep_their_modifiers_and_follow_edits(house, settings):
    settings.wall_layers = "Walls"
    slab = add_collider(house)
    slab.location.x += 0.6
    slab.modifiers.new("Array", "ARRAY").relative_offset_displace.x = -3
    slab.hide_viewport = house.hide_viewport = True
    end_step()
    assert (areas(house), slab.hide_viewport) == ([3, 3, 6], True)
    slab.location.z += 1
    house.location.x -= 0.2
    end_step()
    assert areas(house) == [6, 9]


def test_instanced_and_animated_colliders(house, settings):
    slab = add_collider(house, "Prefab")
    bpy.context.scene.collection.children.unlink(bpy.data.collections["Prefab"])
    gate = add_empty("Gate", (0, 0, 0))
    gate.instance_type, gate.instance_collection = "COLLECTION", bpy.data.collections["Prefab"]
    bpy.context.scene.collection.children.link(bpy.data.collections.new("Walls"))
    bpy.data.collections["Walls"].objects.link(gate)
    settings.wall_layers = "Walls"
    for frame, x in ((1, 0), (10, 50)):
        gate.location.x = x
        gate.keyframe_insert("location", frame=frame)
    bpy.context.scene.frame_set(1)
    assert settings.closed == 3
    bpy.context.scene.frame_set(10)
    assert settings.closed == 2
    slab.location.x -= 50
    end_step()
    assert settings.closed == 3


def test_questions_follow_a_moved_and_turned_map(house, settings):
    house.location, house.rotation_euler.z, house.scale = (100, 0, 5), math.pi / 2, (2, 2, 2)
    furnace = add_empty("Furnace", (100 + 2 * 2.5, 2 * 6.5, 6))
    end_step()
    room = settings.room_of(furnace)
    assert (room.area, room.open, room.cells[0]) == (6, False, (6, 2))
    assert room == settings.room_at_cell(7, 4) == settings.room_at_point(furnace.location) == settings.room(room.id)
    assert settings.room_at_cell(0, 0).open
    assert [settings.room_at_cell(1, 1), settings.room_at_cell(-1, 0), settings.room(99)] == [None] * 3


def test_drivers_read_the_outputs(house, settings):
    furnace, dial = add_empty("Furnace", settings.cell_center(2, 2)), add_empty("Dial", (0, 0, 0))
    furnace.select_set(True)
    bpy.ops.hammerite.add_room_readout()
    for axis, path in enumerate(("closed", 'readouts["Furnace"].room_area', 'readouts["Furnace"].room_id')):
        driver = dial.driver_add("location", axis).driver
        driver.type = "SUM"
        target = driver.variables.new().targets[0]
        target.id, target.data_path = house, f"hammerite.tilemap.{path}"
    end_step()
    assert dial.location[:] == (2, 9, settings.room_at_cell(2, 2).id)
    settings.paint(HALL_WALL, 1)
    end_step()
    assert dial.location[:2] == (3, 3)
    furnace.location = settings.cell_center(1, 1)
    end_step()
    assert dial.location[:] == (3, 0, 0)


def test_geometry_nodes_read_the_outputs(house, settings):
    tree = bpy.data.node_groups.new("Closed cells", "GeometryNodeTree")
    for way in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=way, socket_type="NodeSocketGeometry")
    kinds = (
        "NodeGroupInput",
        "GeometryNodeInputNamedAttribute",
        "GeometryNodeMeshToPoints",
        "GeometryNodePointsToVertices",
        "NodeGroupOutput",
    )
    source, closed, points, vertices, output = map(tree.nodes.new, kinds)
    closed.inputs["Name"].default_value, points.mode = "room_closed", "FACES"
    for node, socket in (
        (source, points.inputs[0]),
        (closed, points.inputs[1]),
        (points, vertices.inputs[0]),
        (vertices, output.inputs[0]),
    ):
        tree.links.new(node.outputs[0], socket)
    house.modifiers.new("Nodes", "NODES").node_group = tree
    settings.paint(HALL_WALL, 1)
    mesh = house.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    assert len(mesh.vertices) == 12
    for vertex in mesh.vertices:
        room = settings.room_at_point(vertex.co)
        values = [mesh.attributes[name].data[vertex.index].value for name in ("room_id", "room_area", "closed")]
        assert values == [room.id, room.area, 3]


@pytest.mark.parametrize(("shape", "columns", "even"), LAYOUTS)
def test_the_mesh_has_a_face_on_each_cell(scene, shape, columns, even):
    tilemap = add_map(shape=shape, stagger_axis="X" if columns else "Y", stagger_index="EVEN" if even else "ODD")
    mesh = tilemap.data
    assert not mesh.validate()
    assert len(mesh.vertices) - len(mesh.edges) + len(mesh.polygons) == 1
    assert [tilemap.hammerite.tilemap.cell_at(face.center) for face in mesh.polygons] == [
        (x, y) for y in range(7) for x in range(11)
    ]
    assert min(face.normal.z for face in mesh.polygons) > 0.99


def test_a_users_own_mesh_is_left_alone(scene):
    bpy.ops.mesh.primitive_cube_add()
    cube = bpy.context.active_object
    cube.hammerite.kind = "TILEMAP"
    bpy.ops.hammerite.refresh_tile_rooms()
    assert (len(cube.data.vertices), len(cube.hammerite.tilemap.rooms())) == (8, 1)


def test_growing_the_map_keeps_tiles_and_ids(house, settings):
    before = closed_areas(house)
    settings.first_cell, settings.size = (-4, -3), (30, 20)
    end_step()
    assert (closed_areas(house), settings.tile_at(1, 1), len(house.data.polygons)) == (before, 1, 600)


def test_ids_outlast_saving(house, settings, tmp_path):
    for tile in (1, 0):
        settings.paint(HALL_WALL, tile)
        end_step()
    before = closed_areas(house)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "plan.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "plan.blend"))
    house = bpy.data.objects["Tilemap"]
    assert closed_areas(house) == before
    house.hammerite.tilemap.paint(HALL_WALL, 1)
    end_step()
    assert closed_areas(house).keys() - before.keys() == {max(before) + 2}


@pytest.mark.parametrize("linked", [False, True])
def test_copies_go_their_own_way(house, heard, linked):
    before = closed_areas(house)
    bpy.ops.object.duplicate(linked=linked)
    copy = bpy.context.active_object
    copy.hammerite.tilemap.paint(HALL_WALL, 1)
    end_step()
    assert (closed_areas(house), areas(copy), heard) == (before, [3, 3, 6], [])
    assert [obj.data.attributes["closed"].data[0].value for obj in (house, copy)] == [2, 3]


def test_each_scene_has_its_own_tilemaps_and_colliders(house, settings):
    settings.wall_layers = "Walls"
    add_collider(house)
    other = bpy.data.scenes.new("Other")
    copy = house.copy()
    other.collection.objects.link(copy)
    house.name = "Renamed"
    other.view_layers[0].update()
    copy.location.x = 1
    other.view_layers[0].update()
    assert (settings.closed, copy.hammerite.tilemap.closed) == (3, 2)
    assert [summary.name for summary in tilemap_rooms(bpy.context)] == ["Renamed"]


def test_the_export_is_up_to_date_and_in_metres(house, settings, scene):
    scene.unit_settings.system, scene.unit_settings.scale_length, house.location.x = "METRIC", 0.5, 8
    settings.paint(HALL_WALL, 1)
    (summary,) = tilemap_rooms(bpy.context)
    assert (summary.closed, sorted(room.area for room in summary.rooms)) == (3, [3, 3, 6, 32])
    assert summary.matrix[0] == [0.5, 0, 0, 4]


def test_without_tilemaps_an_update_looks_only_at_what_changed(scene, monkeypatch):
    objects = [add_empty("Lamp", (0, 0, 0)) for _ in range(50)]
    end_step()
    looked_at = []
    for module in (tilemaps, watch):
        monkeypatch.setattr(module, "is_tilemap", looked_at.append)
    objects[7].location.x = 1
    end_step()
    assert looked_at == [objects[7]]


def test_import_with_and_without_images(scene, tmp_path):
    path = tmp_path / "Cellar.tmx"
    path.write_text(tmx(xml_layer(drawn("###", "# #", "###"))))
    bpy.ops.hammerite.import_tiled(filepath=str(path))
    tilemap = bpy.context.active_object
    assert (tilemap.name, areas(tilemap), tilemap.hammerite.tilemap.tilesets[0].image) == ("Cellar", [1], None)
    image = bpy.data.images.new("Stone", 32, 32)
    image.save(filepath=str(tmp_path / "stone.png"))
    bpy.ops.hammerite.import_tiled(filepath=str(path), cell_size=2)
    settings = bpy.context.active_object.hammerite.tilemap
    assert (settings.tilesets[0].image.size[:], np.round(settings.cell_center(1, 1)).tolist()) == ((32, 32), [3, -3, 0])
    bpy.ops.hammerite.add_tileset(filepath=str(tmp_path / "stone.png"), tile_size=(8, 16))
    assert (settings.tilesets[1].first, settings.tilesets[1].count) == (100, 8)


def test_a_map_that_marks_no_walls_says_so_and_takes_a_choice(scene, tmp_path, capfd):
    path = tmp_path / "Cellar.tmx"
    path.write_text(tmx(xml_layer(drawn("...", ". .", "..."), name="Stone")))
    bpy.ops.hammerite.import_tiled(filepath=str(path))
    assert "Cellar has no walls" in capfd.readouterr().out
    bpy.ops.hammerite.import_tiled(filepath=str(path), layers=[{"name": "Stone", "walls": True}])
    tilemap = bpy.context.active_object
    assert areas(tilemap) == [1]
    tilemap.hammerite.tilemap.layers[0].solid = "MARKED"
    end_step()
    assert areas(tilemap) == []


def test_a_failed_import_leaves_nothing(scene, tmp_path):
    (tmp_path / "cut.tmj").write_text('{"layers": [')
    with pytest.raises(RuntimeError, match=r"cut\.tmj: it is not valid JSON"):
        bpy.ops.hammerite.import_tiled(filepath=str(tmp_path / "cut.tmj"))
    assert len(bpy.data.objects) == len(bpy.data.meshes) == 0


def test_clicking_the_palette_marks_tiles(house, settings):
    palette = bpy.context.window_manager.hammerite_tiles
    palette.picking = "SOLID"
    bpy.ops.hammerite.pick_tile(tile=2)
    assert (settings.solid, settings.closed) == ("1", 0)
    palette.picking = "WALL_TILES"
    bpy.ops.hammerite.pick_tile(tile=2)
    palette.picking = "PAINT"
    assert (settings.wall_tiles, settings.closed) == ("2", 2)
