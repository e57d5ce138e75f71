"""Exports the levels that Godot is tried on, into levels/. It runs in Blender, with the example open."""

import gzip
import json
import random
import sys
from itertools import islice
from pathlib import Path

import bpy
import numpy as np

ROOT = Path(__file__).parents[3]
sys.path[:0] = [str(ROOT / "tests"), str(ROOT / "scripts" / "benchmarks")]

import make_town  # noqa: E402

from support.level_scene import add_level  # noqa: E402

AWKWARD = "a\"b' <c> & d/e\\f Двор 庭"


def box(name, low, high, kind="AIR", sky=False, **settings):
    shape = make_town.box(kind, *low[:2], *high[:2], low[2], high[2])
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(shape["vertices"], [], shape["faces"])
    if sky:
        for material in ("stone", "sky_day"):
            mesh.materials.append(bpy.data.materials.get(material) or bpy.data.materials.new(material))
        mesh.polygons[0].material_index = 1
    return add(name, kind, (0, 0, 0), mesh, **settings)


def add(name, kind, at, data=None, **settings):
    obj = bpy.data.objects.new(name, data)
    obj.location, obj.hammerite.kind = at, kind
    for key, value in settings.items():
        setattr(obj.hammerite, key, value)
    bpy.context.scene.collection.objects.link(obj)
    return obj


def export(name):
    bpy.ops.hammerite.export_gltf(filepath=f"levels/{name}.glb", with_answers=True)
    bpy.ops.wm.read_homefile(use_empty=True)


def market():
    """With names that Godot would change or misread."""
    bpy.ops.hammerite.export_audio_graph(filepath="levels/market.graph.json")
    portals = json.loads(Path("levels/market.graph.json").read_bytes())["portals"]
    ids, objects = {portal["name"]: portal["id"] for portal in portals}, bpy.data.objects
    bpy.ops.hammerite.name_portal(portal=ids["well"], name=AWKWARD)
    bpy.ops.hammerite.name_portal(portal=ids["market arch"], name="mill_wheel")
    objects["Cellar"].name, objects["Rain"].name, objects["Vault"].name = AWKWARD, "Rain-noimp", "Vault$noimp"
    objects["Cypress"].scale, objects["Stall"].scale = (0, 0, 0), (-1, 2, 1)
    objects["Vault Lamp"].data.type = "AREA"


def house():
    """A yard, a hall with a window and a front door, a back room with stairs, a porch, and rooms that hear nothing."""
    box("Yard", (-8, -6, 0), (0, 6, 4), sky=True)
    box("Porch", (-5, 6, 0), (-1, 9, 3), zone="SEMI_EXTERIOR")
    box("Hall", (0.3, -4, 0), (8, 4, 3))
    box("Back", (8.3, -4, 0), (14, 4, 5))
    box("Vault", (0.3, 4.3, 0), (4, 7, 3))
    box("Closet", (9, 4, 0), (11, 6, 2.5), excluded=True)
    box("Front Doorway", (0, -3, 0), (0.3, -2, 2.1), passage=True)
    box("Back Doorway", (8, -0.5, 0), (8.3, 0.5, 2.1), passage=True)
    box("Window", (0, 1, 1), (0.3, 3, 2.2), passage=True)
    for step in range(10):
        box(f"Step {step}", (10 + 0.3 * step, -0.6, 0), (14, 0.6, 0.18 * (step + 1)), "SOLID")
    add("Gate-rigid", "DOOR", (8.15, 0, 1), box("Knob", (0, 0, 0), (0.1, 0.1, 0.1), "NONE").data)
    bpy.ops.object.select_all(action="DESELECT")
    bpy.context.scene.cursor.location = 0.15, -2.5, 1
    bpy.ops.hammerite.add_door(style="HINGED")
    bpy.context.active_object.name = "Front Door"
    add("Start", "PLAYER_START", (-2, -2.5, 0)).rotation_euler.z = -np.pi / 2
    bpy.context.scene.hammerite.hearing.sounds_folder = str(Path("sounds").absolute())
    add("Rain", "WEATHER", (0, 0, 9)).hammerite.weather.sound_file = "weather/noise.wav"
    radio = add("Radio", "SOUND", (12, 2.5, 1.5)).hammerite.sound
    radio.sound_file, radio.volume, radio.autoplay = "weather/noise.wav", 6, False


def town():
    """Turned houses, far from the origin, with a door in each of six unnamed openings."""
    brushes = [
        each | {"name": f"Brush {n}"} for n, each in enumerate(islice(make_town.blocks(2, random.Random(3)), 26))
    ]
    Path("town.json.gz").write_bytes(gzip.compress(json.dumps({"brushes": brushes}).encode()))
    objects = add_level("town.json.gz")
    for obj in objects:
        obj.location.x += 300
    bpy.context.view_layer.update()
    for number, obj in enumerate([each for each in objects if abs(each.dimensions.z - 2.1) < 1e-4][:6]):
        obj.hammerite.passage = True
        middle = np.mean([obj.matrix_world @ vertex.co for vertex in obj.data.vertices], axis=0)
        add(f"Door {number}", "DOOR", middle).hammerite.door.loss_db = 10 + 5 * number


def corner():
    """Two doors that meet edge to edge, one far louder than the other."""
    box("Street", (-4, -4, 0), (0, 4, 4), sky=True)
    box("Porch", (0, 0, 0), (0.6, 1, 2))
    box("Lobby", (0.6, 0, 0), (8, 6, 2))
    box("Vault", (0.6, -9, 0), (6, 0, 2))
    add("Front", "DOOR", (0.6, 0.5, 1))
    add("Side", "DOOR", (3.3, 0, 1))


def hut():
    """Of one ordinary cube, stretched into a floor, a roof and four walls, with its room found."""
    bpy.ops.mesh.primitive_cube_add(size=1)
    cube = bpy.context.object
    slabs = [((0, 0, z), (4, 4, 0.2)) for z in (0, 3)]
    slabs += [each for side in (-2, 2) for each in (((side, 0, 1.5), (0.2, 4, 3)), ((0, side, 1.5), (4, 0.2, 3)))]
    for number, (middle, size) in enumerate(slabs):
        add(f"Slab {number}", "NONE", middle, cube.data).scale = size
    bpy.data.objects.remove(cube)
    bpy.ops.object.select_all(action="SELECT")
    bpy.ops.hammerite.find_rooms()


for make in (market, house, town, corner, hut):
    make()
    export(make.__name__)
