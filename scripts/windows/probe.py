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
from hammerite_addon.core.quake.maps import map_from_text  # noqa: E402
from hammerite_addon.core.steps import finish  # noqa: E402
from hammerite_addon.scene.export import export_gltf  # noqa: E402
from support import quake  # noqa: E402
from support.gltf import Gltf  # noqa: E402

FOLDER = Path(sys.argv[-1]).resolve()
LEVEL = FOLDER.parent / "market.blend"
ROOMS_ALONG_A_SIDE = 92
"""Enough for the number of faces, squared, to overflow 32 bits."""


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


def wildcards() -> list[str]:
    assert launcher.main(["plan", str(FOLDER / "*.graph.json"), "-o", str(FOLDER / "plans" / "{name}.svg")]) == 0
    return [path.name for path in FOLDER.glob("plans/*")]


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
    for probe in (example, large_level, quake_map, wildcards):
        start = time.process_time()
        results[probe.__name__] = probe()
        print(f"{sys.platform}: {probe.__name__} took {time.process_time() - start:.1f} s of CPU", flush=True)
    if os.name == "nt":
        check_a_file_held_open()
    (FOLDER / "results.json").write_text(json.dumps(results))


if __name__ == "__main__":
    main()
