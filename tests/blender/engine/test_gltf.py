import json
import math
import runpy
from collections import Counter
from pathlib import Path

import bmesh
import bpy
import numpy as np
import pytest
from mathutils import Matrix

from hammerite_addon.core.problems.errors import HammeriteError
from hammerite_addon.scene.doors.adding import add_door
from hammerite_addon.scene.doors.leaves import door_of
from hammerite_addon.scene.export import export_gltf
from hammerite_addon.scene.rebuild import is_out_of_date, rebuild
from support.gltf import Gltf, bounds, y_up
from support.scenes import add_scatter, new_collection, select_only

MARKET = Path(__file__).parents[3] / "examples" / "market.py"


def add(name, data=None, at=(0, 0, 0), collection=None, **settings):
    obj = bpy.data.objects.new(name, data)
    obj.location = at
    (collection or bpy.context.scene.collection).objects.link(obj)
    for key, value in settings.items():
        setattr(obj.hammerite, key, value)
    return obj


def cube(name, at=(0, 0, 0), size=(1, 1, 1), **options):
    mesh, shape = bpy.data.meshes.new(name), bmesh.new()
    bmesh.ops.create_cube(shape, size=1, matrix=Matrix.Diagonal((*size, 1)))
    shape.to_mesh(mesh)
    return add(name, mesh, at, **options)


def instance(name, collection, at):
    obj = add(name, at=at)
    obj.instance_type, obj.instance_collection = "COLLECTION", collection
    return obj


def edit(obj):
    bpy.context.view_layer.objects.active = obj
    obj.select_set(True)
    bpy.ops.object.mode_set(mode="EDIT")


@pytest.fixture
def path(scene, tmp_path):
    return tmp_path / "level.glb"


@pytest.fixture
def export(path):
    """Returns the glTF and the graph."""

    def run():
        bpy.ops.hammerite.export_gltf(filepath=str(path), with_bake=False)
        return Gltf(path), json.loads(path.with_suffix(".graph.json").read_bytes())

    return run


@pytest.fixture
def market(scene):
    runpy.run_path(str(MARKET))["build"]()


@pytest.fixture
def two_rooms(scene):
    cube("West", (-2, 0, 1.5), (4, 4, 3), kind="AIR")
    cube("East", (3, 0, 1), (6, 2, 2), kind="AIR")


def room_ids(graph):
    return {room["brush"]: room["id"] for room in graph["rooms"]}


def test_the_shell_is_watertight_and_each_room_has_its_own_walls(market, export):
    gltf, graph = export()
    rooms = {room["id"]: room for room in graph["rooms"]}
    assert sorted(node["extras"]["id"] for node in gltf.of_kind("room")) == sorted(rooms)
    edges = Counter()
    for node in gltf.of_kind("room", "sky"):
        assert node["name"].endswith("-col")
        assert node["extras"]["collision"]
        triangles, normals = gltf.triangles(node), gltf.corners(node, "NORMAL")[:, 0]
        for triangle in triangles.tolist():
            edges.update((tuple(triangle[at - 1]), tuple(triangle[at])) for at in range(3))
        spans = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
        large = np.linalg.norm(spans, axis=1) > 0.01
        assert ((spans * normals).sum(axis=1)[large] > 0).all()
        # Just in front of each wall is the inside of its room.
        fronts = (triangles.mean(axis=1) + 0.001 * normals)[large]
        cells = [
            np.array(cell["planes"]) for cell in rooms[node["extras"].get("id") or node["extras"]["room"]]["cells"]
        ]
        assert np.any([(fronts @ planes[:, :3].T <= planes[:, 3] + 1e-5).all(axis=1) for planes in cells], axis=0).all()
    assert all(edges[end, start] == count for (start, end), count in edges.items())


def test_walls_are_textured_and_sky_faces_are_apart(market, export):
    gltf, _ = export()
    yard, sky = gltf.named("Courtyard-col"), gltf.named("Courtyard Sky-col")
    assert gltf.materials(yard) == {"Sandstone", "Cobbles", "Rock"}
    assert gltf.materials(sky) == {"sky_day"}
    assert sky["parent"] is yard
    assert len(gltf.of_kind("sky")) == 2
    cobbles = next(each for each in gltf.document["materials"] if each["name"] == "Cobbles")
    texture = gltf.document["textures"][cobbles["pbrMetallicRoughness"]["baseColorTexture"]["index"]]
    assert gltf.document["images"][texture["source"]]["name"] == "Cobbles"
    # One repeat to the metre.
    lengths = [np.linalg.norm(np.diff(gltf.corners(yard, name), axis=1), axis=2) for name in ("POSITION", "TEXCOORD_0")]
    assert lengths[0] == pytest.approx(lengths[1], abs=1e-4)


def test_extras_agree_with_the_graph(market, export):
    gltf, graph = export()
    for node, room in zip(gltf.of_kind("room"), graph["rooms"], strict=True):
        assert all(node["extras"][key] == room[key] for key in ("id", "brush", "zone", "reverb", "priority"))
    for node, portal in zip(gltf.of_kind("aperture", "overlap"), graph["portals"], strict=True):
        assert all(node["extras"][key] == portal[key] for key in ("id", "kind", "name", "rooms"))
        assert node["world"][:3, 3] == pytest.approx(portal.get("box", portal)["center"], abs=1e-5)
        if "box" in portal:
            assert pytest.approx(np.array(portal["box"]["axes"]), abs=1e-5) == node["world"][:3, :3].T
            assert node["extras"]["size"] == portal["box"]["size"]
    for kind, key in (("door", "doors"), ("weather", "weather"), ("sound", "sounds")):
        assert graph[key]
        for node, entity in zip(gltf.of_kind(kind), graph[key], strict=True):
            assert entity.items() <= node["extras"].items()
    assert gltf.named("Hall Door")["extras"]["portal_id"] == gltf.named("hall door")["extras"]["id"]
    assert [leaf["parent"]["name"] for leaf in gltf.of_kind("leaf")].count("Hall Door") == 2
    rooms = room_ids(graph)
    for name, room in {"Gold": "Vault", "Barrel": "Cellar", "Market Lamp": "Market", "Cypress": "Courtyard"}.items():
        assert gltf.named(name)["extras"]["room"] == rooms[room]
    assert gltf.named("Sun")["extras"]["room"] is None


def test_brushes_and_stored_settings_do_not_leak(market, export):
    bpy.ops.hammerite.add_tilemap()
    tilemap = bpy.context.active_object
    crate = bpy.data.objects["Crate"]
    crate.hammerite.order, crate["loot"], crate["tint"], crate["owner"], crate["bad"] = (
        3,
        "key",
        [1, 2],
        crate,
        math.nan,
    )
    gltf, _ = export()
    assert "hammerite" not in gltf.text.lower()
    assert "_PART" not in gltf.text
    wanted = {obj.name for name in ("Props", "Lights", "Sound") for obj in bpy.data.collections[name].objects}
    wanted |= {obj.name for obj in bpy.data.objects if door_of(obj)}
    assert {
        node["name"] for node in gltf.of_kind("prop", "light", "door", "weather", "sound", "leaf", "player_start")
    } == wanted - {tilemap.name}
    assert gltf.named("Crate")["extras"]["properties"] == {"loot": "key", "tint": [1, 2]}


@pytest.mark.parametrize("scale", [1, 0.01, 0.3048, 10])
def test_everything_is_in_metres(scene, export, scale):
    scene.unit_settings.scale_length = scale
    cube("Room", np.array((10, 20, 1.5)) / scale, np.array((4, 6, 3)) / scale, kind="AIR")
    table = cube("Table", np.array((11, 21, 0.5)) / scale, np.array((2, 1, 1)) / scale)
    add("Lamp", bpy.data.lights.new("Lamp", "SPOT"), (0, 0, 2 / scale)).parent = table
    bpy.data.lights["Lamp"].energy = 100 / scale**2
    gltf, graph = export()
    walls = bounds(gltf.triangles(gltf.named("Room-col")))
    assert walls == pytest.approx(np.array([[8, 0, -23], [12, 3, -17]]), abs=1e-4)
    assert walls == pytest.approx(bounds(np.array([graph["rooms"][0]["cells"][0]["vertices"]])), abs=1e-5)
    table, lamp = gltf.named("Table"), gltf.named("Lamp")
    assert bounds(gltf.triangles(table)) == pytest.approx(np.array([[10, 0, -21.5], [12, 1, -20.5]]), abs=1e-4)
    assert table["scale"] == pytest.approx([1, 1, 1])
    assert lamp["world"][:3, 3] == pytest.approx([11, 2.5, -21], abs=1e-4)
    assert -lamp["world"][:3, 2] == pytest.approx([0, -1, 0], abs=1e-5)
    assert gltf.light(lamp)["intensity"] == pytest.approx(100 / (4 * math.pi) * 683, rel=1e-3)
    assert lamp["extras"]["room"] == table["extras"]["room"] == graph["rooms"][0]["id"]


def test_props_stand_where_blender_shows_them_under_any_transform(two_rooms, export):
    random, parent = np.random.default_rng(3), bpy.data.objects["West"]
    props = [cube(f"Prop {number}", random.uniform(-2, 2, 3), (1, 2, 3)) for number in range(8)]
    for number, prop in enumerate(props):
        prop.rotation_euler, prop.parent = random.uniform(-3, 3, 3), parent
        prop.scale = (1, 1, 1) if number < 2 else random.uniform(0.5, 1.5, 3) * random.choice([-1, 1], 3)
        parent = prop
    props[-1].scale = (0, 0, 0)
    gltf, _ = export()
    for prop in props:
        corners = y_up([prop.matrix_world @ vertex.co for vertex in prop.data.vertices])
        exported = gltf.triangles(gltf.named(prop.name)).reshape(-1, 1, 3)
        assert np.linalg.norm(exported - corners, axis=2).min(axis=0).max() < 1e-3
    assert gltf.named("Prop 1")["parent"]["name"] == "Prop 0"


def test_instances_share_a_mesh_and_have_their_own_rooms(two_rooms, export):
    kit = new_collection("Kit", linked=False)
    cube("Booth", (0, 0, 1), (2, 2, 2), collection=kit, kind="AIR")
    cube("Chair", (0, 0, 0.5), collection=kit)
    gate = cube("Gate", (0.9, 0, 1), collection=kit, kind="DOOR")
    cube("Knob", size=(0.1, 0.1, 0.1), collection=kit).parent = gate
    instance("First", kit, (0, 10, 0))
    instance("Second", kit, (0, 20, 0))
    add_scatter(cube("Row", (-2.5, 0, 1)), cube("Stone", collection=new_collection("Parts", linked=False)), 5, apart=1)
    add_scatter(cube("Alcoves", (0, 30, 0), kind="AIR"), bpy.data.objects["Stone"], 2, apart=1)
    gltf, graph = export()
    nodes = {
        name: [node for node in gltf.nodes if node["name"] == name] for name in ("Chair", "Knob", "Stone", "Booth")
    }
    booths = {room["id"] for room in graph["rooms"] if room["brush"] == "Booth"}
    assert {chair["extras"]["room"] for chair in nodes["Chair"]} == booths
    assert len(booths) == 2
    assert [chair["parent"]["name"] for chair in nodes["Chair"]] == ["First", "Second"]
    assert [knob["parent"]["name"] for knob in nodes["Knob"]] == ["Gate", "Gate"]
    assert [door["extras"]["position"] for door in gltf.of_kind("door")] == [
        door["position"] for door in graph["doors"]
    ]
    west, east = room_ids(graph)["West"], room_ids(graph)["East"]
    assert [stone["extras"]["room"] for stone in nodes["Stone"]] == [west] * 3 + [east] * 2
    assert len({stone["mesh"] for stone in nodes["Stone"]}) == 1
    assert not nodes["Booth"]


def test_props_are_exported_as_they_look(two_rooms, export):
    red, blue = bpy.data.materials.new("Red"), bpy.data.materials.new("Blue")
    first = cube("First")
    first.data.materials.append(red)
    second = add("Second", first.data)
    second.material_slots[0].link = "OBJECT"
    second.material_slots[0].material = blue
    add("Pair", first.data).modifiers.new("Array", "ARRAY")
    add("Sign", bpy.data.curves.new("Sign", "FONT")).data.body = "Inn"
    gltf, _ = export()
    assert [gltf.materials(gltf.named(name)) for name in ("First", "Second", "Pair")] == [{"Red"}, {"Blue"}, {"Red"}]
    assert len(gltf.triangles(gltf.named("Pair"))) == 24
    assert sum(len(gltf.primitives(node)) for node in gltf.nodes if node["name"] == "Sign") == 1


def test_what_is_not_rendered_is_left_out(two_rooms, export):
    cube("Cutter").hide_render = True
    cube("Draft", collection=new_collection("Drafts"))
    bpy.data.collections["Drafts"].hide_render = True
    cube("Old", collection=new_collection("Excluded"))
    bpy.context.view_layer.layer_collection.children["Excluded"].exclude = True
    cube("Pane", (0, 0, 1), kind="DOOR").hide_render = True
    gltf, _ = export()
    assert not gltf.of_kind("prop")
    assert "mesh" not in gltf.named("Pane")


def state():
    """All that an export might disturb."""
    context = bpy.context
    context.view_layer.update()
    blocks = [getattr(bpy.data, kind) for kind in ("objects", "meshes", "lights", "materials", "collections", "scenes")]
    objects = [
        (
            obj.hide_get(),
            obj.hide_viewport,
            obj.select_get(),
            obj.mode,
            list(obj.keys()),
            [modifier.show_in_editmode for modifier in obj.modifiers],
            obj.is_property_set("hammerite"),
        )
        for obj in context.view_layer.objects
    ]
    layers = [
        (each.name, each.hide_viewport, each.collection.hide_viewport)
        for each in context.view_layer.layer_collection.children
    ]
    users = [(block.name, block.users) for kind in blocks for block in kind]
    return users, objects, layers, context.active_object, context.mode, context.scene.frame_current, context.collection


@pytest.fixture
def furnished(two_rooms):
    kit = new_collection("Kit", linked=False)
    cube("Chair", collection=kit)
    instance("Chairs", kit, (-2, 0, 1))
    bench = cube("Bench", (2, 0, 1))
    bench.modifiers.new("Array", "ARRAY").show_in_editmode = False
    add("Twin", cube("Box", (3, 0, 1)).data, (4, 0, 1))
    cube("Vase", (-1, 0, 1), collection=new_collection("Shelf"))
    add_scatter(cube("Row", collection=new_collection("Rows")), bpy.data.objects["Chair"], 2, apart=1)
    add("Lamp", bpy.data.lights.new("Lamp", "POINT"), (1, 0, 1))
    add("Sign", bpy.data.curves.new("Sign", "FONT")).data.body = "Inn"
    bpy.context.scene.frame_set(7)
    rebuild(bpy.context)


def hide_things():
    objects, layers = bpy.data.objects, bpy.context.view_layer.layer_collection.children
    for name in ("Chairs", "Sign", "West"):
        objects[name].hide_set(True)
    objects["Lamp"].hide_viewport = bpy.data.collections["Shelf"].hide_viewport = layers["Rows"].hide_viewport = True
    objects["Box"].select_set(True)
    edit(objects["Bench"])


def test_hiding_selecting_and_edit_mode_change_nothing_and_are_kept(furnished, export, path):
    export()
    plain = path.read_bytes()
    hide_things()
    before = state()
    export()
    assert state() == before
    assert bpy.context.mode == "EDIT_MESH"
    assert not is_out_of_date(bpy.context)
    assert path.read_bytes() == plain


def test_unfinished_edits_are_exported(two_rooms, export):
    edit(cube("Box"))
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.transform.translate(value=(0, 0, 2))
    gltf, _ = export()
    assert bounds(gltf.triangles(gltf.named("Box")))[:, 1] == pytest.approx([1.5, 2.5])


@pytest.mark.parametrize("fault", ["bad prop", "exporter", "unwritable"])
def test_a_failure_leaves_the_scene_and_the_earlier_file(furnished, path, fault, monkeypatch, swallowed):
    path.write_bytes(b"earlier")
    target, message = path, "ordinary file"
    if fault == "bad prop":
        message = '"Twin" cannot be exported'
        bpy.data.objects["Twin"].parent = bpy.data.objects["Box"]
        bpy.data.objects["Twin"].matrix_parent_inverse[0][3] = math.nan
    elif fault == "exporter":
        message = "exporter failed"
        monkeypatch.setattr("tempfile.TemporaryDirectory.__enter__", lambda _: str(path))
    else:
        target = path.parent
    hide_things()
    rebuild(bpy.context)
    before = state()
    with pytest.raises(HammeriteError, match=message):
        export_gltf(bpy.context, target)
    swallowed.clear()
    assert state() == before
    assert path.read_bytes() == b"earlier"


def test_a_level_with_errors_is_refused(two_rooms, export, path):
    bpy.data.objects["East"].scale.z = 0
    with pytest.raises(RuntimeError, match="East"):
        export()
    assert not list(path.parent.iterdir())


def test_the_graph_can_be_left_out(two_rooms, path):
    bpy.ops.hammerite.export_gltf(filepath=str(path), with_graph=False)
    assert list(path.parent.iterdir()) == [path]


def test_an_empty_scene_gives_an_empty_file(export):
    assert export()[0].nodes == []


@pytest.mark.parametrize(("style", "scale"), [("HINGED", 1), ("SLIDING", 0.01)])
def test_a_leaf_is_shut_and_its_motion_takes_it_to_where_blender_has_it(scene, export, style, scale):
    scene.unit_settings.scale_length = scale
    for name, at, size in (("West", -2.15, (4, 4, 3)), ("East", 2.15, (4, 4, 3)), ("Doorway", 0, (0.3, 1, 2))):
        room = cube(name, np.array([at, 0, size[2] / 2]) / scale, np.array(size) / scale, kind="AIR", passage=not at)
    door = add_door(bpy.context, room, style)
    door.hammerite.door.openness = 0.7
    (node,) = export()[0].of_kind("leaf")
    local, extras = np.linalg.inv(node["parent"]["world"]) @ node["world"], node["extras"]
    local[:3, :3] = np.array(Matrix.Rotation(0.7 * extras["turn"], 3, "Y")) @ local[:3, :3]
    local[:3, 3] += 0.7 * np.array(extras["slide"])
    moved, world = node["parent"]["world"] @ local, np.array(door.children[0].matrix_world)
    assert moved[:3, 3] == pytest.approx(y_up(world[:3, 3]) * scale, abs=1e-4)
    assert moved[:3, 0] == pytest.approx(y_up(world[:3, 0]), abs=1e-4)
    assert np.abs(moved - node["world"]).max() > 0.5


def test_meshes_that_rooms_were_found_between_show_and_collide_in_place_of_the_shell(scene, export):
    slabs = [(np.eye(3)[axis] * side * 2.1, 4.4 - 4.2 * np.eye(3)[axis]) for axis in range(3) for side in (-1, 1)]
    select_only(*[cube(f"Wall {number}", at, size) for number, (at, size) in enumerate(slabs)])
    bpy.ops.hammerite.find_rooms()
    cube("Table")
    cube("Pillar", (1, 1, 0), (0.5, 0.5, 4), kind="SOLID")
    gltf, _ = export()
    colliding = {node["name"] for node in gltf.of_kind("prop") if node["extras"].get("collision")}
    assert colliding == {f"Wall {number}-col" for number in range(6)}
    shell = np.concatenate([gltf.triangles(node) for node in gltf.of_kind("room") if "mesh" in node])
    assert bounds(shell) == pytest.approx(np.array([[0.75, -2, -1.25], [1.25, 2, -0.75]]), abs=0.06)
