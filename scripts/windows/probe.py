"""Runs with bpy on each system, for compare.py. It works in the folder named last, and leaves results.json there."""

import json
import os
import runpy
import sys
import time
from pathlib import Path
from typing import Any

import bpy
import numpy as np

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT), str(ROOT / "tests")]

import hammerite_addon  # noqa: E402
from hammerite_addon import api  # noqa: E402
from hammerite_addon.cli import launcher  # noqa: E402
from hammerite_addon.core.carve import carve  # noqa: E402
from hammerite_addon.core.io.files import write_files  # noqa: E402
from hammerite_addon.core.level.brush import Brush  # noqa: E402
from hammerite_addon.core.level.shell import sealed_shell  # noqa: E402
from hammerite_addon.core.quake.maps import map_from_text  # noqa: E402
from hammerite_addon.core.steps import finish  # noqa: E402
from hammerite_addon.scene.doors.adding import add_door  # noqa: E402
from hammerite_addon.scene.export import export_gltf  # noqa: E402
from hammerite_addon.scene.rebuild import rebuild  # noqa: E402
from support import quake, tiles  # noqa: E402
from support.brushes import add_box  # noqa: E402
from support.gltf import Gltf  # noqa: E402

FOLDER = Path(sys.argv[-1]).resolve()
LEVEL = FOLDER.parent / "market.blend"
ROOMS_ALONG_A_SIDE = 92
"""Enough for the number of faces, squared, to overflow 32 bits."""
SQUARES_OF_TERRAIN = 80
CELLS_ALONG_A_SIDE = 1024
HUT = (
    ((0, 0, 2.5), (4, 4, 2.7)),
    ((0, 0, 0), (4, 0.2, 2.5)),
    ((0, 3.8, 0), (4, 4, 2.5)),
    ((3.8, 0, 0), (4, 4, 2.5)),
    ((0, 0, 0), (0.2, 1.3, 2.5)),
    ((0, 2.7, 0), (0.2, 4, 2.5)),
    ((0, 0, 2.1), (0.2, 4, 2.5)),
)
"""The corners of its roof and walls."""


def example() -> dict[str, Any]:
    bpy.ops.wm.open_mainfile(filepath=str(LEVEL))
    export_gltf(bpy.context, FOLDER / "market.glb")
    level, gltf = api.load(FOLDER / "market.graph.json", "Z"), Gltf(FOLDER / "market.glb")
    level = level.with_doors({door.name: 1.0 for door in level.doors})
    points = [room.center for room in level.rooms.values()]
    routes = [level.route(points[0], point) for point in points]
    assert any(routes[1:]), "no route was found"
    corners = np.concatenate([gltf.triangles(node) for node in gltf.nodes if "mesh" in node]).transpose(1, 0, 2)
    return {
        "volumes": {room.id: room.volume for room in level.rooms.values()},
        "portals": {portal.id: [portal.rooms, portal.name, portal.area] for portal in level.portals.values()},
        "glTF area": np.linalg.norm(np.cross(corners[1] - corners[0], corners[2] - corners[0]), axis=1).sum() / 2,
        "routes": [route and route.length for route in routes],
        "weather dB": level.weather_bands(points).clip(-50).tolist(),
        "sound dB": [max(level.sound_at(point, level.sounds[0].name).level_db, -50.0) for point in points],
    }


def large_level() -> dict[str, Any]:
    cube = finish(map_from_text(quake.world(quake.box((0, 0, 0), (96, 96, 96))))).solids.mesh()
    matrices = np.tile(np.eye(4), (ROOMS_ALONG_A_SIDE**2, 1, 1))
    matrices[:, :2, 3] = 3 * np.indices((ROOMS_ALONG_A_SIDE,) * 2).reshape(2, -1).T
    graph = carve({key: Brush(str(key), cube, matrix) for key, matrix in enumerate(matrices, 1)}).graph
    assert len(graph.portals) == 2 * ROOMS_ALONG_A_SIDE * (ROOMS_ALONG_A_SIDE - 1), len(graph.portals)
    return {"rooms": len(graph.rooms), "portals": len(graph.portals)}


def quake_map() -> dict[str, Any]:
    (FOLDER / "yard.map").write_text(quake.yard_and_hall())
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.hammerite.import_map(filepath=str(FOLDER / "yard.map"))
    level = api.Level(export_gltf(bpy.context, FOLDER / "yard.glb", with_graph=False))
    return {
        "rooms": sorted([room.volume, room.zone] for room in level.rooms.values()),
        "doors": [door.portal for door in level.doors],
    }


def terrain_in_blocks() -> dict[str, Any]:
    bpy.ops.wm.read_homefile(use_empty=True)
    add_box("Yard", (-20, -20, -2), (20, 20, 9), sky=True)
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=SQUARES_OF_TERRAIN, y_subdivisions=SQUARES_OF_TERRAIN, size=39)
    ground = bpy.context.object
    for vertex, height in zip(ground.data.vertices, np.random.default_rng(0).uniform(0, 0.1, 10**5), strict=False):
        vertex.co.z = height
    ground.hammerite.kind, ground.modifiers.new("Solidify", "SOLIDIFY").thickness = "SOLID", 0.5
    rebuild(bpy.context)
    add_box("Rock", (3, 3, -1), (5, 5, 2), "SOLID")
    graph = rebuild(bpy.context)
    shell, route = sealed_shell(graph.rooms), api.Level(graph).route((0, 0, 1), (8, 9, 1))
    return {"volumes": graph.rooms.volume.round(1).tolist(), "faces": len(shell.faces), "routes": route.length}


def hut_with_a_door() -> dict[str, Any]:
    """Find Rooms, a door with leaves, and the bake that an engine gets."""
    bpy.ops.wm.read_homefile(use_empty=True)
    add_box("Yard", (-3, -3, 0), (7, 7, 5), sky=True).select_set(True)
    for low, high in HUT:
        add_box("Wall", low, high, "SOLID").select_set(True)
    bpy.ops.hammerite.find_rooms()
    graph = rebuild(bpy.context)
    door = add_door(bpy.context, int(graph.portals.id[graph.portals.center[:, 2].argmin()]), "DOUBLE")
    export_gltf(bpy.context, FOLDER / "hut.glb")
    (FOLDER / "hut.bake").write_bytes(api.load(FOLDER / "hut.graph.json").bake())
    shut = api.load(FOLDER / "hut.graph.json", "Z", bake=FOLDER / "hut.bake")
    levels, inside, outside = (shut, shut.with_doors({door.name: 1})), (2, 2, 1.6), (-1, 2, 1.6)
    assert [bool(level.route(outside, inside)) for level in levels] == [False, True]
    return {
        "rooms": sorted([room.volume, room.zone] for room in shut.rooms.values()),
        "weather dB": [level.weather_bands([inside]).tolist() for level in levels],
        "sound dB": [level.sound_at(inside, api.Sound("Knock", outside)).level_db for level in levels],
    }


def tiled_map() -> list[int]:
    walls = np.random.default_rng(0).random((CELLS_ALONG_A_SIDE,) * 2) < 0.45
    flipped = np.where(walls, np.uint32(1 | 1 << 31), np.uint32(0))
    layer = tiles.xml_layer(flipped, "base64", "zlib", name="Collision")
    (FOLDER / "caves.tmx").write_text(tiles.tmx(layer, *walls.shape))
    bpy.ops.hammerite.import_tiled(filepath=str(FOLDER / "caves.tmx"))
    tilemap = bpy.context.active_object.hammerite.tilemap
    tilemap.paint([(column, 100) for column in range(CELLS_ALONG_A_SIDE)], None)
    tilemap.refresh()
    return [tilemap.closed, tilemap.room_at_cell(0, 100).area]


def wildcards() -> list[str]:
    assert launcher.main(["plan", str(FOLDER / "*.graph.json"), "-o", str(FOLDER / "plans" / "{name}.svg")]) == 0
    return sorted(path.name for path in FOLDER.glob("plans/*"))


def check_a_file_held_open() -> None:
    pair = FOLDER / "pair" / "a.json", FOLDER / "pair" / "a.glb"
    write_files(dict.fromkeys(pair, b"earlier"))
    for held in pair:
        with held.open("rb"):
            try:
                write_files(dict.fromkeys(pair, b"later"))
            except api.HammeriteError:
                assert [path.read_bytes() for path in held.parent.iterdir()] == [b"earlier"] * 2
            else:
                raise AssertionError("Windows let an open file be replaced")


def main() -> None:
    hammerite_addon.register()
    if not LEVEL.exists():
        bpy.ops.wm.read_homefile(use_empty=True)
        bpy.ops.wm.save_as_mainfile(filepath=str(LEVEL))  # the level keeps its sounds beside the file
        runpy.run_path(str(ROOT / "examples" / "market.py"))["build"]()
        bpy.ops.wm.save_mainfile()
    results = {}
    for probe in (example, large_level, terrain_in_blocks, quake_map, hut_with_a_door, tiled_map, wildcards):
        start = time.process_time()
        results[probe.__name__] = probe()
        print(f"{sys.platform}: {probe.__name__} took {time.process_time() - start:.1f} s of CPU", flush=True)
    if os.name == "nt":
        check_a_file_held_open()
    (FOLDER / "results.json").write_text(json.dumps(results))


if __name__ == "__main__":
    main()
