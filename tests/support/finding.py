"""Finding rooms without Blender."""

from dataclasses import replace

import numpy as np

from hammerite_addon.core.finding import WalledLevel, find_rooms
from hammerite_addon.core.geometry.polygons import fan_triangles
from hammerite_addon.core.level.brush import Brush, Mesh, Zone
from hammerite_addon.core.steps import finish
from support.levels import box, graph_of, mesh_of


def walled(level):
    """From a level's JSON."""
    kinds = {"SOLID": [], "NONE": [], "AIR": []}
    for entry in level["brushes"]:
        slots = [face in entry.get("sky", ()) for face in range(len(entry["faces"]))]
        mesh, solid = mesh_of(np.float32(entry["vertices"]), entry["faces"], slots), entry["kind"] == "SOLID"
        kinds[entry["kind"]].append(Brush(entry["name"], mesh, solid=solid, materials=("stone", "sky_day")))
    return WalledLevel(*kinds.values())


def found_graph(level, **options):
    finding = finish(find_rooms(level, **options))
    return graph_of(*brushes_of(finding), *level.solids)


def brushes_of(finding):
    brushes = []
    for number, room in enumerate(finding.rooms):
        shape = room.surface
        mesh = Mesh(shape.vertices, shape.faces.values, shape.faces.counts, fan_triangles(shape.faces), shape.materials)
        brush = Brush(f"Room {number}", mesh, finding.matrix, materials=finding.materials)
        brushes.append(replace(brush, zone=Zone.SEMI_EXTERIOR, exposure=room.exposure) if room.exposure else brush)
    return brushes


def shell(low, high, thickness=0.2, without=(), **settings):
    """Six walls round a box of air. They are numbered -X, -Y, -Z, X, Y, Z."""
    walls = []
    for side in sorted(set(range(6)) - set(without)):
        corners = np.array([np.subtract(low, thickness), np.add(high, thickness)])
        corners[1 - side // 3, side % 3] = (low, high)[side // 3][side % 3]
        walls.append(box(f"Wall {side}", *corners, **settings))
    return walls


def partition(x, depth, height, width, lintel=2.1, **settings):
    """A wall across Y, with a doorway in its middle."""
    near, far = (depth - width) / 2, (depth + width) / 2
    spans = [(0, near, 0), (far, depth, 0), *[(near, far, lintel)] * (lintel < height)]
    return [box("Partition", (x - 0.1, start, foot), (x + 0.1, end, height), **settings) for start, end, foot in spans]
